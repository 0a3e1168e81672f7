use crate::Error;
use encoding_rs::SHIFT_JIS;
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
        let reads_back = |character: &char| {
            let text = character.to_string();
            *character != '\0' && decode(&SHIFT_JIS.encode(&text).0) == text
        };
        match name.chars().find(|character| !reads_back(character)) {
            Some(character) => Err(Error::NameNotCp932 { name: name.into(), character }),
            None => Self::from_bytes(&SHIFT_JIS.encode(name).0),
        }
    }

    /// Takes a name that is already encoded.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        if bytes.contains(&0) {
            return Err(Error::NameNotCp932 { name: decode(bytes), character: '\0' });
        }
        let mut field = [0; Self::MAX_LEN];
        field
            .get_mut(..bytes.len())
            .ok_or_else(|| Error::NameTooLong { name: decode(bytes), length: bytes.len() })?
            .copy_from_slice(bytes);
        Ok(Self { field })
    }

    /// The bytes before the first NUL.
    pub fn as_bytes(&self) -> &[u8] {
        self.field.split(|&byte| byte == 0).next().unwrap_or_default()
    }
}

fn decode(bytes: &[u8]) -> String {
    SHIFT_JIS.decode_without_bom_handling(bytes).0.into_owned()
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
