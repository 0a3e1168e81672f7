use std::fmt::Display;
use std::io;

/// Why an archive, or one entry or file, could not be read or written. Each text starts with the
/// place that it is about.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Some data is damaged, or of another format.
    #[error("{0}")]
    Malformed(String),
    /// Something is over a limit of the format or of this library.
    #[error("{0}")]
    OverLimit(String),
    /// The data is sound, but cannot go where it was asked to.
    #[error("{0}")]
    Refused(String),
    /// The system refused a read or a write.
    #[error("{0}")]
    Io(io::Error),
    /// The name of the archive to write says nothing of its format.
    #[error("the archive's name must end in .arc or .pak")]
    UnknownFormat,
    /// Several files could not be packed, so nothing was written.
    #[error("{}", .0.iter().map(Self::to_string).collect::<Vec<_>>().join("\n"))]
    Several(Vec<Self>),
}

/// Puts a place before an error's text.
pub(crate) trait At<T> {
    fn at(self, place: impl Display) -> Result<T, Error>;
}

impl<T, E: Into<Error>> At<T> for Result<T, E> {
    fn at(self, place: impl Display) -> Result<T, Error> {
        self.map_err(|error| match error.into() {
            Error::Malformed(text) => Error::Malformed(format!("{place}: {text}")),
            Error::OverLimit(text) => Error::OverLimit(format!("{place}: {text}")),
            Error::Refused(text) => Error::Refused(format!("{place}: {text}")),
            Error::Io(error) => {
                Error::Io(io::Error::new(error.kind(), format!("{place}: {error}")))
            }
            other => other,
        })
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<mitama_files::Error> for Error {
    fn from(error: mitama_files::Error) -> Self {
        match &error {
            mitama_files::Error::Io { error: cause, .. } => {
                Self::Io(io::Error::new(cause.kind(), error.to_string()))
            }
            mitama_files::Error::TooLarge { .. } => Self::OverLimit(error.to_string()),
            _ => Self::Refused(error.to_string()),
        }
    }
}

// These conversions are not `From`, which would make each format's crate part of this one's API.
impl Error {
    pub(crate) fn of_arc(error: mitama_arc::Error) -> Self {
        use mitama_arc::Error::{Io, NameNotCp932, NameTooLong, TooLarge, TooManyEntries};
        match error {
            Io(error) => Self::Io(error),
            TooLarge | TooManyEntries(_) | NameTooLong { .. } => Self::OverLimit(error.to_string()),
            NameNotCp932 { .. } => Self::Refused(error.to_string()),
            _ => Self::Malformed(error.to_string()),
        }
    }

    pub(crate) fn of_pak(error: tssystem::Error) -> Self {
        match error {
            tssystem::Error::Io(error) => Self::Io(error),
            tssystem::Error::OverLimit { .. } => Self::OverLimit(error.to_string()),
            tssystem::Error::BadName { .. } => Self::Refused(error.to_string()),
            _ => Self::Malformed(error.to_string()),
        }
    }

    pub(crate) fn of_sound(error: mitama_xa::Error) -> Self {
        match error {
            mitama_xa::Error::Io(error) => Self::Io(error),
            mitama_xa::Error::TooLong => Self::OverLimit(error.to_string()),
            _ => Self::Malformed(error.to_string()),
        }
    }

    pub(crate) fn of_picture(error: mitama_stage::Error) -> Self {
        match error {
            mitama_stage::Error::BadSize(..) => Self::OverLimit(error.to_string()),
            _ => Self::Malformed(error.to_string()),
        }
    }
}
