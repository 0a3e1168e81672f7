//! Tells a file that the toolkit wrote from one that somebody has edited or put there since.
//!
//! The fraction of a second in the file's time is set to a mark and a checksum of its content. That needs
//! no list beside the file, which would be copied into the game with it. Any edit breaks the seal. So
//! does a drive or a copy that drops the fraction, and the worst of that is one more backup.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// What the toolkit wrote a file as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seal {
    /// Anything else that is written with [`Keep::Foreign`](crate::Keep::Foreign).
    Plain,
    /// A game's file with somebody's work in it, or any file that was written in place of somebody else's.
    Build,
}

impl Seal {
    /// Whether a file is still as it was written with this seal. A copy is too, if it has kept the exact
    /// time. Hardly any other file is read, so this is quick for a large one.
    pub fn is_on(self, path: &Path) -> bool {
        let is_on = || {
            let time = path.metadata()?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
            let is_marked = time.subsec_millis() == self.mark();
            io::Result::Ok(
                is_marked && time.subsec_nanos() == self.fraction(crc32(File::open(path)?)?),
            )
        };
        is_on().unwrap_or(false)
    }

    /// The seal that [is on](Self::is_on) a file.
    pub fn of(path: &Path) -> Option<Self> {
        [Self::Plain, Self::Build].into_iter().find(|seal| seal.is_on(path))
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

    /// Takes any seal off a file, which then counts as somebody else's.
    ///
    /// # Errors
    /// If the system refuses.
    pub fn take_off(path: &Path) -> io::Result<()> {
        let file = File::options().write(true).open(path)?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(now.as_secs()))
    }

    /// The milliseconds. No coarse clock gives these.
    fn mark(self) -> u32 {
        match self {
            Self::Plain => 317,
            Self::Build => 683,
        }
    }

    /// In nanoseconds, of which Windows keeps whole hundreds.
    fn fraction(self, checksum: u32) -> u32 {
        1_000_000 * self.mark() + 100 * (checksum % 10_000)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_breaks_a_seal_even_if_it_keeps_the_time() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("text.arc");
        for (seal, other) in [(Seal::Plain, Seal::Build), (Seal::Build, Seal::Plain)] {
            std::fs::write(&path, "built").unwrap();
            seal.put_on(&path).unwrap();
            assert!(seal.is_on(&path) && !other.is_on(&path));

            let time = path.metadata().unwrap().modified().unwrap();
            std::fs::write(&path, "later").unwrap();
            File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
            assert_eq!(Seal::of(&path), None);
        }
    }
}
