#![doc = include_str!("../README.md")]

mod codec;
#[cfg(feature = "names")]
pub mod names;
mod spelling;
mod table;

pub use codec::{Unencodable, characters, decode, encode, is_user_defined};
pub use spelling::{narrow, twin};
#[cfg(feature = "uif")]
pub use table::BadConfig;
pub use table::{Census, CharacterTable, NoRoom, Scheme};

/// How many cells of a text box a character takes: 1 if it is half-width, and otherwise 2.
#[inline]
pub fn cells(character: char) -> usize {
    if character.is_ascii() || ('｡'..='ﾟ').contains(&character) { 1 } else { 2 }
}
