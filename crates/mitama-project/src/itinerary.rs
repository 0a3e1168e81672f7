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
    /// Each party, with the index of the first reading that has it.
    parties: Vec<(usize, Vec<String>)>,
}

impl Itinerary {
    /// Who is in the party at a reading.
    pub fn party_at(&self, reading: usize) -> &[String] {
        let earlier = self.parties.partition_point(|&(first, _)| first <= reading);
        self.parties[..earlier].last().map_or(&[], |(_, party)| party)
    }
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
            let (mut readings, mut parties) = (Vec::new(), vec![(0, Vec::<String>::new())]);
            walkthrough.watch(&mut Machine::new(program, walkthrough.start), |taken, machine| {
                let Some(lines) = lines_at.get(&machine.address()) else { return };
                if parties.last().is_some_and(|(_, party)| party != machine.party()) {
                    parties.push((
                        readings.len(),
                        machine.party().iter().map(|&member| member.into()).collect(),
                    ));
                }
                readings
                    .extend(lines.iter().map(|&line| Reading { line, decisions: taken as u32 }));
            });
            let goal = sights.last().map_or(0, |&(_, address)| address);
            Itinerary {
                end: Bookmark::along(&Way::of(program, &walkthrough)),
                goal,
                readings,
                parties,
            }
        };
        let tour = self.with_analysis(|analysis| analysis.tour(cover))?;
        Ok(tour.runs.into_par_iter().map(follow).collect())
    }
}
