//! A hash chain for every length of match. Keeping sixteen of them is slower than the matcher's
//! one on ordinary data, but a search then takes a step or two whatever the data is.

use super::{MAX_DISTANCE, MAX_MATCH, MIN_MATCH, RING};

const LENGTHS: usize = MAX_MATCH - MIN_MATCH + 1;
const HASH_BITS: u32 = 13;

/// What each of the last bytes is multiplied by: the powers of an odd constant.
const FACTORS: [u64; MAX_MATCH] = {
    let mut factors = [0x9E37_79B9_7F4A_7C15_u64; MAX_MATCH];
    let mut index = 1;
    while index < MAX_MATCH {
        factors[index] = factors[index - 1].wrapping_mul(factors[0]);
        index += 1;
    }
    factors
};

pub(super) struct Ladder {
    /// For each length and hash, where such bytes last ended, modulo 2¹⁶.
    latest: Box<[[u16; 1 << HASH_BITS]; LENGTHS]>,
    /// For each recent position and length, how far back the same hash last ended.
    gaps: Box<[[u16; LENGTHS]; RING]>,
}

impl Ladder {
    pub fn new() -> Self {
        Self { latest: boxed([0; _]), gaps: boxed([0; _]) }
    }

    /// Takes in the last byte of `data`. A search is sound once a whole window has been taken in.
    #[inline]
    pub fn push(&mut self, data: &[u8]) {
        let end = data.len() - 1;
        let recent: &[u8; MAX_MATCH] = data.last_chunk().expect("the lead is longer than a match");
        let mut hash = 0;
        let mut hashes = [0; MAX_MATCH];
        // A sum of products, so that no multiplication waits for another.
        for ((slot, &byte), factor) in hashes.iter_mut().zip(recent.iter().rev()).zip(FACTORS) {
            hash = factor.wrapping_mul(byte.into()).wrapping_add(hash);
            *slot = (hash >> (64 - HASH_BITS)) as usize;
        }
        let rungs = self.latest.iter_mut().zip(&hashes[MIN_MATCH - 1..]);
        for (gap, (latest, &hash)) in self.gaps[end % RING].iter_mut().zip(rungs) {
            *gap = (end as u16).wrapping_sub(std::mem::replace(&mut latest[hash], end as u16));
        }
    }

    /// The distances at which the `length` bytes that end at `end` may have ended before.
    #[inline]
    pub fn candidates(&self, end: usize, length: usize) -> impl Iterator<Item = usize> {
        let mut distance = 0;
        std::iter::from_fn(move || {
            let gap = self.gaps[(end - distance) % RING][length - MIN_MATCH];
            distance += usize::from(gap);
            (gap > 0 && distance <= MAX_DISTANCE).then_some(distance)
        })
    }
}

/// An array that is too large to be made on the stack first.
fn boxed<T: Clone, const N: usize>(item: T) -> Box<[T; N]> {
    vec![item; N].try_into().unwrap_or_else(|_| unreachable!("it has N items"))
}
