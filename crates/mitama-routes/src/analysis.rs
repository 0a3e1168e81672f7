use crate::blocks::Blocks;
use crate::symbolic::{Exit, ExitKind, Flow, Lean, OPS_PER_UNIT, Solver};
use crate::wander::Wanderings;
use crate::{Turn, Walkthrough};
use mitama_vm::{Decision, Dialect, ErrorKind, Op, Program, Target};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Units of work, each about one edge of a diagram, for any program and for each of its blocks.
const BASE_BUDGET: u64 = 8_000_000;
const BUDGET_PER_BLOCK: u64 = 600;

/// The laps of a loop, and the levels of calls, that the first passes follow.
const FIRST_PATIENCE: usize = 16;
const SAMPLES: u64 = 32;

/// What is known about reaching a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Some decisions lead there.
    Reached,
    /// It is proved that none do.
    Unreachable,
    /// Neither was shown within the budget.
    Undecided,
}

impl Verdict {
    /// A stable name: `reached`, `unreachable` or `undecided`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Reached => "reached",
            Self::Unreachable => "unreachable",
            Self::Undecided => "undecided",
        }
    }
}

/// The scripts that a player can start at: the game's openings and, in Mitama, every script that no
/// other loads, as its gallery does. If that leaves none, it is the first script.
pub fn entry_points(program: &Program) -> Vec<usize> {
    let mut entries = program.openings();
    if program.dialect() == Dialect::Mitama {
        let mut taken = vec![false; program.scripts().len()];
        entries.iter().for_each(|&opening| taken[opening] = true);
        for (op, source) in program.ops().iter().zip(program.sources()) {
            let loaded = op
                .targets()
                .filter_map(Target::address)
                .map(|address| program.sources()[address].script);
            loaded
                .filter(|&script| script != source.script)
                .for_each(|script| taken[script] = true);
        }
        entries.extend((0..taken.len()).filter(|&script| !taken[script]));
    }
    if entries.is_empty() && !program.scripts().is_empty() { vec![0] } else { entries }
}

/// What can be reached in one program from some starts. Make it once, and ask it many things.
#[derive(Debug)]
pub struct Analysis<'p> {
    pub(crate) blocks: Blocks<'p>,
    pub(crate) starts: Vec<usize>,
    budget: u64,
    solver: Option<Solver>,
    /// Flows in which every state is real, from the least patient on.
    witnesses: Vec<Flow>,
    /// The tightest flow that has every real state, unless a witness is exact.
    cover: Option<Flow>,
    wanderings: Wanderings,
    /// By block: whether nothing rules it out.
    possible: Vec<bool>,
    /// By block and kind: the first real exit, and its witness.
    exits: BTreeMap<(usize, ExitKind), (usize, Exit)>,
    walkthroughs: HashMap<usize, Option<Walkthrough>>,
}

impl<'p> Analysis<'p> {
    /// Analyses play from the scripts with the indices in `starts`, with every variable at 0.
    ///
    /// # Panics
    /// If there is no such script.
    pub fn new(program: &'p Program, starts: &[usize]) -> Self {
        Self::with_effort(program, starts, 1.0)
    }

    /// The same, with the budget multiplied by `effort`. Time and memory grow with it.
    pub fn with_effort(program: &'p Program, starts: &[usize], effort: f64) -> Self {
        let blocks = Blocks::new(program);
        let mut possible = vec![false; blocks.len()];
        blocks.connected_to(starts).into_iter().for_each(|block| possible[block] = true);
        let for_ops = (program.ops().len() / OPS_PER_UNIT) as u64;
        let usual_budget = BASE_BUDGET + BUDGET_PER_BLOCK * blocks.len() as u64 + for_ops;
        // Diagrams count their edges in 32 bits.
        let budget = ((usual_budget as f64 * effort) as u64).min(1 << 30);
        let mut analysis = Self {
            solver: Solver::new(&blocks, starts).ok(),
            blocks,
            starts: starts.into(),
            budget,
            witnesses: Vec::new(),
            cover: None,
            wanderings: Wanderings::default(),
            possible,
            exits: BTreeMap::new(),
            walkthroughs: HashMap::new(),
        };
        analysis.close_in();
        if analysis.has_undecided() {
            analysis.wanderings = Wanderings::new(&analysis.blocks, starts, budget / 2);
        }
        analysis
    }

