//! The engine's little-endian numbers and length-prefixed strings.

use crate::Error;
use byteorder::{ByteOrder, LE};

/// Reads fields from a file in memory. No length is believed until its bytes are there.
pub(crate) struct Fields<'a> {
    rest: &'a [u8],
    offset: u64,
}

impl<'a> Fields<'a> {
    pub fn new(bytes: &'a [u8], offset: u64) -> Self {
        Self { rest: bytes, offset }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    #[inline]
    pub fn number(&mut self, what: &str) -> Result<u32, Error> {
        self.take(4, what).map(LE::read_u32)
    }

    #[inline]
    pub fn string(&mut self, what: &str) -> Result<&'a [u8], Error> {
        let length = self.number(what)?;
        self.take(length as usize, what)
    }

    /// A count, and that many items.
    pub fn list<T>(
        &mut self,
        what: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let (at, count) = (self.offset, self.number(what)?);
        if count as usize > self.rest.len() / 4 {
            let reason =
                format!("{what} claims {count} items, but only {} bytes are left", self.rest.len());
            return Err(Error::malformed(at, reason));
        }
        (0..count).map(|_| item(self)).collect()
    }

    #[inline]
    fn take(&mut self, length: usize, what: &str) -> Result<&'a [u8], Error> {
        let (taken, rest) = self.rest.split_at_checked(length).ok_or_else(|| {
            let reason =
                format!("expected {length} bytes of {what}, but only {} are left", self.rest.len());
            Error::malformed(self.offset, reason)
        })?;
        self.rest = rest;
        self.offset += length as u64;
        Ok(taken)
    }
}

pub(crate) fn put_number(out: &mut Vec<u8>, number: u32) {
    out.extend(number.to_le_bytes());
}

pub(crate) fn put_string(out: &mut Vec<u8>, string: &[u8]) {
    put_number(out, string.len() as u32);
    out.extend_from_slice(string);
}
