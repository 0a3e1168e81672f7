//! What each block needs, as conditions on the variables, and how far a state is from meeting them.
//!
//! A block's *gate* is the condition for getting to it from its immediate dominator. All the gates on
//! the way up the dominator tree must be passed, so they serve as landmarks.

use crate::expression::{as_comparison, evaluate, reads, size, substitute};
use crate::indices::{Block, NeedId};
use crate::model::{Blocks, Dominators};
use index_vec::IndexVec;
use mitama_vm::{Expr, Op, Operator};
use rustc_hash::FxHashSet;

/// A gate or a test that would be larger is left to the search.
const LARGEST_GATE: usize = 256;
pub(super) const LARGEST_TEST: usize = 64;

/// How far assignments before a test, and blocks before a join, are looked at.
const ASSIGNMENT_REACH: usize = 16;
const JOIN_REACH: usize = 1024;

/// The distance of a test that cannot be evaluated.
const FAR: u64 = 1 << 32;

#[derive(Debug)]
pub(super) enum Need {
    Test(Test),
    All(Vec<NeedId>),
    Any(Vec<NeedId>),
}

/// A comparison, and how it must come out.
#[derive(Clone, Debug)]
pub(super) struct Test {
    pub expr: Expr,
    pub holds: bool,
    pub variables: Vec<usize>,
}

impl Test {
    /// The branch distance: how far the two sides are from making it true, with `margin` to spare.
    pub fn distance(&self, values: &[i32], margin: i64) -> u64 {
        let (operator, left, right) = as_comparison(&self.expr, self.holds);
        let Some((left, right)) = evaluate(left, values).zip(evaluate(right, values)) else {
            return FAR;
        };
        let lead = i64::from(left) - i64::from(right);
        let lack = match operator {
            Operator::Equal => lead.abs(),
            Operator::Greater => margin + 1 - lead,
            Operator::GreaterOrEqual => margin - lead,
            Operator::Less => margin + 1 + lead,
            Operator::LessOrEqual => margin + lead,
            _ => i64::from(lead == 0),
        };
        lack.max(0) as u64
    }
}

#[derive(Debug)]
pub(super) struct Needs {
    /// Each need, and how many tests it has in all.
    needs: IndexVec<NeedId, (Need, usize)>,
    pub dominators: Dominators,
    gates: IndexVec<Block, Option<NeedId>>,
    /// The nearest block with a gate that dominates each block.
    pub nearest_gate: IndexVec<Block, Option<Block>>,
}

impl std::ops::Index<NeedId> for Needs {
    type Output = Need;

    fn index(&self, need: NeedId) -> &Need {
        &self.needs[need].0
    }
}

impl Needs {
    pub fn new(blocks: &Blocks<'_>, dominators: Dominators) -> Self {
        let mut this = Self {
            needs: IndexVec::new(),
            gates: blocks.table(None),
            nearest_gate: blocks.table(None),
            dominators,
        };
        for block in this.dominators.in_order.clone() {
            let Some(parent) = this.dominators.parent(block) else { continue };
            this.gates[block] = this.gate(blocks, parent, block);
            this.nearest_gate[block] =
                this.gates[block].map(|_| block).or(this.nearest_gate[parent]);
        }
        this
    }

    /// The gates on the way to a block, nearest first, each with its own block.
    pub fn gates_to(&self, block: Block) -> impl Iterator<Item = (Block, NeedId)> {
        let above = |&gated: &Block| self.nearest_gate[self.dominators.parent(gated)?];
        std::iter::successors(self.nearest_gate[block], above)
            .filter_map(|gated| Some((gated, self.gates[gated]?)))
    }

    /// Every test in a need.
    pub fn tests(&self, need: NeedId) -> Vec<&Test> {
        match &self[need] {
            Need::Test(test) => vec![test],
            Need::All(parts) | Need::Any(parts) => {
                parts.iter().flat_map(|&part| self.tests(part)).collect()
            }
        }
    }

    pub fn size(&self, need: NeedId) -> usize {
        self.needs[need].1
    }

