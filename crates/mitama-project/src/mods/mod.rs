//! A team's own scripts, and what they change in a game.

mod differences;
mod encoder;
mod folder;
mod loose;
mod report;
mod slips;
mod strays;

pub(crate) use differences::Differences;
pub(crate) use encoder::Encoder;
pub(crate) use folder::ScriptFolder;
pub(crate) use loose::{is_mostly_among, name_of};
pub use report::{Lost, ModReport};
