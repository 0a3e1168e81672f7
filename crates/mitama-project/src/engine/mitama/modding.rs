//! Takes a modder's scripts, as today's editors save them, into the form that the game reads.

use super::private::without_private;
use crate::Error;
use mitama_cp932::names::{NameMap, key, respell};
use mitama_cp932::{CharacterTable, twin};
use mitama_files::{File, extension};
use mitama_game::{Game, Origin, Role, ScriptFile};
use mitama_l10n::{Code, Problem, pair_lines};
use mitama_pack::Archive;
use mitama_script::{Encoding, Script};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap, HashSet};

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

pub(super) fn stem(file: &File) -> String {
    respell(&file.path().file_stem().unwrap_or_default().to_string_lossy())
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

struct Encoder<'a> {
    original: Option<&'a Script>,
    encoding: Encoding,
    characters: &'a CharacterTable,
}

impl Encoder<'_> {
    /// A line that the original has keeps its bytes, since CP932 spells some characters in two ways.
    fn encode(&self, saved: &[u8], label: &str) -> Result<Vec<u8>, Vec<Problem>> {
        let text = self.decoded(saved);
        let old_bytes = self.original.map_or(&[][..], Script::as_bytes);
        let (bom, old_lines) = match encoding_rs::Encoding::for_bom(old_bytes) {
            // Unicode loses nothing, and UTF-16 cannot be split at a byte.
            Some((_, length)) => (&old_bytes[..length], Vec::new()),
            None => (&[][..], Vec::from_iter(old_bytes.split_inclusive(|&byte| byte == b'\n'))),
        };
        let old_text = self.original.map_or("", Script::text);
        let [old, new] = [old_text, &text].map(|text| Vec::from_iter(text.lines().map(plain)));
        if self.original.is_some() && old == new {
            return Ok(old_bytes.into());
        }
        if let Some((line, cause)) = damage(&new, &old, self.encoding) {
            let message = format!(
                "{cause}. If an editor has spoilt the file, extract it again, open it as Shift JIS, \
                 and save it as that or as UTF-8"
            );
            return Err(vec![Problem::error(Code::Mod, format!("{label}:{}", line + 1), message)]);
        }
        let mut kept = vec![None; new.len()];
        for (bytes, place) in old_lines.into_iter().zip(pair_lines(&old, &new)) {
            place.inspect(|&place| kept[place] = Some(bytes));
        }

        let newline =
            if old_text.contains('\n') && !old_text.contains('\r') { "\n" } else { "\r\n" };
        let (mut out, mut problems) = (bom.to_vec(), Vec::new());
        for (index, (line, kept)) in text.lines().zip(kept).enumerate() {
            let is_last = index + 1 == new.len();
            let encoded = match kept {
                Some(bytes) if bytes.ends_with(b"\n") || is_last => Ok(bytes.into()),
                Some(bytes) => Ok([bytes, newline.as_bytes()].concat()),
                None => self.line(&format!("{line}{newline}")),
            };
            match encoded {
                Ok(bytes) => out.extend(bytes),
                Err(message) => problems.push(Problem::error(
                    Code::Mod,
                    format!("{label}:{}", index + 1),
                    message,
                )),
            }
        }
        if problems.is_empty() { Ok(out) } else { Err(problems) }
    }

    /// Japanese in the game's own encoding is as good as never valid UTF-8.
    fn decoded(&self, saved: &[u8]) -> String {
        match str::from_utf8(saved) {
            Ok(text) => text.trim_start_matches('\u{FEFF}').into(),
            Err(_) => {
                let mut script = Script::parse_as(saved, self.encoding);
                script.set_characters(self.characters);
                script.text().into()
            }
        }
    }

    fn line(&self, line: &str) -> Result<Vec<u8>, String> {
        let encode = |text: &str| match self.encoding == Encoding::CP932 {
            true => self.characters.encode(&plain(text)).ok(),
            false => self.encoding.encode(text).ok(),
        };
        encode(line).ok_or_else(|| {
            let lacked = line.chars().filter(|character| encode(&character.to_string()).is_none());
            let named = BTreeSet::from_iter(lacked)
                .into_iter()
                .map(|character| format!("`{character}` (U+{:04X})", u32::from(character)));
            format!(
                "a script cannot hold {}, which {} lacks; a translation of this line can",
                Vec::from_iter(named).join(", "),
                self.encoding
            )
        })
    }
}

/// The first line that shows a file to have gone through a wrong encoding, and how it does.
fn damage(new: &[String], old: &[String], encoding: Encoding) -> Option<(usize, String)> {
    let old = HashSet::<_>::from_iter(old);
    let first =
        |test: fn(&str) -> bool| new.iter().position(|line| test(line) && !old.contains(line));
    if let Some(line) = first(|line| line.contains([char::REPLACEMENT_CHARACTER, '\0'])) {
        return Some((line, format!("this line is neither UTF-8 nor {encoding}, or is garbled")));
    }
    let written = Vec::from_iter(new.iter().filter(|line| !line.trim().is_empty()));
    let is_spoilt = 2 * written.iter().filter(|line| line.starts_with('?')).count() > written.len();
    let line = first(|line| line.starts_with('?')).filter(|_| is_spoilt)?;
    Some((line, "the Japanese has turned into question marks".into()))
}

/// Other systems convert `～` and `－` to look-alikes that CP932 lacks.
fn plain(line: &str) -> String {
    line.chars().map(twin).collect()
}
