//! Relational bounds, by Farkas' lemma: if some inequalities hold, so does their sum. Six counters
//! that must each reach 16 add up to 96, and that cannot happen if 90 days add 1 each.

use crate::expression::{as_comparison, as_increment};
use crate::model::{Fact, Model, Range};
use crate::symbolic::Sum;
use mitama_vm::{Expr, Op, Operator};
use std::collections::BTreeMap;

/// With more inequalities than this, pairs of them are not tried.
const MOST_PAIRED: usize = 32;

/// Larger weights and numbers are not reasoned about, so that nothing here can overflow.
const LARGEST_WEIGHT: i64 = 1 << 16;

/// A sum of weighted variables and a number, in whole numbers that do not wrap.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Linear {
    weights: BTreeMap<usize, i64>,
    pub constant: i64,
}

impl Linear {
    fn of(expr: &Expr) -> Option<Self> {
        let (operator, [left, right]) = match expr {
            Expr::Constant(value) => {
                return Some(Self { constant: (*value).into(), ..Self::default() });
            }
            Expr::Variable(variable) => {
                return Some(Self { weights: [(*variable, 1)].into(), constant: 0 });
            }
            Expr::Binary(operator, operands) => {
                (operator, [Self::of(&operands[0])?, Self::of(&operands[1])?])
            }
        };
        match operator {
            Operator::Add => left.plus(&right, 1),
            Operator::Subtract => left.plus(&right, -1),
            Operator::Multiply if left.weights.is_empty() => {
                Self::default().plus(&right, left.constant)
            }
            Operator::Multiply if right.weights.is_empty() => {
                Self::default().plus(&left, right.constant)
            }
            _ => None,
        }
    }

    fn plus(mut self, other: &Self, times: i64) -> Option<Self> {
        for (&variable, &weight) in &other.weights {
            let sum = self.weights.entry(variable).or_default();
            *sum = sum
                .checked_add(weight.checked_mul(times)?)
                .filter(|sum| sum.abs() <= LARGEST_WEIGHT)?;
        }
        self.weights.retain(|_, weight| *weight != 0);
        self.constant = self.constant.checked_add(other.constant.checked_mul(times)?)?;
        Some(self)
    }

    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.weights.keys().copied()
    }

    /// Whether its value fits 32 bits while each variable stays in its range, so that the machine's
    /// wrapping arithmetic gives the same.
    pub fn cannot_wrap(&self, range_of: impl Fn(usize) -> Range) -> bool {
        let largest = |(&variable, weight): (&usize, &i64)| {
            let (low, high) = range_of(variable);
            i128::from(weight.abs()) * i128::from(low.unsigned_abs().max(high.unsigned_abs()))
        };
        self.weights.iter().map(largest).sum::<i128>() + i128::from(self.constant).abs()
            <= i32::MAX.into()
    }

    /// Its variables as a ghost variable, unless only some of them outlive a play-through.
    pub fn as_sum(&self, model: &Model<'_>) -> Option<Sum> {
        let is_global = |variable| model.blocks.program.is_global(variable);
        let first = is_global(self.variables().next()?);
        let terms =
            self.weights.iter().map(|(&variable, &weight)| (variable, weight as i32)).collect();
        self.variables()
            .all(|variable| is_global(variable) == first)
            .then_some(Sum { terms, is_global: first })
    }
}

/// A claim that `form` is 0 or more. It follows from the facts if none of `sides` can wrap.
#[derive(Clone, Debug)]
pub(super) struct Inequality {
    pub form: Linear,
    pub sides: Vec<Linear>,
}

