//! The record of every text that was saved, replaced or seen to vanish.

mod losses;
mod missing;
mod record;
mod replaced;
mod reviews;
mod timeline;
mod trace;

pub use missing::Missing;
pub use record::{Act, HistoryEvent, Signature};
pub use reviews::{Manner, Overtaken, Reviewed, Share};

use crate::catalog::Catalog;
use crate::changes::TextChange;
use crate::format::TranslationFile;
use crate::id::Fingerprint;
use crate::outline::Outlines;
use crate::problem::Problem;
use crate::revise::Revision;
use crate::translation::Translation;
use crate::work::{Column, Work};
use mitama_diagnostic::Code;
use record::{Record, VERSION};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;
use timeline::{Line, Timeline, Timelines, timelines};
use trace::Tracer;

/// An entry's index, and one of its columns.
type Cell = (usize, Column);

/// What has happened to a team's texts.
///
/// It is kept in files that are only ever added to. The methods that start with `note` give the
/// lines to add: write them, and then [`read`](Self::read) them.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// In order.
    events: Vec<HistoryEvent>,
    outlines: Arc<Outlines>,
}

impl History {
    /// What each file starts with.
    pub fn first_line() -> String {
        Record::Version(VERSION).line()
    }

    /// Takes in a file, or lines that were added to one. Gives a warning if some cannot be read.
    pub fn read(&mut self, label: &str, bytes: &[u8]) -> Option<Problem> {
        let warning = |message: String| Some(Problem::warning(Code::NotRead, label, message));
        // A crash can cut the last line short, even within a letter.
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let mut unread = (0, 0);
        for (line, number) in text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
            match Record::parse(line) {
                Some(Record::Version(VERSION)) => {}
                Some(Record::Version(later)) => {
                    return warning(format!(
                        "this history has version {later}, and this release reads version {VERSION}"
                    ));
                }
                Some(Record::Outline(hashes)) => {
                    Arc::make_mut(&mut self.outlines)
                        .insert(Fingerprint::of(&hashes), hashes.into());
                }
                Some(Record::Event(event)) => self.events.push(*event),
                None if unread.0 == 0 => unread = (1, number),
                None => unread.0 += 1,
            }
        }
        self.events.sort_by(|a, b| (a.order, &a.when).cmp(&(b.order, &b.when)));
        let (count, first) = unread;
        warning(format!("lines that are damaged are skipped: {count}, from line {first}"))
            .filter(|_| count > 0)
    }

    /// The translation that these files hold. The history tells where lines went when a script
    /// changed. Files that `earlier` has too are not parsed again, and what was set there stays.
    pub fn translation(
        &self,
        catalog: &Catalog,
        files: Vec<TranslationFile>,
        earlier: &Translation,
    ) -> Translation {
        earlier.renewed(catalog, self.outlines.clone(), files)
    }

    /// What has happened to the entry with this id, the oldest first.
    pub fn of(&self, translation: &Translation, id: &str) -> Vec<HistoryEvent> {
        let Some(index) = translation.catalog.index_of(id) else { return Vec::new() };
        let (source, mut tracer) = (&translation.catalog[index].source, Tracer::new(translation));
        let earlier_source = translation.slot_work(index).old_source.as_ref();
        let is_its = |event: &&HistoryEvent| match &event.source {
            own if own == source => tracer.index_of(&event.id, event.stamp) == Some(index),
            other => {
                Some(other) == earlier_source && tracer.index_of(&event.id, event.stamp).is_none()
            }
        };
        self.events.iter().filter(is_its).cloned().collect()
    }

    /// The texts that the files have lost, the oldest first. While a file cannot be parsed, nobody
    /// can tell, and there are none.
    pub fn missing(&self, translation: &Translation) -> Vec<Missing> {
        if translation.files.iter().any(|file| file.parse_error().is_some()) {
            return Vec::new();
        }
        losses::missing(&self.events, &translation.stored())
    }

    /// The texts that a revision is about to replace, and the earlier versions of scripts that
    /// `translation` alone knows. Write this before its files.
    pub fn note_replaced(
        &self,
        translation: &Translation,
        revision: &Revision,
        by: Signature<'_>,
    ) -> String {
        let replaced = revision
            .overwritten
            .iter()
            .chain(&revision.changes)
            .filter(|change| change.old.is_some() && !change.is_only_of_drafts());
        let replaced = self
            .with_latest(replaced.collect())
            .filter(|(change, latest)| latest.is_none_or(|event| event.text != change.old));
        let events = replaced.map(|(change, _)| HistoryEvent {
            machine: change.marks[0].clone(),
            ..by.departure(Act::Replaced, change)
        });
        let is_rewritten = |label: &str| revision.files().any(|file| file.label == label);
        let rewritten = translation
            .files
            .iter()
            .filter(|file| !file.outlines.is_empty() && is_rewritten(&file.label));
        self.lines(
            translation,
            rewritten.flat_map(|file| file.outlines.clone()).collect(),
            events.collect(),
        )
    }

    /// The texts that a revision of `translation` has saved. Write this after its files.
    pub fn note_saved(
        &self,
        translation: &Translation,
        revision: &Revision,
        manner: Manner,
        by: Signature<'_>,
    ) -> String {
        let saved = |TextChange { entry, column, new, marks, fuzzy, .. }: &TextChange| {
            let work = revision.after.work(&entry.id).unwrap_or_default();
            let review = by.review(Act::Saved, entry, &work, *column);
            let event =
                review.unwrap_or_else(|| by.event(Act::Saved, entry, *column, new.as_deref()));
            HistoryEvent { machine: marks[1].clone(), fuzzy: fuzzy[1], ..event }
        };
        let remarked = |&index: &usize| {
            let (entry, work) = (&revision.after.catalog[index], revision.after.work_at(index));
            let column = work.column(&entry.source).filter(|_| !work.is_machine())?;
            Some(by.event_of(Act::marking(work.fuzzy), entry, &work, column))
        };
        let changes = revision.changes.iter().filter(|change| !change.is_only_of_drafts());
        let mut events = Vec::from_iter(changes.map(saved));
        self.carry_reviews(translation, manner, &mut events);
        events.extend(revision.remarked.iter().filter_map(remarked));
        events.extend(self.settled_by(revision, by));
        self.lines(&revision.after, Outlines::new(), events)
    }

    /// Whoever deletes the note that a merge has made of a text has chosen the other text.
    fn settled_by(&self, revision: &Revision, by: Signature<'_>) -> Vec<HistoryEvent> {
        let (after, mut events) = (&revision.after, Vec::new());
        let notes = revision.changes.iter().filter(|change| change.column == Column::Notes);
        for TextChange { entry, old, new, .. } in notes.filter(|change| change.old.is_some()) {
            let Some(line) = after.catalog.index_of(&entry.id) else { continue };
            let [old, new] =
                [old, new].map(|notes| Work { notes: notes.clone(), ..Work::default() });
            let speaker = after.catalog.speaker_of(line);
            let entries = || [line].into_iter().chain(speaker);
            let timelines =
                self.timelines_of(after, entries().map(|index| &*after.catalog[index].source));
            for (index, column) in
                entries().flat_map(|index| Column::ALL.map(|column| (index, column)))
            {
                let noted_as = if index == line { column } else { Column::Name };
                let is_dropped = |&text: &Option<&str>| {
                    old.keeps_as_note(noted_as, text) && !new.keeps_as_note(noted_as, text)
                };
                let timeline = timelines
                    .get(&(Line::Known(index), column))
                    .filter(|_| column != Column::Notes);
                if timeline.is_some_and(|timeline| timeline.latest().iter().any(is_dropped)) {
                    let (entry, work) = (&after.catalog[index], after.work_at(index));
                    events.push(by.event_of(Act::Accepted, entry, &work, column));
                }
            }
        }
        events
    }

    /// The timelines of the entries with these sources.
    fn timelines_of<'s>(
        &self,
        translation: &Translation,
        sources: impl Iterator<Item = &'s str>,
    ) -> Timelines<'_> {
        let sources = FxHashSet::from_iter(sources);
        let events = self.events.iter().take_while(|_| !sources.is_empty());
        timelines(events.filter(|event| sources.contains(&*event.source)), translation)
    }

    /// The texts that one reading of the files had, and a later one with the same catalog lacks.
    pub fn note_vanished(
        &self,
        earlier: &Translation,
        later: &Translation,
        by: Signature<'_>,
    ) -> String {
        let changes = earlier.stored().changes_to(&later.stored());
        let mut events = Vec::new();
        let was_typed = |change: &&TextChange| change.old.is_some() && change.marks[0].is_none();
        for (change, latest) in self.with_latest(changes.iter().filter(was_typed).collect()) {
            // A save elsewhere has noted its own change.
            let is_noted =
                |event: &HistoryEvent| event.what == Act::Saved && event.text == change.new;
            if change.new.is_none() || !latest.is_some_and(is_noted) {
                events.push(by.departure(Act::Vanished, change));
            }
        }
        self.lines(later, Outlines::new(), events)
    }

    /// That these texts are to stay lost, so that they are no longer [missing](Self::missing).
    pub fn note_accepted(
        &self,
        translation: &Translation,
        missing: &[Missing],
        by: Signature<'_>,
    ) -> String {
        let stored = translation.stored();
        let accepted = |lost: &Missing| {
            let work = lost.id.as_ref().and_then(|id| stored.work(id)).unwrap_or_default();
            let act = if lost.is_only_a_mark() { Act::marking(work.fuzzy) } else { Act::Accepted };
            by.repeat(act, &lost.event, &work)
        };
        self.lines(translation, Outlines::new(), missing.iter().map(accepted).collect())
    }

    /// Each change with the latest event of its column, in the same version of the script.
    fn with_latest<'a>(
        &'a self,
        changes: Vec<&'a TextChange>,
    ) -> impl Iterator<Item = (&'a TextChange, Option<&'a HistoryEvent>)> {
        let key = |change: &'a TextChange| (&change.entry.id, change.entry.stamp, change.column);
        let mut latest: FxHashMap<_, _> =
            changes.iter().map(|change| (key(change), None)).collect();
        let events = self.events.iter().take_while(|_| !changes.is_empty());
        for event in events.filter(|event| event.what != Act::Seen) {
            latest
                .entry((&event.id, event.stamp, event.column))
                .and_modify(|latest| *latest = Some(event));
        }
        changes.into_iter().map(move |change| (change, latest[&key(change)]))
    }

    /// Has each decision name the events that it replaces. Those of a colleague that this history has
    /// not met yet then stay [tips](timeline::Timeline::tips) when the two are joined.
    fn name_replaced(&self, translation: &Translation, events: &mut [HistoryEvent]) {
        let decisions = events.iter().filter(|event| event.what.is_a_decision());
        let timelines = self.timelines_of(translation, decisions.map(|event| &*event.source));
        let mut tracer = Tracer::new(translation);
        for event in events.iter_mut().filter(|event| event.what.is_a_decision()) {
            let line = Line::of(event, &mut tracer);
            let tips = Vec::from_iter(
                timelines.get(&(line, event.column)).into_iter().flat_map(Timeline::tips),
            );
            // To restore a conflict is not to settle it.
            let rivals = match line {
                Line::Known(index) if tips.iter().any(|tip| tip.text == event.text) => {
                    translation.slot_work(index).rivals()
                }
                _ => Vec::new(),
            };
            let is_a_rival = |tip: &HistoryEvent| {
                tip.text != event.text && rivals.contains(&(event.column, tip.text.clone()))
            };
            let replaced = tips.into_iter().filter(|tip| !is_a_rival(tip));
            event.replaces = replaced.map(HistoryEvent::hash).collect();
        }
    }

    /// Numbers the events, and puts the outlines that they need before them.
    fn lines(
        &self,
        translation: &Translation,
        mut outlines: Outlines,
        mut events: Vec<HistoryEvent>,
    ) -> String {
        self.name_replaced(translation, &mut events);
        for event in &events {
            let entry = translation.catalog.entry(&event.id).filter(|entry| entry.stamp.is_some());
            if let Some(script) = entry.and_then(|entry| translation.catalog.script(&entry.script))
            {
                outlines.entry(script.fingerprint).or_insert_with(|| script.outline[..].into());
            }
        }
        outlines.retain(|fingerprint, _| !self.outlines.contains_key(fingerprint));
        let order = self.events.last().map_or(0, |event| event.order).saturating_add(1);
        let outlines = outlines.into_values().map(|outline| Record::Outline(outline.to_vec()));
        let events =
            events.into_iter().map(|event| Record::Event(HistoryEvent { order, ..event }.into()));
        outlines.chain(events).map(|record| record.line()).collect()
    }
}
