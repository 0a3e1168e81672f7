#![doc = include_str!("../README.md")]

mod build;
mod check;
mod draft;
mod edition;
mod engine;
mod error;
mod file_times;
mod find;
mod game;
mod guide;
mod itinerary;
mod media;
mod mods;
mod options;
mod play;
mod player;
mod project;
mod reader;
pub mod saves;
mod scene;
mod solve;
mod story;
pub mod survey;
mod translate;
mod workspace;

pub use build::Patch;
pub use draft::{Drafted, Estimate, Server, ToDraft};
pub use error::Error;
pub use find::{Found, Hit, Query};
pub use guide::{Guide, Missed, Run};
pub use media::{Asset, Cue, CueKind, Media};
pub use mods::{Lost, ModReport};
pub use options::Options;
pub use play::{Asked, Event, Happening, Playthrough, Reading, Start, State, Stop};
pub use project::Project;
pub use reader::{Contents, Exhibit, Gallery, Hint, LineReport, Opening, Reach, Reported, Trail};
pub use scene::{
    Beat, Bookmark, Cut, Load, Mark, Moment, Move, Resumed, Scene, Surroundings, Taken, Wording,
};
pub use solve::{Drawing, Solution, Step};
pub use translate::{
    EndingProgress, Export, Filter, Line, Preview, Proof, Row, Scope, Status, Written,
};
pub use workspace::{Pictures, Saved, Settings, Size, UnknownWord, merge};

// What the calls above take and give, so that one dependency is enough.
pub use mitama_cp932::Scheme;
pub use mitama_files::{File, Output, Slices, Source};
pub use mitama_l10n::{
    Act, Code, Column, Entry, EntryKind, Format, HistoryEvent, Id, InTranslation, Missing,
    Outdated, Problem, Progress, Replace, Reviewed, Save, Severity, Share, Stamp, Standing,
    Suggestion, Term, TextBox, Unique, Work, sum_up,
};
pub use mitama_routes::{Cover, Ending, Finding, InStory, Report, Summary, Verdict, Way};
pub use mitama_script::Encoding;
pub use mitama_stage::Picture;
pub use mitama_vm::{Decision, Route, Snapshot};
