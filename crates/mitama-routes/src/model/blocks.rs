//! The control-flow graph. Only a block's last op can matter to the story's logic, so whoever reaches
//! a block reaches all of it.

use crate::indices::Block;
use index_vec::{IndexVec, index_vec};
use mitama_vm::{Op, Program, Target};
use std::collections::VecDeque;
use std::ops::Range;

/// The ways in which a play-through stops at a block's last op.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ExitKind {
    Ending,
    /// The op's target with this index is missing.
    Missing(usize),
    DivisionByZero,
    TooDeep,
}

#[derive(Debug)]
pub(crate) struct Blocks<'p> {
    pub program: &'p Program,
    /// Each block's addresses, and its last op.
    blocks: IndexVec<Block, (Range<usize>, &'p Op)>,
    by_address: Vec<Block>,
    /// Where each block can lead without entering or leaving a call.
    pub successors: IndexVec<Block, Vec<Block>>,
    /// The blocks that lead to each block, or that call it. Each is listed once.
    pub predecessors: IndexVec<Block, Vec<Block>>,
}

impl<'p> Blocks<'p> {
    /// The ops at the addresses in `ignored`, which are in order, are taken to do nothing.
    pub fn new(program: &'p Program, ignored: &[usize]) -> Self {
        let op_at = |address: usize| match ignored.binary_search(&address) {
            Ok(_) => &Op::Pass,
            Err(_) => &program.ops()[address],
        };
        let mut starts: Vec<usize> =
            program.scripts().iter().map(|script| script.ops.start).collect();
        for (address, op) in program.ops().iter().enumerate() {
            if !matches!(op, Op::Pass | Op::Say { .. } | Op::Text(_) | Op::Effect(_)) {
                starts.push(address + 1);
                starts.extend(op.targets().filter_map(Target::address).chain(onwards(op, address)));
            }
        }
        starts.push(program.ops().len());
        starts.sort_unstable();
        starts.dedup();

        let blocks: IndexVec<Block, _> =
            starts.windows(2).map(|pair| (pair[0]..pair[1], op_at(pair[1] - 1))).collect();
        let by_address = blocks
            .iter_enumerated()
            .flat_map(|(block, (addresses, _))| std::iter::repeat_n(block, addresses.len()))
            .collect();
        let mut this = Self {
            program,
            predecessors: index_vec![Vec::new(); blocks.len()],
            blocks,
            by_address,
            successors: IndexVec::new(),
        };
        for block in this.all() {
            let (address, op) = this.last(block);
            let jumps =
                op.targets().filter_map(Target::address).filter(|_| !matches!(op, Op::Call(_)));
            let successors =
                jumps.chain(onwards(op, address)).map(|address| this.at(address)).collect();
            this.successors.push(successors);
            for next in this.successors[block].iter().copied().chain(this.callee(block)) {
                if this.predecessors[next].last() != Some(&block) {
                    this.predecessors[next].push(block);
                }
            }
        }
        this
    }

    pub fn len(&self) -> usize {
        self.blocks.len()
    }

    pub fn all(&self) -> impl DoubleEndedIterator<Item = Block> + Clone + use<> {
        (0..self.len()).map(Block::new)
    }

    /// A table with this value for every block.
    pub fn table<T: Clone>(&self, value: T) -> IndexVec<Block, T> {
        index_vec![value; self.len()]
    }

    /// The block that holds an address.
    pub fn at(&self, address: usize) -> Block {
        self.by_address[address]
    }

    pub fn of_script(&self, script: usize) -> Block {
        self.at(self.program.scripts()[script].ops.start)
    }

    pub fn addresses(&self, block: Block) -> Range<usize> {
        self.blocks[block].0.clone()
    }

    pub fn last(&self, block: Block) -> (usize, &'p Op) {
        let (addresses, op) = &self.blocks[block];
        (addresses.end - 1, op)
    }

    pub fn op(&self, block: Block) -> &'p Op {
        self.blocks[block].1
    }

    pub fn callee(&self, block: Block) -> Option<Block> {
        match self.op(block) {
            Op::Call(Target::Address(address)) => Some(self.at(*address)),
            _ => None,
        }
    }

    /// A block's successors, and what it calls.
    pub fn onward(&self, block: Block) -> impl Iterator<Item = Block> {
        self.successors[block].iter().copied().chain(self.callee(block))
    }

    /// Whether going from a branch to `next` means that its condition held. `None` if it says nothing.
    pub fn outcome(&self, branch: Block, next: Block) -> Option<bool> {
        let Op::Branch { then, otherwise, .. } = self.op(branch) else { return None };
        let held = then.address().is_some_and(|address| self.at(address) == next);
        (held != (self.at(*otherwise) == next)).then_some(held)
    }

    /// The blocks that could be reached if every condition could go both ways, nearest first.
    pub fn connected_to(&self, scripts: &[usize], is_open: impl Fn(Block) -> bool) -> Vec<Block> {
        let mut seen = self.table(false);
        let mut found = Vec::new();
        let mut pending: VecDeque<Block> =
            scripts.iter().map(|&script| self.of_script(script)).collect();
        while let Some(block) = pending.pop_front() {
            if is_open(block) && !std::mem::replace(&mut seen[block], true) {
                found.push(block);
                pending.extend(self.onward(block));
            }
        }
        found
    }
}

/// Where an op leads when it takes none of its targets, or once its call returns.
pub(crate) fn onwards(op: &Op, address: usize) -> Option<usize> {
    match op {
        Op::Jump(_) | Op::Menu(_) | Op::Return | Op::End | Op::Call(Target::Missing(_)) => None,
        Op::Branch { otherwise, .. } => Some(*otherwise),
        _ => Some(address + 1),
    }
}
