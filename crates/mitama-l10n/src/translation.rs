use crate::catalog::{Subject, subject, unix_lines};
use crate::format::{Record, Sheet};
use crate::{Catalog, Entry, Format, Problem};
use std::collections::{BTreeMap, HashMap, HashSet};

/// What joins the names of people who speak together.
pub(crate) const JOINER: &str = "・";

const MISPLACED: &str = "this row's Original is another entry's, so cells have moved without their Id: \
    put them back, and translate in TL";

/// What translators have made of a [`Catalog`].
#[derive(Clone, Debug)]
pub struct Translation<'c> {
    pub(crate) catalog: &'c Catalog,
    by_id: HashMap<&'c str, usize>,
    /// By entry.
    texts: Vec<Option<Written>>,
    names: Vec<Option<Written>>,
    /// The first translation of each speaker, which serves wherever an entry has none of its own.
    speakers: HashMap<String, Written>,
    /// Each speaker, with every other translation that has been reported.
    other_names: HashSet<(String, String)>,
    stale: BTreeMap<String, usize>,
}

/// Some text, and where the translator wrote it.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    pub text: String,
    pub place: String,
}

/// How far one script has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Entries with new text.
    pub translated: usize,
    /// Entries without.
    pub untranslated: usize,
    /// Entries in the files whose source has changed or gone.
    pub stale: usize,
}

impl<'c> Translation<'c> {
    /// Starts with nothing translated.
    pub fn new(catalog: &'c Catalog) -> Self {
        let (by_id, nothing) = (
            catalog.entries.iter().map(|entry| entry.id.as_str()).zip(0..).collect(),
            vec![None; catalog.entries.len()],
        );
        Self {
            catalog,
            by_id,
            texts: nothing.clone(),
            names: nothing,
            speakers: HashMap::new(),
            other_names: HashSet::new(),
            stale: BTreeMap::new(),
        }
    }

    /// Takes in one file, and gives everything that is wrong with it.
    ///
    /// `label` names the file in messages. `stem` is the [name](crate::ExportedFile::stem) that it
    /// was exported under, which says whose entries it holds if they have lost their ids.
    pub fn read(&mut self, label: &str, stem: &str, format: Format, bytes: &[u8]) -> Vec<Problem> {
        let mut problems = Vec::new();
        for sheet in format.read(self.catalog, label, stem, bytes, &mut problems) {
            self.take_sheet(sheet, &mut problems);
        }
        problems
    }

    /// Each script's progress, by name.
    pub fn progress(&self) -> BTreeMap<&str, Progress> {
        let mut all: BTreeMap<&str, Progress> = self
            .stale
            .iter()
            .map(|(script, &stale)| (script.as_str(), Progress { stale, ..Progress::default() }))
            .collect();
        for (script, range) in &self.catalog.scripts {
            let (progress, translated) = (
                all.entry(script).or_default(),
                self.texts[range.clone()].iter().flatten().count(),
            );
            (progress.translated, progress.untranslated) = (translated, range.len() - translated);
        }
        all
    }

    pub(crate) fn text(&self, entry: usize) -> Option<&Written> {
        self.texts[entry].as_ref()
    }

    /// The name to show with an entry, if it is translated.
    pub(crate) fn name(&self, entry: usize) -> Option<Written> {
        self.names[entry]
            .clone()
            .or_else(|| self.speaker(self.catalog.entries[entry].speaker.as_deref()?))
    }

    /// A speaker's name. Joint speakers need no translation of their own once each has one.
    pub(crate) fn speaker(&self, speaker: &str) -> Option<Written> {
        self.speakers.get(speaker).cloned().or_else(|| {
            let parts = speaker
                .split(JOINER)
                .map(|part| self.speakers.get(part))
                .collect::<Option<Vec<_>>>()?;
            let names: Vec<&str> = parts.iter().map(|part| part.text.as_str()).collect();
            Some(Written { text: names.join(JOINER), place: parts[0].place.clone() })
        })
    }

