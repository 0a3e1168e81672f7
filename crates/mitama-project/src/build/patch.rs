use super::plan::Plan;
use crate::Code;
use crate::Error;
use crate::workspace::Workspace;
use mitama_cp932::Scheme;
use mitama_files::{File, Keep, Listing, Output, Source, extension, resolve, same_content};
use mitama_l10n::{Problem, Progress};
use mitama_pack::Archive;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

/// The game with the translation in it, and its logic proved unchanged.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Patch {
    /// The new `text.arc`, loose scripts or `Scenario.dat`, and any character table, by the names
    /// that the game has for them. Other archives can be large, so they are packed only as they are
    /// [written](crate::Project::write_patch).
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// How far each script has come, in story order.
    pub progress: Vec<Progress>,
    /// The warnings.
    pub problems: Vec<Problem>,
    /// What the defaults chose.
    pub notes: Vec<String>,
    pub(super) plan: Plan,
    /// The errors that a trial build may have, and a release may not.
    pub(super) release_errors: Vec<Problem>,
}

impl Patch {
    /// The names of all the files that it writes.
    pub fn names(&self) -> impl Iterator<Item = &Path> {
        self.files.keys().chain(self.unpacked().map(|(name, _)| name)).map(PathBuf::as_path)
    }

    /// Whether one of the archives that it replaces has entries which it lacks.
    fn loses_entries_of(&self, there: &Listing) -> bool {
        self.plan.archives.values().any(|(file, edits)| {
            let open = |file: &File| Archive::open(file.clone()).ok();
            let added = edits.added.iter().map(|(path, _)| path.clone());
            let old = there.get(&file.name()).and_then(open);
            old.is_some_and(|old| {
                open(file).is_some_and(|base| old.has_more_than(base.paths().chain(added)))
            })
        })
    }

    fn unpacked(&self) -> impl Iterator<Item = (&PathBuf, &(File, mitama_pack::Edits))> {
        self.plan.archives.iter().filter(|(name, _)| !self.files.contains_key(*name))
    }
}

impl Workspace {
    pub fn patch(&self) -> Result<Patch, Error> {
        let workspace = self;
        let (progress, styled) = rayon::join(|| self.progress(), || workspace.exact_style());
        let (mut plan, mut problems) = Plan::new(&self.game, workspace, &styled);
        if problems.iter().any(|problem| problem.is_error()) {
            return Err(Error::Translation(problems));
        }
        self.take_originals(&mut plan)?;
        let files = self.files_of(&plan)?;
        // The style is that of a translation, which a mod may do without.
        let mut notes = if self.has_translation_files() { styled.notes } else { Vec::new() };
        notes.extend(self.drafts_note(&progress.iter().sum()));
        let patched = problems.iter().filter(|problem| problem.code == Code::LooksPatched);
        let as_error = |one: &Problem| Problem::error(one.code, one.at.clone(), &one.message);
        let mut release_errors = Vec::from_iter(patched.map(as_error));
        if self.game.original.is_some() {
            let (mut checked, unloaded) =
                (self.edition().check_mod()?, self.game.unloaded_scripts());
            checked.report.findings.retain(|finding| !unloaded.contains(&&*finding.script));
            problems.extend(unloaded.into_iter().map(|name| {
                let message = "no script loads this, so a release leaves it out";
                Problem::warning(Code::NotRead, format!("{name}.txt"), message)
            }));
            problems.extend(checked.warnings());
            release_errors.extend(checked.problems().filter(Problem::is_error));
        }
        Ok(Patch { files, progress, problems, notes, plan, release_errors })
    }

    /// What a plan gives, apart from the archives of assets.
    pub(super) fn files_of(&self, plan: &Plan) -> Result<BTreeMap<PathBuf, Vec<u8>>, Error> {
        let mut files = plan.files.clone();
        for (name, (file, edits)) in &plan.archives {
            if self.game.files.script_archive().is_some_and(|scripts| scripts.path() == file.path())
            {
                files.insert(name.clone(), Archive::open(file.clone())?.repack(edits)?);
            }
        }
        let beside = self.game.files.source().list().unwrap_or_default();
        files.extend(plan.table_file(|name| beside.get(name))?);
        Ok(files)
    }

