//! Tells the decisions that matter from those that are free, by path slicing.
//!
//! The run is walked backwards, keeping track of the variables that its rest depends on. A test or a
//! menu is free if every way out of it comes to the next step that matters, and changes none of them.

use super::{Cover, Run};
use crate::expression::{as_range_test, can_fault, expression, reads, written};
use crate::indices::Block;
use crate::model::Model;
use mitama_vm::{Decision, Machine, Op, Target};
use rustc_hash::{FxHashMap, FxHashSet};

/// A detour through more blocks than this is taken to matter.
const LONGEST_DETOUR: usize = 256;

/// On a longer path, so is every decision.
const LONGEST_PATH: usize = 1 << 22;

/// For each variable that matters: the values that are as good as the one that it has.
type Needed = FxHashMap<usize, (i32, i32)>;

struct Visit {
    block: Block,
    /// How many turns came before it.
    turns: usize,
    /// The next turn is taken here.
    asks: bool,
    /// The values that its last op reads.
    values: Vec<(usize, i32)>,
}

pub(super) fn mark_what_matters(model: &Model<'_>, run: &mut Run, cover: Cover) {
    let blocks = &model.blocks;
    let sights = run.sights.iter().map(|&(turns, address)| (turns, blocks.at(address)));
    let sights = FxHashSet::from_iter(sights);
    let is_sight = |visit: &Visit| sights.contains(&(visit.turns, visit.block));
    let (mut path, mut unseen) = (Vec::new(), sights.clone());
    let way = &run.walkthrough;
    way.watch(&mut Machine::new(blocks.program, way.start), |turns, machine| {
        let block = blocks.at(machine.address());
        if blocks.last(block).0 == machine.address()
            && !unseen.is_empty()
            && path.len() < LONGEST_PATH
        {
            let read = expression(blocks.op(block)).map(reads).unwrap_or_default();
            let values = read.into_iter().map(|read| (read, machine.variables()[read])).collect();
            let asks = machine.question().is_some() || machine.is_at_end();
            path.push(Visit { block, turns, asks, values });
            // An `exit` may be passed as a return before it is met as the ending.
            if asks || !matches!(blocks.op(block), Op::Return) || cover != Cover::Endings {
                unseen.remove(&(turns, block));
            }
        }
    });
    let Some((last, path)) = path.split_last().filter(|_| unseen.is_empty()) else {
        return run.walkthrough.turns.iter_mut().for_each(|turn| turn.matters = true);
    };

    let mut needed = Needed::default();
    let mut next_kept = last.block;
    for visit in path.iter().rev() {
        let op = blocks.op(visit.block);
        let range = written(op).and_then(|variable| needed.remove(&variable));
        let matters = match op {
            Op::Menu(_) | Op::Branch { .. } => !is_free(model, visit.block, next_kept, &needed),
            Op::Call(_) | Op::Return | Op::End => true,
            _ => range.is_some() || expression(op).is_some_and(can_fault),
        };
        if matters {
            depend_on(op, visit, &mut needed);
        }
        let turn = run.walkthrough.turns.get_mut(visit.turns).filter(|_| visit.asks);
        if matters || turn.is_some() || is_sight(visit) {
            next_kept = visit.block;
        }
        let Some(turn) = turn else { continue };
        turn.matters = matters;
        if turn.decision == Decision::New {
            needed.retain(|&variable, _| blocks.program.is_global(variable));
        }
        if let (&Op::Roll { sides, .. }, Some((low, high))) = (op, range) {
            turn.matters = low > 0 || high < sides - 1;
            run.luck.extend(turn.matters.then(|| (visit.turns, low.max(0)..=high.min(sides - 1))));
        }
    }
}

fn depend_on(op: &Op, visit: &Visit, needed: &mut Needed) {
    let test = match op {
        Op::Branch { condition, .. } => as_range_test(condition),
        _ => None,
    };
    for &(variable, value) in &visit.values {
        let (low, high) = match test {
            Some((_, low, _, _)) if value < low => (i32::MIN, low - 1),
            Some((_, _, high, _)) if value > high => (high + 1, i32::MAX),
            Some((_, low, high, _)) => (low, high),
            None => (value, value),
        };
        let range = needed.entry(variable).or_insert((low, high));
        *range = (range.0.max(low), range.1.min(high));
    }
}

/// Whether all ways on from a block come to `rejoin`, with no question, loop or fault, and with no
/// change to what is needed.
fn is_free(model: &Model<'_>, from: Block, rejoin: Block, needed: &Needed) -> bool {
    let blocks = &model.blocks;
    let mut seen = FxHashSet::default();
    let mut pending = vec![from];
    while let Some(block) = pending.pop() {
        let op = blocks.op(block);
        let is_harmless = match op {
            Op::Menu(_) => block == from,
            Op::Roll { .. } | Op::Battle { .. } | Op::Call(_) | Op::Return | Op::End => false,
            _ => written(op).is_none_or(|variable| !needed.contains_key(&variable)),
        };
        let can_fail = expression(op).is_some_and(can_fault)
            || op.targets().any(|target| matches!(target, Target::Missing(_)));
        if !is_harmless || can_fail || seen.len() > LONGEST_DETOUR {
            return false;
        }
        for &next in blocks.successors[block].iter().filter(|&&next| next != rejoin) {
            if model.order.rank[next] <= model.order.rank[block] {
                return false;
            }
            pending.extend(seen.insert(next).then_some(next));
        }
    }
    true
}
