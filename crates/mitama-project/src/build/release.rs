//! A patch as the zip that players get.

use super::plan::Plan;
use super::required::lenders_note;
use crate::workspace::{Workspace, decode};
use crate::{Code, Error, Patch, Problem, Progress};
use mitama_cp932::{CharacterTable, Scheme};
use mitama_files::{File, Keep, Listing, Output};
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
        if !patch.release_errors.is_empty() {
            return Err(Error::Translation(
                [left_out(patch), patch.release_errors.clone()].concat(),
            ));
        }
        let mut notes = Vec::new();
        let changes = self.changes(&patch.plan, &mut notes)?;
        let (package, captions) = rayon::join(|| self.package_of(&changes), || self.captions());
        let mut package = package?;
        self.refuse_overlays(&package, &changes)?;
        self.refuse_emptied(&package, patch)?;
        needed_table(patch).inspect(|(scheme, table)| package.set_table(*scheme, table));
        let game = self.game.files.source().list()?;
        package.set_injector(Injector::for_game(&game));
        notes.extend(pictures_note(&package, &changes)?);
        package.set_captions(captions);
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
        let is_blank = total.translated + drafts == 0 && self.game.original.is_none();
        let blank = (is_blank && self.edited_assets().archives.is_empty()).then(|| {
            match self.has_scripts_folder() {
                true => "no script differs from the game's",
                false => "no line in this release is translated",
            }
            .into()
        });
        let nameless =
            (self.game.original.is_some() && self.settings().name.is_none()).then(|| {
                "set `name`, by which the reader finds players' saves in this mod's next release"
                    .into()
            });
        let others = [
            lenders_note(&package, &changes),
            self.game.unloaded_note(),
            self.unused_note(),
            blank,
            nameless,
            no_applier,
            self.settings_left_out(patch),
        ];
        notes.extend(others.into_iter().flatten());
        Ok(notes)
    }

    /// Somebody whose only work was left out does not mean to release nothing.
    fn refuse_emptied(&self, package: &Package, patch: &Patch) -> Result<(), Error> {
        let mut problems = left_out(patch);
        if !package.is_empty() || problems.is_empty() || self.has_translation_files() {
            return Ok(());
        }
        let message = "without the files that are left out, it would change nothing";
        problems.push(Problem::error(Code::Mod, "the release", message));
        Err(Error::Translation(problems))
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

    /// That players get new pictures and sounds for which no script asks.
    fn unused_note(&self) -> Option<String> {
        let paths = &self.edited_assets().unused;
        (!paths.is_empty()).then(|| {
            format!(
                "the zip adds `{}`, which no script names; to keep a file from players, move it out of \
                 the assets",
                paths.join("`, `")
            )
        })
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

/// The warnings about the team's files, which may be the cause of a refusal.
fn left_out(patch: &Patch) -> Vec<Problem> {
    let is_about_a_file = |problem: &&Problem| matches!(problem.code, Code::NotRead | Code::Asset);
    patch.problems.iter().filter(is_about_a_file).cloned().collect()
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
        let planned = patch.plan.archives.get(&name).map(|(_, edits)| edits);
        let is_exact = match (rebuilt.next().transpose()?, patch.files.get(&name)) {
            (Some((_, Change::Edits(edits))), Some(bytes)) => {
                planned == Some(&edits)
                    || Archive::open(original.clone())?.repack(&edits)? == *bytes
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