impl Inequality {
    fn of(fact: &Fact<'_>) -> Vec<Self> {
        let (operator, left, right) = as_comparison(fact.test, fact.holds);
        let (Some(a), Some(b)) = (Linear::of(left), Linear::of(right)) else { return Vec::new() };
        let computed = [(left, &a), (right, &b)]
            .into_iter()
            .filter(|(side, _)| matches!(side, Expr::Binary(..)));
        let sides: Vec<Linear> = computed.map(|(_, form)| form.clone()).collect();
        let exceeds = |larger: &Linear, smaller: &Linear, by: i64| {
            let mut form = larger.clone().plus(smaller, -1)?;
            form.constant = form.constant.checked_sub(by)?;
            Some(Self { form, sides: sides.clone() })
        };
        let found = match operator {
            Operator::Greater => [exceeds(&a, &b, 1), None],
            Operator::GreaterOrEqual => [exceeds(&a, &b, 0), None],
            Operator::Less => [exceeds(&b, &a, 1), None],
            Operator::LessOrEqual => [exceeds(&b, &a, 0), None],
            Operator::Equal => [exceeds(&a, &b, 0), exceeds(&b, &a, 0)],
            _ => [None, None],
        };
        found.into_iter().flatten().collect()
    }

    fn sum<'a>(parts: impl IntoIterator<Item = (&'a Self, i64)>) -> Option<Self> {
        let mut sum = Self { form: Linear::default(), sides: Vec::new() };
        for (part, times) in parts {
            sum.form = sum.form.plus(&part.form, times)?;
            sum.sides.extend_from_slice(&part.sides);
        }
        Some(sum)
    }

    /// Whether it is false whatever the variables are, as the sum of `a > b` and `b > a` is.
    pub fn is_absurd(&self) -> bool {
        self.form.weights.is_empty() && self.form.constant < 0
    }
}

/// Sums of the facts that may show them to be impossible, the most promising first.
pub(super) fn consequences(model: &Model<'_>, facts: &[Fact<'_>]) -> Vec<Inequality> {
    let all: Vec<Inequality> = facts.iter().flat_map(Inequality::of).collect();
    let once = |part| (part, 1);
    let paired = &all[..all.len().min(MOST_PAIRED)];
    let pairs = paired
        .iter()
        .enumerate()
        .flat_map(|(index, a)| paired[..index].iter().map(move |b| [a, b]));
    let cycle = Inequality::sum(all.iter().filter(|part| part.form.weights.len() > 1).map(once));
    let absurd = pairs
        .filter_map(|pair| Inequality::sum(pair.map(once)))
        .chain(cycle)
        .filter(Inequality::is_absurd);

    // Lower bounds on counters, each of which takes time from the others.
    let is_lower_bound = |part: &&Inequality| {
        part.form.constant < 0
            && part
                .form
                .weights
                .iter()
                .all(|(&variable, &weight)| weight > 0 && largest_step(model, variable) > 0)
    };
    let single: Vec<&Inequality> =
        all.iter().filter(is_lower_bound).filter(|part| part.form.weights.len() == 1).collect();
    let step_of = |part: &Inequality| {
        part.form.variables().map(|variable| largest_step(model, variable)).max().unwrap_or(1)
    };
    let common = single.iter().map(|part| step_of(part)).try_fold(1, least_common_multiple);
    let by_time = common.and_then(|common| {
        Inequality::sum(single.iter().map(|&part| (part, common / step_of(part))))
    });
    let sums = [Inequality::sum(single.iter().copied().map(once)), by_time];

    let mut found: Vec<Inequality> = absurd.take(1).collect();
    let others = sums
        .into_iter()
        .flatten()
        .chain(all.iter().cloned())
        .chain(Inequality::sum(all.iter().map(once)));
    for sum in others.filter(|sum| sum.form.weights.len() > 1) {
        found.extend(found.iter().all(|other| other.form != sum.form).then_some(sum));
    }
    found
}

/// The most that one assignment adds to a variable.
fn largest_step(model: &Model<'_>, variable: usize) -> i64 {
    let step = |&block| match model.blocks.op(block) {
        Op::Set { value, .. } => as_increment(variable, value),
        _ => None,
    };
    model.variables.writers[variable].iter().filter_map(step).max().unwrap_or(0).into()
}

fn least_common_multiple(a: i64, b: i64) -> Option<i64> {
    (1..=b.min(LARGEST_WEIGHT))
        .map(|times| a * times)
        .take_while(|&multiple| multiple <= LARGEST_WEIGHT)
        .find(|multiple| multiple % b == 0)
}
