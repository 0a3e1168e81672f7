use super::routes::{known_unreachable, unreachable_messages};
use super::{Case, Check, read, same, same_file, text, tree};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::Path;
use std::process::Command;

pub(super) const CHECKS: &[Check] = &[
    ("an untouched translation changes no byte, in each format", untouched),
    ("a pseudo-translation of full/ leaves the same messages unreachable", pseudo_translation),
    ("msgfmt accepts the PO files", msgfmt),
];

const GAMES: [(&str, &str); 3] =
    [("mini", "text.arc"), ("full", "text.arc"), ("tropical", "Scenario.dat")];

fn untouched(case: &Case<'_>) -> Result<()> {
    for ((game, file), format) in
        GAMES.into_iter().flat_map(|game| ["json", "po", "xlsx"].map(|format| (game, format)))
    {
        let (work, patched) = (case.scratch(game).join(format), case.scratch(game).join("patched"));
        case.commands.run("mitama", &[&"export", &case.data(game), &work, &"--format", &format])?;
        case.commands.run("mitama", &[&"patch", &case.data(game), &work, &"-o", &patched])?;
        same(tree(&patched)?, vec![file.into()])?;
        same_file(patched.join(file), case.data(game).join(file))?;
    }
    Ok(())
}

/// Every entry of a folder of JSON, as name and message.
pub(super) fn texts(folder: &Path) -> Result<Vec<(Value, Value)>> {
    let files = tree(folder)?
        .into_iter()
        .map(|file| Ok(serde_json::from_slice(&read(folder.join(file))?)?))
        .collect::<Result<Vec<Vec<Value>>>>()?;
    Ok(files
        .into_iter()
        .flatten()
        .map(|entry| (entry["name"].clone(), entry["message"].clone()))
        .collect())
}

pub fn latin(number: u32) -> char {
    char::from(b'a' + (number % 26) as u8)
}

/// Turns every kana and kanji in a folder of JSON into the letter that `alphabet` has for its number.
pub fn pseudo_translate(folder: &Path, alphabet: impl Fn(u32) -> char) -> Result<()> {
    let letter = |c: char| if c.is_alphabetic() { alphabet(c.into()) } else { c };
    for file in tree(folder)? {
        let mut entries: Vec<serde_json::Map<String, Value>> =
            serde_json::from_slice(&read(folder.join(&file))?)?;
        for (_, value) in
            entries.iter_mut().flatten().filter(|(key, _)| *key == "name" || *key == "message")
        {
            *value = text(value)?.chars().map(letter).collect::<String>().into();
        }
        std::fs::write(folder.join(file), serde_json::to_vec(&entries)?)?;
    }
    Ok(())
}

fn pseudo_translation(case: &Case<'_>) -> Result<()> {
    let (work, patched, again) =
        (case.scratch("work"), case.scratch("patched"), case.scratch("again"));
    case.commands.run("mitama", &[&"export", &case.data("full"), &work, &"--format=json"])?;
    pseudo_translate(&work, latin)?;
    let progress =
        case.commands.run("mitama", &[&"patch", &case.data("full"), &work, &"-o", &patched])?;
    same(progress.lines().last().and_then(|total| total.split_whitespace().nth(1)), Some("0"))
        .context("untranslated entries")?;
    case.commands.run("mitama", &[&"export", &patched, &again, &"--format=json"])?;
    ensure!(texts(&again)? == texts(&work)?, "the text does not read back");
    same(unreachable_messages(case, &patched)?, known_unreachable(case)?)
}

fn msgfmt(case: &Case<'_>) -> Result<()> {
    for (game, _) in GAMES {
        let work = case.scratch(game);
        case.commands.run("mitama", &[&"export", &case.data(game), &work, &"--format=po"])?;
        for file in tree(&work)? {
            let checked = Command::new("msgfmt")
                .arg("--check")
                .arg("-o")
                .arg(case.scratch("out.mo"))
                .arg(work.join(file))
                .output();
            let checked = checked.context("msgfmt, from gettext, is needed")?;
            ensure!(checked.status.success(), "{}", String::from_utf8_lossy(&checked.stderr));
        }
    }
    Ok(())
}
