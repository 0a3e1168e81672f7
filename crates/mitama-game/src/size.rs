//! Keeps a game within what can be played, checked and translated in 2 GiB of memory.

use crate::Error;
use mitama_script::{Script, StatementKind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use tssystem::scenario::Scenario;

/// The most bytes in all of a game's scripts, or in its scenario. Mitama's come to under 6 MB.
pub const MAX_GAME_LEN: u64 = 128 << 20;

/// The most statements, pages, cues, options and arguments in a game. Mitama has about 300,000.
pub const MAX_GAME_PARTS: usize = 4_000_000;

/// Names are copied to each page or entry that they go with, so this many bytes count as a part.
const BYTES_PER_PART: usize = 64;

pub(crate) fn check_len(len: u64, path: &Path) -> Result<(), Error> {
    if len <= MAX_GAME_LEN {
        return Ok(());
    }
    let what = format!("its scripts come to {} MiB", len >> 20);
    Err(Error::OverLimit { path: path.into(), what, limit: format!("{} MiB", MAX_GAME_LEN >> 20) })
}

/// Counts a game's parts while its scripts are parsed, from any thread.
#[derive(Default)]
pub(crate) struct Tally(AtomicUsize);

impl Tally {
    /// Fails once the game is over the limit.
    pub fn add(&self, parts: usize, path: &Path) -> Result<(), Error> {
        if self.0.fetch_add(parts, Ordering::Relaxed) + parts <= MAX_GAME_PARTS {
            return Ok(());
        }
        Err(Error::OverLimit {
            path: path.into(),
            what: "the game has too many statements, pages and arguments".into(),
            limit: MAX_GAME_PARTS.to_string(),
        })
    }
}

pub(crate) fn script_parts(name: &str, script: &Script) -> usize {
    let parts = |kind: &StatementKind| match kind {
        StatementKind::Message(message) => {
            let speaker = message.speaker.as_ref().map_or(0, |speaker| speaker.text.len());
            let per_page = 1 + (name.len() + speaker) / BYTES_PER_PART;
            message.pages.iter().map(|page| per_page + page.cues.len()).sum()
        }
        StatementKind::Menu(menu) => 2 * menu.options.len(),
        StatementKind::Cues(cues) => cues.len(),
        StatementKind::Command(line) => line.arguments.len(),
        StatementKind::Label(label) => label.arguments.len(),
        _ => 0,
    };
    let within: usize = script.statements().iter().map(|statement| parts(&statement.kind)).sum();
    script.statements().len() + within + 2 * script.diagnostics().len()
}

pub(crate) fn scenario_parts(scenario: &Scenario) -> usize {
    let mut parts = scenario.instructions().len();
    if parts > MAX_GAME_PARTS {
        return parts;
    }
    for scene in scenario.scenes() {
        parts += scene.instructions.len() * (scene.key.len() / BYTES_PER_PART);
        for message in scenario.messages(&scene) {
            let speaker = message.speaker.and_then(|speaker| scenario.instruction(speaker));
            parts += 1 + speaker.map_or(0, |speaker| speaker.argument.len()) / BYTES_PER_PART;
        }
    }
    parts
}
