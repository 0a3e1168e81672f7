//! Which variables are followed where. One that can no longer affect the story is forgotten, and
//! one that nothing has touched yet is left out. That is what keeps the sets small.

use super::diagram::Level;
use super::order::Order;
use super::{Exhausted, Limited, ceilings};
use crate::blocks::Blocks;
use crate::expression::{can_fault, expression, reads, written};
use mitama_vm::{Expr, Op};
use std::collections::BTreeSet;

/// The most variables that are followed at once. It bounds the depth of recursion over diagrams.
const MAX_LIVE: u32 = 2048;

/// The most bits in the table of live variables.
const MAX_TABLE: usize = 1 << 30;

/// A bit for each level.
type Bits = Vec<u64>;

#[derive(Debug)]
pub(super) struct Variables {
    levels: Vec<Level>,
    /// By level: whether it outlives a play-through.
    pub global: Vec<bool>,
    /// By level: whether it is ever given a computed value, and so can grow without end.
    pub computed: Vec<bool>,
    /// By block: the value past which its increment need not count.
    pub ceilings: Vec<Option<i32>>,
    /// By block: the variables that are followed at its start.
    live: Vec<Bits>,
    /// Whether one play-through can affect the next.
    pub carries_over: bool,
}

impl Variables {
    pub fn new(blocks: &Blocks<'_>, starts: &[usize], order: &Order) -> Limited<Self> {
        let count = blocks.program.variables().len();
        if count.saturating_mul(blocks.len()) > MAX_TABLE {
            return Err(Exhausted);
        }
        let (mut first_use, mut computed) = (vec![usize::MAX; count], vec![false; count]);
        for (time, block) in
            blocks.connected_to(starts).into_iter().chain(0..blocks.len()).enumerate()
        {
            let op = blocks.last(block).1;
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
        let mut by_level: Vec<usize> = (0..count).collect();
        by_level.sort_by_key(|&variable| (computed[variable], first_use[variable]));
        let mut levels = vec![0; count];
        by_level.iter().zip(0..).for_each(|(&variable, level)| levels[variable] = level);

        let mut this = Self {
            levels,
            global: by_level.iter().map(|&variable| blocks.program.is_global(variable)).collect(),
            computed: by_level.iter().map(|&variable| computed[variable]).collect(),
            ceilings: ceilings::find(blocks, order),
            live: Vec::new(),
            carries_over: false,
        };
        this.find_live(blocks, starts, order);
        let too_many =
            |bits: &Bits| bits.iter().map(|word| word.count_ones()).sum::<u32>() > MAX_LIVE;
        if this.live.iter().any(too_many) { Err(Exhausted) } else { Ok(this) }
    }

    pub fn level(&self, variable: usize) -> Level {
        self.levels[variable]
    }

    pub fn levels_in(&self, expr: &Expr) -> Vec<Level> {
        reads(expr).into_iter().map(|variable| self.level(variable)).collect()
    }

    pub fn is_live(&self, block: usize, level: Level) -> bool {
        get(&self.live[block], level)
    }

    pub fn live(&self, block: usize) -> Vec<Level> {
        set_bits(self.live[block].iter().copied())
    }

    /// Those that are followed at one block and not at another.
    pub fn dying(&self, from: usize, to: usize) -> Vec<Level> {
        set_bits(self.live[from].iter().zip(&self.live[to]).map(|(before, after)| before & !after))
    }

    /// Those that start to be followed on the way between two blocks, and are still 0 there.
    pub fn born(&self, blocks: &Blocks<'_>, from: usize, to: usize) -> Vec<Level> {
        let (mut born, assigned) = (self.dying(to, from), written(blocks.last(from).1));
        born.retain(|&level| Some(level) != assigned.map(|variable| self.level(variable)));
        born
    }

    fn find_live(&mut self, blocks: &Blocks<'_>, starts: &[usize], order: &Order) {
        // Two extra nodes stand for wherever a return leads, and for the next play-through.
        let (returning, restarting) = (blocks.len(), blocks.len() + 1);
        let mut successors: Vec<Vec<usize>> = (0..blocks.len())
            .map(|block| match blocks.last(block).1 {
                Op::Return => vec![returning, restarting],
                Op::End => vec![restarting],
                _ => blocks
                    .callee(block)
                    .map_or_else(|| blocks.successors[block].clone(), |callee| vec![callee]),
            })
            .collect();
        successors.push(
            (0..blocks.len())
                .filter(|&block| blocks.callee(block).is_some())
                .map(|call| call + 1)
                .collect(),
        );
        successors.push(starts.iter().map(|&script| blocks.of_script(script)).collect());
        let mut predecessors = vec![Vec::new(); successors.len()];
        for (node, successors) in successors.iter().enumerate() {
            successors.iter().for_each(|&successor| predecessors[successor].push(node));
        }
        let op_of = |node: usize| (node < returning).then(|| blocks.last(node).1);
        let assigned = |node| op_of(node).and_then(written).map(|variable| self.level(variable));
        let read = |node| op_of(node).and_then(expression);
        let keep_globals = |bits: &mut Bits| {
            (0..)
                .zip(&self.global)
                .filter(|(_, global)| !**global)
                .for_each(|(level, _)| set(bits, level, false))
        };
        let words = self.global.len().div_ceil(64);

        let mut live = settle(
            words,
            [&successors, &predecessors],
            |node| order.rank.get(node).copied(),
            |node, bits| {
                if node == restarting {
                    keep_globals(bits);
                }
                // What only feeds a dead variable is dead too, unless it could divide by zero.
                let needed = assigned(node).is_none_or(|level| get(bits, level));
                assigned(node).into_iter().for_each(|level| set(bits, level, false));
                let read = read(node)
                    .filter(|expr| needed || can_fault(expr))
                    .map(|expr| self.levels_in(expr));
                read.into_iter().flatten().for_each(|level| set(bits, level, true));
            },
        );
        let touched = settle(
            words,
            [&predecessors, &successors],
            |node| order.rank.get(node).map(|rank| !rank),
            |node, bits| {
                if node == restarting {
                    keep_globals(bits);
                }
                let read = read(node).map(|expr| self.levels_in(expr));
                read.into_iter()
                    .flatten()
                    .chain(assigned(node))
                    .for_each(|level| set(bits, level, true));
            },
        );
        live.iter_mut()
            .flatten()
            .zip(touched.iter().flatten())
            .for_each(|(live, touched)| *live &= touched);
        self.carries_over = live[restarting].iter().any(|&word| word != 0);
        self.live = live;
    }
}

/// The least solution in which each node is `step` of the union of its sources. Nodes of high
/// priority go first.
fn settle(
    words: usize,
    [sources, users]: [&[Vec<usize>]; 2],
    priority: impl Fn(usize) -> Option<u32>,
    step: impl Fn(usize, &mut Bits),
) -> Vec<Bits> {
    let mut solution = vec![vec![0; words]; sources.len()];
    let turn = |node: usize| (priority(node), node);
    let mut pending: BTreeSet<_> = (0..sources.len()).map(turn).collect();
    while let Some((_, node)) = pending.pop_last() {
        let mut bits = vec![0; words];
        for &source in &sources[node] {
            bits.iter_mut().zip(&solution[source]).for_each(|(word, other)| *word |= other);
        }
        step(node, &mut bits);
        if bits != solution[node] {
            solution[node] = bits;
            pending.extend(users[node].iter().copied().map(turn));
        }
    }
    solution
}

fn get(bits: &[u64], level: Level) -> bool {
    bits[level as usize / 64] >> (level % 64) & 1 == 1
}

fn set(bits: &mut [u64], level: Level, value: bool) {
    let word = &mut bits[level as usize / 64];
    *word = *word & !(1 << (level % 64)) | u64::from(value) << (level % 64);
}

fn set_bits(words: impl Iterator<Item = u64>) -> Vec<Level> {
    let of_word = |(word, base): (u64, Level)| {
        std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)))
            .take_while(|&word| word != 0)
            .map(move |word| base + word.trailing_zeros())
    };
    words.zip((0..).step_by(64)).flat_map(of_word).collect()
}
