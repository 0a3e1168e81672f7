//! A patch as the zip that players get.

use super::plan::Plan;
use crate::workspace::{Workspace, decode};
use crate::{Error, Patch, Progress};
use mitama_cp932::{CharacterTable, Scheme};
use mitama_files::{File, Keep, Listing, Output, Source};
use mitama_game::Role;
use mitama_pack::Archive;
use mitama_patch::{APPLIER, About, Change, Injector, Package, READER};
use std::path::{Path, PathBuf};

impl Workspace {
    pub fn write_release(
        &self,
        patch: &Patch,
        path: &Path,
        output: &Output,
    ) -> Result<Vec<String>, Error> {
        self.protect_inputs_of(patch, output);
        output.check(path)?;
        if !patch.mod_errors.is_empty() {
            return Err(Error::Translation(patch.mod_errors.clone()));
        }
        let mut notes = Vec::new();
        let changes = self.changes(&patch.plan, &mut notes)?;
        let mut package = self.package_of(&changes)?;
        needed_table(patch).inspect(|(scheme, table)| package.set_table(*scheme, table));
        let game = self.game.files.source().list()?;
        package.set_injector(Injector::for_game(&game));
        notes.extend(pictures_note(&package, &changes)?);
        package.set_captions(self.captions());
        package.set_about(self.about(), self.readme()?);
        let total: Progress = patch.progress.iter().sum();
        let drafts = if self.settings().drafts == Some(true) { total.machine } else { 0 };
        package.set_machine_text(drafts, total.translated + total.fuzzy + total.untranslated);
        if total.translated + drafts > 0
            && let Some(untranslated) = self.untranslated_mod()?
        {
            package.set_untranslated(untranslated);
        }
        if let Some(reader) = beside_this_program(READER)? {
            package.set_reader(reader);
        }
        let applier = beside_this_program(APPLIER)?;
        let zip = package.to_zip(applier.as_deref())?;

        verify(&Package::read(&File::in_memory(path, zip.as_slice()))?, &game, patch, &changes)?;
        output.write(path, &zip, Keep::Foreign)?;

        let no_applier = applier.is_none().then(|| {
            format!(
                "the zip has no {APPLIER}, since there is none beside this program; copy it there \
                 from the toolkit's Windows download, so that players can apply the patch"
            )
        });
        let blank = (total.translated + drafts == 0 && self.game.original.is_none())
            .then(|| "no line in this release is translated".into());
        let nameless =
            (self.game.original.is_some() && self.settings().name.is_none()).then(|| {
                "set `name`, by which the reader finds players' saves in this mod's next release"
                    .into()
            });
        let others = [
            lenders_note(&package, &changes),
            blank,
            nameless,
            no_applier,
            self.settings_left_out(patch),
        ];
        notes.extend(others.into_iter().flatten());
        Ok(notes)
    }

    /// A mod's scripts without their translation. `None` if this is no mod.
    fn untranslated_mod(&self) -> Result<Option<Package>, Error> {
        let package = |_| {
            let bare = Self::empty(self.game.clone());
            let (plan, _) = Plan::new(&self.game, &bare, &bare.exact_style());
            self.package_of(&self.changes(&plan, &mut Vec::new())?)
        };
        self.game.original.as_ref().map(package).transpose()
    }

    fn package_of(&self, changes: &[(File, Change)]) -> Result<Package, Error> {
        let mut package =
            if self.game.original.is_some() { Package::of_a_mod() } else { Package::default() };
        package.add_all(
            changes.iter().map(|(original, change)| (original, change)),
            &self.lenders()?,
        )?;
        Ok(package)
    }

    pub fn about(&self) -> About {
        let (settings, mut about) = (self.settings().clone(), About::default());
        (about.name, about.release, about.language) =
            (settings.name, settings.release, settings.language);
        (about.authors, about.is_mod) =
            (settings.authors.unwrap_or_default(), self.game.original.is_some());
        about
    }

    fn readme(&self) -> Result<Option<String>, Error> {
        let Some(path) = &self.settings().readme else { return Ok(None) };
        let refused = |message| Error::Settings { path: path.clone(), message };
        if !path.is_file() {
            return Err(refused("the setting `readme` names this file, which is not there".into()));
        }
        decode(&mitama_files::read(path)?).map(Some).map_err(refused)
    }

