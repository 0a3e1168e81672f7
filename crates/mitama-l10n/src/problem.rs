use std::fmt;

/// Something wrong with a translation. It displays as file, entry and cause.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it is an error rather than a warning.
    pub is_error: bool,
    /// The file, and the entry in it.
    pub place: String,
    /// The cause.
    pub message: String,
}

impl Problem {
    pub(crate) fn error(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self { is_error: true, place: place.into(), message: message.into() }
    }

    pub(crate) fn warning(place: impl Into<String>, message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(place, message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

/// The outcome of patching.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Patched<T> {
    /// The proved result, unless one of the problems is an error.
    pub result: Option<T>,
    /// Every error and warning.
    pub problems: Vec<Problem>,
}

impl<T> Patched<T> {
    pub(crate) fn new(result: Option<T>, problems: Vec<Problem>) -> Self {
        Self {
            result: result.filter(|_| problems.iter().all(|problem| !problem.is_error)),
            problems,
        }
    }
}
