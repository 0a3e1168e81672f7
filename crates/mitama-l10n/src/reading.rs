//! Takes files into a translation, and says what is wrong with them.

use crate::catalog::Catalog;
use crate::entry::{Entry, EntryKind};
use crate::format::{Format, TranslationFile};
use crate::id::Id;
use crate::join::Clash;
use crate::limits::{MAX_ROWS_OF_AN_ENTRY, Size};
use crate::names::is_sentence;
use crate::notes::dispute;
use crate::outline::Outlines;
use crate::placing::{Home, Placed, PlacedFile};
use crate::problem::Problem;
use crate::stray::Stray;
use crate::text::MARK;
use crate::translation::{Spot, Translation};
use crate::work::Column;
use mitama_diagnostic::Code;
use rayon::prelude::*;
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError};

impl Translation {
    /// The same catalog with other files.
    pub(crate) fn with_files(&self, files: Vec<Arc<PlacedFile>>) -> Self {
        let mut translation = Self {
            outlines: self.outlines.clone(),
            seen: self.seen.clone(),
            ..Self::new(&self.catalog)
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
        let mut blank = Self { outlines, seen: self.seen.clone(), ..Self::new(catalog) };
        for old in self.catalog.scripts() {
            if catalog.script(&old.name).is_none_or(|new| new.fingerprint != old.fingerprint) {
                Arc::make_mut(&mut blank.seen).insert(old.fingerprint, old.outline[..].into());
            }
        }
        let translation = blank.with_files(files);
        let followed = self.unsaved.iter().filter_map(|(id, text)| {
            Some((translation.follow(id, self.catalog.entry(id)?.stamp)?.clone(), text.clone()))
        });
        let unsaved = followed.collect();
        translation.with_unsaved(&unsaved)
    }

    pub(crate) fn with_unsaved(mut self, unsaved: &BTreeMap<Id, Option<String>>) -> Self {
        for (id, text) in unsaved {
            self.set(id, text.as_deref()).expect("the ids are of this catalog");
        }
        self
    }

    /// What the files alone hold.
    pub(crate) fn stored(&self) -> Cow<'_, Self> {
        match self.unsaved.is_empty() {
            true => Cow::Borrowed(self),
            false => Cow::Owned(self.with_files(self.files.clone())),
        }
    }

