//! A game as it was opened. It never changes, so what is worked out from it is worked out once.

use crate::Code;
use crate::engine::{self, Engine};
use crate::error::Error;
use crate::file_times::FileTimes;
use crate::itinerary::Itinerary;
use crate::mods::Differences;
use crate::options::Options;
use crate::scene::Numbered;
use crate::story::story;
use mitama_cp932::Census;
use mitama_files::{File, Output, Source};
use mitama_game::{Assets, BattleFile};
use mitama_l10n::{Catalog, Entry, EntryKind, Id, Problem, Story, TextBox};
use mitama_routes::{Analysis, Cover, Report, TargetError, entry_points, nearest};
use mitama_script::Encoding;
use mitama_vm::{Machine, Program};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use tssystem::save::GlobalSave;

self_cell::self_cell!(
    struct Solver {
        owner: Arc<Program>,
        #[covariant]
        dependent: Analysis,
    }
    impl {Debug}
);

/// What a game is opened from.
#[derive(Clone, Debug)]
pub(crate) enum Location {
    Path(PathBuf),
    Source(Source),
}

#[derive(Debug)]
pub(crate) struct Game {
    pub files: mitama_game::Game,
    pub engine: Box<dyn Engine>,
    pub options: Options,
    pub damage: Arc<[mitama_game::Error]>,
    /// The game that this is a mod of.
    pub original: Option<Arc<Game>>,
    /// Its statements may move, as a mod's do, so [marks](crate::Mark) know them by their words.
    pub is_marked_by_text: bool,
    location: Location,
    times: FileTimes,
    derived: Derived,
}

/// Each part is made when a job first needs it.
#[derive(Debug, Default)]
struct Derived {
    program: OnceLock<Arc<Program>>,
    assets: OnceLock<Assets>,
    solver: Mutex<Option<Solver>>,
    battle: OnceLock<Result<Vec<BattleFile>, mitama_game::Error>>,
    catalog: OnceLock<Catalog>,
    story: OnceLock<Story>,
    text_box: OnceLock<TextBox>,
    census: OnceLock<Census>,
    /// Those to every ending, and those through every message.
    itineraries: [OnceLock<Vec<Itinerary>>; 2],
    /// The id of the first title with each text.
    titles: OnceLock<HashMap<String, Id>>,
    numbers_by_text: OnceLock<HashMap<usize, Numbered>>,
    differences: OnceLock<Differences>,
    report: OnceLock<Report>,
}

/// Its files.
impl Game {
    pub fn open(location: Location, options: Options) -> Result<Self, Error> {
        let (files, mut damage) = match &location {
            Location::Path(path) => mitama_game::Game::salvage(path, options.encoding)?,
            Location::Source(source) => {
                mitama_game::Game::salvage_from(source.clone(), options.encoding)?
            }
        };
        if !options.salvage && !damage.is_empty() {
            return Err(damage.remove(0).into());
        }
        let engine = engine::of(&files);
        Ok(Self {
            times: times_of(&files, &*engine),
            engine,
            files,
            options,
            damage: damage.into(),
            original: None,
            is_marked_by_text: false,
            location,
            derived: Derived::default(),
        })
    }

    /// This game, or the one that it is a mod of, with these scripts laid over it.
    pub fn modded(self: &Arc<Self>, scripts: &[File]) -> Result<Arc<Self>, Error> {
        let original = self.original.as_ref().unwrap_or(self);
        let Some(files) = original.engine.modded(&original.files, scripts, self.encoding())? else {
            return Ok(original.clone());
        };
        Ok(Arc::new(Self {
            engine: engine::of(&files),
            files,
            options: original.options.clone(),
            damage: original.damage.clone(),
            original: Some(original.clone()),
            is_marked_by_text: true,
            location: original.location.clone(),
            times: original.times.clone(),
            derived: Derived::default(),
        }))
    }

    /// That of its text files, unless one has a byte-order mark.
    pub fn encoding(&self) -> Encoding {
        self.options.encoding.unwrap_or(Encoding::CP932)
    }

