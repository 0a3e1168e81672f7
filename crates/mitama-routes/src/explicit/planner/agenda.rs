//! Means-ends analysis: picks what to do next.
//!
//! A test that fails needs an action, which has gates of its own. The cheapest action is picked by
//! the additive heuristic of a relaxed plan, in which nothing that is gained is ever lost again.
//! Following those down from the goal leads to something that can be worked on now.

use super::needs::{LARGEST_TEST, Need, Test};
use super::{Attempt, State};
use crate::budget::Limited;
use crate::expression::{size, substitute};
use crate::indices::{ActionId, Block, NeedId};
use mitama_vm::{Expr, Op};
use rustc_hash::{FxHashMap, FxHashSet};

const IMPOSSIBLE: u64 = 1 << 48;

/// Added to an action that sets a variable to something nearer, but not near enough.
const LAST_RESORT: u64 = 1 << 32;

/// Longer chains of actions are estimated in parts, which bounds recursion.
const MAX_DEPTH: usize = 100;

/// How many of the gates on the way to a block are heeded, from the nearest.
const MOST_GATES: usize = 64;

/// A need, and the block past which it no longer matters.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Want {
    pub need: NeedId,
    pub gate: Option<Block>,
}

/// What to work on.
pub(super) struct Focus {
    /// The action to get to, or `None` for the goal itself.
    pub action: Option<ActionId>,
    /// What that needs. A failing need with alternatives has been replaced by the cheapest.
    pub wants: Vec<Want>,
    /// What will be needed afterwards, and is best not spoilt.
    pub later: Vec<Want>,
}

/// An action, and what must hold for it to help, besides its gates.
#[derive(Clone, Copy)]
struct Means {
    action: ActionId,
    condition: Option<NeedId>,
    cost: u64,
}

/// Costs as seen from one state.
pub(super) struct Agenda<'t, 'r, 'a, 'p> {
    attempt: &'t mut Attempt<'r, 'a, 'p>,
    state: &'t State,
    values: Vec<i32>,
    /// By the block of its nearest gate: the cost of getting to an action.
    gate_costs: FxHashMap<Block, u64>,
    depth: usize,
}

impl<'t, 'r, 'a, 'p> Agenda<'t, 'r, 'a, 'p> {
    pub fn new(attempt: &'t mut Attempt<'r, 'a, 'p>, state: &'t State) -> Self {
        Self {
            attempt,
            state,
            values: state.values.to_vec(),
            gate_costs: FxHashMap::default(),
            depth: 0,
        }
    }

    /// The focus, and whether every need on the way down to it has some action that could meet it.
    pub fn focus(mut self, goal: Block, condition: Option<NeedId>) -> Limited<(Focus, bool)> {
        let mut focus =
            Focus { action: None, wants: self.wants(goal, condition)?, later: Vec::new() };
        let mut visited = FxHashSet::default();
        let mut is_feasible = true;
        loop {
            let mut next = None;
            for want in self.attempt.failing(self.state, &focus.wants) {
                let Some(means) = self.cheapest_means(want.need)? else {
                    is_feasible = false;
                    continue;
                };
                let action = &self.attempt.planner.actions[means.action];
                // A step that can be taken now is left to the search, which takes it as often as need be.
                let is_ready = action.is_step
                    && means.condition.is_none()
                    && self.cost_to(action.blocks[0])? == 0;
                next = (!is_ready).then_some(means);
                if !is_ready || self.attempt.strategy.is_serial {
                    break;
                }
            }
            let Some(means) = next.filter(|means| visited.insert(means.action)) else {
                return Ok((focus, is_feasible));
            };
            let block = self.attempt.planner.actions[means.action].blocks[0];
            // The nearest ancestors and the goal itself matter most.
            if focus.later.len() < MOST_GATES {
                focus.later.append(&mut focus.wants);
            }
            focus = Focus {
                action: Some(means.action),
                wants: self.wants(block, means.condition)?,
                later: focus.later,
            };
        }
    }

    fn wants(&mut self, block: Block, condition: Option<NeedId>) -> Limited<Vec<Want>> {
        let mut pending: Vec<Want> =
            Vec::from_iter(condition.map(|need| Want { need, gate: None }));
        pending.extend(
            self.gates_ahead(block).into_iter().map(|(gate, need)| Want { need, gate: Some(gate) }),
        );
        let mut wants = Vec::new();
        while let Some(want) = pending.pop() {
            match &self.attempt.planner.needs[want.need] {
                Need::All(parts) => {
                    pending.extend(parts.iter().rev().map(|&need| Want { need, ..want }))
                }
                Need::Any(parts) if self.attempt.fails(self.state, want) => {
                    let mut cheapest = (u64::MAX, want.need);
                    for part in parts.clone() {
                        cheapest = cheapest.min((self.cost(part)?, part));
                    }
                    pending.push(Want { need: cheapest.1, ..want });
                }
                _ => wants.push(want),
            }
        }
        Ok(wants)
    }

