//! Every picture and sound of a game, loose or in an archive.

use crate::error::Error;
use mitama_cp932::names;
use mitama_files::{File, Listing, extension};
use mitama_pack::Archive;
use serde::Serialize;
use std::collections::HashMap;

/// What each sort of asset ends in.
const SORTS: [(&str, &[&str]); 3] = [
    (PICTURE, &["bmp", "hse", "png", "jpg"]),
    (SOUND, &["xa", "wav", "ogg", "mp3"]),
    ("other", &["mpg", "wmv", "avi", "pty"]),
];
pub(crate) const PICTURE: &str = "picture";
pub(crate) const SOUND: &str = "sound";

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

/// An asset's kind, and the [`key`] of its name.
pub(crate) type AssetKey = (&'static str, String);

#[derive(Debug, Default)]
pub(crate) struct Library {
    pub assets: Vec<Asset>,
    /// By asset.
    homes: Vec<Home>,
    archives: Vec<Archive>,
    /// The first asset of each kind and key.
    pub by_name: HashMap<AssetKey, usize>,
    /// Why some archives cannot be read.
    pub damaged: Vec<String>,
}

#[derive(Debug)]
enum Home {
    Loose(File),
    Archived { archive: usize, entry: usize },
}

impl Library {
    pub fn of(game: &Listing) -> Self {
        let mut library = Self::default();
        game.iter().for_each(|file| library.add_file(file));
        library
    }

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

    pub fn read(&self, index: usize) -> Result<Vec<u8>, Error> {
        Ok(match &self.homes[index] {
            Home::Loose(file) => file.read()?,
            &Home::Archived { archive, entry } => self.archives[archive].read(entry)?,
        })
    }
}

pub(crate) fn kind_of(path: &str) -> Option<&'static str> {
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