    /// A player must have each file that a release names, so it names no more than it must.
    fn changes(&self, plan: &Plan, notes: &mut Vec<String>) -> Result<Vec<(File, Change)>, Error> {
        let game = self.game.files.source().list()?;
        let private = self.game.engine.only_in_this_copy();
        let mut changes = Vec::new();
        for (name, bytes) in &plan.files {
            let original = game.get(&name.to_string_lossy());
            let original = original.ok_or_else(|| Error::NewFile { name: name.clone() })?;
            let (name, is_changed) = (name.display(), original.read()? != *bytes);
            match private.iter().find(|(path, _)| path.file_name() == original.path().file_name()) {
                Some((_, Role::Stray)) => notes.push(format!(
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

    /// The files that a change may copy from. Every player must have those.
    fn lenders(&self) -> Result<Listing, Error> {
        let game = self.game.original.as_ref().unwrap_or(&self.game);
        let (all, assets) = (game.files.source().list()?, game.files.assets(&[])?);
        let mut lenders = Vec::from_iter(assets.own_archives().filter_map(|name| all.get(name)));
        if let Some(archive) = game.files.script_archive() {
            lenders.push(archive);
        } else {
            let private = game.engine.only_in_this_copy();
            let loose =
                game.scripts().into_iter().filter_map(|name| all.get(&format!("{name}.txt")));
            lenders
                .extend(loose.filter(|file| private.iter().all(|(path, _)| *path != file.path())));
        }
        Ok(Source::files(lenders.into_iter().cloned()).list()?)
    }

    fn settings_left_out(&self, patch: &Patch) -> Option<String> {
        let name = Scheme::Substitute.file_name();
        needed_table(patch).filter(|(scheme, _)| *scheme == Scheme::Substitute)?;
        self.game.files.source().list().ok()?.get(name).map(|_| {
            format!(
                "of {name}, only the characters are in the zip; players keep their own settings"
            )
        })
    }
}

/// That the zip has more of the publisher's art than the team changed.
fn pictures_note(package: &Package, changes: &[(File, Change)]) -> Result<Option<String>, Error> {
    let mut whole = Vec::new();
    for (archive, _) in changes {
        whole.extend(package.carried_whole(archive)?);
    }
    Ok((!whole.is_empty()).then(|| {
        format!(
            "the zip holds nearly the whole of `{}`, with anything of the publisher's that you left in",
            whole.join("`, `")
        )
    }))
}

/// That the zip needs files which it does not change.
fn lenders_note(package: &Package, changes: &[(File, Change)]) -> Option<String> {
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

/// An archive that `patch` has not packed may be too large to pack in memory. The same edits give
/// the same bytes, so its edits are compared.
fn verify(
    package: &Package,
    game: &Listing,
    patch: &Patch,
    changes: &[(File, Change)],
) -> Result<(), Error> {
    let mut rebuilt = package.changes_to(game);
    for (original, change) in changes {
        let name = PathBuf::from(original.path().file_name().unwrap_or_default());
        let is_exact = match (rebuilt.next().transpose()?, patch.files.get(&name)) {
            (Some((_, Change::Edits(edits))), Some(bytes)) => {
                Archive::open(original.clone())?.repack(&edits)? == *bytes
            }
            (rebuilt, _) => rebuilt.is_some_and(|(_, rebuilt)| rebuilt == *change),
        };
        if !is_exact {
            return Err(Error::NotRebuilt { name });
        }
    }
    match needed_table(patch) {
        Some(table @ (scheme, _)) if package.table().as_ref() != Some(table) => {
            Err(Error::NotRebuilt { name: scheme.file_name().into() })
        }
        _ => Ok(()),
    }
}

/// Players need no DLL for a table that has nothing in it.
fn needed_table(patch: &Patch) -> Option<&(Scheme, CharacterTable)> {
    patch.plan.table.as_ref().filter(|(_, table)| !table.is_empty())
}

fn beside_this_program(name: &str) -> Result<Option<Vec<u8>>, Error> {
    let path = std::env::current_exe().ok().map(|program| program.with_file_name(name));
    Ok(path.filter(|path| path.is_file()).map(|path| mitama_files::read(&path)).transpose()?)
}
