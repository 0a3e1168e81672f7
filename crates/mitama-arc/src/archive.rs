use crate::record::{Record, table_end};
use crate::{Entry, Error};
use byteorder::{LE, ReadBytesExt};
use mitama_cp932::names::NameMap;
use std::io::{BufReader, Read, Seek, SeekFrom};

/// The most entries in one archive. The game's largest has 8,054.
pub const MAX_ENTRIES: usize = 1 << 20;

/// An archive's table.
///
/// It does not hold the file, so several threads can share it and each read through their own.
#[derive(Clone, Debug, Default)]
pub struct Archive {
    entries: Vec<Entry>,
    by_name: NameMap<usize>,
    pub(crate) file_len: u64,
}

impl Archive {
    /// Reads the table and no payload.
    ///
    /// A damaged entry does not fail here; it fails when it is [checked](Entry::check) or read.
    pub fn open(mut file: impl Read + Seek) -> Result<Self, Error> {
        let file_len = file.seek(SeekFrom::End(0))?;
        file.rewind()?;
        let foreign = |offset, reason| Err(Error::NotAnArchive { offset, reason });
        if file_len < 4 {
            return foreign(file_len, "the file ends inside the entry count".into());
        }
        let count = file.read_u32::<LE>()? as usize;
        let payloads = table_end(count)..file_len;
        if payloads.start > file_len {
            return foreign(
                0,
                format!("a table of {count} entries does not fit in {file_len} bytes"),
            );
        }
        if count == 0 && !payloads.is_empty() {
            return foreign(4, "data follows an empty table".into());
        }
        if count > MAX_ENTRIES {
            return Err(Error::TooManyEntries(count));
        }

        let mut table = BufReader::new(file.take(payloads.start - 4));
        let mut archive = Self { file_len, ..Self::default() };
        for index in 0..count {
            let mut bytes = [0; Record::LEN];
            table.read_exact(&mut bytes)?;
            let record = Record::decode(bytes);
            archive.by_name.insert(&record.name.to_string(), index);
            archive.entries.push(Entry { record, index, payloads: payloads.clone() });
        }
        // Even a truncated archive has a payload that starts inside the file.
        let starts_inside = |entry: &Entry| {
            entry.stored_size() == 0 || (payloads.start..=file_len).contains(&entry.offset())
        };
        match archive.entries.first() {
            Some(first) if !archive.entries.iter().any(starts_inside) => foreign(
                4,
                format!(
                    "no entry points into the file's {file_len} bytes (entry `{}` points to {})",
                    first.name().to_string().escape_debug(),
                    first.offset()
                ),
            ),
            _ => Ok(archive),
        }
    }

    /// Every entry, in the table's order.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Looks a name up in any letter case or [spelling](mitama_cp932::names). Of two equal names, the first is found.
    pub fn find(&self, name: &str) -> Option<&Entry> {
        self.by_name.get(name).map(|&index| &self.entries[index])
    }
}
