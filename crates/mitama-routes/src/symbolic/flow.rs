//! What one pass over the program found, kept so that routes and traps can be read back from it.

use super::diagram::{Level, Set};
use rustc_hash::FxHashMap;

/// The way that a pass errs where it cannot be exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lean {
    /// Every state in it can really occur.
    TooFew,
    /// The same, and it also keeps its sets small by narrowing variables that this seed picks.
    Sample(u64),
    /// Every state that can really occur is in it.
    TooMany,
    /// The same, and it also drops how variables depend on one another, which keeps it cheap.
    Coarse,
}

impl Lean {
    pub fn keeps_to_real_states(self) -> bool {
        matches!(self, Self::TooFew | Self::Sample(_))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Flow {
    pub(super) sites: Vec<Site>,
    /// By stack and block.
    pub(super) site_numbers: FxHashMap<(usize, usize), usize>,
    pub(super) layers: Vec<Layer>,
    pub(super) steps: Vec<Step>,
    pub exits: Vec<Exit>,
    /// For each block that was reached, its cheapest layer.
    pub(super) best_layer: Vec<Option<usize>>,
    /// The pass ran to its end.
    pub complete: bool,
    /// It did so without erring.
    pub exact: bool,
}

/// A block under one call stack.
#[derive(Debug, Default)]
pub(super) struct Site {
    pub stack: usize,
    pub block: usize,
    pub seen: Set,
    pub layers: Vec<usize>,
    /// How often a loop has led back here since it was entered.
    pub laps: usize,
    /// Variables that kept growing, and may now have any value here.
    pub widened: Vec<Level>,
}

/// The states that were new at one visit to a site. Its steps all come from earlier layers.
#[derive(Debug)]
pub(super) struct Layer {
    pub site: usize,
    pub states: Set,
    pub steps: Vec<usize>,
    /// The least that any route here costs.
    pub cost: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The layer that it leaves. A [`Via::Start`] leaves none.
    pub layer: Option<usize>,
    pub site: usize,
    pub via: Via,
    /// The layer's states that take it, what it does to them, and what they become.
    pub before: Set,
    pub change: Change,
    pub after: Set,
    /// It leads back round a loop.
    pub loops: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Via {
    /// The player starts at a script, which may not be one that the game opens with.
    Start {
        script: usize,
        opening: bool,
    },
    Itself,
    Option(usize),
    Roll,
    Battle,
    NewPlayThrough,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    None,
    Add(Level, i32),
    /// To any value from the first to the second.
    Assign(Level, i32, i32),
}

/// States in which a play-through stops at a layer's last op.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    pub(super) layer: usize,
    pub(super) states: Set,
    pub block: usize,
    pub kind: ExitKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ExitKind {
    Ending,
    /// The op's target with this index is missing.
    Missing(usize),
    DivisionByZero,
    TooDeep,
}

impl Flow {
    pub fn reaches(&self, block: usize) -> bool {
        self.best_layer[block].is_some()
    }
}

impl Via {
    /// Routes are short in decisions, but first in play-throughs, and before all they start where a
    /// player can.
    pub fn cost(self) -> u64 {
        match self {
            Self::Itself | Self::Start { opening: true, .. } => 0,
            Self::Option(_) | Self::Roll | Self::Battle => 1,
            Self::NewPlayThrough => 1 << 20,
            Self::Start { opening: false, .. } => 1 << 50,
        }
    }
}
