use super::entry::copy;
use super::{
    Entry, Folder, HEADER_LEN, MAGIC, MAX_DEPTH, MAX_ENTRIES, Name, Pak, RECORD_LEN, ROOT,
    too_deep, too_many,
};
use crate::Error;
use crate::fields::put_number;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

/// Plans an archive, from nothing or over an existing one, and then writes it in one pass.
///
/// A new archive has all its tables first. Over a base, the changes are spliced into a copy, which
/// keeps the base's layout; with no change the output is the base.
#[derive(Clone, Debug)]
pub struct Builder {
    /// The base, and what has been added to it.
    pak: Pak,
    /// The size of each entry's new data, if it has any.
    new_sizes: Vec<Option<u64>>,
    tables_end: u64,
}

/// Something with a place in the file. Pieces at one offset go in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    Table {
        folder: usize,
    },
    /// The start of a folder's data, and then its files.
    Data {
        folder: usize,
        entry: Option<usize>,
    },
}

/// A piece, and the bytes of the base that it stands in for. A piece that stays has none.
struct Splice {
    old: Range<u64>,
    piece: Piece,
    new_len: u64,
}

impl Default for Builder {
    fn default() -> Self {
        Self::new()
    }
}

impl Builder {
    /// Starts an archive that has only its [`ROOT`] folder.
    pub fn new() -> Self {
        let root = Folder {
            name: Name::default(),
            parent: None,
            depth: 0,
            table: HEADER_LEN..HEADER_LEN,
            data: HEADER_LEN,
        };
        Self::over(&Pak { folders: vec![root], entries: Vec::new(), file_len: HEADER_LEN })
    }

    /// Starts from `base`, whose folders and entries keep their indices.
    pub fn over(base: &Pak) -> Self {
        let tables_end =
            base.folders.iter().map(|folder| folder.table.end).fold(HEADER_LEN, u64::max);
        Self { pak: base.clone(), new_sizes: vec![None; base.entries.len()], tables_end }
    }

    /// Adds a folder, and gives its index.
    pub fn add_folder(&mut self, parent: usize, name: Name) -> Result<usize, Error> {
        let depth = self.room_in(parent)?.depth + 1;
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let (table, data) = (self.tables_end..self.tables_end, self.pak.file_len);
        self.pak.folders.push(Folder { name, parent: Some(parent), depth, table, data });
        Ok(self.pak.folders.len() - 1)
    }

    /// Adds a file of `size` bytes, and gives its index.
    pub fn add_file(&mut self, folder: usize, name: Name, size: u64) -> Result<usize, Error> {
        self.room_in(folder)?;
        self.pak.entries.push(Entry {
            name,
            folder,
            extent: self.pak.file_len..self.pak.file_len,
            damage: None,
        });
        self.new_sizes.push(Some(field(size)?.into()));
        Ok(self.new_sizes.len() - 1)
    }

    /// Gives an entry `size` bytes of new data.
    pub fn replace(&mut self, index: usize, size: u64) -> Result<(), Error> {
        *self.new_sizes.get_mut(index).ok_or(Error::NoSuchIndex(index))? =
            Some(field(size)?.into());
        Ok(())
    }

    /// Writes the archive. `base` is the base's file, or [`io::empty`] without one, and `open`
    /// gives the new data of the entry with an index.
    ///
    /// Once anything has changed, a damaged entry of the base is an error unless it was replaced:
    /// other bytes could move under it, and make it look sound.
    pub fn write<R: Read>(
        &self,
        mut base: impl Read + Seek,
        mut out: impl Write,
        mut open: impl FnMut(usize) -> io::Result<R>,
    ) -> Result<(), Error> {
        if self.new_sizes.iter().any(Option::is_some)
            || self.pak.folders.iter().any(|folder| folder.table.is_empty())
        {
            let mut kept =
                self.pak.entries.iter().zip(&self.new_sizes).filter(|(_, size)| size.is_none());
            kept.try_for_each(|(entry, _)| entry.check())?;
        }
        let splices = self.splices();
        let (tables, root_data) = self.tables(&splices)?;
        out.write_all(MAGIC)?;
        out.write_all(&root_data.to_le_bytes())?;

        let mut cursor = HEADER_LEN;
        let mut copy_base = |range: Range<u64>, out: &mut _| {
            base.seek(SeekFrom::Start(range.start))?;
            copy(&mut base, range.end - range.start, false, out)
        };
        for splice in splices.iter().filter(|splice| splice.new_len > 0 || !splice.old.is_empty()) {
            copy_base(cursor..splice.old.start, &mut out)?;
            cursor = splice.old.end;
            match splice.piece {
                Piece::Table { folder } => out.write_all(&tables[folder])?,
                Piece::Data { entry: Some(index), .. } => {
                    copy(
                        open(index)?,
                        splice.new_len,
                        self.pak.entries[index].name.is_hse(),
                        &mut out,
                    )?;
                }
                Piece::Data { entry: None, .. } => {}
            }
        }
        copy_base(cursor..self.pak.file_len, &mut out)?;
        Ok(out.flush()?)
    }

