//! Symbolic reachability: runs the program on sets of states, held as decision diagrams.
//!
//! A [`Flow`] carries the set of possible variable values to each block. Where that set is endless
//! or too fine, as with a counter in a loop, the pass errs in a chosen direction. An
//! under-approximation shows what can be reached, and how. An over-approximation proves what cannot.
//! A pass that never had to err does both.

mod diagram;
mod flow;
mod forward;
mod slice;
mod split;
mod trace;
mod traps;

pub(crate) use flow::{Approximation, Exit, Flow};
pub(crate) use forward::Pass;
pub(crate) use slice::{Slice, Sum};
