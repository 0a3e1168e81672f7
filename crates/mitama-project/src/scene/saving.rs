//! Leaving a play-through, and coming back to it in another release of the translation.

use super::numbers::number_of_option;
use super::walk::{Halt, Walk, set_globals};
use super::{Bookmark, Load, Mark};
use crate::Error;
use crate::edition::Edition;
use mitama_vm::{Decision, Machine, Op, Route, Snapshot, TextOp};
use std::collections::BTreeMap;

/// Where a saved game [goes on](crate::Project::resume).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resumed {
    /// The saved beat, or else the first question whose answer no longer fits, or a page nearby.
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
        let (mut saved, place) = (saved.clone(), &place.as_in(self.game));
        saved.loads.iter_mut().for_each(|load| load.place = load.place.as_in(self.game));
        let mut first_change = None;
        if !saved.options.is_empty() {
            (saved.route, first_change) = self.route_by_options(&saved)?;
        }
        let mut page = self.page_of(&saved, place)?;
        if let (None, Some(decisions)) = (page, first_change) {
            // A guess at the decisions after it could open a branch that the player never took.
            saved.route.0.truncate(decisions);
            saved.loads.retain(|load| load.decisions <= decisions);
            saved.page = usize::MAX;
            page = self.page_of(&saved, place)?;
        }
        let load = Load { decisions: saved.route.0.len(), place: place.clone(), globals };
        saved.loads.extend(Some(load).filter(|load| page.is_some() && !load.globals.is_empty()));
        Ok(Resumed {
            bookmark: Bookmark { page: page.unwrap_or(saved.page), ..saved },
            is_sure: page.is_some() && first_change.is_none(),
        })
    }

    /// The route that takes a bookmark's options wherever a mod has moved them, and the index of the
    /// first decision that does not fit. An option that is gone is taken by its old number.
    fn route_by_options(self, saved: &Bookmark) -> Result<(Route, Option<usize>), Error> {
        let (program, mut walk) = (self.game.program(), Walk::new(self, saved)?);
        let (mut route, mut wanted, mut first_change) =
            (saved.route.clone(), saved.options.iter(), None);
        for (index, decision) in route.0.iter_mut().enumerate() {
            let halt = walk.until(|_, halt| !matches!(halt, Halt::Page(_)));
            if let (&Halt::Question { address }, Decision::Choose(number)) = (&halt, &mut *decision)
                && let (Op::Menu(options), Some(&wanted)) = (&program.ops()[address], wanted.next())
            {
                match options.iter().position(|one| number_of_option(program, one) == wanted) {
                    Some(moved) => *number = moved,
                    None => _ = first_change.get_or_insert(index),
                }
            }
            if !walk.pass_with(&halt, Some(*decision)) {
                first_change.get_or_insert(index);
                break;
            }
        }
        Ok((route, first_change))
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
