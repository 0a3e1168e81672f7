//! What each op does to a set of states.

use super::Pass;
use crate::expression::{as_increment, can_fault};
use crate::symbolic::calls::Frame;
use crate::symbolic::diagram::Set;
use crate::symbolic::flow::{Change, Layer, Site, Step, Via};
use crate::symbolic::split::Splitter;
use crate::symbolic::{Exit, ExitKind, Lean, Limited, OPS_PER_UNIT, Solver};
use mitama_vm::{Expr, MAX_CALL_DEPTH, Op, Target};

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
    fn leaving(&self, layer: usize) -> Leaving {
        let Layer { site, states, .. } = self.flow.layers[layer];
        let Site { stack, block, .. } = self.flow.sites[site];
        Leaving { layer, stack, block, states, via: Via::Itself, change: Change::None }
    }

    pub(super) fn run_block(&mut self, layer: usize) -> Limited<()> {
        let all = self.leaving(layer);
        // Paying for the ops here bounds the time that replaying any route can take.
        self.solver.diagrams.spend(self.blocks.addresses(all.block).len() / OPS_PER_UNIT)?;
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
