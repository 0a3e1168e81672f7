//! Novelty search: tries every move of each question, but only from the first state that meets it.
//! That takes time in proportion to the game, and reaches all that no condition guards.

use super::runner::Pause;
use super::{Runner, State};
use crate::budget::Limited;
use crate::indices::{Block, Stack};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// How often a loop without decisions is taken up again.
const LAPS: u32 = 16;

/// A roll with more sides is tried only at the numbers that tests compare it with.
pub(crate) const FEW_SIDES: i32 = 8;

#[derive(Debug, Default)]
pub(crate) struct Flood {
    times_met: FxHashMap<(Block, Stack, Pause), u32>,
    pending: VecDeque<State>,
}

impl Flood {
    /// Takes on a state, if it is the first to pause where it does.
    pub fn offer(&mut self, state: &State) {
        let times = self.times_met.entry((state.block, state.stack, state.pause)).or_default();
        *times += 1;
        if *times <= if state.pause == Pause::Lap { LAPS } else { 1 } {
            self.pending.push_back(state.clone());
        }
    }

    /// Goes on from the states that it has taken on, breadth first.
    pub fn run(&mut self, runner: &mut Runner<'_, '_>) -> Limited<()> {
        while let Some(state) = self.pending.pop_front() {
            for choice in runner.moves(&state, FEW_SIDES).0 {
                if let Some(next) = runner.take(&state, choice, |_, _| {})? {
                    self.offer(&next);
                }
            }
        }
        Ok(())
    }
}
