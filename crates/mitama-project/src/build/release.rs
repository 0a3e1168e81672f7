//! A patch as the zip that players get.

use super::notes::no_applier_note;
use super::plan::Plan;
use crate::workspace::{Workspace, decode};
use crate::{Code, Error, Patch, Problem, Progress};
use mitama_cp932::{CharacterTable, Scheme};
use mitama_files::{File, Keep, Listing, Output};
use mitama_pack::Archive;
use mitama_patch::{APPLIER, About, Change, Injector, Package, READER};
use std::borrow::Cow;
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
        let (mut notes, unloaded) = (Vec::new(), self.game.unloaded_scripts());
        let patch = &*self.for_players(patch, &unloaded)?;
        let changes = self.changes(&patch.plan, &mut notes)?;
        let (package, captions) =
            rayon::join(|| self.package_of(&changes), || self.captions(&unloaded));
        let mut package = package?;
        self.refuse_overlays(&package, &changes)?;
        self.refuse_emptied(&package, patch)?;
        needed_table(patch).inspect(|(scheme, table)| package.set_table(*scheme, table));
        let game = self.game.files.source().list()?;
        package.set_injector(Injector::for_game(&game));
        package.set_captions(captions);
        package.set_about(self.about(), self.readme()?);
        let total: Progress = patch.progress.iter().sum();
        let drafts = if self.settings().drafts == Some(true) { total.machine } else { 0 };
        package.set_machine_text(drafts, total.translated + total.fuzzy + total.untranslated);
        let translated = total.translated + drafts;
        if translated > 0
            && let Some(untranslated) = self.untranslated_mod(&unloaded)?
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

        notes.extend(self.notes_on(&package, &changes, translated)?);
        notes.extend(applier.is_none().then(no_applier_note));
        Ok(notes)
    }

    /// A trial build may have scripts that a release has not.
    fn for_players<'p>(
        &self,
        patch: &'p Patch,
        unloaded: &[&str],
    ) -> Result<Cow<'p, Patch>, Error> {
        if unloaded.is_empty() {
            return Ok(Cow::Borrowed(patch));
        }
        let mut patch = patch.clone();
        patch.plan.leave_out(unloaded);
        patch.files = self.files_of(&patch.plan)?;
        Ok(Cow::Owned(patch))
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
    fn untranslated_mod(&self, unloaded: &[&str]) -> Result<Option<Package>, Error> {
        let package = |_| {
            let bare = Self::empty(self.game.clone());
            let (mut plan, _) = Plan::new(&self.game, &bare, &bare.exact_style());
            plan.leave_out(unloaded);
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
}

/// The warnings about the team's files, which may be the cause of a refusal.
fn left_out(patch: &Patch) -> Vec<Problem> {
    let is_about_a_file = |problem: &&Problem| matches!(problem.code, Code::NotRead | Code::Asset);
    patch.problems.iter().filter(is_about_a_file).cloned().collect()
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
