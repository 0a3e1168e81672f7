//! Splits a file into messages as gettext does, where a line break is only white space.

use std::borrow::Cow;
use std::ops::Range;

const QUOTES: &str = "expected text in straight double quotes, with `\\\"` for a quote inside it";
const UNKNOWN: &str = "expected `msgctxt`, `msgid`, `msgstr`, a quoted line or a comment";

/// Far more than any message has.
const MAX_COMMENT_BYTES: usize = 1 << 20;
const TOO_LONG: &str = "this message's comments are over the limit of 1 MiB";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Keyword {
    Context,
    Source,
    Text,
}

impl Keyword {
    pub fn name(self) -> &'static str {
        ["msgctxt", "msgid", "msgstr"][self as usize]
    }
}

/// A comment, or a keyword with all its strings.
pub(super) struct Piece<'a> {
    /// `None` for a comment.
    pub keyword: Option<Keyword>,
    /// The strings joined, or the comment after its `#`.
    pub value: Cow<'a, str>,
    pub span: Range<usize>,
    pub line: usize,
}

#[derive(Default)]
pub(super) struct Message<'a> {
    pub pieces: Vec<Piece<'a>>,
    /// Its keywords are behind `#~`.
    pub is_obsolete: bool,
    /// The first thing wrong with it, and the line of that.
    pub fault: Option<(usize, &'static str)>,
}

impl<'a> Message<'a> {
    pub fn field(&self, keyword: Keyword) -> Option<&Piece<'a>> {
        self.pieces.iter().find(|piece| piece.keyword == Some(keyword))
    }

    pub fn is_header(&self) -> bool {
        self.field(Keyword::Context).is_none()
            && self.field(Keyword::Source).is_some_and(|source| source.value.is_empty())
            && self.field(Keyword::Text).is_some()
            && !self.is_obsolete
    }

    pub fn span(&self) -> Range<usize> {
        let start = self.pieces.first().map_or(0, |first| first.span.start);
        start..self.pieces.iter().map(|piece| piece.span.end).max().unwrap_or(start)
    }
}

/// The messages of a file, in order.
pub(super) struct Messages<'a> {
    text: &'a str,
    cursor: Cursor,
}

#[derive(Clone, Copy)]
struct Cursor {
    at: usize,
    line: usize,
    /// Where the `#~` of this line is.
    obsolete_mark: Option<usize>,
}

impl<'a> Iterator for Messages<'a> {
    type Item = Message<'a>;

    fn next(&mut self) -> Option<Message<'a>> {
        let mut message = Message { pieces: Vec::with_capacity(8), ..Message::default() };
        let (mut latest, mut comment_bytes) = (None, 0);
        loop {
            let line_before = self.cursor.line;
            self.skip_blanks();
            let Cursor { at, line, obsolete_mark } = self.cursor;
            let rest = self.rest();
            if rest.is_empty() {
                return (!message.pieces.is_empty() || message.fault.is_some()).then_some(message);
            }
            let is_over = latest == Some(Keyword::Text) || latest.is_some() && message.is_obsolete;
            if rest.starts_with('#') || obsolete_mark.is_some() && rest.starts_with('|') {
                // A note that follows the text on its line was typed for this message.
                let is_trailing = line == line_before && !rest.starts_with("#,");
                if is_over && !is_trailing {
                    return Some(message);
                }
                let comment = self.take_line();
                comment_bytes += comment.len();
                if comment_bytes > MAX_COMMENT_BYTES {
                    message.fault = Some((line, TOO_LONG));
                    return Some(message);
                }
                let value = comment.strip_prefix('#').unwrap_or(comment).into();
                let span = obsolete_mark.unwrap_or(at)..self.cursor.at;
                message.pieces.push(Piece { keyword: None, value, span, line });
                continue;
            }
            let word = rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next();
            let keywords = [Keyword::Context, Keyword::Source, Keyword::Text];
            let Some(keyword) = keywords.into_iter().find(|known| Some(known.name()) == word)
            else {
                message.is_obsolete |= obsolete_mark.is_some() && latest.is_none();
                message.fault.get_or_insert((line, UNKNOWN));
                self.take_line();
                if latest.is_none() {
                    return Some(message);
                }
                continue;
            };
            let changes_sort = latest.is_some() && message.is_obsolete != obsolete_mark.is_some();
            if Some(keyword) <= latest || changes_sort {
                return Some(message);
            }
            (latest, message.is_obsolete) = (Some(keyword), obsolete_mark.is_some());
            self.cursor.at += keyword.name().len();
            let value = self.strings().unwrap_or_else(|fault| {
                message.fault.get_or_insert((self.cursor.line, fault));
                self.take_line();
                Cow::default()
            });
            let span = obsolete_mark.unwrap_or(at)..self.cursor.at;
            message.pieces.push(Piece { keyword: Some(keyword), value, span, line });
        }
    }
}

