//! The new scripts of a mod that nothing loads. Any text is a script if it has a command in it, so one may
//! be a note that quotes one, or a draft. No player can come to it, so a doubtful one is best kept from them.

use super::is_named_as_backup;
use super::loose::{is_mostly_among, loaded_from};
use crate::game::Game;
use mitama_l10n::Entry;
use std::collections::{BTreeSet, HashSet};

/// Their names.
#[derive(Debug, Default)]
pub(crate) struct Unloaded<'g> {
    /// Those that are plainly scenes, and what they load.
    pub scenes: Vec<&'g str>,
    /// The others, which a release leaves out.
    pub withheld: Vec<&'g str>,
}

impl Game {
    pub fn unloaded(&self) -> Unloaded<'_> {
        let program = self.program();
        let Some(original) = self.original.as_ref().filter(|_| program.dialect().loads_scripts)
        else {
            return Unloaded::default();
        };
        let name = |&script: &usize| &*program.scripts()[script].name;
        let all = BTreeSet::from_iter(0..program.scripts().len());
        let own =
            all.iter().copied().filter(|script| original.program().script(name(script)).is_some());
        let loaded = loaded_from(program, own.chain(self.starts().unwrap_or_default()).collect());
        let unloaded = &all - &loaded;
        if unloaded.is_empty() {
            return Unloaded::default();
        }

        let lines = |script: &usize| self.messages(name(script)).into_iter().map(|one| &one.source);
        let changed = loaded.iter().filter(|script| self.differences().has(name(script)));
        let (written, is_of_the_game) =
            (HashSet::from_iter(changed.flat_map(lines)), original.recognizer());
        let is_scene = |script: &usize| {
            let messages = self.messages(name(script));
            2 * messages.iter().filter(|one| is_of_the_game(one)).count() > messages.len()
                && !is_mostly_among(lines(script), &written)
                && !is_named_as_backup(&format!("{}.txt", name(script)))
        };
        let scenes = loaded_from(program, unloaded.iter().copied().filter(is_scene).collect());
        Unloaded {
            scenes: unloaded.intersection(&scenes).map(name).collect(),
            withheld: unloaded.difference(&scenes).map(name).collect(),
        }
    }

    /// Tells whether a message is one of this game's, or is spoken by one of its cast.
    fn recognizer(&self) -> impl Fn(&Entry) -> bool {
        let entries = self.catalog().entries();
        let cast = HashSet::<_>::from_iter(entries.iter().filter_map(|one| one.speaker.as_ref()));
        let lines = HashSet::<_>::from_iter(entries.iter().map(|one| &one.source));
        move |one| {
            lines.contains(&one.source)
                || one.speaker.as_ref().is_some_and(|name| cast.contains(name))
        }
    }
}
