//! The façade. Each method hands its job to the game, the team's folder, or the two together.

mod asking;
mod drafting;
mod editing;
mod playing;
mod reading;
mod shipping;
mod team;

use crate::edition::Edition;
use crate::error::Error;
use crate::game::{Game, Location};
use crate::options::Options;
use crate::reader::Patched;
use crate::survey::{Survey, survey};
use crate::workspace::{Settings, Workspace};
use mitama_files::{Output, Source};
use mitama_l10n::Translation;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A game and its translation. It borrows nothing, and threads can share it.
///
/// Each job prepares only what it needs, and the project keeps that for the next job.
#[derive(Debug)]
pub struct Project {
    game: Arc<Game>,
    /// Many jobs need none, and an empty one takes listing all of the game's text.
    workspace: OnceLock<Workspace>,
    patched: Option<Patched>,
}

impl Project {
    /// Opens a game folder, a `text.arc`, a folder of scripts, one script, or a `Scenario.dat`.
    ///
    /// # Errors
    /// If there is no game, or it cannot be read.
    pub fn open(path: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        Ok(Self::of(Game::open(Location::Path(path.as_ref().into()), options)?.into()))
    }

    /// Opens the game in a folder, in memory, or in one source laid over another.
    ///
    /// # Errors
    /// If there is no game, or it cannot be read.
    pub fn from_source(source: Source, options: Options) -> Result<Self, Error> {
        Ok(Self::of(Game::open(Location::Source(source), options)?.into()))
    }

    /// The same game with no translation. The two share all that is worked out from the game.
    pub fn untranslated(&self) -> Self {
        Self::of(self.game.clone())
    }

    fn of(game: Arc<Game>) -> Self {
        Self { game, workspace: OnceLock::new(), patched: None }
    }

    /// Takes the `.json`, `.po` and `.xlsx` files of a source for the translation, and its
    /// `mitama.toml` for what `settings` leave open. From then on, play and search show the
    /// translation. Gives what was passed over as [litter](mitama_files::is_litter).
    ///
    /// What is wrong with the entries is reported by [`status`](Self::status) and [`patch`](Self::patch).
    ///
    /// # Errors
    /// If the source cannot be listed, or the settings or their map cannot be used.
    pub fn read_translation(
        &mut self,
        source: &Source,
        settings: Settings,
    ) -> Result<Vec<PathBuf>, Error> {
        self.workspace = Workspace::read(self.game.clone(), source, settings)?.into();
        Ok(self.workspace().litter().into())
    }

    /// Whether the game's files are no longer those that were opened.
    pub fn game_has_changed(&self) -> bool {
        self.game.has_changed()
    }

    /// Whether somebody else has changed the translation's folder since it was read.
    pub fn translation_has_changed(&self) -> bool {
        self.workspace.get().is_some_and(Workspace::has_changed)
    }

    /// Takes in whatever has changed on disk, and says whether the game has. Texts that have gone
    /// from the translation's files go into its [history](Self::history).
    ///
    /// # Errors
    /// If the game or the settings can no longer be read. They are then kept as they were.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        self.workspace.get_mut().map(Workspace::refresh).transpose()?;
        if !self.game.has_changed() {
            return Ok(false);
        }
        let game = Arc::new(self.game.open_again()?);
        self.workspace.get_mut().map(|workspace| workspace.move_to(game.clone())).transpose()?;
        self.game = game;
        Ok(true)
    }

    /// Why parts of the text were left out of a game that was [salvaged](Options::salvage).
    pub fn damaged_text(&self) -> Vec<String> {
        self.game.damage.iter().map(ToString::to_string).collect()
    }

    /// What was passed over as [litter](mitama_files::is_litter) in looking for scripts.
    pub fn litter(&self) -> &[PathBuf] {
        self.game.files.litter()
    }

    /// Why archives of pictures or sounds could not be opened. Jobs take them for absent.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn damaged_archives(&self) -> Result<Vec<String>, Error> {
        self.game.damaged_archives()
    }

    /// Reads all of a game's files, and counts what is in them.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn survey(&self) -> Result<Survey, Error> {
        survey(&self.game)
    }

    /// The lines of a script, or the instructions of a scene, to quote in messages.
    pub fn lines(&self, script: &str) -> Vec<String> {
        let script = self.game.program().script(script);
        script.map(|index| self.game.engine.lines(index)).unwrap_or_default()
    }

    /// Tells an output never to replace the files that the game's text came from.
    pub fn protect(&self, output: &Output) {
        self.game.protect(output);
    }

    fn edition(&self) -> Edition<'_> {
        Edition {
            game: &self.game,
            workspace: self.workspace.get(),
            patched: self.patched.as_ref(),
        }
    }

    fn workspace(&self) -> &Workspace {
        self.workspace.get_or_init(|| Workspace::empty(self.game.clone()))
    }

    fn workspace_mut(&mut self) -> &mut Workspace {
        self.workspace();
        self.workspace.get_mut().expect("it was just made")
    }

    fn translation(&self) -> &Translation {
        self.workspace().translation()
    }
}
