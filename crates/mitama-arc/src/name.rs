use crate::Error;
use mitama_cp932::{Unencodable, decode, encode};
use std::fmt;

/// An entry's name: up to 24 bytes of CP932. It displays as text.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name {
    /// The whole field, so that whatever follows the NUL survives a rewrite.
    pub(crate) field: [u8; Self::MAX_LEN],
}

impl Name {
    /// The size of the name field.
    pub const MAX_LEN: usize = 24;

    /// Encodes a name, refusing one that would not read back the same.
    pub fn new(name: &str) -> Result<Self, Error> {
        let unencodable =
            |Unencodable(character)| Error::NameNotCp932 { name: name.into(), character };
        Self::from_bytes(&encode(name).map_err(unencodable)?)
    }

    /// Takes a name that is already encoded.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.contains(&0) {
            return Err(Error::NameNotCp932 { name: decode(bytes).into(), character: '\0' });
        }
        let mut field = [0; Self::MAX_LEN];
        field
            .get_mut(..bytes.len())
            .ok_or_else(|| Error::NameTooLong { name: decode(bytes).into(), length: bytes.len() })?
            .copy_from_slice(bytes);
        Ok(Self { field })
    }

    /// The bytes before the first NUL.
    pub fn as_bytes(&self) -> &[u8] {
        self.field.split(|&byte| byte == 0).next().unwrap_or_default()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&decode(self.as_bytes()))
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}
