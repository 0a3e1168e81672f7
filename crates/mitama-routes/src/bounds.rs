//! Interval arithmetic: what an expression can come to while its variables stay in their ranges.

use mitama_vm::{Expr, Operator};

/// Holds at least every outcome, and exactly the outcome when every variable has one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    /// The least and the greatest value, or `None` if it always divides by zero.
    pub values: Option<(i32, i32)>,
    pub may_fault: bool,
}

pub(crate) const ANY: (i32, i32) = (i32::MIN, i32::MAX);

impl Bounds {
    pub fn of(expr: &Expr, range_of: &impl Fn(usize) -> (i32, i32)) -> Self {
        let (operator, operands) = match expr {
            Expr::Constant(value) => {
                return Self { values: Some((*value, *value)), may_fault: false };
            }
            Expr::Variable(variable) => {
                return Self { values: Some(range_of(*variable)), may_fault: false };
            }
            Expr::Binary(operator, operands) => (*operator, operands),
        };
        let left = Self::of(&operands[0], range_of);
        let Some(a) = left.values else { return left };
        let right = Self::of(&operands[1], range_of);
        let may_fault = left.may_fault || right.may_fault;
        if matches!(operator, Operator::And | Operator::Or) {
            let decisive = i32::from(operator == Operator::Or);
            return match (truth(a), right.values.map(truth)) {
                (sure, _) if sure == (decisive, decisive) => Self { values: Some(sure), ..left },
                ((0, 1), None) => Self { values: Some((decisive, decisive)), may_fault },
                ((0, 1), Some((low, high))) => {
                    Self { values: Some((low.min(decisive), high.max(decisive))), may_fault }
                }
                (_, values) => Self { values, may_fault },
            };
        }
        let Some(b) = right.values else { return right };
        let divides = matches!(operator, Operator::Divide | Operator::Remainder);
        let values = (!divides || b != (0, 0)).then(|| apply(operator, a, b));
        Self { values, may_fault: may_fault || divides && b.0 <= 0 && 0 <= b.1 }
    }

    /// The same, with every value that is not 0 as 1.
    pub fn as_condition(self) -> Self {
        Self { values: self.values.map(truth), ..self }
    }

    pub fn is_definite(self) -> bool {
        self.values.is_none_or(|(low, high)| low == high && !self.may_fault)
    }
}

fn truth((low, high): (i32, i32)) -> (i32, i32) {
    (i32::from(low > 0 || high < 0), i32::from((low, high) != (0, 0)))
}

fn apply(operator: Operator, a: (i32, i32), b: (i32, i32)) -> (i32, i32) {
    if a.0 == a.1 && b.0 == b.1 {
        return operator.apply(a.0, b.0).map_or(ANY, |value| (value, value));
    }
    // These operators are monotonic in each operand, so their extremes lie at the corners.
    let corners = |exact: &dyn Fn(i32, i32) -> i64| {
        let mut values = [exact(a.0, b.0), exact(a.0, b.1), exact(a.1, b.0), exact(a.1, b.1)];
        values.sort_unstable();
        let (low, high) = (values[0] as i32, values[3] as i32);
        // Both ends may wrap, so long as they wrap together.
        if i64::from(high) - i64::from(low) == values[3].saturating_sub(values[0]) {
            (low, high)
        } else {
            ANY
        }
    };
    let apart = a.1 < b.0 || b.1 < a.0;
    match operator {
        Operator::Add => corners(&|a, b| i64::from(a) + i64::from(b)),
        Operator::Subtract => corners(&|a, b| i64::from(a) - i64::from(b)),
        Operator::Multiply => corners(&|a, b| i64::from(a) * i64::from(b)),
        Operator::Divide if b.0 > 0 || b.1 < 0 => corners(&|a, b| i64::from(a) / i64::from(b)),
        Operator::Remainder
            if b.0 == b.1 && i64::from(a.0) / i64::from(b.0) == i64::from(a.1) / i64::from(b.0) =>
        {
            (a.0.wrapping_rem(b.0), a.1.wrapping_rem(b.0))
        }
        Operator::Remainder => {
            let largest = (b.0.unsigned_abs().max(b.1.unsigned_abs()) - 1).cast_signed();
            (a.0.clamp(-largest, 0), a.1.clamp(0, largest))
        }
        Operator::Equal => (0, i32::from(!apart)),
        Operator::NotEqual => (i32::from(apart), 1),
        Operator::Less | Operator::LessOrEqual | Operator::Greater | Operator::GreaterOrEqual => {
            corners(&|a, b| operator.apply(a, b).map_or(0, i64::from))
        }
        Operator::Divide | Operator::And | Operator::Or => ANY,
    }
}

#[test]
fn bounds_hold_every_value_even_where_it_wraps() {
    use Operator::*;
    let points = [i32::MIN, i32::MIN + 1, -7, -1, 0, 1, 2, 5, 6, 1 << 30, i32::MAX];
    let ranges: Vec<&[i32]> = (1..4).flat_map(|length| points.windows(length)).collect();
    for operator in [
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
    ] {
        let expr = Expr::Binary(operator, Box::new([Expr::Variable(0), Expr::Variable(1)]));
        for pair in ranges.iter().flat_map(|&a| ranges.iter().map(move |&b| [a, b])) {
            let bounds =
                Bounds::of(&expr, &|variable| (pair[variable][0], *pair[variable].last().unwrap()));
            for outcome in
                pair[0].iter().flat_map(|&a| pair[1].iter().map(move |&b| operator.apply(a, b)))
            {
                let held = outcome.map_or(bounds.may_fault, |value| {
                    bounds.values.is_some_and(|(low, high)| low <= value && value <= high)
                });
                assert!(held, "{operator:?} {pair:?}");
            }
        }
    }
}
