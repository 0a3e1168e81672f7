//! What the decoder and the encoder share: the filters, and how codes are packed.

use crate::Bits;

/// Codes in a block.
pub(crate) const FRAMES: usize = 32;

/// The weights of the last sample and the one before, in 256ths.
pub(crate) const FILTERS: [[i32; 2]; 5] = [[0, 0], [240, 0], [460, -208], [392, -220], [488, -240]];

/// A channel's last two samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct History {
    pub last: i32,
    pub before: i32,
}

impl History {
    /// The division rounds toward zero; a shift would drift from the original decoder.
    #[inline]
    pub fn predict(self, [k1, k2]: [i32; 2]) -> i32 {
        (self.last * k1 + self.before * k2) / 256
    }

    #[inline]
    pub fn then(self, sample: i32) -> Self {
        Self { last: sample, before: self.last }
    }
}

/// Unpacks a block's codes, each moved to the top of an `i16` and then shifted down.
#[inline]
pub(crate) fn unpack(bits: Bits, packed: &[u8], shift: u8) -> [i16; FRAMES] {
    let mut codes = [0_i16; FRAMES];
    match bits {
        Bits::Four => {
            for (pair, &byte) in codes.as_chunks_mut().0.iter_mut().zip(&packed[..16]) {
                *pair = [i16::from(byte & 0xF0) << 8, i16::from(byte) << 12];
            }
        }
        Bits::Six => {
            for (four, &[a, b, c]) in
                codes.as_chunks_mut().0.iter_mut().zip(packed[..24].as_chunks().0)
            {
                let word = u32::from_be_bytes([0, a, b, c]);
                *four = [word >> 8, word >> 2, word << 4, word << 10]
                    .map(|code| (code & 0xFC00) as i16);
            }
        }
        Bits::Eight => {
            for (code, &byte) in codes.iter_mut().zip(&packed[..32]) {
                *code = i16::from(byte) << 8;
            }
        }
    }
    codes.map(|code| code >> (shift & 15))
}

/// Appends a block's codes, most significant bit first.
pub(crate) fn pack(bits: Bits, codes: &[i8; FRAMES], out: &mut Vec<u8>) {
    let width = bits as usize;
    for four in codes.as_chunks::<4>().0 {
        let word =
            four.iter().fold(0, |word, &code| word << width | code as u32 & ((1 << width) - 1));
        out.extend_from_slice(&word.to_be_bytes()[4 - width / 2..]);
    }
}
