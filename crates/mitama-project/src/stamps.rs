//! Tells when files on disk have changed, by their sizes and times.

use crate::{Project, Settings};
use mitama_files::{Source, children};
use mitama_game::{Content, Game, Origin};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamps(BTreeMap<PathBuf, Option<(u64, SystemTime)>>);

impl Stamps {
    pub fn of_game(game: &Game) -> Self {
        let mut stamps = Self::of_source(game.source());
        let Content::Scripts(scripts) = game.content() else { return stamps };
        let folders = scripts.iter().filter_map(|script| match &script.origin {
            Origin::Loose(path) => path.parent(),
            _ => None,
        });
        for folder in BTreeSet::from_iter(folders) {
            stamps.0.extend(Self::of_source(&Source::folder(folder)).0);
        }
        stamps
    }

    pub fn of_source(source: &Source) -> Self {
        let mut stamps = Self::default();
        for path in source.list().unwrap_or_default().iter().filter_map(|file| file.disk_path()) {
            stamps.renew(path);
        }
        stamps
    }

    /// Adds the files that the settings name.
    pub fn with(mut self, settings: &Settings) -> Self {
        for path in settings
            .assets
            .iter()
            .flat_map(|folder| files_below(folder))
            .chain(settings.map.clone())
        {
            self.renew(&path);
        }
        self
    }

    pub fn renew(&mut self, path: &Path) {
        let stamp = path.metadata().and_then(|about| Ok((about.len(), about.modified()?)));
        self.0.insert(path.into(), stamp.ok());
    }
}

/// Links to folders are not followed.
pub(crate) fn files_below(folder: &Path) -> Vec<PathBuf> {
    let inside = children(folder).map(|found| found.content).unwrap_or_default();
    let expand = |path: PathBuf| {
        if path.is_dir() && !path.is_symlink() { files_below(&path) } else { vec![path] }
    };
    inside.into_iter().flat_map(expand).collect()
}

impl Project {
    /// Whether the game's files are no longer those that were opened.
    pub fn game_has_changed(&self) -> bool {
        Stamps::of_game(&self.game) != self.stamps
    }

    /// Whether somebody else has changed the translation's files, settings or assets since they were
    /// [read](Self::read_translation).
    pub fn translation_has_changed(&self) -> bool {
        let stamps = |source| Stamps::of_source(source).with(&self.settings);
        self.shelved.as_ref().is_some_and(|shelved| stamps(&shelved.source) != shelved.stamps)
    }
}
