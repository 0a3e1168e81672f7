use super::{ErrorKind, ExprError, MAX_TOKEN_LEN, MAX_TOKENS, Operator};
use crate::encode_text;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of};
use nom::combinator::{cond, opt, peek, recognize};
use nom::{IResult, Parser};

/// A name, a number or an operator. Two tokens are equal when their texts are.
#[derive(Clone, Debug, Eq)]
pub struct Token {
    text: String,
    kind: TokenKind,
    pub(super) offset: usize,
}

/// The sorts of [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// A variable.
    Name,
    /// A decimal number.
    Number(i32),
    /// A binary operator. `-` also negates.
    Operator(Operator),
    /// `=`, or `+=` and its like.
    Assign(Option<Operator>),
    /// `(`
    Open,
    /// `)`
    Close,
}

impl Token {
    pub(super) fn new(text: &str, offset: usize) -> Result<Self, ExprError> {
        let kind = classify(text).ok_or_else(|| ErrorKind::BadToken(excerpt(text)).at(offset))?;
        Ok(Self { text: text.into(), kind, offset })
    }

    /// The token as written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What it is.
    pub fn kind(&self) -> TokenKind {
        self.kind
    }

    pub(super) fn encoded(&self) -> Result<Vec<u8>, ExprError> {
        match encode_text(&self.text) {
            Ok(bytes) if bytes.len() <= MAX_TOKEN_LEN => Ok(bytes),
            Ok(_) => Err(ErrorKind::TooLong(excerpt(&self.text)).at(self.offset)),
            Err(error) => Err(ErrorKind::Unencodable(error).at(self.offset)),
        }
    }
}

impl PartialEq for Token {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

fn excerpt(text: &str) -> String {
    text.chars().take(40).collect()
}

fn in_word(character: char) -> bool {
    character == '_' || character.is_alphanumeric()
}

fn classify(text: &str) -> Option<TokenKind> {
    let compound =
        text.strip_suffix('=').filter(|symbol| ["+", "-", "*", "/", "%"].contains(symbol));
    Some(match text {
        "" => return None,
        "(" => TokenKind::Open,
        ")" => TokenKind::Close,
        "=" => TokenKind::Assign(None),
        _ if compound.is_some() => TokenKind::Assign(compound.and_then(Operator::from_symbol)),
        _ if text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) => {
            TokenKind::Number(text.parse().ok()?)
        }
        _ if text.chars().all(in_word) => TokenKind::Name,
        _ => TokenKind::Operator(Operator::from_symbol(text)?),
    })
}

/// Where a value is due, `-5` is one token. Elsewhere, and with a space, `-` is an operator.
fn lexeme(text: &str, value_due: bool) -> IResult<&str, &str, ()> {
    let sign = cond(value_due, opt((char('-'), peek(digit1))));
    let with_equals = recognize((one_of("+-*/%<>=!"), char('=')));
    alt((
        recognize((sign, take_while1(in_word))),
        tag("&&"),
        tag("||"),
        with_equals,
        recognize(anychar),
    ))
    .parse(text)
}

/// Splits text into tokens, each of which fits a record. Spaces between them are optional.
pub fn tokenize(text: &str) -> Result<Vec<Token>, ExprError> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    let mut value_due = true;
    while let Ok((after, lexeme)) = lexeme(rest, value_due) {
        let token = Token::new(lexeme, text.len() - rest.len())?;
        token.encoded()?;
        if tokens.len() == MAX_TOKENS {
            return Err(ErrorKind::TooManyTokens.at(token.offset));
        }
        value_due =
            !matches!(token.kind, TokenKind::Name | TokenKind::Number(_) | TokenKind::Close);
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(tokens)
}

/// Joins tokens with spaces, as listings show them.
pub fn to_text(tokens: &[Token]) -> String {
    tokens.iter().map(Token::text).collect::<Vec<_>>().join(" ")
}