    pub fn differences(&self) -> &Differences {
        self.derived.differences.get_or_init(|| Differences::of(self))
    }

    pub fn has_changed(&self) -> bool {
        times_of(&self.files, &*self.engine) != self.times
    }

    /// Without any mod.
    pub fn open_again(&self) -> Result<Self, Error> {
        Self::open(self.location.clone(), self.options.clone())
    }

    /// Tells an output never to replace the files that the game's text came from.
    pub fn protect(&self, output: &Output) {
        // A file in memory has only a name, which some other file on disk may have too.
        let protect = |path: &Path| {
            if path.parent() != Some(Path::new("")) || self.files.folder() == Path::new(".") {
                output.protect(path);
            }
        };
        self.files.script_archive().inspect(|archive| protect(archive.path()));
        self.engine.loose_files().iter().for_each(|path| protect(path));
    }

    pub fn program(&self) -> &Arc<Program> {
        self.derived.program.get_or_init(|| Arc::new(self.files.program()))
    }

    pub fn assets(&self) -> Result<&Assets, Error> {
        if let Some(assets) = self.derived.assets.get() {
            return Ok(assets);
        }
        let assets = self.files.assets(&[])?;
        Ok(self.derived.assets.get_or_init(|| assets))
    }

    pub fn damaged_archives(&self) -> Result<Vec<String>, Error> {
        Ok(self.assets()?.damaged().iter().map(ToString::to_string).collect())
    }

    fn battle(&self) -> &Result<Vec<BattleFile>, mitama_game::Error> {
        self.derived.battle.get_or_init(|| self.files.battle_files())
    }

    pub fn battle_files(&self) -> &[BattleFile] {
        self.battle().as_deref().unwrap_or_default()
    }
}

/// Its text.
impl Game {
    pub fn catalog(&self) -> &Catalog {
        self.derived.catalog.get_or_init(|| {
            let mut catalog = self.engine.catalog();
            for file in self.battle_files() {
                catalog.add_battle_file(&file.name, &file.bytes, self.files.characters());
            }
            catalog
        })
    }

    pub fn story(&self) -> &Story {
        let catalog = self.catalog();
        self.derived
            .story
            .get_or_init(|| story(self.program(), &self.starts().unwrap_or_default(), catalog))
    }

    /// In story order, with the files of battle text last.
    pub fn scripts(&self) -> Vec<&str> {
        let told = self.story().scripts.iter();
        let others = self.program().scripts().iter().map(|script| &script.name);
        let battle = self.battle_files().iter().map(|file| &file.name);
        let mut met = HashSet::new();
        told.chain(others)
            .chain(battle)
            .map(String::as_str)
            .filter(|name| met.insert(*name))
            .collect()
    }

    /// The Mitama script that an entry is a statement of.
    pub fn syntax_of(&self, entry: &Entry) -> Option<&mitama_script::Script> {
        let is_in_script = !matches!(entry.kind, EntryKind::Battle | EntryKind::Name);
        self.engine.syntax(self.program().script(&entry.script).filter(|_| is_in_script)?)
    }

    /// The box that the game's own pages show.
    pub fn text_box(&self) -> TextBox {
        *self.derived.text_box.get_or_init(|| self.catalog().measure())
    }

    pub fn title_id(&self, text: &str) -> Option<Id> {
        let titles = self.derived.titles.get_or_init(|| {
            let from_the_end = self.catalog().entries().iter().rev();
            let titles = from_the_end.filter(|entry| entry.kind == EntryKind::Title);
            titles.map(|entry| (entry.source.clone(), entry.id.clone())).collect()
        });
        titles.get(text).cloned()
    }

    /// The characters that the game itself uses.
    pub fn census(&self) -> &Census {
        self.derived.census.get_or_init(|| {
            let mut census = Census::default();
            self.engine.take_census(&mut census);
            self.battle_files().iter().for_each(|file| census.add_game(&file.bytes));
            census
        })
    }

