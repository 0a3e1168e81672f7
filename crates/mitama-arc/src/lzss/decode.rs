//! The decoder keeps no ring: it copies from the output that it has already written.

use super::{MAX_MATCH, MIN_MATCH, RING, RING_START};
use std::io::{self, Read, Write};

/// The most that one flag byte and its eight items can read and write.
const GROUP_IN: usize = 1 + 8 * 2;
const GROUP_OUT: usize = 8 * MAX_MATCH;

/// Every offset into a group is below this, which makes a cheap mask.
const GROUP_BOUND: usize = GROUP_IN.next_power_of_two();

/// The input ran out before the output was full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the LZSS data runs out after {decoded} bytes of output")]
#[non_exhaustive]
pub struct Truncated {
    /// How much of the output was filled.
    pub decoded: usize,
}

/// Fills `output` from `input`. Input that is left over is ignored.
pub fn decode(input: &[u8], output: &mut [u8]) -> Result<(), Truncated> {
    let mut at = Cursor::default();
    at.run(input, output, input.len(), output.len());
    if at.written < output.len() { Err(Truncated { decoded: at.written }) } else { Ok(()) }
}

/// Decodes up to `size` bytes through two small buffers, and says how many there were.
pub(crate) fn decode_stream(
    mut source: impl Read,
    size: u32,
    mut sink: impl Write,
) -> io::Result<u64> {
    const CHUNK: usize = 128 << 10;
    let size = size as usize;
    let mut output = vec![0; size.min(CHUNK + 2 * RING)];
    let mut input = Vec::with_capacity(size.min(CHUNK));
    let (mut at, mut total) = (Cursor::default(), 0);
    while total < size {
        input.drain(..at.read);
        at.read = 0;
        (&mut source).take((CHUNK - input.len()) as u64).read_to_end(&mut input)?;

        // Stop between groups, unless this is the true end of the input or the output.
        let (start, remaining) = (at.written, size - total);
        let read_limit = if input.len() < CHUNK { input.len() } else { CHUNK - GROUP_IN };
        let end = output.len().min(start.saturating_add(remaining));
        let write_limit = if end - start == remaining { end } else { end - GROUP_OUT };
        at.run(&input, &mut output[..end], read_limit, write_limit);
        if at.written == start {
            break;
        }
        sink.write_all(&output[start..at.written])?;
        total += at.written - start;

        // Dropping whole rings of history keeps ring positions where they were.
        let dropped = at.written.saturating_sub(RING) / RING * RING;
        output.copy_within(dropped..at.written, 0);
        at.written -= dropped;
    }
    Ok(total as u64)
}

#[derive(Clone, Copy, Default)]
struct Cursor {
    read: usize,
    written: usize,
}

impl Cursor {
    /// Decodes groups for as long as one starts before both limits.
    fn run(&mut self, input: &[u8], output: &mut [u8], read_limit: usize, write_limit: usize) {
        let mut at = *self;
        while at.read < read_limit && at.written < write_limit {
            let group = input[at.read..].first_chunk();
            let window = at.written.checked_sub(RING).and_then(|i| output[i..].first_chunk_mut());
            if let (Some(group), Some(window)) = (group, window) {
                let step = fast_group(group, window, at.written);
                at.read += step.read;
                at.written += step.written;
            } else if at.careful_group(input, output).is_none() {
                at.read = input.len();
            }
        }
        *self = at;
    }

    /// Decodes a group near an edge, a byte at a time. Gives `None` if either buffer ends in it.
    fn careful_group(&mut self, input: &[u8], output: &mut [u8]) -> Option<()> {
        let flags = input[self.read];
        self.read += 1;
        for bit in 0..8 {
            if flags >> bit & 1 == 1 {
                *output.get_mut(self.written)? = *input.get(self.read)?;
                self.read += 1;
                self.written += 1;
                continue;
            }
            let (distance, length) = reference(*input[self.read..].first_chunk()?, self.written);
            self.read += 2;
            for _ in 0..length {
                let byte = self.written.checked_sub(distance).map_or(0, |from| output[from]);
                *output.get_mut(self.written)? = byte;
                self.written += 1;
            }
        }
        Some(())
    }
}

/// The distance (1 to 4096) and length of a copy that starts at output position `position`.
#[inline]
fn reference([a, b]: [u8; 2], position: usize) -> (usize, usize) {
    let from = usize::from(a) | usize::from(b & 0xF0) << 4;
    let distance = (position + RING_START - 1).wrapping_sub(from) % RING + 1;
    (distance, usize::from(b & 15) + MIN_MATCH)
}

/// Decodes a group with fixed-size copies, whose surplus the next item overwrites.
///
/// `window` is a ring of history followed by room to write. Offsets into it and into `group` are
/// small enough for `u8` and for a mask, which lets the compiler drop the bounds checks.
#[inline]
fn fast_group(
    group: &[u8; 2 * GROUP_BOUND],
    window: &mut [u8; RING + 256 + MAX_MATCH],
    position: usize,
) -> Cursor {
    let (mut read, mut written) = (1, 0_u8);
    // A bit for each copy, and one above the eight items that marks their end.
    let (mut copies, mut item) = (u32::from(!group[0]) | 1 << 8, 0);
    loop {
        let literals = copies.trailing_zeros() - item;
        let to = RING + usize::from(written);
        window[to..to + 8].copy_from_slice(&group[read % GROUP_BOUND..][..8]);
        read += literals as usize;
        written += literals as u8;
        item += literals + 1;
        copies &= copies - 1;
        if copies == 0 {
            return Cursor { read, written: written.into() };
        }

        let pair = [group[read % GROUP_BOUND], group[read % GROUP_BOUND + 1]];
        let (distance, length) = reference(pair, position + usize::from(written));
        let to = RING + usize::from(written);
        if distance >= length {
            window.copy_within(to - distance..to - distance + MAX_MATCH, to);
        } else {
            repeat(&mut window[to - distance..to + MAX_MATCH], distance);
        }
        read += 2;
        written += length as u8;
    }
}

/// Repeats the first `period` bytes of `bytes` over the 18 that follow them.
#[inline]
fn repeat(bytes: &mut [u8], period: usize) {
    /// For each period: a mask of that many bytes, and a 1 at the start of each repetition.
    const TILES: [(u128, u128); MAX_MATCH] = {
        let mut tiles = [(u128::MAX, 1); MAX_MATCH];
        let mut period = 1;
        while period < 16 {
            tiles[period].0 = (1 << (8 * period)) - 1;
            let mut start = period;
            while start < 16 {
                tiles[period].1 |= 1 << (8 * start);
                start += period;
            }
            period += 1;
        }
        tiles
    };
    // Plainly: for i in 0..18 { bytes[period + i] = bytes[i] }
    let (mask, ones) = TILES[period];
    let first = u128::from_le_bytes(*bytes.first_chunk().expect("there are 18 bytes and more"));
    bytes[period..period + 16].copy_from_slice(&(first & mask).wrapping_mul(ones).to_le_bytes());
    bytes[period + 16] = bytes[16];
    bytes[period + 17] = bytes[17];
}

#[test]
fn repeat_matches_a_byte_loop() {
    for period in 1..MAX_MATCH {
        let mut fast: Vec<u8> = (200..=255).collect();
        let mut plain = fast.clone();
        repeat(&mut fast, period);
        (0..MAX_MATCH).for_each(|i| plain[period + i] = plain[i]);
        assert_eq!(fast, plain, "period {period}");
    }
}
