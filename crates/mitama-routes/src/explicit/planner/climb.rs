//! Greedy best-first search towards one focus.
//!
//! States are ranked by how far the focus's tests are from holding, and then by the decisions to the
//! nearest block that would help. Moves that lead away from there are only played if their turn comes
//! (deferred evaluation). When the ranking stops leading anywhere, every other state is taken from
//! the least visited block instead.

use super::accelerate::repeat_lap;
use super::agenda::{Focus, Want};
use super::distances::{DECISION, Map, NO_WAY};
use super::needs::Need;
use super::{Attempt, State};
use crate::budget::Limited;
use crate::explicit::flood::FEW_SIDES;
use crate::explicit::runner::Pause;
use crate::explicit::trail::Move;
use crate::indices::{ActionId, Block, Stack};
use mitama_vm::Op;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;

/// After this many states without progress, the least visited blocks get every other turn.
const PLATEAU: usize = 200;

/// With more actions than this, their gates are not looked at, so that one map serves throughout.
const FEW_ACTIONS: usize = 8;

/// How much more any other test weighs than one of a loop's counter, which moves by itself.
const OVER_A_CLOCK: u64 = 1 << 20;

/// A lap is repeated at one stroke only if that saves this many, and has at most this many moves.
const MANY_LAPS: u64 = 2048;
const LONGEST_LAP: usize = 8;

/// Lower is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    aims: u64,
    distance: u64,
    later: u64,
}

struct Node {
    state: State,
    rank: Rank,
    /// The node before it, and the move from there.
    origin: Option<(usize, Move)>,
}

/// A node to expand, or a move from it that has not been played yet.
type Task = (usize, Option<Move>);

pub(super) struct Climb<'t, 'r, 'a, 'p> {
    attempt: &'t mut Attempt<'r, 'a, 'p>,
    /// `None` makes for an ending.
    target: Option<Map>,
    /// The tests that are being worked on, and their weights.
    aims: Vec<(Want, u64)>,
    /// The aims failed at the start, so the climb is over once they hold.
    is_gathering: bool,
    later: Vec<Want>,
    /// Where the actions are that would help now.
    helpful: Option<Map>,
    nodes: Vec<Node>,
    seen: FxHashSet<u64>,
    by_rank: BinaryHeap<Reverse<(Rank, Task)>>,
    by_visits: BinaryHeap<Reverse<(u32, Rank, usize)>>,
    visits: FxHashMap<Block, u32>,
    expanded: FxHashSet<usize>,
    best: Rank,
    since_progress: usize,
}

impl<'t, 'r, 'a, 'p> Climb<'t, 'r, 'a, 'p> {
    /// Without a focus, it only makes for an ending.
    pub fn new(
        attempt: &'t mut Attempt<'r, 'a, 'p>,
        state: &State,
        focus: Option<(Focus, Map)>,
    ) -> Self {
        let (wants, mut later, target) = focus
            .map_or_else(Default::default, |(focus, map)| (focus.wants, focus.later, Some(map)));
        let failing = attempt.failing(state, &wants);
        let is_gathering = failing.first().is_some_and(|&want| !attempt.is_clock(want));
        let is_aim = |want: &Want| match (is_gathering, attempt.strategy.is_serial) {
            (true, true) => *want == failing[0],
            (true, false) => !attempt.is_clock(*want),
            (false, _) => true,
        };
        let weighed = |&want: &Want| (want, if attempt.is_clock(want) { 1 } else { OVER_A_CLOCK });
        let aims = wants.iter().filter(|want| is_aim(want)).map(weighed).collect();
        later.extend(wants.iter().filter(|want| !is_aim(want)));
        later.retain(|&want| !attempt.is_clock(want));
        Self {
            attempt,
            target,
            aims,
            is_gathering,
            later,
            helpful: None,
            nodes: Vec::new(),
            seen: FxHashSet::default(),
            by_rank: BinaryHeap::new(),
            by_visits: BinaryHeap::new(),
            visits: FxHashMap::default(),
            expanded: FxHashSet::default(),
            best: Rank { aims: u64::MAX, distance: u64::MAX, later: 0 },
            since_progress: 0,
        }
    }

