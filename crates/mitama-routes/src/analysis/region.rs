//! What is still open about play from one start, or from all starts together.

use crate::bounds::ANY;
use crate::expression::reads;
use crate::indices::Block;
use crate::known::Known;
use crate::model::{Fact, Model, Range, facts_on_edge};
use crate::symbolic::{Approximation, Flow, Pass};
use index_vec::IndexVec;
use mitama_vm::{Expr, Op};
use rustc_hash::FxHashMap;

#[derive(Debug)]
pub(super) struct Region {
    pub starts: Vec<usize>,
    /// The blocks that nothing has ruled out.
    pub possible: IndexVec<Block, bool>,
    /// Proved bounds on a variable at the top of a block.
    pub ranges: FxHashMap<(Block, usize), Range>,
}

impl Region {
    pub fn new(model: &Model<'_>, starts: &[usize]) -> Self {
        let mut region = Self {
            starts: starts.into(),
            possible: model.blocks.table(true),
            ranges: FxHashMap::default(),
        };
        region.drop_disconnected(model);
        region
    }

    /// Rules out what only impossible blocks lead to.
    pub fn drop_disconnected(&mut self, model: &Model<'_>) {
        let connected = model.blocks.connected_to(&self.starts, |block| self.possible[block]);
        self.possible.raw.fill(false);
        for block in connected {
            self.possible[block] = true;
        }
    }

    /// Whether a block is neither reached nor ruled out.
    pub fn is_open(&self, known: &Known, block: Block) -> bool {
        self.possible[block] && !known.reaches(block)
    }

    pub fn pass<'a>(
        &'a self,
        model: &'a Model<'a>,
        approximation: Approximation,
        laps: usize,
        work: u64,
    ) -> Pass<'a> {
        Pass {
            model,
            starts: &self.starts,
            possible: &self.possible,
            approximation,
            laps,
            work,
            work_per_block: 0,
        }
    }

    /// Takes in what a complete flow proves, if it is exact or an over-approximation.
    pub fn narrow(&mut self, model: &Model<'_>, known: &Known, flow: &mut Flow) {
        for (block, possible) in self.possible.iter_mut_enumerated() {
            *possible = *possible && flow.reaches(block);
        }
        let is_missed = |block| !(known.reaches(block) || flow.exact && flow.reaches(block));
        let levels = |(block, variables): (Block, Vec<usize>)| {
            (block, variables.into_iter().map(|variable| model.variables.level(variable)).collect())
        };
        let wanted = self.variables_of_interest(model, is_missed).into_iter().map(levels).collect();
        for ((block, level), (low, high)) in flow.ranges(model, &wanted) {
            let range = self.ranges.entry((block, model.variables.by_level[level])).or_insert(ANY);
            *range = (range.0.max(low), range.1.min(high));
        }
    }

    /// The variables that are tested just before a block that `is_missed`, by the block that tests them.
    pub fn variables_of_interest(
        &self,
        model: &Model<'_>,
        is_missed: impl Fn(Block) -> bool,
    ) -> FxHashMap<Block, Vec<usize>> {
        let mut wanted = FxHashMap::<Block, Vec<usize>>::default();
        for from in model.blocks.all().filter(|&block| self.possible[block]) {
            let Op::Branch { condition, .. } = model.blocks.op(from) else { continue };
            for &to in model.blocks.successors[from].iter().filter(|&&to| is_missed(to)) {
                wanted.entry(from).or_default().extend(reads(condition));
                for fact in self.facts(model, from, to) {
                    wanted.entry(fact.block).or_default().extend(reads(fact.test));
                }
            }
        }
        for variables in wanted.values_mut() {
            variables.sort_unstable();
            variables.dedup();
        }
        wanted
    }

    pub fn facts<'p>(&self, model: &Model<'p>, from: Block, to: Block) -> Vec<Fact<'p>> {
        facts_on_edge(&model.blocks, from, to, |block| {
            only_way_into(model, &self.starts, &self.possible, block)
        })
    }

    /// The values that a variable can have anywhere, going by the possible blocks that write it.
    pub fn range_anywhere(&self, model: &Model<'_>, variable: usize) -> Range {
        let written = |&block: &Block| match *model.blocks.op(block) {
            Op::Set { value: Expr::Constant(value), .. } => (value, value),
            Op::Roll { sides, .. } => (0, sides - 1),
            Op::Battle { .. } => (0, 1),
            _ => ANY,
        };
        let writers =
            model.variables.writers[variable].iter().filter(|&&block| self.possible[block]);
        writers.map(written).fold((0, 0), |a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}

/// A block's predecessor, if play can enter the block from nowhere else.
pub(crate) fn only_way_into(
    model: &Model<'_>,
    starts: &[usize],
    possible: &IndexVec<Block, bool>,
    block: Block,
) -> Option<Block> {
    let script = model.blocks.program.sources()[model.blocks.addresses(block).start].script;
    let is_a_start = model.blocks.of_script(script) == block && starts.contains(&script);
    let mut ways = model.blocks.predecessors[block].iter().copied().filter(|&from| possible[from]);
    ways.next().filter(|_| !is_a_start && ways.next().is_none())
}
