use crate::Error;
use mitama_arc::{Archive, Entry};
use mitama_files::{File, MAX_IN_MEMORY};

/// An archive's table, and where its payloads are.
#[derive(Clone, Debug)]
pub(crate) struct ArchiveFile {
    pub file: File,
    pub archive: Archive,
}

impl ArchiveFile {
    pub fn open(file: &File) -> Result<Self, Error> {
        let archive = Archive::open(file.open()?).map_err(Error::archive(file.path()))?;
        Ok(Self { file: file.clone(), archive })
    }

    pub fn read(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        let path = self.file.path();
        entry.check().map_err(Error::archive(path))?;
        if entry.size() > MAX_IN_MEMORY {
            let what =
                format!("the entry `{}` unpacks to {} MiB", entry.name(), entry.size() >> 20);
            let limit = format!("{} MiB", MAX_IN_MEMORY >> 20);
            return Err(Error::OverLimit { path: path.into(), what, limit });
        }
        entry.read(self.file.open()?).map_err(Error::archive(path))
    }
}
