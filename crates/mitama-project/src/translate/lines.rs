//! Entries as an editor lists them, and what a text would become.

use crate::{Error, Project};
use mitama_game::Content;
use mitama_l10n::{Draft, Entry, EntryKind, Outdated, Problem, TextBox};
use mitama_vm::Op;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// An entry or a speaker's name, with all that an editor shows of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Line {
    /// Its id.
    pub id: String,
    /// The script, scene or battle file. For a name, that is where the speaker first speaks.
    pub script: String,
    /// The line there.
    pub line: u32,
    /// `message`, `option`, `title`, `battle` or `name`.
    pub kind: &'static str,
    /// Who speaks.
    pub speaker: Option<String>,
    /// The id of the speaker's name.
    pub speaker_id: Option<String>,
    /// The speaker's translated name.
    pub name: Option<String>,
    /// The game's own text.
    pub source: String,
    /// The work on it.
    pub draft: Draft,
    /// Whether that work goes into the game.
    pub is_translated: bool,
    /// The translation of an earlier wording, until the entry has a firm one.
    pub outdated: Option<Outdated>,
    /// The choice that leads to it, in words.
    pub reached_by: Option<String>,
    /// The voices and sounds that go with it.
    pub voices: Vec<String>,
    /// What [`Project::status`] says of it.
    pub problems: Vec<Problem>,
}

/// Whose [lines](Project::line_ids) to list.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scope {
    /// Every script's, in story order.
    Game,
    /// One script's.
    Script(String),
    /// The speakers' names.
    Names,
}

/// Which [lines](Project::line_ids) to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Filter {
    /// All of them.
    All,
    /// Those with no text of their own.
    Untranslated,
    /// Those that are marked as needing work.
    Fuzzy,
    /// Those whose source has changed since they were translated.
    Stale,
    /// Those with a problem, or marked as needing work.
    Flagged,
}

/// What a patch would make of some text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Preview {
    /// The speaker's name, if it is translated.
    pub name: Option<String>,
    /// The pages. A name has none, and nor does text that changes nothing.
    pub pages: Vec<String>,
    /// What [`Project::status`] would say of it.
    pub problems: Vec<Problem>,
}

impl Project {
    /// The ids of some lines, in the order that a player meets their scripts.
    pub fn line_ids(&self, scope: &Scope, filter: Filter) -> Vec<String> {
        let catalog = self.translation().catalog();
        let id = |entry: &Entry| entry.id.clone();
        let ids: Vec<String> = match scope {
            Scope::Game => self.entries_in_story_order().map(id).collect(),
            Scope::Script(script) => catalog.entries_of(script).iter().map(id).collect(),
            Scope::Names => {
                let mut met = HashSet::new();
                let firsts =
                    self.entries_in_story_order().filter(|entry| met.insert(&entry.speaker));
                firsts.filter_map(Entry::speaker_id).collect()
            }
        };
        let passes = |id: &String| {
            let draft = self.translation().draft(id).unwrap_or_default();
            match filter {
                Filter::All => true,
                Filter::Untranslated => {
                    let source = self.entry_for(id).map(|entry| source_of(id, entry));
                    let is_repeated = draft.text.as_deref() == source;
                    draft.text.is_none() || is_repeated && !self.translation().is_done(id)
                }
                Filter::Fuzzy => draft.fuzzy,
                Filter::Stale => self.outdated_of(id).is_some(),
                Filter::Flagged => draft.fuzzy || !self.problems_of(id, &draft).is_empty(),
            }
        };
        ids.into_par_iter().filter(passes).collect()
    }

    /// The entry or the name with this id.
    pub fn line(&self, id: &str) -> Option<Line> {
        let (entry, draft) = self.entry_for(id).zip(self.translation().draft(id))?;
        let own = Some(entry).filter(|entry| entry.id == id);
        let source = source_of(id, entry);
        Some(Line {
            id: id.into(),
            script: entry.script.clone(),
            line: entry.line,
            kind: own.map_or("name", |entry| entry.kind.name()),
            speaker: own.and_then(|entry| entry.speaker.clone()),
            speaker_id: own.and_then(Entry::speaker_id),
            name: self.translation().speaker_of(id),
            source: source.into(),
            is_translated: !draft.fuzzy && draft.text.as_ref().is_some_and(|text| text != source),
            outdated: self.outdated_of(id).cloned(),
            reached_by: self.story().reached_by.get(id).cloned(),
            voices: entry.voices.clone(),
            problems: self.problems_of(id, &draft),
            draft,
        })
    }

