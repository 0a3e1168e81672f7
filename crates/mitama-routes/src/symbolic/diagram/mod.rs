//! Sets of states, as interval decision diagrams.
//!
//! A node splits one variable's whole range into intervals, each with a child for the variables
//! below it. So a 32-bit counter costs one level, adding to it only moves its intervals, and a roll
//! of a million is one edge. Equal sets are the same node.

mod operations;
mod search;

pub(super) use search::halves;

use crate::budget::{Budget, Limited};
use crate::indices::Level;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;

/// The level of the two sets that test nothing.
const BOTTOM: Level = Level::from_raw_unchecked(u32::MAX);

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
    pub budget: Budget,
}

impl Diagrams {
    pub fn new(budget: Budget) -> Self {
        Self {
            nodes: vec![Node { level: BOTTOM, start: 0, end: 0 }; 2],
            edges: Vec::new(),
            unique: HashTable::new(),
            answers: vec![Default::default(); 1 << 12],
            draft: Vec::new(),
            visited: Vec::new(),
            searches: 0,
            budget,
        }
    }

    pub fn spend(&mut self, work: usize) -> Limited<()> {
        self.budget.spend(work)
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
                if nodes.len() > answers.len() * if answers.len() < 1 << 15 { 1 } else { 8 } {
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
