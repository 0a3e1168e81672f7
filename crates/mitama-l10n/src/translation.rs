//! The work on each entry of a catalog, and the files that it came from.

use crate::catalog::Catalog;
use crate::document::Row;
use crate::id::Id;
use crate::names::{self, Names};
use crate::outline::Outlines;
use crate::placing::{Home, Placed, PlacedFile, PlacedSheet};
use crate::problem::{Place, Problem, Written};
use crate::stray::Stray;
use crate::text::unix_lines;
use crate::work::{Column, Work};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

/// What translators have made of a [`Catalog`]. Copies share the files and the work.
#[derive(Clone, Debug)]
pub struct Translation {
    pub(crate) catalog: Catalog,
    pub(crate) files: Vec<Arc<PlacedFile>>,
    /// The earlier versions of scripts that the history has.
    pub(crate) outlines: Arc<Outlines>,
    /// Those that only this run has seen. They serve to [follow](Self::follow) an id, and place no
    /// row, since another run would place it otherwise.
    pub(crate) seen: Arc<Outlines>,
    /// By entry.
    pub(crate) slots: Vec<Slot>,
    pub(crate) strays: Vec<(Stray, Spot)>,
    /// What was [set](Self::set), and is in no file.
    pub(crate) unsaved: BTreeMap<Id, Option<String>>,
    pub(crate) conflicts: Vec<Problem>,
    pub(crate) names: OnceLock<Names>,
    pub(crate) uses_drafts: bool,
}

/// What there is for one entry.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slot {
    /// `None` until a file or a caller has had something to say about the entry.
    pub work: Option<Arc<Work>>,
    /// The row that its text is in.
    pub origin: Option<Spot>,
    /// The row that shows a name without calling it its own.
    pub shown_name: Option<Spot>,
    /// How many rows it has.
    pub rows: usize,
}

/// Where a row is among the files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot {
    pub file: usize,
    pub sheet: usize,
    pub row: usize,
}

/// The game has no entry with this id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game has no entry with the id `{0}`")]
pub struct UnknownId(pub(crate) Id);

static NO_WORK: LazyLock<Work> = LazyLock::new(Work::default);

impl Translation {
    /// Starts with nothing translated.
    pub fn new(catalog: &Catalog) -> Self {
        Self {
            catalog: catalog.clone(),
            files: Vec::new(),
            outlines: Arc::default(),
            seen: Arc::default(),
            slots: vec![Slot::default(); catalog.lines().end],
            strays: Vec::new(),
            unsaved: BTreeMap::new(),
            conflicts: Vec::new(),
            names: OnceLock::new(),
            uses_drafts: false,
        }
    }

    /// A copy whose machine drafts go into the game too. It is for laying out and patching, not for saving.
    pub fn with_drafts(&self) -> Self {
        Self { uses_drafts: true, names: OnceLock::new(), ..self.clone() }
    }

    /// Whether a work's text is kept out of the game. A draft of an earlier wording always is.
    pub(crate) fn holds_back(&self, work: &Work) -> bool {
        work.fuzzy && !(self.uses_drafts && work.is_machine() && work.old_source.is_none())
    }

    /// The text that is being translated.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The translation of the entry with this id, as it was typed, if it goes into the game.
    pub fn get(&self, id: &str) -> Option<&str> {
        match self.catalog.index_of(id)? {
            line if self.catalog.lines().contains(&line) => self.text(line).map(|(text, _)| text),
            speaker => self.names().get(speaker).map(|name| &*name.text),
        }
    }

