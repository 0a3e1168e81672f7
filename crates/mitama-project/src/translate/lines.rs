//! Entries as an editor lists them, and what a text would become.

use crate::Error;
use crate::story::address_of;
use crate::workspace::Workspace;
use mitama_l10n::{
    Column, Entry, EntryKind, Id, Outdated, Problem, Reviewed, Save, Standing, TextBox, Work,
};
use mitama_vm::Op;
use rayon::prelude::*;
use serde::Serialize;
use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Deref;

/// An entry with all that an editor shows of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Line {
    /// What the game has.
    #[serde(flatten)]
    pub entry: Entry,
    /// What the team has made of it. This is the `base` to [save](crate::Project::save_line) from.
    pub work: Work,
    /// The stage that counts, or else the first.
    pub column: Column,
    /// How far it has come.
    pub standing: Standing,
    /// The reviews that it has passed.
    pub reviewed: Reviewed,
    /// The id of the speaker's name.
    pub speaker_id: Option<Id>,
    /// The translated name that goes with it.
    pub name: Option<String>,
    /// The translation of an earlier wording, until the entry has a firm one.
    pub outdated: Option<Outdated>,
    /// The choice that leads to it, in words.
    pub reached_by: Option<String>,
    /// What [`Project::status`](crate::Project::status) says of it.
    pub problems: Vec<Problem>,
}

impl Deref for Line {
    type Target = Entry;

    fn deref(&self) -> &Entry {
        &self.entry
    }
}

/// Whose [lines](crate::Project::line_ids) to list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// Every script's, in story order.
    Game,
    /// One script's.
    Script(String),
    /// The speakers' names.
    Names,
}

/// Which [lines](crate::Project::line_ids) to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// An entry as a list shows it. Unlike a [`Line`], it takes no work to make.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row<'p> {
    /// What the game has.
    pub entry: &'p Entry,
    /// What the team has made of it.
    pub work: Cow<'p, Work>,
    /// How far it has come.
    pub standing: Standing,
    /// The reviews that it has passed.
    pub reviewed: Reviewed,
    /// The translation of an earlier wording, until the entry has a firm one.
    pub outdated: Option<&'p Outdated>,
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
    /// What [`Project::status`](crate::Project::status) would say of it.
    pub problems: Vec<Problem>,
}

