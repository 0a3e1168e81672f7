#![doc = include_str!("../README.md")]

mod codec;
#[cfg(feature = "names")]
pub mod names;
mod spelling;

pub use codec::{Unencodable, characters, decode, encode, is_user_defined};
pub use spelling::{narrow, twin};
