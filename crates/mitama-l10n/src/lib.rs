#![doc = include_str!("../README.md")]

mod battle;
mod catalog;
mod export;
mod format;
mod id;
mod import;
mod layout;
mod lint;
mod measure;
mod merge;
mod paging;
mod preview;
mod problem;
mod record;
mod revise;
mod scenario;
mod script;
mod slips;
mod speakers;
mod style;
mod translation;
mod work;
mod wrap;

pub use catalog::{Catalog, Entry, EntryKind};
pub use export::Story;
pub use format::{ExportError, ExportedFile, Format};
#[doc(hidden)]
pub use import::Parsed;
pub use layout::Layout;
pub use measure::TextBox;
pub use merge::Outdated;
pub use problem::{Patched, Problem};
pub use revise::{ReviseError, RevisedFile, Revision};
pub use style::{BadMap, Style};
pub use translation::{Progress, Translation, UnknownId};
pub use work::Draft;