impl<'a> Messages<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, cursor: Cursor { at: 0, line: 1, obsolete_mark: None } }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.cursor.at..]
    }

    fn skip_blanks(&mut self) {
        loop {
            let Cursor { at, line, obsolete_mark } = &mut self.cursor;
            match self.text.as_bytes()[*at..] {
                [b'\r', b'\n', ..] | [b' ' | b'\t' | b'\x0B' | b'\x0C', ..] => *at += 1,
                [b'\n' | b'\r', ..] => (*at, *line, *obsolete_mark) = (*at + 1, *line + 1, None),
                [b'#', b'~', ..] => (*obsolete_mark, *at) = (Some(*at), *at + 2),
                _ => match self.text[*at..].chars().next().filter(|c| c.is_whitespace()) {
                    Some(blank) => *at += blank.len_utf8(),
                    None => return,
                },
            }
        }
    }

    fn take_line(&mut self) -> &'a str {
        let rest = self.rest();
        let end = rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len());
        self.cursor.at += end;
        &rest[..end]
    }

    /// One string or more, joined. Leaves the cursor just after the last.
    fn strings(&mut self) -> Result<Cow<'a, str>, &'static str> {
        let is_obsolete = self.cursor.obsolete_mark.is_some();
        let mut joined: Option<Cow<'a, str>> = None;
        loop {
            let before = self.cursor;
            self.skip_blanks();
            if !self.rest().starts_with('"') || self.cursor.obsolete_mark.is_some() != is_obsolete {
                self.cursor = before;
                return unescape(joined.ok_or(QUOTES)?);
            }
            let inside = inside_quotes(self.rest()).ok_or(QUOTES)?;
            self.cursor.at += inside.len() + 2;
            // An escape such as `\x6` ends with its string, so a quote stays between two.
            joined = Some(match joined.filter(|start| !start.is_empty()) {
                Some(start) => (start.into_owned() + "\"" + inside).into(),
                None => inside.into(),
            });
        }
    }
}

/// The string that some text starts with, still escaped.
fn inside_quotes(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('"')?;
    let mut bytes = inside.bytes().enumerate();
    loop {
        match bytes.next()? {
            (end, b'"') => return Some(&inside[..end]),
            (_, b'\n' | b'\r') => return None,
            (_, b'\\') => _ = bytes.next().filter(|(_, byte)| !b"\n\r".contains(byte))?,
            _ => {}
        }
    }
}

/// The value of some text that is one whole string.
pub(super) fn unquote(text: &str) -> Option<Cow<'_, str>> {
    unescape(inside_quotes(text).filter(|inside| inside.len() + 2 == text.len())?.into()).ok()
}

fn unescape(escaped: Cow<'_, str>) -> Result<Cow<'_, str>, &'static str> {
    let is_special = |byte: u8| matches!(byte, b'\\' | b'"');
    if !escaped.bytes().any(is_special) {
        return Ok(escaped);
    }
    let (mut rest, mut bytes) = (escaped.as_bytes(), Vec::with_capacity(escaped.len()));
    while let Some(at) = rest.iter().position(|&byte| is_special(byte)) {
        bytes.extend_from_slice(&rest[..at]);
        let is_escape = rest[at] == b'\\';
        rest = &rest[at + 1..];
        if is_escape {
            let unknown = "this `\\` starts no escape; write `\\\\` for a backslash";
            let (byte, length) = escape(rest).ok_or(unknown)?;
            bytes.push(byte);
            rest = &rest[length..];
        }
    }
    bytes.extend_from_slice(rest);
    String::from_utf8(bytes).map(Cow::Owned).map_err(|_| "these escapes do not spell UTF-8")
}

/// The byte that follows a backslash, and the length of its spelling.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let number = |digits: &[u8], radix: u8, most: usize| {
        let digits = digits.iter().take(most).map_while(|&d| char::from(d).to_digit(radix.into()));
        let value =
            digits.clone().fold(0_u8, |sum, d| sum.wrapping_mul(radix).wrapping_add(d as u8));
        Some((value, digits.count())).filter(|&(_, length)| length > 0)
    };
    match text {
        [b'x', digits @ ..] => number(digits, 16, usize::MAX).map(|(byte, len)| (byte, len + 1)),
        [b'0'..=b'7', ..] => number(text, 8, 3),
        _ => {
            let index = b"ntr\"\\abfv".iter().position(|letter| text.first() == Some(letter))?;
            Some((b"\n\t\r\"\\\x07\x08\x0C\x0B"[index], 1))
        }
    }
}

/// Writes text as a string. `between_lines` goes after each line break but a last one.
pub(super) fn quote(out: &mut String, text: &str, between_lines: &str) {
    out.push('"');
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|b| b.is_ascii_control() || b == b'"' || b == b'\\')
    {
        out.push_str(&rest[..at]);
        let special = char::from(rest.as_bytes()[at]);
        rest = &rest[at + 1..];
        match special {
            '\n' if !rest.is_empty() => out.extend(["\\n", between_lines]),
            '\n' | '\t' | '\r' | '"' | '\\' => out.extend(special.escape_default()),
            _ => out.push_str(&format!("\\{:03o}", u32::from(special))),
        }
    }
    out.extend([rest, "\""]);
}
