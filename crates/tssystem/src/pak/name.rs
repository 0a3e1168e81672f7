use crate::text::before_nul;
use crate::{Error, decode_text, encode_text};
use std::fmt;

/// The name of a file or a folder: up to 31 bytes of CP932. It displays as text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Name {
    /// The whole field, so that whatever follows the NUL survives a rewrite.
    pub(super) field: [u8; Self::MAX_LEN + 1],
}

impl Name {
    /// The longest name that leaves room for its NUL.
    pub const MAX_LEN: usize = 31;

    /// Encodes a name.
    pub fn new(name: &str) -> Result<Self, Error> {
        let bad = |error| Error::BadName {
            name: name.into(),
            reason: format!("cannot be stored: {error}"),
        };
        Self::from_bytes(&encode_text(name).map_err(bad)?)
    }

    /// Takes a name that is already encoded.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let reason = if bytes.len() > Self::MAX_LEN {
            format!("takes {} bytes in CP932, and the limit is {}", bytes.len(), Self::MAX_LEN)
        } else if bytes.contains(&0) {
            "holds a NUL".into()
        } else {
            return Ok(Self { field: std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0)) });
        };
        Err(Error::BadName { name: decode_text(bytes).into(), reason })
    }

    /// The bytes before the first NUL.
    pub fn as_bytes(&self) -> &[u8] {
        before_nul(&self.field)
    }

    pub(super) fn is_hse(&self) -> bool {
        self.as_bytes().last_chunk::<4>().is_some_and(|suffix| suffix.eq_ignore_ascii_case(b".hse"))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&decode_text(self.as_bytes()))
    }
}
