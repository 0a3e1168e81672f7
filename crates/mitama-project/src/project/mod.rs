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
use crate::file_times::FileTimes;
use crate::game::{Game, Location};
use crate::mods::ScriptFolder;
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
    /// The team's folder whose scripts the game has, and the times that those had.
    scripts: Option<(Source, FileTimes)>,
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

    /// The same game, with any mod's scripts, and with no translation. The two share all that is worked
    /// out from the game.
    pub fn untranslated(&self) -> Self {
        Self { scripts: self.scripts.clone(), ..Self::of(self.game.clone()) }
    }

    /// The same with the team's pictures and sounds too, which is all that [checking](Self::check) needs.
    pub fn without_text(&self) -> Self {
        Self { workspace: self.workspace().without_text().into(), ..self.untranslated() }
    }

    fn of(game: Arc<Game>) -> Self {
        Self { game, workspace: OnceLock::new(), patched: None, scripts: None }
    }

    /// Takes the `.json`, `.po` and `.xlsx` files of a source for the translation, and its
    /// `mitama.toml` for what `settings` leave open. From then on, play and search show the
    /// translation. If it has `scripts/`, every job sees the game with those laid over it. Gives what
    /// was passed over as [litter](mitama_files::is_litter).
    ///
    /// What is wrong with the entries is reported by [`status`](Self::status) and [`patch`](Self::patch).
    ///
    /// # Errors
    /// If the source cannot be listed, or the settings, their map or the scripts cannot be used.
    pub fn read_translation(
        &mut self,
        source: &Source,
        settings: Settings,
    ) -> Result<Vec<PathBuf>, Error> {
        let ScriptFolder { scripts, times, .. } = ScriptFolder::of(source)?;
        let is_known = self.scripts.as_ref().is_some_and(|(_, known)| *known == times);
        let game = if is_known { self.game.clone() } else { self.game.modded(&scripts)? };
        self.workspace = Workspace::read(game.clone(), source, settings)?.into();
        (self.game, self.scripts) = (game, Some((source.clone(), times)));
        Ok(self.workspace().litter().into())
    }

    /// Lays only the `scripts/` of a team's folder over the game, and says whether that changes it. Any
    /// translation that was read is dropped.
    ///
    /// # Errors
    /// If the scripts cannot be used.
    pub fn read_mod(&mut self, source: &Source) -> Result<bool, Error> {
        let ScriptFolder { scripts, times, .. } = ScriptFolder::of(source)?;
        *self = Self {
            scripts: Some((source.clone(), times)),
            ..Self::of(self.game.modded(&scripts)?)
        };
        Ok(self.is_mod())
    }

    /// Whether the game's files, or a mod's scripts, are no longer those that were opened.
    pub fn game_has_changed(&self) -> bool {
        let differ = |(source, times): &(Source, FileTimes)| {
            !ScriptFolder::of(source).is_ok_and(|now| now.times == *times)
        };
        self.game.has_changed() || self.scripts.as_ref().is_some_and(differ)
    }

    /// Whether somebody else has changed the translation's folder since it was read.
    pub fn translation_has_changed(&self) -> bool {
        self.workspace.get().is_some_and(Workspace::has_changed)
    }

    /// Takes in whatever has changed on disk, and says whether the game, a mod or the assets have. Texts that have gone
    /// from the translation's files go into its [history](Self::history).
    ///
    /// # Errors
    /// If the game or the settings can no longer be read. They are then kept as they were.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        let has_other_assets = self.workspace.get_mut().map(Workspace::refresh).transpose()?;
        if !self.game_has_changed() {
            return Ok(has_other_assets == Some(true));
        }
        let folder = self.scripts.as_ref().map(|(source, _)| ScriptFolder::of(source));
        let ScriptFolder { scripts, times, .. } = folder.transpose()?.unwrap_or_default();
        let game = if self.game.has_changed() {
            self.game.open_again()?.into()
        } else {
            self.game.clone()
        };
        let game = game.modded(&scripts)?;
        self.workspace.get_mut().map(|workspace| workspace.move_to(game.clone())).transpose()?;
        self.game = game;
        self.scripts = self.scripts.take().map(|(source, _)| (source, times));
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

    /// What is wrong with archives of pictures or sounds. Jobs take one that cannot be opened for absent.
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
