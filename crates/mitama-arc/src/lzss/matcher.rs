//! Finds the longest match that *ends* at each position.
//!
//! Looking backwards makes most positions free. The match that ends here is at most one byte
//! longer than the one that ended a byte ago, so while that one goes on there is nothing to find.

use super::{MAX_DISTANCE, MAX_MATCH, MIN_MATCH, RING};

const HASH_BITS: u32 = 14;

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
}

impl Matcher {
    pub fn new(input: &[u8]) -> Self {
        let mut matcher = Self {
            data: [&[0; LEAD], input].concat(),
            end: LEAD - MAX_MATCH - 1,
            current: Match { distance: 1, length: MAX_MATCH },
            latest: Box::new([0; _]),
            gaps: Box::new([u16::MAX; _]),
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
        self.current = if length >= MIN_MATCH && self.data[end] == self.data[end - distance] {
            Match { distance, length: bound }
        } else {
            self.search(bound.max(MIN_MATCH))
        };
        self.current
    }

    /// A better match repeats both the last three bytes and the three where the best so far breaks
    /// off. Either chain holds all candidates, so walking both ends with the shorter. That is what
    /// keeps flat pictures fast, where one of the two is often a run.
    #[inline]
    fn search(&self, bound: usize) -> Match {
        let end = self.end;
        let further = |from: usize, distance: usize| {
            distance + usize::from(self.gaps[(from - distance) % (2 * RING)])
        };
        let mut best = Match { distance: 1, length: MIN_MATCH - 1 };
        let (mut by_tail, mut by_head, mut head) = (further(end, 0), 0, end);
        while by_tail <= MAX_DISTANCE {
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
        best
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
