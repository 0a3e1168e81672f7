use super::{DivisionByZero, ErrorKind, ExprError, Operator, Token, parser, tokenize};
use crate::Variables;
use std::fmt;
use std::str::FromStr;

/// Something with a value. As a condition, it holds when that is not 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    /// `4`
    Number(i32),
    /// `love`
    Variable(String),
    /// `- love`
    Negate(Box<Expr>),
    /// `love + 4`
    Binary(Operator, Box<Expr>, Box<Expr>),
}

/// `name = value`, or `name += value` and its like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// The variable that is set.
    pub name: String,
    /// The operator before the `=`, if any.
    pub operator: Option<Operator>,
    /// The right-hand side.
    pub value: Expr,
}

/// A whole argument. It parses from text, and displays as text with the parentheses that it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// What `if` takes.
    Condition(Expr),
    /// What `set` takes.
    Assignment(Assignment),
}

impl Formula {
    /// Parses tokens.
    pub fn from_tokens(tokens: &[Token]) -> Result<Self, ExprError> {
        parser::parse(tokens)
    }

    /// Parses the tokens of an `if`.
    pub fn condition(tokens: &[Token]) -> Result<Expr, ExprError> {
        match Self::from_tokens(tokens)? {
            Self::Condition(condition) => Ok(condition),
            Self::Assignment(_) => Err(ErrorKind::ExpectedCondition.at(tokens[1].offset)),
        }
    }

    /// Parses the tokens of a `set`.
    pub fn assignment(tokens: &[Token]) -> Result<Assignment, ExprError> {
        match Self::from_tokens(tokens)? {
            Self::Assignment(assignment) => Ok(assignment),
            Self::Condition(_) => Err(ErrorKind::ExpectedAssignment.at(tokens[0].offset)),
        }
    }

    /// The tokens that spell it. This fails only for a tree built with a name that is no token.
    pub fn to_tokens(&self) -> Result<Vec<Token>, ExprError> {
        tokenize(&self.to_string())
    }

    /// Gives a condition's value, or makes an assignment and gives the value assigned.
    pub fn run(&self, variables: &mut Variables) -> Result<i32, DivisionByZero> {
        match self {
            Self::Condition(condition) => condition.evaluate(variables),
            Self::Assignment(Assignment { name, operator, value }) => {
                let value = value.evaluate(variables)?;
                let value = operator
                    .map_or(Ok(value), |operator| operator.apply(variables.get(name), value))?;
                variables.set(name, value);
                Ok(value)
            }
        }
    }
}

impl Expr {
    /// The value. As in C, `&&` and `||` skip their right side when the left decides.
    pub fn evaluate(&self, variables: &Variables) -> Result<i32, DivisionByZero> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Variable(name) => Ok(variables.get(name)),
            Self::Negate(operand) => Ok(operand.evaluate(variables)?.wrapping_neg()),
            Self::Binary(operator, left, right) => match (operator, left.evaluate(variables)?) {
                (Operator::And, 0) => Ok(0),
                (Operator::Or, left) if left != 0 => Ok(1),
                (_, left) => operator.apply(left, right.evaluate(variables)?),
            },
        }
    }

    /// Writes an operand in a place that binds at least as tightly as `context`.
    fn write(&self, f: &mut fmt::Formatter<'_>, context: u8) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Variable(name) => f.write_str(name),
            Self::Negate(operand) => f.write_str("- ").and_then(|()| operand.write(f, u8::MAX)),
            Self::Binary(operator, ..) if operator.precedence() < context => {
                write!(f, "( {self} )")
            }
            Self::Binary(operator, left, right) => {
                left.write(f, operator.precedence())?;
                write!(f, " {} ", operator.symbol())?;
                right.write(f, operator.precedence() + 1)
            }
        }
    }
}

impl FromStr for Formula {
    type Err = ExprError;

    fn from_str(text: &str) -> Result<Self, ExprError> {
        Self::from_tokens(&tokenize(text)?)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Condition(condition) => condition.fmt(f),
            Self::Assignment(Assignment { name, operator, value }) => {
                write!(f, "{name} {}= {value}", operator.map_or("", Operator::symbol))
            }
        }
    }
}
