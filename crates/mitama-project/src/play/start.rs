//! Where a play-through begins: at the top, in a saved state, or at any line that can be reached.

use super::Playthrough;
use crate::saves::GlobalSave;
use crate::{Error, Project};
use mitama_vm::{Machine, Route, Snapshot};

/// How to begin a [`Playthrough`]. The default is a new game, with no decisions made beforehand.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Start {
    /// The script or scene to start at, instead of the game's opening.
    pub script: Option<String>,
    /// A state to go on from, instead of any script's top.
    pub state: Option<Snapshot>,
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
    /// If there is no such script, or the state does not fit the game.
    pub fn play(&self, start: Start) -> Result<Playthrough<'_>, Error> {
        let program = self.program();
        let mut machine = match (&start.state, &start.script) {
            (Some(state), _) => Machine::resume(program, state)?,
            (None, Some(name)) => Machine::new(program, self.script(name)?),
            (None, None) => Machine::new(program, self.game.start(program).ok_or(Error::NoStart)?),
        };
        for (variable, name) in program.variables().iter().enumerate() {
            if let Some(value) = start.globals.get(name).filter(|_| program.is_global(variable)) {
                machine.variables_mut()[variable] = value;
            }
        }
        Playthrough::new(self, machine, start)
    }

    /// Plays up to `script`, `script:line` or `script#label` along a real route, so that the flags,
    /// the party, the stage and the music are as a player would have them there.
    ///
    /// # Errors
    /// If the target names nothing, or no route to it is known.
    pub fn play_to(&self, target: &str) -> Result<Playthrough<'_>, Error> {
        let (address, verdict, walkthrough) = self.find_way(target)?;
        let walkthrough =
            walkthrough.ok_or(Error::NotReached { target: target.into(), verdict })?;
        let machine = walkthrough.play_to(self.program(), address);
        let machine = machine.ok_or(Error::NotReached { target: target.into(), verdict })?;
        let mut playthrough = Playthrough::new(self, machine, Start::default())?;
        playthrough.taken = walkthrough.route();
        Ok(playthrough)
    }
}
