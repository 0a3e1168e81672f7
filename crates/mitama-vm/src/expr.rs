/// An integer expression. As a condition, it holds when its value is not 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    /// A number.
    Constant(i32),
    /// An index into [`Program::variables`](crate::Program::variables).
    Variable(usize),
    /// An operator and its two operands.
    Binary(Operator, Box<[Expr; 2]>),
}

/// A binary operator on wrapping 32-bit integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Expr {
    /// The value, or `None` for a division by zero. `&&` and `||` stop as soon as they know.
    pub(crate) fn evaluate(&self, variables: &[i32]) -> Option<i32> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Variable(variable) => Some(variables[*variable]),
            Self::Binary(operator, operands) => {
                match (operator, operands[0].evaluate(variables)?) {
                    (Operator::And, 0) => Some(0),
                    (Operator::Or, left) if left != 0 => Some(1),
                    (_, left) => operator.apply(left, operands[1].evaluate(variables)?),
                }
            }
        }
    }

    /// Writes it as text, given the program's variables.
    pub fn describe(&self, variables: &[String]) -> String {
        match self {
            Self::Constant(value) => value.to_string(),
            Self::Variable(variable) => variables[*variable].clone(),
            Self::Binary(operator, operands) => {
                let [left, right] = operands.each_ref().map(|operand| match operand {
                    Self::Binary(inner, _) if !operator.reads_plainly_around(*inner) => {
                        format!("({})", operand.describe(variables))
                    }
                    _ => operand.describe(variables),
                });
                format!("{left} {} {right}", operator.symbol())
            }
        }
    }
}

impl Operator {
    /// The result, or `None` for a division by zero.
    pub fn apply(self, a: i32, b: i32) -> Option<i32> {
        match self {
            Self::Add => Some(a.wrapping_add(b)),
            Self::Subtract => Some(a.wrapping_sub(b)),
            Self::Multiply => Some(a.wrapping_mul(b)),
            Self::Divide => (b != 0).then(|| a.wrapping_div(b)),
            Self::Remainder => (b != 0).then(|| a.wrapping_rem(b)),
            Self::Or => Some((a != 0 || b != 0).into()),
            Self::And => Some((a != 0 && b != 0).into()),
            Self::Equal => Some((a == b).into()),
            Self::NotEqual => Some((a != b).into()),
            Self::Less => Some((a < b).into()),
            Self::LessOrEqual => Some((a <= b).into()),
            Self::Greater => Some((a > b).into()),
            Self::GreaterOrEqual => Some((a >= b).into()),
        }
    }

    fn symbol(self) -> &'static str {
        ["||", "&&", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"][self as usize]
    }

    fn reads_plainly_around(self, inner: Self) -> bool {
        matches!(self, Self::And | Self::Or)
            && (inner == self || !matches!(inner, Self::And | Self::Or))
    }
}
