//! Every picture and sound of a game, loose or in an archive, with a team's edited ones over them.

mod media;

pub use media::{Cue, CueKind, Media};

use crate::stamps::files_below;
use crate::{Error, Project};
use mitama_cp932::names;
use mitama_files::{File, extension};
use mitama_pack::Archive;
use serde::Serialize;
use std::collections::HashMap;

/// What each sort of asset ends in.
const SORTS: [(&str, &[&str]); 3] = [
    (PICTURE, &["bmp", "hse", "png", "jpg"]),
    (SOUND, &["xa", "wav", "ogg", "mp3"]),
    ("other", &["mpg", "wmv", "avi", "pty"]),
];
const PICTURE: &str = "picture";
const SOUND: &str = "sound";

/// A file that scripts can name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Asset {
    /// Where it is stored, such as `mitama.arc/BG001.bmp`.
    pub path: String,
    /// `picture`, `sound` or `other`.
    pub kind: &'static str,
}

#[derive(Debug, Default)]
pub(crate) struct Library {
    assets: Vec<Asset>,
    /// By asset.
    homes: Vec<Home>,
    archives: Vec<Archive>,
    /// The first asset of each kind and key.
    by_name: HashMap<(&'static str, String), usize>,
    /// The same for the files in the translation's folder of assets.
    edited: HashMap<(&'static str, String), File>,
    /// Why some archives cannot be read.
    pub damaged: Vec<String>,
}

#[derive(Debug)]
enum Home {
    Loose(File),
    Archived { archive: usize, entry: usize },
}

impl Project {
    /// Every picture, sound, film and battle party. [`Project::media`] takes an index into this.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn asset_list(&self) -> Result<&[Asset], Error> {
        Ok(&self.library()?.assets)
    }

    pub(crate) fn library(&self) -> Result<&Library, Error> {
        if let Some(library) = self.library.get() {
            return Ok(library);
        }
        let mut library = Library::default();
        self.game.source().list()?.iter().for_each(|file| library.add_file(file));
        for path in self.settings.assets.iter().flat_map(|folder| files_below(folder)) {
            let file = File::on_disk(path);
            let name = kind_of(&file.name()).map(|kind| (kind, key(&file.name())));
            library.edited.extend(name.zip(Some(file)));
        }
        Ok(self.library.get_or_init(|| library))
    }
}

impl Library {
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.assets.iter().map(|asset| asset.path.as_str())
    }

    fn add_file(&mut self, file: &File) {
        if !matches!(extension(file.path()).as_str(), "arc" | "pak") {
            return self.add(file.name().into(), Home::Loose(file.clone()));
        }
        match Archive::open(file.clone()) {
            Ok(archive) => {
                for (entry, path) in archive.paths().enumerate() {
                    let home = Home::Archived { archive: self.archives.len(), entry };
                    self.add(format!("{}/{path}", file.name()), home);
                }
                self.archives.push(archive);
            }
            Err(error) => self.damaged.push(error.to_string()),
        }
    }

    fn add(&mut self, path: String, home: Home) {
        let Some(kind) = kind_of(&path) else { return };
        self.by_name.entry((kind, key(&path))).or_insert(self.assets.len());
        self.assets.push(Asset { path, kind });
        self.homes.push(home);
    }

    fn read(&self, index: usize) -> Result<Vec<u8>, Error> {
        Ok(match &self.homes[index] {
            Home::Loose(file) => file.read()?,
            &Home::Archived { archive, entry } => self.archives[archive].read(entry)?,
        })
    }
}

fn kind_of(path: &str) -> Option<&'static str> {
    let extension = extension(path);
    SORTS.iter().find(|(_, known)| known.contains(&extension.as_str())).map(|&(kind, _)| kind)
}

/// A name without its folders, and without an extension that assets have.
pub(crate) fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    name.rsplit_once('.').filter(|_| kind_of(name).is_some()).map_or(name, |(stem, _)| stem)
}

pub(crate) fn key(path: &str) -> String {
    names::key(stem(path))
}