    /// The gates to a block that play has not passed yet, nearest to the block first.
    fn gates_ahead(&self, block: Block) -> Vec<(Block, NeedId)> {
        let gates = self.attempt.planner.needs.gates_to(block).take(MOST_GATES);
        gates.take_while(|&(gate, _)| !self.attempt.has_passed(self.state, gate)).collect()
    }

    fn cost_to(&mut self, block: Block) -> Limited<u64> {
        let Some(gate) = self.attempt.planner.needs.nearest_gate[block] else { return Ok(0) };
        if let Some(&cost) = self.gate_costs.get(&gate) {
            return Ok(cost);
        }
        if self.depth >= MAX_DEPTH {
            return Ok(LAST_RESORT);
        }
        // An action is no means to itself.
        self.gate_costs.insert(gate, IMPOSSIBLE);
        self.depth += 1;
        let mut total = 0;
        for (_, need) in self.gates_ahead(gate) {
            total = IMPOSSIBLE.min(total + self.cost(need)?);
        }
        self.depth -= 1;
        self.gate_costs.insert(gate, total);
        Ok(total)
    }

    fn cost(&mut self, need: NeedId) -> Limited<u64> {
        self.attempt.runner.budget.spend(1 + self.attempt.planner.needs.size(need) / 4)?;
        if !self.attempt.fails(self.state, Want { need, gate: None }) {
            return Ok(0);
        }
        let (parts, are_all_needed) = match &self.attempt.planner.needs[need] {
            Need::Test(_) => {
                return Ok(self.cheapest_means(need)?.map_or(IMPOSSIBLE, |means| means.cost));
            }
            Need::All(parts) => (parts.clone(), true),
            Need::Any(parts) => (parts.clone(), false),
        };
        let costs = parts
            .into_iter()
            .map(|part| self.cost(part))
            .collect::<Limited<Vec<u64>>>()?
            .into_iter();
        Ok(IMPOSSIBLE.min(if are_all_needed {
            costs.sum()
        } else {
            costs.min().unwrap_or(IMPOSSIBLE)
        }))
    }

    fn cheapest_means(&mut self, need: NeedId) -> Limited<Option<Means>> {
        let Need::Test(test) = &self.attempt.planner.needs[need] else { return Ok(None) };
        let test = test.clone();
        let distance = test.distance(&self.values, self.attempt.strategy.margin);
        let mut cheapest: Option<Means> = None;
        for action in Vec::from_iter(self.attempt.planner.actions.bearing_on(&test)) {
            self.attempt.runner.budget.spend(2)?;
            let Some(mut means) = self.means(need, &test, distance, action)? else { continue };
            if cheapest.is_none_or(|cheapest| means.cost < cheapest.cost) {
                means.cost += self.cost_to(self.attempt.planner.actions[action].blocks[0])?;
                cheapest =
                    [cheapest, Some(means)].into_iter().flatten().min_by_key(|means| means.cost);
            }
        }
        Ok(cheapest.filter(|means| means.cost < IMPOSSIBLE))
    }

    /// How an action would help a test, and at what cost besides getting to it.
    fn means(
        &mut self,
        need: NeedId,
        test: &Test,
        distance: u64,
        action: ActionId,
    ) -> Limited<Option<Means>> {
        if self.attempt.given_up.contains(&action) || self.attempt.shuns(action) {
            return Ok(None);
        }
        let Attempt { planner, runner, strategy, .. } = &mut *self.attempt;
        let is_step = planner.actions[action].is_step;
        let margin = if is_step { strategy.margin } else { 0 };
        let after =
            planner.actions.distance_after(runner.model, action, test, &mut self.values, margin);
        let plain = |cost| Ok(Some(Means { action, condition: None, cost }));
        match runner.model.blocks.op(planner.actions[action].blocks[0]) {
            _ if after == 0 => plain(1),
            _ if after < distance && is_step => plain(distance.div_ceil(distance - after)),
            // A copy helps once its source would pass the test.
            Op::Set { variable, value: value @ (Expr::Variable(_) | Expr::Binary(..)) }
                if crate::expression::as_increment(*variable, value).is_none()
                    && size(&test.expr).max(size(value)) <= LARGEST_TEST / 4
                    && self.depth < MAX_DEPTH
                    && planner.regressions.get(&need).is_none_or(|&times| times < 2) =>
            {
                let times = planner.regressions.get(&need).map_or(1, |times| times + 1);
                let condition = *planner.regressed.entry((need, action)).or_insert_with(|| {
                    planner
                        .needs
                        .of_condition(&substitute(&test.expr, *variable, value), test.holds)
                });
                planner.regressions.insert(condition, times);
                self.depth += 1;
                let cost = self.cost(condition)?;
                self.depth -= 1;
                Ok(Some(Means { action, condition: Some(condition), cost: cost + 1 }))
            }
            _ if after < distance => plain(LAST_RESORT),
            _ => Ok(None),
        }
    }
}
