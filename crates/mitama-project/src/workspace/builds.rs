//! What `patch` leaves behind, so that a game can be known to hold its build.
//!
//! A translation's text gives a build away. Scripts and assets do not, so `patch` leaves a *stamp* for
//! each file that it builds with them. That is an empty file with a checksum in its name, which no merge
//! can conflict on. It also gives the built file a [`Seal`], by which any other folder knows it.

use super::{Workspace, journal};
use crate::{Code, Problem};
use mitama_files::{Error, File, Seal, Source, make_folder};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const FOLDER: &str = "builds-v1";
const BUILT: &str = "built";
/// A file that a build started from. To undo every edit gives it back, and that is no build.
const ORIGINAL: &str = "original";

/// The stamps of one team's folder.
pub(super) struct Stamps {
    folder: PathBuf,
    names: BTreeSet<String>,
}

impl Stamps {
    fn read(home: &Path) -> Self {
        let folder = home.join(journal::FOLDER).join(FOLDER);
        let listing = Source::folder(&folder).list().unwrap_or_default();
        Self { folder, names: listing.iter().map(|file| file.name().into()).collect() }
    }

    /// Archives are large, so only a file with the name and size of a build is read.
    pub fn is_built(&self, file: &File) -> Result<bool, Error> {
        if self.names.is_empty() {
            return Ok(false);
        }
        let start = format!("{BUILT}_{}", name_and_size(file)?);
        let next = self.names.range(start.clone()..).next();
        Ok(next.is_some_and(|name| name.starts_with(&start))
            && self.names.contains(&format!("{BUILT}_{}", checksum(file)?)))
    }

    /// Says whether the file is now of this kind.
    fn add(&mut self, file: &File, kind: &str, unless: &str) -> Result<bool, Error> {
        let checksum = checksum(file)?;
        if self.names.contains(&format!("{unless}_{checksum}")) {
            return Ok(false);
        }
        let name = format!("{kind}_{checksum}");
        if !self.names.contains(&name) {
            make_folder(&self.folder)?;
            std::fs::write(self.folder.join(&name), "").map_err(Error::io(&self.folder))?;
            self.names.insert(name);
        }
        Ok(true)
    }
}

fn name_and_size(file: &File) -> Result<String, Error> {
    Ok(format!("{}_{}_", file.name().to_lowercase(), file.size()?))
}

fn checksum(file: &File) -> Result<String, Error> {
    Ok(format!("{}{:08x}", name_and_size(file)?, file.crc32()?))
}

impl Workspace {
    pub(super) fn has_more_than_text(&self) -> bool {
        self.has_scripts_folder() || self.assets_folder().is_some()
    }

    pub(super) fn stamps(&self) -> Option<Stamps> {
        self.home().filter(|_| self.has_more_than_text()).map(Stamps::read)
    }

    /// Stamps the files with these names, which a build has just put into a folder.
    pub fn stamp_build<'n>(
        &self,
        folder: &Path,
        mut names: impl Iterator<Item = &'n PathBuf>,
    ) -> Option<Problem> {
        let (mut stamps, game) = (self.stamps()?, self.game.files.source().list().ok()?);
        let stamp = |name: &PathBuf| {
            if let Some(original) = game.get(&name.to_string_lossy()) {
                stamps.add(original, ORIGINAL, BUILT)?;
            }
            let built = File::on_disk(folder.join(name));
            // Some drives keep no such times, and the stamp serves without.
            _ = match stamps.add(&built, BUILT, ORIGINAL)? {
                true => Seal::Build.put_on(built.path()),
                false => Seal::take_off(built.path()),
            };
            Ok::<_, Error>(())
        };
        let error = names.try_for_each(stamp).err()?;
        let message =
            format!("{error}; so `release` cannot tell if you copy this build over the game");
        Some(Problem::warning(Code::NotSaved, journal::FOLDER, message))
    }
}
