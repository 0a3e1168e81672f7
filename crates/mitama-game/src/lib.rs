#![doc = include_str!("../README.md")]

mod archive;
pub mod assets;
mod battle;
mod characters;
mod error;
mod game;
mod scripts;
mod size;

pub use assets::Assets;
pub use battle::BattleFile;
pub use error::Error;
pub use game::{Content, Game};
pub use scripts::{DEMO_SCRIPT, Origin, Role, ScriptFile, is_named_as_copy};
pub use size::{MAX_GAME_LEN, MAX_GAME_PARTS};
