//! Live-variable analysis. A variable is *live* where its value can still affect the story, and
//! *touched* where anything may have used it yet. Leaving the others out keeps states small.

use super::{Blocks, Order, ceilings, clocks};
use crate::expression::{can_fault, expression, reads, written};
use crate::indices::{Block, Level};
use index_vec::{IndexVec, index_vec};
use mitama_vm::{Expr, Op};
use std::collections::BTreeSet;

/// The most bits in a table. Past that, every variable counts as live and touched everywhere.
const MAX_TABLE: usize = 1 << 29;

/// A bit for each level.
type Bits = [u64];

/// A row of bits for each block.
#[derive(Debug)]
struct Table {
    bits: Vec<u64>,
    words: usize,
    /// 0 if all blocks share one row.
    stride: usize,
}

impl Table {
    fn row(&self, node: usize) -> &Bits {
        &self.bits[node * self.stride..][..self.words]
    }
}

#[derive(Debug)]
pub(crate) struct Variables {
    levels: Vec<Level>,
    pub by_level: IndexVec<Level, usize>,
    /// Whether it outlives a play-through.
    pub global: IndexVec<Level, bool>,
    /// Whether it is ever given a computed value, and so can grow without end.
    pub computed: IndexVec<Level, bool>,
    /// The value past which a block's increment need not count.
    pub ceilings: IndexVec<Block, Option<i32>>,
    /// By variable: whether it takes a million steps or more to wrap.
    pub slow_to_wrap: Vec<bool>,
    /// The blocks that write each variable.
    pub writers: Vec<Vec<Block>>,
    /// The numbers in the conditions that test each variable, with their neighbours, in order.
    pub thresholds: Vec<Vec<i32>>,
    live: Table,
    touched: Table,
    /// Whether one play-through can affect the next.
    pub carries_over: bool,
}

impl Variables {
    pub fn new(blocks: &Blocks<'_>, starts: &[usize], order: &Order) -> Self {
        let count = blocks.program.variables().len();
        let mut first_use = vec![usize::MAX; count];
        let mut computed = vec![false; count];
        for (time, block) in
            blocks.connected_to(starts, |_| true).into_iter().chain(blocks.all()).enumerate()
        {
            let op = blocks.op(block);
            for variable in
                expression(op).map(reads).unwrap_or_default().into_iter().chain(written(op))
            {
                first_use[variable] = first_use[variable].min(time);
            }
            if let Op::Set { variable, value: Expr::Variable(_) | Expr::Binary(..) } = op {
                computed[*variable] = true;
            }
        }
        // Counters go last: each of their many values would otherwise have its own copy of the flags.
        // Those that end a loop lead them, so that a new lap shares the diagrams of the earlier ones.
        let ending: BTreeSet<usize> =
            blocks.all().flat_map(|block| clocks::exit_test(blocks, order, block)).collect();
        let place = |&variable: &usize| {
            let is_counter = computed[variable];
            (is_counter, is_counter && !ending.contains(&variable), first_use[variable])
        };
        let mut by_level: IndexVec<Level, usize> = (0..count).collect();
        by_level.raw.sort_by_key(place);
        let mut levels = vec![Level::new(0); count];
        for (level, &variable) in by_level.iter_enumerated() {
            levels[variable] = level;
        }
        let mut writers = vec![Vec::new(); count];
        for block in blocks.all() {
            written(blocks.op(block)).inspect(|&variable| writers[variable].push(block));
        }

        let everything = || Table {
            bits: vec![u64::MAX; count.div_ceil(64)],
            words: count.div_ceil(64),
            stride: 0,
        };
        let global: IndexVec<Level, bool> =
            by_level.iter().map(|&variable| blocks.program.is_global(variable)).collect();
        let mut this = Self {
            levels,
            carries_over: global.raw.contains(&true),
            global,
            computed: by_level.iter().map(|&variable| computed[variable]).collect(),
            by_level,
            ceilings: ceilings::find(blocks, order),
            slow_to_wrap: (0..count)
                .map(|variable| ceilings::is_slow_to_wrap(blocks, variable, &writers[variable]))
                .collect(),
            writers,
            thresholds: thresholds(blocks),
            live: everything(),
            touched: everything(),
        };
        if count.saturating_mul(blocks.len()) <= MAX_TABLE {
            this.find_live(blocks, starts, order);
        }
        this
    }

    pub fn len(&self) -> usize {
        self.levels.len()
    }

    pub fn level(&self, variable: usize) -> Level {
        self.levels[variable]
    }

    pub fn levels_in(&self, expr: &Expr) -> Vec<Level> {
        reads(expr).into_iter().map(|variable| self.level(variable)).collect()
    }

    /// At the start of the block.
    pub fn is_live(&self, block: Block, variable: usize) -> bool {
        get(self.live.row(block.index()), self.level(variable))
    }

    /// Whether a variable is still sure to be 0 when play enters a block.
    pub fn is_untouched(&self, blocks: &Blocks<'_>, block: Block, variable: usize) -> bool {
        let is_touched_after = |from: &Block| {
            matches!(blocks.op(*from), Op::Call(_))
                || get(self.touched.row(from.index()), self.level(variable))
        };
        !blocks.program.is_global(variable)
            && !blocks.predecessors[block].iter().any(is_touched_after)
    }

