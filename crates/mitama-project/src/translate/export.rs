use super::read::Reading;
use super::settings::{self, Settings};
use crate::{Error, Project, Scheme};
use mitama_files::safe_name::{Namer, escape_text};
use mitama_files::{Keep, Output, Source, resolve};
use mitama_l10n::{Format, Problem, Translation};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// A game's text as files for translators.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Export {
    /// Each file's bytes, by a name that is safe on every system.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// How many entries they hold.
    pub entries: usize,
    /// The warnings about the translation that fills them in.
    pub problems: Vec<Problem>,
    /// What was passed over as [litter](mitama_files::is_litter).
    pub litter: Vec<PathBuf>,
}

impl Project {
    /// Writes every entry out in story order, with what is translated so far filled in, and then
    /// the work in each of `from`.
    ///
    /// Work is merged column by column. Where two differ, the earlier wins, and the other is kept
    /// as a note. A translation whose source has changed a little is carried over as fuzzy, and one
    /// whose line is gone is kept aside.
    ///
    /// # Errors
    /// If the game has no text, or the translation's files have errors.
    pub fn export(&self, format: Format, from: &[Source]) -> Result<Export, Error> {
        let catalog = self.translation().catalog();
        let entries = catalog.entries().len();
        if entries == 0 {
            return Err(Error::NoText);
        }
        let (mut problems, mut litter) = (self.reading_problems(), Vec::new());
        let mut merged = self.is_translated.then(|| self.translation().clone());
        for source in from {
            let mut other = Translation::new(catalog);
            let reading = Reading::open(source, Settings::default())?;
            let found = reading.read_into(&mut other);
            // Carrying over tells what becomes of these, and an export skips nothing.
            problems.extend(
                found.into_iter().filter(|problem| !matches!(problem.code, "stale" | "fuzzy")),
            );
            problems.extend(self.common_cause(&other));
            problems.extend(other.carry_over());
            problems.extend((reading.settings != Settings::default()).then(|| {
                let place = source.home().unwrap_or(Path::new("")).join(settings::FILE_NAME);
                let message =
                    "an export holds no settings, so copy this file, and any that it names";
                Problem::warning("not-held", place.display().to_string(), message)
            }));
            litter.extend(reading.litter);
            match &mut merged {
                Some(merged) => problems.extend(merged.merge(other)),
                None => merged = Some(other),
            }
        }
        if problems.iter().any(|problem| problem.is_error) {
            return Err(Error::Translation(problems));
        }
        let (exported, unheld) =
            merged.as_ref().unwrap_or(self.translation()).export_story(format, self.story())?;
        problems.extend(unheld);
        let mut namer = Namer::default();
        let mut files = BTreeMap::new();
        for file in exported {
            files.insert(namer.unique(0, file_name(&file.stem, format)).into(), file.bytes);
        }
        Ok(Export { files, entries, problems, litter })
    }

    /// Exports into a folder, with settings that fit text to the game's box, and reads that in.
    ///
    /// # Errors
    /// If the game has no text, a file is in the way, or the system refuses.
    pub fn start_translation(
        &mut self,
        folder: &Path,
        format: Format,
        characters: Option<Scheme>,
    ) -> Result<(), Error> {
        let mut export = self.export(format, &[])?;
        if !folder.join(settings::FILE_NAME).exists() {
            export.files.insert(settings::FILE_NAME.into(), settings::starter(characters).into());
        }
        export.write(folder)?;
        self.read_translation(&Source::folder(folder), Settings::default()).map(drop)
    }
}

impl Export {
    /// Writes all the files into a folder, or none.
    ///
    /// # Errors
    /// If a file is there that differs, since it may hold work, or if the system refuses.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let files = in_folder(folder, &self.files);
        for (path, bytes) in &files {
            let existing = resolve(path);
            if existing.exists() && !mitama_files::read(&existing).is_ok_and(|old| old == *bytes) {
                return Err(Error::WouldReplace { path: path.clone() });
            }
        }
        Ok(Output::new().write_all(&files, Keep::Every)?)
    }
}

pub(super) fn file_name(stem: &str, format: Format) -> String {
    format!("{}.{}", escape_text(stem), format.extension())
}

pub(super) fn in_folder<'f>(
    folder: &Path,
    files: &'f BTreeMap<PathBuf, Vec<u8>>,
) -> Vec<(PathBuf, &'f [u8])> {
    files.iter().map(|(name, bytes)| (folder.join(name), bytes.as_slice())).collect()
}
