//! The jobs on a translation: its entries one by one, the way out, and what is left to do.

mod export;
mod lines;
mod proofreading;
mod status;

pub use export::Export;
pub use lines::{Filter, Line, Preview, Row, Scope};
pub use proofreading::{EndingProgress, Proof};
pub use status::{Status, Written};
