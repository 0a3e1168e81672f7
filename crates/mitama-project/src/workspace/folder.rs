//! Finds and reads the files in a team's folder.

use super::assets;
use super::settings::{self, Settings};
use crate::Code;
use crate::error::Error;
use crate::game::Game;
use crate::mods::ScriptFolder;
use mitama_cp932::Scheme;
use mitama_files::{File, Listing, Source, children, extension, resolve, safe_name};
use mitama_l10n::{Format, Glossary, Problem, TranslationFile};
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// Files that hold no translation of their own: Poedit's compiled copies, notes and dictionaries.
const NO_WORK: [&str; 4] = ["mo", "md", "dic", "aff"];

/// The words that a team has added to its dictionary, one to a line.
pub(crate) const WORDS: &str = "words.txt";

/// The pictures whose text needs translating, one to a line.
pub(crate) const PICTURES: &str = "pictures.txt";

/// The team's guide to style, which a language model is given.
pub(crate) const GUIDE: &str = "style.md";

/// What people keep translations in, besides the formats that are read.
const OTHER_WORK: [&str; 10] =
    ["ods", "xls", "xlsm", "xlsb", "csv", "tsv", "pot", "xliff", "xlf", "numbers"];

/// The most that the translation's files may take on disk. A whole game's take about 20 MiB.
const MAX_BYTES: u64 = 384 << 20;

/// What a team's folder holds.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    pub settings: Settings,
    pub files: Vec<(File, Format)>,
    pub glossary: Option<Loaded>,
    pub words: Option<Loaded>,
    pub pictures: Option<Loaded>,
    pub guide: Option<Loaded>,
    pub scripts: Option<PathBuf>,
    pub problems: Vec<Problem>,
    pub litter: Vec<PathBuf>,
}

/// A small file as it was read.
#[derive(Debug)]
pub(crate) struct Loaded {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

impl Contents {
    /// `given` overrides the folder's settings.
    pub fn list(game: &Game, source: &Source, given: Settings) -> Result<Self, Error> {
        let place = source.home().unwrap_or(Path::new("the translation"));
        let refusal = |code, message: &str| Problem::error(code, label(place), message);
        if source.home().is_some_and(Path::is_file) {
            let refusal = refusal(
                Code::NoTranslation,
                "expected the folder that holds the translation, not a file",
            );
            return Ok(Self { problems: vec![refusal], ..Self::default() });
        }
        let listing = source.list()?;
        let (settings, others) = settings_and_their_files(&listing, given)?;
        let is_other = |path: &Path| !others.is_empty() && others.contains(&resolve(path));
        let not_read = |path: &Path, rule: &str| {
            Problem::warning(Code::NotRead, label(path), format!("this is not read, as {rule}"))
        };

        let (mut files, mut problems) = (Vec::new(), Vec::new());
        for file in listing.iter().filter(|file| !file.disk_path().is_some_and(is_other)) {
            match Format::from_extension(&extension(file.path())) {
                Some(format) => files.push((file.clone(), format)),
                None => problems.extend(why_not_read(file).map(|rule| not_read(file.path(), rule))),
            }
        }
        let scripts = ScriptFolder::path_in(&listing);
        let passed_over = ScriptFolder::within(&listing)?.passed_over_by(game);
        problems.extend(passed_over.iter().map(|(path, rule)| not_read(path, rule)));
        let is_unread = |folder: &&PathBuf| {
            scripts != Some(folder) && !is_other(folder) && may_hold_work(folder)
        };
        for folder in listing.folders().iter().filter(is_unread) {
            problems
                .push(not_read(folder, "only the files directly in the translation's folder are"));
        }
        let has_other_work = scripts.is_some() || assets_in(source, &settings).is_some();
        problems
            .extend((files.is_empty() && !has_other_work).then(|| {
                refusal(Code::NoTranslation, "there is no .json, .po or .xlsx file here")
            }));

        let sizes = files.iter().filter_map(|(file, _)| file.disk_path()?.metadata().ok());
        if sizes.map(|about| about.len()).sum::<u64>() > MAX_BYTES {
            files.clear();
            let message = format!(
                "its files are over the limit of {} MiB for a translation",
                MAX_BYTES >> 20
            );
            problems.push(refusal(Code::Unreadable, &message));
        }
        let [glossary, words, pictures, guide] =
            [Glossary::FILE_NAME, WORDS, PICTURES, GUIDE].map(|name| {
                let file = listing.get(name)?;
                let unread = |error: mitama_files::Error| {
                    problems.push(not_read(file.path(), &error.to_string()))
                };
                Some(Loaded { path: file.path().into(), bytes: file.read().map_err(unread).ok()? })
            });
        Ok(Self {
            settings,
            files,
            glossary,
            words,
            pictures,
            guide,
            scripts: scripts.map(Into::into),
            problems,
            litter: listing.litter().into(),
        })
    }

    /// A file that cannot be read becomes a problem.
    pub fn load(&mut self) -> Vec<TranslationFile> {
        let load = |(file, format): &(File, Format)| {
            Ok(TranslationFile::new(
                label(file.path()),
                stem_of(file.path()),
                *format,
                file.read()?,
            ))
        };
        let loaded: Vec<Result<_, mitama_files::Error>> = self.files.par_iter().map(load).collect();
        let mut report = |error: mitama_files::Error| {
            self.problems.push(Problem::error(Code::Unreadable, "cannot read", error.to_string()));
        };
        loaded.into_iter().filter_map(|file| file.map_err(&mut report).ok()).collect()
    }
}

fn why_not_read(file: &File) -> Option<&'static str> {
    let (name, extension) = (file.name().to_lowercase(), extension(file.path()));
    if [settings::FILE_NAME, Glossary::FILE_NAME, WORDS, PICTURES].contains(&&*name)
        || NO_WORK.contains(&extension.as_str())
    {
        None
    } else if extension == "toml" || name.starts_with(settings::FILE_NAME) {
        Some("only `mitama.toml` holds settings: move what you need there")
    } else if name.starts_with("style") {
        Some("the guide to style must be called `style.md`")
    } else if name.contains("glossary") {
        Some("the glossary's file must be called `glossary.csv`")
    } else if extension == "txt" || extension == "tsa" {
        Some("only .json, .po and .xlsx files are; a mod's scripts go in the subfolder `scripts`")
    } else {
        Some("only .json, .po and .xlsx files are; save it as one of those")
    }
}

/// What messages call a file.
pub(crate) fn label(path: &Path) -> String {
    path.display().to_string()
}

pub(crate) fn file_name(stem: &str, format: Format) -> String {
    format!("{}.{}", safe_name::escape_text(stem), format.extension())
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
    let named =
        [&flags, &stored].map(|one| [&one.map, &one.assets, &one.readme].map(Option::as_deref));
    let usual = usual_assets(listing).filter(|_| flags.assets.is_none() && stored.assets.is_none());
    let others =
        named.into_iter().flatten().chain(tables).chain([usual]).flatten().map(resolve).collect();
    Ok((flags.over(stored), others))
}

/// The folder of edited pictures and sounds, if there is one.
pub(super) fn assets_in(source: &Source, settings: &Settings) -> Option<PathBuf> {
    settings.assets.clone().or_else(|| usual_assets(&source.list().ok()?).map(Into::into))
}

fn usual_assets(listing: &Listing) -> Option<&Path> {
    let mut folders = listing.folders().iter().map(PathBuf::as_path);
    folders
        .find(|path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(assets::FOLDER)))
}

/// The script that a file is named after.
pub(crate) fn stem_of(path: &Path) -> String {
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
