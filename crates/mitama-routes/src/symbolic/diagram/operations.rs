//! Makes sets from sets.

use super::{Diagrams, Edge, Operation, Set};
use crate::budget::Limited;
use crate::indices::Level;

impl Diagrams {
    /// The states in which a variable lies in `low..=high`.
    pub fn range(&mut self, level: Level, low: i32, high: i32) -> Limited<Set> {
        self.range_above(level, low, high, Set::ALL)
    }

    /// The states in which the variables, given in order, are all 0.
    pub fn zeros(
        &mut self,
        levels: impl IntoIterator<Item = Level, IntoIter: DoubleEndedIterator>,
    ) -> Limited<Set> {
        levels
            .into_iter()
            .rev()
            .try_fold(Set::ALL, |below, level| self.range_above(level, 0, 0, below))
    }

    pub fn union(&mut self, a: Set, b: Set) -> Limited<Set> {
        self.combine(Operation::Union, a, b)
    }

    /// Unites pairwise, so that many small sets do not each pay for the whole.
    pub fn union_all(&mut self, sets: &[Set]) -> Limited<Set> {
        match sets {
            [] => Ok(Set::EMPTY),
            [only] => Ok(*only),
            _ => {
                let (left, right) = sets.split_at(sets.len() / 2);
                let (left, right) = (self.union_all(left)?, self.union_all(right)?);
                self.union(left, right)
            }
        }
    }

    pub fn intersection(&mut self, a: Set, b: Set) -> Limited<Set> {
        self.combine(Operation::Intersection, a, b)
    }

    pub fn difference(&mut self, a: Set, b: Set) -> Limited<Set> {
        self.combine(Operation::Difference, a, b)
    }

    pub fn restrict(&mut self, set: Set, level: Level, low: i32, high: i32) -> Limited<Set> {
        let range = self.range(level, low, high)?;
        self.intersection(set, range)
    }

    /// Lets the variables, given in order, have any value.
    pub fn forget(&mut self, set: Set, levels: &[Level]) -> Limited<Set> {
        let list = self.zeros(levels.iter().copied())?;
        self.transform(Operation::Forget, set, list)
    }

    /// Gives a variable any value in `low..=high`.
    pub fn assign(&mut self, set: Set, level: Level, low: i32, high: i32) -> Limited<Set> {
        match self.range(level, low, high)? {
            Set::ALL => self.forget(set, &[level]),
            range => self.transform(Operation::Assign, set, range),
        }
    }

    /// Adds to a variable, with wrapping.
    pub fn shift(&mut self, set: Set, level: Level, amount: i32) -> Limited<Set> {
        let amount = self.range(level, amount, amount)?;
        self.transform(Operation::Shift, set, amount)
    }

    /// Forgets all variables but one.
    pub fn project(&mut self, set: Set, level: Level) -> Limited<Set> {
        let variable = self.range(level, 0, 0)?;
        self.transform(Operation::Project, set, variable)
    }

    fn combine(&mut self, operation: Operation, a: Set, b: Set) -> Limited<Set> {
        let (a, b) = if operation == Operation::Difference { (a, b) } else { (a.min(b), a.max(b)) };
        match (operation, a, b) {
            (Operation::Union, Set::EMPTY, _) | (Operation::Intersection, Set::ALL, _) => {
                return Ok(b);
            }
            (Operation::Union, Set::ALL, _) | (_, Set::EMPTY, _) | (_, _, Set::EMPTY) => {
                return Ok(a);
            }
            (Operation::Difference, ..) if a == b || b == Set::ALL => return Ok(Set::EMPTY),
            _ if a == b => return Ok(a),
            _ => {}
        }
        self.remembering((operation, a, b), |this| {
            let (level, mark) = (this.node(a).level.min(this.node(b).level), this.draft.len());
            let (mut i, mut j) = (0, 0);
            loop {
                let (left, right) = (this.edge(a, level, i), this.edge(b, level, j));
                let (last, child) =
                    (left.last.min(right.last), this.combine(operation, left.child, right.child)?);
                this.draw(mark, last, child)?;
                if last == i32::MAX {
                    return Ok(this.finish(level, mark));
                }
                i += u32::from(left.last == last);
                j += u32::from(right.last == last);
            }
        })
    }

    /// Applies an operation at the level of `operand`'s top, and rebuilds what lies above.
    fn transform(&mut self, operation: Operation, set: Set, mut operand: Set) -> Limited<Set> {
        let node = self.node(set);
        while operation == Operation::Forget
            && set > Set::ALL
            && self.node(operand).level < node.level
        {
            operand = self.only_interval(operand).2;
        }
        let level = self.node(operand).level;
        if set == Set::EMPTY || operand == Set::ALL {
            return Ok(set);
        }
        if node.level > level {
            return match operation {
                Operation::Assign => self.intersection(set, operand),
                Operation::Project => Ok(Set::ALL),
                _ => Ok(set),
            };
        }
        self.remembering((operation, set, operand), |this| {
            let (mark, here) = (this.draft.len(), node.level == level);
            if here && operation == Operation::Shift {
                return this.shift_top(set, this.only_interval(operand).0);
            }
            let mut merged = Set::EMPTY;
            let merges = here != (operation == Operation::Project);
            for index in node.start..node.end {
                let Edge { last, child } = this.edges[index as usize];
                let child = match operation {
                    Operation::Project if here => child.min(Set::ALL),
                    Operation::Assign if here => child,
                    _ => this.transform(operation, child, operand)?,
                };
                if merges {
                    this.spend(1)?;
                    merged = this.union(merged, child)?;
                } else {
                    this.draw(mark, last, child)?;
                }
            }
            match operation {
                Operation::Assign if here => this.intersection(merged, operand),
                _ if merges => Ok(merged),
                _ => Ok(this.finish(node.level, mark)),
            }
        })
    }

    fn shift_top(&mut self, set: Set, amount: i32) -> Limited<Set> {
        let mut moved = Vec::new();
        for (low, high, child) in self.intervals(set) {
            let (low, last) = (low.wrapping_add(amount), high.wrapping_add(amount));
            moved.push(Edge { last, child });
            moved.extend((low > last).then_some(Edge { last: i32::MAX, child }));
        }
        moved.sort_by_key(|edge| edge.last);
        let mark = self.draft.len();
        moved.into_iter().try_for_each(|edge| self.draw(mark, edge.last, edge.child))?;
        Ok(self.finish(self.node(set).level, mark))
    }

    fn range_above(&mut self, level: Level, low: i32, high: i32, child: Set) -> Limited<Set> {
        let mark = self.draft.len();
        if low > i32::MIN {
            self.draw(mark, low - 1, Set::EMPTY)?;
        }
        self.draw(mark, high, child)?;
        if high < i32::MAX {
            self.draw(mark, i32::MAX, Set::EMPTY)?;
        }
        Ok(self.finish(level, mark))
    }
}
