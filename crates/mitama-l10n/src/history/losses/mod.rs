//! Finds the texts that the history has, and that the files have lost.

mod implied;

use super::missing::Missing;
use super::record::{Act, HistoryEvent};
use super::timeline::{Birth, Line, Timeline, Timelines, markings, timelines};
use crate::id::{Id, Stamp};
use crate::notes::{CONFLICT, paragraphs};
use crate::translation::Translation;
use crate::work::{Column, Work, is_approval};
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

/// With the place of its event among the others.
type Found = (usize, Missing);

/// `events` are in order.
pub(super) fn missing(events: &[HistoryEvent], translation: &Translation) -> Vec<Missing> {
    let (held, last_mentions) = Default::default();
    let timelines = timelines(events, translation);
    let markings = markings(events, translation);
    let search = Search { events, translation, timelines, markings, held, last_mentions };
    let mut found = Vec::new();
    for (&(line, column), timeline) in &search.timelines {
        match line {
            Line::Known(index) => found.extend(
                search
                    .in_column(index, column, timeline, &translation.work_at(index))
                    .or_else(|| search.undone_in(index, column, timeline)),
            ),
            Line::Lost(id, stamp) => found.extend(search.of_lost_line((id, stamp), timeline)),
        }
    }
    found.extend(search.approvals_of(&found));
    found.extend(search.typed_over(&found));
    found.sort_by_key(|&(at, _)| at);
    // One rename may be undone on a great many lines, which must not bury the other losses.
    let lines = translation.catalog.lines().take_while(|_| !events.is_empty());
    found.extend(lines.filter_map(|line| search.earlier_name_on(line)));
    found.into_iter().map(|(_, missing)| missing).collect()
}

struct Search<'a> {
    events: &'a [HistoryEvent],
    translation: &'a Translation,
    timelines: Timelines<'a>,
    markings: BTreeMap<usize, Birth<'a>>,
    held: OnceCell<HashSet<&'a str>>,
    last_mentions: OnceCell<HashMap<&'a str, &'a HistoryEvent>>,
}

