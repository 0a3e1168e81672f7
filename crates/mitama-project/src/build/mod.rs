//! The one way from a game and a team's folder to files. `status`, `patch` and `release` all take it.

mod captions;
mod notes;
mod patch;
mod plan;
mod release;
mod required;

pub use patch::Patch;
pub(crate) use plan::Plan;
