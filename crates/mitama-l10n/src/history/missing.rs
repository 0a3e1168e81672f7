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
/// editor leaves when it saves a copy that it opened before. If somebody had emptied the column, and
/// its text is back, the event has no text.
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
        // As in a merge, a text stays in the column, and an emptying becomes the note.
        let (texts, emptyings): (Vec<_>, Vec<_>) =
            all.iter().partition(|lost| lost.event.text.is_some());
        for Self { id, event } in texts.into_iter().chain(emptyings) {
            let Some((id, work)) = id.as_ref().and_then(|id| Some((id, translation.work(id)?)))
            else {
                continue;
            };
            let unchanged =
                || Save { id: id.clone(), base: Work::clone(&work), mine: Work::clone(&work) };
            let mine = &mut saves.entry(id).or_insert_with(unchanged).mine;
            match &event.text {
                text if !filled.insert((id, event.column)) => {
                    rivals.push((id, conflict(event.column.heading(), text.as_deref())))
                }
                Some(text) if event.machine.is_some() => mine.draft(text.clone()),
                text => mine[event.column].clone_from(text),
            }
        }
        for (id, note) in rivals {
            saves.entry(id).and_modify(|Save { mine, .. }| {
                mine.note(&note);
                mine.fuzzy = true;
            });
        }
        saves.into_values().collect()
    }

    /// The warning that names it.
    pub fn problem(&self) -> Problem {
        let HistoryEvent { when, who, what, position, source, column, text, id, .. } = &self.event;
        let column = if id::line_key(id).is_some() {
            column.heading().into()
        } else {
            format!("the name of `{source}`")
        };
        let how = if *what == Act::Saved { "saved" } else { "saw" };
        let loss = match text {
            Some(text) => format!("has lost `{text}`, which {who} {how} at {when}"),
            None => format!("was emptied by {who} at {when}, and that change is lost"),
        };
        let message = format!(
            "{column} {loss}: an older copy of the file may have been saved over it; the studio \
             offers it back"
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
        let births = timeline.latest().into_iter().filter_map(|text| timeline.birth(text));
        let mut offers = Vec::from_iter(births.map(|(at, event)| (at, event.clone())));
        match line {
            Line::Known(index) => {
                if column == Column::Notes {
                    offers = Vec::from_iter(joined_notes(offers));
                }
                let entry = &translation.catalog[index];
                let cell = Cell { translation, timelines: &timelines, index, column };
                offers.retain(|(_, event)| event.text.is_none() || cell.has_lost(event));
                // An emptying that is at odds with a lost text comes back with it, as a conflict.
                if offers.iter().all(|(_, event)| event.text.is_none()) && !cell.is_refilled() {
                    continue;
                }
                missing.extend(offers.into_iter().map(|(at, event)| {
                    let event = HistoryEvent { position: entry.position(), ..event };
                    (at, Missing { id: Some(entry.id.clone()), event })
                }));
            }
            // Its text may have been carried over to another line, and replaced there.
            Line::Lost(id, stamp) => {
                offers.retain(|(_, event)| {
                    let Some(text) = event.text.as_deref() else { return false };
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

/// One column of one entry, in the files and in the history.
struct Cell<'a> {
    translation: &'a Translation,
    timelines: &'a Timelines<'a>,
    index: usize,
    column: Column,
}

impl Cell<'_> {
    /// Whether it lacks the text of an event, and has nothing later in its place.
    fn has_lost(&self, HistoryEvent { text, saw, .. }: &HistoryEvent) -> bool {
        let (work, text) = (self.translation.work_at(self.index), text.as_deref());
        let now = self.text(&work);
        // A merge takes an approval away if the text before it has changed.
        let is_withdrawn = || {
            text == Some(".")
                && saw.as_ref().is_some_and(|saw| *saw != work.hash_before(self.column))
        };
        // A text that the history never saw is somebody's later work, unless it may have come from
        // another line.
        let is_later_work = || now.is_some() && !self.has_had(now) && !work.fuzzy;
        !(now == text
            || work.keeps_as_note(self.column, text)
            || is_withdrawn()
            || self.is_settled_as(now)
            || is_later_work())
    }

    /// Whether an older text is back, and would go into the game. Every approval is the same text,
    /// so a new one cannot be told from an old one.
    fn is_refilled(&self) -> bool {
        let work = self.translation.work_at(self.index);
        let now = self.text(&work);
        now.is_some_and(|text| text.trim() != ".")
            && !work.fuzzy
            && self.has_had(now)
            && !self.is_settled_as(now)
    }

    fn text<'w>(&'w self, work: &'w Work) -> Option<&'w str> {
        let Self { translation, index, column, .. } = *self;
        let is_name = column == Column::Tl && !translation.catalog.lines().contains(&index);
        let usual_name = || is_name.then(|| translation.get(&translation.catalog[index].id))?;
        work[column].as_deref().or_else(usual_name)
    }

    /// An older copy shows the name that the speaker had then on each of their lines.
    fn has_had(&self, text: Option<&str>) -> bool {
        let speaker = self.translation.catalog.speaker_of(self.index);
        let speaker = speaker.filter(|_| self.column == Column::Name);
        let cells = speaker.map(|speaker| (speaker, Column::Tl)).into_iter();
        cells.chain([(self.index, self.column)]).any(|(index, column)| {
            let timeline = self.timelines.get(&(Line::Known(index), column));
            timeline.is_some_and(|timeline| timeline.birth(text).is_some())
        })
    }

    /// Two people changed it, and somebody has picked this text. An empty column proves no choice,
    /// since a loss looks the same.
    fn is_settled_as(&self, text: Option<&str>) -> bool {
        let timeline = &self.timelines[&(Line::Known(self.index), self.column)];
        self.column != Column::Notes && text.is_some() && timeline.latest().contains(&text)
    }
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
