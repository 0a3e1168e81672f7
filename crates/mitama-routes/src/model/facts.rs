//! The path condition of an edge: what the tests just before it say about the variables.

use super::Blocks;
use crate::bounds::Bounds;
use crate::expression::{as_range_test, reads, written};
use crate::indices::Block;
use mitama_vm::{Expr, Op, Operator};
use rustc_hash::FxHashMap;

/// How many blocks back tests are collected from.
const REACH: usize = 64;

/// The least and the greatest value.
pub(crate) type Range = (i32, i32);

/// A part of a branch's condition, and how it came out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fact<'p> {
    pub block: Block,
    pub test: &'p Expr,
    pub holds: bool,
}

/// What is sure to be true whenever play goes from `from` to `to`, nearest first.
///
/// `only_way_into` gives a block's predecessor, if play can enter the block from nowhere else.
pub(crate) fn facts_on_edge<'p>(
    blocks: &Blocks<'p>,
    mut from: Block,
    mut to: Block,
    only_way_into: impl Fn(Block) -> Option<Block>,
) -> Vec<Fact<'p>> {
    let mut facts = Vec::new();
    let mut changed_since = Vec::new();
    for _ in 0..REACH {
        match (blocks.op(from), blocks.outcome(from, to)) {
            // What is called may change anything.
            (Op::Call(_), _) if to == from + 1 => break,
            (Op::Branch { condition, .. }, Some(holds)) => {
                let mut parts = Vec::new();
                conjuncts(Fact { block: from, test: condition, holds }, &mut parts);
                parts.retain(|part| {
                    !reads(part.test).iter().any(|read| changed_since.contains(read))
                });
                facts.append(&mut parts);
            }
            (op, _) => changed_since.extend(written(op)),
        }
        let Some(earlier) = only_way_into(from) else { break };
        (from, to) = (earlier, from);
    }
    facts
}

fn conjuncts<'p>(fact: Fact<'p>, parts: &mut Vec<Fact<'p>>) {
    match (fact.test, fact.holds) {
        (Expr::Binary(Operator::And, operands), true)
        | (Expr::Binary(Operator::Or, operands), false) => {
            for test in operands.iter() {
                conjuncts(Fact { test, ..fact }, parts);
            }
        }
        _ => parts.push(fact),
    }
}

impl Fact<'_> {
    /// Whether it can be true while each variable stays in its range.
    pub fn can_hold(&self, range_of: &impl Fn(usize) -> Range) -> bool {
        let truth = Bounds::of(self.test, range_of).as_condition().values;
        truth.is_some_and(|(low, high)| (low..=high).contains(&i32::from(self.holds)))
    }

    /// Whether the facts can all be true at once, as far as interval propagation tells.
    pub fn can_all_hold(facts: &[Self], range_of: &impl Fn(usize) -> Range) -> bool {
        let mut narrowed = FxHashMap::<usize, Range>::default();
        // A value that is ruled out narrows a range only at its ends, so go round twice.
        for fact in facts.iter().chain(facts) {
            let Some((variable, low, high, inside)) = as_range_test(fact.test) else { continue };
            let (least, most) = *narrowed.entry(variable).or_insert_with(|| range_of(variable));
            let range = match (inside == fact.holds, low <= least, most <= high) {
                (true, ..) => (least.max(low), most.min(high)),
                (false, true, true) => return false,
                (false, true, false) => (least.max(high + 1), most),
                (false, false, true) => (least, most.min(low - 1)),
                (false, false, false) => (least, most),
            };
            if range.0 > range.1 {
                return false;
            }
            narrowed.insert(variable, range);
        }
        let range_of =
            |variable| narrowed.get(&variable).copied().unwrap_or_else(|| range_of(variable));
        facts.iter().all(|fact| fact.can_hold(&range_of))
    }
}
