use crate::MAX_IN_MEMORY;
use std::io;
use std::path::{Path, PathBuf};

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant has the file, and what is wrong with it")]
pub enum Error {
    /// The system refused.
    #[error("{}: {error}", path.display())]
    Io { path: PathBuf, error: io::Error },
    /// The file is over [`MAX_IN_MEMORY`].
    #[error("{}: over the limit of {} MiB for a file read whole", path.display(), MAX_IN_MEMORY >> 20)]
    TooLarge { path: PathBuf },
    /// The output is one of the job's inputs.
    #[error("{}: this is an input, and is never overwritten; choose another output", path.display())]
    IsInput { path: PathBuf },
    /// The file is no longer what it was when it was read.
    #[error("{}: another program has just changed this file", path.display())]
    Changed { path: PathBuf },
    /// A file stands where a folder must.
    #[error("{}: expected a folder, but this is a file", path.display())]
    NotAFolder { path: PathBuf },
    /// A folder or a device stands where a file must.
    #[error("{}: something that is not a file is in the way", path.display())]
    NotAFile { path: PathBuf },
}

impl Error {
    /// For `map_err`: names the file that an I/O error is about.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| Self::Io { path: path.into(), error }
    }
}
