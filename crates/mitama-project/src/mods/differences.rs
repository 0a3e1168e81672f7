//! Which lines of the original are which lines of a mod.

use crate::game::Game;
use mitama_l10n::pair_lines;
use rayon::prelude::*;
use std::collections::HashMap;

/// Only the scripts that differ are in it.
#[derive(Debug, Default)]
pub(crate) struct Differences(HashMap<String, Changed>);

#[derive(Debug)]
struct Changed {
    /// By the original's line from 0, where it is now.
    places: Vec<Option<usize>>,
    /// From 1: those that are new, and those that follow a line that is gone or has moved.
    lines: Vec<u32>,
}

impl Differences {
    pub fn of(game: &Game) -> Self {
        let Some(original) = &game.original else { return Self::default() };
        let compare = |(index, script): (usize, &mitama_vm::ScriptInfo)| {
            let old = original.program().script(&script.name).map(|own| original.engine.lines(own));
            let new = game.engine.lines(index);
            (old.as_ref() != Some(&new))
                .then(|| (script.name.clone(), Changed::between(&old.unwrap_or_default(), &new)))
        };
        Self(game.program().scripts().par_iter().enumerate().filter_map(compare).collect())
    }

    pub fn has(&self, script: &str) -> bool {
        self.0.contains_key(script)
    }

    pub fn changed_lines(&self, script: &str) -> &[u32] {
        self.0.get(script).map_or(&[], |changed| &changed.lines)
    }

    /// The line that one of the original has become, unless it was changed or removed.
    pub fn follow(&self, script: &str, line: u32) -> Option<u32> {
        let Some(changed) = self.0.get(script) else { return Some(line) };
        Some((*changed.places.get(line.checked_sub(1)? as usize)?)? as u32 + 1)
    }
}

impl Changed {
    fn between(old: &[String], new: &[String]) -> Self {
        let places = pair_lines(old, new);
        let mut origins = vec![None; new.len()];
        for (origin, place) in places.iter().enumerate() {
            place.inspect(|&place| origins[place] = Some(origin));
        }
        let is_changed = |&at: &usize| {
            let before = at.checked_sub(1).map(|before| origins[before]);
            match (before, origins[at]) {
                (_, None) => true,
                (Some(None), _) => false,
                (before, Some(origin)) => {
                    let is_new_end = at + 1 == new.len() && origin + 1 < old.len();
                    is_new_end || origin != before.flatten().map_or(0, |before| before + 1)
                }
            }
        };
        Self { lines: (0..new.len()).filter(is_changed).map(|at| at as u32 + 1).collect(), places }
    }
}