    /// A script that is not read as its author meant gives a translator garbled entries.
    pub fn problems(&self) -> Vec<Problem> {
        let battle = self.battle().as_ref().err().map(|error| {
            Problem::warning(
                Code::NotRead,
                "the battle text",
                format!("it is left out, since {error}"),
            )
        });
        self.engine.problems().into_iter().chain(battle).collect()
    }
}

/// Its routes.
impl Game {
    /// The index of a script that the user named.
    pub fn script(&self, name: &str) -> Result<usize, Error> {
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
    pub fn with_analysis<T>(&self, job: impl FnOnce(&mut Analysis<'_>) -> T) -> Result<T, Error> {
        let mut slot = self.derived.solver.lock().unwrap_or_else(PoisonError::into_inner);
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
    pub fn with_analysis_from<T>(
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

    pub fn itineraries(&self, cover: Cover) -> Result<&[Itinerary], Error> {
        let slot = &self.derived.itineraries[usize::from(cover == Cover::Messages)];
        if let Some(known) = slot.get() {
            return Ok(known);
        }
        let planned = self.plan_itineraries(cover)?;
        Ok(slot.get_or_init(|| planned))
    }

    /// What checking it with its own assets finds.
    pub fn report(&self) -> Result<&Report, Error> {
        if let Some(known) = self.derived.report.get() {
            return Ok(known);
        }
        let report = self.check(self.assets()?)?;
        Ok(self.derived.report.get_or_init(|| report))
    }

    /// A machine at the top of a script, with the `g_` variables of a save.
    pub fn machine(&self, script: usize, globals: &GlobalSave) -> Machine<'_> {
        self.with_globals(Machine::new(self.program(), script), globals)
    }

    pub fn with_globals<'p>(&self, mut machine: Machine<'p>, globals: &GlobalSave) -> Machine<'p> {
        for (variable, value) in self.saved_values(globals) {
            machine.variables_mut()[variable] = value;
        }
        machine
    }

    pub fn numbers_by_text(&self) -> &HashMap<usize, Numbered> {
        self.derived.numbers_by_text.get_or_init(|| crate::scene::numbers_by_text(self.program()))
    }

    /// Whether one play-through can leave something to the next.
    pub fn has_globals(&self) -> bool {
        (0..self.program().variables().len()).any(|variable| self.program().is_global(variable))
    }

    pub fn saved_values(&self, globals: &GlobalSave) -> impl Iterator<Item = (usize, i32)> {
        let variables = self.program().variables().iter().enumerate();
        let kept = variables.filter(|&(variable, _)| self.program().is_global(variable));
        kept.filter_map(|(variable, name)| Some((variable, globals.get(name)?)))
    }

    pub fn starts(&self) -> Result<Vec<usize>, Error> {
        if !self.options.starts.is_empty() {
            return self.options.starts.iter().map(|name| self.script(name)).collect();
        }
        // A script that a mod has cut off, or never loads, is no new way into the game.
        if let Some(original) = &self.original {
            let (program, scripts) = (self.program(), original.program().scripts());
            let known = original
                .starts()?
                .into_iter()
                .filter_map(|start| program.script(&scripts[start].name));
            let mut starts = program.openings();
            starts.extend(Vec::from_iter(
                known.filter(|start| program.dialect().loads_scripts && !starts.contains(start)),
            ));
            return Ok(starts);
        }
        let mut starts = entry_points(self.program());
        let demo = self.files.demo_script().and_then(|name| self.program().script(name));
        starts.extend(demo.filter(|demo| !starts.contains(demo)));
        Ok(starts)
    }
}

fn times_of(game: &mitama_game::Game, engine: &dyn Engine) -> FileTimes {
    let (times, files) = (FileTimes::of_source(game.source()), engine.loose_files());
    let folders = BTreeSet::from_iter(files.iter().filter_map(|path| path.parent()));
    let listings = folders.into_iter().map(|folder| Source::folder(folder).list());
    listings
        .flatten()
        .fold(times, |times, listing| times.with(listing.iter().map(|file| file.path().into())))
}
