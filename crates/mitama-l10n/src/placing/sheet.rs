//! Finds the home of each row of a sheet, and what its cells mean there.

use super::by_id::{Finder, Home};
use super::by_position::out_of_step;
use crate::catalog::Catalog;
use crate::document::{Fault, Keyed, Row, Sheet, Sources};
use crate::entry::{Entry, EntryKind};
use crate::format::ASIDE;
use crate::id::{self, Subject};
use crate::outline::Outlines;
use crate::problem::{Origin, Place, Problem};
use crate::slips::why_not_a_translation;
use crate::text::is_kana;
use crate::work::{Column, Work};
use mitama_diagnostic::Code;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

const MISPLACED: &str = "this row's Original is another entry's, so cells have moved without their \
                         Id: put them back, and translate in TL";

const NO_STAMP: &str = "this entry has equal lines and no script stamp, so it is placed by its id \
                        alone: check its line if you have changed the script; a merge adds the stamp";

#[derive(Debug)]
pub(crate) struct PlacedSheet {
    /// Its index in the document.
    pub index: usize,
    pub sheet: Arc<Sheet>,
    pub origin: Origin,
    /// What it is named after.
    pub script: String,
    /// By row.
    pub placed: Vec<Placed>,
}

#[derive(Debug)]
pub(crate) struct Placed {
    pub home: Home,
    pub work: Arc<Work>,
    /// The row's `name` is a translation.
    pub shows_name: bool,
}

impl PlacedSheet {
    /// The script that a row is about. A speaker's name has none.
    pub fn script_of<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        match row.id.as_deref().and_then(id::subject) {
            Some(Subject::Line { script, .. }) => Some(script),
            Some(Subject::Speaker(_)) => None,
            None => Some(&self.script),
        }
    }
}

pub(super) fn place(
    catalog: &Catalog,
    known: &Outlines,
    index: usize,
    sheet: Arc<Sheet>,
    origin: Origin,
    script: String,
) -> (PlacedSheet, Vec<Problem>, Outlines) {
    let mut placer = Placer {
        catalog,
        sheet: &sheet,
        origin: &origin,
        script: &script,
        sources: OnceCell::new(),
        problems: Vec::new(),
        recovered: Outlines::new(),
    };
    sheet.faults.iter().for_each(|fault| placer.report(fault));
    let homes = placer.homes(known);
    let placed = sheet.rows.iter().zip(homes).map(|(row, home)| placer.take(row, home)).collect();
    let Placer { problems, recovered, .. } = placer;
    (PlacedSheet { index, sheet, origin, script, placed }, problems, recovered)
}

struct Placer<'a> {
    catalog: &'a Catalog,
    sheet: &'a Sheet,
    origin: &'a Origin,
    script: &'a str,
    /// Those of the script that the sheet is named after.
    sources: OnceCell<HashSet<&'a str>>,
    problems: Vec<Problem>,
    recovered: Outlines,
}

impl<'a> Placer<'a> {
    fn report(&mut self, fault: &Fault) {
        self.problems.push(fault.placed(Place::in_sheet(self.origin, fault.at)));
    }

