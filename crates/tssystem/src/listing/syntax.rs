//! The lines of a listing, and its quoted strings.

use crate::{Unencodable, decode_text, encode_text};
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_till1, take_while, take_while_m_n};
use nom::character::complete::{anychar, char, hex_digit1};
use nom::combinator::{map_res, opt, recognize, rest, value};
use nom::multi::{many0, many0_count};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

type Parsed<'a, T> = IResult<&'a str, T, ()>;

/// `(offset) name "argument" #@ directive`, in which every part is optional.
pub(super) struct Line<'a> {
    pub offset: Option<u32>,
    pub name: Option<&'a str>,
    /// What stands between the quotes.
    pub argument: Option<&'a str>,
    pub directive: Option<&'a str>,
}

fn spaced<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = ()>,
) -> impl Parser<&'a str, Output = T, Error = ()> {
    preceded(take_while(char::is_whitespace), parser)
}

fn word(text: &str) -> Parsed<'_, &str> {
    take_till1(|c: char| c.is_whitespace() || matches!(c, '"' | '#')).parse(text)
}

fn quoted(text: &str) -> Parsed<'_, &str> {
    let piece = alt((is_not("\\\""), recognize((char('\\'), anychar))));
    delimited(char('"'), recognize(many0_count(piece)), char('"')).parse(text)
}

pub(super) fn line(text: &str) -> Result<Line<'_>, String> {
    let offset = delimited(
        char('('),
        map_res(hex_digit1, |digits| u32::from_str_radix(digits, 16)),
        char(')'),
    );
    let comment = alt((preceded(tag("#@"), rest).map(Some), value(None, (char('#'), rest))));
    let mut parts =
        (opt(spaced(offset)), opt(spaced(word)), opt(spaced(quoted)), opt(spaced(comment)));
    match parts.parse(text) {
        Ok((rest, (offset, name, argument, comment)))
            if rest.trim().is_empty() && (name.is_some() || argument.is_none()) =>
        {
            Ok(Line { offset, name, argument, directive: comment.flatten() })
        }
        _ => Err("expected an opcode and at most one argument, in straight double quotes".into()),
    }
}

/// Splits a directive into its words and the insides of its strings.
pub(super) fn fields(directive: &str) -> Vec<&str> {
    many0(spaced(alt((quoted, word))))
        .parse(directive)
        .map(|(_, fields)| fields)
        .unwrap_or_default()
}

/// The bytes that the inside of a string stands for.
pub(super) fn unescape(mut text: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    loop {
        let (plain, after) = text.split_at(text.find('\\').unwrap_or(text.len()));
        bytes.extend(encode_text(plain).map_err(|error: Unencodable| error.to_string())?);
        let Some(after) = after.strip_prefix('\\') else { return Ok(bytes) };
        let (rest, byte) =
            escape(after).map_err(|_| r#"the escapes are \n \t \r \\ \" \/ and \xHH"#)?;
        bytes.push(byte);
        text = rest;
    }
}

fn escape(text: &str) -> Parsed<'_, u8> {
    let hex = map_res(take_while_m_n(1, 2, |c: char| c.is_ascii_hexdigit()), |digits| {
        u8::from_str_radix(digits, 16)
    });
    let named = |letter, byte| value(byte, char(letter));
    alt((
        named('n', b'\n'),
        named('t', b'\t'),
        named('r', b'\r'),
        named('\\', b'\\'),
        named('"', b'"'),
        named('/', b'/'),
        preceded(char('x'), hex),
    ))
    .parse(text)
}

/// Quotes CP932 so that [`unescape`] gives back the very same bytes.
pub(super) fn quote(mut bytes: &[u8]) -> String {
    let mut quoted = String::from('"');
    while let Some(&first) = bytes.first() {
        let length =
            if matches!(first, 0x81..=0x9F | 0xE0..=0xFC) { bytes.len().min(2) } else { 1 };
        let (character, rest) = bytes.split_at(length);
        let text = decode_text(character);
        match first {
            b'\n' | b'\t' | b'\r' | b'\\' | b'"' => {
                quoted.extend(char::from(first).escape_default())
            }
            // No editor can show a user-defined character.
            _ if !text.contains(|c: char| c.is_control() || mitama_cp932::is_user_defined(c))
                && encode_text(&text).is_ok_and(|again| again == character) =>
            {
                quoted.push_str(&text)
            }
            _ => quoted.extend(character.iter().map(|byte| format!("\\x{byte:02X}"))),
        }
        bytes = rest;
    }
    quoted + "\""
}

pub(super) fn to_hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

pub(super) fn from_hex(text: &str) -> Option<Vec<u8>> {
    (0..text.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok())
        .collect()
}
