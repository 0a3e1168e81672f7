//! `.pak` archives: a tree of folders, with nothing compressed.
//!
//! After `PACK` and the offset of the root folder's data comes the root's table. A table lists
//! folders (name, table offset, data offset) and then files (name, offset in the folder's data,
//! size). Tables may all come first, or lie among the data. In an `.hse` file each byte is negated;
//! reading and writing undo and redo that, so you see the PNG.
//!
//! ```
//! use std::io::{self, Cursor};
//! use tssystem::pak::{Builder, Name, Pak, ROOT};
//!
//! let mut builder = Builder::new();
//! builder.add_file(ROOT, Name::new("a.hse")?, 2)?;
//! let mut file = Cursor::new(Vec::new());
//! builder.write(io::empty(), &mut file, |_index| Ok(&[1_u8, 2][..]))?;
//! assert!(file.get_ref().starts_with(b"PACK\x38\0\0\0\0\0\0\0\x01\0\0\0a.hse\0"));
//! assert!(file.get_ref().ends_with(&[255, 254]));
//!
//! let pak = Pak::open(&mut file)?;
//! assert_eq!(pak.find("A.HSE").unwrap().read(&mut file)?, [1, 2]);
//! # Ok::<(), tssystem::Error>(())
//! ```

mod builder;
mod entry;
mod name;
mod open;

pub use builder::Builder;
pub use entry::Entry;
pub use name::Name;

use mitama_cp932::names::NameMap;
use std::ops::Range;

/// What every `.pak` starts with.
pub const MAGIC: &[u8; 4] = b"PACK";

/// The index of the root folder.
pub const ROOT: usize = 0;

/// How deep folders may nest.
pub const MAX_DEPTH: usize = 64;

/// The most files and folders in one archive.
pub const MAX_ENTRIES: usize = 1 << 20;

const HEADER_LEN: u64 = 8;
const RECORD_LEN: usize = 40;

/// An archive's tables. It does not hold the file, so threads can each read through their own.
#[derive(Clone, Debug)]
pub struct Pak {
    folders: Vec<Folder>,
    entries: Vec<Entry>,
    file_len: u64,
}

/// A folder in a [`Pak`].
#[derive(Clone, Debug)]
pub struct Folder {
    name: Name,
    parent: Option<usize>,
    depth: usize,
    table: Range<u64>,
    data: u64,
}

impl Folder {
    /// The name, which is empty for the root.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The index of the folder that holds this one.
    pub fn parent(&self) -> Option<usize> {
        self.parent
    }
}

impl Pak {
    /// Every folder, each after its parent. The first is the root.
    pub fn folders(&self) -> &[Folder] {
        &self.folders
    }

    /// Every file.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// A file's folders and name, with `/` between them. It is not safe to use as a path on disk.
    pub fn path(&self, entry: &Entry) -> String {
        let folders = std::iter::successors(self.folders.get(entry.folder), |folder| {
            self.folders.get(folder.parent?)
        });
        folders
            .filter(|folder| folder.parent.is_some())
            .fold(entry.name.to_string(), |path, folder| format!("{}/{path}", folder.name))
    }

    /// Searches for a [path](Pak::path), in any letter case or [spelling](mitama_cp932::names).
    pub fn find(&self, path: &str) -> Option<&Entry> {
        let paths: NameMap<_> =
            self.entries.iter().map(|entry| (self.path(entry), entry)).collect();
        paths.get(path).copied()
    }
}

fn too_deep() -> crate::Error {
    crate::Error::OverLimit { what: "the nesting of folders", limit: format!("{MAX_DEPTH} levels") }
}

fn too_many() -> crate::Error {
    crate::Error::OverLimit {
        what: "the number of files and folders",
        limit: MAX_ENTRIES.to_string(),
    }
}
