use crate::{Error, Project};
use mitama_files::safe_name::{Namer, escape_text};
use mitama_files::{Keep, Output, resolve};
use mitama_l10n::{Format, Problem};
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
}

impl Project {
    /// Writes every entry out, with whatever is translated so far filled in.
    ///
    /// # Errors
    /// If the game has no text, or the translation's files have errors.
    pub fn export(&self, format: Format) -> Result<Export, Error> {
        let entries = self.translation().catalog().entries().len();
        if entries == 0 {
            return Err(Error::NoText);
        }
        let problems = self.reading_problems();
        if problems.iter().any(|problem| problem.is_error) {
            return Err(Error::Translation(problems));
        }
        let mut namer = Namer::default();
        let mut files = BTreeMap::new();
        for file in self.translation().export(format)? {
            let name = format!("{}.{}", escape_text(&file.stem), format.extension());
            files.insert(namer.unique(0, name).into(), file.bytes);
        }
        Ok(Export { files, entries, problems })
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

pub(super) fn in_folder<'f>(
    folder: &Path,
    files: &'f BTreeMap<PathBuf, Vec<u8>>,
) -> Vec<(PathBuf, &'f [u8])> {
    files.iter().map(|(name, bytes)| (folder.join(name), bytes.as_slice())).collect()
}
