//! Questions about a game: what is wrong, what can be reached, and where something is.

use super::Project;
use crate::saves::GlobalSave;
use crate::{Cover, Drawing, Error, Found, Guide, ModReport, Query, Report, Solution, Way};

impl Project {
    /// Finds broken references, traps and lines that no player can reach.
    ///
    /// # Errors
    /// If a start names no script, or the game's folder cannot be read.
    pub fn check(&self) -> Result<Report, Error> {
        self.edition().check()
    }

    /// Finds only what the team's scripts and assets have newly broken, and what they have cut off.
    ///
    /// # Errors
    /// As for [`check`](Self::check).
    pub fn check_mod(&self) -> Result<ModReport, Error> {
        self.edition().check_mod()
    }

    /// Whether the team's folder has a translation, and not only scripts or assets.
    pub fn has_translation(&self) -> bool {
        self.workspace().has_translation_files()
    }

    /// Whether the team's `scripts/` change the game.
    pub fn is_mod(&self) -> bool {
        self.game.original.is_some()
    }

    /// Which of a script's [lines](Self::lines), from 1, the mod has written, or has removed others before.
    pub fn changed_lines(&self, script: &str) -> &[u32] {
        let script = self
            .game
            .program()
            .script(script)
            .map(|index| &self.game.program().scripts()[index].name);
        script.map_or(&[], |name| self.game.differences().changed_lines(name))
    }

    /// What to say beside any claim that something is unreachable, if the proof assumes anything.
    pub fn assumptions(&self) -> Option<String> {
        self.game.assumptions()
    }

    /// Finds the decisions that lead to `script`, `script:line` or `script#label`, or proves that
    /// none do.
    ///
    /// # Errors
    /// If the target or a start names nothing.
    pub fn solve(&self, target: &str) -> Result<Solution, Error> {
        self.game.solve(target)
    }

    /// Some way to a target, if one is known. It is found far sooner than the short one that
    /// [`solve`](Self::solve) gives.
    ///
    /// # Errors
    /// If the target or a start names nothing.
    pub fn way_to(&self, target: &str) -> Result<Option<Way>, Error> {
        self.game.way_to(target)
    }

    /// Draws the whole story, or the inside of one script.
    ///
    /// # Errors
    /// If a name names no script, or the graph is too tangled to lay out as SVG.
    pub fn graph(&self, script: Option<&str>, format: Drawing) -> Result<String, Error> {
        self.game.graph(script, format)
    }

    /// Searches the whole game, whether or not a player can reach what is found.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn find(&self, query: Query<'_>) -> Result<Found, Error> {
        self.edition().find(query)
    }

    /// Works out few runs that together show all that a player can reach of something, for a player
    /// whose `g_` variables are those of `globals`.
    ///
    /// # Errors
    /// If a start names no script.
    pub fn walkthrough(&self, cover: Cover, globals: &GlobalSave) -> Result<Guide, Error> {
        self.edition().walkthrough(cover, globals)
    }
}
