//! The losses that show only once others have been found.

use super::{Found, Search, is_accounted_for};
use crate::history::timeline::{Line, Timeline};
use crate::history::{Act, Cell, HistoryEvent, Missing};
use crate::revise::Save;
use crate::work::{Column, is_approval};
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
    /// saves either, so their text is a rival of those.
    pub(super) fn typed_over(&self, found: &[Found]) -> Vec<Found> {
        let (cells, mut first_lost) = (self.cells_of(found), HashMap::new());
        for (at, lost) in found.iter().filter(|(_, lost)| lost.event.what == Act::Saved) {
            let Some(file) = self.index_of(lost).and_then(|index| self.file_of(index)) else {
                continue;
            };
            let first = first_lost.entry(file).or_insert(*at);
            *first = (*at).min(*first);
        }
        let unseen = |(&(line, column), timeline): (&(Line<'_>, Column), &Timeline<'_>)| {
            let Line::Known(index) = line else { return None };
            let [(at, saved)] = Vec::from_iter(timeline.latest_births())[..] else { return None };
            let is_later = at > *first_lost.get(&self.file_of(index)?)?;
            let is_due = is_later && column.is_stage() && !cells.contains(&(index, column));
            Some((at, is_due.then(|| self.in_conflict_with(index, saved))??))
        };
        self.timelines.iter().take_while(|_| !first_lost.is_empty()).filter_map(unseen).collect()
    }

    /// A saved text as a loss, if its column has another that the history never saw.
    fn in_conflict_with(&self, index: usize, saved: &HistoryEvent) -> Option<Missing> {
        let (entry, work) = (&self.translation.catalog[index], self.translation.work_at(index));
        let present = work[saved.column].as_deref()?;
        let is_settled = saved.what != Act::Saved
            || [present, saved.text.as_deref()?].into_iter().any(is_approval)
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
