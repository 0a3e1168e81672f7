use crate::{Error, Seal};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};

/// What the names of the toolkit's temporary files start with.
pub(crate) const PREFIX: &str = ".mitama-";

/// A file being written beside its destination, until an [`Output`](crate::Output) commits it.
/// Dropping it leaves the destination as it was.
#[derive(Debug)]
pub struct Draft {
    file: NamedTempFile,
    destination: Destination,
}

#[derive(Debug)]
pub(crate) struct Destination {
    pub path: PathBuf,
    /// The path as the user knows it.
    pub named: PathBuf,
    /// The size of the file that is there already.
    pub old_size: Option<u64>,
    pub seal: Option<Seal>,
}

/// A draft that is complete, and no longer open.
#[derive(Debug)]
pub struct Finished {
    pub(crate) path: TempPath,
    pub(crate) destination: Destination,
}

impl Draft {
    /// A link at `path` will be replaced, and not followed.
    pub(crate) fn new(path: PathBuf, named: &Path) -> Result<Self, Error> {
        let old = fs::symlink_metadata(&path).ok().filter(|old| !old.is_symlink());
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(Error::NotAFile { path: named.into() });
        }
        // Unlike tempfile's own way of creating it, this gives the usual permissions.
        let file = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(".tmp")
            .make_in(path.parent().unwrap_or(Path::new("")), |path| fs::File::create_new(path))
            .map_err(Error::io(named))?;
        if let Some(old) = &old {
            file.as_file().set_permissions(old.permissions()).map_err(Error::io(named))?;
        }
        let old_size = old.map(|old| old.len());
        Ok(Self {
            file,
            destination: Destination { path, named: named.into(), old_size, seal: None },
        })
    }

    /// The file to write to.
    pub fn file(&mut self) -> &mut fs::File {
        self.file.as_file_mut()
    }

    /// Has it sealed when it is committed, whichever versions are kept.
    pub fn set_seal(&mut self, seal: Seal) {
        self.destination.seal = Some(seal);
    }

    /// Whether a file is at the destination already.
    pub fn replaces(&self) -> bool {
        self.destination.old_size.is_some()
    }

    /// Waits until the draft is on the disk, so that even a power cut loses neither version.
    /// Bulk output that can be made again may skip this.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn sync(&self) -> Result<(), Error> {
        self.file.as_file().sync_all().map_err(Error::io(&self.destination.named))
    }

    /// Closes it, to be [committed with others](crate::Output::commit_all). If it is to replace a
    /// file, this waits until it is on the disk.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn finish(self) -> Result<Finished, Error> {
        if self.replaces() {
            self.sync()?;
        }
        Ok(self.close())
    }

    pub(crate) fn close(self) -> Finished {
        Finished { path: self.file.into_temp_path(), destination: self.destination }
    }
}
