//! Numbered backups, as GNU tools make them: `a.txt.~1~`, `a.txt.~2~` and so on.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Which versions of a file are kept when other content replaces them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// Every one, for files that people edit.
    Every,
    /// Each that the toolkit did not write itself, for files that are built again and again. That may
    /// be the game's own, or one that somebody has edited.
    Foreign,
}

/// A file that was replaced, and where its old content is now.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Backup {
    /// The file.
    pub replaced: PathBuf,
    /// The backup.
    pub kept_as: PathBuf,
}

impl Backup {
    /// The oldest backup of a file, if it is still there.
    pub fn first_of(path: &Path) -> Option<PathBuf> {
        Some(numbered(path, 1)).filter(|backup| backup.is_file())
    }
}

/// The highest backup number of each file. Each folder is read once, however many files are in it.
#[derive(Debug, Default)]
pub(crate) struct Numbers(HashMap<PathBuf, HashMap<OsString, u64>>);

impl Numbers {
    /// The highest number that a backup of `path` has, or 0.
    pub fn highest(&mut self, path: &Path) -> io::Result<&mut u64> {
        let folder = path.parent().filter(|folder| *folder != Path::new(""));
        let folder = folder.unwrap_or(Path::new("."));
        if !self.0.contains_key(folder) {
            self.0.insert(folder.into(), scan(folder)?);
        }
        let name = path.file_name().unwrap_or_default();
        Ok(self.0.entry(folder.into()).or_default().entry(name.into()).or_default())
    }
}

fn scan(folder: &Path) -> io::Result<HashMap<OsString, u64>> {
    let mut highest = HashMap::new();
    for child in fs::read_dir(folder)? {
        let path = child?.path();
        if let Some((name, number)) = path.file_stem().zip(path.extension().and_then(number)) {
            let known = highest.entry(name.into()).or_default();
            *known = number.max(*known);
        }
    }
    Ok(highest)
}

fn number(extension: &OsStr) -> Option<u64> {
    let digits = extension.to_str()?.strip_prefix('~')?.strip_suffix('~')?;
    digits.parse::<u32>().ok().map(u64::from)
}

pub(crate) fn numbered(path: &Path, number: u64) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".~{number}~"));
    name.into()
}

/// Keeps `content` as a backup of `path`, under the first free number above `highest`.
pub(crate) fn make(content: &Path, path: &Path, highest: &mut u64) -> io::Result<()> {
    loop {
        *highest += 1;
        let backup = numbered(path, *highest);
        match fs::hard_link(content, &backup) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            // FAT and some network drives have no links.
            Err(_) if !backup.exists() => {
                return fs::copy(content, &backup)
                    .map(drop)
                    .inspect_err(|_| _ = fs::remove_file(&backup));
            }
            outcome => return outcome,
        }
    }
}
