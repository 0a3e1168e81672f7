//! Tells an old text from its correction, so that a merge of two copies keeps the correction.

use super::History;
use super::record::{Act, HistoryEvent};
use super::timeline::{Line, Timelines, timelines};
use super::trace::Tracer;
use crate::problem::Problem;
use crate::translation::Translation;
use crate::work::{Column, Work};
use mitama_diagnostic::Code;
use std::collections::{BTreeMap, HashSet};

impl History {
    /// Readies copies of one translation, each with its own history, to be
    /// [merged](Translation::merge). It empties each column whose text another copy once had, and has
    /// since replaced or cleared. A fuzzy mark follows its latest change too. Gives a warning for each text.
    pub fn leave_out_replaced(copies: &mut [(Translation, &Self)]) -> Vec<Problem> {
        let is_of_one_game =
            |pair: &[(Translation, _)]| pair[0].0.catalog.has_same_text(&pair[1].0.catalog);
        if copies.len() < 2 || !copies.windows(2).all(is_of_one_game) {
            return Vec::new();
        }
        let branches = Vec::from_iter(copies.iter().map(Branch::new));
        let (replaced, marks) = (replaced(&branches), latest_marks(&branches));
        let mut problems = Vec::new();
        for ((translation, _), cells) in copies.iter_mut().zip(replaced) {
            translation.settle_names();
            for ((index, column), evidence) in cells {
                let mut work = translation.slot_work(index).clone();
                let (text, heading) = (work[column].take().unwrap_or_default(), column.heading());
                work.drop_spent_mark();
                work.fuzzy &= !work.is_empty();
                if evidence == Evidence::Unrecorded {
                    work.note(&format!("earlier {heading}: {text}"));
                }
                let message = format!(
                    "`{text}` is left out of {heading}, as another folder has since changed it"
                );
                problems.push(translation.place(index).warning(Code::Replaced, message));
                translation.put(index, work);
            }
            for (&index, mark) in &marks {
                let (work, fuzzy) = (translation.slot_work(index), mark.what == Act::Marked);
                if work.fuzzy != fuzzy && !work.is_guess && work[mark.column] == mark.text {
                    translation.put(index, Work { fuzzy, machine: None, ..work.clone() });
                }
            }
        }
        problems
    }
}

/// By entry, the change to its fuzzy mark that some copy has made, in knowledge of all the others.
fn latest_marks(copies: &[Branch<'_>]) -> BTreeMap<usize, HistoryEvent> {
    let mut latest = BTreeMap::new();
    for copy in copies {
        for (&index, &mark) in &copy.marks {
            let holds = copy.translation.work_at(index).fuzzy == (mark.what == Act::Marked);
            let mut all = copies.iter().filter_map(|other| other.marks.get(&index));
            if holds && all.all(|other| other.what == mark.what || copy.knows(other)) {
                latest.insert(index, mark.clone());
            }
        }
    }
    latest
}

/// An entry's index, and one of its columns.
type Cell = (usize, Column);

/// How a history shows that a text was replaced.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// It has never seen what stands there now. That is work from another editor or, rarely, a
    /// copy that is older than the history. So the replaced text is kept as a note.
    Unrecorded,
    Recorded,
}

/// For each copy, the cells whose text another has replaced.
fn replaced(copies: &[Branch<'_>]) -> Vec<BTreeMap<Cell, Evidence>> {
    let lines = copies.iter().flat_map(|copy| copy.timelines.keys());
    let cells = HashSet::<Cell>::from_iter(lines.filter_map(|&(line, column)| match line {
        Line::Known(index) => Some((index, column)),
        Line::Lost(..) => None,
    }));
    let mut replaced = vec![BTreeMap::new(); copies.len()];
    for cell in cells {
        let is_behind =
            |copy: &Branch<'_>| copies.iter().any(|other| other.has_replaced(copy, cell).is_some());
        // Two copies may each have gone back to the text of the other. Then neither gives way.
        let ahead = Vec::from_iter(copies.iter().filter(|copy| !is_behind(copy)));
        for (copy, replaced) in copies.iter().zip(&mut replaced) {
            let evidence = ahead.iter().filter_map(|other| other.has_replaced(copy, cell)).max();
            replaced.extend(evidence.map(|evidence| (cell, evidence)));
        }
    }
    replaced
}

/// A copy of a translation, with what its history says of it.
struct Branch<'a> {
    translation: &'a Translation,
    events: &'a [HistoryEvent],
    timelines: Timelines<'a>,
    /// By entry, the latest change to its fuzzy mark.
    marks: BTreeMap<usize, &'a HistoryEvent>,
}

impl<'a> Branch<'a> {
    fn new((translation, history): &'a (Translation, &History)) -> Self {
        let events = &history.events;
        let mut tracer = Tracer::new(translation);
        let marks = events.iter().filter(|event| matches!(event.what, Act::Marked | Act::Unmarked));
        let marks =
            marks.filter_map(|event| Some((tracer.index_of(&event.id, event.stamp)?, event)));
        Self {
            translation,
            events,
            timelines: timelines(events, translation),
            marks: marks.collect(),
        }
    }

    /// The event by which a cell came to have this text.
    fn birth(&self, (index, column): Cell, text: Option<&str>) -> Option<&'a HistoryEvent> {
        let timeline = self.timelines.get(&(Line::Known(index), column))?;
        Some(timeline.birth(text)?.1)
    }

    /// Whether this copy had the other one's text, and somebody has knowingly changed it since.
    fn has_replaced(&self, other: &Self, cell @ (index, column): Cell) -> Option<Evidence> {
        let [ours, theirs] = [self, other].map(|copy| copy.translation.work_at(index));
        let (new, old) = (ours[column].as_deref(), theirs[column].as_deref());
        if old.is_none() || old == new || ours.is_guess || theirs.is_guess {
            return None;
        }
        let seen = self.birth(cell, old)?;
        let is_saved_again =
            |birth: &HistoryEvent| birth.what.is_a_decision() && !self.knows(birth);
        if other.birth(cell, old).is_some_and(is_saved_again) {
            return None;
        }
        match self.birth(cell, new) {
            Some(birth) => (birth.order > seen.order).then_some(Evidence::Recorded),
            // An empty column that nobody cleared has lost its text.
            None => new.map(|_| Evidence::Unrecorded),
        }
    }

    fn knows(&self, event: &HistoryEvent) -> bool {
        let first = self.events.partition_point(|own| own.order < event.order);
        self.events[first..]
            .iter()
            .take_while(|own| own.order == event.order)
            .any(|own| own == event)
    }
}
