//! Tells a file that the toolkit wrote from one that somebody has edited or put there since.
//!
//! The fraction of a second in the file's time is set to a checksum of its content. That needs no
//! list beside the file, which would be copied into the game with it. Any edit breaks the seal. So
//! does a drive or a copy that drops the fraction, and the worst of that is one more backup.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

pub(crate) fn seal(path: &Path) -> io::Result<()> {
    let file = File::options().read(true).write(true).open(path)?;
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let fraction = fraction_for(&file)?;
    let second = now.as_secs().saturating_sub(u64::from(fraction > now.subsec_nanos()));
    file.set_modified(UNIX_EPOCH + Duration::new(second, fraction))
}

/// Whether a file was written with [`Keep::Foreign`](crate::Keep::Foreign), and is still as it was then. A
/// copy is too, if it has kept the exact time.
///
/// # Errors
/// If the file cannot be read.
pub fn is_sealed(path: &Path) -> io::Result<bool> {
    let file = File::open(path)?;
    let time = file.metadata()?.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Ok(time.subsec_nanos() == fraction_for(&file)?)
}

/// In nanoseconds, of which Windows keeps whole hundreds. It is never 0, which coarse clocks give.
fn fraction_for(file: &File) -> io::Result<u32> {
    Ok(100 * (1 + crc32(file)? % 9_999_999))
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
