//! Call stacks. Each is followed apart from the others (the passes are context-sensitive), so a
//! return goes back to where its call came from.

use crate::indices::{Block, Stack};
use index_vec::IndexVec;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Frame {
    /// The empty stack of a play-through that began at this script.
    Root { start: usize },
    /// A call from a block. A *summary* stands for itself and for any calls on top of it.
    Call { below: Stack, block: Block, is_summary: bool },
}

/// Numbers each stack by its top frame.
#[derive(Debug, Default)]
pub(crate) struct Stacks {
    /// Each top frame, and how many calls are open.
    frames: IndexVec<Stack, (Frame, usize)>,
    numbers: FxHashMap<Frame, Stack>,
}

impl Stacks {
    pub fn number(&mut self, frame: Frame) -> Stack {
        *self.numbers.entry(frame).or_insert_with(|| {
            let depth = match frame {
                Frame::Root { .. } => 0,
                Frame::Call { below, .. } => self.frames[below].1 + 1,
            };
            self.frames.push((frame, depth))
        })
    }

    pub fn top(&self, stack: Stack) -> Frame {
        self.frames[stack].0
    }

    pub fn depth(&self, stack: Stack) -> usize {
        self.frames[stack].1
    }

    /// The calling blocks, innermost first.
    pub fn callers(&self, mut stack: Stack) -> impl Iterator<Item = Block> {
        std::iter::from_fn(move || {
            let Frame::Call { below, block, .. } = self.top(stack) else { return None };
            stack = below;
            Some(block)
        })
    }
}
