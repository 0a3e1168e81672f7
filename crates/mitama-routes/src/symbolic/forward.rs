//! One pass: carries sets of states from block to block until nothing new turns up.

use super::calls::Frame;
use super::diagram::Set;
use super::flow::{Change, Layer, Site, Step, Via};
use super::split::{Splitter, as_increment};
use super::variables::can_fault;
use super::{Exit, ExitKind, Flow, Lean, Limited, Solver};
use crate::blocks::Blocks;
use mitama_vm::{Expr, MAX_CALL_DEPTH, Op, Target};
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

/// Some of a layer's states on their way out of its block.
#[derive(Clone, Copy)]
struct Leaving {
    layer: usize,
    stack: usize,
    block: usize,
    states: Set,
    via: Via,
    change: Change,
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

    fn leaving(&self, layer: usize) -> Leaving {
        let Layer { site, states, .. } = self.flow.layers[layer];
        let Site { stack, block, .. } = self.flow.sites[site];
        Leaving { layer, stack, block, states, via: Via::Itself, change: Change::None }
    }

    fn run_block(&mut self, layer: usize) -> Limited<()> {
        let all = self.leaving(layer);
        let choose = |variable, high, via| Leaving {
            via,
            change: Change::Assign(self.solver.variables.level(variable), 0, high),
            ..all
        };
        match self.blocks.last(all.block).1 {
            Op::Set { variable, value } => self.assignment(all, *variable, value),
            &Op::Roll { variable, sides } => {
                self.go(choose(variable, sides - 1, Via::Roll), all.stack, all.block + 1)
            }
            &Op::Battle { variable, .. } => {
                self.go(choose(variable, 1, Via::Battle), all.stack, all.block + 1)
            }
            Op::Jump(target) | Op::Call(target @ Target::Missing(_)) => self.jump(all, target, 0),
            Op::Branch { condition, then, otherwise } => {
                let sides = self.splitter().by_condition(all.states, condition)?;
                self.exit(Leaving { states: sides.faults, ..all }, ExitKind::DivisionByZero);
                self.jump(Leaving { states: sides.holds, ..all }, then, 0)?;
                self.go(
                    Leaving { states: sides.fails, ..all },
                    all.stack,
                    self.blocks.at(*otherwise),
                )
            }
            Op::Menu(choices) => choices.iter().enumerate().try_for_each(|(index, choice)| {
                self.jump(Leaving { via: Via::Option(index), ..all }, &choice.target, index)
            }),
            Op::Call(Target::Address(address)) => self.call(all, self.blocks.at(*address)),
            Op::Return => self.return_from(all),
            Op::End => self.end(all),
            _ => self.go(all, all.stack, all.block + 1),
        }
    }

    fn assignment(&mut self, all: Leaving, variable: usize, value: &Expr) -> Limited<()> {
        let (level, next) = (self.solver.variables.level(variable), all.block + 1);
        if !self.solver.variables.is_live(next, level) && !can_fault(value) {
            return self.go(all, all.stack, next);
        }
        if let Some(amount) = as_increment(variable, value) {
            let mut counted = all.states;
            if let Some(ceiling) = self.solver.variables.ceilings[all.block] {
                let capped =
                    self.solver.diagrams.restrict(counted, level, ceiling - amount, ceiling)?;
                counted = self.solver.diagrams.difference(counted, capped)?;
                self.go(
                    Leaving {
                        states: capped,
                        change: Change::Assign(level, ceiling, ceiling),
                        ..all
                    },
                    all.stack,
                    next,
                )?;
            }
            return self.go(
                Leaving { states: counted, change: Change::Add(level, amount), ..all },
                all.stack,
                next,
            );
        }
        for (outcome, states) in self.splitter().by_value(all.states, value)? {
            match outcome {
                Some((low, high)) => self.go(
                    Leaving { states, change: Change::Assign(level, low, high), ..all },
                    all.stack,
                    next,
                )?,
                None => self.exit(Leaving { states, ..all }, ExitKind::DivisionByZero),
            }
        }
        Ok(())
    }

