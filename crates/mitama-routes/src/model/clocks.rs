//! Induction variables: those that count the laps of a loop, as a day does.

use super::{Blocks, Dominators, Order};
use crate::expression::{as_increment, reads};
use crate::indices::Block;
use mitama_vm::Op;
use rustc_hash::FxHashSet;

/// How many blocks up from the end of a lap its increments are looked for.
const REACH: usize = 256;

/// The variables that every lap of some loop adds to, or that one way round adds to and a way out of
/// the loop tests. They are in order.
pub(crate) fn clocks(blocks: &Blocks<'_>, order: &Order, dominators: &Dominators) -> Vec<usize> {
    let deciding_exits: FxHashSet<usize> =
        dominators.in_order.iter().flat_map(|&block| exit_test(blocks, order, block)).collect();
    let mut clocks = Vec::new();
    for &head in &dominators.in_order {
        let latches =
            blocks.predecessors[head].iter().filter(|&&from| dominators.dominates(head, from));
        let laps: Vec<Vec<(Block, usize)>> =
            latches.map(|&latch| increments(blocks, dominators, head, latch)).collect();
        // With one way round for each option of a menu, what they add to is the player's choice.
        let is_chosen = |mut block: Block| {
            while let [only] = blocks.predecessors[block][..]
                && only != head
                && !matches!(blocks.op(block), Op::Menu(_))
            {
                block = only;
            }
            matches!(blocks.op(block), Op::Menu(_))
                || blocks.predecessors[block] == [head] && matches!(blocks.op(head), Op::Menu(_))
        };
        for &(block, variable) in laps.iter().flatten() {
            let is_in_every_lap = laps.iter().all(|lap| lap.iter().any(|step| step.1 == variable));
            if is_in_every_lap || deciding_exits.contains(&variable) && !is_chosen(block) {
                clocks.push(variable);
            }
        }
    }
    clocks.sort_unstable();
    clocks.dedup();
    clocks
}

/// The variables that a block tests, if it can leave its outermost loop.
pub(super) fn exit_test(blocks: &Blocks<'_>, order: &Order, block: Block) -> Vec<usize> {
    let own = order.outermost[block];
    match blocks.op(block) {
        Op::Branch { condition, .. }
            if own.is_some()
                && blocks.successors[block].iter().any(|&next| order.outermost[next] != own) =>
        {
            reads(condition)
        }
        _ => Vec::new(),
    }
}

/// The increments that every way from `head` to `latch` passes.
fn increments(
    blocks: &Blocks<'_>,
    dominators: &Dominators,
    head: Block,
    latch: Block,
) -> Vec<(Block, usize)> {
    let upwards = std::iter::successors(Some(latch), |&block| {
        dominators.parent(block).filter(|_| block != head)
    });
    let increment = |block| match blocks.op(block) {
        Op::Set { variable, value } => as_increment(*variable, value).map(|_| (block, *variable)),
        _ => None,
    };
    upwards.take(REACH).filter_map(increment).collect()
}