impl Search<'_> {
    fn in_column(
        &self,
        index: usize,
        column: Column,
        timeline: &Timeline<'_>,
        work: &Work,
    ) -> Option<Found> {
        let entry = &self.translation.catalog[index];
        let is_speaker = !self.translation.catalog.lines().contains(&index);
        let usual_name = || self.translation.get(&entry.id).filter(|_| column == Column::Tl);
        let now = work[column].as_deref().or_else(|| is_speaker.then(usual_name)?);

        let mut latest =
            Vec::from_iter(timeline.latest_births().map(|(at, event)| (at, event.clone())));
        if column == Column::Notes {
            latest = Vec::from_iter(joined_notes(latest));
        }
        let has_a_rival =
            latest.iter().any(|(_, event)| now.is_some() && event.text.as_deref() == now);
        // As in a merge, a text outweighs an approval.
        if latest.iter().any(|(_, event)| event.text.is_some() && !approves(event)) {
            latest.retain(|(_, event)| !approves(event));
        }
        latest.retain(|(_, event)| !is_accounted_for(work, event));

        let is_older = self.has_had(index, column, now);
        let is_lost = |HistoryEvent { text, .. }: &HistoryEvent| match text.as_deref() {
            text if text == now => false,
            // The conflict about a name is noted on one of the speaker's lines.
            Some(text) if has_a_rival => {
                !((is_speaker || column == Column::Name) && self.holds(text))
            }
            // A text that the history never saw is somebody's later work, unless it may have come
            // from another line.
            Some(_) => now.is_none() || is_older || work.fuzzy,
            // Every approval is the same text, so a new one cannot be told from an old one.
            None if now.is_some_and(is_approval) => false,
            // As in a merge, to take an approval back conflicts with nothing.
            None if has_a_rival => {
                let is_a_name = is_speaker || column == Column::Name;
                !(timeline.base().is_some_and(is_approval)
                    || is_a_name && self.disputes_name(index))
            }
            None => is_older && !work.fuzzy,
        };
        // As in a merge, a text goes in the column, and an emptying becomes the note.
        latest.sort_by_key(|(_, event)| event.text.is_none());
        let lost = latest.iter().position(|(_, event)| is_lost(event))?;
        for (_, event) in &mut latest {
            event.fuzzy = timeline.is_fuzzy(event.text.as_deref()) || self.is_in_doubt(index, work);
        }
        let (at, event) = latest.remove(lost);
        let missing = Missing {
            id: Some(entry.id.clone()),
            event: HistoryEvent { position: entry.position(), ..event },
            rivals: latest.into_iter().map(|(_, event)| event).collect(),
            present: now.map(Into::into),
        };
        Some((at, missing))
    }

    /// A change that took no text away: to the fuzzy mark, or the deletion of a note.
    fn undone_in(&self, index: usize, column: Column, timeline: &Timeline<'_>) -> Option<Found> {
        let (entry, work) = (&self.translation.catalog[index], self.translation.work_at(index));
        let (at, event) = match column {
            Column::Notes => undone_deletion(&work, timeline),
            _ if work.column(&entry.source) == Some(column) => self
                .undone_marking(index, &work, timeline)
                .filter(|(_, mark)| mark.column == column),
            _ => None,
        }?;
        let event = HistoryEvent { position: entry.position(), ..event.clone() };
        let (id, present) = (Some(entry.id.clone()), work[column].clone());
        Some((at, Missing { id, event, rivals: Vec::new(), present }))
    }

    fn undone_marking(
        &self,
        index: usize,
        work: &Work,
        timeline: &Timeline<'_>,
    ) -> Option<Birth<'_>> {
        let &(at, mark) = self.markings.get(&index).filter(|(_, mark)| mark.fuzzy != work.fuzzy)?;
        let (born_at, birth) = timeline.birth(mark.text.as_deref())?;
        // No older copy can have a text with another mark than the one that it came with.
        let is_older =
            work[mark.column] == mark.text && (birth.order < mark.order || born_at == at);
        // The toolkit itself marks a conflict, and a text whose equal lines have changed.
        let stamps = [mark.stamp, self.translation.catalog[index].stamp];
        let have_equals_changed =
            stamps[0] != stamps[1] && stamps.iter().flatten().any(|stamp| stamp.equals > 1);
        let is_doubted_anew =
            have_equals_changed || !work.rivals().is_empty() || self.is_in_doubt(index, work);
        (is_older && !(work.fuzzy && is_doubted_anew)).then_some((at, mark))
    }

    /// Whether an entry is fuzzy, and may have a text from another line.
    fn is_in_doubt(&self, index: usize, work: &Work) -> bool {
        let is_foreign =
            |(column, text)| column != Column::Notes && !self.has_had(index, column, Some(text));
        work.is_guess || work.fuzzy && !work.is_machine() && work.texts().any(is_foreign)
    }

    /// Whether some line of an entry's speaker has a conflict about the name.
    fn disputes_name(&self, index: usize) -> bool {
        let Translation { catalog, .. } = self.translation;
        let speaker =
            if catalog.lines().contains(&index) { catalog.speaker_of(index) } else { Some(index) };
        let lines = catalog.lines().filter(|&line| catalog.speaker_of(line) == speaker);
        let mut rivals = lines.flat_map(|line| self.translation.slot_work(line).rivals());
        rivals.any(|(column, _)| column == Column::Name)
    }

    /// Its text may have been carried over to another line, and replaced there.
    fn of_lost_line(&self, line: (&Id, Option<Stamp>), timeline: &Timeline<'_>) -> Vec<Found> {
        let is_lost = |text: &str| {
            let last = self.last_mentions.get_or_init(|| last_mentions_in(self.events))[text];
            (&last.id, last.stamp) == line && !self.holds(text)
        };
        let lost = timeline
            .latest_births()
            .filter(|(_, event)| event.text.as_deref().is_some_and(is_lost));
        let missing = |event: &HistoryEvent| Missing {
            id: None,
            event: event.clone(),
            rivals: Vec::new(),
            present: None,
        };
        lost.map(|(at, event)| (at, missing(event))).collect()
    }

    /// An older copy shows the name that a speaker had then, which would pass for the line's own.
    fn earlier_name_on(&self, line: usize) -> Option<Found> {
        let Translation { catalog, .. } = self.translation;
        let timeline = self.timeline(catalog.speaker_of(line)?, Column::Tl)?;
        let name = self.translation.own_name(line)?;
        let is_its_own = self.translation.slot_work(line).name.is_some()
            || self.timeline(line, Column::Name).is_some();
        if is_its_own || timeline.latest().contains(&Some(name)) {
            return None;
        }
        timeline.birth(Some(name))?;
        let (entry, (at, renaming)) = (&catalog[line], timeline.latest_births().last()?);
        let event = HistoryEvent {
            position: entry.position(),
            source: entry.source.clone(),
            column: Column::Name,
            text: None,
            id: entry.id.clone(),
            stamp: entry.stamp,
            ..renaming.clone()
        };
        let (id, present) = (Some(entry.id.clone()), Some(name.into()));
        Some((at, Missing { id, event, rivals: Vec::new(), present }))
    }

    fn timeline(&self, index: usize, column: Column) -> Option<&Timeline<'_>> {
        self.timelines.get(&(Line::Known(index), column))
    }

    /// Whether a column once showed this text. A line has shown each name of its speaker.
    fn has_had(&self, index: usize, column: Column, text: Option<&str>) -> bool {
        let speaker = self.translation.catalog.speaker_of(index).filter(|_| column == Column::Name);
        let of_speaker = speaker.and_then(|speaker| self.timeline(speaker, Column::Tl));
        let mut timelines = self.timeline(index, column).into_iter().chain(of_speaker);
        timelines.any(|timeline| timeline.birth(text).is_some())
    }

    /// Whether a text is anywhere in the files.
    fn holds(&self, text: &str) -> bool {
        self.held.get_or_init(|| first_lines_in(self.translation)).contains(first_line(text))
    }
}

