//! The arguments of `if` and `set`: as text, [`Token`]s, [`Record`]s and a [`Formula`].
//!
//! A file holds one 20-byte record per token, in the order written: a type number, and the token's
//! text in 16 bytes. What follows the text's NUL is leftover memory, which records keep.
//!
//! ```
//! use tssystem::expr::{self, Formula, Record, TypeNumbers};
//!
//! let bytes = expr::encode("love >= 4", &TypeNumbers::default())?;
//! assert_eq!(&bytes[20..40], b"\x0A\0\0\0>=\0\0\0\0\0\0\0\0\0\0\0\0\0\0");
//!
//! let records = Record::read_all(&bytes)?;
//! assert_eq!(Record::write_all(&records), bytes);
//! let formula = Formula::from_tokens(&expr::decode(&bytes)?)?;
//! assert_eq!(formula.to_string(), "love >= 4");
//!
//! let mut variables = tssystem::Variables::default();
//! "love += 2 * 3".parse::<Formula>()?.run(&mut variables)?;
//! assert_eq!(formula.run(&mut variables)?, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod operator;
mod parser;
mod record;
mod token;
mod tree;

pub use error::{DivisionByZero, ErrorKind, ExprError};
pub use operator::Operator;
pub use record::{Record, TypeNumbers};
pub use token::{Token, TokenKind, to_text, tokenize};
pub use tree::{Assignment, Expr, Formula};

/// The most tokens in one expression, which also bounds its nesting.
pub const MAX_TOKENS: usize = 1024;

/// The longest name or number, in bytes of CP932.
pub const MAX_TOKEN_LEN: usize = 15;

/// Turns a well-formed expression into an instruction's argument.
pub fn encode(text: &str, types: &TypeNumbers) -> Result<Vec<u8>, ExprError> {
    let tokens = tokenize(text)?;
    Formula::from_tokens(&tokens)?;
    let records: Result<Vec<_>, _> = tokens.iter().map(|token| Record::new(token, types)).collect();
    Ok(Record::write_all(&records?))
}

/// Reads the tokens of an instruction's argument. Their text decides what they are, not their type.
pub fn decode(bytes: &[u8]) -> Result<Vec<Token>, ExprError> {
    let token = |(index, record): (usize, &Record)| record.token_at(index * Record::LEN);
    Record::read_all(bytes)?.iter().enumerate().map(token).collect()
}
