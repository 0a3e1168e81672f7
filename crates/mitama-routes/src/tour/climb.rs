//! Makes one run show as much as it can that no earlier run has.
//!
//! Stochastic hill climbing changes one decision at a time, and keeps any change that loses nothing,
//! so that flags drift until they open something. Breadth-first search then adds what lies around loops.

use super::goals::Goals;
use crate::budget::{Budget, Limited};
use crate::explicit::{FEW_SIDES, Move, Pause, Runner, State, Trails};
use crate::indices::Block;
use crate::known::Known;
use crate::model::Model;
use crate::{Analysis, Walkthrough};
use index_vec::IndexVec;
use mitama_vm::Decision;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::{BTreeSet, VecDeque};
use std::hash::BuildHasher;

/// The work of climbing for one run, and for all runs together.
const WORK_PER_RUN: u64 = 6_000_000;
const MOST_WORK: u64 = 600_000_000;

/// A climb ends once each decision has had this many tries, on average, without any gain.
const PATIENCE: usize = 24;

/// How many states are searched for the nearest thing to add to a run.
const REACH: usize = 4096;

/// How many plays at random tell how rare each goal is.
const SAMPLES: usize = 256;

/// A play is broken off once it has paused this often in loops without decisions.
const MOST_LAPS: usize = 64;

/// A question, and how often play has met it before.
type Occasion = (Block, u32);

/// A goal, or all the goals that lie in the same blocks.
type Prize = usize;

#[derive(Clone)]
struct Play {
    /// Each pause, and the move from it.
    steps: Vec<(State, Occasion, Move)>,
    /// Each prize, and how many steps it takes.
    prizes: Vec<(usize, Prize)>,
}

impl Play {
    fn decisions(&self) -> impl Iterator<Item = (Occasion, Move)> {
        self.steps.iter().map(|&(_, occasion, choice)| (occasion, choice))
    }
}

pub(super) struct Climber {
    prizes_in: IndexVec<Block, Vec<Prize>>,
    /// Rare prizes are worth more, and one that a run has taken is worth nothing.
    worth: Vec<u64>,
    known: Known,
    dice: Pcg32,
    effort: f64,
    spent: u64,
}

impl Climber {
    pub fn new(analysis: &Analysis<'_>, goals: &Goals) -> Self {
        let model = &analysis.solver.model;
        let blocks_of =
            |goal| BTreeSet::from_iter(goals.addresses(goal).iter().map(|&at| model.blocks.at(at)));
        let places = BTreeSet::from_iter((0..goals.len()).map(blocks_of));
        let mut prizes_in = model.blocks.table(Vec::new());
        for (prize, blocks) in places.iter().enumerate() {
            blocks.iter().for_each(|&block| prizes_in[block].push(prize));
        }
        Self {
            prizes_in,
            worth: vec![1; places.len()],
            known: Known::new(model),
            dice: Pcg32::new(1, 1),
            effort: analysis.solver.effort.min(1.0),
            spent: 0,
        }
    }

    /// Sets what each prize is worth, and gives the blocks that have one.
    pub fn rarest_first(&mut self, analysis: &Analysis<'_>) -> Vec<Block> {
        let model = &analysis.solver.model;
        let mut times = vec![0; self.worth.len()];
        let mut budget = Budget::new(self.scaled(WORK_PER_RUN));
        for &start in analysis.starts.iter().cycle().take(SAMPLES) {
            if let Ok(play) = self.play(model, start, &FxHashMap::default(), None, &mut budget) {
                play.prizes.iter().for_each(|&(_, prize)| times[prize] += 1);
            }
        }
        self.worth = times.iter().map(|times| SAMPLES as u64 * 16 / (times + 1)).collect();
        let worth_of = |block: Block| self.prizes_in[block].iter().map(|&at| self.worth[at]).max();
        let mut blocks = Vec::from_iter(model.blocks.all().filter(|&block| self.has_news(block)));
        blocks.sort_by_key(|&block| std::cmp::Reverse((worth_of(block), model.order.rank[block])));
        blocks
    }

