//! Call stacks. Each is followed apart from the others, so a return goes back where it came from.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Frame {
    /// The empty stack of a play-through that began at this script.
    Root { start: usize },
    /// A call from a block. A *blurred* one stands for itself and any calls on top of it.
    Call { below: usize, block: usize, blurred: bool },
}

/// Numbers each stack by its top frame.
#[derive(Debug, Default)]
pub(super) struct Stacks {
    frames: Vec<Frame>,
    numbers: FxHashMap<Frame, usize>,
}

impl Stacks {
    pub fn number(&mut self, frame: Frame) -> usize {
        *self.numbers.entry(frame).or_insert_with(|| {
            self.frames.push(frame);
            self.frames.len() - 1
        })
    }

    pub fn top(&self, stack: usize) -> Frame {
        self.frames[stack]
    }

    /// The calling blocks, outermost first, and the script that the play-through began at.
    pub fn unwind(&self, mut stack: usize) -> (Vec<usize>, usize) {
        let mut calls = Vec::new();
        loop {
            match self.frames[stack] {
                Frame::Call { below, block, .. } => {
                    calls.push(block);
                    stack = below;
                }
                Frame::Root { start } => {
                    calls.reverse();
                    return (calls, start);
                }
            }
        }
    }
}
