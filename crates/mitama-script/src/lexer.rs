//! Splits text into lines and tokens. Every byte belongs to exactly one token.

use crate::text::{cue_char, is_blank};
use crate::{Keyword, Span};
use nom::bytes::complete::{take_till1, take_while, take_while1};
use nom::character::complete::{char, satisfy};
use nom::combinator::{all_consuming, recognize, verify};
use nom::multi::many1_count;
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};

/// A piece of a script's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// What it is.
    pub kind: TokenKind,
    /// Where it is.
    pub span: Span,
}

/// The sorts of [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// Spaces that mean nothing.
    Blank,
    /// A line break.
    Newline,
    /// A comment, from its slashes to the end of the line.
    Comment,
    /// `□` or `■`.
    Marker,
    /// A command word, a label or an argument.
    Word,
    /// A speaker's name.
    Speaker,
    /// The `「` that opens a message or an option.
    Open,
    /// The `」` that closes it.
    Close,
    /// Text for the player. Inner quotes are text.
    Text,
    /// `￥`.
    PageBreak,
    /// `（name）`.
    Cue,
    /// End-of-file marks and NULs after the last line.
    Padding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LineKind {
    Blank,
    Comment,
    /// A command if it has a keyword, and otherwise a label.
    Marked(Option<Keyword>),
    Cues,
    Message,
    /// A further line of a message whose quote is still open.
    Continuation,
    /// A line of a menu, which should be an option.
    InMenu,
}

pub(crate) struct Lexer<'a> {
    unread: &'a str,
    offset: u32,
    /// How many quotes are open.
    depth: usize,
    in_menu: bool,
    /// The tokens of the latest line.
    pub tokens: Vec<Token>,
}

type Lexed<'a> = IResult<&'a str, &'a str, ()>;

fn comment(line: &str) -> Lexed<'_> {
    let slash = || satisfy(|c| matches!(c, '/' | '／'));
    recognize((slash(), slash())).parse(line)
}

fn marker(line: &str) -> Lexed<'_> {
    recognize(satisfy(|c| matches!(c, '□' | '■'))).parse(line)
}

fn word(line: &str) -> Lexed<'_> {
    take_till1(is_blank).parse(line)
}

fn cue(text: &str) -> Lexed<'_> {
    let has = |name: &str, class: fn(&char) -> bool| name.chars().any(|c| class(&cue_char(c)));
    let name = take_while1(|c| matches!(cue_char(c), 'A'..='Z' | 'a'..='z' | '0'..='9' | '_'));
    let name = verify(name, |name| {
        has(name, char::is_ascii_alphabetic) && has(name, char::is_ascii_digit)
    });
    recognize(delimited(char('（'), name, char('）'))).parse(text)
}

fn only_cues(line: &str) -> bool {
    all_consuming(many1_count(terminated(cue, take_while(is_blank)))).parse(line).is_ok()
}

/// Whether `line` would be read as anything but narration if it stood alone, without quotes.
pub(crate) fn needs_quotes(line: &str) -> bool {
    line.is_empty()
        || line.trim_matches(is_blank) != line
        || line.contains(['\n', '「'])
        || comment(line).is_ok()
        || marker(line).is_ok()
}

/// The offset of the next `「`, `」`, `￥` or `（`. Most of a script goes through here, so it skips
/// to the quotes' last bytes and the others' first, which few characters share.
fn find_special(text: &str) -> Option<usize> {
    let is_special = |&at: &usize| {
        matches!(text.as_bytes()[..=at], [.., 0xE3, 0x80, 0x8C | 0x8D])
            || matches!(text.as_bytes()[at..], [0xEF, 0xBF, 0xA5, ..] | [0xEF, 0xBC, 0x88, ..])
    };
    let at = memchr::memchr3_iter(0x8C, 0x8D, 0xEF, text.as_bytes()).find(is_special)?;
    Some(if text.is_char_boundary(at) { at } else { at - 2 })
}

/// The text before any padding at its end.
pub(crate) fn without_padding(text: &str) -> &str {
    let body = text.trim_end_matches(['\0', '\x1A', '\r', '\n']).len();
    &text[..text[body..].find(['\0', '\x1A']).map_or(text.len(), |start| body + start)]
}