    /// The variables that are both live and touched at a block.
    pub fn in_use(&self, block: Block) -> impl Iterator<Item = u64> {
        let touched = self.touched.row(block.index());
        self.live.row(block.index()).iter().zip(touched).map(|(live, touched)| live & touched)
    }

    pub fn is_in_use(&self, block: Block, level: Level) -> bool {
        get(self.live.row(block.index()), level) && get(self.touched.row(block.index()), level)
    }

    fn find_live(&mut self, blocks: &Blocks<'_>, starts: &[usize], order: &Order) {
        // Two extra nodes stand for wherever a return leads, and for the next play-through.
        let returning = Block::new(blocks.len());
        let restarting = returning + 1;
        let successors_of = |block| match (blocks.op(block), blocks.callee(block)) {
            (Op::Return, _) => vec![returning, restarting],
            (Op::End, _) => vec![restarting],
            (_, Some(callee)) => vec![callee],
            _ => blocks.successors[block].clone(),
        };
        let mut successors: Edges = blocks.all().map(successors_of).collect();
        let calls = blocks.all().filter(|&block| blocks.callee(block).is_some());
        successors.push(calls.map(|call| call + 1).collect());
        successors.push(starts.iter().map(|&script| blocks.of_script(script)).collect());
        let mut predecessors: Edges = index_vec![Vec::new(); successors.len()];
        for (node, successors) in successors.iter_enumerated() {
            for &successor in successors {
                predecessors[successor].push(node);
            }
        }

        let op_of = |node: Block| (node < returning).then(|| blocks.op(node));
        let assigned = |node| op_of(node).and_then(written).map(|variable| self.level(variable));
        let read = |node| op_of(node).and_then(expression);
        let keep_globals = |node, bits: &mut Bits| {
            if node == restarting {
                for level in self.global.indices().filter(|&level| !self.global[level]) {
                    set(bits, level, false);
                }
            }
        };
        let live_before = |node, bits: &mut Bits| {
            keep_globals(node, bits);
            // What only feeds a dead variable is dead too, unless it could divide by zero.
            let is_needed = assigned(node).is_none_or(|level| get(bits, level));
            assigned(node).inspect(|&level| set(bits, level, false));
            let needed = read(node).filter(|expr| is_needed || can_fault(expr));
            for level in needed.into_iter().flat_map(|expr| self.levels_in(expr)) {
                set(bits, level, true);
            }
        };
        let touched_after = |node, bits: &mut Bits| {
            keep_globals(node, bits);
            for level in
                read(node).into_iter().flat_map(|expr| self.levels_in(expr)).chain(assigned(node))
            {
                set(bits, level, true);
            }
        };
        let words = self.live.words;
        let rank = |node| order.rank.get(node).copied();
        let live = fixed_point(words, [&successors, &predecessors], rank, live_before);
        let touched = fixed_point(
            words,
            [&predecessors, &successors],
            |node| rank(node).map(|rank| !rank),
            touched_after,
        );
        (self.live, self.touched) = (live, touched);
        let carries_over = self.in_use(restarting).any(|word| word != 0);
        self.carries_over = carries_over;
    }
}

type Edges = IndexVec<Block, Vec<Block>>;

/// The least solution in which each node is `step` of the union of its sources, by a worklist. Nodes
/// of high priority go first.
fn fixed_point(
    words: usize,
    [sources, users]: [&Edges; 2],
    priority: impl Fn(Block) -> Option<u32>,
    step: impl Fn(Block, &mut Bits),
) -> Table {
    let mut table = Table { bits: vec![0; words * sources.len()], words, stride: words };
    let turn = |node: Block| (priority(node), node);
    let mut pending: BTreeSet<_> = sources.indices().map(turn).collect();
    let mut bits = vec![0; words];
    while let Some((_, node)) = pending.pop_last() {
        bits.fill(0);
        for source in &sources[node] {
            for (word, other) in bits.iter_mut().zip(table.row(source.index())) {
                *word |= other;
            }
        }
        step(node, &mut bits);
        if bits != table.row(node.index()) {
            table.bits[node.index() * words..][..words].copy_from_slice(&bits);
            pending.extend(users[node].iter().copied().map(turn));
        }
    }
    table
}

fn thresholds(blocks: &Blocks<'_>) -> Vec<Vec<i32>> {
    let mut thresholds = vec![Vec::new(); blocks.program.variables().len()];
    let conditions = blocks.all().filter_map(|block| match blocks.op(block) {
        Op::Branch { condition, .. } => Some(condition),
        _ => None,
    });
    let mut pending: Vec<&Expr> = conditions.collect();
    while let Some(test) = pending.pop() {
        let Expr::Binary(_, operands) = test else { continue };
        match &**operands {
            [other, Expr::Constant(number)] | [Expr::Constant(number), other] => {
                for variable in reads(other) {
                    thresholds[variable].extend([-1, 0, 1].map(|near| number.saturating_add(near)));
                }
            }
            both => pending.extend(both),
        }
    }
    for numbers in &mut thresholds {
        numbers.extend([0, 1]);
        numbers.sort_unstable();
        numbers.dedup();
    }
    thresholds
}

fn get(bits: &Bits, level: Level) -> bool {
    bits[level.index() / 64] >> (level.index() % 64) & 1 == 1
}

fn set(bits: &mut Bits, level: Level, value: bool) {
    let word = &mut bits[level.index() / 64];
    *word = *word & !(1 << (level.index() % 64)) | u64::from(value) << (level.index() % 64);
}