    fn take_in(&mut self, file: Arc<PlacedFile>) {
        let number = self.files.len();
        self.files.push(file.clone());
        self.names.take();
        if !file.outlines.is_empty() {
            Arc::make_mut(&mut self.seen).extend(file.outlines.clone());
        }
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
                        let is_its = |&index: &usize| {
                            Some(&*self.catalog[index].script) == sheet.script_of(row)
                        };
                        self.strays
                            .push((Stray::of(sheet, row_number, latest.filter(is_its)), spot));
                    }
                    Home::Refused => {}
                }
            }
        }
    }

    fn take_row(&mut self, index: usize, spot: Spot, placed: &Placed) {
        let slot = &mut self.slots[index];
        slot.rows += 1;
        match (slot.origin, slot.rows) {
            (None, _) => {
                (slot.work, slot.origin) = (Some(placed.work.clone()), Some(spot));
                slot.shown_name = placed.shows_name.then_some(spot);
            }
            (Some(first), ..=MAX_ROWS_OF_AN_ENTRY) => self.join_row(index, first, spot, placed),
            (_, rows) if rows == MAX_ROWS_OF_AN_ENTRY + 1 => {
                let message =
                    format!("this entry is over the limit of {MAX_ROWS_OF_AN_ENTRY} rows");
                self.conflicts.push(self.place_of_row(spot).error(Code::Conflict, message));
            }
            _ => {}
        }
    }

    /// An entry may be translated in several places, so long as they agree.
    fn join_row(&mut self, index: usize, first: Spot, spot: Spot, placed: &Placed) {
        let (entry, known) = (&self.catalog[index], self.slot_work(index));
        let [old, new] = [known, &placed.work].map(|work| work.translation(&entry.source));
        let is_name = entry.kind == EntryKind::Name;
        let takes_over = new.is_some() && (old.is_none() || is_name);
        let (winner, loser) =
            if takes_over { (&*placed.work, known) } else { (known, &*placed.work) };
        let mut work = winner.clone();
        let mut clashes =
            Vec::from_iter(work.join(loser, &entry.source).iter().map(Clash::message));
        let name = self.row(spot).name.as_deref().filter(|_| placed.shows_name);
        if let Some((kept, other)) = self.shown_name(index).zip(name).filter(|(a, b)| a != b) {
            work.note(&format!("other name: {other}"));
            clashes.push(format!("the name `{kept}` counts, and `{other}` is kept as a note"));
        }

        let [here, there] = [spot, first].map(|spot| self.place_of_row(spot).at(entry));
        let problems = match old.zip(new).filter(|(old, new)| old != new) {
            Some((old, new)) if is_name => {
                let speaker = &entry.source;
                let message =
                    format!("`{speaker}` is `{new}` here, but `{old}` in {there}; this one counts");
                vec![here.warning(Code::TwoNames, message)]
            }
            Some(_) => {
                let message = format!(
                    "this is translated differently in {there}: delete one of the two, or move one \
                     into a folder of its own and merge the folders"
                );
                vec![here.error(Code::Conflict, message)]
            }
            None => clashes.into_iter().map(|clash| here.warning(Code::Merged, clash)).collect(),
        };
        self.conflicts.extend(problems);
        let slot = &mut self.slots[index];
        (slot.work, slot.origin) = (Some(work.into()), Some(if takes_over { spot } else { first }));
        slot.shown_name = slot.shown_name.or(placed.shows_name.then_some(spot));
    }

    /// All that is wrong with the files that were read.
    pub fn problems(&self) -> Vec<Problem> {
        let in_files = self.files.iter().flat_map(|file| &file.problems);
        let in_files = in_files.chain(&self.conflicts).cloned();
        in_files.chain(self.name_problems()).chain(self.disputes()).collect()
    }

    fn disputes(&self) -> impl Iterator<Item = Problem> {
        (0..self.slots.len()).flat_map(move |index| {
            let work = self.slot_work(index);
            work.rivals().into_iter().map(move |(column, theirs)| {
                let usual = || self.slot_work(self.catalog.speaker_of(index)?).text("");
                let shown = (column == Column::Name)
                    .then(|| self.shown_name(index).or_else(usual))
                    .flatten();
                let what =
                    if self.catalog.lines().contains(&index) { column } else { Column::Name };
                let message =
                    dispute(what.heading(), work[column].as_deref().or(shown), theirs.as_deref());
                self.place(index).warning(Code::Disputed, message)
            })
        })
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
                problems.push(self.place(name.entry).warning(Code::LostMark, message));
            }
        }
        let mut reported = HashSet::new();
        for line in self.catalog.lines() {
            if let Some(shown) = self.shown_name(line).filter(|shown| is_sentence(shown))
                && self.own_name(line) == Some(shown)
                && reported.insert((self.catalog.speaker_of(line), shown))
            {
                let message = format!(
                    "the name `{shown}` reads like a sentence, so it counts only where it is typed"
                );
                problems.push(self.place(line).warning(Code::TwoNames, message));
            } else if let Some(own) = self.own_name(line)
                && let Some(speaker) = self.catalog.speaker_of(line)
                && let Some(usual) = self.names().get(speaker).filter(|usual| usual.text != own)
                && reported.insert((Some(speaker), own))
            {
                let (speaker, usual) = (&self.catalog[speaker].source, &usual.text);
                let message = format!(
                    "`{speaker}` is `{own}` here, but `{usual}` wherever a line has no name of its own"
                );
                problems.push(self.place(line).warning(Code::TwoNames, message));
            }
        }
        problems
    }
}
