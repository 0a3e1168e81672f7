use crate::diagnostic::{diagnostic, is_fatal};
use crate::lexer::{self, without_padding};
use crate::parser::{self, MAX_TOKENS, Tree};
use crate::{Code, Diagnostic, Edit, Encoding, Keyword, Span, Statement, Token, TokenKind};
use crate::{Command, StatementKind, drawn, line_ends};
use mitama_cp932::CharacterTable;
use std::ops::Range;

/// The largest script that is parsed. The whole game's scripts come to under 6 MB.
pub const MAX_SCRIPT_LEN: usize = 64 << 20;

/// A parsed script: its bytes, their text, the statements in it and the diagnostics about it.
#[derive(Clone, Debug)]
pub struct Script {
    bytes: Vec<u8>,
    text: String,
    encoding: Encoding,
    /// It is empty unless the encoding is CP932.
    characters: CharacterTable,
    /// Its lines end in CR, which `text` has as LF.
    pub(crate) has_cr_lines: bool,
    tree: Tree,
}

impl Script {
    /// Parses CP932, or what a byte-order mark announces.
    ///
    /// UTF-8 without a mark would be read as nonsense, so it gets no statements and the diagnostic
    /// [`WrongEncoding`](Code::WrongEncoding). Use [`Script::parse_as`] for it.
    pub fn parse(bytes: impl Into<Vec<u8>>) -> Self {
        let bytes = bytes.into();
        if is_unmarked_utf8(&bytes) {
            let message = "this script was saved as UTF-8, but scripts are CP932 (Shift JIS): \
                           save it as CP932";
            return Self::unreadable(bytes, Code::WrongEncoding, message.into());
        }
        Self::parse_as(bytes, Encoding::CP932)
    }

    /// Parses text in `encoding`, or in what a byte-order mark announces.
    ///
    /// A script that is plainly CP932 and not `encoding` gets no statements and the diagnostic
    /// [`WrongEncoding`](Code::WrongEncoding).
    pub fn parse_as(bytes: impl Into<Vec<u8>>, encoding: Encoding) -> Self {
        Self::read(bytes.into(), encoding, &CharacterTable::default())
    }

    /// Reads the text again as a translated game draws it. Only CP932 has such a table.
    pub fn set_characters(&mut self, characters: &CharacterTable) {
        let is_readable = || self.why_unreadable().is_none();
        if *characters != self.characters && self.encoding == Encoding::CP932 && is_readable() {
            *self = Self::read(std::mem::take(&mut self.bytes), self.encoding, characters);
        }
    }

    pub(crate) fn read(bytes: Vec<u8>, encoding: Encoding, characters: &CharacterTable) -> Self {
        if bytes.len() > MAX_SCRIPT_LEN {
            let message = format!("this script is over the limit of {} MiB", MAX_SCRIPT_LEN >> 20);
            return Self::unreadable(bytes, Code::TooLarge, message);
        }
        let (text, encoding, mut malformed) = encoding.0.decode(&bytes);
        let mut text = text.into_owned();
        let encoding = Encoding(encoding);
        if encoding != Encoding::CP932 && !has_marks(&text) && is_cp932_script(&bytes) {
            let message =
                format!("this script is CP932 (Shift JIS), and makes no sense as {encoding}");
            return Self::unreadable(bytes, Code::WrongEncoding, message);
        }
        let characters =
            if encoding == Encoding::CP932 { characters.clone() } else { Default::default() };
        if malformed && !characters.is_empty() {
            text = characters.untunnel(&bytes).into();
            malformed = text.contains(char::REPLACEMENT_CHARACTER);
        }
        let lone_returns = line_ends::settle(&mut text);
        if !characters.stand_ins().is_empty() {
            text = drawn::with_stand_ins_replaced(&text, &characters);
        }
        let has_cr_lines = lone_returns.as_ref().is_some_and(|returns| returns.end_lines);
        let Some(mut tree) = parser::parse(without_padding(&text)) else {
            let message = format!("this script is over the limit of {MAX_TOKENS} words and marks");
            return Self::unreadable(bytes, Code::TooLarge, message);
        };
        tree.diagnostics.extend(lone_returns.map(|returns| returns.diagnostic));
        if malformed {
            tree.diagnostics.extend(invalid_bytes(&text, encoding));
        }
        tree.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
        Self { bytes, text, encoding, characters, has_cr_lines, tree }
    }

    fn unreadable(bytes: Vec<u8>, code: Code, message: String) -> Self {
        let diagnostics = vec![diagnostic(code, 1, Span::default(), message)];
        Self {
            bytes,
            text: String::new(),
            encoding: Encoding::CP932,
            characters: CharacterTable::default(),
            has_cr_lines: false,
            tree: Tree { diagnostics, ..Tree::default() },
        }
    }

