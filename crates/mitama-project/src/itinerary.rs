//! The lines that a player reads along the solver's runs, in order.

use crate::game::Game;
use crate::story::address_of;
use crate::{Bookmark, Error, Way};
use mitama_l10n::{Entry, EntryKind};
use mitama_routes::{Cover, Run};
use mitama_vm::Machine;
use rayon::prelude::*;
use std::collections::HashMap;

/// One run.
#[derive(Debug)]
pub(crate) struct Itinerary {
    /// After its last decision.
    pub end: Bookmark,
    /// The address of the last thing that it is the first to show.
    pub goal: usize,
    pub readings: Vec<Reading>,
}

/// One line, as a run comes to it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reading {
    /// Its index among the catalog's entries.
    pub line: u32,
    /// How many decisions come before it.
    pub decisions: u32,
}

impl Game {
    /// Few runs that together show all that can be reached of something.
    pub(crate) fn plan_itineraries(&self, cover: Cover) -> Result<Vec<Itinerary>, Error> {
        let (program, entries) = (self.program(), self.catalog().entries());
        let mut lines_at = HashMap::<usize, Vec<u32>>::new();
        let is_played = |(_, entry): &(u32, &Entry)| entry.kind != EntryKind::Battle;
        for (line, entry) in (0..).zip(entries).filter(is_played) {
            address_of(program, entry)
                .inspect(|&address| lines_at.entry(address).or_default().push(line));
        }
        let follow = |Run { walkthrough, sights, .. }: Run| {
            let mut readings = Vec::new();
            walkthrough.watch(&mut Machine::new(program, walkthrough.start), |taken, machine| {
                let lines = lines_at.get(&machine.address()).into_iter().flatten();
                readings.extend(lines.map(|&line| Reading { line, decisions: taken as u32 }));
            });
            let goal = sights.last().map_or(0, |&(_, address)| address);
            Itinerary { end: Bookmark::along(&Way::of(program, &walkthrough)), goal, readings }
        };
        let tour = self.with_analysis(|analysis| analysis.tour(cover))?;
        Ok(tour.runs.into_par_iter().map(follow).collect())
    }
}
