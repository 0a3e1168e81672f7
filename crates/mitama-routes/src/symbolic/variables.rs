//! Which variables matter where. A variable that can no longer affect the story is forgotten, which
//! is what keeps the sets small.

use super::diagram::Level;
use super::order::Order;
use super::{Exhausted, Limited};
use crate::blocks::Blocks;
use mitama_vm::{Expr, Op, Operator};
use std::collections::BTreeSet;

/// The most variables that may matter at once. It bounds the depth of recursion over diagrams.
const MAX_LIVE: u32 = 2048;

/// The most bits in the table of live variables.
const MAX_TABLE: usize = 1 << 30;

#[derive(Debug)]
pub(super) struct Variables {
    /// In order of first use, so that those still untouched form a shared tail of zeros.
    levels: Vec<Level>,
    /// By level: whether it outlives a play-through.
    pub global: Vec<bool>,
    /// By level: whether it is ever given a computed value, and so can grow without end.
    pub computed: Vec<bool>,
    /// For each block, a bit for each level that is live at its start.
    live: Vec<Vec<u64>>,
    /// Whether one play-through can affect the next.
    pub carries_over: bool,
}

impl Variables {
    pub fn new(blocks: &Blocks<'_>, starts: &[usize], order: &Order) -> Limited<Self> {
        let count = blocks.program.variables().len();
        if count.saturating_mul(blocks.len()) > MAX_TABLE {
            return Err(Exhausted);
        }
        let mut this = Self {
            levels: vec![Level::MAX; count],
            global: Vec::new(),
            computed: Vec::new(),
            live: Vec::new(),
            carries_over: false,
        };
        for block in blocks.connected_to(starts).into_iter().chain(0..blocks.len()) {
            let op = blocks.last(block).1;
            for variable in
                expression(op).map(reads).unwrap_or_default().into_iter().chain(written(op))
            {
                if this.levels[variable] == Level::MAX {
                    this.levels[variable] = this.global.len() as Level;
                    this.global.push(blocks.program.is_global(variable));
                    this.computed.push(false);
                }
            }
            if let Op::Set { variable, value: Expr::Variable(_) | Expr::Binary(..) } = op {
                this.computed[this.levels[*variable] as usize] = true;
            }
        }
        this.find_live(blocks, starts, order);
        let too_many =
            |bits: &Vec<u64>| bits.iter().map(|word| word.count_ones()).sum::<u32>() > MAX_LIVE;
        if this.live.iter().any(too_many) { Err(Exhausted) } else { Ok(this) }
    }

    pub fn level(&self, variable: usize) -> Level {
        self.levels[variable]
    }

    pub fn levels_in(&self, expr: &Expr) -> Vec<Level> {
        reads(expr).into_iter().map(|variable| self.level(variable)).collect()
    }

    pub fn is_live(&self, block: usize, level: Level) -> bool {
        self.live[block][level as usize / 64] >> (level % 64) & 1 == 1
    }

    pub fn live(&self, block: usize) -> Vec<Level> {
        set_bits(self.live[block].iter().copied())
    }

    /// Those that are live at one block and not at another.
    pub fn dying(&self, from: usize, to: usize) -> Vec<Level> {
        set_bits(self.live[from].iter().zip(&self.live[to]).map(|(before, after)| before & !after))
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

        let words = self.global.len().div_ceil(64);
        let bit = |level: Level| (level as usize / 64, 1_u64 << (level % 64));
        self.live = vec![vec![0; words]; successors.len()];
        // The extra nodes have many neighbours, so they wait until the rest has settled.
        let turn = |node: usize| (order.rank.get(node).copied(), node);
        let mut pending: BTreeSet<_> = (0..successors.len()).map(turn).collect();
        while let Some((_, node)) = pending.pop_last() {
            let mut live = vec![0; words];
            for &successor in &successors[node] {
                live.iter_mut().zip(&self.live[successor]).for_each(|(word, other)| *word |= other);
            }
            if node == restarting {
                let locals = (0..self.global.len()).filter(|&level| !self.global[level]);
                locals.map(|level| bit(level as Level)).for_each(|(word, bit)| live[word] &= !bit);
            } else if node != returning {
                // What only feeds a dead variable is dead too, unless it could divide by zero.
                let op = blocks.last(node).1;
                let needed = written(op).map(|variable| bit(self.level(variable))).is_none_or(
                    |(word, bit)| {
                        let was_live = live[word] & bit != 0;
                        live[word] &= !bit;
                        was_live
                    },
                );
                let read = expression(op)
                    .filter(|expr| needed || can_fault(expr))
                    .map(|expr| self.levels_in(expr));
                read.into_iter().flatten().map(bit).for_each(|(word, bit)| live[word] |= bit);
            }
            if live != self.live[node] {
                self.live[node] = live;
                pending.extend(predecessors[node].iter().copied().map(turn));
            }
        }
        self.carries_over = self.live[restarting].iter().any(|&word| word != 0);
    }
}

fn set_bits(words: impl Iterator<Item = u64>) -> Vec<Level> {
    let of_word = |(word, base): (u64, Level)| {
        std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)))
            .take_while(|&word| word != 0)
            .map(move |word| base + word.trailing_zeros())
    };
    words.zip((0..).step_by(64)).flat_map(of_word).collect()
}

pub(super) fn expression(op: &Op) -> Option<&Expr> {
    match op {
        Op::Set { value: expr, .. } | Op::Branch { condition: expr, .. } => Some(expr),
        _ => None,
    }
}

fn written(op: &Op) -> Option<usize> {
    match op {
        Op::Set { variable, .. } | Op::Roll { variable, .. } | Op::Battle { variable, .. } => {
            Some(*variable)
        }
        _ => None,
    }
}

/// The variables in an expression, each once.
pub(super) fn reads(expr: &Expr) -> Vec<usize> {
    let (mut found, mut pending) = (Vec::new(), vec![expr]);
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::Constant(_) => {}
            Expr::Variable(variable) => found.push(*variable),
            Expr::Binary(_, operands) => pending.extend(operands.iter()),
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

pub(super) fn can_fault(expr: &Expr) -> bool {
    let Expr::Binary(operator, operands) = expr else { return false };
    let divides = matches!(operator, Operator::Divide | Operator::Remainder);
    divides && !matches!(operands[1], Expr::Constant(divisor) if divisor != 0)
        || operands.iter().any(can_fault)
}
