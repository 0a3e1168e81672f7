use crate::backup::{self, Numbers};
use crate::draft::{Closed, Destination};
use crate::{Backup, Draft, Error, Keep, is_stream, make_folder, resolve, same_content};
use rayon::prelude::*;
use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Writes the files of one job, from any number of threads.
///
/// A file is replaced whole or not at all, an input is never replaced, and a file that gets other
/// content is first kept as a numbered backup.
///
/// ```
/// use mitama_files::{Keep, Output};
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("a.txt");
///
/// let output = Output::new();
/// output.write(&path, b"edited by hand", Keep::Every)?;
/// output.write(&path, b"extracted again", Keep::Every)?;
/// assert_eq!(std::fs::read(&output.backups()[0].kept_as)?, b"edited by hand");
///
/// output.protect(&path);
/// assert!(output.write(&path, b"", Keep::Every).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Output {
    without_backups: bool,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    inputs: HashSet<PathBuf>,
    numbers: Numbers,
    backups: Vec<Backup>,
}

impl Output {
    /// An output that makes backups.
    pub fn new() -> Self {
        Self::default()
    }

    /// An output that makes none.
    pub fn without_backups() -> Self {
        Self { without_backups: true, ..Self::default() }
    }

    /// Marks a file as an input, which no path that leads to it may replace.
    pub fn protect(&self, input: &Path) {
        let input = input.canonicalize();
        self.state().inputs.extend(input);
    }

    /// Checks an output before the work that makes it is begun.
    ///
    /// # Errors
    /// If it is an input.
    pub fn check(&self, path: &Path) -> Result<(), Error> {
        let has_inputs = !self.state().inputs.is_empty();
        if has_inputs.then(|| resolve(path)).is_some_and(|path| self.state().inputs.contains(&path))
        {
            return Err(Error::IsInput { path: path.into() });
        }
        Ok(())
    }

    /// Starts a file that the user named. A link is followed, and missing folders are made.
    ///
    /// # Errors
    /// If it is an input, or the system refuses.
    pub fn draft(&self, path: &Path) -> Result<Draft, Error> {
        self.check(path)?;
        let resolved = resolve(path);
        resolved.parent().map_or(Ok(()), make_folder)?;
        Draft::new(resolved, path)
    }

    /// Starts a file whose name came from other data, in a folder that exists. A link there is
    /// replaced and not followed, so that nothing is written outside the folder.
    ///
    /// # Errors
    /// If it is an input, or the system refuses.
    pub fn draft_in_place(&self, path: &Path) -> Result<Draft, Error> {
        let draft = Draft::new(path.into(), path)?;
        if draft.replaces() {
            self.check(path)?;
        }
        Ok(draft)
    }

    /// Puts a draft in its place.
    ///
    /// # Errors
    /// If the system refuses. The old file is then as it was.
    pub fn commit(&self, draft: Draft, keep: Keep) -> Result<(), Error> {
        self.put_in_place(draft.close(), keep)
    }

    /// Writes a file that the user named, and waits until it is on the disk.
    ///
    /// # Errors
    /// If it is an input, or the system refuses.
    pub fn write(&self, path: &Path, bytes: &[u8], keep: Keep) -> Result<(), Error> {
        if is_stream(path) {
            return fs::write(path, bytes).map_err(Error::io(path));
        }
        let mut draft = self.draft(path)?;
        draft.file().write_all(bytes).map_err(Error::io(path))?;
        draft.sync()?;
        self.commit(draft, keep)
    }

    /// Writes several files, and puts them in place only once all are written.
    ///
    /// # Errors
    /// If one is an input, or the system refuses.
    pub fn write_all(&self, files: &[(PathBuf, &[u8])], keep: Keep) -> Result<(), Error> {
        files.iter().try_for_each(|(path, _)| self.check(path))?;
        let write = |(path, bytes): &(PathBuf, &[u8])| {
            let mut draft = self.draft(path)?;
            draft.file().write_all(bytes).map_err(Error::io(path))?;
            if draft.replaces() {
                draft.sync()?;
            }
            Ok(draft.close())
        };
        let drafts = files.par_iter().map(write).collect::<Result<Vec<_>, Error>>()?;
        drafts.into_iter().try_for_each(|draft| self.put_in_place(draft, keep))
    }

    /// The backups made so far, in order of name.
    pub fn backups(&self) -> Vec<Backup> {
        let mut backups = self.state().backups.clone();
        backups.sort();
        backups
    }

    fn put_in_place(&self, draft: Closed, keep: Keep) -> Result<(), Error> {
        let Destination { path, named, .. } = &draft.destination;
        #[cfg(windows)]
        check_replaceable(path).map_err(Error::io(named))?;
        let number = self.back_up(&draft, keep).map_err(Error::io(named))?;
        if let Err(failure) = draft.path.persist(path) {
            _ = number.map(|number| fs::remove_file(backup::numbered(path, number)));
            return Err(Error::io(named)(failure.error));
        }
        // Through a link, the backup lies beside the link's target.
        let shown = if number.is_some() && named.is_symlink() { path } else { named };
        let backup =
            |number| Backup { replaced: named.clone(), kept_as: backup::numbered(shown, number) };
        self.state().backups.extend(number.map(backup));
        Ok(())
    }

    /// Makes a backup if one is due, and gives its number.
    fn back_up(&self, draft: &Closed, keep: Keep) -> io::Result<Option<u64>> {
        let old = &draft.destination.path;
        let Some(old_size) = draft.destination.old_size.filter(|_| !self.without_backups) else {
            return Ok(None);
        };
        if keep == Keep::First && *self.state().numbers.highest(old)? > 0 {
            return Ok(None);
        }
        let new = fs::File::open(&draft.path)?;
        if new.metadata()?.len() == old_size && same_content(new, fs::File::open(old)?)? {
            return Ok(None);
        }
        let mut state = self.state();
        let highest = state.numbers.highest(old)?;
        backup::make(old, highest)?;
        Ok(Some(*highest))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Windows will not replace a file that is open, nor remove a backup that is linked to it. It says
/// only that access is denied.
#[cfg(windows)]
pub(crate) fn check_replaceable(path: &Path) -> io::Result<()> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE: u32 = 0x1_0000;
    const SHARING_VIOLATION: i32 = 32;

    match fs::File::options().access_mode(DELETE).open(path) {
        Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Err(io::Error::new(
            io::ErrorKind::ResourceBusy,
            "another program has this file open; close it there, and try again",
        )),
        _ => Ok(()),
    }
}
