//! What the passes need to know about the shape of an expression.

use mitama_vm::{Expr, Op, Operator};

pub(crate) fn expression(op: &Op) -> Option<&Expr> {
    match op {
        Op::Set { value: expr, .. } | Op::Branch { condition: expr, .. } => Some(expr),
        _ => None,
    }
}

pub(crate) fn written(op: &Op) -> Option<usize> {
    match op {
        Op::Set { variable, .. } | Op::Roll { variable, .. } | Op::Battle { variable, .. } => {
            Some(*variable)
        }
        _ => None,
    }
}

/// The variables in an expression, each once.
pub(crate) fn reads(expr: &Expr) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), vec![expr]);
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::Constant(_) => {}
            Expr::Variable(variable) => found.push(*variable),
            Expr::Binary(_, operands) => pending.extend(operands.iter()),
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

pub(crate) fn can_fault(expr: &Expr) -> bool {
    let Expr::Binary(operator, operands) = expr else { return false };
    let divides = matches!(operator, Operator::Divide | Operator::Remainder);
    divides && !matches!(operands[1], Expr::Constant(divisor) if divisor != 0)
        || operands.iter().any(can_fault)
}

/// A test of one variable against a number: its range, and whether it holds inside that.
pub(crate) fn as_range_test(condition: &Expr) -> Option<(usize, i32, i32, bool)> {
    let (operator, variable, number) = match condition {
        Expr::Variable(variable) => (Operator::NotEqual, *variable, 0),
        Expr::Binary(operator, operands) => match **operands {
            [Expr::Variable(variable), Expr::Constant(number)] => (*operator, variable, number),
            _ => return None,
        },
        Expr::Constant(_) => return None,
    };
    match operator {
        Operator::Equal | Operator::NotEqual => {
            Some((variable, number, number, operator == Operator::Equal))
        }
        Operator::LessOrEqual | Operator::Greater => {
            Some((variable, i32::MIN, number, operator == Operator::LessOrEqual))
        }
        Operator::GreaterOrEqual | Operator::Less => {
            Some((variable, number, i32::MAX, operator == Operator::GreaterOrEqual))
        }
        _ => None,
    }
}

/// The amount that an assignment adds to its own variable, if that is all that it does.
pub(crate) fn as_increment(variable: usize, value: &Expr) -> Option<i32> {
    let Expr::Binary(operator, operands) = value else { return None };
    match (operator, &**operands) {
        (
            Operator::Add,
            &[Expr::Variable(same), Expr::Constant(amount)]
            | &[Expr::Constant(amount), Expr::Variable(same)],
        ) if same == variable => Some(amount),
        (Operator::Subtract, &[Expr::Variable(same), Expr::Constant(amount)])
            if same == variable =>
        {
            Some(amount.wrapping_neg())
        }
        _ => None,
    }
}

/// The value, or `None` for a division by zero. `&&` and `||` stop as soon as they know.
pub(crate) fn evaluate(expr: &Expr, values: &[i32]) -> Option<i32> {
    match expr {
        Expr::Constant(value) => Some(*value),
        Expr::Variable(variable) => Some(values[*variable]),
        Expr::Binary(operator, operands) => match (operator, evaluate(&operands[0], values)?) {
            (Operator::And, 0) => Some(0),
            (Operator::Or, left) if left != 0 => Some(1),
            (_, left) => operator.apply(left, evaluate(&operands[1], values)?),
        },
    }
}

/// How many numbers, variables and operators it has.
pub(crate) fn size(expr: &Expr) -> usize {
    match expr {
        Expr::Binary(_, operands) => 1 + size(&operands[0]) + size(&operands[1]),
        _ => 1,
    }
}

/// `expr` with `value` in the place of a variable. If `expr` is a test, this is its weakest
/// precondition before that assignment.
pub(crate) fn substitute(expr: &Expr, variable: usize, value: &Expr) -> Expr {
    match expr {
        Expr::Variable(same) if *same == variable => value.clone(),
        Expr::Binary(operator, operands) => Expr::Binary(
            *operator,
            Box::new(operands.each_ref().map(|side| substitute(side, variable, value))),
        ),
        other => other.clone(),
    }
}

/// A test as a comparison that holds: its operator and its two sides. Any other value is compared
/// with 0.
pub(crate) fn as_comparison(test: &Expr, holds: bool) -> (Operator, &Expr, &Expr) {
    use Operator::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
    const OPPOSITES: [(Operator, Operator); 3] =
        [(Equal, NotEqual), (Less, GreaterOrEqual), (Greater, LessOrEqual)];
    if let Expr::Binary(operator, operands) = test
        && let Some(&(a, b)) = OPPOSITES.iter().find(|&&(a, b)| *operator == a || *operator == b)
    {
        return (if (*operator == a) == holds { a } else { b }, &operands[0], &operands[1]);
    }
    (if holds { NotEqual } else { Equal }, test, &Expr::Constant(0))
}
