//! The files of parties and fighters, which hold text too.

use crate::archive::ArchiveFile;
use crate::size::check_len;
use crate::{Content, Error, Game, Origin};
use mitama_files::extension;
use std::collections::BTreeMap;

/// A `.pty` or `.chr` file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BattleFile {
    /// Its name, in lower case and with its extension.
    pub name: String,
    /// Where it is stored.
    pub origin: Origin,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl Game {
    /// The parties and fighters of a game folder, in order of name. Loose ones override those in
    /// `battle.arc`.
    ///
    /// # Errors
    /// If any cannot be read, or they are over the limit for a game's text.
    pub fn battle_files(&self) -> Result<Vec<BattleFile>, Error> {
        if !self.is_folder || matches!(self.content(), Content::Scenario(..)) {
            return Ok(Vec::new());
        }
        let is_wanted = |name: &str| matches!(extension(name).as_str(), "pty" | "chr");
        let listing = self.source().list()?;
        let mut files = BTreeMap::new();
        let mut total = 0;
        let mut add = |name: String, origin, bytes: Vec<u8>| {
            total += bytes.len() as u64;
            files.entry(name.clone()).or_insert(BattleFile { name, origin, bytes });
            check_len(total, self.folder())
        };
        for file in listing.iter().filter(|file| is_wanted(&file.name())) {
            add(file.name().to_lowercase(), Origin::Loose(file.path().into()), file.read()?)?;
        }
        if let Some(stored) = listing.get("battle.arc").map(ArchiveFile::open).transpose()? {
            for entry in stored.archive.entries() {
                let name = entry.name().to_string().to_lowercase();
                if is_wanted(&name) {
                    let archive = stored.file.path().into();
                    add(
                        name,
                        Origin::Archived { archive, index: entry.index() },
                        stored.read(entry)?,
                    )?;
                }
            }
        }
        Ok(files.into_values().collect())
    }
}
