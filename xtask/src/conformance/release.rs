//! A whole translation, from the team's folder into a player's game.

use super::translation::{pseudo_translate, texts};
use super::{Case, Check, french, read, same, same_file, text, tree};
use anyhow::{Result, ensure};
use std::collections::HashSet;
use std::fs;
use std::io::{Cursor, Read};

pub(super) const CHECKS: &[Check] = &[
    ("a release of full/ has no Japanese, applies and undoes", |case| {
        release(case, "full", "text.arc")
    }),
    ("a release of tropical/ does too", |case| release(case, "tropical", "Scenario.dat")),
];

fn release(case: &Case<'_>, name: &str, file: &str) -> Result<()> {
    let game = case.data(name);
    let [work, patched, player, zip] =
        ["work", "patched", "player", "fr.zip"].map(|name| case.scratch(name));
    case.commands.run("mitama", &[&"export", &game, &work, &"--format=json"])?;
    let sources = texts(&work)?;
    pseudo_translate(&work, french)?;
    for (job, output) in [("patch", &patched), ("release", &zip)] {
        case.commands
            .run("mitama", &[&job, &game, &work, &"-o", output, &"--characters=substitute"])?;
    }

    let data = member(&member(&read(&zip)?, "translation.mitama-patch")?, "data.bin")?;
    let carried = HashSet::<&[u8]>::from_iter(data.windows(6));
    for (_, source) in &sources {
        let letters = Vec::from_iter(text(source)?.chars());
        for run in
            letters.windows(3).filter(|run| run.iter().all(|c| !c.is_ascii() && c.is_alphabetic()))
        {
            let run = String::from_iter(run);
            ensure!(!carried.contains(&*encoding_rs::SHIFT_JIS.encode(&run).0), "it has `{run}`");
        }
    }

    fs::create_dir(&player)?;
    fs::write(player.join(file), read(game.join(file))?)?;
    case.commands.run("mitama-apply", &[&zip, &player])?;
    tree(&patched)?.iter().try_for_each(|name| same_file(player.join(name), patched.join(name)))?;
    case.commands.run("mitama-apply", &[&zip, &player, &"--undo"])?;
    same(tree(&player)?, vec![file.into()])?;
    same_file(player.join(file), game.join(file))
}

fn member(zip: &[u8], name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    zip::ZipArchive::new(Cursor::new(zip))?.by_name(name)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