/// The tokens of `text`, which starts at `offset` and at the start of a statement.
pub(crate) fn tokens(text: &str, offset: u32) -> Vec<Token> {
    let (mut lexer, mut tokens) = (Lexer::new(text, offset), Vec::new());
    while lexer.next_line().is_some() {
        tokens.append(&mut lexer.tokens);
    }
    tokens
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, offset: u32) -> Self {
        Self { unread: text, offset, depth: 0, in_menu: false, tokens: Vec::new() }
    }

    pub fn quote_is_open(&self) -> bool {
        self.depth > 0
    }

    /// Puts the next line's tokens in `self.tokens`.
    pub fn next_line(&mut self) -> Option<LineKind> {
        let length =
            memchr::memchr(b'\n', self.unread.as_bytes()).map_or(self.unread.len(), |at| at + 1);
        let whole;
        (whole, self.unread) = self.unread.split_at(length);
        if whole.is_empty() {
            return None;
        }
        let line = whole.trim_end_matches(['\r', '\n']);
        self.tokens.clear();
        let kind = self.line(line);
        self.push(TokenKind::Newline, whole.len() - line.len());
        Some(kind)
    }

    fn line(&mut self, line: &str) -> LineKind {
        let content = line.trim_start_matches(is_blank);
        let (is_comment, marked) = (comment(content).is_ok(), marker(content));
        if self.quote_is_open() && !is_comment && marked.is_err() {
            self.prose(line, TokenKind::Text);
            return LineKind::Continuation;
        }
        self.blanks(line);
        if content.is_empty() {
            LineKind::Blank
        } else if is_comment {
            self.push(TokenKind::Comment, content.len());
            LineKind::Comment
        } else if let Ok((words, marker)) = marked {
            self.push(TokenKind::Marker, marker.len());
            self.words(words);
            let first = word(words.trim_start_matches(is_blank));
            let keyword = first.ok().and_then(|(_, name)| Keyword::find(name));
            (self.depth, self.in_menu) = (0, keyword.is_some_and(Keyword::opens_menu));
            LineKind::Marked(keyword)
        } else if self.in_menu {
            self.option(content);
            LineKind::InMenu
        } else if only_cues(content) {
            self.prose(content, TokenKind::Blank);
            LineKind::Cues
        } else {
            self.message(content);
            LineKind::Message
        }
    }

    fn message(&mut self, line: &str) {
        let Some((at, _)) = line.char_indices().find(|&(_, character)| character == '「') else {
            return self.prose(line, TokenKind::Text);
        };
        self.prose(&line[..at], TokenKind::Speaker);
        self.push(TokenKind::Open, '「'.len_utf8());
        self.depth = 1;
        self.prose(&line[at + '「'.len_utf8()..], TokenKind::Text);
    }

    fn option(&mut self, line: &str) {
        let Some((text, words)) = line.strip_prefix('「').and_then(|rest| rest.rsplit_once('」'))
        else {
            return self.push(TokenKind::Text, line.len());
        };
        self.push(TokenKind::Open, '「'.len_utf8());
        self.push(TokenKind::Text, text.len());
        self.push(TokenKind::Close, '」'.len_utf8());
        self.words(words);
    }

    fn words(&mut self, mut rest: &str) {
        while let Ok((after, word)) = word(self.blanks(rest)) {
            self.push(TokenKind::Word, word.len());
            rest = after;
        }
    }

    /// Lexes cues, page breaks and the closing quote, and what lies between them as `plain`.
    fn prose(&mut self, mut rest: &str, plain: TokenKind) {
        let mut searched = 0;
        while let Some(found) = find_special(&rest[searched..]) {
            let at = searched + found;
            searched = at + '「'.len_utf8();
            let (kind, length) = match &rest[at..searched] {
                "」" if self.depth == 1 => (TokenKind::Close, searched - at),
                "￥" if plain == TokenKind::Text => (TokenKind::PageBreak, searched - at),
                "（" => match cue(&rest[at..]) {
                    Ok((_, cue)) => (TokenKind::Cue, cue.len()),
                    Err(_) => continue,
                },
                inner => {
                    match inner {
                        "「" if self.quote_is_open() => self.depth += 1,
                        "」" if self.quote_is_open() => self.depth -= 1,
                        _ => {}
                    }
                    continue;
                }
            };
            self.push(plain, at);
            self.push(kind, length);
            self.depth -= usize::from(kind == TokenKind::Close);
            (rest, searched) = (&rest[at + length..], 0);
        }
        // Outside quotes, nobody can see blanks at the end of a line.
        let kept = if self.quote_is_open() { rest } else { rest.trim_end_matches(is_blank) };
        self.push(plain, kept.len());
        self.push(TokenKind::Blank, rest.len() - kept.len());
    }

    fn blanks<'t>(&mut self, text: &'t str) -> &'t str {
        let rest = text.trim_start_matches(is_blank);
        self.push(TokenKind::Blank, text.len() - rest.len());
        rest
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        if length > 0 {
            let span = Span { start: self.offset, end: self.offset + length as u32 };
            self.tokens.push(Token { kind, span });
            self.offset = span.end;
        }
    }
}

#[test]
fn find_special_matches_a_search_by_character() {
    for character in '\0'..='\u{FFFF}' {
        let text = format!("あ{character}");
        assert_eq!(find_special(&text), text.find(['「', '」', '￥', '（']));
    }
}
