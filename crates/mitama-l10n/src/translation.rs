//! The work on each entry of a catalog, and the files that it came from.

use crate::catalog::Catalog;
use crate::document::Row;
use crate::entry::Entry;
use crate::format::{Format, TranslationFile};
use crate::id::Id;
use crate::limits::{MAX_ROWS_OF_AN_ENTRY, Size};
use crate::names::{self, MARK, Names};
use crate::outline::Outlines;
use crate::placing::{Home, Placed, PlacedFile, PlacedSheet};
use crate::problem::{Place, Problem, Written};
use crate::stray::Stray;
use crate::text::unix_lines;
use crate::work::{Column, Work};
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

/// What translators have made of a [`Catalog`]. Copies share the files and the work.
#[derive(Clone, Debug)]
pub struct Translation {
    pub(crate) catalog: Catalog,
    pub(crate) files: Vec<Arc<PlacedFile>>,
    /// The earlier versions of scripts that the history has.
    pub(crate) outlines: Arc<Outlines>,
    /// By entry.
    pub(crate) slots: Vec<Slot>,
    pub(crate) strays: Vec<(Stray, Spot)>,
    /// What was [set](Self::set), and is in no file.
    pub(crate) unsaved: BTreeMap<Id, Option<String>>,
    conflicts: Vec<Problem>,
    names: OnceLock<Names>,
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
    rows: usize,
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

/// Reading.
impl Translation {
    /// Starts with nothing translated.
    pub fn new(catalog: &Catalog) -> Self {
        Self::of_files(catalog, &Arc::default(), Vec::new())
    }

    pub(crate) fn of_files(
        catalog: &Catalog,
        outlines: &Arc<Outlines>,
        files: Vec<Arc<PlacedFile>>,
    ) -> Self {
        let mut translation = Self {
            catalog: catalog.clone(),
            files: Vec::new(),
            outlines: outlines.clone(),
            slots: vec![Slot::default(); catalog.lines().end],
            strays: Vec::new(),
            unsaved: BTreeMap::new(),
            conflicts: Vec::new(),
            names: OnceLock::new(),
        };
        files.into_iter().for_each(|file| translation.take_in(file));
        translation
    }

    /// Takes in one file, and gives what is wrong with it. `label` and `stem` are as in a
    /// [`TranslationFile`]. Once all are read, [`problems`](Self::problems) tells the rest.
    pub fn read(&mut self, label: &str, stem: &str, format: Format, bytes: &[u8]) -> Vec<Problem> {
        let file = TranslationFile::new(label.into(), stem.into(), format, bytes.into());
        let file = PlacedFile::read(&self.catalog, &self.outlines, file, None);
        let (mut problems, known) = (file.problems.clone(), self.conflicts.len());
        self.take_in(file.into());
        problems.extend_from_slice(&self.conflicts[known..]);
        problems
    }

    /// What these files hold, with the texts that were [set](Self::set) here. A file that is as it
    /// was here is not parsed again.
    pub(crate) fn renewed(
        &self,
        catalog: &Catalog,
        outlines: Arc<Outlines>,
        files: Vec<TranslationFile>,
    ) -> Self {
        let earlier: HashMap<_, _> = self.files.iter().map(|file| (&file.label, &**file)).collect();
        let total = Mutex::new(Size::default());
        let add = |size| {
            let mut total = total.lock().unwrap_or_else(PoisonError::into_inner);
            *total = *total + size;
            total.check()
        };
        let read = |file: TranslationFile| {
            let earlier = earlier.get(&file.label).copied();
            let file = PlacedFile::read(catalog, &outlines, file, earlier);
            match add(file.size()) {
                Ok(_) => Ok(Arc::new(file)),
                Err(limit) => {
                    Err(Arc::new(file.refused(&format!("with the other files, it is {limit}"))))
                }
            }
        };
        let files = files.into_par_iter().map(read).collect::<Result<_, _>>();
        let files = files.unwrap_or_else(|refused| vec![refused]);
        Self::of_files(catalog, &outlines, files).with_unsaved(&self.unsaved)
    }

    pub(crate) fn with_unsaved(mut self, unsaved: &BTreeMap<Id, Option<String>>) -> Self {
        for (id, text) in unsaved {
            // The entry may be gone from a game that has changed.
            _ = self.set(id, text.as_deref());
        }
        self
    }

    /// What the files alone hold.
    pub(crate) fn stored(&self) -> Cow<'_, Self> {
        match self.unsaved.is_empty() {
            true => Cow::Borrowed(self),
            false => Cow::Owned(Self::of_files(&self.catalog, &self.outlines, self.files.clone())),
        }
    }

    fn take_in(&mut self, file: Arc<PlacedFile>) {
        let number = self.files.len();
        self.files.push(file.clone());
        self.names.take();
        for (sheet_number, sheet) in file.sheets.iter().enumerate() {
            let mut latest = None;
            for (row_number, (row, placed)) in
                sheet.sheet.rows.iter().zip(&sheet.placed).enumerate()
            {
                let spot = Spot { file: number, sheet: sheet_number, row: row_number };
                match placed.home {
                    Home::Sure(index) | Home::Doubtful(index) => {
                        latest = Some(index);
                        self.take_row(index, spot, placed);
                    }
                    Home::Stale | Home::Aside => {
                        let script = sheet.script_of(row);
                        let after =
                            latest.filter(|&index| Some(&*self.catalog[index].script) == script);
                        self.strays.push((
                            Stray::of(row, script, after, placed.home == Home::Aside),
                            spot,
                        ));
                    }
                    Home::Refused => {}
                }
            }
        }
    }

