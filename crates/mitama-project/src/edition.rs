use crate::game::Game;
use crate::reader::Patched;
use crate::workspace::Workspace;
use std::sync::Arc;

/// A game as a patch would leave it, or as it is if there is no translation. Playing, drawing and
/// searching all look through this, and so show what a build would write.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edition<'p> {
    pub game: &'p Arc<Game>,
    /// A team has the translation as its folder.
    pub workspace: Option<&'p Workspace>,
    /// A player has it as what a patch has made of the game.
    pub patched: Option<&'p Patched>,
}

impl Workspace {
    pub fn edition(&self) -> Edition<'_> {
        Edition { game: &self.game, workspace: Some(self), patched: None }
    }
}

impl Edition<'_> {
    pub fn is_translated(self) -> bool {
        self.workspace.is_some() || self.patched.is_some()
    }
}
