use std::io;

/// Why a scenario, a save or an archive could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is damaged, or of another format.
    #[error("at offset {offset}: {reason}")]
    Malformed {
        /// Where the file stopped making sense.
        offset: u64,
        /// What was expected there.
        reason: String,
    },
    /// One entry of an archive cannot be read. The others may be sound.
    #[error("entry `{entry}` at offset {offset}: {reason}")]
    BadEntry {
        /// The entry's name.
        entry: String,
        /// Where in the file its data starts.
        offset: u64,
        /// What is wrong with it.
        reason: String,
    },
    /// A name cannot be stored.
    #[error("the name `{name}` {reason}")]
    BadName {
        /// The name.
        name: String,
        /// The rule that it breaks.
        reason: String,
    },
    /// Something is over a limit of the format or of this library.
    #[error("{what} is over the limit of {limit}")]
    OverLimit {
        /// What is too large.
        what: &'static str,
        /// The limit, with its unit.
        limit: String,
    },
    /// An index names no instruction, folder or entry.
    #[error("there is nothing at index {0}")]
    NoSuchIndex(usize),
    /// The reader or the writer failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    pub(crate) fn malformed(offset: u64, reason: impl Into<String>) -> Self {
        Self::Malformed { offset, reason: reason.into() }
    }
}
