//! Tells a file that the toolkit wrote from one that somebody has edited or put there since.
//!
//! The fraction of a second in the file's time is set to a checksum of its content. That needs no
//! list beside the file, which would be copied into the game with it. Any edit breaks the seal. So
//! does a drive or a copy that drops the fraction, and the worst of that is one more backup.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// What the toolkit wrote a file as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seal {
    /// Anything that is written with [`Keep::Foreign`](crate::Keep::Foreign).
    Plain,
    /// A game's file with a team's work in it.
    Build,
}

impl Seal {
    /// The seal of a file that is still as it was written. A copy has it too, if it has kept the exact time.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn of(path: &Path) -> io::Result<Option<Self>> {
        let file = File::open(path)?;
        let time = file.metadata()?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        let checksum = crc32(&file)?;
        let mut all = [Self::Plain, Self::Build].into_iter();
        Ok(all.find(|seal| seal.fraction(checksum) == time.subsec_nanos()))
    }

    /// Gives a file this seal, in place of any other.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn put_on(self, path: &Path) -> io::Result<()> {
        let file = File::options().read(true).write(true).open(path)?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        let fraction = self.fraction(crc32(&file)?);
        let second = now.as_secs().saturating_sub(u64::from(fraction > now.subsec_nanos()));
        file.set_modified(UNIX_EPOCH + Duration::new(second, fraction))
    }

    /// In nanoseconds, of which Windows keeps whole hundreds. It is never 0, which coarse clocks give.
    fn fraction(self, checksum: u32) -> u32 {
        const STEPS: u32 = 9_999_999;
        100 * (1 + (checksum % STEPS + self as u32) % STEPS)
    }
}

pub(crate) fn crc32(file: impl Read) -> io::Result<u32> {
    let (mut reader, mut checksum) =
        (BufReader::with_capacity(1 << 16, file), crc32fast::Hasher::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        let length = chunk.len();
        checksum.update(chunk);
        reader.consume(length);
    }
    Ok(checksum.finalize())
}
