//! Reversible file names for names that come from a game's files.
//!
//! What Windows forbids, and what is not CP932, becomes `%XX`. A name that is already taken in its
//! folder, in any letter case, gets `%~2` before its extension. The same happens on every system,
//! so that an extracted folder can be moved between them.

use mitama_cp932::{characters, decode, encode};
use std::collections::HashMap;

const DUPLICATE: &str = "%~";

/// A name that is safe as one part of a path.
pub fn escape(name: &[u8]) -> String {
    let pieces: Vec<_> = characters(name).map(|bytes| (decode(bytes), bytes)).collect();
    let device = is_device(&decode(name));
    let last = pieces.len().saturating_sub(1);
    let mut escaped = String::new();
    for (index, (text, bytes)) in pieces.iter().enumerate() {
        let next = |ahead: usize| pieces.get(index + ahead).map_or(0, |(_, bytes)| bytes[0]);
        let unsafe_here = match text.as_ref() {
            "%" => next(1) == b'~' || next(1).is_ascii_hexdigit() && next(2).is_ascii_hexdigit(),
            "." | " " => index == last,
            _ => {
                device && index == 0
                    || text.contains(|c: char| c.is_control() || "<>:\"/\\|?*\u{FFFD}".contains(c))
            }
        };
        if unsafe_here {
            escaped.extend(bytes.iter().map(|byte| format!("%{byte:02X}")));
        } else {
            escaped.push_str(text);
        }
    }
    if escaped.is_empty() { "%00".into() } else { escaped }
}

/// The same for a name that is already text. One that is not CP932 came from a file's own name.
pub fn escape_text(name: &str) -> String {
    encode(name).map_or_else(
        |_| name.replace(|c: char| c.is_ascii() && !c.is_alphanumeric(), "_"),
        |bytes| escape(&bytes),
    )
}

/// The name that [`escape`] turned into `file_name`, if it did.
pub fn unescape(file_name: &str) -> Option<Vec<u8>> {
    let mut parts = file_name.split('%');
    let mut name = encode(parts.next()?).ok()?;
    for part in parts {
        let is_hex = |digits: &&str| digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let (byte, plain) = match part.get(..2).filter(is_hex) {
            Some(digits) => (u8::from_str_radix(digits, 16).ok()?, &part[2..]),
            None => (b'%', part),
        };
        name.extend((byte != 0).then_some(byte));
        name.extend(encode(plain).ok()?);
    }
    (escape(&name) == file_name).then_some(name)
}

/// Whether extraction gave this name to the second of two equal ones.
pub fn marks_duplicate(file_name: &str) -> bool {
    file_name.contains(DUPLICATE)
}

fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    matches!(
        stem.as_bytes(),
        b"CON"
            | b"PRN"
            | b"AUX"
            | b"NUL"
            | b"CONIN$"
            | b"CONOUT$"
            | [b'C', b'O', b'M', b'0'..=b'9']
            | [b'L', b'P', b'T', b'0'..=b'9']
    )
}

/// Hands out names that differ within their folder in more than letter case.
#[derive(Debug, Default)]
pub struct Namer {
    uses: HashMap<(usize, String), usize>,
}

impl Namer {
    /// `name`, marked if it is taken. `folder` is any number that stands for the folder.
    pub fn unique(&mut self, folder: usize, mut name: String) -> String {
        loop {
            let uses = self.uses.entry((folder, name.to_lowercase())).or_default();
            *uses += 1;
            if *uses == 1 {
                return name;
            }
            name.insert_str(name.rfind('.').unwrap_or(name.len()), &format!("{DUPLICATE}{uses}"));
        }
    }
}

#[test]
fn unsafe_names_are_changed_reversibly() {
    for (name, file_name) in [
        (&b"..\\..\\a"[..], "..%5C..%5Ca"),
        (b"/etc/a", "%2Fetc%2Fa"),
        (b"C:a?", "C%3Aa%3F"),
        (b"..", ".%2E"),
        (b"a ", "a%20"),
        (b"con .txt", "%63on .txt"),
        (b"", "%00"),
        (b"\x83\\\x95\\.txt", "ソ表.txt"),
        (b"\x81 \xFF\x07", "%81 %FF%07"),
        (b"50%.txt", "50%.txt"),
        (b"%41%~", "%2541%25~"),
    ] {
        assert_eq!(
            (escape(name).as_str(), unescape(file_name).as_deref()),
            (file_name, Some(name))
        );
    }
    assert_eq!(unescape("a%20b"), None);
}
