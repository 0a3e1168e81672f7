//! A team's edited pictures and sounds, as edits of the game's archives.

use super::folder::label;
use super::subfolder::Subfolder;
use crate::Code;
use crate::error::Error;
use crate::game::Game;
use crate::mods::name_of;
use mitama_files::{File, Listing, children, extension};
use mitama_game::Assets;
use mitama_game::assets::{key, sort_of};
use mitama_l10n::Problem;
use mitama_pack::Edits;
use mitama_routes::nearest;
use std::path::Path;

/// The folder that is used unless the settings name another.
pub(super) const FOLDER: &str = "assets";

/// What a patch packs, and so what a preview shows.
#[derive(Debug, Default)]
pub(crate) struct EditedAssets {
    /// Each archive that changes.
    pub archives: Vec<(File, Edits)>,
    /// Each archive that has a subfolder, even if its files change nothing.
    pub targets: Vec<File>,
    /// The game's assets with those changes, if there are any.
    pub lookup: Option<Assets>,
    /// The new entries that nothing names.
    pub unused: Vec<String>,
    /// The names of the files that hold just what the game does.
    pub unchanged: Vec<String>,
    pub problems: Vec<Problem>,
}

impl EditedAssets {
    /// `folder` has a subfolder for each archive.
    pub fn read(game: &Game, folder: &Path) -> Self {
        let mut edited = Self::default();
        if let Err(error) = edited.take_in(game, folder) {
            edited.problems.push(Problem::error(Code::Asset, "`assets`", error.to_string()));
        }
        edited
    }

    fn take_in(&mut self, game: &Game, folder: &Path) -> Result<(), Error> {
        let files = game.files.source().list()?;
        let mut subfolders = Vec::new();
        for path in &children(folder)?.content {
            if path.is_file() && sort_of(&label(path)).is_none() {
                let message = "this is left out, since it is in no archive's subfolder";
                let warning = Problem::warning(Code::Asset, label(path), message);
                self.problems.extend((extension(path) != "md").then_some(warning));
                continue;
            }
            match archive_for(path, &files, &subfolders)
                .map(|file| Subfolder::read(file, path, game))
            {
                Ok(Ok(subfolder)) => subfolders.push(subfolder),
                Ok(Err(errors)) => {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    let error = |line| Problem::error(Code::Asset, &*name, line);
                    self.problems.extend(errors.to_string().lines().map(error));
                }
                Err(cause) => self.problems.push(Problem::error(Code::Asset, label(path), cause)),
            }
        }

        self.targets.extend(subfolders.iter().map(|subfolder| subfolder.archive.clone()));
        let mut used = game.used_assets();
        used.extend(subfolders.iter().flat_map(Subfolder::names_in_data));
        for mut subfolder in subfolders {
            self.unchanged.extend(
                subfolder.unchanged.iter().filter_map(|path| name_of(path)).map(Into::into),
            );
            let problems = subfolder.review(&used, &files);
            if !problems.iter().any(Problem::is_error) && subfolder.edits != Edits::default() {
                let added = subfolder.edits.added.iter().map(|(path, _)| path.clone());
                self.unused.extend(added.filter(|path| !used.contains(&key(path))));
                self.archives.push((subfolder.archive, subfolder.edits));
            }
            self.problems.extend(problems);
        }
        if !self.archives.is_empty() {
            self.lookup = Some(game.files.assets(&self.archives)?);
        }
        Ok(())
    }
}

fn archive_for<'g>(
    subfolder: &Path,
    game: &'g Listing,
    earlier: &[Subfolder],
) -> Result<&'g File, String> {
    let is_archive = |file: &&File| matches!(extension(file.path()).as_str(), "arc" | "pak");
    let name = subfolder.file_name().unwrap_or_default().to_string_lossy();
    match game.get(&name).filter(is_archive) {
        _ if subfolder.is_file() => {
            Err("a file goes in the subfolder for its archive, as in `mitama.arc/BG001.png`".into())
        }
        Some(file) if file.name().eq_ignore_ascii_case("text.arc") => {
            Err("scripts are no assets: their text comes from the translation".into())
        }
        Some(file) if earlier.iter().any(|other| other.archive.path() == file.path()) => {
            Err("another subfolder stands for the same archive".into())
        }
        Some(file) => Ok(file),
        None => {
            let names = Vec::from_iter(game.iter().filter(is_archive).map(File::name));
            let near = nearest(&name, names.iter().map(AsRef::as_ref));
            let hint = near.map(|near| format!("; did you mean `{near}`?"));
            Err(format!("the game has no archive of this name{}", hint.unwrap_or_default()))
        }
    }
}
