//! Plain versions of the codec: the tests' oracles and the benchmarks' baselines.
#![allow(dead_code, reason = "each user takes what it needs")]

const K1: [i32; 5] = [0, 240, 460, 392, 488];
const K2: [i32; 5] = [0, 0, -208, -220, -240];

/// Decodes a well-formed file, one channel and one sample at a time. Returns the overflows.
pub fn decode_into(file: &[u8], clamp: bool, samples: &mut [i16]) -> u64 {
    let (bits, channels) =
        (if file[14] == 0 { 6 } else { usize::from(file[14]) }, usize::from(file[15]));
    let mut overflows = 0;
    for channel in 0..channels {
        let (mut p1, mut p2) = (0, 0);
        let blocks = file[32..].chunks_exact(1 + 4 * bits).skip(channel).step_by(channels);
        for (block, frames) in blocks.zip(samples.chunks_mut(32 * channels)) {
            let (filter, shift) = (usize::from(block[0] >> 4), block[0] & 15);
            for (i, frame) in frames.chunks_exact_mut(channels).enumerate() {
                let (byte, skip) = (1 + i * bits / 8, i * bits % 8);
                let pair = i16::from_be_bytes([block[byte], *block.get(byte + 1).unwrap_or(&0)]);
                let code = i32::from(pair << skip >> (16 - bits));
                let exact =
                    (code << (16 - bits) >> shift) + (p1 * K1[filter] + p2 * K2[filter]) / 256;
                frame[channel] = if clamp { exact.clamp(-32768, 32767) } else { exact } as i16;
                (p1, p2) = (frame[channel].into(), p1);
                overflows += u64::from(p1 != exact);
            }
        }
    }
    overflows
}

/// Encodes mono audio with every filter and shift on each block, and gives what would be heard.
pub fn encode_exhaustively(samples: &[i16], bits: u32) -> Vec<i16> {
    let mut heard: Vec<i16> = vec![0, 0];
    for block in samples.chunks(32) {
        let attempt = |(filter, shift): (usize, u32)| {
            let (step, limit) = (1 << (16 - bits - shift), 1 << (bits - 1));
            let [mut p2, mut p1] = heard.last_chunk().unwrap().map(i32::from);
            let (mut output, mut error) = ([0; 32], 0);
            for (output, &target) in output.iter_mut().zip(block) {
                let predicted = (p1 * K1[filter] + p2 * K2[filter]) / 256;
                let code = (i32::from(target) - predicted + step / 2).div_euclid(step);
                *output = i16::try_from(predicted + code.clamp(-limit, limit - 1) * step).ok()?;
                (p1, p2) = ((*output).into(), p1);
                error += u64::from(output.abs_diff(target)).pow(2);
            }
            Some((error, output))
        };
        let profiles = (0..5).flat_map(|filter| (0..=16 - bits).map(move |shift| (filter, shift)));
        let (_, best) = profiles.filter_map(attempt).min_by_key(|&(error, _)| error).unwrap();
        heard.extend(&best[..block.len()]);
    }
    heard.split_off(2)
}

/// The signal-to-noise ratio in dB.
pub fn snr(source: &[i16], heard: &[i16]) -> f64 {
    assert_eq!(source.len(), heard.len());
    let signal: f64 = source.iter().map(|&s| f64::from(s).powi(2)).sum();
    let noise: f64 =
        source.iter().zip(heard).map(|(&s, &h)| f64::from(s.abs_diff(h)).powi(2)).sum();
    10.0 * (signal / noise).log10()
}

/// Something like a voice: a gliding pitch with harmonics and breath, in syllables.
pub fn voice(length: usize) -> Vec<i16> {
    let mut noise = 1_u32;
    let sample = |i: usize| {
        noise = noise.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let t = i as f64 / 22050.0;
        let phase = 1100.0 * t + 30.0 * (5.0 * t).sin();
        let tone: f64 = (1..8).map(f64::from).map(|n| (n * phase).sin() / n).sum();
        ((tone * 9000.0 + f64::from(noise >> 24)) * (9.0 * t).sin()) as i16
    };
    (0..length).map(sample).collect()
}
