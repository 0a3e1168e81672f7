//! Drafts by a language model.

use super::Project;
use crate::{Drafted, Error, Estimate, Server, ToDraft};
use std::ops::ControlFlow;

impl Project {
    /// What [drafting](Self::draft) would send if no answer had to be asked for again. Nothing is sent
    /// or written.
    ///
    /// # Errors
    /// If a name names nothing, or the settings or `style.md` would not do.
    pub fn estimate_draft(&self, wanted: &ToDraft) -> Result<Estimate, Error> {
        self.workspace().estimate_draft(wanted)
    }

    /// Fills lines without text from their firm [repeats](Self::repeats), and has a model draft the rest.
    /// This sends the game's text to the server.
    ///
    /// Each answer is checked, and saved as it arrives. `watch` is called several times a second, and
    /// can stop the run. A later run goes on from there.
    ///
    /// # Errors
    /// [`Error::Draft`] if the server cannot be used. Also as for [`estimate_draft`](Self::estimate_draft)
    /// and [`save_lines`](Self::save_lines). What was saved until then stays.
    pub fn draft(
        &mut self,
        wanted: &ToDraft,
        server: &Server,
        mut watch: impl FnMut(&Drafted) -> ControlFlow<()>,
    ) -> Result<Drafted, Error> {
        self.workspace_mut().draft(wanted, server, &mut watch)
    }
}
