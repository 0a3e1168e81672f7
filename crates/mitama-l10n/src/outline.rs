//! Follows lines from one version of a script to another.
//!
//! An *outline* is the hashes of a script's lines, in order. A line that is the only one of its text
//! in both versions is itself, wherever it has moved. Equal lines are told apart by a diff, and only
//! where every shortest diff pairs them in the same way.

use crate::id::{Fingerprint, Key};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

/// The most cells in the table of a diff. Past this, every equal line is in doubt.
const MAX_CELLS: usize = 16 << 20;

/// Earlier versions of scripts.
pub(crate) type Outlines = BTreeMap<Fingerprint, Arc<[u64]>>;

/// What has become of a line. The numbers are offsets in the new outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Sure(usize),
    /// It is this line, an equal one, or gone.
    Likely(usize),
    /// It is any equal line, or gone.
    Unknown,
}

impl Fate {
    pub fn doubted(self) -> Self {
        match self {
            Self::Sure(offset) => Self::Likely(offset),
            other => other,
        }
    }
}

/// The fate of each line, by the key that it had.
pub(crate) fn follow_keys(old: &[u64], new: &[u64]) -> FxHashMap<Key, Fate> {
    Key::numbered(old).zip(follow(old, new)).collect()
}

/// For each item of `old`, its likeliest place in `new`, if it is still there. It may have moved.
pub fn pair_lines<T: Hash + Eq>(old: &[T], new: &[T]) -> Vec<Option<usize>> {
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    let [old_hashes, new_hashes] =
        [old, new].map(|lines| Vec::from_iter(lines.iter().map(|line| hasher.hash_one(line))));
    let place = |(line, fate): (&T, Fate)| match fate {
        Fate::Sure(at) | Fate::Likely(at) => (new[at] == *line).then_some(at),
        Fate::Unknown => None,
    };
    old.iter().zip(follow(&old_hashes, &new_hashes)).map(place).collect()
}

/// The fate of each line of `old`.
pub(crate) fn follow(old: &[u64], new: &[u64]) -> Vec<Fate> {
    let [old_offsets, new_offsets] = [old, new].map(offsets);
    let is_anchor = |hash: u64| {
        [&old_offsets, &new_offsets]
            .iter()
            .all(|all| all.get(&hash).is_some_and(|at| at.len() == 1))
    };
    let [before, after] = [old, new].map(|outline| Surroundings::of(outline, is_anchor));
    let [early, late] = extreme_diffs(old, new, |hash| {
        old_offsets.contains_key(&hash) && new_offsets.contains_key(&hash)
    });
    let fate = |(at, &hash): (usize, &u64)| {
        if is_anchor(hash) {
            return Fate::Sure(new_offsets[&hash][0]);
        }
        let by_anchor = after.by_seat.get(&before.seats[at]).copied();
        match late[at] {
            Some(to) if early[at] == Some(to) && !has_rival(hash, (&before, at), (&after, to)) => {
                Fate::Sure(to)
            }
            Some(to) if before.anchors[at] == after.anchors[to] => Fate::Likely(to),
            by_diff => by_anchor.or(by_diff).map_or(Fate::Unknown, Fate::Likely),
        }
    };
    old.iter().enumerate().map(fate).collect()
}

fn offsets(outline: &[u64]) -> FxHashMap<u64, Vec<usize>> {
    let mut offsets = FxHashMap::<u64, Vec<usize>>::default();
    outline.iter().enumerate().for_each(|(at, &hash)| offsets.entry(hash).or_default().push(at));
    offsets
}

/// The hash of the nearest anchor on one side. `None` is the end of the script.
type Anchor = Option<u64>;

/// Where lines stand among the *anchors*: the lines that occur just once in both versions.
struct Surroundings {
    /// Each line's anchors above and below.
    anchors: Vec<[Anchor; 2]>,
    /// Each side, each anchor on that side, and each hash that stands beside it.
    beside: FxHashSet<(usize, Anchor, u64)>,
    /// Each line's anchor above, its hash, and how many equal lines stand between the two.
    seats: Vec<(Anchor, u64, usize)>,
    by_seat: FxHashMap<(Anchor, u64, usize), usize>,
}

