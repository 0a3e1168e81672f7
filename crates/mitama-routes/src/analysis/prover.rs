//! Proves one block unreachable, by ever larger slices of the variables around its tests. This is
//! localisation reduction, with the cone of influence for a guide.

use super::region::Region;
use super::sums::{Inequality, consequences};
use crate::bounds::ANY;
use crate::explicit::Planner;
use crate::expression::{expression, reads, written};
use crate::indices::Block;
use crate::known::Known;
use crate::model::{Fact, MOST_UNDERSTATED, Model, Range};
use crate::symbolic::{Approximation, Flow, Slice, Sum};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

/// How many laps are followed before widening, in one pass after another.
const LAPS: [usize; 5] = [4, 128, 1024, 8192, 65_536];

/// How often a slice grows by what its variables depend on.
const GROWTHS: usize = 3;

/// How many gates before an assignment count as what it depends on.
const GATES: usize = 8;

/// The most sums that are tried for one edge, and the most variables that are tried alone.
const MOST_SUMS: usize = 4;
const MOST_SINGLES: usize = 16;

/// With more clocks than this, a slice takes only those of the loops that its variables change in.
const FEW_CLOCKS: usize = 2;

/// For each slice, the work that it was last given. That is `u64::MAX` once more would not help.
pub(super) type Tried = FxHashMap<BTreeSet<usize>, u64>;

pub(super) struct Prover<'a, 'p> {
    pub model: &'a Model<'p>,
    pub known: &'a Known,
    pub region: &'a mut Region,
    pub planner: &'a Planner,
    pub clocks: &'a [usize],
    pub tried: &'a mut Tried,
    /// For each pass.
    pub work: u64,
    /// No pass is begun once this much is spent.
    pub allowance: u64,
    pub spent: u64,
}

