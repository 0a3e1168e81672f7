//! Which files a release names. A player must have each of them, so it names none that only the
//! maker's copy of the game has.

use super::plan::Plan;
use crate::Error;
use crate::mods::name_of;
use crate::workspace::Workspace;
use mitama_files::{File, Listing, Source, extension};
use mitama_game::Role;
use mitama_pack::Archive;
use mitama_patch::{Change, Package};

impl Workspace {
    pub(super) fn changes(
        &self,
        plan: &Plan,
        notes: &mut Vec<String>,
    ) -> Result<Vec<(File, Change)>, Error> {
        let game = self.game.files.source().list()?;
        let private = self.game.private_scripts();
        let mut changes = Vec::new();
        for (name, bytes) in &plan.files {
            let Some(original) = game.get(&name.to_string_lossy()) else {
                changes.push((File::in_memory(name, []), Change::New(bytes.clone())));
                continue;
            };
            let (name, is_changed) = (name.display(), original.read()? != *bytes);
            match private.get(&*original.name()) {
                Some(Role::Stray) => notes.push(format!(
                    "{name} is left out, since no script loads it and players will not have it"
                )),
                None if is_changed => {
                    notes.extend(self.game.files.script_archive().map(|archive| {
                        format!(
                            "only players who have {name} beside {} can apply this; if it is no part \
                             of the game, move it out and release again",
                            archive.name()
                        )
                    }));
                    changes.push((original.clone(), Change::Bytes(bytes.clone())));
                }
                _ => {}
            }
        }
        for (file, edits) in plan.archives.values() {
            let (archive, mut edits) = (Archive::open(file.clone())?, edits.clone());
            // No player has the same damage, so none could apply the patch.
            archive.check_tables()?;
            edits.replaced.retain(|&index, new| !archive.read(index).is_ok_and(|old| old == *new));
            changes.push((file.clone(), Change::Edits(edits)));
        }
        Ok(changes)
    }

    /// The engine reads a loose script first, so modders try their drafts that way. Nothing tells such a
    /// draft from an update, and no edition is known to have one.
    pub(super) fn refuse_overlays(
        &self,
        package: &Package,
        changes: &[(File, Change)],
    ) -> Result<(), Error> {
        let lenders = package.lenders();
        let is_needed = |name: &&str| {
            lenders.contains(name) || changes.iter().any(|(original, _)| original.name() == *name)
        };
        match self.game.overlays().into_iter().filter_map(name_of).find(is_needed) {
            Some(name) => Err(Error::LooseScript { name: name.into() }),
            None => Ok(()),
        }
    }

    /// Puts the game's own bytes in place of each unedited copy of a picture or a sound.
    pub(super) fn take_originals(&self, plan: &mut Plan) -> Result<(), Error> {
        if !self.edited_assets().archives.is_empty() {
            let lenders = self.lenders()?;
            let archives = lenders.iter().filter(|file| extension(file.path()) != "txt");
            let archives =
                Vec::from_iter(archives.filter_map(|file| Archive::open(file.clone()).ok()));
            plan.archives.values_mut().for_each(|(_, edits)| edits.take_originals(&archives));
        }
        Ok(())
    }

    /// The files that a change may copy from.
    pub(super) fn lenders(&self) -> Result<Listing, Error> {
        let all = self.game.files.source().list()?;
        Ok(Source::files([self.game.script_files(&all), self.own_archives(&all)?].concat())
            .list()?)
    }

    /// The archives of pictures and sounds among `all` that came with the game.
    pub fn own_archives(&self, all: &Listing) -> Result<Vec<File>, Error> {
        let names = self.edition().assets()?.own_archives();
        Ok(names.into_iter().filter_map(|name| all.get(name)).cloned().collect())
    }
}