    /// The distances of the parts are added where all are needed, and the least is taken where any is.
    pub fn distance(&self, need: NeedId, of_test: &impl Fn(&Test) -> u64) -> u64 {
        match &self[need] {
            Need::Test(test) => of_test(test),
            Need::All(parts) => parts.iter().map(|&part| self.distance(part, of_test)).sum(),
            Need::Any(parts) => {
                let mut least = u64::MAX;
                for &part in parts {
                    least = least.min(self.distance(part, of_test));
                    if least == 0 {
                        break;
                    }
                }
                least
            }
        }
    }

    /// The need for a condition to come out as `holds`.
    pub fn of_condition(&mut self, condition: &Expr, holds: bool) -> NeedId {
        match condition {
            Expr::Binary(operator @ (Operator::And | Operator::Or), operands) => {
                let parts =
                    operands.iter().map(|operand| self.of_condition(operand, holds)).collect();
                self.combine(
                    if (*operator == Operator::And) == holds { Need::All } else { Need::Any },
                    parts,
                )
            }
            _ => self.needs.push((
                Need::Test(Test { expr: condition.clone(), holds, variables: reads(condition) }),
                1,
            )),
        }
    }

    pub fn combine(&mut self, kind: fn(Vec<NeedId>) -> Need, parts: Vec<NeedId>) -> NeedId {
        if let [only] = parts[..] {
            return only;
        }
        let size = parts.iter().map(|&part| self.size(part)).sum();
        self.needs.push((kind(parts), size))
    }

    fn gate(&mut self, blocks: &Blocks<'_>, parent: Block, block: Block) -> Option<NeedId> {
        let mut ways = Vec::new();
        for &from in &blocks.predecessors[block] {
            if !self.dominators.is_forward(from, block) {
                continue;
            }
            let below_parent =
                |&(gated, _): &(Block, NeedId)| !self.dominators.dominates(gated, parent);
            let on_the_way = self.gates_to(from).take_while(below_parent).take(LARGEST_GATE);
            let parts: Vec<NeedId> = on_the_way.map(|(_, need)| need).collect();
            if parts.is_empty() && blocks.outcome(from, block).is_none() {
                return None;
            }
            ways.push((from, parts));
        }
        if ways.len() > 1 && self.is_inevitable(blocks, parent, block) {
            return None;
        }
        let mut alternatives = Vec::new();
        for (from, mut parts) in ways {
            if let (Op::Branch { condition, .. }, Some(holds)) =
                (blocks.op(from), blocks.outcome(from, block))
            {
                parts.push(self.of_condition(&before_assignments(blocks, from, condition), holds));
            }
            alternatives.push(self.combine(Need::All, parts));
        }
        Some(self.combine(Need::Any, alternatives)).filter(|&gate| self.size(gate) <= LARGEST_GATE)
    }

    /// Whether no test between a join and its dominator can lead play anywhere else.
    fn is_inevitable(&self, blocks: &Blocks<'_>, parent: Block, join: Block) -> bool {
        let mut between = FxHashSet::from_iter([join]);
        let mut pending = vec![join];
        while let Some(block) = pending.pop() {
            if between.len() > JOIN_REACH {
                return true;
            }
            let earlier = blocks.predecessors[block]
                .iter()
                .filter(|&&from| self.dominators.is_forward(from, block));
            pending.extend(earlier.filter(|&&from| between.insert(from) && from != parent));
        }
        let leads_away = |&block: &Block| {
            let successors = &blocks.successors[block];
            let stays = |&next: &Block| between.contains(&next) && next != parent;
            matches!(blocks.op(block), Op::Branch { .. })
                && block != join
                && !successors.iter().all(stays)
        };
        !between.iter().any(leads_away)
    }
}

/// A branch's condition in terms of the values before the assignments that lead straight up to it.
/// Scripts often work a difference out in a spare variable, and test that.
fn before_assignments(blocks: &Blocks<'_>, mut block: Block, condition: &Expr) -> Expr {
    let mut condition = condition.clone();
    for _ in 0..ASSIGNMENT_REACH {
        let [earlier] = blocks.predecessors[block][..] else { break };
        match blocks.op(earlier) {
            Op::Set { variable, value } if reads(&condition).contains(variable) => {
                if size(&condition).max(size(value)) > LARGEST_TEST {
                    break;
                }
                condition = substitute(&condition, *variable, value);
            }
            Op::Menu(_) | Op::Roll { .. } | Op::Battle { .. } | Op::Call(_) => break,
            _ => {}
        }
        block = earlier;
    }
    condition
}
