//! Few runs that together show every ending, picture or message.

mod chain;
mod climb;
mod goals;
mod slicing;

use crate::{Analysis, Walkthrough};
use climb::Climber;
use goals::Goals;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// What a [`Tour`] is to show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cover {
    /// Every place where a play-through can end. Each gets a run of its own.
    Endings,
    /// Every picture, wherever it is shown.
    Pictures,
    /// Every message.
    Messages,
}

/// Runs that the machine has played through, and what they leave out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tour {
    /// Those that begin alike stand together.
    pub runs: Vec<Run>,
    /// An address for each ending, picture or message that no run shows, in order.
    pub missed: Vec<usize>,
    /// Whether one play-through can affect the next, so that loading a save does not undo it.
    pub carries_over: bool,
}

/// One run of a [`Tour`]. It starts with every variable at 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The decisions. All those that do not [matter](crate::Turn::matters) may go any way at once,
    /// and the run still shows its sights.
    pub walkthrough: Walkthrough,
    /// For each roll that matters, by the index of its turn: values that all do equally well.
    pub luck: BTreeMap<usize, RangeInclusive<i32>>,
    /// What it is the first to show: how many turns come before each, and its address.
    pub sights: Vec<(usize, usize)>,
}

impl Analysis<'_> {
    /// Finds few runs that together show all that can be reached of something.
    pub fn tour(&mut self, cover: Cover) -> Tour {
        let goals = Goals::new(self, cover);
        let mut ways = match cover {
            Cover::Endings => chain::ways_to_endings(self),
            _ => self.covering_ways(&goals),
        };
        let sort_key = |way: &Walkthrough| {
            (self.starts.iter().position(|&start| start == way.start), way.route().to_string())
        };
        ways.sort_by_cached_key(sort_key);

        let mut is_seen = vec![false; goals.len()];
        let mut runs = Vec::new();
        for walkthrough in ways {
            let sights = goals.first_seen(self.program(), &walkthrough, &mut is_seen);
            if !sights.is_empty() {
                let mut run = Run { walkthrough, luck: BTreeMap::new(), sights };
                slicing::mark_what_matters(&self.solver.model, &mut run, cover);
                runs.push(run);
            }
        }
        let missed = (0..goals.len()).filter(|&goal| !is_seen[goal]);
        Tour {
            runs,
            missed: missed.map(|goal| goals.addresses(goal)[0]).collect(),
            carries_over: self.solver.model.variables.carries_over,
        }
    }

    /// Greedy set cover. Each run starts as the solver's route to something not yet shown, and is then
    /// improved to show as much else as it can. Last, the runs that later ones made needless are dropped.
    fn covering_ways(&mut self, goals: &Goals) -> Vec<Walkthrough> {
        let mut climber = Climber::new(self, goals);
        let mut ways = Vec::new();
        for block in climber.rarest_first(self) {
            if climber.has_news(block)
                && let Some(seed) = self.walkthrough(self.blocks().last(block).0)
            {
                ways.push(climber.improve(&self.solver.model, seed, block));
            }
        }

        let shown = |way| goals.seen(self.program(), way);
        let shown: Vec<Vec<usize>> = ways.iter().map(shown).collect();
        let mut times = vec![0; goals.len()];
        shown.iter().flatten().for_each(|&goal| times[goal] += 1);
        let mut is_needed = shown.iter().map(|goals| {
            let is_needed = goals.iter().any(|&goal| times[goal] == 1);
            goals.iter().for_each(|&goal| times[goal] -= usize::from(!is_needed));
            is_needed
        });
        ways.retain(|_| is_needed.next() == Some(true));
        ways
    }
}
