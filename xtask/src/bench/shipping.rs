//! Releasing a translation, and applying it.

use super::{Cost, cost, times};
use crate::commands::Commands;
use anyhow::Result;
use mitama_arc::{Name, Payload, Writer};
use std::fs::{self, File};
use std::path::Path;

pub(super) fn run(
    commands: &Commands,
    scratch: &Path,
    game: &Path,
    work: &Path,
    patching: Cost,
) -> Result<()> {
    let [zip, player, assets] = ["french.zip", "player", "assets"].map(|name| scratch.join(name));
    let releasing =
        cost(&mut commands.command("mitama", &[&"release", &game, &work, &"-o", &zip]), || {})?;
    let job = format!("`mitama release`, to {} kB", zip.metadata()?.len() / 1000);
    times(&job, releasing, "`mitama patch`", patching);

    fs::create_dir(&player)?;
    fs::write(player.join("text.arc"), fs::read(game.join("text.arc"))?)?;
    let undo =
        || drop(commands.run("mitama-apply", &[&player, &"--undo"]).expect("it was applied"));
    let apply = || cost(&mut commands.command("mitama-apply", &[&zip, &player]), undo);
    times("`mitama-apply`", apply()?, "`mitama patch`", patching);

    fs::create_dir_all(assets.join("se.arc"))?;
    fs::write(assets.join("se.arc/0.bin"), "edited")?;
    let with_archive = |megabytes: usize| {
        undo();
        let mut writer = Writer::new(File::create(player.join("se.arc"))?, megabytes)?;
        let payload = Payload::raw(vec![0; 1_000_000]);
        for index in 0..megabytes {
            writer.add(Name::new(&format!("{index}.bin"))?, &payload)?;
        }
        writer.finish()?;
        commands.run("mitama", &[&"release", &player, &work, &"-o", &zip, &"--assets", &assets])?;
        apply()
    };
    let (small, large) = (with_archive(7)?, with_archive(700)?);
    times("the same, and one entry of a 700 MB archive", large, "of a 7 MB one", small);
    Ok(())
}
