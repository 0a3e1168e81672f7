//! Finds the texts that the history has, and that the files have lost.

use super::record::{Act, HistoryEvent};
use super::timeline::{Line, Timelines, timelines};
use crate::id::{self, Id};
use crate::notes::{CONFLICT, conflict, paragraphs};
use crate::problem::Problem;
use crate::revise::Save;
use crate::translation::Translation;
use crate::work::{Column, Work};
use mitama_diagnostic::Code;
use serde::Serialize;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};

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
    /// The saves that put texts back. Two people's texts for one column come back as a conflict.
    pub fn restoring(all: &[Self], translation: &Translation) -> Vec<Save> {
        let (mut saves, mut filled) = (BTreeMap::<&Id, Save>::new(), HashSet::new());
        let mut rivals = Vec::new();
        for Self { id, event } in all {
            let Some((id, work)) = id.as_ref().and_then(|id| Some((id, translation.work(id)?)))
            else {
                continue;
            };
            let unchanged =
                || Save { id: id.clone(), base: Work::clone(&work), mine: Work::clone(&work) };
            let mine = &mut saves.entry(id).or_insert_with(unchanged).mine;
            match &event.text {
                Some(text) if !filled.insert((id, event.column)) => {
                    rivals.push((id, event.column, text))
                }
                Some(text) if event.machine.is_some() => mine.draft(text.clone()),
                text => mine[event.column].clone_from(text),
            }
        }
        for (id, column, text) in rivals {
            saves.entry(id).and_modify(|Save { mine, .. }| {
                mine.note(&conflict(column.heading(), text));
                mine.fuzzy = true;
            });
        }
        saves.into_values().collect()
    }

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
        let births = timeline.latest().into_iter().filter_map(|text| timeline.birth(Some(text)));
        let mut offers = Vec::from_iter(births.map(|(at, event)| (at, event.clone())));
        match line {
            Line::Known(index) => {
                if column == Column::Notes {
                    offers = Vec::from_iter(joined_notes(offers));
                }
                let entry = &translation.catalog[index];
                offers.retain(|(_, event)| has_lost(translation, &timelines, index, event));
                missing.extend(offers.into_iter().map(|(at, event)| {
                    let event = HistoryEvent { position: entry.position(), ..event };
                    (at, Missing { id: Some(entry.id.clone()), event })
                }));
            }
            // Its text may have been carried over to another line, and replaced there.
            Line::Lost(id, stamp) => {
                offers.retain(|(_, event)| {
                    let text = event.text.as_deref().unwrap_or_default();
                    let last = last_mentions.get_or_init(|| last_mentions_in(events))[text];
                    (&last.id, last.stamp) == (id, stamp)
                        && !held
                            .get_or_init(|| first_lines_in(translation))
                            .contains(first_line(text))
                });
                missing.extend(
                    offers.into_iter().map(|(at, event)| (at, Missing { id: None, event })),
                );
            }
        }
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
    // A merge takes an approval away if the text before it has changed.
    let is_withdrawn =
        text == "." && saw.as_ref().is_some_and(|saw| *saw != work.hash_before(column));
    // Two people changed it, and somebody has picked the other's text.
    let is_open = |now| timeline_of(index, column).is_some_and(|own| own.open.contains(&now));
    let is_settled = column != Column::Notes && now.is_some_and(is_open);
    // An older copy shows the name that the speaker had then on each of their lines.
    let speaker = translation.catalog.speaker_of(index).filter(|_| column == Column::Name);
    let is_older =
        has_had(index, column) || speaker.is_some_and(|speaker| has_had(speaker, Column::Tl));
    // A text that the history never saw is somebody's later work, unless it may have come from
    // another line.
    let is_later_work = now.is_some() && !is_older && !work.fuzzy;
    !(is_there || is_withdrawn || is_settled || is_later_work)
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
