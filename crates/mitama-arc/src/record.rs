//! One row of the table, and the key that obscures it.

use crate::Name;
use byteorder::{ByteOrder, LE};
use std::ops::Range;

/// The key's length divides a record's, so every record starts at the key's first byte.
const KEY: &[u8; 6] = b"arcana";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Record {
    pub name: Name,
    pub size: u32,
    pub stored_size: u32,
    pub offset: u32,
}

impl Record {
    pub const LEN: usize = 36;

    pub fn decode(mut bytes: [u8; Self::LEN]) -> Self {
        for (byte, key) in bytes.iter_mut().zip(KEY.iter().cycle()) {
            *byte = byte.wrapping_add(*key);
        }
        Self {
            name: Name { field: std::array::from_fn(|i| bytes[i]) },
            size: LE::read_u32(&bytes[24..]),
            stored_size: LE::read_u32(&bytes[28..]),
            offset: LE::read_u32(&bytes[32..]),
        }
    }

    pub fn encode(&self) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        bytes[..24].copy_from_slice(&self.name.field);
        LE::write_u32_into(&[self.size, self.stored_size, self.offset], &mut bytes[24..]);
        for (byte, key) in bytes.iter_mut().zip(KEY.iter().cycle()) {
            *byte = byte.wrapping_sub(*key);
        }
        bytes
    }

    /// Where the payload lies in the file.
    pub fn extent(&self) -> Range<u64> {
        u64::from(self.offset)..u64::from(self.offset) + u64::from(self.stored_size)
    }
}

/// The offset just past a table of `count` records.
pub(crate) fn table_end(count: usize) -> u64 {
    4 + count as u64 * Record::LEN as u64
}
