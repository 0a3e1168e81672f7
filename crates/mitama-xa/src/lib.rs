#![doc = include_str!("../README.md")]
//!
//! # The format
//!
//! A 32-byte [`Header`] is followed by blocks, which alternate between the channels. A block is a
//! profile byte and 32 signed codes, most significant bit first. The profile's high half picks
//! the weights `k1` and `k2` of the last two samples, and its low half is a shift:
//!
//! ```text
//! sample = wrap_to_i16(((code << (16 - bits)) >> shift) + (p1 * k1 + p2 * k2) / 256)
//! ```
//!
//! ```
//! let mut file = b"KWD1\x19\0\0\0\x04\0\0\0\x22\x56\x06\x01".to_vec();
//! file.resize(32, 0);
//! file.extend([0x33, 0x84, 0x7b, 0xc1]);
//! file.resize(32 + 25, 0);
//! let pcm = mitama_xa::Decoder::new(file.as_slice())?.read_to_end()?;
//! assert_eq!(pcm.samples, [-3968, -5180, -6697, -5675]);
//! # Ok::<(), mitama_xa::Error>(())
//! ```

mod block;
mod decoder;
mod encoder;
mod error;
mod header;
mod lanes;
#[cfg(feature = "wav")]
pub mod wav;

pub use decoder::{Decoder, Overflow};
pub use encoder::{Effort, EncodeOptions, encode};
pub use error::Error;
pub use header::{Bits, Header};

/// 16-bit audio in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pcm {
    /// Frames per second.
    pub sample_rate: u32,
    /// Samples per frame.
    pub channels: u16,
    /// The samples, with the channels interleaved.
    pub samples: Vec<i16>,
}

impl Pcm {
    /// Wraps interleaved samples.
    pub fn new(sample_rate: u32, channels: u16, samples: Vec<i16>) -> Self {
        Self { sample_rate, channels, samples }
    }
}
