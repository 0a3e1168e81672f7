//! Which files a release names. A player must have each of them, so it names none that only the
//! maker's copy of the game has.

use super::plan::Plan;
use crate::Error;
use crate::game::Game;
use crate::workspace::Workspace;
use mitama_files::{File, Listing, Source, extension, is_sealed};
use mitama_game::Role;
use mitama_pack::Archive;
use mitama_patch::{Change, Package};
use mitama_routes::entry_points;
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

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
            let original = game.get(&name.to_string_lossy());
            let original = original.ok_or_else(|| Error::NewFile { name: name.clone() })?;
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
                    notes.extend(rewritten_note(original));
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
        notes.extend(self.game.files.script_archive().and_then(rewritten_note));
        Ok(changes)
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
        let game = self.game.original.as_ref().unwrap_or(&self.game);
        let (all, assets) = (game.files.source().list()?, self.edition().assets()?);
        let (private, loose) = (self.game.private_scripts(), game.engine.loose_files());
        let scripts = loose
            .iter()
            .filter_map(|path| name_of(path))
            .filter(|name| !private.contains_key(*name));
        let files = scripts.chain(assets.own_archives()).filter_map(|name| all.get(name));
        Ok(Source::files(files.chain(game.files.script_archive()).cloned()).list()?)
    }
}

impl Game {
    /// The loose scripts that other copies of the game lack, by the names of their files.
    fn private_scripts(&self) -> BTreeMap<String, Role> {
        let known = self.engine.only_in_this_copy().into_iter();
        let known = known.filter_map(|(path, role)| Some((name_of(path)?.into(), role.clone())));
        let (drafts, loose) = (self.drafts(), self.engine.loose_files());
        let is_draft = |name: &&str| {
            drafts.iter().any(|draft| name.eq_ignore_ascii_case(&format!("{draft}.txt")))
        };
        let drafts = loose.iter().filter_map(|path| name_of(path)).filter(is_draft);
        drafts.map(|name| (name.into(), Role::Stray)).chain(known).collect()
    }

    /// The scripts that nothing loads, and that mostly repeat the others, as a backup or a draft does.
    fn drafts(&self) -> Vec<&str> {
        if self.files.script_archive().is_some() || self.engine.loose_files().len() < 2 {
            return Vec::new();
        }
        let (program, openings) = (self.program(), self.program().openings());
        let mut unloaded = entry_points(program);
        unloaded.retain(|script| !openings.is_empty() && !openings.contains(script));
        let mut unloaded =
            Vec::from_iter(unloaded.into_iter().map(|script| &*program.scripts()[script].name));
        let entries = self.catalog().entries();
        let played = entries.iter().filter(|entry| !unloaded.contains(&&*entry.script));
        let played = HashSet::<_>::from_iter(played.map(|entry| &entry.source));
        unloaded.retain(|&script| {
            let own = Vec::from_iter(entries.iter().filter(|entry| entry.script == script));
            2 * own.iter().filter(|entry| played.contains(&entry.source)).count() > own.len()
        });
        unloaded
    }
}

fn name_of(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()
}

/// Somebody who tries a patch copies its files over the game's.
fn rewritten_note(file: &File) -> Option<String> {
    is_sealed(file.disk_path()?).ok()?.then(|| {
        format!(
            "this toolkit wrote the game's {}, and the zip fits no other; if that is not how players \
             have it, release from an untouched copy",
            file.name()
        )
    })
}

/// That the zip needs files which it does not change.
pub(super) fn lenders_note(package: &Package, changes: &[(File, Change)]) -> Option<String> {
    let mut names = package.lenders();
    changes.iter().for_each(|(original, _)| _ = names.remove(&*original.name()));
    (!names.is_empty()).then(|| {
        format!(
            "what you took from `{}` is not in the zip, and is copied from each player's game; if \
             such a file is no part of the game, move it out and release again",
            Vec::from_iter(names).join("`, `")
        )
    })
}