    /// A state that has got somewhere, from which the agenda should look again. `None` if there is
    /// none to be found, or if the goal itself has been reached.
    pub fn run(mut self, start: State) -> Limited<Option<State>> {
        self.find_helpful(&start)?;
        self.add(start, None)?;
        while let Some((number, deferred)) = self.next_task() {
            if self.since_progress > self.attempt.patience {
                break;
            }
            let rank = self.nodes[number].rank;
            if deferred.is_none() && rank.aims < self.best.aims && number > 0 {
                let state = self.nodes[number].state.clone();
                if !self.find_helpful(&state)? {
                    return Ok(Some(state));
                }
                self.accelerate(number)?;
            }
            let is_progress = deferred.is_none()
                && (rank.aims, rank.distance) < (self.best.aims, self.best.distance);
            self.since_progress = if is_progress { 0 } else { self.since_progress + 1 };
            self.best = if is_progress { rank } else { self.best };

            let mut arrivals = Vec::new();
            for choice in deferred.map_or_else(|| self.moves_to_play(number), |choice| vec![choice])
            {
                arrivals.extend(self.play(number, choice)?);
                if self.attempt.success.is_some() {
                    return Ok(None);
                }
            }
            if let Some((_, state)) = arrivals.into_iter().min_by_key(|&(later, _)| later) {
                return Ok(Some(state));
            }
        }
        Ok(None)
    }

    fn next_task(&mut self) -> Option<Task> {
        loop {
            let explores = self.since_progress > PLATEAU && self.since_progress.is_multiple_of(2);
            let least_visited = explores.then(|| self.by_visits.pop()).flatten();
            let task = match least_visited {
                Some(Reverse((_, _, number))) => (number, None),
                None => self.by_rank.pop()?.0.1,
            };
            if task.1.is_some() || self.expanded.insert(task.0) {
                return Some(task);
            }
        }
    }

    /// The moves that lead most directly to where help is. The others are put off.
    fn moves_to_play(&mut self, number: usize) -> Vec<Move> {
        let Node { state, rank, .. } = &self.nodes[number];
        let (moves, _) = self.attempt.runner.moves(state, FEW_SIDES);
        let blocks = &self.attempt.runner.model.blocks;
        let (Op::Menu(choices), Pause::Question, ..=PLATEAU) =
            (blocks.op(state.block), state.pause, self.since_progress)
        else {
            return moves;
        };
        let distance_by = |choice: Move| {
            let block = blocks.at(choices[choice as usize].target.address()?);
            Some((self.distance(block, state.stack)?, choice))
        };
        let distances: Vec<(u64, Move)> = moves.into_iter().filter_map(distance_by).collect();
        let decisions = |distance: u64| distance / u64::from(DECISION);
        let fewest = distances.iter().map(|&(distance, _)| decisions(distance)).min();
        let (direct, others): (Vec<_>, Vec<_>) =
            distances.into_iter().partition(|&(distance, _)| Some(decisions(distance)) == fewest);
        let put_off = |(distance, choice)| {
            Reverse((
                Rank { distance: distance + u64::from(DECISION), ..*rank },
                (number, Some(choice)),
            ))
        };
        self.by_rank.extend(others.into_iter().map(put_off));
        direct.into_iter().map(|(_, choice)| choice).collect()
    }

    /// Plays a move. If that ends the climb, this gives the state, and its distance from what comes later.
    fn play(&mut self, number: usize, choice: Move) -> Limited<Option<(u64, State)>> {
        let mut has_arrived = false;
        let at_target =
            |block: Block| has_arrived |= self.target.as_ref().is_some_and(|map| map[block] == 0);
        let Some(state) = self.attempt.take(&self.nodes[number].state, choice, at_target)? else {
            return Ok(None);
        };
        // Passing the target counts only if its own condition, which no gate enforces, has been met.
        let has_condition = self
            .aims
            .iter()
            .any(|&(want, _)| want.gate.is_none() && self.attempt.fails(&state, want));
        let is_over = match &self.target {
            None => state.pause == Pause::Ending,
            Some(_) => {
                has_arrived && !has_condition
                    || self.is_gathering && self.aims_distance(&state) == 0
            }
        };
        if is_over {
            return Ok(Some((self.later_distance(&state), state)));
        }
        self.add(state, Some((number, choice)))?;
        Ok(None)
    }

    fn add(&mut self, state: State, origin: Option<(usize, Move)>) -> Limited<()> {
        let needs = &self.attempt.planner.needs;
        let wants = self.aims.iter().map(|(want, _)| want).chain(&self.later);
        self.attempt
            .runner
            .budget
            .spend(8 + wants.map(|want| needs.size(want.need).min(4)).sum::<usize>())?;
        let Some(distance) = self.distance(state.block, state.stack) else { return Ok(()) };
        if !self.seen.insert(FxBuildHasher.hash_one(state.key())) {
            return Ok(());
        }
        let rank =
            Rank { aims: self.aims_distance(&state), distance, later: self.later_distance(&state) };
        let visits = self.visits.entry(state.block).or_default();
        self.by_visits.push(Reverse((*visits, rank, self.nodes.len())));
        *visits += u32::from(self.since_progress > PLATEAU);
        self.by_rank.push(Reverse((rank, (self.nodes.len(), None))));
        self.nodes.push(Node { state, rank, origin });
        Ok(())
    }

