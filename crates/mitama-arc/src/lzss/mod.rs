//! The LZSS of `.arc` payloads.
//!
//! A flag byte describes the next eight items, lowest bit first. A set bit is one literal byte. A
//! clear bit is two bytes `a b`: copy `(b & 15) + 3` bytes from position `a | (b & 0xF0) << 4` of
//! a 4096-byte ring. The ring starts as zeros, and the first output byte goes to position 0xFEE.
//!
//! ```
//! use mitama_arc::lzss;
//!
//! let stored = [0x07, b'a', b'b', b'c', 0xEE, 0xF3];
//! let mut output = [0; 9];
//! lzss::decode(&stored, &mut output)?;
//! assert_eq!(&output, b"abcabcabc");
//! assert_eq!(lzss::encode(&output), stored);
//! # Ok::<(), lzss::Truncated>(())
//! ```

mod decode;
mod encode;
mod ladder;
mod matcher;

pub(crate) use decode::decode_stream;
pub use decode::{Truncated, decode};
pub use encode::encode;

/// No stream unpacks to more than this many times its length.
pub const MAX_EXPANSION: usize = 9;

const RING: usize = 4096;
const RING_START: usize = 0xFEE;
const MIN_MATCH: usize = 3;
const MAX_MATCH: usize = 18;
/// The classic encoder never reaches further back, so neither do we.
const MAX_DISTANCE: usize = RING - MAX_MATCH;
