//! An open archive of either format, and the file that each entry is on disk.

use crate::error::{At, Error};
use crate::media;
use mitama_files::safe_name::{self, Namer};
use mitama_files::{File, MAX_IN_MEMORY, Reader};
use mitama_stage::Picture;
use std::io::{Cursor, Read, Seek, SeekFrom, Write};
use tssystem::pak::{self, Pak};

/// An `.arc` or a `.pak`. It holds the tables and not the open file, so threads can share it.
///
/// Entries are numbered from 0, in the order of the tables.
#[derive(Debug)]
pub struct Archive {
    pub(crate) file: File,
    pub(crate) file_len: u64,
    pub(crate) tables: Tables,
    /// The first is the root, and an `.arc` has no other.
    pub(crate) folders: Vec<Name>,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Debug)]
pub(crate) enum Tables {
    Arc(mitama_arc::Archive),
    Pak(Pak),
}

/// What an entry or a folder is called, within the folder that holds it.
#[derive(Debug, Default)]
pub(crate) struct Name {
    pub folder: usize,
    pub in_archive: String,
    pub on_disk: String,
}

#[derive(Debug)]
pub(crate) struct Entry {
    pub index: usize,
    pub name: Name,
    /// The file's name once it is converted for editors.
    pub converted: Option<String>,
    pub size: u64,
    pub stored_size: u64,
    pub offset: u64,
}

impl Archive {
    /// Reads the tables. The format is told from the file's first bytes, or else from its name.
    ///
    /// # Errors
    /// If the file cannot be read, or is no archive. A damaged entry fails only when it is read.
    pub fn open(file: File) -> Result<Self, Error> {
        let mut reader = file.open()?;
        let mut read_tables = || {
            let mut magic = Vec::new();
            (&mut reader).take(4).read_to_end(&mut magic)?;
            let tables = if magic == pak::MAGIC || mitama_files::extension(file.path()) == "pak" {
                Tables::Pak(Pak::open(&mut reader).map_err(Error::of_pak)?)
            } else {
                Tables::Arc(mitama_arc::Archive::open(&mut reader).map_err(Error::of_arc)?)
            };
            Ok::<_, Error>((tables, reader.seek(SeekFrom::End(0))?))
        };
        let (tables, file_len) = read_tables().at(file.path().display())?;
        let (folders, entries) = name_everything(&tables);
        Ok(Self { file, file_len, tables, folders, entries })
    }

    /// Checks what the tables claim, which finds a file that is cut short. It reads no entry.
    ///
    /// # Errors
    /// For the first entry that cannot be there.
    pub fn check_tables(&self) -> Result<(), Error> {
        self.entries.iter().try_for_each(|entry| self.check(entry))
    }

    /// Reads an entry. An `.hse` is decoded, so it reads as the PNG that it holds.
    ///
    /// # Errors
    /// If there is no such entry, or it is damaged, or over [`MAX_IN_MEMORY`].
    pub fn read(&self, index: usize) -> Result<Vec<u8>, Error> {
        self.read_entry(self.entry(index)?).at(self.file.path().display())
    }

    /// A picture as a PNG, with the path that [packing](crate::pack) takes that back from.
    ///
    /// # Errors
    /// If there is no such entry, or it is damaged, or is neither a BMP nor a PNG.
    pub fn picture_for_editors(&self, index: usize) -> Result<(String, Vec<u8>), Error> {
        let (Entry { name, converted, .. }, data) = (self.entry(index)?, self.read(index)?);
        let png = match media::Kind::by_content(&data) {
            Some(media::Kind::Png) => data,
            _ => Picture::from_bmp(&data).map_err(Error::of_picture).at(&name.in_archive)?.to_png(),
        };
        Ok((self.path_on_disk(name.folder, converted.as_ref().unwrap_or(&name.on_disk)), png))
    }

    /// The format of picture or sound that an entry's first bytes show. It reads no further.
    pub fn media_kind(&self, index: usize) -> Option<media::Kind> {
        media::Kind::by_content(&self.start_of(index)?)
    }

    pub(crate) fn start_of(&self, index: usize) -> Option<[u8; 32]> {
        let mut start = [0; 32];
        // The copy ends with an error once there is no more room.
        _ = self.copy_to(self.entries.get(index)?, &mut start[..]);
        Some(start)
    }

