//! What JSON and PO share as files of text.

use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use std::borrow::Cow;

/// UTF-8, or whatever a byte-order mark says.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (text, _, malformed) = UTF_8.decode(bytes);
    if !malformed {
        return Ok(text);
    }
    let line = text.lines().position(|line| line.contains('\u{FFFD}')).unwrap_or(0) + 1;
    Err(format!("line {line} is not UTF-8: save the file as UTF-8"))
}

/// Changes the text of a file, and keeps its encoding and its byte-order mark. `job` also gets the
/// file's line break.
pub(crate) fn rewrite(
    bytes: &[u8],
    job: impl FnOnce(&str, &'static str) -> Result<String, String>,
) -> Result<Vec<u8>, String> {
    let text = decode(bytes)?;
    let newline = ["\r\n", "\n", "\r"].into_iter().find(|newline| text.contains(newline));
    let edited = job(&text, newline.unwrap_or("\n"))?;
    let Some((encoding, mark_len)) = Encoding::for_bom(bytes) else { return Ok(edited.into()) };
    let mut out = bytes[..mark_len].to_vec();
    match encoding {
        _ if encoding == UTF_8 => out.extend(edited.bytes()),
        _ if encoding == UTF_16LE => out.extend(edited.encode_utf16().flat_map(u16::to_le_bytes)),
        _ => out.extend(edited.encode_utf16().flat_map(u16::to_be_bytes)),
    }
    Ok(out)
}

/// Says so, if a file cannot be parsed because git left two versions in it.
pub fn git_conflict(text: &str) -> Option<String> {
    let is_marker = |line: &str| ["<<<<<<<", ">>>>>>>"].iter().any(|mark| line.starts_with(mark));
    let line = text.lines().position(is_marker)? + 1;
    Some(format!(
        "line {line} has git's conflict markers: keep one version of what lies between `<<<<<<<` and \
         `>>>>>>>`, and delete the markers"
    ))
}
