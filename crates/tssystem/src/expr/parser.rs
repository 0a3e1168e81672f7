//! Precedence climbing over tokens.

use super::{
    Assignment, ErrorKind, Expr, ExprError, Formula, MAX_TOKENS, Operator, Token, TokenKind,
};

pub(super) fn parse(tokens: &[Token]) -> Result<Formula, ExprError> {
    if let Some(surplus) = tokens.get(MAX_TOKENS) {
        return Err(ErrorKind::TooManyTokens.at(surplus.offset));
    }
    let mut parser = Parser { tokens, next: 0 };
    let formula = match (parser.peek(), tokens.get(1).map(Token::kind)) {
        (Some(TokenKind::Name), Some(TokenKind::Assign(operator))) => {
            parser.next = 2;
            Formula::Assignment(Assignment {
                name: tokens[0].text().into(),
                operator,
                value: parser.expr(0)?,
            })
        }
        _ => Formula::Condition(parser.expr(0)?),
    };
    match parser.peek() {
        None => Ok(formula),
        Some(_) => Err(parser.expected("an operator or the end")),
    }
}

struct Parser<'a> {
    tokens: &'a [Token],
    next: usize,
}

impl Parser<'_> {
    /// An expression whose operators bind more tightly than `floor`.
    fn expr(&mut self, floor: u8) -> Result<Expr, ExprError> {
        let mut left = self.operand()?;
        while let Some(TokenKind::Operator(operator)) = self.peek()
            && operator.precedence() > floor
        {
            self.next += 1;
            left = Expr::Binary(operator, left.into(), self.expr(operator.precedence())?.into());
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Expr, ExprError> {
        let operand = match self.peek() {
            Some(TokenKind::Name) => Expr::Variable(self.tokens[self.next].text().into()),
            Some(TokenKind::Number(number)) => Expr::Number(number),
            Some(TokenKind::Operator(Operator::Subtract)) => {
                self.next += 1;
                return Ok(Expr::Negate(self.operand()?.into()));
            }
            Some(TokenKind::Open) => {
                self.next += 1;
                let inner = self.expr(0)?;
                if self.peek() != Some(TokenKind::Close) {
                    return Err(self.expected("`)`"));
                }
                inner
            }
            _ => return Err(self.expected("a name or a number")),
        };
        self.next += 1;
        Ok(operand)
    }

    fn peek(&self) -> Option<TokenKind> {
        self.tokens.get(self.next).map(Token::kind)
    }

    fn expected(&self, expected: &'static str) -> ExprError {
        let (found, offset) = match (self.tokens.get(self.next), self.tokens.last()) {
            (Some(token), _) => (format!("`{}`", token.text()), token.offset),
            (None, Some(last)) => (format!("the end after `{}`", last.text()), last.offset),
            (None, None) => ("nothing".into(), 0),
        };
        ErrorKind::Syntax { expected, found }.at(offset)
    }
}