    /// The path of each entry from the archive's root, with `/` between its parts.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.entries.iter().map(|entry| self.path_in_archive(&entry.name))
    }

    pub(crate) fn entry(&self, index: usize) -> Result<&Entry, Error> {
        let missing = || Error::Refused(format!("there is no entry number {index}"));
        self.entries.get(index).ok_or_else(missing).at(self.file.path().display())
    }

    pub(crate) fn read_entry(&self, entry: &Entry) -> Result<Vec<u8>, Error> {
        if entry.size > MAX_IN_MEMORY {
            let limit = MAX_IN_MEMORY >> 20;
            let text = format!("over the limit of {limit} MiB for an entry read whole");
            return Err(Error::OverLimit(text));
        }
        let mut data = Vec::new();
        self.copy_to(entry, &mut data)?;
        Ok(data)
    }

    /// Checks what the table claims about an entry.
    pub(crate) fn check(&self, entry: &Entry) -> Result<(), Error> {
        match &self.tables {
            Tables::Arc(archive) => archive.entries()[entry.index].check().map_err(Error::of_arc),
            Tables::Pak(pak) => pak.entries()[entry.index].check().map_err(Error::of_pak),
        }
        .at(self.file.path().display())
    }

    pub(crate) fn copy_to(&self, entry: &Entry, sink: impl Write) -> Result<(), Error> {
        match self.file.open()? {
            // With the file's own type, `io::copy` leaves the work to the system.
            Reader::Disk(file) => self.tables.copy(entry.index, file, sink),
            reader => self.tables.copy(entry.index, reader, sink),
        }
    }

    /// Reads an entry bit by bit, if it is stored as it is. It must not be an `.hse`.
    pub(crate) fn stream(&self, entry: &Entry) -> Result<Box<dyn Read>, Error> {
        if entry.stored_size < entry.size {
            return Ok(Box::new(Cursor::new(self.read_entry(entry)?)));
        }
        let mut reader = self.file.open()?;
        reader.seek(SeekFrom::Start(entry.offset))?;
        Ok(Box::new(reader.take(entry.size)))
    }

    /// The path from the archive's root, with `/` between its parts.
    pub(crate) fn path_in_archive(&self, name: &Name) -> String {
        self.path(name.folder, &name.in_archive, |folder| &folder.in_archive)
    }

    /// The same for a file in a folder, as they are named on disk.
    pub(crate) fn path_on_disk(&self, folder: usize, file_name: &str) -> String {
        self.path(folder, file_name, |folder| &folder.on_disk)
    }

    fn path(&self, mut folder: usize, last: &str, part: fn(&Name) -> &String) -> String {
        let mut parts = vec![last];
        while folder != pak::ROOT {
            parts.push(part(&self.folders[folder]));
            folder = self.folders[folder].folder;
        }
        parts.reverse();
        parts.join("/")
    }
}

impl Tables {
    fn copy(&self, index: usize, file: impl Read + Seek, sink: impl Write) -> Result<(), Error> {
        match self {
            Self::Arc(archive) => {
                archive.entries()[index].copy_to(file, sink).map_err(Error::of_arc)
            }
            Self::Pak(pak) => pak.entries()[index].copy_to(file, sink).map_err(Error::of_pak),
        }
    }
}

/// Names depend on the tables alone, so that packing finds the ones that extraction gave.
fn name_everything(tables: &Tables) -> (Vec<Name>, Vec<Entry>) {
    let mut namer = Namer::default();
    let mut name = |folder: usize, bytes: &[u8]| Name {
        folder,
        in_archive: mitama_cp932::decode(bytes).into(),
        on_disk: namer.unique(folder, safe_name::escape(bytes)),
    };
    let mut folders = vec![Name::default()];
    let mut entries: Vec<Entry> = match tables {
        Tables::Arc(archive) => {
            let describe = |entry: &mitama_arc::Entry| Entry {
                index: entry.index(),
                name: name(pak::ROOT, entry.name().as_bytes()),
                converted: None,
                size: entry.size(),
                stored_size: entry.stored_size(),
                offset: entry.offset(),
            };
            archive.entries().iter().map(describe).collect()
        }
        Tables::Pak(pak) => {
            for folder in pak.folders() {
                folders
                    .extend(folder.parent().map(|parent| name(parent, folder.name().as_bytes())));
            }
            let describe = |(index, entry): (usize, &pak::Entry)| Entry {
                index,
                name: name(entry.folder(), entry.name().as_bytes()),
                converted: None,
                size: entry.size(),
                stored_size: entry.size(),
                offset: entry.offset(),
            };
            pak.entries().iter().enumerate().map(describe).collect()
        }
    };
    // Converted names come last, so that they never take one from a real entry.
    for entry in &mut entries {
        entry.converted = media::name_for_editors(&entry.name.on_disk)
            .map(|converted| namer.unique(entry.name.folder, converted));
    }
    (folders, entries)
}
