//! The jobs on a whole translation: out to translators, and back into the game.

use super::Project;
use crate::{Error, Export, Format, Output, Patch, Problem, Progress, Settings, Source, Status};
use std::path::Path;

impl Project {
    /// Counts the progress, and finds all that a patch would find, and more. Nothing is written.
    ///
    /// # Errors
    /// If a start names no script.
    pub fn status(&self) -> Result<Status, Error> {
        self.workspace().status()
    }

    /// How far each script has come, in story order.
    pub fn progress(&self) -> Vec<Progress> {
        self.workspace().progress()
    }

    /// Writes every entry out in story order, with what is translated so far filled in, and then
    /// the work in each of `from`.
    ///
    /// Work is merged column by column. A text that a history shows to have been replaced gives way.
    /// Where two differ otherwise, the earlier wins, and the other is kept as a note.
    /// A translation whose source has changed a little is carried over as fuzzy, and one
    /// whose line is gone is kept aside. A team's own sheets and its history are copied. If one of `from` is a mod,
    /// and the game has none, the entries are those of that mod.
    ///
    /// # Errors
    /// If the game has no text, or the translation's files have errors.
    pub fn export(&self, format: Format, from: &[Source]) -> Result<Export, Error> {
        self.edition().export(format, from)
    }

    /// Exports into a folder, and reads that in.
    ///
    /// # Errors
    /// If the game has no text, a file is in the way, or the system refuses.
    pub fn start_translation(&mut self, folder: &Path, format: Format) -> Result<(), Error> {
        self.export(format, &[])?.write(folder)?;
        self.read_translation(&Source::folder(folder), Settings::default()).map(drop)
    }

    /// Puts the translation into a copy of the game.
    ///
    /// # Errors
    /// [`Error::Translation`] has every problem at once, if any is an error.
    pub fn patch(&self) -> Result<Patch, Error> {
        self.workspace().patch()
    }

    /// Writes a patch into a folder, all of it or nothing, and warns of what an earlier one left
    /// there. `output` keeps a backup of each file that it did not write itself.
    ///
    /// # Errors
    /// If it would replace the game's own files, or the system refuses.
    pub fn write_patch(
        &self,
        patch: &Patch,
        folder: &Path,
        output: &Output,
    ) -> Result<Vec<Problem>, Error> {
        self.workspace().write_patch(patch, folder, output)
    }

    /// Writes a zip for players, which has the team's work and none of the game's text. It is first
    /// read back and applied in memory, and must give what `patch` has. The Windows applier goes in
    /// too, if it lies beside the running program. Gives notes on what was left out.
    ///
    /// # Errors
    /// [`Error::Translation`] if a mod has [new errors](Self::check_mod). Also if the patch changes a file
    /// that players' patches may not, or the system refuses.
    pub fn write_release(
        &self,
        patch: &Patch,
        path: &Path,
        output: &Output,
    ) -> Result<Vec<String>, Error> {
        self.workspace().write_release(patch, path, output)
    }
}