impl Surroundings {
    fn of(outline: &[u64], is_anchor: impl Fn(u64) -> bool) -> Self {
        let nearest = |latest: &mut Anchor, &hash: &u64| {
            Some(if is_anchor(hash) { latest.replace(hash) } else { *latest })
        };
        let above = outline.iter().scan(None, nearest);
        let below = Vec::from_iter(outline.iter().rev().scan(None, nearest));
        let anchors = Vec::from_iter(above.zip(below.into_iter().rev()).map(<[Anchor; 2]>::from));

        let (mut beside, mut seats) = (FxHashSet::default(), Vec::new());
        let mut counts = FxHashMap::<_, usize>::default();
        for (&hash, &[above, below]) in outline.iter().zip(&anchors) {
            beside.extend([(0, above, hash), (1, below, hash)]);
            let count = counts.entry((above, hash)).or_default();
            seats.push((above, hash, *count));
            *count += 1;
        }
        let by_seat = seats.iter().copied().zip(0..).collect();
        Self { anchors, beside, seats, by_seat }
    }
}

/// Whether an anchor that one of two paired lines has, and the other lacks, stands beside an equal
/// line. A diff would otherwise keep the equal lines of two scenes that have changed places.
fn has_rival(
    hash: u64,
    (old, from): (&Surroundings, usize),
    (new, to): (&Surroundings, usize),
) -> bool {
    (0..2).any(|side| {
        let (was, is) = (old.anchors[from][side], new.anchors[to][side]);
        was != is
            && (new.beside.contains(&(side, was, hash)) || old.beside.contains(&(side, is, hash)))
    })
}

/// Each old line's partner in the two longest common subsequences that lie furthest apart: the one
/// that pairs with the earliest new lines, and the one that pairs with the latest. All others lie
/// between them, so a pair that both have is in every one.
fn extreme_diffs(
    old: &[u64],
    new: &[u64],
    is_shared: impl Fn(u64) -> bool,
) -> [Vec<Option<usize>>; 2] {
    let shared = |outline: &[u64]| -> (Vec<usize>, Vec<u64>) {
        outline.iter().copied().enumerate().filter(|&(_, hash)| is_shared(hash)).unzip()
    };
    let ((old_offsets, a), (new_offsets, b)) = (shared(old), shared(new));
    let table = Table::wide_enough(&a, &b);
    [true, false].map(|skips_old_first| {
        let mut partners = vec![None; old.len()];
        let (mut i, mut j) = (0, 0);
        while let Some(table) = table.as_ref().filter(|_| i < a.len() && j < b.len()) {
            let [may_skip_old, may_skip_new] =
                [table.get(i + 1, j), table.get(i, j + 1)].map(|rest| rest == table.get(i, j));
            let would_rather_skip = if skips_old_first { may_skip_old } else { may_skip_new };
            if a[i] == b[j] && !would_rather_skip {
                partners[old_offsets[i]] = Some(new_offsets[j]);
                (i, j) = (i + 1, j + 1);
            } else if may_skip_old && (skips_old_first || !may_skip_new) {
                i += 1;
            } else {
                j += 1;
            }
        }
        partners
    })
}

/// The length of the longest common subsequence of `a[i..]` and `b[j..]`, for a band of diagonals
/// that holds every shortest diff, as in Ukkonen's algorithm.
struct Table {
    /// How far `j` may be below `i`.
    reach: usize,
    width: usize,
    lengths: Vec<Option<u32>>,
}

impl Table {
    fn wide_enough(a: &[u64], b: &[u64]) -> Option<Self> {
        let mut slack = 8;
        loop {
            let table = Self::new(a, b, slack)?;
            if a.len().min(b.len()) - table.get(0, 0)? as usize <= slack {
                return Some(table);
            }
            slack *= 2;
        }
    }