impl<'p> Prover<'_, 'p> {
    /// Tries what takes no pass: the tests on every way into the block may contradict one another,
    /// or need values that nothing gives.
    pub fn refute_at_sight(&mut self, goal: Block) -> bool {
        let is_refuted = self
            .ways_into(goal)
            .is_some_and(|ways| ways.iter().all(|(_, facts)| self.are_impossible(facts)));
        self.region.possible[goal] &= !is_refuted;
        is_refuted
    }

    pub fn prove(&mut self, goal: Block) -> bool {
        let Some(ways) = self.ways_into(goal) else { return false };
        let facts = || ways.iter().flat_map(|(_, facts)| facts);
        let own: BTreeSet<usize> = ways
            .iter()
            .filter_map(|&(from, _)| expression(self.model.blocks.op(from)))
            .flat_map(reads)
            .collect();
        let mut variables: BTreeSet<usize> =
            facts().flat_map(|fact| reads(fact.test)).chain(own.clone()).collect();

        let singles = own.iter().take(MOST_SINGLES).map(|&variable| BTreeSet::from([variable]));
        if singles.into_iter().any(|single| self.try_slice(goal, single)) {
            return true;
        }
        if ways
            .iter()
            .all(|(from, facts)| self.are_impossible(facts) || self.sum_refutes(*from, facts))
        {
            self.region.possible[goal] = false;
            return true;
        }
        if self.try_slice(goal, own) {
            return true;
        }
        for _ in 0..=GROWTHS {
            if self.try_slice(goal, variables.clone()) {
                return true;
            }
            variables.extend(self.planner.guarding(goal, GATES));
            variables = self.grown(&variables);
        }
        false
    }

    /// The variables, and those that their assignments read or are guarded by.
    pub fn grown(&self, variables: &BTreeSet<usize>) -> BTreeSet<usize> {
        let writers =
            variables.iter().flat_map(|&variable| &self.model.variables.writers[variable]);
        let mut grown = variables.clone();
        for &writer in writers.filter(|&&writer| self.region.possible[writer]) {
            grown.extend(expression(self.model.blocks.op(writer)).into_iter().flat_map(reads));
            grown.extend(self.planner.guarding(writer, GATES));
        }
        grown
    }

    /// Each edge by which play could first come to a block, with what holds on it. `None` for a start.
    fn ways_into(&self, goal: Block) -> Option<Vec<(Block, Vec<Fact<'p>>)>> {
        let dominators = self.planner.dominators();
        dominators.parent(goal)?;
        let is_a_way =
            |&&from: &&Block| self.region.possible[from] && !dominators.dominates(goal, from);
        let predecessors = self.model.blocks.predecessors[goal].iter().filter(is_a_way);
        Some(predecessors.map(|&from| (from, self.region.facts(self.model, from, goal))).collect())
    }

    fn are_impossible(&self, facts: &[Fact<'_>]) -> bool {
        let range_of = |variable| self.range(facts, variable);
        let holds = |sum: &Inequality| sum.sides.iter().all(|side| side.cannot_wrap(range_of));
        !Fact::can_all_hold(facts, &range_of)
            || consequences(self.model, facts)
                .first()
                .is_some_and(|sum| sum.is_absurd() && holds(sum))
    }

    /// What is proved about a variable where the facts hold.
    fn range(&self, facts: &[Fact<'_>], variable: usize) -> Range {
        let tests = facts.iter().filter(|fact| reads(fact.test).contains(&variable));
        let proved = tests.filter_map(|fact| self.region.ranges.get(&(fact.block, variable)));
        let anywhere = self.region.range_anywhere(self.model, variable);
        let (low, high) = proved.fold(anywhere, |a, b| (a.0.max(b.0), a.1.min(b.1)));
        let variables = &self.model.variables;
        let mut ceilings =
            variables.writers[variable].iter().filter_map(|&block| variables.ceilings[block]);
        if low > high {
            ANY
        } else if ceilings.any(|ceiling| high >= ceiling) {
            (low, high.saturating_add(MOST_UNDERSTATED))
        } else {
            (low, high)
        }
    }

    /// Whether some sum of the facts is more than play can have gathered at the end of `from`.
    fn sum_refutes(&mut self, from: Block, facts: &[Fact<'_>]) -> bool {
        // A clock has to stay out of the sum, so that it can be followed beside it.
        let is_about_time =
            |fact: &Fact<'_>| reads(fact.test).iter().all(|read| self.clocks.contains(read));
        let summed = Vec::from_iter(facts.iter().copied().filter(|fact| !is_about_time(fact)));
        for Inequality { form, sides } in
            consequences(self.model, &summed).into_iter().take(MOST_SUMS)
        {
            let is_refuted = match form.as_sum(self.model) {
                Some(sum) => self.stays_below(&sum, -form.constant, from),
                None => form.variables().next().is_none() && form.constant < 0,
            };
            if !is_refuted {
                continue;
            }
            // All of that was reasoning in whole numbers, which holds only if nothing wraps.
            let forms = Vec::from_iter(sides.iter().chain([&form]));
            for variable in forms.iter().flat_map(|form| form.variables()).collect::<BTreeSet<_>>()
            {
                self.cover(BTreeSet::from([variable]), |prover| {
                    prover.range(facts, variable).1 < 1 << 26
                });
            }
            if forms.iter().all(|form| form.cannot_wrap(|variable| self.range(facts, variable))) {
                return true;
            }
        }
        false
    }

    /// Whether a sum is always below `limit` at a block that does not change it. It is followed
    /// together with the clocks, and then with what its steps depend on too, such as the gold for gifts.
    fn stays_below(&mut self, sum: &Sum, limit: i64, block: Block) -> bool {
        if written(self.model.blocks.op(block)).is_some() {
            return false;
        }
        let terms: BTreeSet<usize> = sum.terms.iter().map(|term| term.0).collect();
        let beside = |variables| {
            let mut variables = self.with_clocks(variables);
            variables.retain(|variable| !terms.contains(variable));
            variables
        };
        let mut slices = vec![beside(terms.clone()), beside(self.grown(&terms))];
        slices.dedup();
        let level = Slice::sum_level(self.model);
        let wanted = FxHashMap::from_iter([(block, vec![level])]);
        for variables in slices {
            let slice = Slice::of(self.model, variables).with_sum(sum.clone());
            for laps in LAPS {
                let Some(mut flow) = self.run(slice.clone(), laps) else { break };
                let (_, most) =
                    *flow.ranges(self.model, &wanted).get(&(block, level)).unwrap_or(&ANY);
                if i64::from(most) < limit {
                    return true;
                }
                if !flow.ran_out_of_laps {
                    break;
                }
            }
        }
        false
    }

    fn try_slice(&mut self, goal: Block, variables: BTreeSet<usize>) -> bool {
        self.cover(variables, |prover| !prover.region.possible[goal]);
        !self.region.possible[goal]
    }

    /// Runs passes over a slice and takes in what they prove, with more laps each time, until that
    /// `is_enough`.
    pub fn cover(&mut self, variables: BTreeSet<usize>, is_enough: impl Fn(&Self) -> bool) {
        let variables = self.with_clocks(variables);
        if self.tried.get(&variables).is_some_and(|&work| work >= self.work) {
            return;
        }
        let slice = Slice::of(self.model, variables.iter().copied());
        for laps in LAPS {
            if is_enough(self) {
                return;
            }
            let Some(mut flow) = self.run(slice.clone(), laps) else { break };
            self.region.narrow(self.model, self.known, &mut flow);
            if !flow.ran_out_of_laps {
                self.tried.insert(variables, u64::MAX);
                return;
            }
        }
        self.tried.insert(variables, self.work);
    }

    pub fn run(&mut self, slice: Slice, laps: usize) -> Option<Flow> {
        (self.spent <= self.allowance).then_some(())?;

        let flow = self.region.pass(self.model, Approximation::Over, laps, self.work).run(slice);
        self.spent += flow.work_done() + self.model.blocks.len() as u64;
        flow.complete.then_some(flow)
    }

    /// A counter in a loop has no bound unless the loop's own count is followed too.
    fn with_clocks(&self, mut variables: BTreeSet<usize>) -> BTreeSet<usize> {
        let model = self.model;
        let loops_of = |variable: usize| {
            model.variables.writers[variable]
                .iter()
                .filter_map(|&block| model.order.outermost[block])
        };
        let counters = variables
            .iter()
            .filter(|&&variable| model.variables.computed[model.variables.level(variable)]);
        let counters: Vec<usize> = counters.copied().collect();
        let loops: BTreeSet<Block> = counters.iter().copied().flat_map(loops_of).collect();
        let matters = |&&clock: &&usize| {
            !counters.is_empty()
                && (self.clocks.len() <= FEW_CLOCKS
                    || loops_of(clock).any(|head| loops.contains(&head)))
        };
        variables.extend(self.clocks.iter().filter(matters));
        variables
    }
}