    pub fn write_patch(
        &self,
        patch: &Patch,
        folder: &Path,
        output: &Output,
    ) -> Result<Vec<Problem>, Error> {
        self.protect_inputs_of(patch, output);
        patch.names().try_for_each(|name| output.check(&folder.join(name)))?;

        let there = Source::folder(resolve(folder)).list().unwrap_or_default();
        let mut files = patch.files.clone();
        if let Some((scheme, _)) =
            patch.plan.table.as_ref().filter(|(scheme, _)| there.get(scheme.file_name()).is_some())
        {
            files.retain(|name, _| !name.as_os_str().eq_ignore_ascii_case(scheme.file_name()));
            files.extend(patch.plan.table_file(|name| there.get(name))?);
        }
        let mut drafts = Vec::new();
        for (name, bytes) in &files {
            let mut draft = output.draft(&folder.join(name))?;
            draft.file().write_all(bytes).map_err(mitama_files::Error::io(&folder.join(name)))?;
            drafts.push(draft.finish()?);
        }
        for (name, (file, edits)) in patch.unpacked() {
            let mut draft = output.draft(&folder.join(name))?;
            Archive::open(file.clone())?.write_edited(edits, draft.file())?;
            drafts.push(draft.finish()?);
        }
        let keep = if patch.loses_entries_of(&there) { Keep::Every } else { Keep::Foreign };
        output.commit_all(drafts, keep)?;
        let built = patch.plan.files.keys().chain(patch.plan.archives.keys());
        let mut problems = self.left_over(patch, folder, &there);
        problems.extend(self.stamp_build(folder, built));
        Ok(problems)
    }

    pub(super) fn protect_inputs_of(&self, patch: &Patch, output: &Output) {
        self.game.protect(output);
        self.settings().map.iter().for_each(|map| output.protect(map));
        for (file, _) in patch.plan.archives.values() {
            file.disk_path().inspect(|path| output.protect(path));
        }
    }

    /// Archives and tables that this patch does not have would be read along with it.
    fn left_over(&self, patch: &Patch, folder: &Path, there: &Listing) -> Vec<Problem> {
        let game = self.game.files.source().list().unwrap_or_default();
        let is_the_games =
            |file: &File| game.get(&file.name()).is_some_and(|own| is_copy(own, file));
        let archives =
            game.iter().filter(|file| ["arc", "pak"].contains(&&*extension(file.path())));
        let tables = [Scheme::Substitute, Scheme::Tunnel].map(|scheme| scheme.file_name().into());
        let names = archives.map(File::name).chain(tables);
        let unwritten = names
            .filter(|name| !patch.names().any(|own| own.as_os_str().eq_ignore_ascii_case(&**name)));
        let files = unwritten.filter_map(|name| there.get(&name));
        let warning = |file: &File| {
            let place = folder.join(&*file.name()).display().to_string();
            let message = "this is no part of the patch; if an earlier one left it, remove it";
            Problem::warning(Code::LeftOver, place, message)
        };
        files.filter(|file| !is_the_games(file)).map(warning).collect()
    }
}

/// Archives are large, so a copy that has kept its size and its time is not read.
fn is_copy(original: &File, other: &File) -> bool {
    let size_and_time = |file: &File| {
        let metadata = file.disk_path()?.metadata().ok()?;
        Some((metadata.len(), metadata.modified().ok()?))
    };
    let readers = || original.open().ok().zip(other.open().ok());
    size_and_time(original).is_some_and(|own| Some(own) == size_and_time(other))
        || readers().is_some_and(|(a, b)| same_content(a, b).unwrap_or(false))
}
