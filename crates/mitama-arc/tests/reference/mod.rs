//! Plain versions of the codec: the tests' oracles and the benchmarks' baselines.
#![allow(dead_code, reason = "each user takes what it needs")]

/// The textbook decoder, with a ring buffer. Gives `None` when the input runs out.
pub fn decode(input: &[u8], output: &mut [u8]) -> Option<()> {
    let mut ring = [0_u8; 4096];
    let (mut input, mut written, mut flags) = (input.iter().copied(), 0, 1_u32);
    while written < output.len() {
        if flags == 1 {
            flags = u32::from(input.next()?) | 0x100;
        }
        if flags & 1 == 1 {
            let byte = input.next()?;
            (output[written], ring[(written + 0xFEE) % 4096]) = (byte, byte);
            written += 1;
        } else {
            let (a, b) = (usize::from(input.next()?), usize::from(input.next()?));
            for i in 0..((b & 15) + 3).min(output.len() - written) {
                let byte = ring[((a | (b & 0xF0) << 4) + i) % 4096];
                (output[written], ring[(written + 0xFEE) % 4096]) = (byte, byte);
                written += 1;
            }
        }
        flags >>= 1;
    }
    Some(())
}

/// The length of the shortest encoding, found by trying every distance and every length.
pub fn shortest_len(input: &[u8]) -> usize {
    let before = |at: usize, distance| at.checked_sub(distance).map_or(0, |i| input[i]);
    let mut bits = vec![0; input.len() + 1];
    for at in (0..input.len()).rev() {
        let length_at = |distance| {
            (at..input.len()).take(18).take_while(|&i| input[i] == before(i, distance)).count()
        };
        let longest = (1..=(at + 18).min(4078)).map(length_at).max().unwrap_or(0);
        bits[at] = (3..=longest).map(|n| bits[at + n] + 17).fold(bits[at + 1] + 9, usize::min);
    }
    bits[0].div_ceil(8)
}

/// A greedy encoder with hash chains, which always takes the longest match.
pub fn encode_greedy(input: &[u8]) -> Vec<u8> {
    let hash = |at: usize| {
        input[at..].iter().take(3).fold(0, |hash, &byte| hash * 31 + usize::from(byte)) % 65536
    };
    let (mut latest, mut previous) = (vec![None; 65536], vec![None; input.len()]);
    let (mut output, mut at, mut items, mut flags) = (Vec::new(), 0, 0, 0);
    while at < input.len() {
        let (mut from, mut length) = (0, 1);
        let chain = std::iter::successors(latest[hash(at)], |&i: &usize| previous[i]);
        for candidate in chain.take_while(|candidate| at - candidate <= 4078) {
            let pairs = input[at..].iter().zip(&input[candidate..]).take(18);
            let common = pairs.take_while(|(a, b)| a == b).count();
            if common > length.max(2) {
                (from, length) = ((candidate + 0xFEE) % 4096, common);
            }
            if length == 18 {
                break;
            }
        }
        if items % 8 == 0 {
            flags = output.len();
            output.push(0);
        }
        if length == 1 {
            output[flags] |= 1 << (items % 8);
            output.push(input[at]);
        } else {
            output.extend([from as u8, (from >> 4 & 0xF0 | (length - 3)) as u8]);
        }
        for (i, link) in previous.iter_mut().enumerate().skip(at).take(length) {
            *link = latest[hash(i)].replace(i);
        }
        at += length;
        items += 1;
    }
    output
}

fn noise(seed: u32) -> impl FnMut() -> usize {
    let mut state = seed.wrapping_mul(2_654_435_761) | 1;
    move || {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        state as usize >> 4
    }
}

/// 640 × 480 pixels of flat colour, shading and grain, which pack to about a third.
pub fn picture(seed: u32) -> Vec<u8> {
    let mut next = noise(seed);
    let mut pixels: Vec<u8> = Vec::new();
    while pixels.len() < 640 * 480 * 3 {
        let (colour, length, style) = (next().to_le_bytes(), 4 + next() % 60, next() % 8);
        for x in 0..length {
            for channel in &colour[..3] {
                let above = pixels.len().checked_sub(640 * 3).map_or(0, |i| pixels[i]);
                pixels.push(match style {
                    0 | 1 => *channel,
                    2 => channel.wrapping_add(x as u8 / 3),
                    3 => channel.wrapping_add(next() as u8 % 3),
                    _ => above,
                });
            }
        }
    }
    pixels.truncate(640 * 480 * 3);
    pixels
}

/// Two-byte characters in words of uneven frequency, like CP932 prose.
pub fn text(length: usize) -> Vec<u8> {
    let mut next = noise(7);
    let mut word = || (0..1 + next() % 4).flat_map(|_| [0x82, 0x9F + next() as u8 % 83]).collect();
    let words: Vec<Vec<u8>> = (0..2000).map(|_| word()).collect();
    let pick = || words[next() % (1 + next() % (1 + next() % words.len()))].iter().copied();
    std::iter::repeat_with(pick).flatten().take(length).collect()
}

/// Random bytes below `values`. With few values, every hash chain is long.
pub fn static_noise(length: usize, values: usize) -> Vec<u8> {
    let mut next = noise(932);
    (0..length).map(|_| (next() % values) as u8).collect()
}
