//! One pass: carries sets of states from block to block until nothing new turns up.

mod ops;

use super::calls::Frame;
use super::diagram::Set;
use super::flow::{Change, Layer, Site, Step, Via};
use super::{Flow, Lean, Limited, Solver};
use crate::blocks::Blocks;
use rand_pcg::Pcg32;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// The work that a step is charged for its own memory.
const STEP_COST: usize = 24;

/// The size of a sample's sets.
const SAMPLE_NODES: usize = 160;

/// When something is due, compared in order: each calling block's rank, then the block's own.
type Turn = Vec<u32>;

impl Solver {
    /// Runs a pass that errs past `patience` laps of a loop or levels of calls.
    pub fn flow(
        &mut self,
        blocks: &Blocks<'_>,
        starts: &[usize],
        lean: Lean,
        patience: usize,
    ) -> Flow {
        let flow = Flow { best_layer: vec![None; blocks.len()], exact: true, ..Flow::default() };
        let mut pass = Pass {
            solver: self,
            blocks,
            lean,
            patience,
            flow,
            due: BTreeMap::new(),
            recursive: FxHashSet::default(),
            blurred: FxHashMap::default(),
        };
        let complete = pass.run(starts).is_ok();
        Flow { complete, exact: complete && pass.flow.exact, ..pass.flow }
    }
}

struct Pass<'a> {
    solver: &'a mut Solver,
    blocks: &'a Blocks<'a>,
    lean: Lean,
    patience: usize,
    flow: Flow,
    due: BTreeMap<Turn, Due>,
    /// The stacks made by recursion, of which there can be exponentially many.
    recursive: FxHashSet<usize>,
    blurred: FxHashMap<usize, Blur>,
}

#[derive(Default)]
struct Due {
    steps: Vec<usize>,
    /// These start a loop's next lap, and have waited for the last to finish.
    next_lap: bool,
}

/// Under a blurred stack, any return may go back to any call.
#[derive(Default)]
struct Blur {
    calls: Vec<usize>,
    returning_layers: Vec<usize>,
}

impl Pass<'_> {
    fn run(&mut self, starts: &[usize]) -> Limited<()> {
        let openings = self.blocks.program.openings();
        for &script in starts {
            // Starts can share their work, unless an ending must know where to start again.
            let start = if self.solver.variables.carries_over { script } else { starts[0] };
            let (stack, block) =
                (self.solver.stacks.number(Frame::Root { start }), self.blocks.of_script(script));
            let after = self.solver.diagrams.zeros(self.solver.variables.live(block))?;
            let (via, site) = (
                Via::Start { script, opening: openings.contains(&script) },
                self.site(stack, block),
            );
            self.enqueue(Step {
                layer: None,
                site,
                via,
                before: after,
                change: Change::None,
                after,
                loops: false,
            })?;
        }
        while let Some((_, Due { steps, next_lap })) = self.due.pop_first() {
            if next_lap {
                steps.into_iter().try_for_each(|step| self.schedule(step, false))?;
            } else if let Some(layer) = self.arrive(steps)? {
                self.run_block(layer)?;
            }
        }
        Ok(())
    }

    /// Joins the steps into one site, and makes a layer of whatever is new.
    fn arrive(&mut self, mut steps: Vec<usize>) -> Limited<Option<usize>> {
        let (Solver { diagrams, variables, stacks, .. }, flow) =
            (&mut *self.solver, &mut self.flow);
        let number = flow.steps[steps[0]].site;
        let site = &mut flow.sites[number];
        let loops = steps.iter().any(|&step| flow.steps[step].loops);
        site.laps = if loops { site.laps + 1 } else { 0 };

        let mut new_among = |steps: &[usize]| {
            let arriving = diagrams
                .union_all(&steps.iter().map(|&step| flow.steps[step].after).collect::<Vec<_>>())?;
            diagrams.difference(arriving, site.seen)
        };
        let mut states = new_among(&steps)?;
        if states != Set::EMPTY && self.lean.keeps_to_real_states() && site.laps > self.patience {
            flow.exact = false;
            steps.retain(|&step| !flow.steps[step].loops);
            states = new_among(&steps)?;
        }
        if states != Set::EMPTY && self.lean == Lean::Coarse {
            flow.exact = false;
            states = diagrams.union(states, site.seen)?;
            states = diagrams.flatten(states)?;
        }
        if let (Lean::Sample(seed), 2..) = (self.lean, steps.len()) {
            flow.exact = false;
            states = diagrams.thin(
                states,
                SAMPLE_NODES,
                &mut Pcg32::new(flow.layers.len() as u64, seed),
            )?;
        }
        let may_repeat =
            loops || matches!(stacks.top(site.stack), Frame::Call { blurred: true, .. });
        if states != Set::EMPTY
            && !self.lean.keeps_to_real_states()
            && may_repeat
            && site.layers.len() > self.patience
        {
            for level in variables
                .live(site.block)
                .into_iter()
                .filter(|&level| variables.computed[level as usize])
            {
                let (new, old) =
                    (diagrams.project(states, level)?, diagrams.project(site.seen, level)?);
                if diagrams.difference(new, old)? != Set::EMPTY {
                    flow.exact = false;
                    site.widened
                        .insert(site.widened.partition_point(|&other| other < level), level);
                }
            }
            states = diagrams.forget(states, &site.widened)?;
            states = diagrams.difference(states, site.seen)?;
        }
        if states == Set::EMPTY {
            return Ok(None);
        }

        site.seen = diagrams.union(site.seen, states)?;
        site.layers.push(flow.layers.len());
        let cost_by =
            |step: &Step| step.layer.map_or(0, |layer| flow.layers[layer].cost) + step.via.cost();
        let cost = steps.iter().map(|&step| cost_by(&flow.steps[step])).min().unwrap_or(0);
        if flow.best_layer[site.block].is_none_or(|best| cost < flow.layers[best].cost) {
            flow.best_layer[site.block] = Some(flow.layers.len());
        }
        flow.layers.push(Layer { site: number, states, steps, cost });
        Ok(Some(flow.layers.len() - 1))
    }

    fn site(&mut self, stack: usize, block: usize) -> usize {
        *self.flow.site_numbers.entry((stack, block)).or_insert_with(|| {
            self.flow.sites.push(Site { stack, block, ..Site::default() });
            self.flow.sites.len() - 1
        })
    }

    fn enqueue(&mut self, step: Step) -> Limited<()> {
        self.flow.steps.push(step);
        self.schedule(self.flow.steps.len() - 1, step.loops)
    }

    fn schedule(&mut self, step: usize, next_lap: bool) -> Limited<()> {
        let Step { site, via, .. } = self.flow.steps[step];
        let Site { stack, block, .. } = self.flow.sites[site];
        let order = &self.solver.order;
        let mut turn: Turn = self
            .solver
            .stacks
            .unwind(stack)
            .0
            .into_iter()
            .flat_map(|call| [2 * order.rank[call], u32::MAX])
            .collect();
        match (next_lap, via, order.enclosing[block]) {
            (false, ..) => turn.extend([2 * order.rank[block], stack as u32]),
            (true, Via::NewPlayThrough, _) => turn.push(u32::MAX),
            // After the loop's last block, and inner loops before outer ones.
            (true, _, (first, last)) => turn.extend([2 * last + 1, !first]),
        }
        self.solver.diagrams.spend(STEP_COST + turn.len())?;
        self.due
            .entry(turn)
            .or_insert_with(|| Due { steps: Vec::new(), next_lap })
            .steps
            .push(step);
        Ok(())
    }
}
