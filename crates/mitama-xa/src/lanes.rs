//! Guesses a run of samples, eight at a time.
//!
//! Each sample waits for the one before, so one chain of them can go no faster than the filter's
//! latency. But the filters forget: started from silence in the middle of a file, a decoder falls
//! exactly into step with the true one, usually within a dozen blocks. So a run is cut into
//! stretches, and each channel of each stretch gets a vector lane. The decoder keeps a block only
//! if it was guessed from the true history, so a wrong guess costs time and nothing else.

use crate::Bits;
use crate::block::{FILTERS, FRAMES, History};
use std::array::from_fn;
use wide::bytemuck::{cast, pod_read_unaligned};
use wide::{i16x8, i32x8, u16x8};

const LANES: usize = 8;

/// In a shorter stretch, too many blocks are out of step for the guess to pay.
const SHORTEST_STRETCH: usize = 16;

/// Fills `frames` with guesses, and gives for each block the history from which its guess is exact.
///
/// That is `None` if the block may overflow, or was left out. Invalid filters are not detected.
pub(crate) fn guess<const CHANNELS: usize>(
    bits: Bits,
    blocks: &[u8],
    frames: &mut [[i16; CHANNELS]],
) -> Vec<Option<History>> {
    let mut premises = vec![None; blocks.len() / bits.block_len()];
    let groups = frames.as_chunks_mut().0;
    match bits {
        Bits::Four => run::<4, 17, _>(blocks.as_chunks().0, groups, &mut premises),
        Bits::Six => run::<6, 25, _>(blocks.as_chunks().0, groups, &mut premises),
        Bits::Eight => run::<8, 33, _>(blocks.as_chunks().0, groups, &mut premises),
    }
    premises
}

fn run<const BITS: usize, const LEN: usize, const CHANNELS: usize>(
    blocks: &[[u8; LEN]],
    groups: &mut [[[i16; CHANNELS]; FRAMES]],
    premises: &mut [Option<History>],
) {
    let stretch = groups.len() / (LANES / CHANNELS);
    if stretch < SHORTEST_STRETCH {
        return;
    }
    let mut history = [i16x8::ZERO; 2];
    for step in 0..stretch {
        let index = |lane| (lane / CHANNELS * stretch + step) * CHANNELS + lane % CHANNELS;
        let blocks: [_; LANES] = from_fn(|lane| &blocks[index(lane)]);
        let mut samples = codes::<BITS, LEN>(blocks);
        let fits = filter(
            &mut samples,
            history,
            by_lane(blocks, |block| PROFILES[usize::from(block[0])].into()),
        );
        for lane in 0..LANES {
            let [before, last] =
                [history[0].as_array()[lane].into(), history[1].as_array()[lane].into()];
            premises[index(lane)] =
                (fits.as_array()[lane] != 0).then_some(History { last, before });
        }
        history = [samples[FRAMES - 2], samples[FRAMES - 1]];
        for (part, samples) in samples.as_chunks().0.iter().enumerate() {
            let lanes = i16x8::transpose(*samples);
            for (nth, channels) in lanes.as_chunks::<CHANNELS>().0.iter().enumerate() {
                let frames = &mut groups[nth * stretch + step][part * LANES..][..LANES];
                for (i, frame) in frames.iter_mut().enumerate() {
                    for (sample, channel) in frame.iter_mut().zip(channels) {
                        *sample = channel.as_array()[i];
                    }
                }
            }
        }
    }
}

/// Turns codes into samples, and marks the lanes in which nothing came near to overflowing.
#[inline]
fn filter(
    samples: &mut [i16x8; FRAMES],
    [mut before, mut last]: [i16x8; 2],
    [k1, k2, left, right, ..]: [i16x8; LANES],
) -> i16x8 {
    let (mut lowest, mut highest) = (i16x8::ZERO, i16x8::ZERO);
    for sample in samples {
        let delta = (*sample >> 8) * left + sample.mul_keep_high(right);
        let sum = last.widening_mul(k1) + before.widening_mul(k2);
        // Adding 255 to a negative sum makes the shift round toward zero.
        let prediction = (sum + (sum >> 31 & i32x8::splat(255))) >> 8;
        let prediction = i16x8::from_i32x8_saturate(prediction);
        *sample = prediction.saturating_add(delta);
        lowest = lowest.min(prediction.min(*sample));
        highest = highest.max(prediction.max(*sample));
        (before, last) = (last, *sample);
    }
    lowest.simd_gt(i16x8::MIN) & highest.simd_lt(i16x8::MAX)
}

/// Each lane's codes, at the top of an `i16`.
#[inline]
fn codes<const BITS: usize, const LEN: usize>(blocks: [&[u8; LEN]; LANES]) -> [i16x8; FRAMES] {
    // The first and the last 16 bytes of the codes, which overlap unless there are 32.
    let mut words = [u16x8::ZERO; 16];
    for first in [0, 2 * BITS - 8] {
        let sixteen_bytes = |block: &[u8; LEN]| pod_read_unaligned(&block[1 + 2 * first..][..16]);
        for (word, native) in words[first..].iter_mut().zip(by_lane(blocks, sixteen_bytes)) {
            let native: u16x8 = cast(native);
            *word = if cfg!(target_endian = "big") { native } else { native << 8 | native >> 8 };
        }
    }
    let mut codes = [i16x8::ZERO; FRAMES];
    for (codes, words) in codes.as_chunks_mut::<8>().0.iter_mut().zip(words.chunks_exact(BITS / 2))
    {
        for (i, code) in codes.iter_mut().enumerate() {
            let (at, skip) = (i * BITS / 16, i * BITS % 16);
            let mut bits = words[at] << skip;
            if skip + BITS > 16 {
                bits |= words[at + 1] >> (16 - skip);
            }
            *code = cast(bits & u16x8::splat(!0 << (16 - BITS)));
        }
    }
    codes
}

/// Reads eight numbers from each block, and gives eight vectors with a lane for each block.
#[inline]
fn by_lane<B>(blocks: [&B; LANES], read: impl Fn(&B) -> i16x8) -> [i16x8; LANES] {
    // `map` would do, but it is not inlined, which adds half to the whole decoder's time.
    let mut rows = [i16x8::ZERO; LANES];
    for (row, block) in rows.iter_mut().zip(blocks) {
        *row = read(block);
    }
    i16x8::transpose(rows)
}

/// For each profile byte: its weights, and two factors that stand in for a shift, since lanes cannot
/// shift by different amounts. `code >> shift` is `(code >> 8) * left + (code * right >> 16)`.
static PROFILES: [[i16; LANES]; 256] = {
    let (mut profiles, mut byte) = ([[0; LANES]; 256], 0);
    while byte < 16 * FILTERS.len() {
        let ([k1, k2], shift) = (FILTERS[byte / 16], byte % 16);
        let [left, right] = if shift < 8 { [1 << (8 - shift), 0] } else { [0, 1 << (16 - shift)] };
        profiles[byte] = [k1 as i16, k2 as i16, left, right, 0, 0, 0, 0];
        byte += 1;
    }
    profiles
};

#[test]
fn the_factors_stand_in_for_every_shift() {
    for (shift, code) in
        (0..16).flat_map(|shift| (i8::MIN..=i8::MAX).map(move |code| (shift, code)))
    {
        let (code, profile) = (i16::from(code) << 8, PROFILES[shift].map(i16x8::splat));
        let mut samples = [i16x8::splat(code); FRAMES];
        filter(&mut samples, [i16x8::ZERO; 2], profile);
        assert_eq!(samples[0], i16x8::splat(code >> shift));
    }
}
