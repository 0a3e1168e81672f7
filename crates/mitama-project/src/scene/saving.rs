//! Leaving a play-through, and coming back to it in another release of the translation.

use super::walk::{Halt, Walk, set_globals};
use super::{Bookmark, Load, Mark};
use crate::Error;
use crate::edition::Edition;
use mitama_vm::{Machine, Op, Snapshot, TextOp};
use std::collections::BTreeMap;

impl Edition<'_> {
    pub fn resume(
        self,
        saved: &Bookmark,
        place: &Mark,
        globals: BTreeMap<String, i32>,
    ) -> Result<Option<Bookmark>, Error> {
        let (mut saved, place) = (saved.clone(), &place.as_in(self.game));
        saved.loads.iter_mut().for_each(|load| load.place = load.place.as_in(self.game));
        let mut walk = Walk::from_last_decision(self, &saved)?;
        // A mod's options may have changed places, and still lead to the same line.
        if saved.questions.is_some() && saved.questions != walk.questions() {
            return Ok(None);
        }
        let mut candidates = Vec::new();
        walk.until(|walk, halt| {
            let ((taken, page), here) = (walk.position, walk.place_of(halt));
            let is_near = taken == saved.route.0.len() && here.statement() == place.statement();
            // A scene that is called twice shows the same place twice.
            candidates.extend(is_near.then(|| (here != *place, page.abs_diff(saved.page), page)));
            is_near && here == *place && page >= saved.page
        });
        let Some((.., page)) = candidates.into_iter().min() else {
            return Ok(None);
        };
        let mut found = Bookmark { page, ..saved.clone() };
        let load = Load { decisions: saved.route.0.len(), place: place.clone(), globals };
        found.loads.extend(Some(load).filter(|load| !load.globals.is_empty()));
        Ok(Some(found))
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
