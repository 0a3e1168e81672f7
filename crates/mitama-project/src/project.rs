use crate::Error;
use mitama_files::{Output, Source};
use mitama_game::{Assets, Content, Game, Origin};
use mitama_l10n::{Catalog, Problem, Translation};
use mitama_routes::{Analysis, TargetError, entry_points, nearest};
use mitama_script::Encoding;
use mitama_vm::Program;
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
}

impl Default for Options {
    fn default() -> Self {
        Self { encoding: None, starts: Vec::new(), effort: 1 }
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
    program: OnceLock<Arc<Program>>,
    scenes: OnceLock<Vec<Scene>>,
    assets: OnceLock<Option<Assets>>,
    solver: Mutex<Option<Solver>>,
    translation: OnceLock<Translation<'static>>,
    /// What was wrong with the translation's files.
    pub(crate) problems: Vec<Problem>,
}

impl Project {
    /// Opens a game folder, a `text.arc`, a folder of scripts, one script, or a `Scenario.dat`.
    ///
    /// # Errors
    /// If there is no game, or it cannot be read.
    pub fn open(path: impl AsRef<Path>, options: Options) -> Result<Self, Error> {
        Ok(Self::of(Game::open_as(path, options.encoding)?, options))
    }

    /// Opens the game in a folder, in memory, or in one source laid over another.
    ///
    /// # Errors
    /// If there is no game, or it cannot be read.
    pub fn from_source(source: Source, options: Options) -> Result<Self, Error> {
        Ok(Self::of(Game::from_source(source, options.encoding)?, options))
    }

    fn of(game: Game, options: Options) -> Self {
        Self {
            game,
            options,
            program: OnceLock::new(),
            scenes: OnceLock::new(),
            assets: OnceLock::new(),
            solver: Mutex::new(None),
            translation: OnceLock::new(),
            problems: Vec::new(),
        }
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
        let Some(index) = self.program().script(script) else { return Vec::new() };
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
            Translation::owning(match self.game.content() {
                Content::Scripts(files) => {
                    Catalog::of_scripts(files.iter().map(|file| (file.name.as_str(), &file.script)))
                }
                Content::Scenario(scenario, _) => Catalog::of_scenario(scenario),
            })
        })
    }

    pub(crate) fn translation_mut(&mut self) -> &mut Translation<'static> {
        self.translation();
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

    fn starts(&self) -> Result<Vec<usize>, Error> {
        if !self.options.starts.is_empty() {
            return self.options.starts.iter().map(|name| self.script(name)).collect();
        }
        let mut starts = entry_points(self.program());
        let demo = self.game.demo_script().and_then(|name| self.program().script(name));
        starts.extend(demo.filter(|demo| !starts.contains(demo)));
        Ok(starts)
    }
}
