//! Finds out beforehand what would stop a patch halfway, and names it as a player would.

use crate::Error;
use mitama_files::{Listing, extension, resolve};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

pub(super) fn check_writable(game: &Path) -> Result<(), Error> {
    let found = game.metadata().map_err(Error::io(game))?;
    if !found.is_dir() {
        return Err(mitama_files::Error::NotAFolder { path: game.into() }.into());
    }
    // Windows sets this bit on any folder with an icon of its own.
    if !cfg!(windows) && found.permissions().readonly() {
        return Err(Error::ReadOnly { path: game.into() });
    }
    Ok(())
}

/// A program that is running cannot be opened for writing. Opening it changes nothing.
pub(super) fn check_not_running(game: &Listing) -> Result<(), Error> {
    let applier = std::env::current_exe().map(|path| resolve(&path)).unwrap_or_default();
    let is_running = |path: &&Path| {
        extension(path) == "exe"
            && resolve(path) != applier
            && fs::File::options().write(true).open(path).is_err_and(|error| is_busy(&error))
    };
    let running = game.iter().map(|file| file.path()).find(is_running);
    running.map_or(Ok(()), |path| Err(Error::InUse { path: path.into() }))
}

pub(super) fn check_not_open(path: &Path) -> Result<(), Error> {
    if !path.is_file() {
        return Ok(());
    }
    let mut options = fs::File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0);
    let is_open = match options.read(true).open(path) {
        Ok(file) => matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)),
        Err(error) => is_busy(&error),
    };
    if is_open { Err(Error::InUse { path: path.into() }) } else { Ok(()) }
}

/// Turns the system's refusals into the causes that a player can do something about.
pub(super) fn explain(error: Error, game: &Path) -> Error {
    let cause = match &error {
        Error::File(mitama_files::Error::Io { error, .. })
        | Error::Archive(mitama_pack::Error::Io(error)) => error,
        _ => return error,
    };
    match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Error::DiskFull,
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            Error::ReadOnly { path: game.into() }
        }
        _ if is_busy(cause) => Error::InUse { path: game.into() },
        _ => error,
    }
}

fn is_busy(error: &io::Error) -> bool {
    const SHARING_VIOLATION: i32 = 32;
    error.kind() == ErrorKind::ExecutableFileBusy
        || cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION)
}
