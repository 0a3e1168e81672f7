#![doc = include_str!("../README.md")]

mod catalog;
mod format;
mod id;
mod import;
mod problem;
mod record;
mod scenario;
mod script;
mod slips;
mod speakers;
mod style;
mod translation;
mod wrap;

pub use catalog::{Catalog, Entry, EntryKind};
pub use format::{ExportError, ExportedFile, Format};
pub use problem::{Patched, Problem};
pub use style::{BadMap, Style};
pub use translation::{Progress, Translation, UnknownId};
