use super::{ErrorKind, ExprError, MAX_TOKEN_LEN, MAX_TOKENS, Token, TokenKind};
use crate::decode_text;
use crate::text::before_nul;
use byteorder::{ByteOrder, LE};
use std::collections::BTreeMap;

/// A token as a file holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// The compiler's number for this sort of token. ts-system-tools writes 0 for all.
    pub type_number: u32,
    /// The token's text, a NUL, and whatever the compiler's memory held.
    pub field: [u8; MAX_TOKEN_LEN + 1],
}

impl Record {
    /// The size of a record.
    pub const LEN: usize = 20;

    /// Makes a record with zeros for padding.
    pub fn new(token: &Token, types: &TypeNumbers) -> Result<Self, ExprError> {
        let unknown = || ErrorKind::UnknownType(token.text().into()).at(token.offset);
        let mut record = Self { type_number: types.get(token).ok_or_else(unknown)?, field: [0; _] };
        let text = token.encoded()?;
        record.field[..text.len()].copy_from_slice(&text);
        Ok(record)
    }

    /// Splits an instruction's argument into records.
    pub fn read_all(bytes: &[u8]) -> Result<Vec<Self>, ExprError> {
        let (records, rest) = bytes.as_chunks::<{ Self::LEN }>();
        if !rest.is_empty() {
            return Err(ErrorKind::BadLength(bytes.len()).at(bytes.len() - rest.len()));
        }
        if records.len() > MAX_TOKENS {
            return Err(ErrorKind::TooManyTokens.at(MAX_TOKENS * Self::LEN));
        }
        let read = |bytes: &[u8; Self::LEN]| Self {
            type_number: LE::read_u32(bytes),
            field: std::array::from_fn(|i| bytes[4 + i]),
        };
        Ok(records.iter().map(read).collect())
    }

    /// Joins records into an instruction's argument.
    pub fn write_all(records: &[Self]) -> Vec<u8> {
        records
            .iter()
            .flat_map(|record| record.type_number.to_le_bytes().into_iter().chain(record.field))
            .collect()
    }

    /// The token that the text spells.
    pub fn token(&self) -> Result<Token, ExprError> {
        self.token_at(0)
    }

    pub(super) fn token_at(&self, offset: usize) -> Result<Token, ExprError> {
        let text = before_nul(&self.field);
        if text.len() > MAX_TOKEN_LEN {
            return Err(ErrorKind::TooLong(decode_text(text).into()).at(offset));
        }
        Token::new(&decode_text(text), offset)
    }
}

/// The type numbers of operators, beyond the five that are known: `+`, `>=`, `==`, `=` and `&&`.
///
/// No number is ever guessed. The others come from you, or from a file that uses the operator.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TypeNumbers {
    given: BTreeMap<String, u32>,
}

impl TypeNumbers {
    /// The number that a token is written with.
    pub fn get(&self, token: &Token) -> Option<u32> {
        self.given.get(token.text()).copied().or_else(|| known(token))
    }

    /// Gives an operator a number.
    pub fn set(&mut self, symbol: &str, number: u32) -> Result<(), ExprError> {
        if matches!(Token::new(symbol, 0)?.kind(), TokenKind::Name | TokenKind::Number(_)) {
            return Err(ErrorKind::Syntax {
                expected: "an operator",
                found: format!("`{symbol}`"),
            }
            .at(0));
        }
        self.given.insert(symbol.into(), number);
        Ok(())
    }

    /// Takes the number of an unknown operator from a file. A real number replaces a 0.
    pub fn learn(&mut self, record: &Record) {
        if let Ok(token) = record.token()
            && known(&token).is_none()
            && self.get(&token).is_none_or(|number| number == 0)
        {
            self.given.insert(token.text().into(), record.type_number);
        }
    }

    /// The operators that were set or learnt, and their numbers.
    pub fn iter(&self) -> impl Iterator<Item = (&str, u32)> {
        self.given.iter().map(|(symbol, &number)| (symbol.as_str(), number))
    }
}

fn known(token: &Token) -> Option<u32> {
    Some(match (token.kind(), token.text()) {
        (TokenKind::Name, _) => 0x00,
        (TokenKind::Number(_), _) => 0x01,
        (_, "+") => 0x02,
        (_, ">=") => 0x0A,
        (_, "==") => 0x0C,
        (_, "=") => 0x12,
        (_, "&&") => 0x14,
        _ => return None,
    })
}
