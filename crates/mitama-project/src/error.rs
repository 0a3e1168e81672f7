use mitama_l10n::{ExportError, Problem, ReviseError, UnknownId, Work};
use mitama_routes::{TargetError, TooTangled, Verdict};
use mitama_vm::{BadDecision, SnapshotError};
use std::path::PathBuf;

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Error {
    /// The game cannot be opened.
    #[error(transparent)]
    Game(#[from] mitama_game::Error),
    /// A file cannot be read or written.
    #[error(transparent)]
    File(#[from] mitama_files::Error),
    /// An archive cannot be rebuilt.
    #[error(transparent)]
    Archive(#[from] mitama_pack::Error),
    /// A patch for players cannot be made.
    #[error(transparent)]
    Package(#[from] mitama_patch::Error),
    /// A patch for players would not give one of the files that it was made from.
    #[error("the release would not rebuild {} exactly, so it was not written", name.display())]
    NotRebuilt { name: PathBuf },
    /// A mod needs a script that lies beside the game's archive, and that players may not have.
    #[error(
        "the zip would need the {name} that lies beside text.arc, and that players will not have if it \
         is a draft of yours; move it out of the game's folder, and release again"
    )]
    LooseScript { name: String },
    /// A script's name or a target names nothing.
    #[error("{target}: {error}")]
    Target { target: String, error: TargetError },
    /// No route is known to a target.
    #[error("{target} is {}: {because}", verdict.name())]
    NotReached { target: String, verdict: Verdict, because: String },
    /// The game has no usual opening, so a script to start at must be named.
    #[error("the game has no `yr1_00`, `os1_00` or first scene")]
    NoStart,
    /// A graph has too many edges to be laid out.
    #[error(transparent)]
    Graph(#[from] TooTangled),
    /// A file that should hold a route has something else for one of its decisions, counted from 1.
    #[error("{}: decision {number}: {error}", path.display())]
    Route { path: PathBuf, number: usize, error: BadDecision },
    /// A decision does not fit, or leads nowhere.
    #[error(transparent)]
    Play(#[from] mitama_vm::Error),
    /// A saved state is damaged, or does not fit the game.
    #[error(transparent)]
    State(#[from] SnapshotError),
    /// A state was to be saved over a file that holds something else.
    #[error("{}: a state replaces only another saved state; choose another file", path.display())]
    NotAState { path: PathBuf },
    /// A `global.sav` is damaged.
    #[error("{}: the save is damaged {error}", path.display())]
    DamagedSave { path: PathBuf, error: tssystem::Error },
    /// A `global.sav` cannot hold a variable.
    #[error("{}: {error}", path.display())]
    BadVariable { path: PathBuf, error: tssystem::Error },
    /// A file of settings, or one that they name, cannot be used.
    #[error("{}: {message}", path.display())]
    Settings { path: PathBuf, message: String },
    /// No entry has an id.
    #[error(transparent)]
    Id(#[from] UnknownId),
    /// The game has nothing to translate.
    #[error("the game has no text to export")]
    NoText,
    /// The translation has errors. These are all its problems, the warnings too.
    #[error("{}", first_error(.0))]
    Translation(Vec<Problem>),
    /// Some text does not fit the format.
    #[error(transparent)]
    Export(#[from] ExportError),
    /// An export would replace a file that differs from it.
    #[error("{} already exists and may hold work, so nothing was written", path.display())]
    WouldReplace { path: PathBuf },
    /// Somebody else has changed the same column of an entry, whose work is now `theirs`.
    #[error("somebody else has changed this entry")]
    Conflict { theirs: Box<Work> },
    /// An entry cannot be saved into the translation's files for now.
    #[error("{message}")]
    NotSaved { message: String },
    /// A language model's server cannot be used, or drafting cannot go on. The text says why.
    #[error("{0}")]
    Draft(String),
    /// The files that a player gave hold no game that can be read. The text says what to give.
    #[error("{0}")]
    NoGame(String),
    /// The code of a reported line is cut short or mistyped.
    #[error("this code is damaged or cut short; ask for it again, and paste all of it")]
    DamagedReport,
    /// A picture or a sound is absent, damaged, or of an unknown format.
    #[error("{name}: {message}")]
    Media { name: String, message: String },
}

impl From<ReviseError> for Error {
    fn from(error: ReviseError) -> Self {
        match error {
            ReviseError::Id(unknown) => unknown.into(),
            ReviseError::Conflict(theirs) => Self::Conflict { theirs },
            other => Self::NotSaved { message: other.to_string() },
        }
    }
}

fn first_error(problems: &[Problem]) -> String {
    let mut errors = problems.iter().filter(|problem| problem.is_error());
    let first = errors.next().map(Problem::to_string).unwrap_or_default();
    match errors.count() {
        0 => first,
        others => format!("{first} (and {others} more)"),
    }
}
