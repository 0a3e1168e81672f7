//! What a team's folder held when it was read, and what is worked out from that.

use super::assets::EditedAssets;
use super::folder::{Contents, assets_in, stem_of};
use super::journal::{self, Journal};
use super::settings::Settings;
use super::style::Styled;
use crate::Code;
use crate::error::Error;
use crate::file_times::{FileTimes, files_below};
use crate::game::Game;
use mitama_files::{Source, extension};
use mitama_l10n::{
    Glossary, History, Id, Missing, Outdated, Overtaken, Problem, Style, Terms, Translation,
};
use mitama_script::Encoding;
use spellbook::Dictionary;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub(crate) struct Workspace {
    pub game: Arc<Game>,
    /// Where it is read from, and the settings that override those there.
    pub(super) origin: Option<(Source, Settings)>,
    /// Who saves, if that is not the author of the game's options.
    pub author: Option<String>,
    pub readings: u64,
    pub(super) journal: Journal,
    pub(super) reading: Reading,
    pub(super) derived: Derived,
    /// Converting them is slow, so they last until their own files or the game change.
    pub(super) assets: OnceLock<Arc<EditedAssets>>,
}

/// The folder at one moment.
#[derive(Debug)]
pub(super) struct Reading {
    pub times: FileTimes,
    pub asset_times: FileTimes,
    pub contents: Contents,
    /// A style with nothing in it but the settings' map.
    pub mapping: Style,
    pub history: History,
    pub translation: Translation,
    pub are_reviews_noted: bool,
    /// It is read when a job first needs it.
    pub dictionary: OnceLock<Result<Dictionary, String>>,
}

/// Each part is made when a job first needs it, and all are dropped when the reading changes.
#[derive(Debug, Default)]
pub(super) struct Derived {
    pub styled: OnceLock<Styled>,
    with_drafts: OnceLock<Translation>,
    problems: OnceLock<Vec<Problem>>,
    /// Indices of the problems.
    problems_by_id: OnceLock<HashMap<Id, Vec<usize>>>,
    missing: OnceLock<Vec<Missing>>,
    outdated: OnceLock<HashMap<Id, Outdated>>,
    overtaken: OnceLock<Overtaken>,
    pub glossary: OnceLock<Glossary>,
    pub terms: OnceLock<Terms>,
}

impl Reading {
    fn empty(game: &Game) -> Self {
        let (times, asset_times, contents, mapping, history, dictionary) = Default::default();
        Self {
            times,
            asset_times,
            contents,
            mapping,
            history,
            dictionary,
            are_reviews_noted: false,
            translation: Translation::new(game.catalog()),
        }
    }

    /// Reads all but the settings' map. `earlier` spares parsing the files that have not changed.
    pub fn of(
        game: &Game,
        source: &Source,
        given: Settings,
        earlier: &Translation,
    ) -> Result<Self, Error> {
        // The times come first, so that a change during the reading shows afterwards.
        let times = times_of(source);
        let mut contents = Contents::list(game, source, given)?;
        let times = times.with(contents.settings.named_files());
        let asset_times = asset_times(source, &contents.settings);
        let history = source
            .home()
            .map(|home| journal::read(home, &mut contents.problems))
            .unwrap_or_default();
        let translation = history.translation(game.catalog(), contents.load(), earlier);
        Ok(Self { times, asset_times, contents, history, translation, ..Self::empty(game) })
    }

    pub fn with_map(mut self) -> Result<Self, Error> {
        if let Some(path) = &self.contents.settings.map {
            let outcome = self.mapping.set_map(&mitama_files::read(path)?);
            outcome.map_err(|error| Error::Settings {
                path: path.clone(),
                message: error.to_string(),
            })?;
        }
        Ok(self)
    }
}

fn times_of(source: &Source) -> FileTimes {
    FileTimes::of_source(source).with(source.home().into_iter().flat_map(journal::files))
}

fn asset_times(source: &Source, settings: &Settings) -> FileTimes {
    FileTimes::default()
        .with(assets_in(source, settings).iter().flat_map(|folder| files_below(folder)))
}

impl Workspace {
    pub fn empty(game: Arc<Game>) -> Self {
        let (origin, author, readings, journal, derived, assets) = Default::default();
        Self {
            reading: Reading::empty(&game),
            game,
            origin,
            author,
            readings,
            journal,
            derived,
            assets,
        }
    }

    pub fn read(game: Arc<Game>, source: &Source, given: Settings) -> Result<Self, Error> {
        let workspace = Self::read_without_map(game, source, given)?;
        Ok(Self { reading: workspace.reading.with_map()?, ..workspace })
    }

    /// Enough for a merge, which needs none of the files that the settings name.
    pub fn read_without_map(
        game: Arc<Game>,
        source: &Source,
        given: Settings,
    ) -> Result<Self, Error> {
        let empty = Self { origin: Some((source.clone(), given.clone())), ..Self::empty(game) };
        // A save that is under way has changed only some files. A read-only folder has none.
        let _lock = empty.lock().ok();
        Ok(Self { reading: Reading::of(&empty.game, source, given, empty.translation())?, ..empty })
    }

    /// What was passed over as litter.
    pub fn litter(&self) -> &[PathBuf] {
        &self.reading.contents.litter
    }

    pub fn has_changed(&self) -> bool {
        self.differs_from(&self.reading)
    }

