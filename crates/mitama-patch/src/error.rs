use std::io;
use std::path::{Path, PathBuf};

/// Why a patch could not be made, read, applied or undone. Each text is written for a player.
///
/// The game is as it was, unless this is [`Unfinished`](Self::Unfinished).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Error {
    /// The patch is damaged, or is no patch.
    #[error("the patch is damaged, or is not a patch ({0}); download it again")]
    Damaged(String),
    /// A later release made the patch, or applied one to this game.
    #[error("{what} is of version {version}, which is newer than this program; get the newest one")]
    Newer { what: &'static str, version: u64 },
    /// The patch is over one of its limits.
    #[error("the patch is too large: {what} is over the limit of {} MiB", limit >> 20)]
    OverLimit { what: String, limit: u64 },
    /// A name, a release or an author is not one short line, or there are over 100 authors.
    #[error(
        "a patch's name, its release and each of its authors must be one line of at most 200 characters, with no tab"
    )]
    BadLabel,
    /// The patch would write something other than game data.
    #[error("a patch may write only game data in the game's folder, and {name:?} is not that")]
    NotGameData { name: String },
    /// The folder lacks a file that the patch changes.
    #[error(
        "{} has no {name}, so it is not the game that this patch is for; \
         unzip the patch into the folder that has that file, or install the whole game", folder.display()
    )]
    Missing { folder: PathBuf, name: String },
    /// A file is not the one that the patch was made for.
    #[error(
        "{} is not the file that this patch was made for: this is another game or edition, or it \
         has another patch in it; start from a fresh copy of the game", path.display()
    )]
    OtherEdition { path: PathBuf },
    /// A patch is being made, or was made, from a file that has another patch in it.
    #[error(
        "{} has a patch in it, and a release must be made from the game's own files; \
         the team must undo that patch, and release again", path.display()
    )]
    MadeFromPatched { path: PathBuf },
    /// A link stands for a file that the patch changes.
    #[error("{} is not a plain file; put a copy of the real file in its place", path.display())]
    NotPlain { path: PathBuf },
    /// Something else has changed a file since it was patched.
    #[error(
        "{} has been changed since it was patched; undo the patch, and then apply it again",
        path.display()
    )]
    Changed { path: PathBuf },
    /// An update or another edition has been put over a patched file.
    #[error(
        "{} has been replaced since it was patched, by an update or another edition of the game, \
         and this patch is for the earlier one; ask the team for a patch for this edition",
        path.display()
    )]
    Replaced { path: PathBuf },
    /// A loose file would be read in place of an entry that the patch changes.
    #[error(
        "the game would read {} in place of the patched file of that name; move it out of the \
         game's folder, and try again", path.display()
    )]
    Hidden { path: PathBuf },
    /// An original, or the record of them, is no longer as it was kept.
    #[error(
        "{} is needed to restore the game, but is damaged or gone; install the game again, \
         in an empty folder", path.display()
    )]
    Lost { path: PathBuf },
    /// The game's folder cannot be written to.
    #[error(
        "{} is read-only; if it is in Program Files, right-click mitama-apply.exe and choose \
         \"Run as administrator\"; if it is on a disc, copy it to a folder of your own first",
        path.display()
    )]
    ReadOnly { path: PathBuf },
    /// A program of the game is running, or has a file open.
    #[error("{} is in use; close the game, and try again", path.display())]
    InUse { path: PathBuf },
    /// There is no room for the new files.
    #[error("the disk is full; make some room, and try again")]
    DiskFull,
    /// A `uif_config.json` cannot take the character table.
    #[error("{}: {message}; mend it, or move it away", path.display())]
    Config { path: PathBuf, message: String },
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] mitama_files::Error),
    /// An archive cannot be read or rebuilt.
    #[error(transparent)]
    Archive(#[from] mitama_pack::Error),
    /// Only some files were replaced. Applying or undoing again ends the job.
    #[error("stopped halfway, as {0}. No original is lost: run this again, or undo the patch")]
    Unfinished(Box<Self>),
}

impl Error {
    /// For `map_err`: names the file that an I/O error is about.
    pub(crate) fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |error| mitama_files::Error::io(path)(error).into()
    }

    pub(crate) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}
