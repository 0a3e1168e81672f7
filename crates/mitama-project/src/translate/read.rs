//! Reads a folder of translation files.

use super::settings::{self, Settings};
use crate::stamps::Stamps;
use crate::{Error, Project};
use mitama_cp932::Scheme;
use mitama_files::{File, Listing, Source, children, extension, resolve, safe_name};
use mitama_game::{Content, ScriptFile};
use mitama_l10n::{Format, Problem, Style, Translation};
use mitama_script::{DiagnosticKind, Encoding};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Files that hold no translation of their own: Poedit's compiled copies, notes, and settings.
const NO_WORK: [&str; 3] = ["mo", "md", "toml"];

/// What people keep translations in, besides the formats that are read.
const OTHER_WORK: [&str; 10] =
    ["ods", "xls", "xlsm", "xlsb", "csv", "tsv", "pot", "xliff", "xlf", "numbers"];

/// How many files are held in memory to be parsed at once.
const FILES_AT_ONCE: usize = 32;

/// A translation's folder, whose files are found but not yet read.
#[derive(Default)]
pub(super) struct Reading {
    pub settings: Settings,
    files: Vec<(File, Format)>,
    problems: Vec<Problem>,
    pub litter: Vec<PathBuf>,
}

/// Where a translation came from, to be saved into and read again.
#[derive(Clone, Debug)]
pub(crate) struct Shelved {
    pub source: Source,
    /// The settings that the caller gave.
    pub given: Settings,
    pub stamps: Stamps,
}

impl Project {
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
        let (stamps, given) = (Stamps::of_source(source), settings.clone());
        let reading = Reading::open(source, settings)?;
        let mut mapping = Style::default();
        if let Some(path) = &reading.settings.map {
            let bad = |error: mitama_l10n::BadMap| Error::Settings {
                path: path.clone(),
                message: error.to_string(),
            };
            mapping.set_map(&mitama_files::read(path)?).map_err(bad)?;
        }
        if let Some(earlier) = self.translation.take() {
            self.translation = earlier.emptied().into();
        }
        let problems = reading.read_into(self.translation_mut());
        let Reading { settings, litter, .. } = reading;
        self.shelved =
            Some(Shelved { source: source.clone(), given, stamps: stamps.with(&settings) });
        self.settings = settings;
        self.mapping = mapping;
        self.problems = problems;
        self.outdated.take();
        self.library.take();
        Ok(litter)
    }

    /// What keeps the translation's files from being read whole.
    pub fn reading_errors(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.is_error)
    }

    /// The problems of the files, with their common cause where there is one.
    pub(super) fn reading_problems(&self) -> Vec<Problem> {
        let cause = self.common_cause(self.translation());
        let problems = self.game_problems().into_iter().chain(self.problems.clone());
        problems.chain(self.missing_battle()).chain(cause).collect()
    }

    fn missing_battle(&self) -> Option<Problem> {
        let is_battle = |problem: &&Problem| {
            let script = problem.file.as_deref().map(|file| script_of(file.as_ref()));
            problem.code == "stale"
                && script
                    .is_some_and(|script| matches!(&*extension(Path::new(&script)), "pty" | "chr"))
        };
        self.problems.iter().find(is_battle).filter(|_| self.battle_files().is_empty()).map(|_| {
            let message = "it is read only when the game is given as a folder that has battle.arc";
            Problem::warning("not-read", "the battle text", message)
        })
    }

    pub(super) fn common_cause(&self, translation: &Translation<'_>) -> Option<Problem> {
        let encoding = self.options.encoding.filter(|&encoding| encoding != Encoding::CP932);
        match (translation.review(), encoding) {
            (Some(cause), Some(encoding)) if cause.code == "all-stale" => {
                let message = format!(
                    "read as {encoding}, it has hardly any of the translation's entries: the encoding \
                     must be the one that they were exported with"
                );
                Some(Problem::error("wrong-encoding", cause.place, message))
            }
            (cause, _) => cause,
        }
    }

    /// A script that is not read as its author meant gives a translator garbled entries.
    pub(super) fn game_problems(&self) -> Vec<Problem> {
        let Content::Scripts(files) = self.game.content() else { return Vec::new() };
        let first_sign = |file: &ScriptFile| {
            let found = file.script.diagnostics().iter().find(|diagnostic| {
                matches!(diagnostic.kind, DiagnosticKind::InvalidBytes | DiagnosticKind::LineEnds)
            })?;
            let place = format!("{}:{}", file.name, found.line);
            Some(Problem::warning(found.kind.code(), place, &found.message))
        };
        let battle = self.battle().as_ref().err().map(|error| {
            Problem::warning(
                "not-read",
                "the battle text",
                format!("it is left out, since {error}"),
            )
        });
        files.iter().filter_map(first_sign).chain(battle).collect()
    }
}

