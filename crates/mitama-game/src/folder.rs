use crate::Error;
use mitama_arc::{Archive, Entry};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The files directly in a folder, by name in lower case.
#[derive(Clone, Debug, Default)]
pub(crate) struct Folder {
    pub files: BTreeMap<String, PathBuf>,
}

impl Folder {
    pub fn list(path: &Path) -> Result<Self, Error> {
        let listing = fs::read_dir(path)
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
            .map_err(Error::io(path))?;
        let mut paths: Vec<PathBuf> =
            listing.iter().map(fs::DirEntry::path).filter(|path| path.is_file()).collect();
        // Where names differ only in case, the winner must not depend on the file system's order.
        paths.sort();
        Ok(Self { files: paths.into_iter().map(|path| (folded_name(&path), path)).collect() })
    }

    pub fn get(&self, name: &str) -> Option<&Path> {
        self.files.get(&name.to_lowercase()).map(PathBuf::as_path)
    }
}

pub(crate) fn folded_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// An archive's table, and where its payloads are.
#[derive(Clone, Debug)]
pub(crate) struct ArchiveFile {
    pub path: PathBuf,
    pub archive: Archive,
}

impl ArchiveFile {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let archive = Archive::open(File::open(path).map_err(Error::io(path))?)
            .map_err(Error::archive(path))?;
        Ok(Self { path: path.into(), archive })
    }

    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        entry
            .read(File::open(&self.path).map_err(Error::io(&self.path))?)
            .map_err(Error::archive(&self.path))
    }
}
