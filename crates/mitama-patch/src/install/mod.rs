//! Puts a patch into a game's folder, and takes it out again.
//!
//! New files are first written aside. The record then names every version that a file may have, and
//! only after that are files renamed. So wherever a run is cut off, the next one knows each file.

mod folder;
mod guard;
#[cfg(test)]
mod kills;
mod marks;
mod record;
mod slot;

pub(crate) use record::check_unpatched;
pub use record::{ORIGINALS, installed};

use crate::hash::Hash;
use crate::rules::check_content;
use crate::{Change, Error, Installed, Package, injector};
use folder::Folder;
use mitama_cp932::names::identity;
use mitama_cp932::{CharacterTable, Scheme};
use mitama_files::File;
use mitama_pack::{Archive, Edits};
use slot::Slot;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// What applying or undoing did to the game's folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The names of the files that now hold the patch.
    pub written: Vec<String>,
    /// Those that are the game's own again.
    pub restored: Vec<String>,
    /// Those that only a patch had put there.
    pub removed: Vec<String>,
    /// Those that an update or another edition had replaced, and that stay as they are.
    pub replaced: Vec<String>,
    /// The new names of files that were in the way, and were neither a patch's nor the game's.
    pub set_aside: Vec<PathBuf>,
    /// The DLL for whose sake `uif_config.json` stays, with no letters in it.
    pub injector: Option<String>,
}

impl Outcome {
    /// Whether there was nothing to do.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

impl Package {
    /// Puts the patch into a game, in place of any earlier one. The game's own files are kept in
    /// its subfolder `mitama-originals`.
    ///
    /// # Errors
    /// If this is not the game that the patch is for, or it is running, or cannot be written to.
    pub fn apply(&self, game: &Path) -> Result<Outcome, Error> {
        Folder::change(game, self.as_installed(), |folder| {
            let find = |target| folder.original_of(target).map(|found| (target, found));
            let found: Vec<_> = self.manifest.files.iter().map(find).collect::<Result<_, _>>()?;
            let untouched = folder.untouched(self.lenders())?;
            let lenders = self.lenders_in(&untouched);
            let mut slots = Vec::new();
            for (target, (slot, original)) in found {
                let change = self.rebuild(target, &original, &lenders)?;
                slots.push(self.draft(folder, slot, &original, change)?);
            }
            let table = self.table();
            if let Some((scheme, table)) = &table {
                slots.push(draft_table(folder.slot(scheme.file_name())?, *scheme, table)?);
            }
            if !matches!(table, Some((Scheme::Substitute, _))) {
                slots.extend(draft_blank_table(folder)?);
            }
            Ok(slots)
        })
    }

    /// What a game says of it, once it is applied.
    pub fn as_installed(&self) -> Installed {
        Installed { about: self.about.clone(), fingerprint: Some(self.fingerprint()) }
    }

    fn draft(
        &self,
        folder: &Folder,
        slot: Slot,
        original: &File,
        change: Change,
    ) -> Result<Slot, Error> {
        let slot = Slot { marks: marks::of(original, &change)?, ..slot };
        match change {
            Change::Bytes(bytes) | Change::New(bytes) => write_bytes(slot, &bytes),
            Change::Edits(edits) => {
                let archive = Archive::open(original.clone())?;
                self.check_not_hidden(folder, &archive, &edits)?;
                write_draft(slot, |file, _| Ok(archive.write_edited(&edits, file)?))
            }
        }
    }

    /// The game reads a loose file in place of an archive's entry of that name.
    fn check_not_hidden(
        &self,
        folder: &Folder,
        archive: &Archive,
        edits: &Edits,
    ) -> Result<(), Error> {
        let is_patched = |file: &File| {
            let mut targets = self.manifest.files.iter();
            targets.any(|target| identity(&target.name) == identity(&file.name()))
        };
        let changed =
            archive.paths().enumerate().filter(|(index, _)| edits.replaced.contains_key(index));
        let mut loose = changed.filter_map(|(_, path)| folder.listing.get(&path));
        match loose.find(|file| !is_patched(file)) {
            Some(file) => Err(Error::Hidden { path: file.path().into() }),
            None => Ok(()),
        }
    }
}

/// Gives a game its own files back, and removes those that a patch added.
///
/// # Errors
/// If an original is no longer as it was kept, or the game is running, or cannot be written to.
pub fn undo(game: &Path) -> Result<Outcome, Error> {
    Folder::change(game, Installed::default(), |folder| {
        draft_blank_table(folder).map(Vec::from_iter)
    })
}

/// A `uif_config.json` without letters, in place of ours, if the player has added the DLL that needs one.
fn draft_blank_table(folder: &Folder) -> Result<Option<Slot>, Error> {
    let name = Scheme::Substitute.file_name();
    let Some(dll) = injector::installed(&folder.listing).filter(|_| folder.has_added(name)) else {
        return Ok(None);
    };
    let slot = Slot { left_for: Some(dll.name().into()), ..folder.slot(name)? };
    draft_table(slot, Scheme::Substitute, &CharacterTable::default()).map(Some)
}

/// The player's own settings stay in the file.
fn draft_table(slot: Slot, scheme: Scheme, table: &CharacterTable) -> Result<Slot, Error> {
    let old = [&slot.path, &slot.kept].into_iter().find(|path| path.is_file());
    let old = old.map(|path| mitama_files::read(path)).transpose()?;
    let bytes = table
        .to_file(scheme, old.as_deref())
        .map_err(|error| Error::Config { path: slot.path.clone(), message: error.to_string() })?;
    check_content(scheme.file_name(), &bytes)?;
    write_bytes(slot, &bytes)
}

fn write_bytes(slot: Slot, bytes: &[u8]) -> Result<Slot, Error> {
    write_draft(slot, |file, path| file.write_all(bytes).map_err(Error::io(path)))
}

fn write_draft(
    mut slot: Slot,
    write: impl FnOnce(&mut fs::File, &Path) -> Result<(), Error>,
) -> Result<Slot, Error> {
    let path = &slot.draft;
    let mut file = folder::create(path)?;
    write(&mut file, path)?;
    file.sync_all().map_err(Error::io(path))?;
    slot.wanted = Hash::at(path)?;
    Ok(slot)
}
