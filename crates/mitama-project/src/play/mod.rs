//! Drives the machine, and tells what happens as plain data.

mod event;
mod playthrough;
mod props;
mod start;
mod text;

pub use event::{Asked, Event, Happening, Reading, Stop};
pub(crate) use playthrough::note_piece;
pub use playthrough::{Playthrough, State};
pub use start::Start;
pub(crate) use text::Said;
