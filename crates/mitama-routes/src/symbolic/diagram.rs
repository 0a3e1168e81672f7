//! Sets of states, as interval decision diagrams.
//!
//! A node splits one variable's whole range into intervals, each with a child for the variables
//! below it. So a 32-bit counter costs one level, adding to it only moves its intervals, and a roll
//! of a million is one edge. Equal sets are the same node.

use super::{Exhausted, Limited};
use hashbrown::HashTable;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// A variable's place in the diagrams, from the top.
pub(super) type Level = u32;

/// Values for some variables, in order of level.
pub(super) type Cube = Vec<(Level, i32)>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Set(u32);

impl Set {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self(1);
}

/// The values after the previous edge's, up to and including `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Edge {
    last: i32,
    child: Set,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    level: Level,
    start: u32,
    end: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Operation {
    #[default]
    Union,
    Intersection,
    Difference,
    Forget,
    Assign,
    Shift,
    Project,
    Flatten,
}

type Question = (Operation, Set, Set);

#[derive(Debug)]
pub(super) struct Diagrams {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    unique: HashTable<Set>,
    /// Recent answers. A collision overwrites, and an empty slot says that ∅ ∪ ∅ = ∅.
    answers: Vec<(Question, Set)>,
    /// The edges of the nodes being built, innermost last.
    draft: Vec<Edge>,
    /// For each node, the latest search that is done with it.
    visited: Vec<u32>,
    searches: u32,
    pub budget: u64,
}

impl Diagrams {
    pub fn new() -> Self {
        Self {
            nodes: vec![Node { level: Level::MAX, start: 0, end: 0 }; 2],
            edges: Vec::new(),
            unique: HashTable::new(),
            answers: vec![Default::default(); 1 << 15],
            draft: Vec::new(),
            visited: Vec::new(),
            searches: 0,
            budget: 0,
        }
    }

    pub fn spend(&mut self, work: usize) -> Limited<()> {
        let left = self.budget.checked_sub(work as u64);
        self.budget = left.unwrap_or(0);
        left.map(drop).ok_or(Exhausted)
    }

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

    /// Keeps each variable's values, in any combination with the others'.
    pub fn flatten(&mut self, set: Set) -> Limited<Set> {
        if set <= Set::ALL {
            return Ok(set);
        }
        self.remembering((Operation::Flatten, set, set), |this| {
            let (Node { level, start, end }, mut below) = (this.node(set), Set::EMPTY);
            for index in start..end {
                below = this.union(below, this.edges[index as usize].child)?;
            }
            let (below, mark) = (this.flatten(below)?, this.draft.len());
            for index in start..end {
                let Edge { last, child } = this.edges[index as usize];
                this.draw(mark, last, if child == Set::EMPTY { child } else { below })?;
            }
            Ok(this.finish(level, mark))
        })
    }

    /// A part of `set` with about `most_nodes` nodes, made by narrowing variables that others depend on.
    pub fn thin(&mut self, mut set: Set, most_nodes: usize, dice: &mut Pcg32) -> Limited<Set> {
        loop {
            self.start_search();
            let (mut pending, mut forks, mut nodes) = (vec![set], Vec::new(), 0);
            while let Some(set) = pending.pop() {
                if set > Set::ALL
                    && std::mem::replace(&mut self.visited[set.0 as usize], self.searches)
                        != self.searches
                {
                    let first = pending.len();
                    pending.extend(
                        self.intervals(set)
                            .map(|interval| interval.2)
                            .filter(|&child| child != Set::EMPTY),
                    );
                    forks.extend(
                        pending[first..]
                            .iter()
                            .any(|&child| child != pending[first])
                            .then(|| self.node(set).level),
                    );
                    nodes += 1;
                }
            }
            self.spend(nodes / 4)?;
            if nodes <= most_nodes || forks.is_empty() {
                return Ok(set);
            }
            let level = forks[dice.next_u32() as usize % forks.len()];
            let halves = halves(self.hull(set, level)?);
            let (low, high) = halves[dice.next_u32() as usize % 2];
            set = self.restrict(set, level, low, high)?;
        }
    }

    /// The least and the greatest value that a variable has in a set that is not empty.
    pub fn hull(&mut self, set: Set, level: Level) -> Limited<(i32, i32)> {
        let values = self.project(set, level)?;
        let mut present = self.intervals(values).filter(|interval| interval.2 != Set::EMPTY);
        let (low, high, _) = present.next().unwrap_or((i32::MIN, i32::MAX, Set::ALL));
        Ok((low, present.last().map_or(high, |last| last.1)))
    }

