use encoding_rs::SHIFT_JIS;
use std::borrow::Cow;
use std::sync::atomic::{AtomicU16, Ordering};

const FIRST_USER_DEFINED: char = '\u{E000}';
const LAST_USER_DEFINED: char = '\u{E757}';
const CELLS_PER_LEAD_BYTE: u32 = 188;

/// A character that CP932 cannot hold, or would turn into another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` (U+{code:04X}) cannot be written in CP932", code = u32::from(*.0))]
pub struct Unencodable(pub char);

/// Decodes CP932. Invalid bytes become U+FFFD.
///
/// Some characters have two forms, so encoding the result need not give the same bytes.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    SHIFT_JIS.decode_without_bom_handling(bytes).0
}

/// Encodes text.
///
/// # Errors
/// The first character that would not read back as itself.
pub fn encode(text: &str) -> Result<Vec<u8>, Unencodable> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        if character.is_ascii() {
            bytes.push(character as u8);
            continue;
        }
        match code(character).ok_or(Unencodable(character))?.to_be_bytes() {
            [0, single] => bytes.push(single),
            pair => bytes.extend(pair),
        }
    }
    Ok(bytes)
}

/// Codes are remembered, since finding and checking one was a large part of patching a game.
fn code(character: char) -> Option<u16> {
    static FOUND: [AtomicU16; 1 << 16] = [const { AtomicU16::new(0) }; 1 << 16];
    let found = FOUND.get(character as usize)?;
    match found.load(Ordering::Relaxed) {
        0 => find_code(character).inspect(|&code| found.store(code, Ordering::Relaxed)),
        code => Some(code),
    }
}

fn find_code(character: char) -> Option<u16> {
    // `encoding_rs` reads the user-defined characters, but does not write them.
    if is_user_defined(character) {
        return Some(u16::from_be_bytes(user_defined_bytes(character)));
    }
    // It also writes `&#233;` for `é` and a backslash for `¥`, without an error.
    let text = character.to_string();
    let bytes = SHIFT_JIS.encode(&text).0;
    (decode(&bytes) == text)
        .then(|| bytes.iter().fold(0, |code, &byte| code << 8 | u16::from(byte)))
}

/// Whether a character is one of those with the lead bytes F0 to F9, whose look each game decides.
pub fn is_user_defined(character: char) -> bool {
    (FIRST_USER_DEFINED..=LAST_USER_DEFINED).contains(&character)
}

fn user_defined_bytes(character: char) -> [u8; 2] {
    let number = u32::from(character) - u32::from(FIRST_USER_DEFINED);
    let row = (number / CELLS_PER_LEAD_BYTE) as u8;
    let cell = (number % CELLS_PER_LEAD_BYTE) as u8;
    // No trail byte is 7F.
    [0xF0 + row, 0x40 + cell + u8::from(cell >= 0x3F)]
}

/// Splits bytes into characters. Search these, and not the bytes: the second byte of a character
/// can be a letter or a backslash.
///
/// ```
/// assert!(mitama_cp932::characters(b"\x95\\\\").eq([&b"\x95\\"[..], b"\\"]));
/// ```
pub fn characters(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let is_pair = |pair: &[u8]| pair[0] > 0x80 && decode(pair).chars().count() == 1;
        let length = if bytes.get(..2).is_some_and(is_pair) { 2 } else { 1 };
        bytes.split_off(..length)
    })
}

#[test]
fn every_character_that_decodes_can_be_written_again() {
    let mut other_form = 0;
    for pair in (0x8100..=0xFCFC_u16).map(u16::to_be_bytes) {
        let text = decode(&pair);
        if text.chars().count() == 1 && text != "\u{FFFD}" {
            let bytes = encode(&text).unwrap();
            assert!(bytes == pair || !(0xF0..=0xF9).contains(&pair[0]), "{pair:02X?}");
            other_form += usize::from(bytes != pair);
        }
    }
    // Microsoft's own count of the codes that do not survive a round trip through Unicode.
    assert_eq!(other_form, 398);
}
