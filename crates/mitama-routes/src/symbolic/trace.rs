//! Reads a route out of a flow, backwards from its goal.
//!
//! The search carries only the values that the rest of the route depends on. Some state of the
//! current layer always has them, and every layer comes from earlier ones, so it never gets stuck.

use super::diagram::Cube;
use super::flow::{Change, Step, Via};
use super::{Exit, Flow, Solver};
use crate::blocks::Blocks;
use crate::expression::{can_fault, expression};
use crate::{Turn, Walkthrough};
use mitama_vm::{Decision, Op};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How often the search may turn back for a shorter route before it takes what it has.
const SECOND_THOUGHTS: usize = 200;

/// A layer, and values that some of its states have.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub(super) layer: usize,
    pub(super) cube: Cube,
}

/// The end of a route: its first step, and where in the search the rest is.
struct Tail {
    step: Step,
    cube: Cube,
    turn: Option<Turn>,
    cost: u64,
    rest: Option<usize>,
}

impl Flow {
    pub fn goal_at(&self, block: usize) -> Option<Goal> {
        Some(Goal { layer: self.best_layer[block]?, cube: Cube::new() })
    }
}

impl Solver {
    /// A goal at which the exit is taken.
    pub fn goal_of(&mut self, blocks: &Blocks<'_>, exit: &Exit) -> Option<Goal> {
        let read = expression(blocks.last(exit.block).1).map(|expr| self.variables.levels_in(expr));
        Some(Goal {
            layer: exit.layer,
            cube: self.diagrams.find(exit.states, &[], &read.unwrap_or_default())?,
        })
    }

    /// A best-first search, in which a layer's cost is a lower bound on what is left.
    pub fn trace(&mut self, blocks: &Blocks<'_>, flow: &Flow, goal: &Goal) -> Option<Walkthrough> {
        let (mut tails, mut open, mut tried) =
            (Vec::<Tail>::new(), BinaryHeap::new(), FxHashSet::default());
        let (mut layer, mut current, mut second_thoughts) = (goal.layer, None, 0);
        loop {
            let (cube, cost) = current.map_or((goal.cube.clone(), 0), |tail: usize| {
                (std::mem::take(&mut tails[tail].cube), tails[tail].cost)
            });
            let (steps, first_new) = (&flow.layers[layer].steps, tails.len());
            let is_hasty = second_thoughts >= SECOND_THOUGHTS;
            if is_hasty {
                open.clear();
            }
            if is_hasty || steps.len() == 1 || tried.insert((layer, cube.clone())) {
                // The last is tried first among equals, and should be the first option.
                for step in steps.iter().rev().map(|&step| flow.steps[step]) {
                    let Some((cube, turn)) = self.undo(blocks, flow, &step, &cube) else {
                        continue;
                    };
                    let cost = cost + step.via.cost();
                    open.push((
                        Reverse(cost + step.layer.map_or(0, |layer| flow.layers[layer].cost)),
                        tails.len(),
                    ));
                    tails.push(Tail { step, cube, turn, cost, rest: current });
                }
            }

            let (_, best) = open.pop()?;
            second_thoughts += usize::from(best < first_new);
            current = Some(best);
            match (tails[best].step.layer, tails[best].step.via) {
                (Some(earlier), _) => layer = earlier,
                (None, Via::Start { script, .. }) => {
                    let path = std::iter::successors(current, |&tail| tails[tail].rest);
                    let mut turns = Vec::new();
                    let (mut stretch, mut longest) = (0, 0);
                    for Tail { step, turn, .. } in path.map(|tail| &tails[tail]) {
                        stretch = if turn.is_some() { 0 } else { stretch };
                        stretch += blocks.addresses(flow.sites[step.site].block).len() as u64;
                        longest = longest.max(stretch);
                        turns.extend(turn);
                    }
                    return Some(Walkthrough::new(blocks.program, script, turns, longest));
                }
                (None, _) => return None,
            }
        }
    }

    /// What must hold before a step for `cube` to hold after it, and the decision that it takes.
    fn undo(
        &mut self,
        blocks: &Blocks<'_>,
        flow: &Flow,
        step: &Step,
        cube: &Cube,
    ) -> Option<(Cube, Option<Turn>)> {
        let Some(layer) = step.layer else {
            return cube.iter().all(|&(_, value)| value == 0).then(Default::default);
        };
        let from = flow.sites[flow.layers[layer].site].block;
        let (address, op) = blocks.last(from);
        let (mut cube, mut assigned) = (cube.clone(), None);
        match step.change {
            Change::None => {}
            Change::Add(level, amount) => cube
                .iter_mut()
                .filter(|pair| pair.0 == level)
                .for_each(|pair| pair.1 = pair.1.wrapping_sub(amount)),
            Change::Assign(level, low, high) => {
                assigned =
                    cube.iter().position(|pair| pair.0 == level).map(|place| cube.remove(place).1);
                assigned.is_none_or(|value| (low..=high).contains(&value)).then_some(())?;
            }
        }
        // A variable that is not followed before the step, or not kept by it, is 0 after it.
        let is_kept = |level| {
            self.variables.is_live(from, level)
                && (step.via != Via::NewPlayThrough || self.variables.global[level as usize])
        };
        cube.iter().all(|&(level, value)| value == 0 || is_kept(level)).then_some(())?;
        cube.retain(|&(level, _)| is_kept(level));

        let decides =
            |expr| matches!(op, Op::Branch { .. }) || assigned.is_some() || can_fault(expr);
        let read = expression(op)
            .filter(|&expr| decides(expr))
            .map(|expr| self.variables.levels_in(expr))
            .unwrap_or_default();
        let only_way = flow.sites[step.site].layers.len() == 1
            && flow.layers[flow.sites[step.site].layers[0]].steps.len() == 1;
        if !(only_way && read.is_empty()) {
            cube = self.diagrams.find(step.before, &cube, &read)?;
        }
        let (decision, matters) = match step.via {
            Via::Option(index) => (Decision::Choose(index), true),
            Via::Roll => (Decision::Roll(assigned.unwrap_or(0)), assigned.is_some()),
            Via::Battle => (
                if assigned == Some(0) { Decision::Lose } else { Decision::Win },
                assigned.is_some(),
            ),
            Via::NewPlayThrough => (Decision::New, true),
            Via::Itself | Via::Start { .. } => return Some((cube, None)),
        };
        Some((cube, Some(Turn { address, decision, matters })))
    }
}
