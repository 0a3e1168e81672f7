//! The order in which blocks are visited: each after all that leads to it, and a loop until it
//! settles before anything behind it. A story without loops is then a single pass.

use crate::blocks::Blocks;
use crate::components::components;
use rustc_hash::{FxHashMap, FxHashSet};

/// Loops nested deeper than this settle together, which bounds the cost of finding them.
const MAX_NESTING: usize = 4;

#[derive(Debug)]
pub(super) struct Order {
    pub rank: Vec<u32>,
    /// For a block that a loop leads back to, the first and the last rank of that loop.
    pub enclosing: Vec<(u32, u32)>,
    pub in_loop: Vec<bool>,
    placed: u32,
}

impl Order {
    pub fn new(blocks: &Blocks<'_>) -> Self {
        let mut order = Self {
            rank: vec![0; blocks.len()],
            enclosing: vec![(0, 0); blocks.len()],
            in_loop: vec![false; blocks.len()],
            placed: 0,
        };
        order.arrange(blocks, &Vec::from_iter(0..blocks.len()), &[], 0);
        order
    }

    /// Ranks `members`, which are entered from one another and from `heads`.
    fn arrange(&mut self, blocks: &Blocks<'_>, members: &[usize], heads: &[usize], depth: usize) {
        let local: FxHashMap<usize, usize> = members.iter().copied().zip(0..).collect();
        let mut entered: FxHashSet<usize> =
            heads.iter().flat_map(|&head| blocks.successors[head].iter().copied()).collect();
        for component in components(members.len(), |node| {
            blocks.successors[members[node]].iter().filter_map(|block| local.get(block).copied())
        }) {
            let component: Vec<usize> = component.into_iter().map(|node| members[node]).collect();
            let (mut heads, mut body) = (component.clone(), Vec::new());
            if component.len() > 1 && depth < MAX_NESTING {
                let head = heads.remove(
                    component.iter().position(|block| entered.contains(block)).unwrap_or(0),
                );
                (heads, body) = (vec![head], heads);
            }
            let extent = (self.placed, self.placed + component.len() as u32 - 1);
            for &head in &heads {
                (self.rank[head], self.enclosing[head]) = (self.placed, extent);
                self.in_loop[head] =
                    depth > 0 || component.len() > 1 || blocks.successors[head].contains(&head);
                self.placed += 1;
            }
            if !body.is_empty() {
                self.arrange(blocks, &body, &heads, depth + 1);
            }
            entered.extend(component.iter().flat_map(|&block| &blocks.successors[block]));
        }
    }
}