    /// Prints the script: exactly the bytes that were parsed.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The decoded text, which spans refer to. It has no byte-order mark, and has LF where the
    /// script's lines end in CR.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The encoding that the bytes were read in.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The statements, in order.
    pub fn statements(&self) -> &[Statement] {
        &self.tree.statements
    }

    /// Whether it has a command or a menu, which a read-me has not.
    pub fn has_command(&self) -> bool {
        let mut kinds = self.statements().iter().map(|statement| &statement.kind);
        kinds.any(|kind| matches!(kind, StatementKind::Command(_) | StatementKind::Menu(_)))
    }

    /// The names of the scripts that it loads, as it spells them.
    pub fn loaded(&self) -> impl Iterator<Item = &str> {
        self.statements().iter().filter_map(|statement| match statement.command() {
            Some(Command::Load { script }) => Some(script.text.as_str()),
            _ => None,
        })
    }

    /// The problems found, in order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.tree.diagnostics
    }

    /// The tokens, which together make up the whole text.
    pub fn tokens(&self) -> Vec<Token> {
        let body = without_padding(&self.text);
        let mut tokens = lexer::tokens(body, 0);
        if body.len() < self.text.len() {
            let span = Span { start: body.len() as u32, end: self.text.len() as u32 };
            tokens.push(Token { kind: TokenKind::Padding, span });
        }
        tokens
    }

    /// The index of the statement where a jump to `label` lands.
    ///
    /// Without such a label, a command that stands alone on its line serves, as in `JMP END`. The
    /// index is one past the last statement if that line closes a menu at the script's end.
    pub fn resolve(&self, label: &str) -> Option<usize> {
        let bare = || self.tree.bare_commands.get(&Keyword::find(label)?);
        self.tree.labels.get(label).or_else(bare).copied()
    }

    /// Where the text in `span` lies in [`Script::as_bytes`]. This decodes up to that place.
    pub fn byte_range(&self, span: Span) -> Range<usize> {
        let mut in_bytes = self.offset_mapper();
        in_bytes(span.start)..in_bytes(span.end)
    }

    /// What keeps the script from having any statements, if it is too large or in another encoding.
    pub fn why_unreadable(&self) -> Option<&Diagnostic> {
        self.diagnostics().iter().find(|diagnostic| is_fatal(diagnostic.code))
    }

    /// Starts a set of changes.
    pub fn edit(&self) -> Edit<'_> {
        Edit::new(self, &self.characters)
    }

    /// Turns rising offsets in the text into offsets in the bytes, in one pass.
    pub(crate) fn offset_mapper(&self) -> Box<dyn FnMut(u32) -> usize + '_> {
        if self.characters.is_empty() {
            return Box::new(self.encoding.offset_mapper(&self.bytes));
        }
        let mut starts = self.text.char_indices().map(|(start, _)| start).peekable();
        let mut read = 0;
        Box::new(move |offset| {
            while starts.next_if(|&start| start < offset as usize).is_some() {
                read += self.characters.first_len(&self.bytes[read..]);
            }
            read
        })
    }
}

/// Whether a text has any of the marks that commands and messages are written with.
fn has_marks(text: &str) -> bool {
    text.contains(['□', '■', '「'])
}

fn is_cp932_script(bytes: &[u8]) -> bool {
    let text = mitama_cp932::decode(bytes);
    let is_marked =
        |line: &str| line.starts_with(['□', '■']) || line.contains('「') && line.contains('」');
    !text.contains(char::REPLACEMENT_CHARACTER) && text.lines().any(is_marked)
}

/// One diagnostic for each line that holds bytes which did not decode.
fn invalid_bytes(text: &str, encoding: Encoding) -> impl Iterator<Item = Diagnostic> {
    let mut next_line = 0;
    text.split_inclusive('\n').zip(1..).filter_map(move |(content, line)| {
        let line_start = next_line;
        next_line += content.len();
        let start = (line_start + content.find(char::REPLACEMENT_CHARACTER)?) as u32;
        let span = Span { start, end: start + char::REPLACEMENT_CHARACTER.len_utf8() as u32 };
        let message = format!("these bytes are not {encoding} text; they are kept as they are");
        Some(diagnostic(Code::InvalidBytes, line, span, message))
    })
}

fn is_unmarked_utf8(bytes: &[u8]) -> bool {
    encoding_rs::Encoding::for_bom(bytes).is_none()
        && !bytes.is_ascii()
        && str::from_utf8(bytes).is_ok()
}