impl Reading {
    pub fn open(source: &Source, settings: Settings) -> Result<Self, Error> {
        let place = source.home().unwrap_or(Path::new("the translation"));
        let refusal =
            |message| Problem::error("no-translation", place.display().to_string(), message);
        if source.home().is_some_and(Path::is_file) {
            let problems =
                vec![refusal("expected the folder that holds the translation, not a file")];
            return Ok(Self { problems, ..Self::default() });
        }
        let listing = source.list()?;
        let (settings, others) = settings_and_their_files(&listing, settings)?;
        let is_other = |path: &Path| !others.is_empty() && others.contains(&resolve(path));
        let not_read = |path: &Path, rule: &str| {
            Problem::warning(
                "not-read",
                path.display().to_string(),
                format!("this is not read, as {rule}"),
            )
        };

        let (mut files, mut problems) = (Vec::new(), Vec::new());
        for file in listing.iter().filter(|file| !file.disk_path().is_some_and(is_other)) {
            let extension = extension(file.path());
            if let Some(format) = Format::from_extension(&extension) {
                files.push((file.clone(), format));
            } else if file.name().to_lowercase().starts_with(settings::FILE_NAME)
                && extension != "toml"
            {
                problems.push(not_read(file.path(), "its name must be just `mitama.toml`"));
            } else if !NO_WORK.contains(&extension.as_str()) {
                problems.push(not_read(
                    file.path(),
                    "only .json, .po and .xlsx files are; save it as one of those",
                ));
            }
        }
        for folder in
            listing.folders().iter().filter(|folder| !is_other(folder) && may_hold_work(folder))
        {
            problems
                .push(not_read(folder, "only the files directly in the translation's folder are"));
        }
        problems
            .extend(files.is_empty().then(|| refusal("there is no .json, .po or .xlsx file here")));
        Ok(Self { settings, files, problems, litter: listing.litter().into() })
    }

    /// Gives all that is wrong with the folder and its files.
    pub fn read_into(&self, translation: &mut Translation<'_>) -> Vec<Problem> {
        let mut problems = Vec::new();
        // A workbook may take all the memory that there is, so it is parsed alone.
        let are_text =
            |a: &(File, Format), b: &(File, Format)| a.1 != Format::Xlsx && b.1 != Format::Xlsx;
        for files in self.files.chunk_by(are_text).flat_map(|run| run.chunks(FILES_AT_ONCE)) {
            let mut loaded = Vec::new();
            for (file, format) in files {
                match file.read() {
                    Ok(bytes) => loaded.push((
                        file.path().display().to_string(),
                        script_of(file.path()),
                        *format,
                        bytes,
                    )),
                    Err(error) => problems.push(Problem::error(
                        "unreadable",
                        "cannot read",
                        error.to_string(),
                    )),
                }
            }
            let parsed = loaded
                .par_iter()
                .map(|(label, stem, format, bytes)| translation.parse(label, stem, *format, bytes));
            for file in parsed.collect::<Vec<_>>() {
                problems.extend(translation.take_in(file));
            }
        }
        problems.extend(self.problems.clone());
        problems
    }
}

/// The settings in force, and the paths of what is known to be no translation.
fn settings_and_their_files(
    listing: &Listing,
    flags: Settings,
) -> Result<(Settings, Vec<PathBuf>), Error> {
    let file = listing.get(settings::FILE_NAME);
    let stored = file.map(Settings::read).transpose()?.unwrap_or_default();
    let tables = [Scheme::Substitute, Scheme::Tunnel]
        .map(|scheme| listing.get(scheme.file_name()).map(File::path));
    let named = [&flags.map, &flags.assets, &stored.map, &stored.assets].map(Option::as_deref);
    let others = named.into_iter().chain(tables).flatten().map(resolve).collect();
    Ok((flags.over(stored), others))
}

/// The script that a file is named after.
pub(crate) fn script_of(path: &Path) -> String {
    let stem =
        mitama_cp932::names::respell(&path.file_stem().unwrap_or_default().to_string_lossy());
    safe_name::unescape(&stem).map_or(stem, |name| mitama_cp932::decode(&name).into())
}

/// A link to nowhere is listed with the folders, and has a file's name.
fn may_hold_work(folder: &Path) -> bool {
    let is_work = |path: &Path| {
        let extension = extension(path);
        Format::from_extension(&extension).is_some() || OTHER_WORK.contains(&extension.as_str())
    };
    let inside = children(folder).map(|found| found.content).unwrap_or_default();
    is_work(folder)
        || inside
            .iter()
            .any(|path| is_work(path) || !path.is_symlink() && path.is_dir() && may_hold_work(path))
}
