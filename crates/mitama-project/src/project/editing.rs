//! Reading, changing and saving one entry, and getting back what it once had.

use super::Project;
use crate::{Code, Error, Filter, Line, Preview, Row, Saved, Scope, TextBox};
use mitama_l10n::{Entry, HistoryEvent, Id, Missing, Problem, Save, Stamp, Work};
use std::collections::BTreeMap;

impl Project {
    /// Every line of the game, by script and position. [`line`](Self::line) has the work on each.
    pub fn entries(&self) -> impl DoubleEndedIterator<Item = Entry> {
        self.game.catalog().entries().iter().cloned()
    }

    /// The line or the speaker's name with this id.
    pub fn entry(&self, id: &str) -> Option<Entry> {
        self.game.catalog().entry(id).cloned()
    }

    /// The ids of some lines, in the order that a player meets their scripts.
    pub fn line_ids(&self, scope: &Scope, filter: Filter) -> Vec<Id> {
        self.workspace().line_ids(scope, filter)
    }

    /// Every script in the order that a player meets them, and then the files of battle text.
    pub fn scripts(&self) -> Vec<&str> {
        self.game.scripts()
    }

    /// The lines of one of the [scripts](Self::scripts).
    pub fn rows(&self, script: &str) -> Vec<Row<'_>> {
        self.workspace().rows(script)
    }

    /// The speakers' names, in the order that they first speak.
    pub fn name_rows(&self) -> Vec<Row<'_>> {
        self.workspace().name_rows()
    }

    /// The line or the name with this id.
    pub fn line(&self, id: &str) -> Option<Line> {
        self.workspace().line(id)
    }

    /// Lays out a text for the entry or the name with this id, and changes nothing.
    pub fn preview(&self, id: &str, text: &str) -> Option<Preview> {
        self.workspace().preview(id, text)
    }

    /// The size that text is held to.
    pub fn text_box(&self) -> TextBox {
        self.workspace().text_box()
    }

    /// The `script:line` at which a player sees the entry or the name with this id.
    ///
    /// # Errors
    /// If there is no such entry, or it is battle text that no script leads to.
    pub fn target_of(&self, id: &str) -> Result<String, Error> {
        self.workspace().target_of(id)
    }

    /// The id that an entry has now, given the id and the stamp that it had before the game was
    /// [refreshed](Self::refresh). `None` if it is gone, or could be one of several equal lines.
    pub fn follow(&self, id: &str, stamp: Option<Stamp>) -> Option<Id> {
        self.translation().follow(id, stamp).cloned()
    }

    /// [Follows](Self::follow) many entries, and compares each changed script only once.
    pub fn follower<'p>(&'p self) -> impl FnMut(&str, Option<Stamp>) -> Option<&'p Id> {
        self.translation().follower()
    }

    /// How often the translation's folder has been read again, by [`refresh`](Self::refresh) or on the
    /// way to a save. While this stays the same, only saves change any work.
    pub fn readings(&self) -> u64 {
        self.workspace().readings
    }

    /// Has the history give this name for later saves, in place of [`Options::author`](crate::Options::author).
    pub fn sign_as(&mut self, author: Option<String>) {
        self.workspace_mut().author = author;
    }

    /// What the folder's `mitama.toml` sets, by key, with each value as plain text.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn stored_settings(&self) -> Result<BTreeMap<String, String>, Error> {
        self.workspace().stored_settings()
    }

    /// Sets one key of the folder's `mitama.toml` or, with `None`, takes it out. Comments stay.
    ///
    /// # Errors
    /// If the key does not take that value, or the file cannot be written. It is then as it was.
    pub fn change_setting(&mut self, key: &str, value: Option<&str>) -> Result<(), Error> {
        self.workspace_mut().change_setting(key, value)
    }

    /// Translates the entry with this id or, with `None`, takes its translation away. The id
    /// `v1-speaker:楓` stands for that speaker's name. No file changes until the entry is
    /// [saved](Self::save_line).
    ///
    /// # Errors
    /// If the game has no such entry. What is wrong with the text shows when it is patched.
    pub fn set_entry(&mut self, id: &str, text: Option<&str>) -> Result<(), Error> {
        self.workspace_mut().set(id, text)
    }

    /// Saves an entry into the files that the translation was [read](Self::read_translation) from,
    /// and gives its work as it is then.
    ///
    /// `base` is the work that somebody started from, and `mine` is what they have made of it. Only
    /// the columns in which the two differ are written, along with any text that was
    /// [set](Self::set_entry). What they replace goes into the [history](Self::history).
    ///
    /// # Errors
    /// [`Error::Conflict`] if such a column no longer holds what `base` has. Also if a file is
    /// damaged or open in a spreadsheet, or the system refuses. The files are then as they were.
    pub fn save_line(&mut self, id: &str, base: &Work, mine: &Work) -> Result<Work, Error> {
        self.workspace_mut().save(&[Save {
            id: id.into(),
            base: base.clone(),
            mine: mine.clone(),
        }])?;
        Ok(self.translation().work(id).unwrap_or_default().into_owned())
    }

    /// Every text that the entry with this id was given, or was seen to lose. The oldest is first.
    pub fn history(&self, id: &str) -> Vec<HistoryEvent> {
        self.workspace().history().of(self.translation(), id)
    }

    /// The texts that the history has and the files have lost, as when an editor saves an older copy.
    pub fn missing(&self) -> &[Missing] {
        self.workspace().missing()
    }

    /// Saves missing texts into their entries again, all at once. One whose entry is gone stays missing.
    ///
    /// # Errors
    /// As for [`save_lines`](Self::save_lines).
    pub fn restore(&mut self, missing: &[Missing]) -> Result<Saved, Error> {
        self.workspace_mut().restore(missing)
    }

    /// Leaves missing texts out of the files, and stops naming them. The history keeps them.
    ///
    /// # Errors
    /// If the history cannot be written.
    pub fn dismiss(&mut self, missing: &[Missing]) -> Result<(), Error> {
        self.workspace_mut().dismiss(missing)
    }

    /// What may make [a mod's check](Self::check_mod) mislead: a file of the team's that is left out or odd, or a
    /// game that is not untouched.
    pub fn doubts_about_mod(&self) -> impl Iterator<Item = &Problem> {
        let is_doubt = |problem: &&Problem| {
            matches!(problem.code, Code::NotRead | Code::LooksPatched | Code::LooseScript)
        };
        let assets = self.workspace().edited_assets().problems.iter();
        let problems = self.workspace().problems().iter().filter(is_doubt);
        problems.chain(assets.filter(|problem| !problem.is_error()))
    }

    /// What keeps the translation's files from being read whole.
    pub fn reading_errors(&self) -> impl Iterator<Item = &Problem> {
        self.workspace().problems().iter().filter(|problem| problem.is_error())
    }
}
