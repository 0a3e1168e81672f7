//! The jobs on a translation: its entries one by one, and the way out and back in.

mod assets;
mod entries;
mod export;
mod lines;
mod patch;
mod plan;
mod release;
mod status;
mod wording;

pub use export::Export;
pub use lines::{Filter, Line, Preview, Scope};
pub use patch::Patch;
pub use status::Status;