    /// Lays out a text for the entry or the name with this id, and changes nothing.
    pub fn preview(&self, id: &str, text: &str) -> Option<Preview> {
        let script = self.translation().catalog().entry(id).and_then(|entry| {
            let Content::Scripts(files) = self.game.content() else { return None };
            let file = &files[self.program().script(&entry.script)?];
            (entry.kind != EntryKind::Battle).then_some(&file.script)
        });
        let grown = self.styled().grown_for(text, self);
        let styled = grown.as_ref().unwrap_or(self.styled());
        let (layout, mut problems) =
            self.translation().preview(id, text, &styled.style, styled.measured, script)?;
        problems.retain(|problem| problem.id.as_deref() == Some(id));
        Some(Preview { name: layout.name, pages: layout.pages.concat(), problems })
    }

    /// The size that text is held to.
    pub fn text_box(&self) -> TextBox {
        self.styled().measured.under(&self.styled().style)
    }

    /// The `script:line` at which a player sees the entry or the name with this id.
    ///
    /// # Errors
    /// If there is no such entry, or it is battle text that no script leads to.
    pub fn target_of(&self, id: &str) -> Result<String, Error> {
        let address = self.entry_for(id).and_then(|entry| match entry.kind {
            EntryKind::Battle => self.battle_with(&entry.script),
            _ => self.address_of(entry),
        });
        let place = self.program().place(address.ok_or_else(|| Error::NotReached {
            target: id.into(),
            verdict: crate::Verdict::Undecided,
            because: "no script is known to show it".into(),
        })?);
        Ok(format!("{}:{}", place.script, place.line))
    }

    /// The first battle against the party in this file, or against one that names the file.
    fn battle_with(&self, file: &str) -> Option<usize> {
        let stem = |name: &str| name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase();
        let wanted = stem(file);
        let parties = self.battle_files().iter().filter(|other| {
            let text = mitama_cp932::decode(&other.bytes).to_lowercase();
            stem(&other.name) == wanted || text.split(['"', '.']).any(|word| word == wanted)
        });
        let parties = Vec::from_iter(parties.map(|party| stem(&party.name)));
        let is_against = |op: &Op| matches!(op, Op::Battle { party, .. } if parties.contains(&party.to_lowercase()));
        self.program().ops().iter().position(is_against)
    }

    /// The entry with this id, or the first of the speaker that it stands for.
    pub(super) fn entry_for(&self, id: &str) -> Option<&Entry> {
        let catalog = self.translation().catalog();
        catalog.entry(id).or_else(|| {
            let is_theirs = |entry: &&Entry| {
                entry.speaker.as_ref().is_some_and(|speaker| id.ends_with(speaker))
                    && entry.speaker_id().as_deref() == Some(id)
            };
            self.entries_in_story_order().find(is_theirs)
        })
    }

    fn entries_in_story_order(&self) -> impl Iterator<Item = &Entry> {
        let catalog = self.translation().catalog();
        let battle = self.battle_files().iter().map(|file| &file.name);
        self.story_order().iter().chain(battle).flat_map(|script| catalog.entries_of(script))
    }

    fn outdated_of(&self, id: &str) -> Option<&Outdated> {
        let outdated = self.outdated.get_or_init(|| self.translation().outdated());
        outdated.get(id).filter(|_| self.translation().get(id).is_none())
    }

    fn problems_of(&self, id: &str, draft: &Draft) -> Vec<Problem> {
        let found = draft.text.as_ref().and_then(|text| self.preview(id, text));
        let in_files = self.problems.iter().filter(|problem| problem.id.as_deref() == Some(id));
        in_files.cloned().chain(found.into_iter().flat_map(|preview| preview.problems)).collect()
    }
}

/// The text of an entry, or its speaker if the id is that of the name.
pub(super) fn source_of<'e>(id: &str, entry: &'e Entry) -> &'e str {
    entry.speaker.as_ref().filter(|_| entry.id != id).unwrap_or(&entry.text)
}
