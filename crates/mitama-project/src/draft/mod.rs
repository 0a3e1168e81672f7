//! Has a language model draft lines, in the order and the company that a player meets them in.

mod answer;
mod batches;
mod briefing;
mod checks;
mod http;
mod language;
mod protocol;
mod run;
mod server;
mod worker;

pub use server::Server;

use crate::{Id, Problem};
use serde::Serialize;

/// Which lines to [draft](crate::Project::draft).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToDraft {
    /// The lines without text in these scripts, or else in all, and their speakers' names.
    Scripts(Vec<String>),
    /// One line or name, even if it has a draft already.
    Line(Id),
}

/// How far [drafting](crate::Project::draft) has come.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Drafted {
    /// Lines that were filled from the team's own work.
    pub repeated: usize,
    /// Lines and names whose draft is saved.
    pub drafted: usize,
    /// A warning for each that got no fit answer.
    pub failures: Vec<Problem>,
    /// Those that are still to do.
    pub left: usize,
    /// How many requests were answered.
    pub requests: usize,
    /// The tokens that the server has counted, both ways.
    pub tokens: u64,
    /// What it is waiting for, if that is not an answer.
    pub waiting: Option<String>,
}

/// What [drafting](crate::Project::estimate_draft) would take.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Estimate {
    /// Lines that would be filled from the team's own work.
    pub repeated: usize,
    /// Lines and names that would get a draft.
    pub drafted: usize,
    /// How many requests that takes.
    pub requests: usize,
    /// All the characters in those. The translations of earlier lines are added as they arrive.
    pub characters: usize,
    /// The characters of the source that need not be sent, since their passage repeats.
    pub characters_saved: usize,
    /// The instructions and the lines of the first request.
    pub first_request: Option<String>,
    /// If that is about names, the lines of the first request that is about a scene.
    pub first_scene: Option<String>,
}
