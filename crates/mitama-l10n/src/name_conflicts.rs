//! Settles a conflict about a speaker's name.
//!
//! A merge sees one file at a time, so it notes such a conflict on a line in each, and on the speaker's
//! own entry. Whoever chooses between those names has settled them all.

use crate::revise::Save;
use crate::translation::Translation;
use crate::work::{Column, Work};
use std::borrow::Cow;
use std::collections::BTreeMap;

type Name = Option<String>;

impl Translation {
    /// The saves that settle a line's conflict about its speaker's name everywhere: first those that
    /// keep the name, and then those that take the `rival`. `None` if the line has a name of its own.
    pub fn name_settlements(&self, id: &str, rival: &Name) -> Option<[Vec<Save>; 2]> {
        let line = self.catalog.index_of(id).filter(|line| self.catalog.lines().contains(line))?;
        let speaker = self.catalog.speaker_of(line).filter(|_| self.own_name(line).is_none())?;
        let present = self.work_at(speaker);
        let column = present.column(&self.catalog[speaker].source).unwrap_or(Column::Tl);
        let names = [present[column].clone(), rival.clone()];
        let settlement = |chosen: Name| {
            let mut work = Work::clone(&present);
            for rival in present.rivals().iter().filter(|(_, name)| names.contains(name)) {
                work = work.without(rival);
            }
            work[column] = chosen;
            let mut works = BTreeMap::from([(speaker, work)]);
            self.settle_lines(&BTreeMap::from([(speaker, names.to_vec())]), &mut works);
            let save = |(index, mine): (usize, Work)| {
                let base = self.work_at(index).into_owned();
                (base != mine).then(|| Save { id: self.catalog[index].id.clone(), base, mine })
            };
            works.into_iter().filter_map(save).collect()
        };
        Some(names.clone().map(settlement))
    }

    /// Adds to some changes the lines of each speaker whose name they choose.
    pub(crate) fn settle_names_on_lines(&self, works: &mut BTreeMap<usize, Work>) {
        let chosen = |(&speaker, new): (&usize, &Work)| {
            let old = self.work_at(speaker);
            let is_chosen =
                new.rivals().is_empty() && (new.tl != old.tl || !old.rivals().is_empty());
            let rivals = old.rivals().into_iter().map(|(_, name)| name);
            is_chosen
                .then(|| (speaker, Vec::from_iter(rivals.chain([old.tl.clone(), new.tl.clone()]))))
        };
        let speakers = works.iter().filter(|(index, _)| !self.catalog.lines().contains(index));
        self.settle_lines(&speakers.filter_map(chosen).collect(), works);
    }

    /// `considered` has, by speaker, the names that somebody has chosen from.
    fn settle_lines(
        &self,
        considered: &BTreeMap<usize, Vec<Name>>,
        works: &mut BTreeMap<usize, Work>,
    ) {
        for line in self.catalog.lines().take_while(|_| !considered.is_empty()) {
            let names = self.catalog.speaker_of(line).and_then(|speaker| considered.get(&speaker));
            let Some(names) = names.filter(|_| self.own_name(line).is_none()) else { continue };
            let is_settled =
                |(column, name): &(Column, Name)| *column == Column::Name && names.contains(name);
            // A conflict that only these changes bring is one that an undo puts back.
            if let Some(rival) = self.slot_work(line).rivals().into_iter().find(is_settled) {
                let work = works.get(&line).map_or_else(|| self.work_at(line), Cow::Borrowed);
                if work.rivals().contains(&rival) {
                    works.insert(line, work.without(&rival));
                }
            }
        }
    }
}
