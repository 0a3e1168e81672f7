//! The program is XORed with the low byte of each output of MT19937.
//!
//! One output per byte makes the generator the cost of opening a file, so it works on a whole
//! state at a time, in loops that vectorise. The tests compare it with the `rand_mt` crate.

const WORDS: usize = 624;
const MIDDLE: usize = 397;
const SEED: u32 = 0xDDCB_ACBA;

/// Encrypts or decrypts a program.
pub(super) fn apply(program: &mut [u8]) {
    let mut state = seeded();
    for chunk in program.chunks_mut(WORDS) {
        twist(&mut state);
        for (byte, &word) in chunk.iter_mut().zip(&state) {
            *byte ^= temper(word) as u8;
        }
    }
}

/// The generator's 1999 seeding: the top halves of two steps of an LCG make each word.
fn seeded() -> [u32; WORDS] {
    let step = |x: u32| x.wrapping_mul(69069).wrapping_add(1);
    let mut x = SEED;
    std::array::from_fn(|_| {
        let word = x & 0xFFFF_0000 | step(x) >> 16;
        x = step(step(x));
        word
    })
}

fn twist(state: &mut [u32; WORDS]) {
    let mix = |high: u32, low: u32| {
        (high & 1 << 31 | low & !(1 << 31)) >> 1 ^ ((low & 1).wrapping_neg() & 0x9908_B0DF)
    };
    for i in 0..WORDS - MIDDLE {
        state[i] = state[i + MIDDLE] ^ mix(state[i], state[i + 1]);
    }
    for i in WORDS - MIDDLE..WORDS - 1 {
        state[i] = state[i + MIDDLE - WORDS] ^ mix(state[i], state[i + 1]);
    }
    state[WORDS - 1] = state[MIDDLE - 1] ^ mix(state[WORDS - 1], state[0]);
}

fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C_5680;
    word ^= word << 15 & 0xEFC6_0000;
    word ^ word >> 18
}

#[test]
fn key_stream_matches_the_measured_one() {
    let mut stream = [0; 628];
    apply(&mut stream);
    assert_eq!(stream[..8], [0x72, 0xF7, 0xE1, 0x20, 0xBB, 0x0A, 0xE8, 0x59]);
    assert_eq!(stream[620..], [0xE2, 0x68, 0xCA, 0x7C, 0xCB, 0xC2, 0xAB, 0x93]);
}
