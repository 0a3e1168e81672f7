//! New bytes, written as copies from the old ones with literals between them.
//!
//! Unlike a general diff, this never spells out a run of [`SHORTEST_COPY`] bytes that the old data
//! has anywhere. That is what keeps the game's text out of a patch.

use std::ops::Range;

/// Three Japanese characters.
pub(crate) const SHORTEST_COPY: usize = 6;
/// The largest script. Indexing takes 8 bytes for each byte, so a larger picture or sound is
/// carried whole.
pub(crate) const LARGEST_INDEXED: usize = 64 << 20;
const POSITION_BITS: u32 = 28;
/// How many places on each side of the last copy are tried for the next one.
const CANDIDATES: usize = 4;

pub(crate) fn encode(old: &[u8], new: &[u8]) -> Vec<u8> {
    Index::new(old).encode(new)
}

/// `None` unless the steps fit `old` and give exactly `size` bytes.
pub(crate) fn decode(old: &[u8], mut delta: &[u8], size: usize) -> Option<Vec<u8>> {
    let length = |delta: &mut &[u8]| usize::try_from(leb128::read::unsigned(delta).ok()?).ok();
    let (mut new, mut cursor) = (Vec::new(), 0_usize);
    while !delta.is_empty() {
        let literal_length = length(&mut delta)?;
        let literal = delta.split_off(..literal_length)?;
        let copy_length = length(&mut delta)?;
        let jump = isize::try_from(leb128::read::signed(&mut delta).ok()?).ok()?;
        let from = cursor.checked_add_signed(jump)?;
        let copy = old.get(from..)?.get(..copy_length)?;
        if !(1..=size - new.len()).contains(&(literal.len() + copy.len())) {
            return None;
        }
        new.extend_from_slice(literal);
        new.extend_from_slice(copy);
        cursor = from + copy_length;
    }
    (new.len() == size).then_some(new)
}

fn write_step(delta: &mut Vec<u8>, literal: &[u8], copy_length: usize, jump: i64) {
    const INFALLIBLE: &str = "a vector takes any bytes";
    leb128::write::unsigned(delta, literal.len() as u64).expect(INFALLIBLE);
    delta.extend_from_slice(literal);
    leb128::write::unsigned(delta, copy_length as u64).expect(INFALLIBLE);
    leb128::write::signed(delta, jump).expect(INFALLIBLE);
}

/// Every position of the old data, sorted by a hash of the bytes that start there.
pub(crate) struct Index<'a> {
    old: &'a [u8],
    keys: Vec<u64>,
}

impl<'a> Index<'a> {
    pub fn new(old: &'a [u8]) -> Self {
        let old = if old.len() <= LARGEST_INDEXED { old } else { &[] };
        let runs = old.windows(SHORTEST_COPY).enumerate();
        let mut keys = Vec::from_iter(runs.map(|(position, run)| key(run, position)));
        keys.sort_unstable();
        Self { old, keys }
    }

    pub fn encode(&self, new: &[u8]) -> Vec<u8> {
        let (mut delta, mut literal_start, mut cursor) = (Vec::new(), 0, 0);
        for (copied, from) in self.copies(new) {
            let jump = from as i64 - cursor as i64;
            write_step(&mut delta, &new[literal_start..copied.start], copied.len(), jump);
            (literal_start, cursor) = (copied.end, from + copied.len());
        }
        if literal_start < new.len() {
            write_step(&mut delta, &new[literal_start..], 0, 0);
        }
        delta
    }

    /// Each run of `new` that is written as a copy, and where the old data has it.
    pub fn copies(&self, new: &[u8]) -> impl Iterator<Item = (Range<usize>, usize)> {
        let (mut position, mut cursor) = (0, 0);
        std::iter::from_fn(move || {
            let found = |start| Some((start, self.longest(&new[start..], cursor)?));
            let (start, (from, length)) = (position..new.len()).find_map(found)?;
            (position, cursor) = (start + length, from + length);
            Some((start..position, from))
        })
    }

    /// Where the start of `wanted` is in the old data, and how much of it.
    fn longest(&self, wanted: &[u8], cursor: usize) -> Option<(usize, usize)> {
        let sought = key(wanted.get(..SHORTEST_COPY)?, cursor);
        let (before, after) = self.keys.split_at(self.keys.partition_point(|&key| key < sought));
        let measure = |key: &u64| {
            let from = (key & ((1 << POSITION_BITS) - 1)) as usize;
            (from, self.old[from..].iter().zip(wanted).take_while(|(a, b)| a == b).count())
        };
        // Of equal matches the last one wins, so the nearest one ahead comes last.
        let behind = &before[before.len().saturating_sub(CANDIDATES)..];
        behind
            .iter()
            .chain(after.iter().take(CANDIDATES).rev())
            .filter(|&key| key >> POSITION_BITS == sought >> POSITION_BITS)
            .map(measure)
            .max_by_key(|&(_, length)| length)
            .filter(|&(_, length)| length >= SHORTEST_COPY)
    }
}

fn key(run: &[u8], position: usize) -> u64 {
    let packed = run.iter().fold(0, |packed, &byte| packed << 8 | u64::from(byte));
    packed.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> POSITION_BITS << POSITION_BITS | position as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    #[test]
    fn steps_are_as_the_format_page_says() {
        let (old, new) = (b"first; second; third.", b"second; 2nd; first; !");
        let steps = b"\x00\x08\x07\x052nd; \x07\x71\x01!\x00\x00";
        assert_eq!(decode(old, steps, new.len()).unwrap(), new);
        assert_eq!(encode(old, new), steps);
    }

    #[test]
    fn steps_that_do_not_fit_are_refused() {
        let copy_past_end = b"\x00\x05\x00";
        let copy_before_start = b"\x00\x01\x7F";
        let no_progress = b"\x00\x00\x00\x00\x04\x00";
        let cut_short = b"\x04ab";
        for steps in [&copy_past_end[..], copy_before_start, no_progress, cut_short] {
            assert_eq!(decode(b"abcd", steps, 4), None, "{steps:?}");
        }
        assert_eq!(decode(b"abcd", b"\x00\x04\x00", 3), None);
        assert_eq!(decode(b"abcd", b"\x00\x04\x00", 5), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(17), ..Default::default() })]

        #[test]
        fn edits_come_back_and_spell_out_nothing_old(
            old in vec(0xA0..0xA4_u8, 1..400),
            pieces in vec((any::<prop::sample::Index>(), 0..40_usize, vec(0x9E..0xA4_u8, 0..9)), 0..12),
        ) {
            let mut new = Vec::new();
            for (start, length, literal) in pieces {
                new.extend(old[start.index(old.len())..].iter().take(length).chain(&literal));
            }
            let delta = encode(&old, &new);
            prop_assert_eq!(decode(&old, &delta, new.len()), Some(new));
            for run in old.windows(SHORTEST_COPY + 1) {
                prop_assert!(!delta.windows(run.len()).any(|spelt| spelt == run));
            }
        }
    }
}
