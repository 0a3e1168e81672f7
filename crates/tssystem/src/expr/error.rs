use super::{MAX_TOKEN_LEN, MAX_TOKENS};
use crate::Unencodable;

/// What is wrong with an expression, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at offset {offset} of the expression: {kind}")]
#[non_exhaustive]
pub struct ExprError {
    /// The offset in bytes, into the text or the records that the tokens came from.
    pub offset: usize,
    /// What is wrong.
    pub kind: ErrorKind,
}

/// The sorts of [`ExprError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The records do not fill the argument.
    #[error("the length, {0} bytes, is not a multiple of 20")]
    BadLength(usize),
    /// A token does not fit a record.
    #[error("`{0}` is over the limit of {MAX_TOKEN_LEN} bytes for a name or a number")]
    TooLong(String),
    /// There are more than [`MAX_TOKENS`] tokens.
    #[error("the expression is over the limit of {MAX_TOKENS} tokens")]
    TooManyTokens,
    /// Some text is no token.
    #[error("{0:?} is not a name, a 32-bit number or an operator")]
    BadToken(String),
    /// A name is not CP932.
    #[error(transparent)]
    Unencodable(Unencodable),
    /// The tokens do not form an expression.
    #[error("expected {expected}, but found {found}")]
    Syntax {
        /// What could stand here.
        expected: &'static str,
        /// What does.
        found: String,
    },
    /// An assignment stands where a condition must.
    #[error("`if` takes a condition, but this is an assignment (to compare, write `==`)")]
    ExpectedCondition,
    /// A condition stands where an assignment must.
    #[error("`set` takes an assignment, such as `name = 1`, but this is a condition")]
    ExpectedAssignment,
    /// No type number is known for an operator. See [`TypeNumbers`](super::TypeNumbers).
    #[error(
        "the type number of `{0}` is unknown, so it must come from you or from a scenario that \
         uses it"
    )]
    UnknownType(String),
}

impl ErrorKind {
    pub(super) fn at(self, offset: usize) -> ExprError {
        ExprError { offset, kind: self }
    }
}

/// The one way that evaluation fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("division by zero")]
pub struct DivisionByZero;
