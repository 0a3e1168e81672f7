//! Packs an archive again without storing the result, to see whether it comes out the same.

use super::{Changes, write};
use crate::Archive;
use crate::error::{At, Error};
use mitama_files::Reader;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

impl Archive {
    /// Whether packing this archive with no changes gives the very same bytes.
    ///
    /// # Errors
    /// If an entry is damaged, or the file cannot be read.
    pub fn round_trips(&self) -> Result<bool, Error> {
        let mut out = Comparer { original: self.file.open()?, len: 0, differing: Vec::new() };
        let changes = Changes { files: Vec::new(), folders: Vec::new(), as_they_are: true };
        write::write(self.format(), Some(self), changes, Vec::new(), &mut out, &|_, _| {})
            .at(self.file.path().display())?;
        Ok(out.len == self.file_len && out.differing.is_empty())
    }
}

struct Comparer {
    original: Reader,
    len: u64,
    /// A table is first written blank, so a difference may yet be written over.
    differing: Vec<Range<u64>>,
}

impl Write for Comparer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let start = self.original.stream_position()?;
        let end = start + bytes.len() as u64;
        let mut expected = Vec::with_capacity(bytes.len());
        (&mut self.original).take(bytes.len() as u64).read_to_end(&mut expected)?;
        self.original.seek(SeekFrom::Start(end))?;
        self.len = self.len.max(end);

        let outside =
            |old: &Range<u64>| [old.start..old.end.min(start), old.start.max(end)..old.end];
        self.differing =
            self.differing.iter().flat_map(outside).filter(|part| !part.is_empty()).collect();
        match self.differing.last_mut() {
            _ if expected == bytes => {}
            Some(last) if last.end == start => last.end = end,
            _ => self.differing.push(start..end),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Comparer {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.original.seek(match to {
            SeekFrom::End(offset) => SeekFrom::Start(self.len.saturating_add_signed(offset)),
            other => other,
        })
    }
}
