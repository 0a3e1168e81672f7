//! `state.json`: which files of a game are patched, and what they were.

use crate::hash::Hash;
use crate::manifest::Version;
use crate::rules::Kind;
use crate::{Error, Installed};
use mitama_files::Listing;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// The subfolder of a patched game that holds the game's own files.
pub const ORIGINALS: &str = "mitama-originals";
pub(super) const RECORD: &str = "state.json";

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub version: Version,
    pub files: Vec<Known>,
    #[serde(default)]
    pub installed: Installed,
}

/// The versions of one file that are safe to replace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Known {
    pub name: String,
    /// `None` if the game had no such file.
    pub original: Option<Hash>,
    /// What patches made of it: one, or more while one is replacing another.
    pub patched: Vec<Hash>,
    /// The [marks](super::marks) of those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Hash>,
}

impl Record {
    pub fn read(path: &Path) -> Result<Self, Error> {
        if !path.is_file() {
            return Ok(Self::default());
        }
        Self::parse(&mitama_files::read(path)?, path)
    }

    fn parse(json: &[u8], path: &Path) -> Result<Self, Error> {
        Version::refuse_newer("the patch that is in this game", json)?;
        let record: Self =
            serde_json::from_slice(json).map_err(|_| Error::Lost { path: path.into() })?;
        // A stranger's zip could have brought this file too.
        record.files.iter().try_for_each(|known| Kind::of(&known.name).map(drop))?;
        record.installed.about.check()?;
        Ok(record)
    }
}

/// The patch that a game has, given the files of its folder and those of its `mitama-originals`. There is
/// none if the game was installed again over it.
pub fn installed(game: &Listing, originals: &Listing) -> Option<Installed> {
    let file = originals.get(RECORD)?;
    let record = Record::parse(&file.read().ok()?, file.path()).ok()?;
    let files = record.files.iter().filter(|known| Kind::of(&known.name).ok() != Some(Kind::Table));
    let files = files.filter_map(|known| Some((known, game.get(&known.name)?)));
    // Installing again leaves the files that a patch has added.
    let (known, smallest) =
        files.min_by_key(|(known, file)| (known.original.is_none(), file.size().ok()))?;
    known.patched.contains(&Hash::of(smallest).ok()?).then_some(record.installed)
}

/// Refuses a file of a game that a patch has written.
pub(crate) fn check_unpatched(path: &Path, hash: Hash) -> Result<(), Error> {
    let record = Record::read(&path.with_file_name(ORIGINALS).join(RECORD))?;
    if record.files.iter().any(|known| known.patched.contains(&hash)) {
        return Err(Error::MadeFromPatched { path: path.into() });
    }
    Ok(())
}
