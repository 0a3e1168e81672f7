//! A game's folder while it is being changed, and the order of the steps.

use super::record::{Known, ORIGINALS, RECORD, Record};
use super::slot::{Slot, Standing, rename};
use super::{Outcome, guard};
use crate::hash::Hash;
use crate::manifest::Target;
use crate::{Error, Installed};
use mitama_cp932::names::identity;
use mitama_files::{File, Listing, Source};
use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

const DRAFTS: &str = "new";

pub(super) struct Folder {
    game: PathBuf,
    originals: PathBuf,
    pub listing: Listing,
    /// By the identity of the name.
    known: BTreeMap<String, Known>,
}

impl Folder {
    /// Gives the game the files that `draft` writes, and its own for all others.
    pub fn change(
        game: &Path,
        installed: Installed,
        draft: impl FnOnce(&Self) -> Result<Vec<Slot>, Error>,
    ) -> Result<Outcome, Error> {
        let attempt = || {
            guard::check_writable(game)?;
            let _lock = mitama_files::lock(&game.join(ORIGINALS))?;
            let folder = Self::open(game)?;
            let outcome = draft(&folder).and_then(|slots| folder.commit(slots, installed));
            folder.tidy();
            outcome
        };
        attempt().map_err(|error| guard::explain(error, game))
    }

    fn open(game: &Path) -> Result<Self, Error> {
        let originals = game.join(ORIGINALS);
        if originals.symlink_metadata().is_ok_and(|found| !found.is_dir()) {
            return Err(mitama_files::Error::NotAFolder { path: originals }.into());
        }
        let record = originals.join(RECORD);
        let kept = Source::folder(&originals).list().unwrap_or_default();
        if !record.exists() && kept.iter().next().is_some() {
            return Err(Error::Lost { path: record });
        }
        let known = Record::read(&record)?.files.into_iter();
        let known = known.map(|known| (identity(&known.name), known)).collect();
        let listing = Source::folder(game).list()?;
        guard::check_not_running(&listing)?;
        let folder = Self { game: game.into(), originals, listing, known };
        folder.tidy();
        Ok(folder)
    }

    /// Whether a patch has put this file into the game, which had none of that name.
    pub fn has_added(&self, name: &str) -> bool {
        self.known.get(&identity(name)).is_some_and(|known| known.original.is_none())
    }

    /// The file of this name, in whatever letter case the player has it.
    pub fn slot(&self, name: &str) -> Result<Slot, Error> {
        let known = self.known.get(&identity(name));
        let there = self.listing.get(name);
        let name = match (known, there) {
            (Some(known), _) => known.name.clone(),
            (None, Some(file)) => file.name().into(),
            (None, None) => name.into(),
        };
        let path = there.map_or_else(|| self.game.join(&name), |file| file.path().into());
        guard::check_not_open(&path)?;
        let current = Hash::at(&path)?;
        Ok(Slot {
            kept: self.originals.join(&name),
            draft: self.originals.join(DRAFTS).join(&name),
            known: known.cloned().unwrap_or(Known { name, original: current, ..Known::default() }),
            path,
            current,
            wanted: None,
            marks: Vec::new(),
            left_for: None,
        })
    }

    /// Finds the file that a patch was made for, in the game or among its originals.
    pub fn original_of(&self, target: &Target) -> Result<(Slot, File), Error> {
        if let Some(empty) = target.empty_original() {
            return Ok((self.slot(&target.name)?, empty));
        }
        let (name, expected) = (identity(&target.name), Some(target.sha256));
        let missing = || Error::Missing { folder: self.game.clone(), name: target.name.clone() };
        // Only names that the folder really has are opened, so never a device's.
        if self.listing.get(&target.name).is_none() && !self.known.contains_key(&name) {
            return Err(missing());
        }
        let mut slot = self.slot(&target.name)?;
        let place = if slot.known.patched.contains(&target.sha256) {
            return Err(Error::MadeFromPatched { path: slot.path });
        } else if slot.current == expected {
            slot.known.original = expected;
            slot.path.clone()
        } else if slot.known.original != expected {
            return Err(Error::OtherEdition { path: slot.path });
        } else if slot.is_replaced() {
            return Err(Error::Replaced { path: slot.path });
        } else if slot.standing() == Standing::Foreign {
            return Err(Error::Changed { path: slot.path });
        } else {
            slot.check_restorable()?;
            slot.kept.clone()
        };
        Ok((slot, File::on_disk(place)))
    }

