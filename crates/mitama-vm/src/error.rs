use crate::{Decision, MAX_CALL_DEPTH, Missing};

/// Why the machine cannot go on. Its state is as it was before the failed step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{script}:{line}: {kind}")]
#[non_exhaustive]
pub struct Error {
    /// The script.
    pub script: String,
    /// The line.
    pub line: u32,
    /// What went wrong.
    pub kind: ErrorKind,
}

/// The sorts of [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A jump leads nowhere.
    #[error("{0}")]
    Missing(Missing),
    /// Calls nest deeper than [`MAX_CALL_DEPTH`].
    #[error("runaway recursion: calls nest past the limit of {MAX_CALL_DEPTH}")]
    TooDeep,
    /// An expression divides by zero.
    #[error("division by zero")]
    DivisionByZero,
    /// The [step budget](crate::Machine::set_budget) is used up.
    #[error("the step budget is used up, so this is probably an endless loop")]
    OutOfSteps,
    /// The decision is no answer to the open question.
    #[error("`{given}` does not fit here: expected {expected}")]
    WrongDecision {
        /// The decision.
        given: Decision,
        /// Those that would fit.
        expected: String,
    },
    /// A decision was given, but no question is open.
    #[error("`{0}` was given, but nothing is being asked")]
    NothingAsked(Decision),
}