impl Workspace {
    pub fn line_ids(&self, scope: &Scope, filter: Filter) -> Vec<Id> {
        let rows = match scope {
            Scope::Game => {
                self.game.scripts().into_iter().flat_map(|script| self.rows(script)).collect()
            }
            Scope::Script(script) => self.rows(script),
            Scope::Names => self.name_rows(),
        };
        let passes = |Row { entry, work, standing, outdated, .. }: &Row<'_>| match filter {
            Filter::All => true,
            Filter::Untranslated => *standing == Standing::Untranslated,
            Filter::Fuzzy => work.fuzzy,
            Filter::Stale => outdated.is_some(),
            Filter::Flagged => work.fuzzy || !self.findings_on(entry, work).is_empty(),
        };
        rows.into_par_iter().filter(passes).map(|row| row.entry.id.clone()).collect()
    }

    pub fn rows(&self, script: &str) -> Vec<Row<'_>> {
        self.game.catalog().entries_of(script).iter().map(|entry| self.row(entry)).collect()
    }

    pub fn name_rows(&self) -> Vec<Row<'_>> {
        let (catalog, mut met) = (self.game.catalog(), HashSet::new());
        let entries = self.game.scripts().into_iter().flat_map(|script| catalog.entries_of(script));
        let firsts = entries.filter(|entry| met.insert(&entry.speaker));
        let names = firsts.filter_map(|entry| catalog.entry(&entry.speaker_id()?));
        names.map(|entry| self.row(entry)).collect()
    }

    fn row<'w>(&'w self, entry: &'w Entry) -> Row<'w> {
        let work = self.translation().work(&entry.id).unwrap_or_default();
        let reviewed = self.overtaken().reviewed(entry, &work);
        Row {
            entry,
            work,
            reviewed,
            standing: self.standing(entry),
            outdated: self.outdated(&entry.id),
        }
    }

    pub fn line(&self, id: &str) -> Option<Line> {
        let (entry, work) = self.game.catalog().entry(id).zip(self.translation().work(id))?;
        Some(Line {
            entry: entry.clone(),
            column: work.column(&entry.source).unwrap_or(Column::Tl),
            standing: self.standing(entry),
            reviewed: self.overtaken().reviewed(entry, &work),
            speaker_id: entry.speaker_id(),
            name: self.translation().speaker_of(id).map(Into::into),
            outdated: self.outdated(&entry.id).cloned(),
            reached_by: self
                .game
                .story()
                .reached_by
                .get(&entry.id)
                .map(|choice| choice.to_string()),
            problems: self.findings_on(entry, &work),
            work: work.into_owned(),
        })
    }

    pub fn preview(&self, id: &str, text: &str) -> Option<Preview> {
        let entry = self.game.catalog().entry(id)?;
        let script = self.game.syntax_of(entry);
        let grown = self.styled().grown_for(text, &self.game);
        let styled = grown.as_ref().unwrap_or(self.styled());
        let (layout, mut problems) =
            self.shipped().preview(id, text, &styled.style, styled.measured, script)?;
        problems.retain(|problem| problem.id.as_deref() == Some(id));
        problems.extend(self.terms().findings_on(self.translation(), entry, text));
        Some(Preview { name: layout.name, pages: layout.pages.concat(), problems })
    }

    pub fn corrections(&self, id: &str) -> Vec<Save> {
        let events = self.history().of(self.translation(), id);
        let texts = events.iter().filter(|event| Column::STAGES.contains(&event.column));
        self.translation()
            .corrections(id, &Vec::from_iter(texts.filter_map(|event| event.text.as_deref())))
    }

    pub fn repeats(&self, scripts: &[String]) -> Result<Vec<Save>, Error> {
        let catalog = self.game.catalog();
        for script in scripts.iter().filter(|script| catalog.entries_of(script).is_empty()) {
            self.game.script(script)?;
        }
        let wanted = HashSet::<_>::from_iter(
            scripts.iter().flat_map(|script| catalog.entries_of(script)).map(|entry| &entry.id),
        );
        let mut saves = self.translation().repeats();
        saves.retain(|save| scripts.is_empty() || wanted.contains(&save.id));
        Ok(saves)
    }

    pub fn text_box(&self) -> TextBox {
        self.game.text_box().under(&self.styled().style)
    }

    pub fn target_of(&self, id: &str) -> Result<String, Error> {
        let address = self.game.catalog().entry(id).and_then(|entry| match entry.kind {
            EntryKind::Battle => self.battle_with(&entry.script),
            _ => address_of(self.game.program(), entry),
        });
        let place = self.game.program().place(address.ok_or_else(|| Error::NotReached {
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
        let parties = self.game.battle_files().iter().filter(|other| {
            let text = mitama_cp932::decode(&other.bytes).to_lowercase();
            stem(&other.name) == wanted || text.split(['"', '.']).any(|word| word == wanted)
        });
        let parties = Vec::from_iter(parties.map(|party| stem(&party.name)));
        let is_against = |op: &Op| matches!(op, Op::Battle { party, .. } if parties.contains(&party.to_lowercase()));
        self.game.program().ops().iter().position(is_against)
    }

    /// A name that follows from the names in it counts as translated.
    pub(super) fn standing(&self, entry: &Entry) -> Standing {
        match self.translation() {
            translation
                if entry.kind == EntryKind::Name && translation.get(&entry.id).is_some() =>
            {
                Standing::Translated
            }
            translation => translation.work(&entry.id).unwrap_or_default().standing(&entry.source),
        }
    }

    fn findings_on(&self, entry: &Entry, work: &Work) -> Vec<Problem> {
        let preview = work.text(&entry.source).and_then(|text| self.preview(&entry.id, text));
        let in_files = self.problems_of(&entry.id).cloned();
        in_files.chain(preview.into_iter().flat_map(|preview| preview.problems)).collect()
    }
}