    fn take_sheet(&mut self, Sheet { place, script, records }: Sheet, problems: &mut Vec<Problem>) {
        let range = self.catalog.range_of(&script);
        if let Some(without_id) = records.iter().find(|record| record.id.is_none()) {
            match &range {
                Some(range) if range.len() == records.len() => {}
                Some(range) => problems.push(Problem::error(
                    &without_id.place,
                    format!(
                        "without an id, entries match by position, but there are {} here and \
                         `{script}` has {}",
                        records.len(),
                        range.len()
                    ),
                )),
                None => problems.push(Problem::warning(
                    place,
                    format!(
                        "entries without ids are skipped, as the game has no text in a script \
                         `{script}`"
                    ),
                )),
            }
        }
        let entries = &self.catalog.entries;
        let sources: HashSet<&str> = entries[range.clone().unwrap_or_default()]
            .iter()
            .map(|entry| entry.text.as_str())
            .collect();
        let is_misplaced =
            |record: &Record, entry: usize| {
                record.beside_id.clone().map(unix_lines).is_some_and(|text| {
                    text != entries[entry].text && sources.contains(text.as_str())
                })
            };
        let first = range.filter(|range| range.len() == records.len()).map(|range| range.start);
        for (position, record) in records.into_iter().enumerate() {
            let outcome = match record.id.as_deref().map(|id| (id, subject(id))) {
                None => first.map_or(Ok(()), |first| self.take(first + position, record)),
                Some((_, Err(message))) => Err(Problem::error(&record.place, message)),
                Some((_, Ok(Subject::Speaker(speaker)))) => {
                    let written = record
                        .text
                        .filter(|name| !name.trim().is_empty())
                        .map(|text| Written { text, place: record.place });
                    self.speakers.extend(written.map(|written| (speaker.into(), written)));
                    Ok(())
                }
                Some((id, Ok(Subject::Script(script)))) => match self.by_id.get(id) {
                    Some(&entry) if is_misplaced(&record, entry) => {
                        Err(Problem::error(&record.place, MISPLACED))
                    }
                    Some(&entry) => self.take(entry, record),
                    None => Err(self.stale(script, &record.place)),
                },
            };
            problems.extend(outcome.err());
        }
    }

    fn take(&mut self, index: usize, record: Record) -> Result<(), Problem> {
        let entry: &Entry = &self.catalog.entries[index];
        if record.source.is_some_and(|source| unix_lines(source) != entry.text) {
            return Err(self.stale(&entry.script, &record.place));
        }
        let written =
            |text| Written { text, place: format!("{} ({})", record.place, entry.position()) };
        let text = record.text.map(unix_lines).filter(|text| *text != entry.text).map(written);
        let name = record
            .name
            .filter(|name| !name.trim().is_empty() && Some(name) != entry.speaker.as_ref())
            .map(written);
        settle(&mut self.texts[index], text)?;
        match (name, &entry.speaker) {
            (Some(name), Some(speaker)) => {
                settle(&mut self.names[index], Some(name.clone()))?;
                let usual = self.speakers.entry(speaker.clone()).or_insert_with(|| name.clone());
                if usual.text == name.text
                    || !self.other_names.insert((speaker.clone(), name.text.clone()))
                {
                    return Ok(());
                }
                let message = format!(
                    "`{speaker}` is `{}` here, but `{}` wherever a line has no name of its own",
                    name.text, usual.text
                );
                Err(Problem::warning(name.place, message))
            }
            (Some(name), None) => Err(Problem::warning(
                name.place,
                "the name is ignored, as this entry has no speaker",
            )),
            (None, _) => Ok(()),
        }
    }

    fn stale(&mut self, script: &str, place: &str) -> Problem {
        *self.stale.entry(script.into()).or_default() += 1;
        Problem::warning(
            place,
            format!(
                "stale, and not applied: its source in `{script}` has changed since the export"
            ),
        )
    }
}

/// An entry may be translated in several places, so long as they agree.
fn settle(slot: &mut Option<Written>, new: Option<Written>) -> Result<(), Problem> {
    match (&slot, new) {
        (Some(old), Some(new)) if old.text != new.text => {
            return Err(Problem::error(
                new.place,
                format!("this is translated differently in {}", old.place),
            ));
        }
        (None, new) => *slot = new,
        _ => {}
    }
    Ok(())
}
