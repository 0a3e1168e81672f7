//! Finds the files in `scripts/` that are a modder's notes and backups, and no part of the mod.

use super::modding::stem;
use crate::Error;
use crate::mods::is_mostly_among;
use mitama_cp932::names::key;
use mitama_files::{File, extension};
use mitama_game::ScriptFile;
use mitama_script::{Code, Encoding, Script, Statement, StatementKind};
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
    let is_script = |file: &&File| extension(file.path()) == "txt";
    let theirs =
        Vec::from_iter(files.iter().filter(is_script).map(|file| (key(&stem(file)), file)));
    let by_name = HashMap::<_, _>::from_iter(theirs.iter().map(|(name, file)| (&**name, *file)));
    let parse =
        |file: &File| Ok::<_, Error>(Script::parse_as(decode(&file.read()?), Encoding::UTF_8));

    let mut private = HashMap::new();
    for (name, file) in theirs.iter().filter(|(name, _)| !own.contains_key(name)) {
        let script = parse(file)?;
        let mut is_private = is_note(name, &script);
        for other in shorter_names(name) {
            let edited = by_name.get(other).map(|file| parse(file)).transpose()?;
            let mut versions = edited.iter().chain(own.get(other).copied());
            is_private |= versions.any(|version| repeats(&script, version));
        }
        // With `.txt` twice, it is meant as that script.
        if is_private && extension(name) != "txt" {
            private.insert(name.clone(), script);
        }
    }

    if !private.is_empty() {
        let loads = |script: &Script| Vec::from_iter(script.loaded().map(key));
        let public = theirs.par_iter().filter(|(name, _)| !private.contains_key(name));
        let public: Vec<_> =
            public.map(|(_, file)| Ok(loads(&parse(file)?))).collect::<Result<_, Error>>()?;
        let mut loaded = public.concat();
        loaded.extend(own.values().flat_map(|script| loads(script)));
        while let Some(name) = loaded.pop() {
            loaded.extend(private.remove(&name).iter().flat_map(loads));
        }
    }
    let is_public = |file: &&File| !is_script(file) || !private.contains_key(&key(&stem(file)));
    Ok(files.iter().filter(is_public).collect())
}

/// `□` and `■` are bullets too, so `■ Title screen` does not count as a command.
fn is_note(name: &str, script: &Script) -> bool {
    let misfits = script.diagnostics().iter();
    let misfits =
        misfits.filter(|one| matches!(one.code, Code::BadArguments | Code::SurplusArguments));
    let misfits = HashSet::<_>::from_iter(misfits.map(|one| one.line));
    let is_command = |statement: &Statement| match statement.kind {
        StatementKind::Command(_) => {
            statement.command().is_some() && !misfits.contains(&statement.line)
        }
        StatementKind::Menu(_) => true,
        _ => false,
    };
    let mut words = name.split(|character: char| !character.is_alphabetic());
    !script.statements().iter().any(is_command) || words.any(|word| NOTE_WORDS.contains(&word))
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
    is_mostly_among(lines(script), &lines(other).collect())
}
