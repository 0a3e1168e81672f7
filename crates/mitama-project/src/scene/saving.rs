//! Leaving a play-through, and coming back to it in another release of the translation.

use super::walk::{Halt, Walk, set_globals};
use super::{Bookmark, Load, Mark};
use crate::Error;
use crate::edition::Edition;
use mitama_vm::{Machine, Op, Snapshot, TextOp};
use std::collections::BTreeMap;

/// Where a saved game [goes on](crate::Project::resume).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resumed {
    /// The saved beat, or else the first question that the player has not answered, or a page nearby.
    pub bookmark: Bookmark,
    /// Whether it is the saved beat, and the same options lead to it.
    pub is_sure: bool,
}

impl Edition<'_> {
    pub fn resume(
        self,
        saved: &Bookmark,
        place: &Mark,
        globals: BTreeMap<String, i32>,
    ) -> Result<Resumed, Error> {
        let found = place.found_in(self.game, saved.around);
        let (place, is_same_line) = found.unwrap_or((place.clone(), false));
        let (mut saved, is_same_route) = self.rerouted(saved, &place)?;
        for load in &mut saved.loads {
            load.place.found_in(self.game, None).inspect(|(own, _)| load.place = own.clone());
        }
        let page = self.page_of(&saved, &place)?;
        let load = Load { decisions: saved.route.0.len(), place, globals };
        saved.loads.extend(Some(load).filter(|load| page.is_some() && !load.globals.is_empty()));
        Ok(Resumed {
            bookmark: Bookmark { page: page.unwrap_or(saved.page), ..saved },
            is_sure: page.is_some() && is_same_line && is_same_route,
        })
    }

    /// How many pages after a bookmark's last decision a place is shown.
    fn page_of(self, saved: &Bookmark, place: &Mark) -> Result<Option<usize>, Error> {
        let mut candidates = Vec::new();
        Walk::from_last_decision(self, saved)?.until(|walk, halt| {
            let ((taken, page), here) = (walk.position, walk.place_of(halt));
            let is_near = taken == saved.route.0.len() && here.statement() == place.statement();
            // A scene that is called twice shows the same place twice.
            candidates.extend(is_near.then(|| (here != *place, page.abs_diff(saved.page), page)));
            is_near && here == *place && page >= saved.page
        });
        Ok(candidates.into_iter().min().map(|(.., page)| page))
    }

    pub fn snapshot(self, bookmark: &Bookmark) -> Result<Snapshot, Error> {
        let mut walk = Walk::from_last_decision(self, bookmark)?;
        loop {
            let before = walk.player.machine.clone();
            let halt = walk.next_halt();
            if walk.is_at_bookmark() || !walk.pass(&halt) {
                let is_page = matches!(halt, Halt::Page(_));
                let mut machine =
                    if is_page { self.past_logic(before) } else { walk.player.machine };
                walk.loads
                    .iter()
                    .for_each(|load| set_globals(self.game.program(), &mut machine, &load.globals));
                return Ok(machine.snapshot());
            }
        }
    }

    /// Runs on past the tests and assignments before the next text. Other globals then neither lead
    /// elsewhere nor count twice.
    fn past_logic(self, mut machine: Machine<'_>) -> Machine<'_> {
        let mut past = machine.clone();
        loop {
            let op = &self.game.program().ops()[machine.address()];
            let is_text = matches!(op, Op::Say { .. } | Op::Text(TextOp::Append(_) | TextOp::Show));
            if is_text || machine.step().is_err() {
                return past;
            }
            if matches!(op, Op::Set { .. } | Op::Branch { .. }) {
                past = machine.clone();
            }
        }
    }
}
