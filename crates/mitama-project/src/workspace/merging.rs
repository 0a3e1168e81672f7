//! What a merge takes from a team's folder.

use super::folder::label;
use super::journal;
use super::reading::{Reading, Workspace};
use super::settings::{FILE_NAME, Settings};
use crate::error::Error;
use crate::game::Game;
use mitama_files::Source;
use mitama_l10n::Problem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Workspace {
    /// A merge needs none of the files that the settings name. Also gives what was passed over as litter.
    pub fn read_for_merging(
        game: Arc<Game>,
        source: &Source,
    ) -> Result<(Self, Vec<PathBuf>), Error> {
        let empty = Self::empty(game);
        let mut reading =
            Reading::of(&empty.game, source, Settings::default(), empty.translation())?;
        if reading.contents.settings != Settings::default() {
            let place = source.home().unwrap_or(Path::new("")).join(FILE_NAME);
            let message = "an export holds no settings, so copy this file, and any that it names";
            reading.contents.problems.push(Problem::warning("not-held", label(&place), message));
        }
        let litter = reading.contents.litter.clone();
        Ok((Self { origin: Some((source.clone(), Settings::default())), reading, ..empty }, litter))
    }

    /// Carrying over tells what becomes of stale entries, and an export skips nothing.
    pub fn problems_for_merging(&self) -> impl Iterator<Item = Problem> {
        let problems =
            self.problems().iter().filter(|problem| !matches!(problem.code, "stale" | "fuzzy"));
        problems.cloned().chain(self.common_cause())
    }

    /// The history's files, by their paths in a team's folder.
    pub fn history_files(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
        let read = |path: PathBuf| {
            let name = Path::new(journal::FOLDER).join(path.file_name().unwrap_or_default());
            Ok((name, mitama_files::read(&path)?))
        };
        self.home().into_iter().flat_map(journal::files).map(read).collect()
    }
}
