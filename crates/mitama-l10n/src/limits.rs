//! How much a translation may hold. The same limits hold for one file, and for all files together.

use std::ops::Add;

/// A whole game's workbook comes to about 35 MiB.
pub(crate) const MAX_BYTES: usize = 384 << 20;

/// A whole game has about 60,000.
pub(crate) const MAX_ROWS: usize = 600_000;

/// Each row is joined with all before it.
pub(crate) const MAX_ROWS_OF_AN_ENTRY: usize = 100;

const MAX_EXTRAS: usize = 4_000_000;

/// A file with more is no translation, and naming every fault would take gigabytes.
pub(crate) const MAX_MALFORMED: usize = 100;

/// What reading has taken so far.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    /// Of text. A string that cells share counts for each of them.
    pub bytes: usize,
    pub rows: usize,
    /// Keys, cells, flags and comments that are not ours.
    pub extras: usize,
}

impl Size {
    pub fn check(self) -> Result<Self, String> {
        let limit = match self {
            _ if self.bytes > MAX_BYTES => format!("{} MiB of text", MAX_BYTES >> 20),
            _ if self.rows > MAX_ROWS => format!("{MAX_ROWS} entries"),
            _ if self.extras > MAX_EXTRAS => {
                format!("{MAX_EXTRAS} keys, cells and comments of a team's own")
            }
            _ => return Ok(self),
        };
        Err(format!("over the limit of {limit} for a translation"))
    }
}

impl Add for Size {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            rows: self.rows + other.rows,
            extras: self.extras + other.extras,
        }
    }
}

pub(crate) fn too_malformed(first: usize, unit: &str, message: &str) -> String {
    format!(
        "reading stopped after {MAX_MALFORMED} faults; the first is in {unit} {first}: {message}"
    )
}
