//! Works out all that a patch changes, and all that is wrong with it, without packing anything.

use crate::workspace::Styled;
use crate::{Error, Project};
use mitama_cp932::{CharacterTable, Scheme};
use mitama_files::File;
use mitama_game::{Content, Origin, ScriptFile};
use mitama_l10n::Problem;
use mitama_pack::Edits;
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

/// What a patch changes. Each file goes by the name that the game has for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// Loose scripts and battle files, or the scenario.
    pub files: BTreeMap<PathBuf, Vec<u8>>,
    /// Each archive, and what changes in it.
    pub archives: BTreeMap<PathBuf, (File, Edits)>,
    pub table: Option<(Scheme, CharacterTable)>,
}

impl Project {
    pub(super) fn plan(&self, styled: &Styled) -> Result<(Plan, Vec<Problem>), Error> {
        let (translation, style) = (self.translation(), &styled.style);
        let mut problems = self.workspace().all_problems();
        problems.extend(styled.problems.clone());
        let mut plan = Plan::default();
        if let Some(folder) = &self.workspace().settings().assets {
            let edits = self.asset_edits(folder, &mut problems)?.into_iter();
            plan.archives.extend(edits.map(|edits| (name_of(edits.0.path()), edits)));
        }
        // Without its table, every line would have the same fault.
        if styled.problems.iter().any(|problem| problem.is_error) {
            return Ok((plan, problems));
        }

        match self.game.files.content() {
            Content::Scenario(scenario, path) => {
                let patched = translation.patch_scenario(scenario, style);
                problems.extend(patched.problems);
                plan.files
                    .extend(patched.result.map(|scenario| (name_of(path), scenario.to_bytes())));
            }
            Content::Scripts(scripts) => {
                let patch = |file: &ScriptFile| {
                    let patched = translation.patch_script(&file.name, &file.script, style);
                    (patched.result.map(|script| script.as_bytes().to_vec()), patched.problems)
                };
                let results: Vec<_> = scripts.par_iter().map(patch).collect();
                for (file, (bytes, found)) in scripts.iter().zip(results) {
                    problems.extend(found);
                    plan.put(&file.origin, self.game.files.script_archive(), bytes);
                }
            }
        }
        let listing = self.game.files.source().list().unwrap_or_default();
        for file in self.game.battle_files() {
            let patched = translation.patch_battle_file(
                &file.name,
                &file.bytes,
                self.game.files.characters(),
                style,
            );
            problems.extend(patched.problems);
            let changed = patched.result.filter(|bytes| *bytes != file.bytes);
            if plan.put(&file.origin, listing.get("battle.arc"), changed) {
                let message = "this is both translated and among the assets: remove it there";
                problems.push(Problem::error("asset", &file.name, message));
            }
        }
        plan.table = styled.census.as_ref().map(|&(scheme, _)| (scheme, style.characters.clone()));

        // A bad name is a problem in every line that it speaks, and is reported once.
        let mut seen = HashSet::new();
        problems.retain(|problem| seen.insert((problem.place.clone(), problem.message.clone())));
        Ok((plan, problems))
    }
}

impl Plan {
    /// Says whether this took the place of another change.
    fn put(&mut self, origin: &Origin, archive: Option<&File>, bytes: Option<Vec<u8>>) -> bool {
        match (origin, archive, bytes) {
            (Origin::Loose(path), _, Some(bytes)) => self.files.insert(name_of(path), bytes),
            (Origin::Archived { index, .. }, Some(file), Some(bytes)) => {
                let slot = self.archives.entry(name_of(file.path()));
                slot.or_insert_with(|| (file.clone(), Edits::default()))
                    .1
                    .replaced
                    .insert(*index, bytes)
            }
            _ => None,
        }
        .is_some()
    }

    /// The table's file, with the other settings of the one that `old` finds by name.
    pub fn table_file<'f>(
        &self,
        old: impl Fn(&str) -> Option<&'f File>,
    ) -> Result<Option<(PathBuf, Vec<u8>)>, Error> {
        let Some((scheme, table)) = &self.table else { return Ok(None) };
        let old = old(scheme.file_name());
        let path = old.map_or(Path::new(scheme.file_name()), File::path);
        let bytes = table
            .to_file(*scheme, old.map(File::read).transpose()?.as_deref())
            .map_err(|error| Error::Settings { path: path.into(), message: error.to_string() })?;
        Ok(Some((name_of(path), bytes)))
    }
}

fn name_of(path: &Path) -> PathBuf {
    path.file_name().unwrap_or_default().into()
}
