//! Finds the longest match that *ends* at each position.
//!
//! Looking backwards makes most positions free. The match that ends here is at most one byte
//! longer than the one that ended a byte ago, so while that one goes on there is nothing to find.
//!
//! One hash chain serves ordinary data. Where it grows long, as in noise over a few byte values, a
//! [`Ladder`] takes over for a while.

use super::ladder::Ladder;
use super::{MAX_DISTANCE, MAX_MATCH, MIN_MATCH, RING};

const HASH_BITS: u32 = 14;

/// The steps along the chain that each byte earns, and the most that can be saved up.
const STEPS_PER_BYTE: usize = 6;
const MOST_STEPS_SAVED: usize = 1 << 15;

/// For how many bytes the ladder is used once those steps are spent.
const LADDER_STINT: usize = 1 << 16;

/// Zeros before the data. They stand for the ring's first contents, and keep comparisons inside
/// the buffer.
const LEAD: usize = 2 * RING;

#[derive(Clone, Copy, Default)]
pub(super) struct Match {
    pub distance: usize,
    pub length: usize,
}

pub(super) struct Matcher {
    data: Vec<u8>,
    /// The index of the last byte seen.
    end: usize,
    current: Match,
    /// For each hash of three bytes, where they last ended, modulo 2³².
    latest: Box<[u32; 1 << HASH_BITS]>,
    /// For each recent position, how far back the three bytes ending there last hashed the same.
    gaps: Box<[u16; 2 * RING]>,
    /// The position by which the steps taken so far will have been earned, times `STEPS_PER_BYTE`.
    debt: usize,
    ladder: Option<Ladder>,
    /// The position at which the ladder's stint ends.
    ladder_until: usize,
}

impl Matcher {
    pub fn new(input: &[u8]) -> Self {
        let mut matcher = Self {
            data: [&[0; LEAD], input].concat(),
            end: LEAD - MAX_MATCH - 1,
            current: Match { distance: 1, length: MAX_MATCH },
            latest: Box::new([0; _]),
            gaps: Box::new([u16::MAX; _]),
            debt: 0,
            ladder: None,
            ladder_until: 0,
        };
        for _ in 0..MAX_MATCH {
            matcher.next_byte();
        }
        matcher
    }

    /// Moves on a byte. The match may reach back into the zeros before the input, and is exact
    /// only when it is long enough to use.
    #[inline]
    pub fn next_byte(&mut self) -> Match {
        self.end += 1;
        let end = self.end;
        let gram = u32::from_le_bytes(self.ending_at(end)) >> 8;
        let latest =
            &mut self.latest[(gram.wrapping_mul(0x9E37_79B1) >> (32 - HASH_BITS)) as usize];
        let gap = (end as u32).wrapping_sub(*latest).clamp(1, u16::MAX.into());
        *latest = end as u32;
        self.gaps[end % (2 * RING)] = gap as u16;

        let Match { distance, length } = self.current;
        let bound = (length + 1).min(MAX_MATCH);
        let goes_on = length >= MIN_MATCH && self.data[end] == self.data[end - distance];
        self.current = match (end < self.ladder_until, goes_on) {
            (false, true) => Match { distance, length: bound },
            (false, false) => self.search_and_pay(bound.max(MIN_MATCH)),
            (true, _) => self.climb(goes_on.then_some(distance), bound.max(MIN_MATCH)),
        };
        self.current
    }

    #[inline]
    fn search_and_pay(&mut self, bound: usize) -> Match {
        let (best, steps) = self.search(bound);
        let earned = self.end * STEPS_PER_BYTE;
        self.debt = self.debt.max(earned) + steps;
        if self.debt > earned + MOST_STEPS_SAVED {
            self.raise_ladder();
        }
        best
    }

    #[cold]
    fn raise_ladder(&mut self) {
        let ladder = self.ladder.get_or_insert_with(Ladder::new);
        for end in self.ladder_until.max(self.end - RING - MAX_MATCH)..=self.end {
            ladder.push(&self.data[..=end]);
        }
        self.ladder_until = self.end + LADDER_STINT;
    }

    #[inline(never)]
    fn climb(&mut self, going_on: Option<usize>, bound: usize) -> Match {
        let end = self.end;
        self.ladder.as_mut().expect("it was raised").push(&self.data[..=end]);
        let at_length = |length| {
            let mut candidates = self.ladder.as_ref()?.candidates(end, length);
            let distance = candidates.find(|&distance| self.common_suffix(distance) >= length)?;
            Some(Match { distance, length })
        };
        (going_on.map(|distance| Match { distance, length: bound }))
            .or_else(|| (MIN_MATCH..=bound).rev().find_map(at_length))
            .unwrap_or(Match { distance: 1, length: MIN_MATCH - 1 })
    }

    /// A better match repeats both the last three bytes and the three where the best so far breaks
    /// off. Either chain holds all candidates, so walking both ends with the shorter. That is what
    /// keeps flat pictures fast, where one of the two is often a run.
    ///
    /// Also gives the number of steps taken.
    #[inline]
    fn search(&self, bound: usize) -> (Match, usize) {
        let end = self.end;
        let further = |from: usize, distance: usize| {
            distance + usize::from(self.gaps[(from - distance) % (2 * RING)])
        };
        let mut best = Match { distance: 1, length: MIN_MATCH - 1 };
        let (mut by_tail, mut by_head, mut head) = (further(end, 0), 0, end);
        let mut steps = 0;
        while by_tail <= MAX_DISTANCE {
            steps += 1;
            let mut distance = by_tail;
            let mut length = self.common_suffix(distance);
            by_tail = further(end, by_tail);
            if length <= best.length && head < end {
                by_head = further(head, by_head);
                if by_head > MAX_DISTANCE {
                    break;
                }
                (distance, length) = (by_head, self.common_suffix(by_head));
            }
            if length > best.length {
                best = Match { distance, length };
                if length >= bound {
                    break;
                }
                (head, by_head) = (end + MIN_MATCH - 1 - length, 0);
            }
        }
        (best, steps)
    }

    #[inline]
    fn common_suffix(&self, distance: usize) -> usize {
        let word = |end| u64::from_le_bytes(self.ending_at(end));
        let mut length = 0;
        while length < MAX_MATCH {
            let difference = word(self.end - length) ^ word(self.end - length - distance);
            length += difference.leading_zeros() as usize / 8;
            if difference != 0 {
                break;
            }
        }
        length.min(MAX_MATCH)
    }

    #[inline]
    fn ending_at<const N: usize>(&self, end: usize) -> [u8; N] {
        *self.data[..=end].last_chunk().expect("the lead is longer than any reach")
    }
}
