//! Finds the files in `scripts/` that are a modder's notes and backups, and no part of the mod.

use super::modding::stem;
use crate::Error;
use mitama_cp932::names::key;
use mitama_files::{File, extension};
use mitama_game::ScriptFile;
use mitama_script::{Encoding, Script};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

/// A note may quote a command, so its name counts too.
const NOTE_WORDS: [&str; 5] = ["notes", "todo", "readme", "memo", "メモ"];

/// A new file is private if nothing loads it, and it is a note or a backup.
pub(super) fn without_private<'f>(
    own: &[ScriptFile],
    files: &'f [File],
    decode: impl Fn(&[u8]) -> String + Sync,
) -> Result<Vec<&'f File>, Error> {
    let own = HashMap::<_, _>::from_iter(own.iter().map(|file| (key(&file.name), &file.script)));
    let name = |file: &File| key(&stem(file));
    let is_script = |file: &&File| extension(file.path()) == "txt";
    if files.iter().filter(is_script).all(|file| own.contains_key(&name(file))) {
        return Ok(files.iter().collect());
    }
    let parse = |file: &File| {
        Ok::<_, Error>((name(file), Script::parse_as(decode(&file.read()?), Encoding::UTF_8)))
    };
    let theirs: Vec<_> = files.par_iter().filter(is_script).map(parse).collect::<Result<_, _>>()?;
    let mut all = own.clone();
    all.extend(theirs.iter().map(|(name, script)| (name.clone(), script)));

    let is_backup = |name: &str, script: &Script| {
        let namesakes = shorter_names(name).flat_map(|name| [own.get(name), all.get(name)]);
        // With `.txt` twice, it is meant as that script.
        extension(name) != "txt" && namesakes.flatten().any(|other| repeats(script, other))
    };
    let is_private = |name: &str, script: &Script| is_note(name, script) || is_backup(name, script);
    let new = theirs.iter().filter(|(name, _)| !own.contains_key(name));
    let mut private = HashSet::<_>::from_iter(
        new.filter(|(name, script)| is_private(name, script)).map(|(name, _)| name.as_str()),
    );
    let public = all.iter().filter(|(name, _)| !private.contains(name.as_str()));
    let mut waiting = Vec::from_iter(public.map(|(_, &script)| script));
    while let Some(script) = waiting.pop() {
        let loaded = script.loaded().map(key).filter(|name| private.remove(name.as_str()));
        waiting.extend(loaded.map(|name| all[&name]));
    }
    Ok(files.iter().filter(|file| !is_script(file) || !private.contains(&*name(file))).collect())
}

fn is_note(name: &str, script: &Script) -> bool {
    let mut words = name.split(|character: char| !character.is_alphabetic());
    !script.has_command() || words.any(|word| NOTE_WORDS.contains(&word))
}

/// A backup is named after its script, as in `yr1_02_old`, `yr1_02.bak` or `old_yr1_02`.
fn shorter_names(name: &str) -> impl Iterator<Item = &str> {
    name.char_indices().skip(1).flat_map(|(at, _)| <[_; 2]>::from(name.split_at(at)))
}

/// Whether the other script has most of a script's lines.
fn repeats(script: &Script, other: &Script) -> bool {
    fn lines(script: &Script) -> impl Iterator<Item = &str> {
        script.text().lines().map(str::trim).filter(|line| !line.is_empty())
    }
    let known = HashSet::<_>::from_iter(lines(other));
    2 * lines(script).filter(|line| known.contains(line)).count() > lines(script).count()
}
