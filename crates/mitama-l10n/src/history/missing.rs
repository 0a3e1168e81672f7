//! Finds the texts that the history has, and that the files have lost.

use super::record::{Act, HistoryEvent};
use super::timeline::{Line, Timelines, timelines};
use crate::id::{self, Id};
use crate::notes::paragraphs;
use crate::problem::Problem;
use crate::translation::Translation;
use crate::work::{Column, Work};
use mitama_diagnostic::Code;
use serde::Serialize;
use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

/// A text that is gone from the files, with nothing or an older text in its place. That is what an
/// editor leaves when it saves a copy that it opened before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Missing {
    /// The id that its entry has now. `None` if that is gone, or could be one of several.
    pub id: Option<Id>,
    /// The text, and who wrote it or saw it go. Its position is the present one, if that is known.
    pub event: HistoryEvent,
}

impl Missing {
    /// The warning that names it.
    pub fn problem(&self) -> Problem {
        let HistoryEvent { when, who, what, position, source, column, text, id, .. } = &self.event;
        let text = text.as_deref().unwrap_or_default();
        let column = if id::line_key(id).is_some() {
            column.heading().into()
        } else {
            format!("the name of `{source}`")
        };
        let how = if *what == Act::Saved { "saved" } else { "saw" };
        let message = format!(
            "{column} has lost `{text}`, which {who} {how} at {when}: an older copy of the file may \
             have been saved over it; the studio offers it back"
        );
        let mut problem = Problem::warning(Code::Vanished, position, message);
        problem.id = self.id.clone();
        problem
    }
}

/// `events` are in order.
pub(super) fn missing(events: &[HistoryEvent], translation: &Translation) -> Vec<Missing> {
    let timelines = timelines(events, translation);
    let (held, last_mentions) = (OnceCell::new(), OnceCell::new());
    let mut missing = Vec::new();
    for (&(line, column), timeline) in &timelines {
        let latest = timeline.latest();
        let mut births =
            latest.iter().rev().filter_map(|&text| Some((text, timeline.birth(Some(text))?)));
        let lost = births.find(|&(text, (_, event))| match line {
            Line::Known(index) => has_lost(translation, &timelines, index, event),
            // Its text may have been carried over to another line, and replaced there.
            Line::Lost(id, stamp) => {
                let last = last_mentions.get_or_init(|| last_mentions_in(events))[text];
                (&last.id, last.stamp) == (id, stamp)
                    && !held.get_or_init(|| first_lines_in(translation)).contains(first_line(text))
            }
        });
        let Some((_, (at, event))) = lost else { continue };
        let (mut id, mut event) = (None, event.clone());
        if column == Column::Notes {
            event.text = joined_notes(&latest);
        }
        if let Line::Known(index) = line {
            let entry = &translation.catalog[index];
            (id, event.position) = (Some(entry.id.clone()), entry.position());
        }
        missing.push((at, Missing { id, event }));
    }
    missing.sort_by_key(|&(at, _)| at);
    missing.into_iter().map(|(_, missing)| missing).collect()
}

/// Whether an entry lacks the text of an event, and has nothing later in its place.
fn has_lost(
    translation: &Translation,
    timelines: &Timelines<'_>,
    index: usize,
    HistoryEvent { column, text, saw, .. }: &HistoryEvent,
) -> bool {
    let (work, column, text) =
        (translation.work_at(index), *column, text.as_deref().unwrap_or_default());
    let is_name = column == Column::Tl && !translation.catalog.lines().contains(&index);
    let usual_name = || is_name.then(|| translation.get(&translation.catalog[index].id)).flatten();
    let now = work[column].as_deref().or_else(usual_name);
    let timeline_of = |index, column| timelines.get(&(Line::Known(index), column));
    let has_had =
        |index, column| timeline_of(index, column).is_some_and(|own| own.birth(now).is_some());

    let is_there = now == Some(text) || work.keeps_as_note(column, text);
    // A merge takes an approval away if the text before it has changed, or if a text takes its place.
    let is_withdrawn = text == "."
        && (saw.as_ref().is_some_and(|saw| *saw != work.hash_before(column))
            || now
                .zip(timeline_of(index, column))
                .is_some_and(|(now, own)| own.open.contains(&now)));
    // An older copy shows the name that the speaker had then on each of their lines.
    let speaker = translation.catalog.speaker_of(index).filter(|_| column == Column::Name);
    let is_older =
        has_had(index, column) || speaker.is_some_and(|speaker| has_had(speaker, Column::Tl));
    // A text that the history never saw is somebody's later work, unless it may have come from
    // another line.
    let is_later_work = now.is_some() && !is_older && !work.fuzzy;
    !(is_there || is_withdrawn || is_later_work)
}

/// A merge keeps the notes of both sides, so they are offered back together.
fn joined_notes(versions: &[&str]) -> Option<String> {
    let mut work = Work { notes: versions.first().map(|&first| first.into()), ..Work::default() };
    versions.iter().skip(1).flat_map(|notes| paragraphs(notes)).for_each(|note| work.note(note));
    work.notes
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
