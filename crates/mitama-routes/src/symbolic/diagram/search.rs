//! Looks inside sets.

use super::{Cube, Diagrams, Node, Set};
use crate::budget::Limited;
use crate::indices::Level;
use crate::model::Range;

impl Diagrams {
    /// Whether the set has the state with these values.
    pub fn contains(&self, mut set: Set, value_of: impl Fn(Level) -> i32) -> bool {
        while set > Set::ALL {
            let value = value_of(self.node(set).level);
            set = self
                .intervals(set)
                .find(|interval| value <= interval.1)
                .map_or(Set::EMPTY, |interval| interval.2);
        }
        set == Set::ALL
    }

    /// A range for each of some variables, such that all states within them are in the set. Ranges
    /// near 0 are preferred.
    pub fn first_box(&self, mut set: Set) -> Vec<(Level, Range)> {
        let mut ranges = Vec::new();
        let from_zero = |&(low, high, _): &(i32, i32, Set)| 0.clamp(low, high).unsigned_abs();
        while let Some((low, high, child)) =
            self.intervals(set).filter(|interval| interval.2 != Set::EMPTY).min_by_key(from_zero)
        {
            ranges.push((self.node(set).level, (low, high)));
            set = child;
        }
        ranges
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
}

/// Splits a range of more than one value.
pub(crate) fn halves((low, high): (i32, i32)) -> [(i32, i32); 2] {
    let middle = low.wrapping_add_unsigned(high.abs_diff(low) / 2);
    [(low, middle), (middle + 1, high)]
}
