use super::Name;
use crate::Error;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;

/// Describes one file in a [`Pak`](super::Pak).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(super) name: Name,
    pub(super) folder: usize,
    pub(super) extent: Range<u64>,
    pub(super) damage: Option<&'static str>,
}

impl Entry {
    /// The name, without its folders.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The index of its folder.
    pub fn folder(&self) -> usize {
        self.folder
    }

    /// Its size.
    pub fn size(&self) -> u64 {
        self.extent.end - self.extent.start
    }

    /// Its offset from the start of the archive.
    pub fn offset(&self) -> u64 {
        self.extent.start
    }

    /// Checks the table's claims about this entry, without reading it.
    pub fn check(&self) -> Result<(), Error> {
        self.damage.map_or(Ok(()), |damage| {
            let entry = self.name.to_string().replace(char::is_control, "\u{FFFD}");
            Err(Error::BadEntry {
                entry,
                offset: self.offset(),
                reason: format!("its {} bytes {damage}", self.size()),
            })
        })
    }

    /// Reads the entry from `file`, the archive that it came from.
    pub fn read(&self, file: impl Read + Seek) -> Result<Vec<u8>, Error> {
        let mut data = Vec::new();
        self.copy_to(file, &mut data)?;
        Ok(data)
    }

    /// Copies the entry into `sink`, in constant memory whatever its size.
    pub fn copy_to(&self, mut file: impl Read + Seek, sink: impl Write) -> Result<(), Error> {
        self.check()?;
        file.seek(SeekFrom::Start(self.offset()))?;
        Ok(copy(file, self.size(), self.name.is_hse(), sink)?)
    }
}

/// Copies exactly `length` bytes. Negating them both decodes and encodes `.hse`.
pub(super) fn copy(
    source: impl Read,
    length: u64,
    negate: bool,
    mut sink: impl Write,
) -> io::Result<()> {
    let mut source = source.take(length);
    let copied = if negate {
        io::copy(&mut BufReader::with_capacity(128 << 10, Negated(source)), &mut sink)?
    } else {
        io::copy(&mut source, &mut sink)?
    };
    if copied < length { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(()) }
}

struct Negated<R>(R);

impl<R: Read> Read for Negated<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        buffer[..count].iter_mut().for_each(|byte| *byte = byte.wrapping_neg());
        Ok(count)
    }
}
