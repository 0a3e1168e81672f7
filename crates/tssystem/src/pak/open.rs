use super::{
    Entry, Folder, HEADER_LEN, MAGIC, MAX_DEPTH, MAX_ENTRIES, Name, Pak, RECORD_LEN, too_deep,
    too_many,
};
use crate::Error;
use byteorder::{LE, ReadBytesExt};
use std::collections::BTreeMap;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;

impl Pak {
    /// Reads the tables and no data.
    ///
    /// A damaged file does not fail here; it fails when it is [checked](Entry::check) or read.
    pub fn open(mut file: impl Read + Seek) -> Result<Self, Error> {
        let file_len = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let mut magic = [0; 4];
        if file_len < HEADER_LEN || file.read_exact(&mut magic).map(|()| magic)? != *MAGIC {
            return Err(Error::malformed(0, "expected `PACK` and the offset of the data"));
        }
        let data = file.read_u32::<LE>()?.into();
        let root = Folder {
            name: Name::default(),
            parent: None,
            depth: 0,
            table: HEADER_LEN..HEADER_LEN,
            data,
        };
        let mut pak = Self { folders: Vec::new(), entries: Vec::new(), file_len };
        let mut tables = Tables {
            file: BufReader::new(file),
            file_len,
            taken: BTreeMap::from([(0, HEADER_LEN)]),
            records: 0,
        };

        let mut unread = vec![root];
        while let Some(mut folder) = unread.pop() {
            if folder.depth > MAX_DEPTH {
                return Err(too_deep());
            }
            let index = pak.folders.len();
            for (name, table, data) in tables.list(&mut folder.table)?.into_iter().rev() {
                unread.push(Folder {
                    name,
                    parent: Some(index),
                    depth: folder.depth + 1,
                    table: table..table,
                    data,
                });
            }
            for (name, offset, size) in tables.list(&mut folder.table)? {
                let extent = folder.data + offset..folder.data + offset + size;
                pak.entries.push(Entry { name, folder: index, extent, damage: None });
            }
            pak.folders.push(folder);
        }
        for entry in pak.entries.iter_mut().filter(|entry| entry.size() > 0) {
            if entry.extent.end > file_len {
                entry.damage = Some("run past the end of the file");
            } else if tables.overlap(&entry.extent) {
                entry.damage = Some("overlap a folder's table");
            }
        }
        Ok(pak)
    }
}

struct Tables<R> {
    file: BufReader<R>,
    file_len: u64,
    /// The start and the end of all that has been read. No byte is read twice, so there is no cycle.
    taken: BTreeMap<u64, u64>,
    records: usize,
}

impl<R: Read + Seek> Tables<R> {
    /// Reads the count and the records at the end of `table`, and extends it over them.
    fn list(&mut self, table: &mut Range<u64>) -> Result<Vec<(Name, u64, u64)>, Error> {
        let start = table.end;
        let cut = || Error::malformed(start, "a folder's table runs past the end of the file");
        if start + 4 > self.file_len {
            return Err(cut());
        }
        self.file.seek(SeekFrom::Start(start))?;
        let count = self.file.read_u32::<LE>()? as usize;
        table.end += 4 + count as u64 * RECORD_LEN as u64;
        if table.end > self.file_len {
            return Err(cut());
        }
        if self.overlap(&(start..table.end)) {
            return Err(Error::malformed(
                start,
                "a folder's table is used twice, so the folders form a cycle or overlap",
            ));
        }
        self.taken.insert(start, table.end);
        self.records += count;
        if self.records > MAX_ENTRIES {
            return Err(too_many());
        }
        let record = |_| {
            let mut name = Name::default();
            self.file.read_exact(&mut name.field)?;
            Ok((name, self.file.read_u32::<LE>()?.into(), self.file.read_u32::<LE>()?.into()))
        };
        Ok((0..count).map(record).collect::<io::Result<_>>()?)
    }

    fn overlap(&self, extent: &Range<u64>) -> bool {
        self.taken.range(..extent.end).next_back().is_some_and(|(_, &end)| end > extent.start)
    }
}
