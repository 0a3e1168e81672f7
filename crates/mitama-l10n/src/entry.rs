//! What the game gives a translator.

use crate::id::{self, Id, Key, Stamp};
use crate::text::unix_lines;
use mitama_script::Encoding;
use serde::Serialize;

/// One whole message, option, title or piece of battle text, or a speaker's name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Entry {
    /// Names the entry.
    pub id: Id,
    /// The version of the script that the id holds for. A name needs none.
    pub stamp: Option<Stamp>,
    /// The script, the scene, or a battle file such as `boss.chr`. For a name, that is where the
    /// speaker first speaks.
    pub script: String,
    /// The line there.
    pub line: u32,
    /// What it is.
    pub kind: EntryKind,
    /// Who speaks.
    pub speaker: Option<String>,
    /// What players see, if the speaker is a code that the engine looks up: `八尋` for `八`.
    pub full_name: Option<String>,
    /// The game's own text. In Mitama, `￥` and a line break start a new page.
    pub source: String,
    /// The voices and sounds that go with it, for the translator's information.
    pub voices: Vec<String>,
    #[serde(skip)]
    pub(crate) key: Key,
    #[serde(skip)]
    pub(crate) medium: Medium,
}

/// What an entry is stored in, which decides how its translation can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Script(Encoding),
    Scenario { can_add_pages: bool },
    BattleFile,
}

/// The sorts of [`Entry`]. Each equals its [name](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EntryKind {
    /// Dialogue or narration.
    Message,
    /// An option of a menu.
    Option,
    /// The title of a chapter or a place.
    Title,
    /// The name of a party, a fighter or a move, or a battle cry.
    Battle,
    /// A speaker's name, on all the lines that have none of their own.
    Name,
}

impl EntryKind {
    /// `message`, `option`, `title`, `battle` or `name`. Ids depend on it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Message => "message",
            Self::Option => "option",
            Self::Title => "title",
            Self::Battle => "battle",
            Self::Name => "name",
        }
    }
}

impl PartialEq<&str> for EntryKind {
    fn eq(&self, name: &&str) -> bool {
        self.name() == *name
    }
}

impl Entry {
    pub(crate) fn new(medium: Medium, line: u32, kind: EntryKind, source: String) -> Self {
        Self {
            id: Id::default(),
            stamp: None,
            script: String::new(),
            line,
            kind,
            speaker: None,
            full_name: None,
            source: unix_lines(source),
            voices: Vec::new(),
            key: Key::default(),
            medium,
        }
    }

    /// The id of its speaker's name.
    pub fn speaker_id(&self) -> Option<Id> {
        self.speaker.as_deref().map(Id::of_speaker)
    }

    /// `script:line`.
    pub fn position(&self) -> String {
        format!("{}:{}", self.script, self.line)
    }

    /// The hash that it would have with this source.
    pub(crate) fn hash_with(&self, source: &str) -> u64 {
        id::hash(self.kind.name(), self.speaker.as_deref().unwrap_or_default(), source)
    }

    pub(crate) fn encoding(&self) -> Encoding {
        match self.medium {
            Medium::Script(encoding) => encoding,
            _ => Encoding::CP932,
        }
    }

    /// The pages of the game's own text.
    pub fn pages(&self) -> impl Iterator<Item = &str> {
        let has_marks = matches!(self.medium, Medium::Script(_));
        self.source.splitn(if has_marks { usize::MAX } else { 1 }, "￥\n")
    }
}
