//! A hash chain for every length of match. Keeping sixteen of them is slower than the matcher's
//! one on ordinary data, but a search then takes a step or two whatever the data is.

use super::{MAX_DISTANCE, MAX_MATCH, MIN_MATCH, RING};

const LENGTHS: usize = MAX_MATCH - MIN_MATCH + 1;
const HASH_BITS: u32 = 13;
const MULTIPLIER: u32 = 0x9E37_79B1;

pub(super) struct Ladder {
    /// The hash of the last byte, of the last two, and so on.
    hashes: [u32; MAX_MATCH],
    /// For each length and hash, where such bytes last ended, modulo 2³².
    latest: Vec<[u32; 1 << HASH_BITS]>,
    /// For each recent position and length, how far back the same hash last ended.
    gaps: Vec<[u16; LENGTHS]>,
}

impl Ladder {
    pub fn new() -> Self {
        Self { hashes: [0; _], latest: vec![[0; _]; LENGTHS], gaps: vec![[0; _]; RING] }
    }

    /// Takes in the byte at `end`. A search is sound once a whole window has been taken in.
    #[inline]
    pub fn push(&mut self, byte: u8, end: usize) {
        let shorter = |length: usize| length.checked_sub(1).map_or(1, |length| self.hashes[length]);
        self.hashes = std::array::from_fn(|length| {
            (shorter(length) ^ u32::from(byte)).wrapping_mul(MULTIPLIER)
        });
        let rungs = self.latest.iter_mut().zip(&self.hashes[MIN_MATCH - 1..]);
        for (gap, (latest, hash)) in self.gaps[end % RING].iter_mut().zip(rungs) {
            let latest = &mut latest[(hash >> (32 - HASH_BITS)) as usize];
            *gap = (end as u32).wrapping_sub(*latest).clamp(1, u16::MAX.into()) as u16;
            *latest = end as u32;
        }
    }

    /// The distances at which the `length` bytes that end at `end` may have ended before.
    #[inline]
    pub fn candidates(&self, end: usize, length: usize) -> impl Iterator<Item = usize> {
        let mut distance = 0;
        std::iter::from_fn(move || {
            distance += usize::from(self.gaps[(end - distance) % RING][length - MIN_MATCH]);
            (distance <= MAX_DISTANCE).then_some(distance)
        })
    }
}
