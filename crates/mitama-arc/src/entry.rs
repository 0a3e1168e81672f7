use crate::record::Record;
use crate::{Error, Name, lzss};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

/// Describes one file in an [`Archive`](crate::Archive).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub(crate) record: Record,
    pub(crate) index: usize,
    /// The part of the archive where payloads may lie.
    pub(crate) payloads: Range<u64>,
}

impl Entry {
    /// The entry's place in the table, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The name. It comes from the file, so it is not safe to use as a path.
    pub fn name(&self) -> &Name {
        &self.record.name
    }

    /// The unpacked size that the table claims.
    pub fn size(&self) -> u64 {
        self.record.size.into()
    }

    /// The payload's size in the archive.
    pub fn stored_size(&self) -> u64 {
        self.record.stored_size.into()
    }

    /// The payload's offset from the start of the archive.
    pub fn offset(&self) -> u64 {
        self.record.offset.into()
    }

    /// Whether the payload is LZSS.
    pub fn is_compressed(&self) -> bool {
        self.stored_size() < self.size()
    }

    /// Checks the table's claims about this entry, without reading its payload.
    pub fn check(&self) -> Result<(), Error> {
        let (stored, size, extent) = (self.stored_size(), self.size(), self.record.extent());
        let reason = if size > stored * lzss::MAX_EXPANSION as u64 {
            format!("{stored} stored bytes cannot unpack to {size}")
        } else if stored > 0 && extent.end > self.payloads.end {
            format!("its {stored} bytes run past the end of the file, at {}", self.payloads.end)
        } else if stored > 0 && extent.start < self.payloads.start {
            "its payload lies inside the table".into()
        } else {
            return Ok(());
        };
        Err(self.malformed(reason))
    }

    /// Reads and unpacks the entry from `file`, the archive that it came from.
    pub fn read(&self, file: impl Read + Seek) -> Result<Vec<u8>, Error> {
        self.check()?;
        // The stored size is backed by the file. The unpacked size is only a claim.
        let mut data = Vec::new();
        data.try_reserve(self.record.stored_size as usize).map_err(io::Error::from)?;
        self.copy_to(file, &mut data)?;
        Ok(data)
    }

    /// Unpacks the entry into `sink`, in constant memory whatever its size.
    pub fn copy_to(&self, mut file: impl Read + Seek, mut sink: impl Write) -> Result<(), Error> {
        self.check()?;
        file.seek(SeekFrom::Start(self.offset()))?;
        let written = if self.is_compressed() {
            lzss::decode_stream(file.take(self.stored_size()), self.record.size, sink)?
        } else {
            io::copy(&mut file.take(self.size()), &mut sink)?
        };
        if written < self.size() {
            let size = self.size();
            return Err(
                self.malformed(format!("the data runs out after {written} of {size} bytes"))
            );
        }
        Ok(())
    }

    fn malformed(&self, reason: String) -> Error {
        let entry = self.name().to_string().replace(char::is_control, "\u{FFFD}");
        Error::BadEntry { entry, offset: self.offset(), reason }
    }
}
