//! A block *dominates* another if every way to the other leads through it. This is the iterative
//! algorithm of Cooper, Harvey and Kennedy.

use super::Blocks;
use crate::indices::Block;
use index_vec::IndexVec;

const UNREACHED: u32 = u32::MAX;

#[derive(Debug)]
pub(crate) struct Dominators {
    /// The blocks that the start leads to, in reverse postorder.
    pub in_order: Vec<Block>,
    /// Each block's place in that order.
    number: IndexVec<Block, u32>,
    /// The immediate dominator. The start has itself.
    parent: IndexVec<Block, Block>,
    /// A block's subtree, as a range of preorder numbers.
    subtree: IndexVec<Block, (u32, u32)>,
}

impl Dominators {
    /// Only blocks that are `possible` count.
    pub fn new(blocks: &Blocks<'_>, start: Block, possible: &IndexVec<Block, bool>) -> Self {
        let in_order = reverse_postorder(blocks, start, possible);
        let mut this = Self {
            number: blocks.table(UNREACHED),
            parent: blocks.table(start),
            subtree: blocks.table((0, 0)),
            in_order,
        };
        for (number, &block) in (0..).zip(&this.in_order) {
            this.number[block] = number;
        }
        this.find_parents(blocks);
        this.number_subtrees(blocks);
        this
    }

    /// The immediate dominator.
    pub fn parent(&self, block: Block) -> Option<Block> {
        (self.number[block] != UNREACHED && self.number[block] > 0).then(|| self.parent[block])
    }

    /// A block dominates itself too.
    pub fn dominates(&self, above: Block, below: Block) -> bool {
        let (first, end) = self.subtree[above];
        self.number[below] != UNREACHED && (first..end).contains(&self.subtree[below].0)
    }

    /// Whether an edge between two blocks that the start leads to does not close a loop.
    pub fn is_forward(&self, from: Block, to: Block) -> bool {
        self.number[from] < self.number[to]
    }

    fn find_parents(&mut self, blocks: &Blocks<'_>) {
        let mut is_first_sweep = true;
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in &self.in_order[1..] {
                let is_known = |&from: &Block| {
                    self.number[from] < if is_first_sweep { self.number[block] } else { UNREACHED }
                };
                let known = blocks.predecessors[block].iter().copied().filter(is_known);
                let parent =
                    known.reduce(|a, b| self.common_ancestor(a, b)).unwrap_or(self.parent[block]);
                changed |= is_first_sweep || parent != self.parent[block];
                self.parent[block] = parent;
            }
            is_first_sweep = false;
        }
    }

    fn common_ancestor(&self, mut a: Block, mut b: Block) -> Block {
        while a != b {
            if self.number[a] > self.number[b] { a = self.parent[a] } else { b = self.parent[b] }
        }
        a
    }

    fn number_subtrees(&mut self, blocks: &Blocks<'_>) {
        let mut sizes = blocks.table(1);
        for &block in self.in_order[1..].iter().rev() {
            sizes[self.parent[block]] += sizes[block];
        }
        // The next free number within each subtree.
        let mut next = blocks.table(1);
        self.subtree[self.in_order[0]] = (0, sizes[self.in_order[0]]);
        for &block in &self.in_order[1..] {
            let first = next[self.parent[block]];
            next[self.parent[block]] += sizes[block];
            next[block] = first + 1;
            self.subtree[block] = (first, first + sizes[block]);
        }
    }
}

fn reverse_postorder(
    blocks: &Blocks<'_>,
    start: Block,
    possible: &IndexVec<Block, bool>,
) -> Vec<Block> {
    let mut seen = blocks.table(false);
    seen[start] = true;
    let mut order = Vec::new();
    let mut path = vec![(start, blocks.onward(start))];
    while let Some((block, rest)) = path.last_mut() {
        match rest.find(|&next| possible[next] && !seen[next]) {
            Some(next) => {
                seen[next] = true;
                path.push((next, blocks.onward(next)));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
