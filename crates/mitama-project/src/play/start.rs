//! Where a play-through begins: at the top, in a saved state, or at any line that can be reached.

use crate::saves::GlobalSave;
use mitama_vm::{Route, Snapshot};

/// How to begin a [`Playthrough`](crate::Playthrough). The default is a new game, with no decisions made beforehand.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Start {
    /// The script or scene to start at, instead of the game's opening.
    pub script: Option<String>,
    /// A state to go on from, instead of any script's top.
    pub state: Option<Snapshot>,
    /// A `script`, `script:line` or `script#label` to start at instead. Play gets there along a real
    /// route, so that the flags, the party, the stage and the music are as a player would have them.
    pub at: Option<String>,
    /// A target of the same form, just before which play [stops](super::Stop::Target).
    pub until: Option<String>,
    /// The `g_` variables to start with.
    pub globals: GlobalSave,
    /// The first decisions.
    pub route: Route,
    /// Decides at random, repeatably, once the route runs out.
    pub seed: Option<u64>,
    /// How many steps may go by without a decision, not counting those made at random. By default
    /// that is a million more than the game has.
    pub max_steps: Option<u64>,
}
