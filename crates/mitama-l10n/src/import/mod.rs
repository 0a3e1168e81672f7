//! Takes the records of a file into a translation.

mod align;
mod by_position;
mod review;

use crate::id::{self, Subject};
use crate::record::{Record, Sheet, Written, unix_lines};
use crate::slips::why_not_a_translation;
use crate::speakers::MARK;
use crate::translation::Stale;
use crate::{Entry, Format, Problem, Translation};
use align::Home;
use std::collections::{BTreeMap, HashSet};

const MISPLACED: &str = "this row's Original is another entry's, so cells have moved without their \
                         Id: put them back, and translate in TL";

impl Translation<'_> {
    /// Takes in one file, and gives everything that is wrong with it.
    ///
    /// `label` names the file in messages. `stem` is the [name](crate::ExportedFile::stem) that it
    /// was exported under, which says whose entries it holds if they have lost their ids.
    pub fn read(&mut self, label: &str, stem: &str, format: Format, bytes: &[u8]) -> Vec<Problem> {
        let mut problems = Vec::new();
        let sheets = format.read(&self.catalog, label, stem, bytes, &mut problems);
        if problems.is_empty() && sheets.iter().all(|sheet| sheet.records.is_empty()) {
            problems.push(Problem::warning("empty-file", label, "this file holds no entries"));
        }
        for sheet in sheets {
            self.take_sheet(sheet, &mut problems);
        }
        problems
    }

    fn take_sheet(&mut self, sheet: Sheet, problems: &mut Vec<Problem>) {
        let first_by_position = by_position::first_entry(&self.catalog, &sheet, problems);
        let homes = self.homes(&sheet.records);
        let own_entries = self.catalog.entries_of(&sheet.script);
        let has_originals = sheet.records.iter().any(|record| record.beside_id.is_some());
        let sources: HashSet<String> =
            own_entries.iter().filter(|_| has_originals).map(|entry| entry.text.clone()).collect();

        for (position, (record, home)) in sheet.records.into_iter().zip(homes).enumerate() {
            let Some(id) = record.id.clone() else {
                if let Some(first) = first_by_position {
                    self.take(first + position, record, problems);
                }
                continue;
            };
            let script = match id::subject(&id) {
                Some(Subject::Entry { script, .. }) => script,
                Some(Subject::Speaker(speaker)) => {
                    self.take_speaker(speaker, record, problems);
                    continue;
                }
                None => {
                    let cause = "is not an id that this release writes: it was edited, or comes \
                                 from a later release";
                    problems.push(Problem::error(
                        "bad-id",
                        record.place,
                        format!("`{id}` {cause}"),
                    ));
                    continue;
                }
            };
            match home {
                Home::Certain(entry)
                    if is_misplaced(&record, &self.catalog.entries[entry], &sources) =>
                {
                    problems.push(Problem::error("misplaced", record.place, MISPLACED));
                }
                Home::Certain(entry) => self.take(entry, record, problems),
                Home::Likely(entry) => {
                    let position = self.catalog.entries[entry].position();
                    let message = format!(
                        "an equal line was added or removed beside this one; its translation is \
                         put on {position}, so check that"
                    );
                    problems.push(Problem::warning("equal-lines", &record.place, message));
                    self.take(entry, record, problems);
                }
                Home::Ambiguous => {
                    let message = format!(
                        "not applied: an equal line was added or removed beside this one in \
                         `{script}`, and nothing tells which is which"
                    );
                    problems.push(Problem::warning("equal-lines", &record.place, message));
                    self.note_stale(script, record);
                }
                Home::Gone => problems.push(self.note_stale(script, record)),
            }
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

    fn take(&mut self, index: usize, record: Record, problems: &mut Vec<Problem>) {
        let entry = &self.catalog.entries[index];
        if record.source.clone().is_some_and(|source| unix_lines(source) != entry.text) {
            let script = entry.script.clone();
            return problems.push(self.note_stale(&script, record));
        }
        self.matched += 1;
        let place = || format!("{} ({})", record.place, entry.position());
        let typed = first_translation(record.texts, &entry.text, place, problems);
        let text = typed.map(|text| Written { text, place: place() });
        problems.extend(settle(&mut self.texts[index], text).err());

        let source = entry.speaker.as_deref().unwrap_or_default();
        let names = record.name.filter(|name| !name.trim().is_empty());
        let Some(name) = first_translation(names, source, place, problems) else { return };
        let name = Written { text: name, place: place() };
        let Some(speaker) = entry.speaker.clone() else {
            let message = "the name is ignored, as this entry has no speaker";
            return problems.push(Problem::warning("name-without-speaker", name.place, message));
        };
        if let Err(conflict) = settle(&mut self.names[index], Some(name.clone())) {
            return problems.push(conflict);
        }
        let Some(usual) = self.speakers.0.get(&speaker) else {
            problems.extend(lost_mark(&speaker, &name));
            self.speakers.0.insert(speaker, name);
            return;
        };
        if usual.text != name.text && self.other_names.insert((speaker.clone(), name.text.clone()))
        {
            let message = format!(
                "`{speaker}` is `{}` here, but `{}` wherever a line has no name of its own",
                name.text, usual.text
            );
            problems.push(Problem::warning("two-names", name.place, message));
        }
    }

    fn take_speaker(&mut self, speaker: &str, record: Record, problems: &mut Vec<Problem>) {
        let place = record.place;
        let typed = record.texts.into_iter().find(|name| !name.is_empty());
        let is_untouched = typed.as_deref() == Some(speaker);
        let name = first_translation(typed, speaker, || place.clone(), problems);
        let Some(text) = name.or(is_untouched.then(|| speaker.into())) else { return };
        let name = Written { text, place };
        problems.extend(lost_mark(speaker, &name));
        if let Some(old) = self.speakers.0.insert(speaker.into(), name.clone())
            && old.text.trim() != name.text.trim()
        {
            let message = format!(
                "`{speaker}` is `{}` here, but `{}` in {}; this one is used wherever a line has no \
                 name of its own",
                name.text, old.text, old.place
            );
            problems.push(Problem::warning("two-names", name.place, message));
        }
    }

    fn note_stale(&mut self, script: &str, record: Record) -> Problem {
        let text = record.texts.into_iter().next();
        self.stale.push(Stale { script: script.into(), text, name: record.name });
        let message = format!(
            "stale, and not applied: its source in `{script}` has changed since the export"
        );
        Problem::warning("stale", record.place, message)
    }
}

/// The first of the texts that is meant as one, unless it only repeats the source.
fn first_translation(
    texts: impl IntoIterator<Item = String>,
    source: &str,
    place: impl Fn() -> String,
    problems: &mut Vec<Problem>,
) -> Option<String> {
    for text in texts.into_iter().map(unix_lines) {
        if text == source {
            return None;
        }
        match why_not_a_translation(&text, source) {
            Some((code, cause)) => problems.push(Problem::warning(code, place(), cause)),
            None => return Some(text),
        }
    }
    None
}

fn lost_mark(speaker: &str, name: &Written) -> Option<Problem> {
    (speaker.starts_with(MARK) && !name.text.trim().starts_with(MARK)).then(|| {
        let message = format!(
            "`{speaker}` starts with `{MARK}`, which the game may need, and `{}` does not",
            name.text
        );
        Problem::warning("lost-mark", &name.place, message)
    })
}

/// Sorting only some of a sheet's columns leaves an Original beside another entry's Id.
fn is_misplaced(record: &Record, entry: &Entry, sources: &HashSet<String>) -> bool {
    let original = record.beside_id.clone().map(unix_lines);
    original.is_some_and(|text| text != entry.text && sources.contains(&text))
}

/// An entry may be translated in several places, so long as they agree.
fn settle(slot: &mut Option<Written>, new: Option<Written>) -> Result<(), Problem> {
    match (&slot, new) {
        (Some(old), Some(new)) if old.text != new.text => {
            let message = format!("this is translated differently in {}", old.place);
            return Err(Problem::error("conflict", new.place, message));
        }
        (None, new) => *slot = new,
        _ => {}
    }
    Ok(())
}
