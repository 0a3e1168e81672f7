use std::borrow::Cow;

/// A character that CP932 cannot hold, or would turn into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", mitama_cp932::Unencodable(*.0))]
pub struct Unencodable(pub char);

/// Decodes the engine's CP932. Invalid bytes become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    mitama_cp932::decode(bytes)
}

/// Encodes text as CP932, provided that it reads back the same.
pub fn encode_text(text: &str) -> Result<Vec<u8>, Unencodable> {
    mitama_cp932::encode(text).map_err(|error| Unencodable(error.0))
}

/// The bytes of a fixed-size field before its first NUL.
pub(crate) fn before_nul(field: &[u8]) -> &[u8] {
    field.split(|&byte| byte == 0).next().unwrap_or_default()
}
