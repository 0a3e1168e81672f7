//! Tells an old text from its correction, so that a merge of two copies keeps the correction.

use super::record::HistoryEvent;
use super::timeline::{Birth, Line, Timeline, Timelines, markings, timelines};
use super::{Cell, History};
use crate::notes::{conflict, dispute};
use crate::problem::Problem;
use crate::translation::Translation;
use crate::work::{Column, Work, is_approval};
use mitama_diagnostic::Code;
use std::collections::{BTreeMap, BTreeSet};

impl History {
    /// Readies copies of one translation, each with its own history, to be
    /// [merged](Translation::merge). It empties each column whose text another copy once had, and has
    /// since replaced or cleared. A fuzzy mark follows its latest change too, and a text that one copy has
    /// changed while another cleared it becomes a conflict. Gives a warning for each text.
    pub fn leave_out_replaced(copies: &mut [(Translation, &Self)]) -> Vec<Problem> {
        let is_of_one_game =
            |pair: &[(Translation, _)]| pair[0].0.catalog.has_same_text(&pair[1].0.catalog);
        if copies.len() < 2 || !copies.windows(2).all(is_of_one_game) {
            return Vec::new();
        }
        let branches = Vec::from_iter(copies.iter().map(Branch::new));
        let cells = cells(&branches);
        let (replaced, marks) = (replaced(&branches, &cells), latest_marks(&branches));
        let disputed = Vec::from_iter(branches.iter().map(|copy| copy.disputed(&branches, &cells)));
        let mut problems = Vec::new();
        for (((translation, _), replaced), disputed) in
            copies.iter_mut().zip(replaced).zip(disputed)
        {
            translation.settle_names();
            for (&(index, column), &evidence) in &replaced {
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
                let (work, fuzzy) = (translation.slot_work(index), mark.fuzzy);
                if work.fuzzy != fuzzy && !work.is_guess && work[mark.column] == mark.text {
                    translation.put(index, Work { fuzzy, machine: None, ..work.clone() });
                }
            }
            for (index, column) in disputed.into_iter().filter(|cell| !replaced.contains_key(cell))
            {
                let mut work = Work { fuzzy: true, ..translation.slot_work(index).clone() };
                work.note(&conflict(column.heading(), None));
                let message = dispute(column.heading(), work[column].as_deref(), None);
                problems.push(translation.place(index).warning(Code::Disputed, message));
                translation.put(index, work);
            }
        }
        problems
    }
}

/// By entry, the change to its fuzzy mark that some copy has made, in knowledge of all the others.
fn latest_marks(copies: &[Branch<'_>]) -> BTreeMap<usize, HistoryEvent> {
    let mut latest = BTreeMap::new();
    for copy in copies {
        for (&index, &(_, mark)) in &copy.marks {
            let holds = copy.translation.work_at(index).fuzzy == mark.fuzzy;
            let mut all = copies.iter().filter_map(|other| other.marks.get(&index));
            if holds && all.all(|(_, other)| other.what == mark.what || copy.knows(other)) {
                latest.insert(index, mark.clone());
            }
        }
    }
    latest
}

/// How a history shows that a text was replaced.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// It has never seen what stands there now. That is work from another editor or, rarely, a
    /// copy that is older than the history. So the replaced text is kept as a note.
    Unrecorded,
    Recorded,
}

/// Those that some history speaks of.
fn cells(copies: &[Branch<'_>]) -> BTreeSet<Cell> {
    let lines = copies.iter().flat_map(|copy| copy.timelines.keys());
    let cells = lines.filter_map(|&(line, column)| match line {
        Line::Known(index) => Some((index, column)),
        Line::Lost(..) => None,
    });
    cells.collect()
}

/// For each copy, the cells whose text another has replaced.
fn replaced(copies: &[Branch<'_>], cells: &BTreeSet<Cell>) -> Vec<BTreeMap<Cell, Evidence>> {
    let mut replaced = vec![BTreeMap::new(); copies.len()];
    for &cell in cells {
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
    marks: BTreeMap<usize, Birth<'a>>,
}

impl<'a> Branch<'a> {
    fn new((translation, history): &'a (Translation, &History)) -> Self {
        let events = &history.events;
        let (timelines, marks) = (timelines(events, translation), markings(events, translation));
        Self { translation, events, timelines, marks }
    }

    fn timeline(&self, (index, column): Cell) -> Option<&Timeline<'a>> {
        self.timelines.get(&(Line::Known(index), column))
    }

    /// The event by which a cell came to have this text.
    fn birth(&self, cell: Cell, text: Option<&str>) -> Option<&'a HistoryEvent> {
        Some(self.timeline(cell)?.birth(text)?.1)
    }

    /// The cells whose text this copy has changed while another cleared it.
    fn disputed(&self, copies: &[Self], cells: &BTreeSet<Cell>) -> Vec<Cell> {
        let is_disputed = |&cell @ (index, column): &Cell| {
            let work = self.translation.work_at(index);
            let is_new_text = work[column].as_deref().is_some_and(|text| !is_approval(text));
            is_new_text
                && column != Column::Notes
                && !work.is_machine()
                && copies.iter().any(|other| other.has_cleared_behind(self, cell))
        };
        cells.iter().copied().filter(is_disputed).collect()
    }

    /// Whether this copy has cleared a text that the other had too, and the other does not know it.
    fn has_cleared_behind(&self, other: &Self, cell @ (index, column): Cell) -> bool {
        let Some(timeline) = self.timeline(cell) else { return false };
        let shared = || timeline.before(None).find(|text| other.birth(cell, Some(text)).is_some());
        self.translation.work_at(index)[column].is_none()
            && timeline.latest() == [None]
            && self.birth(cell, None).is_some_and(|clearing| !other.knows(clearing))
            && shared().is_some_and(|text| !is_approval(text))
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
