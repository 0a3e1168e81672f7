//! An open archive of either format, and the file that each entry is on disk.

use super::convert::Conversion;
use crate::files::{self, InFile};
use crate::names::{self, Namer};
use anyhow::{Result, ensure};
use std::fs::File;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use tssystem::decode_text;
use tssystem::pak::{self, Pak};

pub(super) enum Tables {
    Arc(mitama_arc::Archive),
    Pak(Pak),
}

pub(super) struct Source {
    pub path: PathBuf,
    pub tables: Tables,
    /// By index in the archive. An `.arc` has only the root.
    pub folders: Vec<Named>,
    pub items: Vec<Item>,
}

/// Paths from the archive's root, with `/` between their parts.
#[derive(Default)]
pub(super) struct Named {
    pub in_archive: String,
    pub on_disk: String,
    /// The last part had to be changed.
    pub renamed: bool,
}

pub(super) struct Item {
    pub index: usize,
    pub folder: usize,
    pub name: Named,
    /// What `--convert` makes of it, and that file's path.
    pub converted: Option<(Conversion, String)>,
    pub size: u64,
    pub stored_size: u64,
    pub offset: u64,
}

pub(super) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

impl Source {
    pub fn open(path: &Path) -> Result<Self> {
        let (mut file, mut magic) = (File::open(path).in_file(path)?, Vec::new());
        (&mut file).take(4).read_to_end(&mut magic).in_file(path)?;
        let tables = if magic == pak::MAGIC || files::extension(path) == "pak" {
            Tables::Pak(Pak::open(file).in_file(path)?)
        } else {
            Tables::Arc(mitama_arc::Archive::open(file).in_file(path)?)
        };
        let (folders, items) = name_everything(&tables);
        Ok(Self { path: path.into(), tables, folders, items })
    }

    pub fn check(&self, item: &Item) -> Result<()> {
        match &self.tables {
            Tables::Arc(archive) => archive.entries()[item.index].check().in_file(&self.path),
            Tables::Pak(pak) => pak.entries()[item.index].check().in_file(&self.path),
        }
    }

    pub fn copy_to(&self, item: &Item, sink: impl Write) -> Result<()> {
        let file = File::open(&self.path)?;
        match &self.tables {
            Tables::Arc(archive) => archive.entries()[item.index].copy_to(file, sink)?,
            Tables::Pak(pak) => pak.entries()[item.index].copy_to(file, sink)?,
        }
        Ok(())
    }

    pub fn read(&self, item: &Item) -> Result<Vec<u8>> {
        ensure!(
            item.size <= files::MAX_IN_MEMORY,
            "over the limit of 1 GiB for an entry read whole"
        );
        let mut data = Vec::new();
        self.copy_to(item, &mut data)?;
        Ok(data)
    }

    /// Streams an `.xa` entry, which the formats store as it is.
    pub fn audio(&self, item: &Item) -> Result<Box<dyn Read>> {
        if item.stored_size < item.size {
            return Ok(Box::new(Cursor::new(self.read(item)?)));
        }
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(item.offset))?;
        Ok(Box::new(file.take(item.size)))
    }
}

/// Names depend on the tables alone, so that packing finds the ones that extraction gave.
fn name_everything(tables: &Tables) -> (Vec<Named>, Vec<Item>) {
    let (mut namer, mut folders, mut items) =
        (Namer::default(), vec![Named::default()], Vec::new());
    let mut name = |folders: &[Named], folder: usize, bytes: &[u8]| {
        let (text, file_name) = (decode_text(bytes), namer.unique(folder, names::escape(bytes)));
        let parent = &folders[folder];
        Named {
            in_archive: join(&parent.in_archive, &text),
            on_disk: join(&parent.on_disk, &file_name),
            renamed: text != file_name,
        }
    };
    let mut add = |folder, name, [size, stored_size, offset]: [u64; 3]| {
        items.push(Item {
            index: items.len(),
            folder,
            name,
            converted: None,
            size,
            stored_size,
            offset,
        });
    };
    match tables {
        Tables::Arc(archive) => {
            for entry in archive.entries() {
                add(
                    0,
                    name(&folders, 0, entry.name().as_bytes()),
                    [entry.size(), entry.stored_size(), entry.offset()],
                );
            }
        }
        Tables::Pak(pak) => {
            for folder in pak.folders() {
                folders.extend(
                    folder.parent().map(|parent| name(&folders, parent, folder.name().as_bytes())),
                );
            }
            for entry in pak.entries() {
                add(
                    entry.folder(),
                    name(&folders, entry.folder(), entry.name().as_bytes()),
                    [entry.size(), entry.size(), entry.offset()],
                );
            }
        }
    }
    // Converted names come last, so that they never take one from a real entry.
    for item in &mut items {
        let file_name = item.name.on_disk.rsplit('/').next().unwrap_or_default();
        item.converted = Conversion::of(file_name).map(|(conversion, converted)| {
            (conversion, join(&folders[item.folder].on_disk, &namer.unique(item.folder, converted)))
        });
    }
    (folders, items)
}