    /// All the work on the entry with this id, whether or not it counts.
    pub fn work(&self, id: &str) -> Option<Cow<'_, Work>> {
        self.catalog.index_of(id).map(|index| self.work_at(index))
    }

    /// The translated name that goes with the line with this id.
    pub fn speaker_of(&self, id: &str) -> Option<&str> {
        self.name(self.catalog.index_of(id)?).map(|(name, _)| name)
    }

    /// The label of the file that holds the entry with this id.
    pub fn file_of(&self, id: &str) -> Option<&str> {
        Some(&self.files[self.slots[self.catalog.index_of(id)?].origin?.file].label)
    }

    /// Translates the entry with this id in the stage that counts or, with `None`, empties all its
    /// stages. No file has the change until the entry is [revised](Self::revise).
    ///
    /// # Errors
    /// If the game has no such entry. What is wrong with the text shows when it is patched.
    pub fn set(&mut self, id: &str, text: Option<&str>) -> Result<(), UnknownId> {
        let index = self.catalog.index_of(id).ok_or_else(|| UnknownId(id.into()))?;
        let entry = &self.catalog[index];
        let mut work = self.work_at(index).into_owned();
        match text {
            Some(text) => {
                let stage = work.column(&entry.source).unwrap_or(Column::Tl);
                work[stage] = Some(unix_lines(text.into()));
            }
            None => (work.tl, work.tlc, work.edit) = (None, None, None),
        }
        (work.fuzzy, work.machine) = (false, None);
        self.unsaved.insert(entry.id.clone(), text.map(Into::into));
        self.put(index, work);
        self.slots[index].origin = None;
        Ok(())
    }

    pub(crate) fn put(&mut self, index: usize, work: Work) {
        if !self.catalog.lines().contains(&index) {
            self.settle_names();
        }
        self.slots[index].work = Some(work.into());
    }

    /// Makes each name that rows show into the speaker's or the line's own, so that entries can
    /// change without a change to what those rows mean.
    pub(crate) fn settle_names(&mut self) {
        let is_unsettled = |&index: &usize| matches!(self.work_at(index), Cow::Owned(_));
        let unsettled = (0..self.slots.len()).filter(is_unsettled);
        let unsettled =
            Vec::from_iter(unsettled.map(|index| (index, self.work_at(index).into_owned())));
        for (index, work) in unsettled {
            self.slots[index].work = Some(work.into());
        }
        for speaker in 0..self.catalog.lines().start {
            let shown = self.names.get().and_then(|names| names.get(speaker));
            let shown = shown.filter(|name| name.source == names::Source::Lines);
            let origin = shown.and_then(|name| self.slots[name.entry].shown_name);
            self.slots[speaker].origin = origin.or(self.slots[speaker].origin);
        }
        self.slots.iter_mut().for_each(|slot| slot.shown_name = None);
        self.names.take();
    }

    pub(crate) fn slot_work(&self, index: usize) -> &Work {
        self.slots[index].work.as_deref().unwrap_or(&NO_WORK)
    }

    /// An entry's work, with the name that rows show put where it belongs.
    pub(crate) fn work_at(&self, index: usize) -> Cow<'_, Work> {
        let mut work = Cow::Borrowed(self.slot_work(index));
        if self.catalog.lines().contains(&index) {
            if let Some(own) = self.own_name(index).filter(|_| work.name.is_none()) {
                work.to_mut().name = Some(own.into());
                if self.is_name_in_doubt(index) {
                    work.to_mut().doubt();
                }
            }
        } else if let Some(name) =
            self.names().get(index).filter(|name| name.source == names::Source::Lines)
        {
            work.to_mut().tl = Some(name.text.clone());
            work.to_mut().drop_spent_mark();
        }
        work
    }

    /// The text that goes into the game, and where it was written.
    pub(crate) fn text(&self, line: usize) -> Option<(&str, Place<'_>)> {
        let (work, source) = (self.slot_work(line), &self.catalog[line].source);
        let text = work.text(source).filter(|text| text != source && !self.holds_back(work))?;
        Some((text, self.place(line)))
    }

    /// The name that goes into the game with a line, and where it was written.
    pub(crate) fn name(&self, line: usize) -> Option<(&str, Place<'_>)> {
        if let Some(own) = self.own_name(line) {
            let work = self.slot_work(line);
            let is_firm = (!work.fuzzy || work.is_machine() && !work.is_guess)
                && !self.is_name_in_doubt(line);
            return is_firm.then(|| (own, self.place(line)));
        }
        let usual = self.names().get(self.catalog.speaker_of(line)?)?;
        Some((&usual.text, self.place(usual.entry)))
    }

    /// The same for a speaker, who need not have a line.
    pub(crate) fn name_of_speaker(&self, speaker: &str) -> Option<Written<'_>> {
        let name = self.names().of(&self.catalog, speaker)?;
        Some(Written { text: name.text, place: self.place(name.entry) })
    }

    pub(crate) fn own_name(&self, line: usize) -> Option<&str> {
        self.slot_work(line).name.as_deref().or_else(|| {
            let (shown, speaker) = (self.shown_name(line)?, self.catalog.speaker_of(line)?);
            let is_shown = |name: &str| name.trim() == shown.trim();
            let repeats = self.names().get(speaker).is_some_and(|usual| is_shown(&usual.text))
                || self.slot_work(speaker).stages().any(|(_, name)| is_shown(name));
            (!repeats).then_some(shown)
        })
    }

    pub(crate) fn shown_name(&self, line: usize) -> Option<&str> {
        self.row(self.slots[line].shown_name?).name.as_deref()
    }

    fn is_name_in_doubt(&self, line: usize) -> bool {
        let home = |spot: Spot| self.sheet(spot).placed[spot.row].home;
        self.slots[line].shown_name.is_some_and(|spot| matches!(home(spot), Home::Doubtful(_)))
    }

    pub(crate) fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let shown =
                self.catalog.lines().filter_map(|line| Some((line, self.shown_name(line)?)));
            Names::new(
                &self.catalog,
                |speaker| self.slot_work(speaker),
                |work| self.holds_back(work),
                shown,
            )
        })
    }

    /// Every row of the files, with where it is.
    pub(crate) fn rows(&self) -> impl Iterator<Item = (Spot, &Placed)> {
        self.files.iter().enumerate().flat_map(|(file, placed)| {
            placed.sheets.iter().enumerate().flat_map(move |(sheet, placed)| {
                placed
                    .placed
                    .iter()
                    .enumerate()
                    .map(move |(row, placed)| (Spot { file, sheet, row }, placed))
            })
        })
    }

    pub(crate) fn sheet(&self, spot: Spot) -> &PlacedSheet {
        &self.files[spot.file].sheets[spot.sheet]
    }

    pub(crate) fn row(&self, spot: Spot) -> &Row {
        &self.sheet(spot).sheet.rows[spot.row]
    }

    pub(crate) fn place_of_row(&self, spot: Spot) -> Place<'_> {
        Place::of_row(&self.sheet(spot).origin, self.row(spot))
    }

    pub(crate) fn place(&self, index: usize) -> Place<'_> {
        let row = self.slots[index].origin.map(|spot| self.place_of_row(spot));
        row.unwrap_or_default().at(&self.catalog[index])
    }
}
