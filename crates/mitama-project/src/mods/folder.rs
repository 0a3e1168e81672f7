//! `scripts/`, in a team's folder.

use crate::file_times::FileTimes;
use crate::game::Game;
use mitama_files::{File, Listing, Source, extension};
use mitama_game::is_named_as_copy;
use std::path::{Path, PathBuf};

const NAME: &str = "scripts";

/// What it held at one moment. A team's folder without one has no scripts.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScriptFolder {
    pub scripts: Vec<File>,
    passed_over: Vec<(PathBuf, &'static str)>,
    pub times: FileTimes,
}

impl ScriptFolder {
    pub fn path_in(team: &Listing) -> Option<&Path> {
        let mut folders = team.folders().iter().map(PathBuf::as_path);
        folders.find(|path| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(NAME)))
    }

    pub fn within(team: &Listing) -> Result<Self, mitama_files::Error> {
        let Some(path) = Self::path_in(team) else { return Ok(Self::default()) };
        let (listing, mut folder) = (Source::folder(path).list()?, Self::default());
        for inner in listing.folders() {
            folder.passed_over.push((inner.clone(), "only the files directly in `scripts` are"));
        }
        for file in listing.iter() {
            let is_copy = is_named_as_copy(&file.name());
            match &*extension(file.path()) {
                "md" => {}
                "tsa" if listing.iter().count() == 1 => folder.scripts.push(file.clone()),
                "txt" | "tsa" if is_copy => folder.passed_over.push((
                    file.path().into(),
                    "its name has a space or a bracket, as that of a copy does",
                )),
                "txt" | "tsa" => folder.scripts.push(file.clone()),
                _ => folder.passed_over.push((
                    file.path().into(),
                    "only .txt scripts and a .tsa listing are; other files go in `assets`",
                )),
            }
        }
        folder.times =
            FileTimes::default().with(folder.scripts.iter().map(|file| file.path().into()));
        Ok(folder)
    }

    /// The files that are no part of the modded `game`, each with the rule that it breaks.
    pub fn passed_over_by(mut self, game: &Game) -> Vec<(PathBuf, &'static str)> {
        let unread = game.engine.unread(&self.scripts).into_iter();
        let rule = "it looks like a note or a backup, and nothing in the mod uses it";
        self.passed_over.extend(unread.map(|file| (file.path().into(), rule)));
        self.passed_over
    }

    pub fn of(team: &Source) -> Result<Self, mitama_files::Error> {
        // Reading the translation names what is wrong with the folder itself.
        Self::within(&team.list().unwrap_or_default())
    }
}
