//! The losses that show only once others have been found.

use super::{Found, Search, is_accounted_for};
use crate::history::timeline::{Birth, Line};
use crate::history::{Act, Cell, HistoryEvent, Missing};
use crate::revise::Save;
use crate::text::similarity;
use crate::work::{Column, is_approval};
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

impl Search<'_> {
    /// The approvals that went with some lost texts.
    pub(super) fn approvals_of(&self, found: &[Found]) -> Vec<Found> {
        let lost = Vec::from_iter(found.iter().map(|(_, lost)| lost.clone()));
        let (cells, mut approvals) = (self.cells_of(found), Vec::new());
        for Save { id, mine, .. } in Missing::restoring(&lost, self.translation) {
            let Some(index) = self.translation.catalog.index_of(&id) else { continue };
            let is_open =
                |&stage: &Column| mine[stage].is_none() && !cells.contains(&(index, stage));
            let approval =
                |stage| self.in_column(index, stage, self.timeline(index, stage)?, &mine);
            approvals.extend(
                [Column::Tlc, Column::Edit].into_iter().filter(is_open).filter_map(approval),
            );
        }
        approvals
    }

    /// A file that lacks one save is a copy from before it. Whoever typed in that copy never saw the later
    /// saves, nor perhaps those just before, so their text is a rival of those.
    pub(super) fn typed_over(&self, found: &[Found]) -> Vec<Found> {
        let (cells, mut first_lost) = (self.cells_of(found), HashMap::new());
        for (at, lost) in found.iter().filter(|(_, lost)| lost.event.what == Act::Saved) {
            if let Some(file) = self.index_of(lost).and_then(|index| self.file_of(index)) {
                let first = first_lost.entry(file).or_insert(*at);
                *first = (*at).min(*first);
            }
        }
        let mut saves = if first_lost.is_empty() { Vec::new() } else { self.latest_saves() };
        saves.sort_by_key(|&((at, _), _)| Reverse(at));
        let (mut unseen, mut dated) = (Vec::new(), HashSet::new());
        for ((at, saved), index) in saves {
            let file = self.file_of(index).filter(|file| !dated.contains(file));
            let Some((&file, &first)) = file.and_then(|file| first_lost.get_key_value(&file))
            else {
                continue;
            };
            if at < first && self.translation.slot_work(index)[saved.column] == saved.text {
                dated.insert(file);
            } else if !cells.contains(&(index, saved.column))
                && (at > first || !self.is_edit_of(index, saved))
            {
                unseen.extend(self.in_conflict_with(index, saved).map(|lost| (at, lost)));
            }
        }
        unseen
    }

    /// For each stage of each entry, the save of its one latest text.
    fn latest_saves(&self) -> Vec<(Birth<'_>, usize)> {
        let saves = self.timelines.iter().filter_map(|(&(line, column), timeline)| {
            let Line::Known(index) = line else { return None };
            let [birth @ (_, event)] = Vec::from_iter(timeline.latest_births())[..] else {
                return None;
            };
            (event.what == Act::Saved && column.is_stage()).then_some((birth, index))
        });
        saves.collect()
    }

    /// Whether a column's text looks made from a saved one, rather than from the one before that.
    fn is_edit_of(&self, index: usize, saved: &HistoryEvent) -> bool {
        let present =
            self.translation.slot_work(index)[saved.column].as_deref().unwrap_or_default();
        let likeness = |text: Option<&str>| text.map_or(0.0, |text| similarity(text, present));
        let text = saved.text.as_deref();
        let earlier =
            self.timeline(index, saved.column).and_then(|timeline| timeline.before(text).next());
        likeness(text) >= likeness(earlier).max(0.5)
    }

    /// A save as a loss, if its column has a text that the history never saw.
    fn in_conflict_with(&self, index: usize, saved: &HistoryEvent) -> Option<Missing> {
        let (entry, work) = (&self.translation.catalog[index], self.translation.work_at(index));
        let present = work[saved.column].as_deref()?;
        let cleared = || self.timeline(index, saved.column)?.before(None).next();
        let is_settled =
            [present, saved.text.as_deref().or_else(cleared)?].into_iter().any(is_approval)
                || self.has_had(index, saved.column, Some(present))
                || is_accounted_for(&work, saved);
        (!is_settled).then(|| {
            let event = HistoryEvent { position: entry.position(), ..saved.clone() };
            let (who, present) = ("somebody".into(), Some(present.to_owned()));
            let rival = HistoryEvent {
                who,
                what: Act::Seen,
                text: present.clone(),
                machine: None,
                ..event.clone()
            };
            Missing { id: Some(entry.id.clone()), event, rivals: vec![rival], present }
        })
    }

    fn cells_of(&self, found: &[Found]) -> HashSet<Cell> {
        found
            .iter()
            .filter_map(|(_, lost)| Some((self.index_of(lost)?, lost.event.column)))
            .collect()
    }

    fn index_of(&self, lost: &Missing) -> Option<usize> {
        self.translation.catalog.index_of(lost.id.as_ref()?)
    }

    fn file_of(&self, index: usize) -> Option<usize> {
        Some(self.translation.slots[index].origin?.file)
    }
}