    fn aims_distance(&self, state: &State) -> u64 {
        let margin = if self.is_gathering { self.attempt.strategy.margin } else { 0 };
        let weighed = |&(want, weight): &(Want, u64)| {
            self.attempt.distance(state, want, margin).saturating_mul(weight)
        };
        self.aims.iter().map(weighed).fold(0, u64::saturating_add).min(u64::MAX - 1)
    }

    fn later_distance(&self, state: &State) -> u64 {
        self.later.iter().map(|&want| self.attempt.distance(state, want, 0)).sum()
    }

    /// To where help is or else, further than any of that, to the target. `None` if the target is
    /// out of reach.
    fn distance(&self, block: Block, stack: Stack) -> Option<u64> {
        let runner = &self.attempt.runner;
        let by = |map| {
            self.attempt.planner.distances.from(
                runner.model,
                &runner.known.stacks,
                block,
                stack,
                map,
            )
        };
        let to_target = Some(by(self.target.as_ref())).filter(|&distance| distance != NO_WAY)?;
        Some(match self.helpful.as_ref().map(|map| by(Some(map))) {
            None => to_target.into(),
            Some(NO_WAY) => (1 << 32) + u64::from(to_target),
            Some(to_help) => to_help.into(),
        })
    }

    /// Looks for the actions that would bring the aims nearer now. `false` if what would help has
    /// needs of its own, which is a matter for the agenda.
    fn find_helpful(&mut self, state: &State) -> Limited<bool> {
        let attempt = &mut *self.attempt;
        let aims: Vec<Want> = self.aims.iter().map(|&(want, _)| want).collect();
        let margin = if self.is_gathering { attempt.strategy.margin } else { 0 };
        let mut failing = attempt.failing(state, &aims);
        let has_more_than_clocks = failing.first().is_some_and(|&want| !attempt.is_clock(want));
        failing.retain(|&want| attempt.is_clock(want) != has_more_than_clocks);

        let mut values = state.values.to_vec();
        let mut helpful: Vec<ActionId> = Vec::new();
        for want in failing {
            let Need::Test(test) = &attempt.planner.needs[want.need] else { return Ok(false) };
            let distance = test.distance(&values, margin);
            for action in attempt.planner.actions.bearing_on(test) {
                attempt.runner.budget.spend(1)?;
                let after = attempt.planner.actions.distance_after(
                    attempt.runner.model,
                    action,
                    test,
                    &mut values,
                    margin,
                );
                helpful.extend((after < distance && !attempt.shuns(action)).then_some(action));
            }
        }
        helpful.sort_unstable();
        helpful.dedup();
        let could_be_helped = !helpful.is_empty();
        let is_ready =
            |action: &ActionId| attempt.is_ready(state, attempt.planner.actions[*action].blocks[0]);
        if helpful.len() <= FEW_ACTIONS || !helpful.iter().any(is_ready) {
            helpful.retain(is_ready);
        }
        let blocks: Vec<Block> = helpful
            .iter()
            .flat_map(|&action| &attempt.planner.actions[action].blocks)
            .copied()
            .collect();
        self.helpful = (!blocks.is_empty()).then(|| attempt.map_to(&blocks)).transpose()?;
        Ok(self.helpful.is_some() || !could_be_helped)
    }

    /// If the last few moves were a lap that brought the aims a little nearer, goes round it many times.
    fn accelerate(&mut self, number: usize) -> Limited<()> {
        let end = &self.nodes[number];
        let mut moves = Vec::new();
        let mut origin = end.origin;
        while let Some((before, choice)) = origin.filter(|_| moves.len() < LONGEST_LAP) {
            let start = &self.nodes[before];
            moves.insert(0, choice);
            origin = start.origin;
            let place = |node: &Node| (node.state.block, node.state.stack, node.state.pause);
            if place(start) != place(end) || start.rank.aims <= end.rank.aims {
                continue;
            }
            let laps = (end.rank.aims / (start.rank.aims - end.rank.aims)).saturating_sub(1);
            if laps >= MANY_LAPS
                && let Some(state) =
                    repeat_lap(self.attempt.runner, &start.state, &end.state, &moves, laps)?
            {
                self.add(state, None)?;
            }
            break;
        }
        Ok(())
    }
}
