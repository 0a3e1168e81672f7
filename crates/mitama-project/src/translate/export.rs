use crate::Error;
use crate::edition::Edition;
use crate::mods::ScriptFolder;
use crate::workspace::{Settings, Workspace, file_name};
use mitama_files::safe_name::Namer;
use mitama_files::{Keep, Output, Source, resolve};
use mitama_l10n::{Format, History, Problem, Translation};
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

impl Edition<'_> {
    pub fn export(self, format: Format, from: &[Source]) -> Result<Export, Error> {
        for source in
            from.iter().filter(|_| self.game.original.is_none() && self.workspace.is_none())
        {
            let game = self.game.modded(&ScriptFolder::of(source)?.scripts)?;
            if game.original.is_some() {
                return Edition { game: &game, ..self }.export(format, from);
            }
        }
        let entries = self.game.catalog().entries().len();
        if entries == 0 {
            return Err(Error::NoText);
        }
        let read =
            |source| Workspace::read_without_map(self.game.clone(), source, Settings::default());
        let (story, others) = rayon::join(
            || self.game.story(),
            || from.iter().map(read).collect::<Result<Vec<_>, _>>(),
        );
        let others = others?;

        let (mut problems, mut files) = (self.game.problems(), BTreeMap::new());
        let mut copies = Vec::new();
        for workspace in self.workspace.into_iter().chain(&others) {
            problems.extend(workspace.problems_for_merging());
            files.extend(workspace.history_files()?);
            problems.extend(workspace.add_lists_to(&mut files)?);
            let mut translation = workspace.translation().clone();
            problems.extend(translation.carry_over());
            copies.push((translation, workspace.history()));
        }
        problems.extend(others.iter().flat_map(Workspace::left_out));
        problems.extend(History::leave_out_replaced(&mut copies));
        let merged = copies.into_iter().map(|(copy, _)| copy).reduce(|mut merged, copy| {
            problems.extend(merged.merge(copy));
            merged
        });
        if problems.iter().any(|problem| problem.is_error()) {
            return Err(Error::Translation(problems));
        }
        let merged = merged.unwrap_or_else(|| Translation::new(self.game.catalog()));
        let (exported, unheld) = merged.export_story(format, story)?;
        problems.extend(unheld);
        let mut namer = Namer::default();
        for file in exported {
            files.insert(namer.unique(0, file_name(&file.stem, file.format)).into(), file.bytes);
        }
        let litter = others.iter().flat_map(Workspace::litter).cloned().collect();
        Ok(Export { files, entries, problems, litter })
    }
}

impl Export {
    /// Writes all the files into a folder, or none.
    ///
    /// # Errors
    /// If a file is there that differs, since it may hold work, or if the system refuses.
    pub fn write(&self, folder: &Path) -> Result<(), Error> {
        let home = resolve(folder);
        for (name, bytes) in &self.files {
            let existing = home.join(name);
            if existing.exists() && !mitama_files::read(&existing).is_ok_and(|old| old == *bytes) {
                return Err(Error::WouldReplace { path: folder.join(name) });
            }
        }
        Ok(Output::new().write_all(&in_folder(folder, &self.files), Keep::Every)?)
    }
}

fn in_folder<'f>(folder: &Path, files: &'f BTreeMap<PathBuf, Vec<u8>>) -> Vec<(PathBuf, &'f [u8])> {
    files.iter().map(|(name, bytes)| (folder.join(name), bytes.as_slice())).collect()
}
