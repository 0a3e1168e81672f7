use crate::library::Library;
use crate::saves::GlobalSave;
use crate::stamps::Stamps;
use crate::translate::{Shelved, Styled};
use crate::{Error, Settings};
use mitama_files::{Output, Source};
use mitama_game::{Assets, BattleFile, Content, Game, Origin};
use mitama_l10n::{Catalog, Outdated, Problem, Story, Style, Translation};
use mitama_routes::{Analysis, TargetError, entry_points, nearest};
use mitama_script::Encoding;
use mitama_vm::{Machine, Program};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use tssystem::scenario::Scene;

/// How to read a game, and where its players start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The encoding of scripts that have no byte-order mark, if it is not CP932.
    pub encoding: Option<Encoding>,
    /// The scripts that checking, solving and drawing start from. If there are none, they start from
    /// the game's openings and, in Mitama, from every script that no other loads.
    pub starts: Vec<String>,
    /// Multiplies the solver's budget. It is 1 by default.
    pub effort: u16,
    /// Opens a game even if some of its text cannot be read, as if that were absent. See
    /// [`Project::damaged_text`].
    pub salvage: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { encoding: None, starts: Vec::new(), effort: 1, salvage: false }
    }
}

self_cell::self_cell!(
    struct Solver {
        owner: Arc<Program>,
        #[covariant]
        dependent: Analysis,
    }
    impl {Debug}
);

/// A game and its translation. It borrows nothing, and threads can share it.
///
/// Each job prepares only what it needs, and the project keeps that for the next job.
#[derive(Debug)]
pub struct Project {
    pub(crate) game: Game,
    pub(crate) options: Options,
    pub(crate) damage: Vec<mitama_game::Error>,
    program: OnceLock<Arc<Program>>,
    scenes: OnceLock<Vec<Scene>>,
    assets: OnceLock<Option<Assets>>,
    solver: Mutex<Option<Solver>>,
    pub(crate) translation: OnceLock<Translation<'static>>,
    battle: OnceLock<Result<Vec<BattleFile>, mitama_game::Error>>,
    pub(crate) story: OnceLock<Story>,
    /// The id of the first title with each text.
    pub(crate) titles: OnceLock<HashMap<String, String>>,
    /// A translation has been read, or an entry set.
    pub(crate) is_translated: bool,
    pub(crate) settings: Settings,
    /// A style with nothing in it but the settings' map.
    pub(crate) mapping: Style,
    pub(crate) styled: OnceLock<Styled>,
    /// What was wrong with the translation's files.
    pub(crate) problems: Vec<Problem>,
    /// Where the translation was read from.
    pub(crate) shelved: Option<Shelved>,
    pub(crate) outdated: OnceLock<HashMap<String, Outdated>>,
    pub(crate) library: OnceLock<Library>,
    /// The game's files as they were when it was opened.
    pub(crate) stamps: Stamps,
}

impl Project {
    /// Opens a game folder, a `text.arc`, a folder of scripts, one script, or a `Scenario.dat`.
    ///
    /// # Errors
    /// If there is no game, or it cannot be read.
    pub fn open(path: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        Self::of(Game::salvage(path, options.encoding)?, options)
    }

    /// Opens the game in a folder, in memory, or in one source laid over another.
    ///
    /// # Errors
    /// If there is no game, or it cannot be read.
    pub fn from_source(source: Source, options: Options) -> Result<Self, Error> {
        Self::of(Game::salvage_from(source, options.encoding)?, options)
    }

    fn of(
        (game, mut damage): (Game, Vec<mitama_game::Error>),
        options: Options,
    ) -> Result<Self, Error> {
        if !options.salvage && !damage.is_empty() {
            return Err(damage.remove(0).into());
        }
        Ok(Self {
            stamps: Stamps::of_game(&game),
            game,
            damage,
            options,
            program: OnceLock::new(),
            scenes: OnceLock::new(),
            assets: OnceLock::new(),
            solver: Mutex::new(None),
            translation: OnceLock::new(),
            battle: OnceLock::new(),
            story: OnceLock::new(),
            titles: OnceLock::new(),
            is_translated: false,
            settings: Settings::default(),
            mapping: Style::default(),
            styled: OnceLock::new(),
            problems: Vec::new(),
            shelved: None,
            outdated: OnceLock::new(),
            library: OnceLock::new(),
        })
    }

    /// Why parts of the text were left out of a game that was [salvaged](Options::salvage).
    pub fn damaged_text(&self) -> Vec<String> {
        self.damage.iter().map(ToString::to_string).collect()
    }

    /// What was passed over as [litter](mitama_files::is_litter) in looking for scripts.
    pub fn litter(&self) -> &[PathBuf] {
        self.game.litter()
    }