fn approves(event: &HistoryEvent) -> bool {
    event.text.as_deref().is_some_and(is_approval)
}

/// A merge makes a note of a text, and takes an approval away if the text before it has changed.
fn is_accounted_for(work: &Work, event: &HistoryEvent) -> bool {
    let HistoryEvent { column, text, saw, .. } = event;
    work.keeps_as_note(*column, text.as_deref())
        || approves(event) && saw.as_ref().is_some_and(|saw| *saw != work.hash_before(*column))
}

/// The save that deleted a note, if the notes are as they were before it. A conflict has its own warning.
fn undone_deletion<'a>(work: &Work, timeline: &Timeline<'a>) -> Option<Birth<'a>> {
    let now = work.notes.as_deref().filter(|notes| !notes.contains(CONFLICT))?;
    let [latest] = timeline.latest()[..] else { return None };
    let kept = paragraphs(latest.unwrap_or_default());
    let is_back = paragraphs(now).iter().any(|note| !kept.contains(note));
    timeline.birth(latest).filter(|_| is_back && timeline.birth(Some(now)).is_some())
}

/// A merge keeps the notes of both sides, so they are offered back together. Its own notes about
/// conflicts are there to be deleted.
fn joined_notes(mut versions: Vec<(usize, HistoryEvent)>) -> Option<(usize, HistoryEvent)> {
    let mut notes = Vec::new();
    for text in versions.iter().filter_map(|(_, event)| event.text.as_deref()) {
        let mut own = paragraphs(text);
        own.retain(|note| !note.starts_with(CONFLICT) && !notes.contains(note));
        notes.append(&mut own);
    }
    let text = Some(notes.join("\n")).filter(|text| !text.trim().is_empty())?;
    let (at, latest) = versions.pop()?;
    Some((at, HistoryEvent { text: Some(text), ..latest }))
}

fn last_mentions_in(events: &[HistoryEvent]) -> HashMap<&str, &HistoryEvent> {
    let events = events.iter().filter(|event| event.what != Act::Seen);
    events.filter_map(|event| Some((event.text.as_deref()?, event))).collect()
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// The first line of every text in the files, those that a merge made into notes too.
fn first_lines_in(translation: &Translation) -> HashSet<&str> {
    let mut held = HashSet::new();
    for (spot, _) in translation.rows() {
        let row = translation.row(spot);
        held.extend(
            row.work.texts().map(|(_, text)| text).chain(row.name.as_deref()).map(first_line),
        );
        for line in row.work.notes.iter().flat_map(|notes| notes.lines()) {
            held.extend([line, line.split_once(": ").map_or(line, |(_, text)| text)]);
        }
    }
    held
}
