//! Divides a set of states by what an expression comes to.

use super::diagram::{Set, halves};
use super::{Approximation, Flow};
use crate::bounds::{ANY, Bounds};
use crate::budget::Limited;
use crate::expression::{as_range_test, reads, size};
use crate::model::Variables;
use mitama_vm::{Expr, Operator};
use std::collections::{BTreeMap, VecDeque};

/// Sets of states, by the range of the value in them. `None` is a division by zero.
type Parts = BTreeMap<Option<(i32, i32)>, Set>;

#[derive(Clone, Copy, Default)]
pub(super) struct Sides {
    pub holds: Set,
    pub fails: Set,
    pub faults: Set,
}

pub(super) struct Splitter<'a> {
    pub flow: &'a mut Flow,
    pub variables: &'a Variables,
    pub approximation: Approximation,
    /// How many times one set may be halved.
    pub most_cuts: usize,
}

impl Splitter<'_> {
    pub fn by_condition(&mut self, states: Set, condition: &Expr) -> Limited<Sides> {
        if states == Set::EMPTY {
            return Ok(Sides::default());
        }
        if let Some((variable, low, high, inside)) = as_range_test(condition) {
            let level = self.variables.level(variable);
            if !self.flow.slice.contains(level) {
                return Ok(Sides { holds: states, fails: states, faults: Set::EMPTY });
            }
            let range = self.flow.diagrams.range(level, low, high)?;
            let within = self.flow.diagrams.intersection(states, range)?;
            let outside = self.flow.diagrams.difference(states, range)?;
            let (holds, fails) = if inside { (within, outside) } else { (outside, within) };
            return Ok(Sides { holds, fails, faults: Set::EMPTY });
        }
        if let Expr::Binary(operator @ (Operator::And | Operator::Or), operands) = condition {
            let is_and = *operator == Operator::And;
            let left = self.by_condition(states, &operands[0])?;
            let (open, decided) =
                if is_and { (left.holds, left.fails) } else { (left.fails, left.holds) };
            let mut sides = self.by_condition(open, &operands[1])?;
            let side = if is_and { &mut sides.fails } else { &mut sides.holds };
            *side = self.flow.diagrams.union(*side, decided)?;
            return Ok(Sides {
                faults: self.flow.diagrams.union(sides.faults, left.faults)?,
                ..sides
            });
        }
        let parts = self.bisect(states, condition, Bounds::as_condition)?;
        let [holds, fails, either, faults] = [Some((1, 1)), Some((0, 0)), Some((0, 1)), None]
            .map(|key| parts.get(&key).copied().unwrap_or_default());
        Ok(Sides {
            holds: self.flow.diagrams.union(holds, either)?,
            fails: self.flow.diagrams.union(fails, either)?,
            faults,
        })
    }

    pub fn by_value(&mut self, states: Set, expr: &Expr) -> Limited<Parts> {
        self.bisect(states, expr, |bounds| bounds)
    }

    /// Halves the widest variable's range until the outcome is certain in every piece.
    fn bisect(&mut self, states: Set, expr: &Expr, view: fn(Bounds) -> Bounds) -> Limited<Parts> {
        let variables = reads(expr);
        let levels = self.variables.levels_in(expr);
        // With a variable from outside the slice, halving the others seldom settles anything.
        let is_in_slice = levels.iter().all(|&level| self.flow.slice.contains(level));
        let mut cuts_left = if is_in_slice { self.most_cuts } else { 0 };
        let mut pending = VecDeque::from([states]);
        let mut pieces = BTreeMap::<_, Vec<Set>>::new();
        let cost = size(expr);
        while let Some(piece) = pending.pop_front() {
            self.flow.diagrams.spend(cost)?;
            let hull = |&level| {
                if self.flow.slice.contains(level) {
                    self.flow.diagrams.hull(piece, level)
                } else {
                    Ok(ANY)
                }
            };
            let hulls = levels.iter().map(hull).collect::<Limited<Vec<_>>>()?;
            let hull_of = |variable| hulls[variables.partition_point(|&other| other < variable)];
            let bounds = view(Bounds::of(expr, &hull_of));
            let widest =
                levels.iter().zip(&hulls).max_by_key(|(_, (low, high))| high.abs_diff(*low));
            match widest.filter(|_| !bounds.is_definite()) {
                None => pieces.entry(bounds.values).or_default().push(piece),
                Some((&level, &(low, high))) if cuts_left > 0 => {
                    cuts_left -= 1;
                    for (low, high) in halves((low, high)) {
                        pending.push_back(self.flow.diagrams.restrict(piece, level, low, high)?);
                    }
                }
                Some((&level, &(low, _))) if self.approximation == Approximation::Under => {
                    self.flow.exact = false;
                    pending.push_back(self.flow.diagrams.restrict(piece, level, low, low)?);
                }
                Some(_) => {
                    self.flow.exact = false;
                    self.flow.has_true_steps = false;
                    pieces.entry(bounds.values).or_default().push(piece);
                    pieces.entry(None).or_default().extend(bounds.may_fault.then_some(piece));
                }
            }
        }
        pieces
            .into_iter()
            .map(|(outcome, sets)| Ok((outcome, self.flow.diagrams.union_all(&sets)?)))
            .collect()
    }
}