    fn room_in(&self, folder: usize) -> Result<&Folder, Error> {
        if self.pak.folders.len() + self.pak.entries.len() > MAX_ENTRIES {
            return Err(too_many());
        }
        self.pak.folders.get(folder).ok_or(Error::NoSuchIndex(folder))
    }

    /// Every piece, in the order of the file.
    fn splices(&self) -> Vec<Splice> {
        let Pak { folders, entries, file_len } = &self.pak;
        let mut records = vec![0; folders.len()];
        let owners =
            folders.iter().filter_map(Folder::parent).chain(entries.iter().map(Entry::folder));
        owners.for_each(|folder| records[folder] += RECORD_LEN as u64);

        let mut splices = Vec::new();
        for (folder, Folder { table, data, .. }) in folders.iter().enumerate() {
            splices.push(Splice {
                old: table.clone(),
                piece: Piece::Table { folder },
                new_len: 8 + records[folder],
            });
            splices.push(Splice {
                old: *data..*data,
                piece: Piece::Data { folder, entry: None },
                new_len: 0,
            });
        }
        let mut by_offset: Vec<(usize, &Entry)> = entries.iter().enumerate().collect();
        by_offset.sort_by_key(|(_, entry)| (entry.extent.start, entry.extent.end));
        let mut covered = 0;
        for (place, &(index, entry)) in by_offset.iter().enumerate() {
            // New data takes the old data's place only if that belongs to this entry alone.
            let next = by_offset.get(place + 1).map_or(*file_len, |(_, next)| next.offset());
            let alone = entry.size() > 0
                && entry.damage.is_none()
                && covered <= entry.offset()
                && entry.extent.end <= next;
            covered = covered.max(entry.extent.end);
            let (old, new_len) = match self.new_sizes[index] {
                None => (entry.offset()..entry.offset(), 0),
                Some(size) => {
                    (if alone { entry.extent.clone() } else { *file_len..*file_len }, size)
                }
            };
            splices.push(Splice {
                old,
                piece: Piece::Data { folder: entry.folder, entry: Some(index) },
                new_len,
            });
        }
        splices.sort_by_key(|splice| (splice.old.start, splice.old.end, splice.piece));
        splices
    }

    /// Each folder's table, and the offset of the root's data.
    fn tables(&self, splices: &[Splice]) -> Result<(Vec<Vec<u8>>, u32), Error> {
        let Pak { folders, entries, file_len } = &self.pak;
        let (mut table_at, mut data_at) = (vec![0; folders.len()], vec![u64::MAX; folders.len()]);
        let (mut entry_at, mut added, mut removed) = (vec![0; entries.len()], 0, 0);
        for Splice { old, piece, new_len } in splices {
            let at = (old.start + added).saturating_sub(removed);
            match *piece {
                Piece::Table { folder } => table_at[folder] = at,
                Piece::Data { folder, entry } => {
                    data_at[folder] = data_at[folder].min(at);
                    entry.into_iter().for_each(|index| entry_at[index] = at);
                }
            }
            added += new_len;
            removed += old.end - old.start;
        }
        field(file_len + added - removed)?;

        let mut lists = vec![[Vec::new(), Vec::new()]; folders.len()];
        let record = |list: &mut Vec<u8>, name: &Name, numbers: [u64; 2]| {
            list.extend(name.field);
            numbers
                .into_iter()
                .try_for_each(|number| field(number).map(|number| put_number(list, number)))
        };
        for (index, folder) in folders.iter().enumerate() {
            if let Some(parent) = folder.parent {
                record(&mut lists[parent][0], &folder.name, [table_at[index], data_at[index]])?;
            }
        }
        for ((entry, at), new_size) in entries.iter().zip(entry_at).zip(&self.new_sizes) {
            let numbers = [at - data_at[entry.folder], new_size.unwrap_or(entry.size())];
            record(&mut lists[entry.folder][1], &entry.name, numbers)?;
        }
        let counted = |list: Vec<u8>| {
            ((list.len() / RECORD_LEN) as u32).to_le_bytes().into_iter().chain(list)
        };
        let tables = lists.into_iter().map(|lists| lists.into_iter().flat_map(counted).collect());
        Ok((tables.collect(), field(data_at[ROOT])?))
    }
}

fn field(value: u64) -> Result<u32, Error> {
    u32::try_from(value)
        .map_err(|_| Error::OverLimit { what: "the archive", limit: "4 GiB".into() })
}
