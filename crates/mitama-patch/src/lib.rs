#![doc = include_str!("../README.md")]

mod about;
mod bases;
mod captions;
mod container;
mod delta;
mod error;
mod hash;
mod injector;
mod install;
mod likeness;
mod loans;
mod making;
mod manifest;
mod package;
mod rebuilding;
mod rules;

pub use about::{About, Installed, Succession};
pub use captions::{Caption, Captions};
pub use container::{APPLIER, EXTENSION, READER};
pub use error::Error;
pub use injector::Injector;
pub use install::{ORIGINALS, Outcome, installed, undo};
pub use package::{Change, Package};