    pub fn has_news(&self, block: Block) -> bool {
        self.prizes_in[block].iter().any(|&prize| self.worth[prize] > 0)
    }

    /// A run that still passes `anchor`, as `seed` does. Its prizes are taken.
    pub fn improve(&mut self, model: &Model<'_>, seed: Walkthrough, anchor: Block) -> Walkthrough {
        self.known.trails = Trails::default();
        let work = self.scaled(WORK_PER_RUN.min(MOST_WORK.saturating_sub(self.spent) / 32));
        let mut budget = Budget::new(work + 64 * (seed.turns.len() + model.blocks.len()) as u64);
        let best = self.climb(model, &seed, anchor, &mut budget);
        self.spent += budget.spent();
        best.and_then(|best| self.finish(model, seed.start, &best)).unwrap_or(seed)
    }

    fn climb(
        &mut self,
        model: &Model<'_>,
        seed: &Walkthrough,
        anchor: Block,
        budget: &mut Budget,
    ) -> Option<Play> {
        let wanted = *self.prizes_in[anchor].iter().find(|&&prize| self.worth[prize] > 0)?;
        let has_anchor = |play: &Play| play.prizes.iter().any(|&(_, prize)| prize == wanted);
        let mut policy = policy_of(model, seed);
        let mut best =
            self.play(model, seed.start, &policy, None, budget).ok().filter(has_anchor)?;
        let mut failures = 0;
        policy.extend(best.decisions());
        while failures < PATIENCE * best.steps.len() {
            let change = Some((&best, self.dice.next_u32() as usize % best.steps.len()));
            let Ok(play) = self.play(model, seed.start, &policy, change, budget) else { break };
            let (gain, to_beat) = (self.gain(&play), self.gain(&best));
            failures = if has_anchor(&play) && gain > to_beat { 0 } else { failures + 1 };
            if has_anchor(&play) && gain >= to_beat {
                policy.extend(play.decisions());
                best = play;
            }
        }
        Some(best)
    }

    /// Plays by a policy, and at random where that is silent, until an ending or a second lap. With
    /// `change`, it follows an earlier play up to one step, and takes that at random.
    fn play(
        &mut self,
        model: &Model<'_>,
        start: usize,
        policy: &FxHashMap<Occasion, Move>,
        change: Option<(&Play, usize)>,
        budget: &mut Budget,
    ) -> Limited<Play> {
        let (mut play, mut former) = (Play { steps: Vec::new(), prizes: Vec::new() }, None);
        let mut state = None;
        if let Some((earlier, step)) = change {
            play.steps = earlier.steps[..step].to_vec();
            play.prizes.extend(earlier.prizes.iter().filter(|&&(steps, _)| steps <= step));
            (state, former) = (Some(earlier.steps[step].0.clone()), Some(earlier.steps[step].2));
            budget.spend(4 * step + 1)?;
        }
        let mut taken = FxHashSet::from_iter(play.prizes.iter().map(|&(_, prize)| prize));
        let mut visits = FxHashMap::from_iter(
            play.steps.iter().map(|&(_, (block, before), _)| (block, before + 1)),
        );
        let Self { prizes_in, worth, known, dice, .. } = self;
        let mut collect = |play: &mut Play, block: Block| {
            let new =
                prizes_in[block].iter().filter(|&&prize| worth[prize] > 0 && taken.insert(prize));
            play.prizes.extend(new.map(|&prize| (play.steps.len(), prize)));
        };

        let mut runner = Runner { model, known, start, budget: *budget };
        let mut laps = 0..MOST_LAPS;
        let outcome = (|| {
            if change.is_none() {
                state = runner.begin(|state, _| collect(&mut play, state.block))?;
            }
            while let Some(here) = state.take() {
                let visits = visits.entry(here.block).or_default();
                let occasion = (here.block, *visits);
                *visits += u32::from(here.pause != Pause::Lap);
                let choice = match (former.take(), policy.get(&occasion), here.pause) {
                    (.., Pause::Lap) if laps.next().is_none() => break,
                    (.., Pause::Lap) => 0,
                    (None, Some(&choice), _) => choice,
                    (None, None, pause) if pause == Pause::Ending || occasion.1 > 0 => break,
                    (former, ..) => {
                        let mut moves = runner.moves(&here, FEW_SIDES).0;
                        moves.retain(|&choice| Some(choice) != former);
                        let picked = moves.get(dice.next_u32() as usize % moves.len().max(1));
                        picked.copied().or(former).unwrap_or(0)
                    }
                };
                play.steps.push((here.clone(), occasion, choice));
                state = runner.take(&here, choice, |state, _| collect(&mut play, state.block))?;
            }
            Ok(())
        })();
        *budget = runner.budget;
        outcome.map(|()| play)
    }

