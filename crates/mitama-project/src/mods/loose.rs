//! The loose scripts in a game's folder that may be its owner's, and not its publisher's.

use crate::game::Game;
use crate::{Code, Problem};
use mitama_files::{File, Listing};
use mitama_game::{DEMO_SCRIPT, Role};
use mitama_routes::entry_points;
use mitama_vm::{Op, Program, Target};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::Hash;
use std::path::Path;

impl Game {
    /// Those that other copies of the game lack, by the names of their files.
    pub fn private_scripts(&self) -> BTreeMap<String, Role> {
        let loose = self.engine.loose_scripts();
        let drafts = self.drafts();
        let private = |(script, path, role): (&str, &Path, &Role)| {
            let role = match role {
                Role::Own if drafts.contains(script) => Role::Stray,
                Role::Own | Role::Overlay => return None,
                Role::Extracted(_) | Role::Stray => role.clone(),
            };
            Some((name_of(path)?.into(), role))
        };
        loose.into_iter().filter_map(private).collect()
    }

    /// The files among `all` that hold the scripts in every copy of the game.
    pub fn script_files(&self, all: &Listing) -> Vec<File> {
        let (game, private) = (self.original.as_deref().unwrap_or(self), self.private_scripts());
        let loose = game.engine.loose_files();
        let names = loose.iter().filter_map(|path| name_of(path));
        let files =
            names.filter(|name| !private.contains_key(*name)).filter_map(|name| all.get(name));
        files.chain(game.files.script_archive()).cloned().collect()
    }

    /// Those that the game under a mod plays from beside its archive.
    pub fn overlays(&self) -> Vec<&Path> {
        let loose = self.original.iter().flat_map(|original| original.engine.loose_scripts());
        loose.filter(|(.., role)| **role == Role::Overlay).map(|(_, path, _)| path).collect()
    }

    /// The files of those that the mod loads, and the game under it never does.
    pub fn adopted_scripts(&self) -> Vec<&Path> {
        let Some(original) = &self.original else { return Vec::new() };
        let mut loose = original.engine.loose_scripts();
        if !loose.is_empty() {
            let [before, now] = [&**original, self].map(|game| {
                let (program, scripts) = (game.program(), game.program().scripts());
                HashSet::<_>::from_iter(
                    entry_points(program).into_iter().map(|one| &*scripts[one].name),
                )
            });
            loose.retain(|&(name, _, role)| {
                *role == Role::Own && before.contains(name) && !now.contains(name)
            });
        }
        loose.into_iter().map(|(_, path, _)| path).collect()
    }

    pub fn overlays_warning(&self) -> Option<Problem> {
        let overlays = self.overlays();
        let others = match overlays.len() {
            0 => return None,
            1 => String::new(),
            all => format!(", with the {} others like it", all - 1),
        };
        let message = format!(
            "this is taken for a part of the game; if it is a draft of yours, move it out of the \
             game's folder{others}"
        );
        Some(Problem::warning(Code::LooseScript, overlays[0].display().to_string(), message))
    }

    /// A modder tries a script in the demo by naming it in `mitama.ini`.
    pub fn redirected_demo(&self) -> Option<Problem> {
        let opening = self.files.demo_script().filter(|&name| name != DEMO_SCRIPT)?;
        let message = format!(
            "this names `{opening}`, and players' copies name `{DEMO_SCRIPT}`: put that back"
        );
        self.program()
            .script(DEMO_SCRIPT)
            .map(|_| Problem::warning(Code::LooksPatched, "mitama.ini", message))
    }

    /// The names of a mod's new scripts that nothing loads. Such a one may be a note that quotes a command,
    /// or a draft. No player could come to it, so a release leaves it out.
    pub fn unloaded_scripts(&self) -> Vec<&str> {
        let program = self.program();
        let Some(original) = self.original.as_ref().filter(|_| program.dialect().loads_scripts)
        else {
            return Vec::new();
        };
        let name = |script: usize| &*program.scripts()[script].name;
        let all = 0..program.scripts().len();
        let own = all.clone().filter(|&script| original.program().script(name(script)).is_some());
        let loaded = loaded_from(program, own.chain(self.starts().unwrap_or_default()).collect());
        all.filter(|script| !loaded.contains(script)).map(name).collect()
    }

    /// In a game of loose scripts, those that nothing loads and that mostly repeat the others, as a
    /// backup does. What only they load goes with them.
    fn drafts(&self) -> BTreeSet<&str> {
        let game = self.original.as_deref().unwrap_or(self);
        if game.files.script_archive().is_some() || game.engine.loose_files().len() < 2 {
            return BTreeSet::new();
        }
        let (program, catalog) = (game.program(), game.catalog());
        let name = |script: usize| &*program.scripts()[script].name;
        let sources =
            |script: usize| catalog.entries_of(name(script)).iter().map(|one| &one.source);
        let (openings, story) = (program.openings(), loaded_from(program, program.openings()));
        let told = HashSet::<_>::from_iter(story.into_iter().flat_map(sources));
        let is_draft = |&script: &usize| {
            let is_way_in = openings.contains(&script) || game.engine.is_replay(name(script));
            !is_way_in && is_mostly_among(sources(script), &told)
        };
        let (drafts, ways_in) = entry_points(program).into_iter().partition(is_draft);
        let played = loaded_from(program, ways_in);
        loaded_from(program, drafts).difference(&played).map(|&script| name(script)).collect()
    }
}

/// Whether most of some lines are `known`, as those of a backup are.
pub(crate) fn is_mostly_among<T: Eq + Hash>(
    lines: impl Iterator<Item = T>,
    known: &HashSet<T>,
) -> bool {
    lines.map(|line| if known.contains(&line) { 1 } else { -1 }).sum::<i64>() > 0
}

/// These scripts, and all that they load.
fn loaded_from(program: &Program, mut waiting: Vec<usize>) -> BTreeSet<usize> {
    let mut loaded = BTreeSet::from_iter(waiting.iter().copied());
    while let Some(script) = waiting.pop() {
        let targets =
            program.ops()[program.scripts()[script].ops.clone()].iter().flat_map(Op::targets);
        let scripts = targets.filter_map(Target::address).map(|to| program.sources()[to].script);
        waiting.extend(scripts.filter(|&script| loaded.insert(script)));
    }
    loaded
}

pub(crate) fn name_of(path: &Path) -> Option<&str> {
    path.file_name()?.to_str()
}