    fn call(&mut self, all: Leaving, callee: usize) -> Limited<()> {
        if matches!(self.solver.stacks.top(all.stack), Frame::Call { blurred: true, .. }) {
            self.exit(all, ExitKind::TooDeep);
            let blur = self.blurred.entry(all.stack).or_default();
            if !blur.calls.contains(&all.block) {
                blur.calls.push(all.block);
                for layer in blur.returning_layers.clone() {
                    self.go(self.leaving(layer), all.stack, all.block + 1)?;
                }
            }
            return self.go(all, all.stack, callee);
        }

        let (calls, _) = self.solver.stacks.unwind(all.stack);
        if calls.len() == MAX_CALL_DEPTH {
            self.exit(all, ExitKind::TooDeep);
            return Ok(());
        }
        let mut frame = |blurred| {
            self.solver.stacks.number(Frame::Call { below: all.stack, block: all.block, blurred })
        };
        let mut stack = frame(false);
        let recurses = calls.contains(&all.block) && !self.recursive.contains(&stack);
        if calls.len() >= self.patience || recurses && self.recursive.len() >= 8 * self.patience {
            self.flow.exact = false;
            match self.lean {
                Lean::TooFew | Lean::Sample(_) => return Ok(()),
                Lean::TooMany | Lean::Coarse => stack = frame(true),
            }
        } else if recurses {
            self.recursive.insert(stack);
        }
        self.go(all, stack, callee)
    }

    fn return_from(&mut self, all: Leaving) -> Limited<()> {
        let Frame::Call { below, block, blurred } = self.solver.stacks.top(all.stack) else {
            return self.end(all);
        };
        if blurred {
            let blur = self.blurred.entry(all.stack).or_default();
            blur.returning_layers.push(all.layer);
            blur.calls
                .clone()
                .into_iter()
                .try_for_each(|call| self.go(all, all.stack, call + 1))?;
        }
        self.go(all, below, block + 1)
    }

    fn end(&mut self, all: Leaving) -> Limited<()> {
        self.exit(all, ExitKind::Ending);
        let Solver { diagrams, variables, stacks, .. } = &mut *self.solver;
        if !variables.carries_over {
            return Ok(());
        }
        let (_, start) = stacks.unwind(all.stack);
        let (stack, block) = (stacks.number(Frame::Root { start }), self.blocks.of_script(start));
        let is_kept = |level| {
            variables.global[level as usize]
                && variables.is_live(all.block, level)
                && variables.is_live(block, level)
        };
        let kept = diagrams.forget(
            all.states,
            &Vec::from_iter(variables.live(all.block).into_iter().filter(|&level| !is_kept(level))),
        )?;
        let zeros =
            diagrams.zeros(variables.live(block).into_iter().filter(|&level| !is_kept(level)))?;
        let (after, site) = (diagrams.intersection(kept, zeros)?, self.site(stack, block));
        self.enqueue(Step {
            layer: Some(all.layer),
            site,
            via: Via::NewPlayThrough,
            before: all.states,
            change: Change::None,
            after,
            loops: true,
        })
    }

    fn jump(&mut self, leaving: Leaving, target: &Target, index: usize) -> Limited<()> {
        match target.address() {
            Some(address) => self.go(leaving, leaving.stack, self.blocks.at(address)),
            None => {
                self.exit(leaving, ExitKind::Missing(index));
                Ok(())
            }
        }
    }

    fn exit(&mut self, Leaving { layer, block, states, .. }: Leaving, kind: ExitKind) {
        self.flow.exits.extend((states != Set::EMPTY).then_some(Exit {
            layer,
            states,
            block,
            kind,
        }));
    }

    fn go(&mut self, leaving: Leaving, stack: usize, block: usize) -> Limited<()> {
        let Leaving { layer, states: before, via, change, .. } = leaving;
        if before == Set::EMPTY {
            return Ok(());
        }
        let Solver { diagrams, variables, order, stacks } = &mut *self.solver;
        let changed = match change {
            Change::Add(level, amount) => diagrams.shift(before, level, amount)?,
            Change::Assign(level, low, high) if variables.is_live(block, level) => {
                diagrams.assign(before, level, low, high)?
            }
            _ => before,
        };
        let kept = diagrams.forget(changed, &variables.dying(leaving.block, block))?;
        let born = diagrams.zeros(variables.born(self.blocks, leaving.block, block))?;
        let after = diagrams.intersection(kept, born)?;
        // A return continues from its call, and entering a call is never a way back.
        let from = match stacks.top(leaving.stack) {
            _ if stack == leaving.stack => Some(leaving.block),
            Frame::Call { below, block: call, .. } if below == stack => Some(call),
            _ => None,
        };
        let loops = from.is_some_and(|from| order.rank[block] <= order.rank[from]);
        let site = self.site(stack, block);
        self.enqueue(Step { layer: Some(layer), site, via, before, change, after, loops })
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

    fn splitter(&mut self) -> Splitter<'_> {
        let Solver { diagrams, variables, .. } = &mut *self.solver;
        Splitter {
            diagrams,
            variables,
            lean: self.lean,
            most_cuts: 16 * self.patience,
            exact: &mut self.flow.exact,
        }
    }
}