    fn new(a: &[u64], b: &[u64], slack: usize) -> Option<Self> {
        let reach = a.len().saturating_sub(b.len()) + slack;
        let width = a.len().abs_diff(b.len()) + 2 * slack + 1;
        let cells = width.checked_mul(a.len() + 1).filter(|&cells| cells <= MAX_CELLS)?;
        let mut table = Self { reach, width, lengths: vec![None; cells] };
        for i in (0..=a.len()).rev() {
            for j in (i.saturating_sub(reach)..(i + width - reach).min(b.len() + 1)).rev() {
                table.lengths[i * width + j + reach - i] = match (a.get(i), b.get(j)) {
                    (Some(x), Some(y)) if x == y => table.get(i + 1, j + 1).map(|rest| rest + 1),
                    (Some(_), Some(_)) => table.get(i + 1, j).max(table.get(i, j + 1)),
                    _ => Some(0),
                };
            }
        }
        Some(table)
    }

    fn get(&self, i: usize, j: usize) -> Option<u32> {
        let diagonal = (j + self.reach).checked_sub(i).filter(|&diagonal| diagonal < self.width)?;
        *self.lengths.get(i * self.width + diagonal)?
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    /// For each line of `old`: its new offset, the same in brackets if that is in doubt, or `?`.
    fn fates(old: &str, new: &str) -> String {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.bytes().map(u64::from)));
        let show = |fate| match fate {
            Fate::Sure(to) => to.to_string(),
            Fate::Likely(to) => format!("({to})"),
            Fate::Unknown => "?".into(),
        };
        Vec::from_iter(follow(&old, &new).into_iter().map(show)).join(" ")
    }

    #[test]
    fn equal_lines_are_sure_only_where_their_neighbours_tell_them_apart() {
        assert_eq!(fates("AxBx", "xAxBx"), "1 2 3 4");
        assert_eq!(fates("AxBx", "ANxBxx"), "0 2 3 (5)");
        assert_eq!(fates("AxBxC", "ABxC"), "0 ? 1 2 3");
        assert_eq!(fates("AxxB", "AxB"), "0 (1) ? 2");
        assert_eq!(fates("AxxBxx", "BxxAxx"), "3 (4) (5) 0 (1) (2)");
    }

    /// Every common subsequence, as pairs of offsets.
    fn all_pairings(a: &[u64], b: &[u64], from: (usize, usize)) -> Vec<Vec<(usize, usize)>> {
        let pairs = (from.0..a.len()).flat_map(|i| (from.1..b.len()).map(move |j| (i, j)));
        let longer = pairs.filter(|&(i, j)| a[i] == b[j]).flat_map(|(i, j)| {
            all_pairings(a, b, (i + 1, j + 1))
                .into_iter()
                .map(move |rest| [vec![(i, j)], rest].concat())
        });
        longer.chain([Vec::new()]).collect()
    }

    proptest! {
        #![proptest_config(Config { failure_persistence: None, rng_seed: RngSeed::Fixed(932), ..Config::default() })]

        #[test]
        fn the_extremes_share_exactly_the_pairs_of_every_longest_subsequence(
            [a, b] in prop::array::uniform2(prop::collection::vec(0..4_u64, 0..9)),
        ) {
            let mut longest = all_pairings(&a, &b, (0, 0));
            let length = longest.iter().map(Vec::len).max().unwrap();
            longest.retain(|pairs| pairs.len() == length);
            let is_forced = |pair: &&(usize, usize)| longest.iter().all(|pairs| pairs.contains(pair));
            let expected = Vec::from_iter(longest[0].iter().filter(is_forced).copied());

            let [early, late] = extreme_diffs(&a, &b, |hash| a.contains(&hash) && b.contains(&hash));
            let shared = (0..a.len()).filter_map(|i| Some((i, early[i].filter(|_| early[i] == late[i])?)));
            prop_assert_eq!(Vec::from_iter(shared), expected);
        }

        #[test]
        fn the_band_gives_the_length_that_the_whole_table_does(
            [a, b] in prop::array::uniform2(prop::collection::vec(0..12_u64, 0..120)),
        ) {
            let whole = Table::new(&a, &b, 120).unwrap();
            prop_assert_eq!(Table::wide_enough(&a, &b).unwrap().get(0, 0), whole.get(0, 0));
        }
    }
}
