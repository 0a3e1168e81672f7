#![doc = include_str!("../README.md")]

mod catalog;
mod format;
mod problem;
mod scenario;
mod script;
mod style;
mod translation;

pub use catalog::{Catalog, Entry, EntryKind};
pub use format::{ExportError, ExportedFile, Format};
pub use problem::{Patched, Problem};
pub use style::{BadMap, Style};
pub use translation::{Progress, Translation};
