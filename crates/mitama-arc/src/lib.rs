#![doc = include_str!("../README.md")]
//!
//! # The format
//!
//! An archive is a little-endian `u32` count, one 36-byte record per entry, and the payloads. A
//! record is a 24-byte CP932 name, the unpacked size, the stored size and the payload's offset.
//! The key `arcana` is subtracted from the table, byte by byte. A payload is [`lzss`] when it is
//! stored smaller than it unpacks, and raw otherwise.
//!
//! ```
//! let mut file = b"\x01\0\0\0\
//!     \xcf\xbe\xcb\x01\xff\x0f\x9f\x8e\x9d\x9f\x92\x9f\x9f\x8e\x9d\x9f\x92\x9f\
//!     \x9f\x8e\x9d\x9f\x92\x9f\x97\x8e\x9d\x9f\xc8\x9f\x9f\x8e\xad\xb7\x92\x9f".to_vec();
//! file.resize(6160 + 54, 0);
//! let archive = mitama_arc::Archive::open(std::io::Cursor::new(file))?;
//! let entry = &archive.entries()[0];
//! assert_eq!(entry.name().to_string(), "00.bmp");
//! assert_eq!((entry.size(), entry.stored_size(), entry.offset()), (248, 54, 6160));
//! # Ok::<(), mitama_arc::Error>(())
//! ```

mod archive;
mod entry;
mod error;
pub mod lzss;
mod name;
mod record;
mod writer;

pub use archive::{Archive, MAX_ENTRIES};
pub use entry::Entry;
pub use error::Error;
pub use name::Name;
pub use writer::{Payload, Writer};
