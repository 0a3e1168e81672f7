//! Takes the records of a file into a translation.

mod align;
mod by_position;
mod names;
mod review;

use crate::id::{self, Subject};
use crate::lint::is_kana;
use crate::problem::Place;
use crate::record::{Record, Sheet, unix_lines};
use crate::revise::Spot;
use crate::slips::why_not_a_translation;
use crate::translation::Stale;
use crate::work::Work;
use crate::{Entry, EntryKind, Format, Problem, Translation};
use align::Home;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

const MISPLACED: &str = "this row's Original is another entry's, so cells have moved without their \
                         Id: put them back, and translate in TL";

/// A file that is parsed but not yet taken in, so that several can be parsed at once.
#[doc(hidden)]
#[expect(missing_debug_implementations, reason = "it only passes from one call to the next")]
pub struct Parsed<'a> {
    label: &'a str,
    stem: &'a str,
    format: Format,
    bytes: &'a [u8],
    sheets: Vec<Sheet>,
    problems: Vec<Problem>,
}

impl Translation<'_> {
    /// Takes in one file, and gives everything that is wrong with it.
    ///
    /// `label` names the file in messages. `stem` is the [name](crate::ExportedFile::stem) that it
    /// was exported under, which says whose entries it holds if they have lost their ids.
    pub fn read(&mut self, label: &str, stem: &str, format: Format, bytes: &[u8]) -> Vec<Problem> {
        self.take_in(self.parse(label, stem, format, bytes))
    }

    #[doc(hidden)]
    pub fn parse<'a>(
        &self,
        label: &'a str,
        stem: &'a str,
        format: Format,
        bytes: &'a [u8],
    ) -> Parsed<'a> {
        let mut problems = Vec::new();
        let sheets = format.read(&self.catalog, label, stem, bytes, &mut problems);
        Parsed { label, stem, format, bytes, sheets, problems }
    }

    #[doc(hidden)]
    pub fn take_in(&mut self, file: Parsed<'_>) -> Vec<Problem> {
        let Parsed { label, stem, format, bytes, sheets, mut problems } = file;
        if problems.is_empty() && sheets.iter().all(|sheet| sheet.records.is_empty()) {
            problems.push(Problem::warning("empty-file", label, "this file holds no entries"));
        }
        let records = sheets.iter().flat_map(|sheet| &sheet.records);
        let is_skipped = |record: &&Record| {
            record.work.is_fuzzy && record.work.text().is_some() && !record.is_aside
        };
        if let count @ 1.. = records.filter(is_skipped).count() {
            let message = format!("fuzzy translations are skipped: {count}");
            problems.push(Problem::warning("fuzzy", label, message));
        }
        let file = Arc::from(label);
        let first_sheet = self.shelf.add(label, stem, format, bytes, &sheets);
        for (number, sheet) in (first_sheet..).zip(sheets) {
            self.take_sheet(&file, number, sheet, &mut problems);
        }
        self.shelf.note_errors(&problems);
        problems.iter_mut().for_each(|problem| problem.file = Some(label.into()));
        problems
    }

    fn take_sheet(
        &mut self,
        file: &Arc<str>,
        number: usize,
        mut sheet: Sheet,
        problems: &mut Vec<Problem>,
    ) {
        let place_of = |record: &Record| Place {
            words: record.place.as_str().into(),
            file: Some(file.clone()),
            id: record.id.as_deref().map(Into::into),
        };
        self.headers.extend(sheet.header.take().map(|header| (sheet.script.clone(), header)));
        self.left_out.extend(sheet.left_out.map(|what| {
            let message = format!("an export has no place for {what}, so keep this file");
            Problem::warning("not-held", &sheet.place, message)
        }));
        for record in sheet.records.extract_if(.., |record| record.is_aside) {
            let script = match record.id.as_deref().and_then(id::subject) {
                Some(Subject::Entry { script, .. }) => script.to_owned(),
                _ => sheet.script.clone(),
            };
            self.stale.push(stale(script, place_of(&record), record, None));
        }

        let first_by_position = by_position::first_entry(&self.catalog, &sheet, problems);
        let homes = self.homes(&sheet.records);
        let own_entries = self.catalog.entries_of(&sheet.script);
        let has_originals = sheet.records.iter().any(|record| record.beside_id.is_some());
        let sources: HashSet<String> =
            own_entries.iter().filter(|_| has_originals).map(|entry| entry.text.clone()).collect();

        let mut latest = None;
        for (position, (record, home)) in sheet.records.into_iter().zip(homes).enumerate() {
            let place = place_of(&record);
            let spot = Spot { sheet: number, index: Some(record.index) };
            let (script, home) = match record.id.as_deref().map(|id| (id, id::subject(id))) {
                None => match first_by_position {
                    Some(first) => (sheet.script.to_lowercase(), Home::Certain(first + position)),
                    None => {
                        self.stale.push(Stale {
                            is_aside: true,
                            ..stale(sheet.script.clone(), place, record, None)
                        });
                        continue;
                    }
                },
                Some((_, Some(Subject::Entry { script, .. }))) => (script.to_owned(), home),
                Some((_, Some(Subject::Speaker(speaker)))) => {
                    self.shelf.speakers.entry(speaker.into()).or_default().push(spot);
                    self.take_speaker(speaker.to_owned(), record.work, place, problems);
                    continue;
                }
                Some((id, None)) => {
                    let cause = "is not an id that this release writes: it was edited, or comes \
                                 from a later release";
                    problems.push(place.error("bad-id", format!("`{id}` {cause}")));
                    continue;
                }
            };
            let entries = &self.catalog.entries;
            let has_changed = |entry: usize| {
                record
                    .source
                    .clone()
                    .is_some_and(|source| unix_lines(source) != entries[entry].text)
            };
            let (problem, entry) = match home {
                Home::Certain(entry) if is_misplaced(&record, &entries[entry], &sources) => {
                    problems.push(place.error("misplaced", MISPLACED));
                    continue;
                }
                Home::Certain(entry) if !has_changed(entry) => (None, Some(entry)),
                Home::Likely(entry) if !has_changed(entry) => {
                    let message = format!(
                        "an equal line was added or removed beside this one; its translation is \
                         put on {}, so check that",
                        entries[entry].position()
                    );
                    (Some(place.warning("equal-lines", message)), Some(entry))
                }
                Home::Ambiguous => {
                    let message = format!(
                        "not applied: an equal line was added or removed beside this one in \
                         `{script}`, and nothing tells which is which"
                    );
                    (Some(place.warning("equal-lines", message)), None)
                }
                _ => {
                    let message = format!(
                        "stale, and not applied: its source in `{script}` has changed since the export"
                    );
                    (Some(place.warning("stale", message)), None)
                }
            };
            problems.extend(problem);
            match entry {
                Some(entry) => {
                    self.slots[entry].spots.push(spot);
                    self.take(entry, record, place, problems);
                }
                None => {
                    let after = latest.filter(|&entry: &usize| entries[entry].script == script);
                    self.stale.push(stale(script, place, record, after));
                }
            }
            latest = entry.or(latest);
        }
    }

    /// Where each record that has an entry's id belongs now.
    fn homes(&self, records: &[Record]) -> Vec<Home> {
        let mut by_script = BTreeMap::<&str, Vec<align::Old<'_>>>::new();
        for (index, record) in records.iter().enumerate() {
            if let Some(Subject::Entry { script, key: Some(key) }) =
                record.id.as_deref().and_then(id::subject)
            {
                by_script.entry(script).or_default().push(align::Old { index, key, record });
            }
        }
        let mut homes = vec![Home::Gone; records.len()];
        for (script, old) in by_script {
            for (record, home) in old.iter().zip(align::homes(&self.catalog, script, &old)) {
                homes[record.index] = home;
            }
        }
        homes
    }

    fn take(
        &mut self,
        index: usize,
        record: Record,
        mut place: Place,
        problems: &mut Vec<Problem>,
    ) {
        let entry = &self.catalog.entries[index];
        place.words = format!("{} ({})", place.words, entry.position()).into();
        place.id = Some(entry.id.as_str().into());
        let mut work = record.work;
        drop_what_was_not_meant(&mut work, &entry.text, &place, problems);
        if record.is_in_place && work.text() == Some(&entry.text) && work.earlier().next().is_none()
        {
            work.set_text(None);
        }
        let slot = &mut self.slots[index];
        // An entry may be translated in several places, so long as they agree.
        match (&slot.place, slot.work.translation(&entry.text), work.translation(&entry.text)) {
            (None, ..) => (slot.work, slot.place) = (work, Some(place.clone())),
            (Some(first), Some(old), Some(new)) if old != new => {
                problems.push(conflict(first, &place))
            }
            (_, None, Some(_)) => {
                let other = std::mem::replace(&mut slot.work, work);
                slot.work.merge_beneath(other);
                slot.place = Some(place.clone());
            }
            _ => slot.work.merge_beneath(work),
        }
        if let Some(name) = record.name {
            self.take_name(index, name, place, problems);
        }
    }
}