    /// The files with these names, as the game had them before any patch.
    pub fn untouched<'n>(
        &self,
        names: impl IntoIterator<Item = &'n str>,
    ) -> Result<Listing, Error> {
        let kept = Source::folder(&self.originals).list().unwrap_or_default();
        let find = |name: &str| {
            let missing = || Error::Missing { folder: self.game.clone(), name: name.into() };
            kept.get(name).or_else(|| self.listing.get(name)).cloned().ok_or_else(missing)
        };
        let files: Vec<_> = names.into_iter().map(find).collect::<Result<_, _>>()?;
        Ok(Source::files(files).list()?)
    }

    fn commit(&self, mut slots: Vec<Slot>, installed: Installed) -> Result<Outcome, Error> {
        let drafted = HashSet::<_>::from_iter(slots.iter().map(|slot| identity(&slot.known.name)));
        for (_, known) in self.known.iter().filter(|(name, _)| !drafted.contains(*name)) {
            slots.push(self.slot(&known.name)?);
        }
        let (patched, restored): (Vec<_>, Vec<_>) =
            slots.iter().partition(|slot| slot.is_to_be_patched());
        restored.iter().try_for_each(|slot| slot.check_restorable())?;

        let after = |slot: &&Slot| match slot.standing() {
            _ if slot.left_for.is_some() => Known::default(),
            Standing::Foreign if slot.current == slot.wanted => slot.known.clone(),
            _ => Known {
                patched: Vec::from_iter(slot.wanted),
                marks: slot.marks.clone(),
                ..slot.known.clone()
            },
        };
        let meanwhile = |slot: &Slot| {
            let mut known = slot.known.clone();
            if slot.is_to_be_patched() && slot.wanted != slot.current {
                known.patched.extend(slot.wanted);
                known.marks.extend(&slot.marks);
            }
            (!known.patched.is_empty()).then_some(known)
        };
        let mut outcome = Outcome::default();
        let after =
            Vec::from_iter(patched.iter().map(after).filter(|known| !known.patched.is_empty()));
        let meanwhile = Vec::from_iter(slots.iter().filter_map(meanwhile));
        self.record(&meanwhile, None)?;
        let mut swap = || {
            patched.iter().try_for_each(|slot| slot.install(&mut outcome))?;
            restored.iter().try_for_each(|slot| slot.restore(&mut outcome))?;
            self.record(&after, Some(&installed))
        };
        swap().map_err(|error| Error::Unfinished(guard::explain(error, &self.game).into()))?;
        Ok(outcome)
    }

    /// Without `installed`, it goes on naming the patch that it does.
    fn record(&self, files: &[Known], installed: Option<&Installed>) -> Result<(), Error> {
        let (path, draft) = (self.originals.join(RECORD), self.originals.join(DRAFTS).join(RECORD));
        let old = Record::read(&path)?;
        let installed = installed.unwrap_or(&old.installed).clone();
        let record = Record { files: files.into(), installed, ..Record::default() };
        if old == record {
            return Ok(());
        }
        if files.is_empty() {
            return if path.exists() {
                fs::remove_file(&path).map_err(Error::io(&path))
            } else {
                Ok(())
            };
        }
        let json = serde_json::to_vec_pretty(&record).map_err(Error::damaged)?;
        let mut file = create(&draft)?;
        file.write_all(&json).and_then(|()| file.sync_all()).map_err(Error::io(&draft))?;
        drop(file);
        rename(&draft, &path)
    }

    /// What cannot be removed now is harmless, and the next run tries again.
    fn tidy(&self) {
        _ = fs::remove_dir_all(self.originals.join(DRAFTS));
        _ = fs::remove_dir(&self.originals);
    }
}

pub(super) fn create(draft: &Path) -> Result<fs::File, Error> {
    draft.parent().map_or(Ok(()), mitama_files::make_folder)?;
    fs::File::create_new(draft).map_err(Error::io(draft))
}
