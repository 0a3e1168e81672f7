//! The program cut into blocks. Only a block's last op can matter to the story's logic, so whoever
//! reaches a block reaches all of it.

use mitama_vm::{Op, Program, Target};
use std::ops::Range;

#[derive(Debug)]
pub(crate) struct Blocks<'p> {
    pub program: &'p Program,
    /// Each block's first address, and then the number of ops.
    starts: Vec<usize>,
    /// Where each block can lead without entering or leaving a call.
    pub successors: Vec<Vec<usize>>,
}

impl<'p> Blocks<'p> {
    pub fn new(program: &'p Program) -> Self {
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

        let mut blocks = Self { program, starts, successors: Vec::new() };
        let successors = |block| {
            let (address, op) = blocks.last(block);
            let jumps =
                op.targets().filter_map(Target::address).filter(|_| !matches!(op, Op::Call(_)));
            jumps.chain(onwards(op, address)).map(|address| blocks.at(address)).collect()
        };
        blocks.successors = (0..blocks.len()).map(successors).collect();
        blocks
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The block that holds an address.
    pub fn at(&self, address: usize) -> usize {
        self.starts.partition_point(|&start| start <= address) - 1
    }

    pub fn of_script(&self, script: usize) -> usize {
        self.at(self.program.scripts()[script].ops.start)
    }

    pub fn addresses(&self, block: usize) -> Range<usize> {
        self.starts[block]..self.starts[block + 1]
    }

    pub fn last(&self, block: usize) -> (usize, &'p Op) {
        let address = self.starts[block + 1] - 1;
        (address, &self.program.ops()[address])
    }

    pub fn callee(&self, block: usize) -> Option<usize> {
        match self.last(block).1 {
            Op::Call(Target::Address(address)) => Some(self.at(*address)),
            _ => None,
        }
    }

    /// The blocks that could be reached if every condition could go both ways, nearest first.
    pub fn connected_to(&self, scripts: &[usize]) -> Vec<usize> {
        let (mut seen, mut found) = (vec![false; self.len()], Vec::new());
        let mut pending: std::collections::VecDeque<usize> =
            scripts.iter().map(|&script| self.of_script(script)).collect();
        while let Some(block) = pending.pop_front() {
            if !std::mem::replace(&mut seen[block], true) {
                found.push(block);
                pending.extend(self.successors[block].iter().copied().chain(self.callee(block)));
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
