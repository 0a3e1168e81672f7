//! Works out all that a patch changes, and all that is wrong with it, without packing anything.

use crate::Code;
use crate::error::Error;
use crate::game::Game;
use crate::workspace::{Styled, Workspace};
use mitama_cp932::{CharacterTable, Scheme};
use mitama_files::File;
use mitama_game::Origin;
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

impl Plan {
    pub fn new(game: &Game, workspace: &Workspace, styled: &Styled) -> (Self, Vec<Problem>) {
        let assets = workspace.edited_assets();
        let mut problems =
            [workspace.all_problems(), styled.problems.clone(), assets.problems.clone()].concat();
        let archives = assets.archives.iter().map(|edits| (name_of(edits.0.path()), edits.clone()));
        let mut plan = Self { archives: archives.collect(), ..Self::default() };
        // Without its table, every line would have the same fault.
        if styled.problems.iter().any(|problem| problem.is_error()) {
            return (plan, problems);
        }

        let (translation, style) = (workspace.shipped(), &styled.style);
        for (origin, bytes) in game.engine.write_in(translation, style, &mut problems) {
            plan.put(&origin, game.files.script_archive(), Some(bytes));
        }
        let listing = game.files.source().list().unwrap_or_default();
        for file in game.battle_files() {
            let patched = translation.patch_battle_file(
                &file.name,
                &file.bytes,
                game.files.characters(),
                style,
            );
            problems.extend(patched.problems);
            let changed = patched.result.filter(|bytes| *bytes != file.bytes);
            if plan.put(&file.origin, listing.get("battle.arc"), changed) {
                let message = "this is both translated and among the assets: remove it there";
                problems.push(Problem::error(Code::Asset, &file.name, message));
            }
        }
        plan.table = styled.census.as_ref().map(|&(scheme, _)| (scheme, style.characters.clone()));

        // Wrapping and paging have named what they cannot fit.
        if style.wrap.is_none() || style.lines.is_none() {
            let lint = |script: &String| translation.lint_script(script, style, styled.measured);
            let lints = game.story().scripts.par_iter().flat_map_iter(lint);
            problems.par_extend(
                lints.filter(|lint| matches!(lint.code, Code::Overflow | Code::TooLong)),
            );
        }
        // A bad name is a problem in every line that it speaks, and is reported once.
        let mut seen = HashSet::new();
        problems.retain(|problem| seen.insert((problem.place.clone(), problem.message.clone())));
        (plan, problems)
    }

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
            (Origin::Added(name), Some(file), Some(bytes)) => {
                let slot = self.archives.entry(name_of(file.path()));
                slot.or_insert_with(|| (file.clone(), Edits::default()))
                    .1
                    .added
                    .push((name.clone(), bytes));
                None
            }
            (Origin::Added(name), None, Some(bytes)) => self.files.insert(name.into(), bytes),
            _ => None,
        }
        .is_some()
    }

    /// Takes out some of a mod's new scripts, by name.
    pub fn leave_out(&mut self, scripts: &[&str]) {
        let names = HashSet::<_>::from_iter(scripts.iter().map(|name| format!("{name}.txt")));
        self.files.retain(|path, _| !names.contains(&*path.to_string_lossy()));
        for (_, edits) in self.archives.values_mut() {
            edits.added.retain(|(path, _)| !names.contains(path));
        }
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
