#![doc = include_str!("../README.md")]

// Each group uses only the groups above it.

// Entries, and the work on them.
mod catalog;
mod entry;
mod id;
mod join;
mod machine;
mod notes;
mod slips;
mod speaker_codes;
mod text;
mod unwritable;
mod work;

// Files, which know nothing of a game.
mod document;
mod format;
mod limits;

// Which entry each row of a file is about.
mod name_conflicts;
mod names;
mod outline;
mod placing;
mod problem;
mod stray;

// A whole translation.
mod carry;
mod changes;
mod export;
mod history;
mod merge;
mod plan;
mod progress;
mod reading;
mod review;
mod revise;
mod translation;

// A team's tools.
mod glossary;
mod repeats;
mod replace;
mod three_way;

// Its way into the game.
mod battle;
mod layout;
mod lint;
mod measure;
mod paging;
mod preview;
mod scenario;
mod script;
mod style;
mod tidy;
mod wrap;

pub use carry::Outdated;
pub use catalog::Catalog;
pub use entry::{Entry, EntryKind};
pub use export::{ExportError, Story};
pub use format::text_file::git_conflict;
pub use format::{Format, TranslationFile};
pub use glossary::{Glossary, GlossaryChange, Term, Terms};
pub use history::{
    Act, History, HistoryEvent, Manner, Missing, Overtaken, Reviewed, Share, Signature,
};
pub use id::{Id, Stamp};
pub use layout::Layout;
pub use measure::TextBox;
pub use mitama_diagnostic::{Code, Severity};
pub use outline::pair_lines;
pub use problem::{InTranslation, Patched, Problem, sum_up};
pub use progress::Progress;
pub use repeats::{Suggestion, Unique};
pub use replace::Replace;
pub use revise::{ReviseError, RevisedFile, Revision, Save};
pub use speaker_codes::full_name;
pub use style::{BadMap, Style};
pub use three_way::{Merged, Version, merge_three};
pub use translation::{Translation, UnknownId};
pub use work::{Column, Standing, Work};