    /// Cuts a play off after its last prize, and goes on from there to whatever else is near.
    fn finish(&mut self, model: &Model<'_>, start: usize, play: &Play) -> Option<Walkthrough> {
        let (useful, _) = *play.prizes.last()?;
        play.prizes.iter().for_each(|&(_, prize)| self.worth[prize] = 0);
        let work = self.scaled(WORK_PER_RUN / 8);
        let Self { prizes_in, worth, known, .. } = self;
        let mut runner = Runner { model, known, start, budget: Budget::new(u64::MAX) };
        // A move may end in a fault, so the way is noted as it goes.
        let mut way = None;
        let note = |state: &State, _: &Known| way = Some(state.way);
        let mut end = match useful.checked_sub(1).map(|last| &play.steps[last]) {
            Some((state, _, choice)) => runner.take(state, *choice, note),
            None => runner.begin(note),
        }
        .ok()?;
        while let Some(from) = end.take() {
            runner.budget = Budget::new(work);
            let mut seen = FxHashSet::default();
            let mut pending = VecDeque::from([from]);
            'search: while let Some(state) = pending.pop_front().filter(|_| seen.len() < REACH) {
                for choice in runner.moves(&state, FEW_SIDES).0 {
                    let mut found: Vec<Prize> = Vec::new();
                    let look = |state: &State, _: &Known| {
                        found.extend(prizes_in[state.block].iter().filter(|&&at| worth[at] > 0));
                    };
                    let Ok(Some(next)) = runner.take(&state, choice, look) else { continue };
                    if !found.is_empty() && next.way.can_be_replayed() {
                        found.into_iter().for_each(|prize| worth[prize] = 0);
                        (way, end) = (Some(next.way), Some(next));
                        break 'search;
                    }
                    pending.extend(seen.insert(FxBuildHasher.hash_one(next.key())).then_some(next));
                }
            }
        }
        known.trails.walkthrough(model, way?)
    }

    fn scaled(&self, work: u64) -> u64 {
        (work as f64 * self.effort) as u64
    }

    fn gain(&self, play: &Play) -> u64 {
        play.prizes.iter().map(|&(_, prize)| self.worth[prize]).sum()
    }
}

fn policy_of(model: &Model<'_>, way: &Walkthrough) -> FxHashMap<Occasion, Move> {
    let mut visits = FxHashMap::<Block, u32>::default();
    let entry = |turn: &crate::Turn| {
        let block = model.blocks.at(turn.address);
        let visits = visits.entry(block).or_default();
        let choice = match turn.decision {
            Decision::Choose(index) => index as Move,
            Decision::Roll(value) => value,
            other => (other == Decision::Win).into(),
        };
        ((block, std::mem::replace(visits, *visits + 1)), choice)
    };
    way.turns.iter().map(entry).collect()
}
