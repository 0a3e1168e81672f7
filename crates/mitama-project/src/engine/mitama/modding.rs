//! Finds which of a modder's scripts differ from the game's.

use super::private::without_private;
use crate::Error;
use crate::mods::Encoder;
use mitama_cp932::names::{NameMap, key, respell};
use mitama_files::{File, extension};
use mitama_game::{Game, Origin, Role, ScriptFile};
use mitama_l10n::{Code, Problem};
use mitama_pack::Archive;
use mitama_script::{Encoding, Script, narrow};
use rayon::prelude::*;
use std::collections::HashMap;

/// Each script that differs from the game's, by name.
pub(super) fn changed_scripts(
    own: &[ScriptFile],
    files: &[File],
    encoding: Encoding,
    game: &Game,
) -> Result<Vec<(String, Script)>, Error> {
    let characters = game.characters();
    let decoder = Encoder { original: None, encoding, characters };
    let files = without_private(own, files, |bytes| decoder.decoded(bytes))?;
    let own: NameMap<&ScriptFile> = own.iter().map(|file| (&file.name, file)).collect();
    let mut problems = Vec::new();
    let mut met = HashMap::new();
    for &file in &files {
        let message = match met.insert(key(&stem(file)), file.name()) {
            _ if extension(file.path()) != "txt" => "a script of this game must end in .txt".into(),
            _ if extension(stem(file)) == "txt" => {
                "this ends in .txt twice, of which Windows hides one: rename it".into()
            }
            Some(other) => format!("this and `{other}` are the same script to the game: keep one"),
            None if own.get(&stem(file)).is_some() => continue,
            None => match mitama_arc::Name::new(&format!("{}.txt", stem(file))) {
                Ok(_) => continue,
                Err(error) => error.to_string(),
            },
        };
        problems.push(Problem::error(Code::Mod, file.path().display().to_string(), message));
    }
    let read = |&file: &&File| {
        let (known, bytes) = (own.get(&stem(file)).copied(), file.read()?);
        let is_as_extracted = |entry: Script| {
            let encoder =
                Encoder { original: Some(&entry), encoding: entry.encoding(), characters };
            encoder.encode(&bytes, "").is_ok_and(|encoded| encoded == entry.as_bytes())
        };
        if known.and_then(|known| hidden_by(known, game)).is_some_and(is_as_extracted) {
            return Ok(None);
        }
        let (original, label) =
            (known.map(|known| &known.script), file.path().display().to_string());
        let encoder =
            Encoder { original, encoding: original.map_or(encoding, Script::encoding), characters };
        let encoded = match original {
            Some(original) if original.as_bytes() == bytes => Ok(bytes),
            _ => encoder.encode(&bytes, &label),
        };
        let script = |bytes: Vec<u8>| {
            let is_changed = original.is_none_or(|original| original.as_bytes() != bytes);
            if let Some(message) = known.and_then(|known| tried_out(known, is_changed)) {
                return Err(vec![Problem::error(Code::Mod, &label, message)]);
            }
            Ok(is_changed.then(|| (stem(file), Script::parse_as(bytes, encoder.encoding))))
        };
        Ok(encoded.and_then(script).transpose())
    };
    let mut scripts = Vec::new();
    for outcome in
        files.par_iter().map(read).collect::<Result<Vec<_>, Error>>()?.into_iter().flatten()
    {
        match outcome {
            Ok(script) => scripts.push(script),
            Err(found) => problems.extend(found),
        }
    }
    if problems.is_empty() { Ok(scripts) } else { Err(Error::Translation(problems)) }
}

/// The engine narrows a command, and so the name in it, before it looks for a file.
pub(super) fn stem(file: &File) -> String {
    narrow(&respell(&file.path().file_stem().unwrap_or_default().to_string_lossy()))
}

/// The entry in whose place the game reads a loose script, such as one of an official update. A modder who
/// has extracted that entry, and left it alone, does not mean to bring it back.
fn hidden_by(known: &ScriptFile, game: &Game) -> Option<Script> {
    let archive = game.script_archive().filter(|_| known.role == Role::Overlay)?;
    let archive = Archive::open(archive.clone()).ok()?;
    let name = key(&format!("{}.txt", known.name));
    let bytes = archive.read(archive.paths().position(|path| key(&path) == name)?).ok()?;
    let mut entry = Script::parse_as(bytes, known.script.encoding());
    entry.set_characters(game.characters());
    Some(entry)
}

/// A modder's own script that lies in the game's folder would pass for the game's, and be left out.
fn tried_out(known: &ScriptFile, is_changed: bool) -> Option<String> {
    let Origin::Loose(path) = &known.origin else { return None };
    (known.role == Role::Stray || known.role == Role::Overlay && !is_changed).then(|| {
        format!(
            "this is also at {}, where it passes for a part of the game: move it out of there or, if \
             it did come with the game, out of `scripts`",
            path.display()
        )
    })
}
