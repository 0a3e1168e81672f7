//! A way to each ending. Where one play-through affects the next, a player cannot start afresh for
//! each, so the ways are strung together: each is the one before it and one more play-through.

use crate::{Analysis, Turn, Walkthrough};
use mitama_vm::{Decision, Machine, Program};

/// A longer chain is not extended, since every way repeats all of it.
const MOST_TURNS: usize = 100_000;

pub(super) fn ways_to_endings(analysis: &mut Analysis<'_>) -> Vec<Walkthrough> {
    let program = analysis.program();
    let endings = analysis.endings();
    let way_to = |address| Some((address, analysis.way_to_ending(address)?));
    let mut ways = Vec::from_iter(endings.into_iter().filter_map(way_to));
    if !analysis.solver.model.variables.carries_over {
        return ways.into_iter().map(|(_, way)| way).collect();
    }

    // What unlocks nothing goes first, as it may be lost once the rest is unlocked.
    let is_restart = |turn: &Turn| turn.decision == Decision::New;
    ways.sort_by_cached_key(|(_, way)| {
        let values = end_of(program, way).map(|machine| machine.variables().to_vec());
        let mut values = values.into_iter().flatten().enumerate();
        let unlocks = values.any(|(variable, value)| value != 0 && program.is_global(variable));
        (way.turns.iter().filter(|turn| is_restart(turn)).count(), unlocks)
    });
    let mut chain: Option<(usize, Walkthrough)> = None;
    let link = |(ending, way): (usize, Walkthrough)| {
        let Some((last_ending, so_far)) = &chain else {
            return chain.insert((ending, way)).1.clone();
        };
        let restart = Turn { address: *last_ending, decision: Decision::New, matters: true };
        let joined = |first: usize| Walkthrough {
            start: so_far.start,
            turns: [&so_far.turns, &[restart][..], &way.turns[first..]].concat(),
            max_steps: so_far.max_steps.max(way.max_steps),
        };
        // As few of the way's own play-throughs as will do.
        let restarts = way.turns.iter().enumerate().filter(|(_, turn)| is_restart(turn));
        let firsts = restarts.map(|(index, _)| index + 1).rev().chain([0]);
        let longer = firsts
            .take_while(|_| so_far.turns.len() < MOST_TURNS)
            .map(joined)
            .find(|joined| end_of(program, joined).is_some_and(|end| end.address() == ending));
        longer.map_or(way, |longer| chain.insert((ending, longer)).1.clone())
    };
    ways.into_iter().map(link).collect()
}

/// The machine at the ending that follows a route's last decision, if one does.
fn end_of<'p>(program: &'p Program, way: &Walkthrough) -> Option<Machine<'p>> {
    let mut machine = Machine::new(program, way.start);
    (way.watch(&mut machine, |_, _| {}) && machine.is_at_end()).then_some(machine)
}
