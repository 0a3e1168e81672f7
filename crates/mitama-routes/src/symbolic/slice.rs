//! Program slicing: which variables a pass follows. A test of any other variable can go both ways,
//! so a pass over a slice is an over-approximation, and a far cheaper one.

use crate::expression::written;
use crate::indices::{Block, Level};
use crate::model::Model;

/// The most variables that are followed at once. It bounds the depth of recursion over diagrams.
const MAX_FOLLOWED: u32 = 2048;

/// A ghost variable: a weighted sum of variables, which is followed in their place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sum {
    /// Each variable and its weight, in order of variable.
    pub terms: Vec<(usize, i32)>,
    /// Its variables all outlive a play-through. Otherwise none does.
    pub is_global: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Slice {
    /// A bit for each level that is in the slice.
    mask: Vec<u64>,
    pub(super) sum: Option<Sum>,
    pub(super) is_whole: bool,
    pub(super) saturates: bool,
}

impl Slice {
    pub fn whole(model: &Model<'_>) -> Self {
        Self::of(model, 0..model.variables.len())
    }

    pub fn of(model: &Model<'_>, variables: impl IntoIterator<Item = usize>) -> Self {
        let mut mask = vec![0_u64; model.variables.len().div_ceil(64)];
        for level in variables.into_iter().map(|variable| model.variables.level(variable).index()) {
            mask[level / 64] |= 1 << (level % 64);
        }
        let count: u32 = mask.iter().map(|word| word.count_ones()).sum();
        Self {
            mask,
            sum: None,
            saturates: false,
            is_whole: count as usize == model.variables.len(),
        }
    }

    /// The same, where a counter that is slow to wrap stops at the end of its range instead.
    pub fn saturating(self) -> Self {
        Self { saturates: true, ..self }
    }

    /// The same, and a sum of variables that are not in it.
    pub fn with_sum(self, sum: Sum) -> Self {
        Self { sum: Some(sum), ..self }
    }

    /// The level of the sum, below all others.
    pub fn sum_level(model: &Model<'_>) -> Level {
        Level::new(model.variables.len())
    }

    pub fn contains(&self, level: Level) -> bool {
        self.mask.get(level.index() / 64).is_some_and(|word| word >> (level.index() % 64) & 1 == 1)
    }

    pub(super) fn is_too_wide(&self, model: &Model<'_>) -> bool {
        let width = |block| self.words(model, block).map(u64::count_ones).sum::<u32>();
        self.mask.len() as u32 * 64 > MAX_FOLLOWED
            && model.blocks.all().any(|block| width(block) > MAX_FOLLOWED)
    }

    pub fn follows(&self, model: &Model<'_>, block: Block, level: Level) -> bool {
        if level == Self::sum_level(model) {
            return self.sum.is_some();
        }
        self.contains(level) && model.variables.is_in_use(block, level)
    }

    /// The variables that are followed at a block's start, in order.
    pub(super) fn followed(&self, model: &Model<'_>, block: Block) -> Vec<Level> {
        let mut levels = levels_of(self.words(model, block));
        levels.extend(self.sum.as_ref().map(|_| Self::sum_level(model)));
        levels
    }

    /// Those that are followed at one block and not at another.
    pub(super) fn dying(&self, model: &Model<'_>, from: Block, to: Block) -> Vec<Level> {
        levels_of(
            self.words(model, from)
                .zip(self.words(model, to))
                .map(|(before, after)| before & !after),
        )
    }

    /// Those that start to be followed on the way between two blocks, and are still 0 there.
    pub(super) fn born(&self, model: &Model<'_>, from: Block, to: Block) -> Vec<Level> {
        let assigned =
            written(model.blocks.op(from)).map(|variable| model.variables.level(variable));
        let mut born = self.dying(model, to, from);
        born.retain(|&level| Some(level) != assigned);
        born
    }

    pub(super) fn is_global(&self, model: &Model<'_>, level: Level) -> bool {
        model
            .variables
            .global
            .get(level)
            .copied()
            .unwrap_or(self.sum.as_ref().is_some_and(|sum| sum.is_global))
    }

    fn words(&self, model: &Model<'_>, block: Block) -> impl Iterator<Item = u64> {
        model.variables.in_use(block).zip(&self.mask).map(|(in_use, mask)| in_use & mask)
    }
}

fn levels_of(words: impl Iterator<Item = u64>) -> Vec<Level> {
    let mut levels = Vec::new();
    for (index, mut word) in words.enumerate() {
        while word != 0 {
            levels.push(Level::new(64 * index + word.trailing_zeros() as usize));
            word &= word - 1;
        }
    }
    levels
}
