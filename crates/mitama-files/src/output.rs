use crate::backup::{self, Numbers};
use crate::draft::{Destination, Finished};
use crate::swap::{keep_beside, swap};
use crate::{
    Backup, Draft, Error, Keep, Seal, extension, is_stream, make_folder, resolve, same_content,
};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempPath;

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
    /// By folder, each of which is read once.
    has_program: HashMap<PathBuf, bool>,
}

/// The file that a draft replaces.
#[derive(Clone, Copy)]
struct Old {
    is_same: bool,
    seal: Option<Seal>,
}

impl Old {
    fn is_kept(self, keep: Keep) -> bool {
        !self.is_same && (keep == Keep::Every || self.seal.is_none())
    }

    /// The seal of a new file that would otherwise get `seal`.
    fn hands_on(self, seal: Seal) -> Option<Seal> {
        match self.seal {
            // It is still somebody else's, and there is no backup of it yet.
            None if self.is_same => None,
            None | Some(Seal::Build) => Some(Seal::Build),
            Some(Seal::Plain) => Some(seal),
        }
    }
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
        self.commit_all(vec![draft.close()], keep)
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
            draft.finish()
        };
        self.commit_all(files.par_iter().map(write).collect::<Result<_, Error>>()?, keep)
    }

    /// Puts files that belong together in their places: all of them, or none.
    ///
    /// # Errors
    /// If the system refuses. The old files are then as they were.
    pub fn commit_all(&self, drafts: Vec<Finished>, keep: Keep) -> Result<(), Error> {
        self.commit_with(drafts, keep, |_| Ok(()))
    }

    /// `before_each` lets a test act as a system that refuses.
    fn commit_with(
        &self,
        drafts: Vec<Finished>,
        keep: Keep,
        before_each: impl Fn(usize) -> io::Result<()>,
    ) -> Result<(), Error> {
        let mut placed = Vec::new();
        for (number, draft) in drafts.into_iter().enumerate() {
            let named = draft.destination.named.clone();
            match before_each(number).and_then(|()| self.place(draft, keep)) {
                Ok(file) => placed.push(file),
                Err(error) => {
                    placed.into_iter().rev().for_each(Placed::undo);
                    return Err(Error::io(&named)(error));
                }
            }
        }
        self.state().backups.extend(placed.iter().filter_map(Placed::backup));
        Ok(())
    }

    /// The backups made so far, in order of name.
    pub fn backups(&self) -> Vec<Backup> {
        let mut backups = self.state().backups.clone();
        backups.sort();
        backups
    }

    fn place(&self, draft: Finished, keep: Keep) -> io::Result<Placed> {
        let seal = draft.destination.seal.or((keep == Keep::Foreign).then_some(Seal::Plain));
        let old = match self.without_backups && seal.is_none() {
            true => None,
            false => self.old_under(&draft)?,
        };
        if let Some(seal) = seal.and_then(|seal| old.map_or(Some(seal), |old| old.hands_on(seal))) {
            // Without its seal, a file is only backed up once too often.
            _ = seal.put_on(&draft.path);
        }
        let is_due = !self.without_backups && old.is_some_and(|old| old.is_kept(keep));
        let Finished { path: new, destination } = draft;
        let mut placed = Placed { destination, displaced: None, number: None };
        let path = &placed.destination.path;
        if placed.destination.old_size.is_none() {
            return new.persist(path).map(|()| placed).map_err(|refusal| refusal.error);
        }
        let displaced = placed.displaced.insert(swap(path, new).map_err(|refusal| refusal.error)?);
        if is_due {
            match self.back_up(displaced, path) {
                Ok(number) => placed.number = Some(number),
                Err(error) => {
                    placed.undo();
                    return Err(error);
                }
            }
        }
        Ok(placed)
    }

    fn old_under(&self, Finished { path: new, destination }: &Finished) -> io::Result<Option<Old>> {
        let Some(size) = destination.old_size else { return Ok(None) };
        let (new, old) = (fs::File::open(new)?, &destination.path);
        let is_same = new.metadata()?.len() == size && same_content(new, fs::File::open(old)?)?;
        // A plain file may equal a game's own, and have been copied over it.
        let seal = Seal::of(old).filter(|&seal| seal == Seal::Build || !self.is_in_a_game(old));
        Ok(Some(Old { is_same, seal }))
    }

    fn is_in_a_game(&self, path: &Path) -> bool {
        let folder = resolve(path).parent().map(Path::to_owned).unwrap_or_default();
        *self.state().has_program.entry(folder).or_insert_with_key(|folder| {
            let mut children = fs::read_dir(folder).into_iter().flatten().flatten();
            children.any(|child| extension(child.path()) == "exe")
        })
    }

    /// Gives the backup's number.
    fn back_up(&self, content: &Path, path: &Path) -> io::Result<u64> {
        let mut state = self.state();
        let highest = state.numbers.highest(path)?;
        backup::make(content, path, highest)?;
        Ok(*highest)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A file that is in its place, and what it takes to undo that.
struct Placed {
    destination: Destination,
    displaced: Option<TempPath>,
    /// That of its backup.
    number: Option<u64>,
}

impl Placed {
    fn undo(self) {
        let path = &self.destination.path;
        match self.displaced.map(|old| old.persist(path)) {
            None => _ = fs::remove_file(path),
            Some(Ok(())) => {
                _ = self.number.map(|number| fs::remove_file(backup::numbered(path, number)))
            }
            Some(Err(stuck)) => _ = keep_beside(path, stuck.path),
        }
    }

    fn backup(&self) -> Option<Backup> {
        let (Destination { path, named, .. }, number) = (&self.destination, self.number?);
        // Through a link, the backup lies beside the link's target.
        let shown = if named.is_symlink() { path } else { named };
        Some(Backup { replaced: named.clone(), kept_as: backup::numbered(shown, number) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(folder: &Path) -> String {
        let mut left = Vec::from_iter(fs::read_dir(folder).unwrap().map(|file| {
            let file = file.unwrap();
            format!("{}={}", file.file_name().display(), fs::read_to_string(file.path()).unwrap())
        }));
        left.sort();
        left.join(" ")
    }

    #[test]
    fn a_failure_at_any_file_leaves_all_as_they_were() {
        for failing in 0..4 {
            let (folder, output) = (tempfile::tempdir().unwrap(), Output::new());
            let paths = ["a", "b", "c"].map(|name| folder.path().join(name));
            [0, 2].into_iter().for_each(|at| fs::write(&paths[at], "old").unwrap());
            let drafts = paths.map(|path| {
                let mut draft = output.draft(&path).unwrap();
                draft.file().write_all(b"new").unwrap();
                draft.finish().unwrap()
            });
            let refuse = |number| match number == failing {
                true => Err(io::ErrorKind::StorageFull.into()),
                false => Ok(()),
            };
            let outcome = output.commit_with(drafts.into(), Keep::Foreign, refuse);
            let expected = match failing {
                3 => (true, 2, "a.~1~=old a=new b=new c.~1~=old c=new"),
                _ => (false, 0, "a=old c=old"),
            };
            assert_eq!(
                (outcome.is_ok(), output.backups().len(), &*contents(folder.path())),
                expected
            );
        }
    }

    #[test]
    fn what_others_wrote_is_kept_each_time_and_our_own_never() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        let build =
            |text: &str| Output::new().write(&path, text.as_bytes(), Keep::Foreign).unwrap();
        fs::write(&path, "game").unwrap();
        ["game", "one", "two", "three"].into_iter().for_each(build);
        // Some editors put the file's time back.
        let time = path.metadata().unwrap().modified().unwrap();
        fs::write(&path, "edit!").unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        ["four", "five"].into_iter().for_each(build);
        assert_eq!(contents(folder.path()), "a.~1~=game a.~2~=edit! a=five");
    }
}
