//! A whole game in French, with every setting on.

use super::{cost, times};
use crate::commands::{Arguments, Commands};
use crate::conformance::{french, pseudo_translate};
use anyhow::Result;
use std::fs;
use std::path::Path;

const SETTINGS: &str = r#"version = 1
wrap = "auto"
lines = "auto"
characters = "substitute"
full-width = true
map = "map.json"
"#;

pub(super) fn run(commands: &Commands, scratch: &Path, game: &Path) -> Result<()> {
    let [work, patched] = ["french", "french-patched"].map(|name| scratch.join(name));
    commands.run("mitama", &[&"export", &game, &work, &"--format=json"])?;
    pseudo_translate(&work, french)?;
    let mitama = |arguments: Arguments<'_>| cost(&mut commands.command("mitama", arguments), || {});
    let checking = mitama(&[&"check", &game])?;
    fs::write(work.join("mitama.toml"), SETTINGS)?;
    fs::write(work.join("map.json"), r#"{"œ": "oe"}"#)?;
    times(
        "`mitama status`, every setting on",
        mitama(&[&"status", &game, &work])?,
        "`mitama check`",
        checking,
    );
    let patching = mitama(&[&"patch", &game, &work, &"-o", &patched])?;
    times("`mitama patch`, every setting on", patching, "`mitama check`", checking);
    super::shipping::run(commands, scratch, game, &work, patching)
}
