use super::export::in_folder;
use crate::{Error, Project};
use mitama_files::{Keep, Output, resolve};
use mitama_game::{Content, Origin, ScriptFile};
use mitama_l10n::{Problem, Progress, Style};
use mitama_pack::Archive;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, HashSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};

/// The game's text with the translation in it, and its logic proved unchanged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Patch {
    /// The new `text.arc`, loose scripts or `Scenario.dat`, by the names that the game has for them.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// How far each script has come.
    pub progress: BTreeMap<String, Progress>,
    /// The warnings.
    pub problems: Vec<Problem>,
}

impl Project {
    /// Puts the translation into a copy of the game's text.
    ///
    /// # Errors
    /// [`Error::Translation`] has every problem at once, if any is an error.
    pub fn patch(&self, style: &Style) -> Result<Patch, Error> {
        let translation = self.translation();
        let mut problems = self.reading_problems();
        let mut files = BTreeMap::new();
        let mut in_archive = Vec::new();
        match self.game.content() {
            Content::Scenario(scenario, path) => {
                let patched = translation.patch_scenario(scenario, style);
                problems.extend(patched.problems);
                files.extend(patched.result.map(|scenario| (name_of(path), scenario.to_bytes())));
            }
            Content::Scripts(scripts) => {
                let patch = |file: &ScriptFile| {
                    let patched = translation.patch_script(&file.name, &file.script, style);
                    (patched.result.map(|script| script.as_bytes().to_vec()), patched.problems)
                };
                let results: Vec<_> = scripts.par_iter().map(patch).collect();
                for (file, (bytes, found)) in scripts.iter().zip(results) {
                    problems.extend(found);
                    match &file.origin {
                        Origin::Loose(path) => {
                            files.extend(bytes.map(|bytes| (name_of(path), bytes)))
                        }
                        Origin::Archived { index, .. } => {
                            in_archive.extend(bytes.map(|bytes| (*index, bytes)))
                        }
                    }
                }
            }
        }
        // A bad name is a problem in every line that it speaks, and is reported once.
        let mut seen = HashSet::new();
        problems.retain(|problem| seen.insert((problem.place.clone(), problem.message.clone())));
        if problems.iter().any(|problem| problem.is_error) {
            return Err(Error::Translation(problems));
        }

        if let Some(file) = self.game.script_archive().filter(|_| !in_archive.is_empty()) {
            files.insert(name_of(file.path()), Archive::open(file.clone())?.repack(in_archive)?);
        }
        let progress =
            translation.progress().into_iter().map(|(script, progress)| (script.into(), progress));
        Ok(Patch { files, progress: progress.collect(), problems })
    }

    /// Writes a patch into a folder, all of it or nothing. The first time that it replaces a file,
    /// `output` keeps that as a backup, and so it does whenever an archive would lose entries.
    ///
    /// # Errors
    /// If it would replace the game's own files, or the system refuses.
    pub fn write_patch(&self, patch: &Patch, folder: &Path, output: &Output) -> Result<(), Error> {
        self.protect(output);
        let files = in_folder(folder, &patch.files);
        let loses_work = files.iter().any(|(path, bytes)| has_more_entries(path, bytes));
        Ok(output.write_all(&files, if loses_work { Keep::Every } else { Keep::First })?)
    }
}

/// Whether an archive on disk has entries that its replacement lacks, as after packing a mod into it.
fn has_more_entries(path: &Path, replacement: &[u8]) -> bool {
    let old = std::fs::File::open(resolve(path)).ok().map(mitama_arc::Archive::open);
    let (Some(Ok(old)), Ok(new)) = (old, mitama_arc::Archive::open(Cursor::new(replacement)))
    else {
        return false;
    };
    old.entries().iter().any(|entry| new.find(&entry.name().to_string()).is_none())
}

fn name_of(path: &Path) -> PathBuf {
    path.file_name().unwrap_or_default().into()
}
