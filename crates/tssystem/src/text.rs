use encoding_rs::SHIFT_JIS;
use std::borrow::Cow;

/// A character that CP932 cannot hold, or would turn into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` (U+{code:04X}) cannot be written in CP932", code = u32::from(*.0))]
pub struct Unencodable(pub char);

/// Decodes the engine's CP932. Invalid bytes become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    SHIFT_JIS.decode_without_bom_handling(bytes).0
}

/// Encodes text as CP932, provided that it reads back the same.
pub fn encode_text(text: &str) -> Result<Vec<u8>, Unencodable> {
    let bytes = SHIFT_JIS.encode(text).0;
    let changed =
        text.chars().zip(decode_text(&bytes).chars()).find(|(written, read)| written != read);
    changed.map_or_else(|| Ok(bytes.into_owned()), |(character, _)| Err(Unencodable(character)))
}

/// The bytes of a fixed-size field before its first NUL.
pub(crate) fn before_nul(field: &[u8]) -> &[u8] {
    field.split(|&byte| byte == 0).next().unwrap_or_default()
}
