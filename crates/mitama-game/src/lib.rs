#![doc = include_str!("../README.md")]

mod assets;
mod error;
mod folder;
mod game;
mod scripts;

pub use assets::Assets;
pub use error::Error;
pub use game::{Content, Game};
pub use scripts::{Origin, ScriptFile};
