//! A weak topological order (Bourdoncle): each block comes after all that leads to it, and a loop
//! settles before anything behind it. A story without loops is then a single sweep.

use super::Blocks;
use crate::components::components;
use crate::indices::Block;
use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

/// Loops nested deeper than this settle together, which bounds the cost of finding them.
const MAX_NESTING: usize = 4;

#[derive(Debug)]
pub(crate) struct Order {
    pub rank: IndexVec<Block, u32>,
    /// For a block that a loop leads back to, the first and the last rank of that loop.
    pub enclosing: IndexVec<Block, (u32, u32)>,
    /// The head of the outermost loop that each block is in.
    pub outermost: IndexVec<Block, Option<Block>>,
    placed: u32,
}

impl Order {
    pub fn new(blocks: &Blocks<'_>) -> Self {
        let mut order = Self {
            rank: blocks.table(0),
            enclosing: blocks.table((0, 0)),
            outermost: blocks.table(None),
            placed: 0,
        };
        order.arrange(blocks, &Vec::from_iter(blocks.all()), &[], 0);
        order
    }

    /// Ranks `members`, which are entered from one another and from `heads`.
    fn arrange(&mut self, blocks: &Blocks<'_>, members: &[Block], heads: &[Block], depth: usize) {
        let local: FxHashMap<Block, usize> = members.iter().copied().zip(0..).collect();
        let mut entered: FxHashSet<Block> =
            heads.iter().flat_map(|&head| blocks.successors[head].iter().copied()).collect();
        let successors = |node: usize| {
            blocks.successors[members[node]].iter().filter_map(|block| local.get(block).copied())
        };
        for component in components(members.len(), successors) {
            let component: Vec<Block> = component.into_iter().map(|node| members[node]).collect();
            let mut heads = component.clone();
            let mut body = Vec::new();
            if component.len() > 1 && depth < MAX_NESTING {
                let entry = component.iter().position(|block| entered.contains(block));
                let head = heads.remove(entry.unwrap_or(0));
                body = std::mem::replace(&mut heads, vec![head]);
            }
            if depth == 0
                && (component.len() > 1 || blocks.successors[heads[0]].contains(&heads[0]))
            {
                for &block in &component {
                    self.outermost[block] = Some(heads[0]);
                }
            }
            let extent = (self.placed, self.placed + component.len() as u32 - 1);
            for &head in &heads {
                self.rank[head] = self.placed;
                self.enclosing[head] = extent;
                self.placed += 1;
            }
            if !body.is_empty() {
                self.arrange(blocks, &body, &heads, depth + 1);
            }
            entered.extend(component.iter().flat_map(|&block| &blocks.successors[block]));
        }
    }
}
