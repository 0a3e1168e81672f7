//! Divides a set of states by what an expression comes to.

use super::bounds::Bounds;
use super::diagram::{Diagrams, Set, halves};
use super::variables::Variables;
use super::{Lean, Limited};
use crate::expression::{as_range_test, reads};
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
    pub diagrams: &'a mut Diagrams,
    pub variables: &'a Variables,
    pub lean: Lean,
    /// How many times one set may be halved.
    pub most_cuts: usize,
    /// Cleared when that was not enough.
    pub exact: &'a mut bool,
}

impl Splitter<'_> {
    pub fn by_condition(&mut self, states: Set, condition: &Expr) -> Limited<Sides> {
        if states == Set::EMPTY {
            return Ok(Sides::default());
        }
        if let Some((variable, low, high, inside)) = as_range_test(condition) {
            let range = self.diagrams.range(self.variables.level(variable), low, high)?;
            let (within, outside) = (
                self.diagrams.intersection(states, range)?,
                self.diagrams.difference(states, range)?,
            );
            let (holds, fails) = if inside { (within, outside) } else { (outside, within) };
            return Ok(Sides { holds, fails, faults: Set::EMPTY });
        }
        if let Expr::Binary(operator @ (Operator::And | Operator::Or), operands) = condition {
            let (left, is_and) =
                (self.by_condition(states, &operands[0])?, *operator == Operator::And);
            let mut sides =
                self.by_condition(if is_and { left.holds } else { left.fails }, &operands[1])?;
            let (side, decided) = if is_and {
                (&mut sides.fails, left.fails)
            } else {
                (&mut sides.holds, left.holds)
            };
            *side = self.diagrams.union(*side, decided)?;
            return Ok(Sides { faults: self.diagrams.union(sides.faults, left.faults)?, ..sides });
        }
        let parts = self.bisect(states, condition, Bounds::as_condition)?;
        let [holds, fails, either, faults] = [Some((1, 1)), Some((0, 0)), Some((0, 1)), None]
            .map(|key| parts.get(&key).copied().unwrap_or_default());
        Ok(Sides {
            holds: self.diagrams.union(holds, either)?,
            fails: self.diagrams.union(fails, either)?,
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
        let (mut pending, mut pieces, mut cuts) =
            (VecDeque::from([states]), BTreeMap::<_, Vec<Set>>::new(), 0);
        let cost = size(expr);
        while let Some(piece) = pending.pop_front() {
            self.diagrams.spend(cost)?;
            let hulls = levels
                .iter()
                .map(|&level| self.diagrams.hull(piece, level))
                .collect::<Limited<Vec<_>>>()?;
            let bounds = view(Bounds::of(expr, &|variable| {
                hulls[variables.partition_point(|&other| other < variable)]
            }));
            let widest =
                levels.iter().zip(&hulls).max_by_key(|(_, (low, high))| high.abs_diff(*low));
            match widest.filter(|_| !bounds.is_definite()) {
                None => pieces.entry(bounds.values).or_default().push(piece),
                Some((&level, &(low, high))) if cuts < self.most_cuts => {
                    cuts += 1;
                    for (low, high) in halves((low, high)) {
                        pending.push_back(self.diagrams.restrict(piece, level, low, high)?);
                    }
                }
                Some((&level, &(low, _))) => {
                    *self.exact = false;
                    match self.lean {
                        Lean::TooFew | Lean::Sample(_) => {
                            pending.push_back(self.diagrams.restrict(piece, level, low, low)?)
                        }
                        Lean::TooMany | Lean::Coarse => {
                            pieces.entry(bounds.values).or_default().push(piece);
                            pieces
                                .entry(None)
                                .or_default()
                                .extend(bounds.may_fault.then_some(piece));
                        }
                    }
                }
            }
        }
        pieces
            .into_iter()
            .map(|(outcome, sets)| Ok((outcome, self.diagrams.union_all(&sets)?)))
            .collect()
    }
}

fn size(expr: &Expr) -> usize {
    if let Expr::Binary(_, operands) = expr {
        1 + operands.iter().map(size).sum::<usize>()
    } else {
        1
    }
}
