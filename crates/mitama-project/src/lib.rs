#![doc = include_str!("../README.md")]

mod check;
mod error;
mod find;
mod guide;
mod library;
mod play;
mod project;
pub mod saves;
mod scene;
mod solve;
mod stamps;
pub mod survey;
mod translate;

pub use check::{Ending, Finding, Report, Severity, Summary};
pub use error::Error;
pub use find::{Found, Hit, Query};
pub use guide::{Guide, Missed, Run};
pub use library::{Asset, Cue, CueKind, Media};
pub use play::{Asked, Event, Happening, Playthrough, Reading, Start, State, Stop};
pub use project::{Options, Project};
pub use scene::{Beat, Bookmark, Cut, Move, Scene, Wording};
pub use solve::{Drawing, Solution, Step, Way};
pub use translate::{
    Entry, Export, Filter, Line, Patch, Preview, Scope, Settings, Size, Status, Tally,
};

// What the calls above take and give, so that one dependency is enough.
pub use mitama_cp932::Scheme;
pub use mitama_files::{Output, Source};
pub use mitama_l10n::{Draft, Format, Outdated, Problem, Progress, TextBox};
pub use mitama_routes::{Cover, Verdict};
pub use mitama_script::Encoding;
pub use mitama_stage::Picture;
pub use mitama_vm::{Decision, Route, Snapshot};
