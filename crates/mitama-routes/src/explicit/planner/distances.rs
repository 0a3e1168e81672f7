//! How many decisions it takes to get somewhere if every condition could go both ways.

use crate::budget::{Budget, Limited};
use crate::indices::{Block, Stack};
use crate::model::{Model, Stacks};
use index_vec::IndexVec;
use mitama_vm::Op;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

/// A decision counts as this many blocks, so that blocks only break ties.
pub(super) const DECISION: u32 = 1 << 10;

pub(super) const NO_WAY: u32 = u32::MAX;

/// The most distances that are remembered, in all maps together.
const MOST_REMEMBERED: usize = 8 << 20;

/// The distance from the top of each block to some targets, without leaving the current call. It is 0
/// just at the targets.
pub(super) type Map = Arc<IndexVec<Block, u32>>;

#[derive(Debug)]
pub(super) struct Distances {
    start: Block,
    /// To a return or an ending.
    to_exit: Map,
    maps: FxHashMap<Vec<Block>, Map>,
}

impl Distances {
    pub fn new(model: &Model<'_>, start: Block) -> Self {
        let blocks = &model.blocks;
        let exits = blocks.all().filter(|&block| matches!(blocks.op(block), Op::Return | Op::End));
        Self { start, to_exit: dijkstra(model, exits, false), maps: FxHashMap::default() }
    }

    pub fn to(
        &mut self,
        model: &Model<'_>,
        targets: &[Block],
        budget: &mut Budget,
    ) -> Limited<Map> {
        budget.spend(1 + targets.len() / 8)?;
        if let Some(map) = self.maps.get(targets) {
            return Ok(map.clone());
        }
        budget.spend(model.blocks.len())?;
        if self.maps.len() * model.blocks.len() > MOST_REMEMBERED {
            self.maps.clear();
        }
        let map = dijkstra(model, targets.iter().copied(), true);
        self.maps.insert(targets.into(), map.clone());
        Ok(map)
    }

    /// The distance to a map's targets or, without a map, to an ending. The way may return from
    /// calls, and start a new play-through if that can matter.
    pub fn from(
        &self,
        model: &Model<'_>,
        stacks: &Stacks,
        block: Block,
        stack: Stack,
        map: Option<&Map>,
    ) -> u32 {
        let distance = |block: Block| map.map_or(NO_WAY, |map| map[block]);
        let mut least = distance(block);
        let mut to_exit = self.to_exit[block];
        for after_call in stacks.callers(stack).map(|call| call + 1) {
            least = least.min(to_exit.saturating_add(1).saturating_add(distance(after_call)));
            to_exit = to_exit.saturating_add(1).saturating_add(self.to_exit[after_call]);
        }
        let anew = to_exit.saturating_add(DECISION).saturating_add(distance(self.start));
        match map {
            None => to_exit,
            Some(_) if model.variables.carries_over => least.min(anew),
            Some(_) => least,
        }
    }
}

fn dijkstra(model: &Model<'_>, targets: impl Iterator<Item = Block>, enters_calls: bool) -> Map {
    let blocks = &model.blocks;
    let mut map = blocks.table(NO_WAY);
    let mut pending: BinaryHeap<_> = targets.map(|block| Reverse((0_u32, block))).collect();
    while let Some(Reverse((distance, block))) = pending.pop() {
        if map[block] != NO_WAY {
            continue;
        }
        map[block] = distance;
        for &from in blocks.predecessors[block].iter().filter(|&&from| map[from] == NO_WAY) {
            let length = match blocks.op(from) {
                Op::Call(_) if !enters_calls && from + 1 != block => continue,
                Op::Menu(_) | Op::Roll { .. } | Op::Battle { .. } => DECISION,
                _ => 1,
            };
            pending.push(Reverse((distance.saturating_add(length).min(NO_WAY - 1), from)));
        }
    }
    Arc::new(map)
}
