//! Coding a block with one filter and shift, in the decoder's exact arithmetic.

use crate::Bits;
use crate::block::{FILTERS, FRAMES, History};
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub(super) struct Profile {
    pub filter: usize,
    /// A code counts `1 << scale`. Shifts that would make it a fraction gain nothing.
    pub scale: u32,
    pub bits: Bits,
}

/// A block, or the start of one, and where it leaves the decoder.
#[derive(Clone, Copy)]
pub(super) struct Coded {
    pub profile: Profile,
    pub codes: [i8; FRAMES],
    pub history: History,
    /// The sum of the squared errors.
    pub error: u64,
}

impl Profile {
    pub fn new(filter: usize, shift: u32, bits: Bits) -> Self {
        Self { filter, scale: 16 - bits as u32 - shift, bits }
    }

    pub fn byte(self) -> u8 {
        (self.filter as u8) << 4 | (16 - self.bits as u32 - self.scale) as u8
    }

    /// Takes the nearest code for each sample. Gives `None` if an overflow cannot be avoided.
    pub fn code(self, targets: &[i32; FRAMES], audible: usize, history: History) -> Option<Coded> {
        let mut coded = Coded::start(self, history);
        for (i, &target) in targets.iter().enumerate() {
            let (predicted, allowed) = coded.outlook()?;
            let nearest = (target - predicted + (1 << self.scale >> 1)) >> self.scale;
            coded.push(
                i,
                predicted,
                nearest.clamp(*allowed.start(), *allowed.end()),
                target,
                audible,
            );
        }
        Some(coded)
    }
}

impl Coded {
    pub fn start(profile: Profile, history: History) -> Self {
        Self { profile, codes: [0; FRAMES], history, error: 0 }
    }

    /// The next prediction, and the codes that keep the sample within 16 bits, if any do.
    #[inline]
    pub fn outlook(&self) -> Option<(i32, RangeInclusive<i32>)> {
        let Profile { filter, scale, bits } = self.profile;
        let predicted = self.history.predict(FILTERS[filter]);
        let limit = 1 << (bits as u32 - 1);
        let lowest = -((predicted - i32::from(i16::MIN)) >> scale).min(limit);
        let highest = ((i32::from(i16::MAX) - predicted) >> scale).min(limit - 1);
        (lowest <= highest).then_some((predicted, lowest..=highest))
    }

    #[inline]
    pub fn push(&mut self, index: usize, predicted: i32, code: i32, target: i32, audible: usize) {
        let sample = predicted + (code << self.profile.scale);
        self.codes[index] = code as i8;
        self.history = self.history.then(sample);
        if index < audible {
            self.error += u64::from(sample.abs_diff(target)).pow(2);
        }
    }
}
