//! Runs the program on sets of states.
//!
//! A [`Flow`] carries the set of possible variable values to each block. Where that is endless or
//! too fine, as with a counter in a loop, it errs in a chosen direction. A flow that errs towards
//! too *few* states shows what can be reached, and how. One that errs towards too *many* proves
//! what cannot. A flow that never had to err does both.

mod bounds;
mod calls;
mod ceilings;
mod diagram;
mod flow;
mod forward;
mod order;
mod split;
mod trace;
mod traps;
mod variables;

pub(crate) use flow::{Exit, ExitKind, Flow, Lean};
pub(crate) use trace::Goal;

use crate::blocks::Blocks;

/// How many of the machine's steps cost one unit of work.
pub(crate) const OPS_PER_UNIT: usize = 16;

/// The work budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Exhausted;

type Limited<T> = Result<T, Exhausted>;

/// What all flows over one program share.
#[derive(Debug)]
pub(crate) struct Solver {
    diagrams: diagram::Diagrams,
    order: order::Order,
    variables: variables::Variables,
    stacks: calls::Stacks,
}

impl Solver {
    /// Fails if the program has too many variables to follow.
    pub fn new(blocks: &Blocks<'_>, starts: &[usize]) -> Limited<Self> {
        let order = order::Order::new(blocks);
        let variables = variables::Variables::new(blocks, starts, &order)?;
        Ok(Self {
            diagrams: diagram::Diagrams::new(),
            order,
            variables,
            stacks: calls::Stacks::default(),
        })
    }

    pub fn set_budget(&mut self, work: u64) {
        self.diagrams.budget = work;
    }
}
