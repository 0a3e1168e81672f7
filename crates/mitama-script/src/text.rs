//! Spans, words and narrowing.

pub(crate) use mitama_cp932::narrow as narrow_char;
use std::fmt;
use std::ops::Range;

/// A range of bytes in [`Script::text`](crate::Script::text), the decoded text.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The span as an index into the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// From the start of this span to the end of `last`.
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// The empty span at an offset, where an edit can insert.
    pub fn at(offset: u32) -> Self {
        Self { start: offset, end: offset }
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.range().fmt(f)
    }
}

/// A name or an argument as the engine reads it, and where it was written.
#[derive(Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Word {
    /// The text: narrowed, except in speakers and options.
    pub text: String,
    /// Where it was written.
    pub span: Span,
}

impl fmt::Debug for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

/// Maps full-width ASCII and the full-width space to ASCII, as the engine does to commands.
///
/// ```
/// assert_eq!(mitama_script::narrow("ＵＰＤ　ワイプ２"), "UPD ワイプ2");
/// ```
pub fn narrow(text: &str) -> String {
    map_chars(text, narrow_char)
}

pub(crate) fn map_chars(text: &str, map: impl Fn(char) -> char) -> String {
    let mut mapped = String::with_capacity(text.len());
    text.chars().for_each(|character| mapped.push(map(character)));
    mapped
}

/// Narrows a character of a cue's name, where any dash stands for `_`.
pub(crate) fn cue_char(character: char) -> char {
    match narrow_char(character) {
        '-' | '―' | '‐' => '_',
        narrowed => narrowed,
    }
}

pub(crate) fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\u{3000}' | '\t' | '\r')
}