    /// An entry may be translated in several places, so long as they agree.
    fn take_row(&mut self, index: usize, spot: Spot, placed: &Placed) {
        let (shown_name, rows) = (placed.shows_name.then_some(spot), self.slots[index].rows + 1);
        let Slot { work: Some(known), origin: Some(first), .. } = &self.slots[index] else {
            self.slots[index] =
                Slot { work: Some(placed.work.clone()), origin: Some(spot), shown_name, rows };
            return;
        };
        let entry = &self.catalog[index];
        if rows > MAX_ROWS_OF_AN_ENTRY {
            let message = format!("this entry is over the limit of {MAX_ROWS_OF_AN_ENTRY} rows");
            let error = (rows == MAX_ROWS_OF_AN_ENTRY + 1)
                .then(|| self.place_of_row(spot).at(entry).error("conflict", message));
            self.conflicts.extend(error);
            self.slots[index].rows = rows;
            return;
        }
        let [old, new] = [known, &placed.work].map(|work| work.translation(&entry.source));
        let is_name = index < self.catalog.lines().start;
        let takes_over = new.is_some() && (old.is_none() || is_name);
        let mut work = Work::clone(if takes_over { &placed.work } else { known });
        work.join(if takes_over { known } else { &placed.work }, &entry.source);

        let [here, there] = [spot, *first].map(|spot| self.place_of_row(spot).at(entry));
        let conflict = match old.zip(new).filter(|(old, new)| old != new) {
            Some((old, new)) if is_name => {
                let speaker = &entry.source;
                let message =
                    format!("`{speaker}` is `{new}` here, but `{old}` in {there}; this one counts");
                Some(here.warning("two-names", message))
            }
            Some(_) => {
                Some(here.error("conflict", format!("this is translated differently in {there}")))
            }
            None => None,
        };
        let (origin, earlier_name) =
            (if takes_over { spot } else { *first }, self.slots[index].shown_name);
        let other_name = shown_name.and_then(|spot| self.row(spot).name.as_deref());
        if let Some(other) =
            other_name.filter(|&other| self.shown_name(index).is_some_and(|name| name != other))
        {
            work.note(&format!("other name: {other}"));
        }
        self.conflicts.extend(conflict);
        self.slots[index] = Slot {
            work: Some(work.into()),
            origin: Some(origin),
            shown_name: earlier_name.or(shown_name),
            rows,
        };
    }

    /// All that is wrong with the files that were read.
    pub fn problems(&self) -> Vec<Problem> {
        let in_files = self.files.iter().flat_map(|file| &file.problems);
        in_files.chain(&self.conflicts).cloned().chain(self.name_problems()).collect()
    }

    fn name_problems(&self) -> Vec<Problem> {
        let mut problems = Vec::new();
        for (index, Entry { source: speaker, .. }) in self.catalog.names().iter().enumerate() {
            if let Some(name) = self.names().get(index)
                && speaker.starts_with(MARK)
                && !name.text.trim().starts_with(MARK)
            {
                let text = &name.text;
                let message = format!(
                    "`{speaker}` starts with `{MARK}`, which the game may need, and `{text}` does not"
                );
                problems.push(self.place(name.entry).warning("lost-mark", message));
            }
        }
        let mut reported = HashSet::new();
        for line in self.catalog.lines() {
            if let Some(own) = self.own_name(line)
                && let Some(speaker) = self.catalog.speaker_of(line)
                && let Some(usual) = self.names().get(speaker).filter(|usual| usual.text != own)
                && reported.insert((speaker, own))
            {
                let (speaker, usual) = (&self.catalog[speaker].source, &usual.text);
                let message = format!(
                    "`{speaker}` is `{own}` here, but `{usual}` wherever a line has no name of its own"
                );
                problems.push(self.place(line).warning("two-names", message));
            }
        }
        problems
    }
}

/// One entry at a time.
impl Translation {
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
        work.fuzzy = false;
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
        }
        work
    }

    /// The text that goes into the game, and where it was written.
    pub(crate) fn text(&self, line: usize) -> Option<(&str, Place<'_>)> {
        Some((self.slot_work(line).translation(&self.catalog[line].source)?, self.place(line)))
    }

    /// The name that goes into the game with a line, and where it was written.
    pub(crate) fn name(&self, line: usize) -> Option<(&str, Place<'_>)> {
        if let Some(own) = self.own_name(line) {
            let is_firm = !self.slot_work(line).fuzzy && !self.is_name_in_doubt(line);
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

    fn shown_name(&self, line: usize) -> Option<&str> {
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
            Names::new(&self.catalog, |speaker| self.slot_work(speaker), shown)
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
