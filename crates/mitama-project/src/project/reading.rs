//! What a reader needs around the scenes: opening, saves, the gallery, and hints.

use super::Project;
use crate::reader;
use crate::{
    Bookmark, Contents, Error, File, Gallery, Hint, LineReport, Mark, Picture, Reach, Reported,
    Resumed, Snapshot, Trail,
};
use std::collections::BTreeMap;

impl Project {
    /// Opens the game among the files of a player's folder, which have their paths from it for names.
    /// A `patch`, or else one that lies in the game's folder, is applied in memory.
    ///
    /// Also gives a sentence for each thing that is damaged, missing or passed over.
    ///
    /// # Errors
    /// If there is no game, or none of its text can be read.
    pub fn open_to_read(
        files: &[File],
        patch: Option<&File>,
    ) -> Result<(Self, Vec<String>), Error> {
        let reader::Opened { game, patched, notes } = reader::open(files, patch)?;
        Ok((Self { patched, ..Self::of(game) }, notes))
    }

    /// The same with no translation, even if one is installed. If the game has
    /// [both languages](Contents::has_both_languages) and no mod, this has the same routes in less memory.
    ///
    /// # Errors
    /// If there is no game, or none of its text can be read.
    pub fn open_original(files: &[File]) -> Result<Self, Error> {
        Ok(Self::of(reader::open_original(files)?))
    }

    /// What a title screen shows.
    ///
    /// # Errors
    /// If the game has no script at all.
    pub fn contents(&self) -> Result<Contents, Error> {
        self.edition().contents()
    }

    /// The pictures, scenes and music that reading unlocks.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn gallery(&self) -> Result<Gallery, Error> {
        self.edition().gallery()
    }

    /// One picture of the [gallery](Self::gallery).
    ///
    /// # Errors
    /// If it is missing or damaged.
    pub fn exhibit(&self, name: &str) -> Result<Picture, Error> {
        self.edition().exhibit(name)
    }

    /// Finds a saved [place](crate::Scene::place) again, after a translation has changed the number
    /// of pages before it. `globals` are those that other play-throughs have changed since.
    ///
    /// # Errors
    /// If the bookmark names a script that the game lacks.
    pub fn resume(
        &self,
        saved: &Bookmark,
        place: &Mark,
        globals: BTreeMap<String, i32>,
    ) -> Result<Resumed, Error> {
        self.edition().resume(saved, place, globals)
    }

    /// The state from which [play](Self::play) shows a bookmark's beat first.
    ///
    /// # Errors
    /// If the bookmark names a script that the game lacks.
    pub fn snapshot(&self, bookmark: &Bookmark) -> Result<Snapshot, Error> {
        self.edition().snapshot(bookmark)
    }

    /// The lines and the endings that a player can come to.
    ///
    /// # Errors
    /// If a start names no script.
    pub fn reach(&self) -> Result<Reach, Error> {
        self.game.reach()
    }

    /// A way to any of some marks, if one is known. It may take long, and needs no translation.
    ///
    /// # Errors
    /// If a start names no script.
    pub fn way_to_any(&self, marks: &[Mark]) -> Result<Option<Trail>, Error> {
        self.game.way_to_any(marks)
    }

    /// Tells that way in the translation's words.
    ///
    /// # Errors
    /// If it is a way through another game.
    pub fn hint(&self, trail: &Trail) -> Result<Option<Hint>, Error> {
        self.edition().hint(trail)
    }

    /// What a team needs to see a bookmark's line as this player did.
    ///
    /// # Errors
    /// If the bookmark names a script that the game lacks.
    pub fn report(&self, bookmark: &Bookmark) -> Result<LineReport, Error> {
        self.edition().report(bookmark)
    }

    /// Where a reader's report leads. `None` if the game has no such line.
    pub fn reported(&self, report: &LineReport) -> Option<Reported> {
        self.edition().reported(report)
    }

    /// The `script:line` of a place, if the game has it.
    pub fn target_of_mark(&self, place: &Mark) -> Option<String> {
        place.target(&self.game)
    }
}
