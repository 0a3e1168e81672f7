//! Turns a translation into rows, for a format to write.

use crate::catalog::Medium;
use crate::record::Row;
use crate::translation::Stale;
use crate::work::{Work, as_text};
use crate::{Entry, EntryKind, ExportError, ExportedFile, Format, Problem, Translation, id};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

/// The name of the file or the sheet for translations whose lines are gone.
pub(crate) const ASIDE: &str = "_aside";

/// What tells a translator where in the story a line stands.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Story {
    /// Scripts in the order that a player meets them. Any others come after them.
    pub scripts: Vec<String>,
    /// By id, the choice that leads to an entry, in words.
    pub reached_by: HashMap<String, String>,
}

/// The rows of one file or sheet.
pub(crate) struct Part<'a> {
    pub name: &'a str,
    pub rows: Vec<Row<'a>>,
}

impl Translation<'_> {
    /// Writes every entry out, with all the work so far filled in.
    ///
    /// # Errors
    /// If some text does not fit the format.
    pub fn export(&self, format: Format) -> Result<Vec<ExportedFile>, ExportError> {
        Ok(self.export_story(format, &Story::default())?.0)
    }

    /// The same in story order, and with warnings that name what the format cannot hold.
    ///
    /// # Errors
    /// If some text does not fit the format.
    pub fn export_story(
        &self,
        format: Format,
        story: &Story,
    ) -> Result<(Vec<ExportedFile>, Vec<Problem>), ExportError> {
        let rank: HashMap<String, usize> =
            story.scripts.iter().map(|name| name.to_lowercase()).zip(0..).collect();
        let mut scripts = Vec::from_iter(&self.catalog.scripts);
        scripts.sort_by_key(|(name, _)| rank.get(name).unwrap_or(&usize::MAX));
        let mut parts = Vec::from_iter(scripts.into_iter().map(|(name, entries)| Part {
            name,
            rows: entries.clone().map(|entry| self.row(entry, story)).collect(),
        }));
        let aside = self.aside();
        parts.extend((!aside.is_empty()).then_some(Part { name: ASIDE, rows: aside }));

        let mut unheld = BTreeMap::new();
        let mut speakers_met = HashSet::new();
        for Row { entry, work, .. } in parts.iter_mut().flat_map(|part| &mut part.rows) {
            let mut fitting = Fitting { format, work, unheld: &mut unheld };
            fitting.fit();
            if let Some(speaker) = entry.speaker.as_ref().filter(|_| format != Format::Po)
                && let Some(about) = self.speaker_work.get(speaker)
                && speakers_met.insert(speaker.clone())
            {
                fitting.add_speaker(speaker, about);
            }
        }
        let warning = |(what, (count, fate)): (String, (usize, &str))| {
            let entries = if count == 1 { "entry" } else { "entries" };
            let message = format!(
                "{} has no place for {what}, in {count} {entries}; {fate}",
                format.extension()
            );
            Problem::warning("not-held", "the export", message)
        };
        let problems = unheld.into_iter().map(warning).chain(self.left_out.clone()).collect();
        Ok((format.write(self, &parts)?, problems))
    }

    fn row<'a>(&'a self, index: usize, story: &'a Story) -> Row<'a> {
        let reached_by = story.reached_by.get(&self.catalog.entries[index].id);
        Row { reached_by: reached_by.map(String::as_str), ..self.bare_row(index) }
    }

    pub(crate) fn bare_row(&self, index: usize) -> Row<'_> {
        Row {
            entry: Cow::Borrowed(&self.catalog.entries[index]),
            work: Cow::Borrowed(&self.slots[index].work),
            name: self.name(index).map(|written| written.text),
            has_own_name: self.own_name(index).is_some(),
            reached_by: None,
            is_aside: false,
        }
    }

    fn aside(&self) -> Vec<Row<'_>> {
        let mut rows = Vec::<Row<'_>>::new();
        let mut by_id = HashMap::new();
        for stale in self.stale.iter().filter(|stale| !stale.work.is_empty()) {
            let entry = former_entry(stale);
            let index = *by_id.entry(entry.id.clone()).or_insert(rows.len());
            match rows.get_mut(index) {
                Some(row) => drop(row.work.to_mut().merge(stale.work.clone())),
                None => rows.push(Row {
                    entry: Cow::Owned(entry),
                    work: Cow::Borrowed(&stale.work),
                    name: stale.name.clone(),
                    has_own_name: stale.name.is_some(),
                    reached_by: None,
                    is_aside: true,
                }),
            }
        }
        rows
    }
}

fn former_entry(stale: &Stale) -> Entry {
    let source = stale.source.clone().unwrap_or_default();
    let key = id::Key { hash: id::hash("", "", &source), number: 1 };
    Entry {
        id: stale.id.clone().unwrap_or_else(|| id::of_entry(&stale.script, key)),
        script: stale.script.clone(),
        ..Entry::new(Medium::BattleFile, stale.line, EntryKind::Message, source)
    }
}

/// Makes notes of what a format cannot hold of one entry's work.
struct Fitting<'f, 'a> {
    format: Format,
    work: &'f mut Cow<'a, Work>,
    /// For each such thing, how often it was met and what became of it.
    unheld: &'f mut BTreeMap<String, (usize, &'static str)>,
}

impl Fitting<'_, '_> {
    fn fit(&mut self) {
        if self.format == Format::Po {
            for (key, value) in self.work.extras.clone() {
                self.note(format!("`{key}`"), &format!("{key}: {}", as_text(&value)));
            }
            return;
        }
        for flag in self.work.flags.clone() {
            self.note(format!("the flag `{flag}`"), &format!("flag: {flag}"));
        }
        if self.format != Format::Json {
            for (key, _) in self.work.extras.iter().filter(|(_, value)| !value.is_string()) {
                let what = format!("the type of `{key}`");
                self.unheld.entry(what).or_insert((0, "its value is kept as text")).0 += 1;
            }
        }
    }

    /// Only PO has entries for speakers. Elsewhere, what is said of one goes with its first line.
    fn add_speaker(&mut self, speaker: &str, about: &Work) {
        if let Some(name) = about.text().filter(|_| about.is_fuzzy) {
            self.note(
                "a speaker's fuzzy name".into(),
                &format!("fuzzy name for {speaker}: {name}"),
            );
        }
        if !about.notes.is_empty() {
            let note = format!("on the name {speaker}: {}", about.notes.join("\n"));
            self.note("a comment on a speaker".into(), &note);
        }
    }

    fn note(&mut self, what: String, note: &str) {
        self.work.to_mut().note(note);
        self.unheld.entry(what).or_insert((0, "it is kept as a note")).0 += 1;
    }
}
