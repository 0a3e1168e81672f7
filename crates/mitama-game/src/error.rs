use std::io;
use std::path::{Path, PathBuf};

/// Why a game or one of its files could not be opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant has the file and what is wrong with it")]
pub enum Error {
    /// The folder holds no game.
    #[error("{}: no game here: expected text.arc, Scenario.dat or .txt scripts", path.display())]
    NoGame { path: PathBuf },
    /// A script cannot be read as text.
    #[error("{}: {message}", path.display())]
    Script { path: PathBuf, message: String },
    /// An archive is damaged.
    #[error("{}: {error}", path.display())]
    Archive { path: PathBuf, error: mitama_arc::Error },
    /// A scenario is damaged.
    #[error("{}: cannot be read as a Scenario.dat: {error}", path.display())]
    Scenario { path: PathBuf, error: tssystem::Error },
    /// A file cannot be read.
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
}

impl Error {
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.into(), error }
    }

    pub(crate) fn archive(path: &Path) -> impl FnOnce(mitama_arc::Error) -> Self {
        move |error| Self::Archive { path: path.into(), error }
    }
}