    /// Why archives of pictures or sounds could not be opened. Jobs take them for absent.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn damaged_archives(&self) -> Result<Vec<String>, Error> {
        let damaged = self.assets()?.into_iter().flat_map(Assets::damaged);
        Ok(damaged.map(ToString::to_string).collect())
    }

    /// The lines of a script, or the instructions of a scene, to quote in messages.
    pub fn lines(&self, script: &str) -> Vec<String> {
        self.program().script(script).map(|index| self.lines_of(index)).unwrap_or_default()
    }

    pub(crate) fn lines_of(&self, index: usize) -> Vec<String> {
        match self.game.content() {
            Content::Scripts(files) => files[index].script.text().lines().map(Into::into).collect(),
            Content::Scenario(scenario, _) => {
                let scene = &self.scenes.get_or_init(|| scenario.scenes())[index];
                let instructions =
                    scene.instructions.clone().filter_map(|index| scenario.instruction(index));
                instructions
                    .map(|instruction| mitama_dump::instruction_line(&instruction))
                    .collect()
            }
        }
    }

    /// Tells an output never to replace the files that the game's text came from.
    pub fn protect(&self, output: &Output) {
        // A file in memory has only a name, which some other file on disk may have too.
        let protect = |path: &Path| {
            if path.parent() != Some(Path::new("")) || self.game.folder() == Path::new(".") {
                output.protect(path);
            }
        };
        match self.game.content() {
            Content::Scenario(_, path) => protect(path),
            Content::Scripts(files) => {
                self.game.script_archive().inspect(|archive| protect(archive.path()));
                for file in files {
                    if let Origin::Loose(path) = &file.origin {
                        protect(path);
                    }
                }
            }
        }
    }

    pub(crate) fn program(&self) -> &Arc<Program> {
        self.program.get_or_init(|| Arc::new(self.game.program()))
    }

    pub(crate) fn assets(&self) -> Result<Option<&Assets>, Error> {
        if let Some(assets) = self.assets.get() {
            return Ok(assets.as_ref());
        }
        let assets = self.game.assets()?;
        Ok(self.assets.get_or_init(|| assets).as_ref())
    }

    pub(crate) fn translation(&self) -> &Translation<'static> {
        self.translation.get_or_init(|| {
            let mut catalog = match self.game.content() {
                Content::Scripts(files) => {
                    Catalog::of_scripts(files.iter().map(|file| (file.name.as_str(), &file.script)))
                }
                Content::Scenario(scenario, _) => Catalog::of_scenario(scenario),
            };
            for file in self.battle_files() {
                catalog.add_battle_file(&file.name, &file.bytes, self.game.characters());
            }
            Translation::owning(catalog)
        })
    }

    pub(crate) fn battle(&self) -> &Result<Vec<BattleFile>, mitama_game::Error> {
        self.battle.get_or_init(|| self.game.battle_files())
    }

    pub(crate) fn battle_files(&self) -> &[BattleFile] {
        self.battle().as_deref().unwrap_or_default()
    }

    pub(crate) fn translation_mut(&mut self) -> &mut Translation<'static> {
        self.translation();
        (self.is_translated, self.styled) = (true, OnceLock::new());
        self.translation.get_mut().expect("it was just made")
    }

    /// The index of a script that the user named.
    pub(crate) fn script(&self, name: &str) -> Result<usize, Error> {
        let program = self.program();
        program.script(name).ok_or_else(|| {
            let names = program.scripts().iter().map(|script| script.name.as_str());
            let error = TargetError::NoScript {
                name: name.into(),
                nearest: nearest(name, names).map(Into::into),
            };
            Error::Target { target: name.into(), error }
        })
    }

    /// Runs a job on the analysis, which is made the first time that one needs it.
    pub(crate) fn with_analysis<T>(
        &self,
        job: impl FnOnce(&mut Analysis<'_>) -> T,
    ) -> Result<T, Error> {
        let mut slot = self.solver.lock().unwrap_or_else(PoisonError::into_inner);
        let solver = match &mut *slot {
            Some(solver) => solver,
            empty => {
                let starts = self.starts()?;
                let effort = self.options.effort.into();
                empty.insert(Solver::new(self.program().clone(), |program| {
                    Analysis::with_effort(program, &starts, effort)
                }))
            }
        };
        Ok(solver.with_dependent_mut(|_, analysis| job(analysis)))
    }

    /// The same for a player who has a save. The job gets what turns the start of a route into the
    /// script that the player starts at.
    pub(crate) fn with_analysis_from<T>(
        &self,
        globals: &GlobalSave,
        job: impl FnOnce(&mut Analysis<'_>, &dyn Fn(usize) -> usize) -> T,
    ) -> Result<T, Error> {
        let values = Vec::from_iter(self.saved_values(globals).filter(|&(_, value)| value != 0));
        if values.is_empty() {
            return self.with_analysis(|analysis| job(analysis, &|start| start));
        }
        let (starts, first) = (self.starts()?, self.program().scripts().len());
        let program = self.program().with_preset(&starts, &values);
        let presets = Vec::from_iter(first..program.scripts().len());
        let mut analysis = Analysis::with_effort(&program, &presets, self.options.effort.into());
        Ok(job(&mut analysis, &|start| starts[start - first]))
    }

    /// A machine at the top of a script, with the `g_` variables of a save.
    pub(crate) fn machine(&self, script: usize, globals: &GlobalSave) -> Machine<'_> {
        self.with_globals(Machine::new(self.program(), script), globals)
    }

    pub(crate) fn with_globals<'p>(
        &self,
        mut machine: Machine<'p>,
        globals: &GlobalSave,
    ) -> Machine<'p> {
        for (variable, value) in self.saved_values(globals) {
            machine.variables_mut()[variable] = value;
        }
        machine
    }

    pub(crate) fn saved_values(&self, globals: &GlobalSave) -> impl Iterator<Item = (usize, i32)> {
        let variables = self.program().variables().iter().enumerate();
        let kept = variables.filter(|&(variable, _)| self.program().is_global(variable));
        kept.filter_map(|(variable, name)| Some((variable, globals.get(name)?)))
    }

    pub(crate) fn starts(&self) -> Result<Vec<usize>, Error> {
        if !self.options.starts.is_empty() {
            return self.options.starts.iter().map(|name| self.script(name)).collect();
        }
        let mut starts = entry_points(self.program());
        let demo = self.game.demo_script().and_then(|name| self.program().script(name));
        starts.extend(demo.filter(|demo| !starts.contains(demo)));
        Ok(starts)
    }
}