impl Work {
    /// Merges in a way that leaves the translation as it is.
    fn merge_beneath(&mut self, mut other: Self) {
        if let Some(counts) = self.last_column().filter(|_| !self.is_fuzzy) {
            for text in other.columns[counts + 1..].iter_mut().filter_map(Option::take) {
                other.notes.extend((Some(text.as_str()) != self.text()).then_some(text));
            }
            other.is_fuzzy = false;
        }
        self.merge(other);
    }
}

fn conflict(first: &Place, second: &Place) -> Problem {
    second.error("conflict", format!("this is translated differently in {}", first.words))
}

/// Empties the last columns for as long as they hold only blanks, or a tool's mark of failure.
fn drop_what_was_not_meant(
    work: &mut Work,
    source: &str,
    place: &Place,
    problems: &mut Vec<Problem>,
) {
    work.columns.iter_mut().for_each(|text| *text = text.take().map(unix_lines));
    while let Some(text) = work.text().filter(|text| *text != source)
        && let Some((code, cause)) = why_not_a_translation(text, source)
    {
        problems.extend((!work.is_fuzzy).then(|| place.warning(code, cause)));
        if code == "failed" {
            work.note(&String::from(text));
        }
        work.set_text(None);
    }
}

fn stale(script: String, place: Place, record: Record, after: Option<usize>) -> Stale {
    let Record { id, line, mut work, name, is_aside, .. } = record;
    let source = record.source.or(record.beside_id).or(record.exported_source);
    let mut source = source.map(unix_lines).filter(|source| !source.is_empty());
    work.columns.iter_mut().for_each(|text| *text = text.take().map(unix_lines));
    if let Some(text) = work.text().filter(|_| record.is_in_place) {
        let has_its_hash = |kind: EntryKind| {
            let hash = id::hash(kind.name(), name.as_deref().unwrap_or_default(), text);
            matches!(id.as_deref().and_then(id::subject),
                Some(Subject::Entry { key: Some(key), .. }) if key.hash == hash)
        };
        let is_source = source.as_deref() == Some(text);
        if is_source && text.contains(is_kana)
            || [EntryKind::Message, EntryKind::Option, EntryKind::Title, EntryKind::Battle]
                .into_iter()
                .any(has_its_hash)
        {
            work.set_text(None);
        } else if is_source {
            // The translation was typed over the source.
            source = None;
        }
    }
    Stale { script, id, line: line.unwrap_or(0), source, work, name, place, after, is_aside }
}

/// Sorting only some of a sheet's columns leaves an Original beside another entry's Id.
fn is_misplaced(record: &Record, entry: &Entry, sources: &HashSet<String>) -> bool {
    let original = record.beside_id.clone().map(unix_lines);
    original.is_some_and(|text| text != entry.text && sources.contains(&text))
}
