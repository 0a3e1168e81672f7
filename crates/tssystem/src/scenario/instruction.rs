use super::Opcode;
use crate::decode_text;
use crate::expr::{self, ExprError, Formula};
use mitama_cp932::CharacterTable;
use std::borrow::Cow;

/// One instruction of a [`Scenario`](super::Scenario).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction<'a> {
    /// Its offset from the start of the program.
    pub offset: u32,
    /// What it does.
    pub opcode: Opcode,
    /// Its argument: text, an expression's records, or nothing.
    pub argument: &'a [u8],
    pub(super) characters: &'a CharacterTable,
}

/// The markup around text that has a reading above it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ruby {
    /// `<RB "reading">`
    Start(String),
    /// `</rb>`
    End,
}

impl<'a> Instruction<'a> {
    /// The opcode and the argument's length.
    pub(super) const HEADER_LEN: usize = 8;

    /// The argument as text.
    pub fn text(&self) -> Cow<'a, str> {
        match self.opcode {
            Opcode::TEXT | Opcode::SPEAKER | Opcode::META | Opcode::TITLE => {
                self.characters.decode(self.argument)
            }
            _ => decode_text(self.argument),
        }
    }

    /// The argument as a syntax tree: an assignment for `set`, and otherwise a condition.
    pub fn formula(&self) -> Result<Formula, ExprError> {
        let tokens = expr::decode(self.argument)?;
        match self.opcode {
            Opcode::SET => Formula::assignment(&tokens).map(Formula::Assignment),
            _ => Formula::condition(&tokens).map(Formula::Condition),
        }
    }

    /// The ruby markup that this is, if it is a `meta` with any.
    pub fn ruby(&self) -> Option<Ruby> {
        let text = (self.opcode == Opcode::META).then(|| self.text())?;
        let tag = text.trim().strip_prefix('<')?.strip_suffix('>')?;
        let (name, reading) = tag.split_at(tag.find([' ', '"']).unwrap_or(tag.len()));
        match name.to_ascii_lowercase().as_str() {
            "rb" => Some(Ruby::Start(reading.trim().trim_matches('"').into())),
            "/rb" => Some(Ruby::End),
            _ => None,
        }
    }

    /// The offset just past it.
    pub(crate) fn end(&self) -> u32 {
        self.offset + (Self::HEADER_LEN + self.argument.len()) as u32
    }
}
