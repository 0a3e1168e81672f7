//! A workbook is a zip of XML, in which cells can share one string, so a small file can stand for
//! gigabytes. These limits are all far above a whole game's workbook.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use zip::ZipArchive;

/// The most that all the parts may unpack to. A whole game's come to about 35 MiB.
const MAX_UNPACKED: u64 = 384 << 20;

/// The most tags in the parts that are kept whole in memory, which is all but the sheets.
const MAX_TAGS: usize = 16 << 20;

/// The most memory that the cells may take. A whole game's take about 80 MiB.
const MAX_CELL_MEMORY: usize = 768 << 20;

/// How often over the file may be read. Many sheets can name one and the same part.
const MAX_READINGS: u64 = 8;

/// Unpacks every part once, to nowhere, since the sizes that a zip states may be false. Gives
/// their names.
pub(super) fn check_parts(bytes: &[u8]) -> Result<Vec<String>, String> {
    // What is no zip at all gets its message from the reader of workbooks.
    let Ok(mut zip) = ZipArchive::new(Cursor::new(bytes)) else { return Ok(Vec::new()) };
    let (mut tally, mut names) = (Tally::default(), Vec::new());
    for index in 0..zip.len() {
        let Ok(part) = zip.by_index(index) else { continue };
        names.push(String::from_utf8_lossy(part.name_raw()).into());
        tally.start.clear();
        let room = MAX_UNPACKED + 1 - tally.bytes;
        _ = io::copy(&mut part.take(room), &mut tally);
        if tally.bytes > MAX_UNPACKED {
            return Err(format!(
                "this workbook unpacks to over the limit of {} MiB",
                MAX_UNPACKED >> 20
            ));
        }
        if tally.tags > MAX_TAGS {
            return Err(format!(
                "this workbook's strings and styles are over the limit of {MAX_TAGS} tags"
            ));
        }
    }
    Ok(names)
}

#[derive(Default)]
struct Tally {
    bytes: u64,
    tags: usize,
    /// The first bytes of the current part.
    start: Vec<u8>,
}

impl io::Write for Tally {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const ENOUGH_FOR_THE_ROOT_TAG: usize = 256;
        self.start.extend(bytes.iter().take(ENOUGH_FOR_THE_ROOT_TAG - self.start.len()));
        let root = self
            .start
            .split(|&byte| byte == b'<')
            .find(|tag| tag.first().is_some_and(u8::is_ascii_alphabetic));
        let name = root.and_then(|tag| tag.split(|byte| b" >".contains(byte)).next());
        if !name.is_some_and(|name| name.ends_with(b"worksheet")) {
            self.tags += bytes.iter().filter(|&&byte| byte == b'<').count();
        }
        self.bytes += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What is left of the memory for cells.
pub(super) struct CellBudget(usize);

impl CellBudget {
    pub fn new() -> Self {
        Self(MAX_CELL_MEMORY)
    }

    pub fn spend(&mut self, text_len: usize, starts_a_row: bool) -> Result<(), String> {
        const PER_CELL: usize = 64;
        const PER_ROW: usize = 512;
        let cost = text_len + PER_CELL + if starts_a_row { PER_ROW } else { 0 };
        let over = || {
            format!("this workbook's cells come to over the limit of {} MiB", MAX_CELL_MEMORY >> 20)
        };
        self.0 = self.0.checked_sub(cost).ok_or_else(over)?;
        Ok(())
    }
}

/// A workbook's bytes, which fail once they have been read too many times over.
pub(super) struct Metered<'a> {
    bytes: Cursor<&'a [u8]>,
    left: u64,
}

impl<'a> Metered<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        const FOR_THE_DIRECTORY: u64 = 256 << 10;
        Self {
            bytes: Cursor::new(bytes),
            left: MAX_READINGS * bytes.len() as u64 + FOR_THE_DIRECTORY,
        }
    }
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        let over = || {
            io::Error::other(format!(
                "its sheets repeat one another past the limit of {MAX_READINGS} times"
            ))
        };
        self.left = self.left.checked_sub(count as u64).ok_or_else(over)?;
        Ok(count)
    }
}

impl Seek for Metered<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(position)
    }
}
