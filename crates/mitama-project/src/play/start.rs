//! Where a play-through begins: at the top, in a saved state, or at any line that can be reached.

use super::Playthrough;
use crate::saves::GlobalSave;
use crate::solve::NOT_REPLAYED;
use crate::{Error, Project};
use mitama_routes::Walkthrough;
use mitama_vm::{Machine, Route, Snapshot};

/// How to begin a [`Playthrough`]. The default is a new game, with no decisions made beforehand.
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

impl Project {
    /// Begins to play.
    ///
    /// # Errors
    /// If a name or a target names nothing, or the state does not fit the game, or no route is known
    /// to the target to start at.
    pub fn play(&self, start: Start) -> Result<Playthrough<'_>, Error> {
        let (program, globals) = (self.game.program(), &start.globals);
        let until = start.until.as_deref().map(|target| self.locate(target)).transpose()?;
        let machine = match (&start.state, &start.at, &start.script) {
            (Some(state), ..) => self.game.with_globals(Machine::resume(program, state)?, globals),
            (None, Some(target), _) => self.machine_at(target, globals)?,
            (None, None, Some(name)) => self.game.machine(self.game.script(name)?, globals),
            (None, None, None) => {
                self.game.machine(self.game.files.start(program).ok_or(Error::NoStart)?, globals)
            }
        };
        Playthrough::new(self, machine, start, until)
    }

    fn machine_at(&self, target: &str, globals: &GlobalSave) -> Result<Machine<'_>, Error> {
        let address = self.locate(target)?;
        let (verdict, walkthrough, because) = self.find_way(address, globals)?;
        let arrive = |way: Walkthrough| {
            let mut machine = self.game.machine(way.start, globals);
            way.play_to(&mut machine, address).then_some(machine)
        };
        walkthrough.and_then(arrive).ok_or_else(|| Error::NotReached {
            target: target.into(),
            verdict,
            because: because.unwrap_or(NOT_REPLAYED.into()),
        })
    }
}
