//! What a mod needs that lies only in its maker's copy of the game.

use crate::game::Game;
use crate::{Code, Finding};
use mitama_game::assets::key;
use mitama_game::{Assets, Role};
use mitama_routes::InStory;
use mitama_vm::{Op, Target};
use std::collections::HashSet;

impl Game {
    /// An error for each use of a loose file that the original never uses.
    pub(super) fn strays(&self, original: &Self, assets: &Assets) -> Vec<Finding> {
        let program = self.program();
        let used = original.used_assets();
        let loose = self.engine.loose_scripts().into_iter();
        let strays = loose.filter(|(.., role)| **role == Role::Stray);
        let strays = HashSet::<_>::from_iter(strays.filter_map(|(name, ..)| program.script(name)));
        let stray_asset = |op: &Op| {
            let (kind, name) = op.asset().filter(|(_, name)| !used.contains(&key(name)))?;
            Some((Code::MissingAsset, assets.only_loose(kind, name)?.into(), "assets"))
        };
        let stray_script = |op: &Op| {
            let mut targets = op.targets().filter_map(Target::address);
            let stray = targets.find(|&to| strays.contains(&program.sources()[to].script))?;
            Some((Code::MissingScript, format!("{}.txt", program.place(stray).script), "scripts"))
        };
        let finding = |address: usize| {
            let (op, place) = (&program.ops()[address], program.place(address));
            let (code, file, folder) = stray_asset(op).or_else(|| stray_script(op))?;
            let mut at = InStory::default();
            (at.script, at.line) = (place.script.into(), place.line);
            let message = format!(
                "`{file}` lies loose in the game's folder, so players will not have it: move it into `{folder}`"
            );
            Some(Finding::error(code, at, message))
        };
        let changed =
            program.scripts().iter().filter(|script| self.differences().has(&script.name));
        changed.flat_map(|script| script.ops.clone()).filter_map(finding).collect()
    }
}