    pub(super) fn differs_from(&self, reading: &Reading) -> bool {
        let settings = &reading.contents.settings;
        self.origin.as_ref().is_some_and(|(source, _)| {
            times_of(source).with(settings.named_files()) != reading.times
                || asset_times(source, settings) != reading.asset_times
        })
    }

    /// Its folder on disk.
    pub(super) fn home(&self) -> Option<&Path> {
        self.origin.as_ref()?.0.home().filter(|home| home.is_dir())
    }

    pub fn has_translation_files(&self) -> bool {
        !self.reading.contents.files.is_empty()
    }

    pub fn has_scripts_folder(&self) -> bool {
        self.reading.contents.scripts.is_some()
    }

    pub fn translation(&self) -> &Translation {
        &self.reading.translation
    }

    /// The translation as it goes into the game.
    pub fn shipped(&self) -> &Translation {
        match self.settings().drafts {
            Some(true) => self.derived.with_drafts.get_or_init(|| self.translation().with_drafts()),
            _ => self.translation(),
        }
    }

    pub fn history(&self) -> &History {
        &self.reading.history
    }

    pub fn settings(&self) -> &Settings {
        &self.reading.contents.settings
    }

    /// The style for previews. After saves, its character table may differ from a patch's.
    pub fn styled(&self) -> &Styled {
        self.derived.styled.get_or_init(|| self.exact_style())
    }

    pub fn exact_style(&self) -> Styled {
        Styled::new(&self.game, self.settings(), &self.reading.mapping, self.shipped())
    }

    pub fn missing(&self) -> &[Missing] {
        self.derived.missing.get_or_init(|| self.history().missing(self.translation()))
    }

    pub fn overtaken(&self) -> &Overtaken {
        self.derived.overtaken.get_or_init(|| self.history().overtaken(self.translation()))
    }

    /// The translation of an earlier wording of an entry that has no firm one.
    pub fn outdated(&self, id: &Id) -> Option<&Outdated> {
        let outdated = self.derived.outdated.get_or_init(|| self.translation().outdated());
        outdated.get(id).filter(|_| self.translation().get(id).is_none())
    }

    pub(super) fn assets_folder(&self) -> Option<PathBuf> {
        assets_in(&self.origin.as_ref()?.0, self.settings())
    }

    pub fn edited_assets(&self) -> &EditedAssets {
        let read = |folder: PathBuf| EditedAssets::read(&self.game, &folder);
        self.assets.get_or_init(|| self.assets_folder().map(read).unwrap_or_default().into())
    }

    pub fn without_text(&self) -> Self {
        self.edited_assets();
        Self { assets: self.assets.clone(), ..Self::empty(self.game.clone()) }
    }

    /// What is wrong with the folder and its files.
    pub fn problems(&self) -> &[Problem] {
        self.derived.problems.get_or_init(|| {
            let unwritten = (!self.journal.pending.is_empty()).then(|| {
                Problem::warning(
                    Code::NotSaved,
                    journal::FOLDER,
                    "the history cannot be written to for now",
                )
            });
            let mut problems = self.translation().problems();
            problems.extend(self.reading.contents.problems.iter().cloned().chain(unwritten));
            problems.extend(self.patched_game());
            problems.extend(
                self.game.redirected_demo().into_iter().chain(self.game.overlays_warning()),
            );
            problems.extend(self.missing().iter().map(Missing::problem));
            problems.extend(self.overtaken().problems(self.translation()));
            problems
        })
    }

    pub fn problems_of(&self, id: &Id) -> impl Iterator<Item = &Problem> {
        let by_id = self.derived.problems_by_id.get_or_init(|| {
            let mut by_id = HashMap::<Id, Vec<usize>>::new();
            // The id of a stale row may have passed to an equal line.
            let problems = self
                .problems()
                .iter()
                .enumerate()
                .filter(|(_, problem)| problem.code != Code::Stale);
            for (index, problem) in problems {
                problem.id.as_ref().inspect(|&id| by_id.entry(id.clone()).or_default().push(index));
            }
            by_id
        });
        by_id.get(id).into_iter().flatten().map(|&index| &self.problems()[index])
    }

    /// The problems of the game and of the files, with their common cause where there is one.
    pub fn all_problems(&self) -> Vec<Problem> {
        let problems = self.game.problems().into_iter().chain(self.problems().iter().cloned());
        problems.chain(self.missing_battle()).chain(self.common_cause()).collect()
    }

    fn missing_battle(&self) -> Option<Problem> {
        let is_battle = |problem: &&Problem| {
            let stem = Some(stem_of(problem.file.as_ref()));
            problem.code == Code::Stale
                && stem.is_some_and(|stem| matches!(&*extension(stem), "pty" | "chr"))
        };
        self.problems().iter().find(is_battle).filter(|_| self.game.battle_files().is_empty()).map(
            |_| {
                let message =
                    "it is read only when the game is given as a folder that has battle.arc";
                Problem::warning(Code::NotRead, "the battle text", message)
            },
        )
    }

    pub(super) fn common_cause(&self) -> Option<Problem> {
        let encoding = self.game.options.encoding.filter(|&encoding| encoding != Encoding::CP932);
        match (self.translation().review(), encoding) {
            (Some(cause), Some(encoding)) if cause.code == Code::AllStale => {
                let message = format!(
                    "read as {encoding}, it has hardly any of the translation's entries: the encoding \
                     must be the one that they were exported with"
                );
                Some(Problem::error(Code::WrongEncoding, cause.at.place, message))
            }
            (cause, _) => cause,
        }
    }
}
