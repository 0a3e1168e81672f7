#![doc = include_str!("../README.md")]

mod error;
pub mod expr;
mod fields;
pub mod listing;
pub mod pak;
pub mod save;
pub mod scenario;
mod text;
mod variables;

pub use error::Error;
pub use text::{Unencodable, decode_text, encode_text};
pub use variables::Variables;
