//! What a merge takes from a team's folder.

use super::folder::{Contents, GUIDE, Loaded, label};
use super::journal;
use super::lists::{List, with_lines};
use super::reading::Workspace;
use super::settings::{FILE_NAME, Settings};
use crate::Code;
use crate::error::Error;
use mitama_l10n::{Glossary, Problem, Version, merge_three};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

impl Workspace {
    /// Carrying over tells what becomes of stale entries, and an export skips nothing. A text
    /// that one folder has lost may be in another.
    pub fn problems_for_merging(&self) -> impl Iterator<Item = Problem> {
        let problems = self
            .problems()
            .iter()
            .filter(|problem| !matches!(problem.code, Code::Stale | Code::Fuzzy | Code::Vanished));
        problems.cloned().chain(self.common_cause())
    }

    /// Warnings that its settings and its assets stay behind.
    pub fn left_out(&self) -> impl Iterator<Item = Problem> {
        let settings = (*self.settings() != Settings::default()).then(|| {
            let place = label(&self.home().unwrap_or(Path::new("")).join(FILE_NAME));
            (place, "an export holds no settings, so copy this file, and any that it names")
        });
        let assets = self.assets_folder().filter(|_| self.settings().assets.is_none());
        let assets =
            assets.map(|folder| (label(&folder), "an export holds no assets, so copy this folder"));
        let scripts = self.reading.contents.scripts.as_ref();
        let scripts = scripts
            .map(|folder| (label(folder), "an export holds no scripts, so copy this folder"));
        settings
            .into_iter()
            .chain(assets)
            .chain(scripts)
            .map(|(place, message)| Problem::warning(Code::NotHeld, place, message))
    }

    /// Adds its glossary, its lists and its guide to the files of an export, which may have another folder's.
    pub fn add_lists_to(
        &self,
        files: &mut BTreeMap<PathBuf, Vec<u8>>,
    ) -> Result<Vec<Problem>, Error> {
        let Contents { glossary, guide, .. } = &self.reading.contents;
        if let Some(Loaded { bytes, .. }) = guide {
            files.entry(GUIDE.into()).or_insert_with(|| bytes.clone());
        }
        for list in List::ALL {
            let own = self.list(list)?;
            if !own.is_empty() {
                let known = files.entry(list.file_name().into()).or_default();
                *known = with_lines(String::from_utf8_lossy(known).into(), own.lines()).into();
            }
        }
        let Some(Loaded { path, bytes }) = glossary else { return Ok(Vec::new()) };
        let known = files.entry(Glossary::FILE_NAME.into()).or_insert_with(|| bytes.clone());
        if known == bytes {
            return Ok(Vec::new());
        }
        let ours = Version { label: Glossary::FILE_NAME, bytes: known };
        let theirs = Version { label: &label(path), bytes };
        let merged = merge_three(Version { bytes: &[], ..ours }, ours, theirs);
        let merged = merged.map_err(|problem| Error::Translation(vec![*problem]))?;
        *known = merged.bytes;
        Ok(merged.conflicts)
    }

    /// The history's files, by their paths in a team's folder.
    pub fn history_files(&self) -> Result<Vec<(PathBuf, Vec<u8>)>, Error> {
        let read = |path: PathBuf| {
            let name = Path::new(journal::FOLDER).join(path.file_name().unwrap_or_default());
            Ok((name, mitama_files::read(&path)?))
        };
        self.home().into_iter().flat_map(journal::files).map(read).collect()
    }
}