    /// The program.
    pub fn program(&self) -> &'p Program {
        self.blocks.program
    }

    /// What is known about the op at `address`.
    ///
    /// # Panics
    /// If there is no such op.
    pub fn verdict(&self, address: usize) -> Verdict {
        self.block_verdict(self.blocks.at(address))
    }

    /// A short way to the op at `address`, replayed on the machine. There is one just if it is
    /// [reached](Verdict::Reached).
    ///
    /// # Panics
    /// If there is no such op.
    pub fn walkthrough(&mut self, address: usize) -> Option<Walkthrough> {
        let (block, Self { blocks, solver, witnesses, wanderings, walkthroughs, .. }) =
            (self.blocks.at(address), self);
        let find = || {
            let replays = |walkthrough: &Walkthrough| {
                walkthrough.leads_to(blocks.program, blocks.last(block).0)
            };
            let mut traced = witnesses
                .iter()
                .filter_map(|flow| solver.as_mut()?.trace(blocks, flow, &flow.goal_at(block)?));
            traced.find(replays).or_else(|| wanderings.walkthrough(block).filter(replays))
        };
        walkthroughs.entry(block).or_insert_with(find).clone()
    }

    /// The addresses at which a play-through is known to be able to end.
    pub fn endings(&self) -> Vec<usize> {
        let ends = |&block: &usize| match self.blocks.last(block).1 {
            Op::End => self.block_verdict(block) == Verdict::Reached,
            _ => self.exits.contains_key(&(block, ExitKind::Ending)),
        };
        (0..self.blocks.len()).filter(ends).map(|block| self.blocks.last(block).0).collect()
    }

    pub(crate) fn block_verdict(&self, block: usize) -> Verdict {
        if self.witnesses.iter().any(|flow| flow.reaches(block)) || self.wanderings.reaches(block) {
            Verdict::Reached
        } else if self.possible[block] {
            Verdict::Undecided
        } else {
            Verdict::Unreachable
        }
    }

    /// A way to take the missing target with this index of the op at `address`.
    pub(crate) fn way_to_missing(&mut self, address: usize, index: usize) -> Option<Walkthrough> {
        let (mut walkthrough, program) = (
            self.way_out(self.blocks.at(address), ExitKind::Missing(index))
                .or_else(|| self.walkthrough(address))?,
            self.program(),
        );
        if matches!(program.ops()[address], Op::Menu(_)) {
            walkthrough.turns.push(Turn {
                address,
                decision: Decision::Choose(index),
                matters: true,
            });
        }
        let Some(Target::Missing(missing)) = program.ops()[address].targets().nth(index) else {
            return None;
        };
        walkthrough
            .fault(program)
            .is_some_and(|error| error.kind == ErrorKind::Missing(missing.clone()))
            .then_some(walkthrough)
    }

    /// The first divisions by zero and runaway recursions that a player can run into.
    pub(crate) fn faults(&mut self, most: usize) -> Vec<(usize, ErrorKind, Walkthrough)> {
        let found: Vec<_> = self
            .exits
            .keys()
            .copied()
            .filter(|(_, kind)| matches!(kind, ExitKind::DivisionByZero | ExitKind::TooDeep))
            .collect();
        let replayed = |(block, kind)| {
            let walkthrough = self.way_out(block, kind)?;
            Some((self.blocks.last(block).0, walkthrough.fault(self.program())?.kind, walkthrough))
        };
        found.into_iter().filter_map(replayed).take(most).collect()
    }

    /// The first loops that a player can be caught in: their blocks, the one that the way leads to,
    /// and the way. `None` if the budget did not suffice to look.
    pub(crate) fn traps(&mut self, most: usize) -> Option<Vec<(Vec<usize>, usize, Walkthrough)>> {
        let (solver, blocks) = (self.solver.as_mut()?, &self.blocks);
        solver.set_budget(self.budget);
        let (mut found, mut entered) = (Vec::new(), HashSet::new());
        for trap in solver
            .traps(blocks, self.witnesses.last().filter(|flow| flow.exact).or(self.cover.as_ref())?)
            .ok()?
        {
            for flow in &self.witnesses {
                let Some((block, goal)) = solver.goal_in(flow, &trap).ok()? else { continue };
                if found.len() < most
                    && !entered.contains(&block)
                    && let Some(way) = solver.trace(blocks, flow, &goal)
                    && way.leads_to(blocks.program, blocks.last(block).0)
                {
                    entered.insert(block);
                    found.push((trap.blocks().collect(), block, way));
                }
                break;
            }
        }
        Some(found)
    }

    fn way_out(&mut self, block: usize, kind: ExitKind) -> Option<Walkthrough> {
        let ((witness, exit), solver) = (self.exits.get(&(block, kind))?, self.solver.as_mut()?);
        let goal = solver.goal_of(&self.blocks, exit)?;
        solver.trace(&self.blocks, &self.witnesses[*witness], &goal)
    }

    /// Runs ever more patient passes from both sides, until they meet or the budget is gone.
    fn close_in(&mut self) {
        // One budget for the pass that settles most games, and one for all the others.
        self.refill();
        for patience in (0..6).map(|round| FIRST_PATIENCE << (3 * round)) {
            let is_first = patience == FIRST_PATIENCE;
            let complete = self.pass(Lean::TooFew, patience);
            if is_first {
                self.refill();
            }
            let covered = complete
                && (self.witnesses.last().is_some_and(|flow| flow.exact)
                    || self.pass(Lean::TooMany, patience));
            if !covered && is_first {
                return self.approximate();
            }
            // A fault that only the cover shows is as open a question as a block.
            let mut faults = self.cover.iter().flat_map(|cover| &cover.exits);
            if !covered
                || !self.has_undecided()
                    && faults.all(|exit| self.exits.contains_key(&(exit.block, exit.kind)))
            {
                return;
            }
        }
    }

    /// For a game whose variables are too entangled for exact sets.
    fn approximate(&mut self) {
        self.refill();
        self.pass(Lean::Coarse, FIRST_PATIENCE);
        for seed in 0..SAMPLES {
            if !self.has_undecided() || !self.pass(Lean::Sample(seed), FIRST_PATIENCE) {
                return;
            }
        }
    }

    fn refill(&mut self) {
        self.solver.iter_mut().for_each(|solver| solver.set_budget(self.budget));
    }

    /// Runs a pass, takes in what it shows, and says whether it ran to its end.
    fn pass(&mut self, lean: Lean, patience: usize) -> bool {
        let Some(solver) = &mut self.solver else { return false };
        let flow = solver.flow(&self.blocks, &self.starts, lean, patience);
        let complete = flow.complete;
        if flow.exact || complete && !lean.keeps_to_real_states() {
            self.possible
                .iter_mut()
                .enumerate()
                .for_each(|(block, possible)| *possible &= flow.reaches(block));
            self.cover = None;
        }
        if lean.keeps_to_real_states() {
            for exit in &flow.exits {
                self.exits.entry((exit.block, exit.kind)).or_insert((self.witnesses.len(), *exit));
            }
            self.witnesses.push(flow);
        } else if complete {
            self.cover = Some(flow);
        }
        complete
    }

    fn has_undecided(&self) -> bool {
        (0..self.blocks.len()).any(|block| self.block_verdict(block) == Verdict::Undecided)
    }
}