    /// Finds a state of `set` that agrees with `cube`, and gives `cube` with that state's values for
    /// the `wanted` variables added. Values near 0 are preferred.
    pub fn find(&mut self, set: Set, cube: &[(Level, i32)], wanted: &[Level]) -> Option<Cube> {
        self.start_search();
        let deepest = cube.last().map(|&(level, _)| level).max(wanted.iter().copied().max());
        let mut path = Vec::new();
        self.search(set, cube, deepest, &mut path).then(|| {
            let mut cube = cube.to_vec();
            for &level in wanted {
                if let Err(place) = cube.binary_search_by_key(&level, |pair| pair.0) {
                    cube.insert(
                        place,
                        path.iter()
                            .copied()
                            .find(|pair: &(Level, i32)| pair.0 == level)
                            .unwrap_or((level, 0)),
                    );
                }
            }
            cube
        })
    }

    fn start_search(&mut self) {
        self.visited.resize(self.nodes.len(), 0);
        self.searches += 1;
    }

    fn search(
        &mut self,
        set: Set,
        cube: &[(Level, i32)],
        deepest: Option<Level>,
        path: &mut Cube,
    ) -> bool {
        let Node { level, start, end } = self.node(set);
        if Some(level) > deepest {
            return set != Set::EMPTY;
        }
        if self.visited[set.0 as usize] == self.searches {
            return false;
        }
        let cube = &cube[cube.iter().take_while(|pair| pair.0 < level).count()..];
        let fixed = cube.first().filter(|pair| pair.0 == level).map(|pair| pair.1);
        let (start, end, aim) = (start as usize, end as usize, fixed.unwrap_or(0));
        let first = start + self.edges[start..end].partition_point(|edge| edge.last < aim);
        for index in (first..end).chain((start..first).rev()).take(if fixed.is_some() {
            1
        } else {
            usize::MAX
        }) {
            if self.search(self.edges[index].child, cube, deepest, path) {
                let nearest = if index > first {
                    self.edges[index - 1].last + 1
                } else {
                    aim.min(self.edges[index].last)
                };
                path.push((level, nearest));
                return true;
            }
        }
        self.visited[set.0 as usize] = self.searches;
        false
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

    #[inline]
    fn remembering(
        &mut self,
        question: Question,
        work: impl FnOnce(&mut Self) -> Limited<Set>,
    ) -> Limited<Set> {
        let hash = FxBuildHasher.hash_one(question) as usize;
        let (asked, answer) = self.answers[hash & (self.answers.len() - 1)];
        if asked == question {
            return Ok(answer);
        }
        let answer = work(self)?;
        let slot = hash & (self.answers.len() - 1);
        self.answers[slot] = (question, answer);
        Ok(answer)
    }

    /// Adds an edge to the node whose edges start at `mark`.
    #[inline]
    fn draw(&mut self, mark: usize, last: i32, child: Set) -> Limited<()> {
        match self.draft[mark..].last_mut() {
            Some(previous) if previous.child == child => previous.last = last,
            _ => self.draft.push(Edge { last, child }),
        }
        self.spend(1)
    }

    fn finish(&mut self, level: Level, mark: usize) -> Set {
        let Self { nodes, edges, unique, draft, answers, .. } = self;
        let contents = |set: &Set| {
            let Node { level, start, end } = nodes[set.0 as usize];
            (level, &edges[start as usize..end as usize])
        };
        let wanted = (level, &draft[mark..]);
        let set = if let [only] = wanted.1 {
            only.child
        } else {
            let fresh = Set(nodes.len() as u32);
            let entry = unique.entry(
                FxBuildHasher.hash_one(wanted),
                |set| contents(set) == wanted,
                |set| FxBuildHasher.hash_one(contents(set)),
            );
            let set = *entry.or_insert(fresh).get();
            if set == fresh {
                nodes.push(Node {
                    level,
                    start: edges.len() as u32,
                    end: (edges.len() + wanted.1.len()) as u32,
                });
                edges.extend_from_slice(wanted.1);
                if nodes.len() > 8 * answers.len() {
                    answers.extend_from_within(..);
                }
            }
            set
        };
        draft.truncate(mark);
        set
    }

    fn node(&self, set: Set) -> Node {
        self.nodes[set.0 as usize]
    }

    /// An edge of `set` as seen from `level`, where a set that starts lower has just one.
    #[inline]
    fn edge(&self, set: Set, level: Level, index: u32) -> Edge {
        let node = self.node(set);
        if node.level == level {
            self.edges[(node.start + index) as usize]
        } else {
            Edge { last: i32::MAX, child: set }
        }
    }

    fn intervals(&self, set: Set) -> impl Iterator<Item = (i32, i32, Set)> {
        let Node { start, end, .. } = self.node(set);
        self.edges[start as usize..end as usize].iter().scan(i32::MIN, |low, edge| {
            Some((std::mem::replace(low, edge.last.wrapping_add(1)), edge.last, edge.child))
        })
    }

    fn only_interval(&self, set: Set) -> (i32, i32, Set) {
        self.intervals(set)
            .find(|interval| interval.2 != Set::EMPTY)
            .expect("an operand is not empty")
    }
}

/// Splits a range of more than one value.
pub(super) fn halves((low, high): (i32, i32)) -> [(i32, i32); 2] {
    let middle = low.wrapping_add_unsigned(high.abs_diff(low) / 2);
    [(low, middle), (middle + 1, high)]
}
