//! Characters that stand for one another.

/// The character that CP932 has where other tables of Shift JIS have this one, or else itself.
///
/// ```
/// assert_eq!(mitama_cp932::twin('\u{301C}'), '～');
/// ```
pub fn twin(character: char) -> char {
    match character {
        '\u{301C}' => '～',
        '\u{2014}' => '―',
        '\u{2212}' => '－',
        '\u{2016}' => '∥',
        '\u{203E}' => '￣',
        '¢' => '￠',
        '£' => '￡',
        '¬' => '￢',
        '\u{A0}' | '\u{202F}' => ' ',
        other => other,
    }
}

/// Maps full-width ASCII and the full-width space to ASCII.
#[inline]
pub fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from((u32::from(character) - 0xFEE0) as u8),
        '\u{3000}' => ' ',
        other => other,
    }
}
