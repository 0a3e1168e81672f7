//! The translation: its files, its entries one by one, and the way out and back in.

mod assets;
mod export;
mod lines;
mod patch;
mod plan;
mod read;
mod release;
mod save;
mod settings;
mod status;
mod story;
mod style;
mod wording;

pub use export::Export;
pub use lines::{Filter, Line, Preview, Scope};
pub use patch::Patch;
pub(crate) use read::Shelved;
pub use settings::{Settings, Size};
pub use status::{Status, Tally};
pub(crate) use style::Styled;

use crate::{Error, Project};
use serde::Serialize;

/// One whole message, option, title or piece of battle text, and what has been made of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Names the entry for as long as its source stays the same.
    pub id: String,
    /// The script or scene.
    pub script: String,
    /// The line there.
    pub line: u32,
    /// `message`, `option`, `title` or `battle`.
    pub kind: &'static str,
    /// Who speaks.
    pub speaker: Option<String>,
    /// The game's own text. In Mitama, `￥` starts a new page.
    pub source: String,
    /// The speaker's translated name.
    pub name: Option<String>,
    /// The translation, as it was typed.
    pub text: Option<String>,
}

impl Project {
    /// Every entry, by script and line.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.translation().catalog().entries().iter().map(|entry| self.describe(entry))
    }

    /// The entry with this id.
    pub fn entry(&self, id: &str) -> Option<Entry> {
        self.translation().catalog().entry(id).map(|entry| self.describe(entry))
    }

    /// Translates the entry with this id or, with `None`, takes its translation away. The id
    /// `v1-speaker:楓` stands for that speaker's name. No file is changed.
    ///
    /// # Errors
    /// If the game has no such entry. What is wrong with the text shows when it is patched.
    pub fn set_entry(&mut self, id: &str, text: Option<&str>) -> Result<(), Error> {
        Ok(self.translation_mut().set(id, text)?)
    }

    fn describe(&self, entry: &mitama_l10n::Entry) -> Entry {
        Entry {
            id: entry.id.clone(),
            script: entry.script.clone(),
            line: entry.line,
            kind: entry.kind.name(),
            speaker: entry.speaker.clone(),
            source: entry.text.clone(),
            name: self.translation().speaker_of(&entry.id),
            text: self.translation().get(&entry.id).map(Into::into),
        }
    }
}