    fn place_of(&self, row: &'a Row) -> Place<'a> {
        Place::of_row(self.origin, row)
    }

    fn homes(&mut self, known: &Outlines) -> Vec<Home> {
        let rows = &self.sheet.rows;
        let mut homes = vec![Home::Stale; rows.len()];
        let mut by_script = BTreeMap::<&str, (Vec<usize>, Vec<Keyed<'_>>)>::new();
        let (mut had_equals, mut lost_equals) = (FxHashSet::default(), FxHashSet::default());
        let is_aside = |row: &Row| row.is_aside || self.script == ASIDE;
        for (at, row) in rows.iter().enumerate() {
            match row.id.as_deref().map(|id| (id, id::subject(id))) {
                subject if is_aside(row) => {
                    homes[at] = Home::Aside;
                    let key = subject.and_then(|(id, _)| id::line_key(id)).map(|(_, key)| key);
                    let hash = key.filter(|key| key.number > 1).map(|key| key.hash);
                    had_equals.extend(hash);
                    lost_equals.extend(hash.filter(|_| row.stamp.is_none()));
                }
                Some((_, Some(Subject::Line { script, key: Some(key) }))) => {
                    let (indices, keyed) = by_script.entry(script).or_default();
                    indices.push(at);
                    keyed.push((row, key));
                }
                Some((_, Some(Subject::Speaker(speaker)))) => {
                    homes[at] = self.catalog.speaker(speaker).map_or(Home::Stale, Home::Sure);
                }
                Some((id, None)) => {
                    let cause = "is not an id that this release writes: it was edited, or comes \
                                 from a later release";
                    self.problems
                        .push(self.place_of(row).error(Code::BadId, format!("`{id}` {cause}")));
                    homes[at] = Home::Refused;
                }
                Some((_, Some(Subject::Line { key: None, .. }))) | None => {}
            }
        }
        let mut unproved = Vec::new();
        for (script, (indices, keyed)) in by_script {
            let Some(script) = self.catalog.script(script) else { continue };
            let mut finder = Finder {
                catalog: self.catalog,
                script,
                known,
                had_equals: &had_equals,
                lost_equals: &lost_equals,
                recovered: &mut self.recovered,
                unproved: &mut unproved,
            };
            indices.into_iter().zip(finder.homes(&keyed)).for_each(|(at, home)| homes[at] = home);
        }
        for number in unproved {
            self.report(&Fault::warning(Code::NoStamp, Some(number), NO_STAMP));
        }
        let live = Vec::from_iter((0..rows.len()).filter(|&at| homes[at] != Home::Aside));
        if live.iter().any(|&at| rows[at].id.is_none()) {
            let first = self.first_by_position(&Vec::from_iter(live.iter().map(|&at| &rows[at])));
            for (offset, &at) in live.iter().enumerate().filter(|&(_, &at)| rows[at].id.is_none()) {
                homes[at] = first.map_or(Home::Aside, |first| Home::Sure(first + offset));
            }
        }
        homes
    }

    /// The entry that the first row stands for, if it is safe to match rows by their order.
    fn first_by_position(&mut self, rows: &[&Row]) -> Option<usize> {
        let name = self.script;
        let Some(script) = self.catalog.script(name) else {
            let message = format!(
                "entries without ids are skipped, as the game has no text in a script `{name}`"
            );
            self.report(&Fault::warning(Code::UnknownScript, None, message));
            return None;
        };
        let fault = out_of_step(rows, self.catalog.entries_of(name), name);
        fault.inspect(|fault| self.report(fault)).is_none().then_some(script.entries.start)
    }

    fn take(&mut self, row: &'a Row, home: Home) -> Placed {
        let (has_its_id, home) =
            (row.id.is_some() && home.entry().is_some(), self.checked(row, home));
        let mut placed = Placed { home, work: row.work.clone(), shows_name: false };
        let Some(index) = home.entry() else {
            // The id covers the source, so the game has not changed it.
            let typed = row.source.as_ref().filter(|_| has_its_id && home == Home::Stale);
            if let Some(typed) = typed {
                Arc::make_mut(&mut placed.work).note(&format!("typed over the original: {typed}"));
            }
            let stale = (home == Home::Stale).then(|| self.stale(row, typed.is_some()));
            self.problems.extend(stale.flatten());
            return placed;
        };
        let entry = &self.catalog[index];
        let place = self.place_of(row).at(entry);
        if row.is_in_place && row.work.tl.as_ref() == Some(&entry.source) {
            Arc::make_mut(&mut placed.work).tl = None;
        }
        self.keep_what_is_typed_over(row, entry, &mut placed.work);
        placed.shows_name = self.take_name(row, entry, &mut placed.work);
        if !placed.work.fuzzy {
            warn_of_what_does_not_count(&placed.work, &entry.source, place, &mut self.problems);
        }
        if home == Home::Doubtful(index) && !placed.work.is_empty() {
            Arc::make_mut(&mut placed.work).doubt();
            let message = "the script has changed, and this could belong to any of several equal \
                           lines, so it counts as fuzzy here: check it in the studio, or after a merge";
            self.problems.push(place.warning(Code::EqualLines, message));
        }
        placed
    }

    /// A row shows the game's words only to be read, but people translate them where they stand.
    fn keep_what_is_typed_over(&mut self, row: &'a Row, entry: &'a Entry, work: &mut Arc<Work>) {
        let mut source = row.source.as_ref().filter(|source| **source != entry.source);
        if self.sheet.sources == Sources::Editable && work.tl.is_none() && source.is_some() {
            Arc::make_mut(work).tl = source.take().cloned();
        }
        // Some tools translate every string that they find.
        let source = source.filter(|source| work.stages().all(|(_, text)| text != *source));
        let names = [&entry.speaker, &row.name, &row.work.name, &entry.full_name];
        let is_new =
            |name: &&String| !names.into_iter().flatten().any(|known| known.trim() == name.trim());
        let is_not_its = |voice: &&String| !entry.voices.iter().any(|own| own.trim() == *voice);
        let typed = [
            ("original", source),
            ("speaker", row.speaker.as_ref().filter(is_new)),
            ("full name", row.full_name.as_ref().filter(is_new)),
        ];
        let voices = row.voices.iter().filter(is_not_its).map(|voice| ("voice", Some(voice)));
        for (what, typed) in typed.into_iter().chain(voices) {
            let Some(typed) = typed else { continue };
            Arc::make_mut(work).note(&format!("typed over the {what}: {typed}"));
            let message =
                format!("`{typed}` is typed over the {what}, so it counts only as a note");
            self.problems.push(self.place_of(row).at(entry).warning(Code::NotRead, message));
        }
    }

    /// Holds a row to the source that it shows.
    fn checked(&mut self, row: &'a Row, home: Home) -> Home {
        let entry = home.entry().map(|index| &self.catalog[index]);
        let Some(source) =
            row.source.as_deref().filter(|&text| entry.is_some_and(|entry| entry.source != text))
        else {
            return home;
        };
        let sources =
            || self.catalog.entries_of(self.script).iter().map(|entry| &*entry.source).collect();
        match self.sheet.sources {
            Sources::Loose => home,
            Sources::Binding => Home::Stale,
            Sources::Editable if row.id.is_none() && row.work.stages().next().is_some() => {
                Home::Stale
            }
            // Sorting only some of a sheet's columns leaves an Original beside another entry's Id.
            Sources::Editable
                if row.id.is_some() && self.sources.get_or_init(sources).contains(source) =>
            {
                self.problems.push(self.place_of(row).error(Code::Misplaced, MISPLACED));
                Home::Refused
            }
            Sources::Editable => home,
        }
    }

    fn stale(&self, row: &'a Row, is_typed_over: bool) -> Option<Problem> {
        let cause = match row.id.as_deref().and_then(id::subject) {
            _ if is_typed_over => {
                "something is typed over the original, which must stay as it is".into()
            }
            Some(Subject::Speaker(_)) if row.work.is_empty() => return None,
            Some(Subject::Speaker(speaker)) => format!("the game has no speaker `{speaker}`"),
            Some(Subject::Line { script, .. }) => {
                format!("its source in `{script}` has changed since the export")
            }
            None => format!("its source in `{}` has changed since the export", self.script),
        };
        Some(self.place_of(row).warning(Code::Stale, format!("stale, and not applied: {cause}")))
    }

    /// Says whether the row shows a translated name.
    fn take_name(&mut self, row: &'a Row, entry: &'a Entry, work: &mut Arc<Work>) -> bool {
        let place = self.place_of(row).at(entry);
        let name = row.name.as_ref().or(row.work.name.as_ref());
        let is_new =
            |name: &&String| !name.trim().is_empty() && entry.speaker.as_ref() != Some(name);
        let Some(name) = name.filter(is_new) else { return false };
        let refusal = match &entry.speaker {
            Some(speaker) => why_not_a_translation(name, speaker),
            None if entry.kind == EntryKind::Name && *name == entry.source => return false,
            None => Some((
                Code::NameWithoutSpeaker,
                "the name is ignored, as this entry has no speaker",
            )),
        };
        let Some((code, cause)) = refusal else { return row.name.is_some() };
        self.problems.push(place.warning(code, cause));
        let work = Arc::make_mut(work);
        work.name = None;
        work.note(&format!("name: {name}"));
        false
    }
}

fn warn_of_what_does_not_count(
    work: &Work,
    source: &str,
    place: Place<'_>,
    problems: &mut Vec<Problem>,
) {
    let mut stages = work.stages().rev();
    while let Some((column, text)) = stages.next() {
        if text == source {
            let hides =
                |(_, earlier): &(Column, &str)| *earlier != source && source.contains(is_kana);
            if let Some((hidden, _)) = stages.find(hides) {
                let (column, hidden) = (column.heading(), hidden.heading());
                let message =
                    format!("{column} repeats the Japanese, which hides the text in {hidden}");
                problems.push(place.warning(Code::JapaneseLeft, message));
            }
            return;
        }
        let Some((code, cause)) = why_not_a_translation(text, source) else { return };
        problems.push(place.warning(code, cause));
    }
}
