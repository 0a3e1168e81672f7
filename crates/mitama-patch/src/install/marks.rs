//! Tells a patched file that somebody has edited from one that an update has replaced. A *mark* is the
//! hash of a line or an entry that only the patch has. An edit leaves some marks, and an update none.

use crate::hash::Hash;
use crate::package::set_encrypted;
use crate::rules::{Kind, is_text};
use crate::{Change, Error};
use mitama_files::File;
use mitama_pack::Archive;
use std::collections::HashSet;

const MOST_MARKS: usize = 16;
/// An update might have a shorter line by chance.
const SHORTEST_LINE: usize = 6;

pub(super) fn of(original: &File, change: &Change) -> Result<Vec<Hash>, Error> {
    let mut marks = Vec::new();
    let mut take = |name: &str, old: &[u8], new: &[u8]| {
        let old = HashSet::<_>::from_iter(pieces(name, old));
        let new = pieces(name, new).into_iter().filter(|piece| !old.contains(piece));
        marks.extend(new.map(Hash::of_bytes).take(MOST_MARKS - marks.len()));
    };
    match change {
        Change::Bytes(new) | Change::New(new) => {
            let name = original.name();
            take(&name, &decrypted(&name, &original.read()?)?, &decrypted(&name, new)?);
        }
        Change::Edits(edits) => {
            let archive = Archive::open(original.clone())?;
            let paths = Vec::from_iter(archive.paths());
            for (&index, new) in edits.replaced.iter().take(MOST_MARKS) {
                take(&paths[index], &archive.read(index)?, new);
            }
            edits.added.iter().for_each(|(path, new)| take(path, &[], new));
        }
    }
    Ok(marks)
}

/// Whether a file is sound, and has none of the marks.
pub(super) fn is_replacement(file: &File, marks: &[Hash]) -> bool {
    let name = file.name();
    let lacks_marks = |name: &str, bytes: &[u8]| {
        pieces(name, bytes).into_iter().all(|piece| !marks.contains(&Hash::of_bytes(piece)))
    };
    match Kind::of(&name) {
        Ok(Kind::Archive) => Archive::open(file.clone()).is_ok_and(|archive| {
            let mut entries = archive.paths().enumerate();
            entries.all(|(index, path)| {
                archive.read(index).is_ok_and(|bytes| lacks_marks(&path, &bytes))
            })
        }),
        Ok(Kind::Scenario | Kind::Plain) => {
            let bytes = file.read().ok().and_then(|bytes| decrypted(&name, &bytes).ok());
            bytes.is_some_and(|bytes| lacks_marks(&name, &bytes))
        }
        Ok(Kind::Table) | Err(_) => false,
    }
}

fn pieces<'b>(name: &str, bytes: &'b [u8]) -> Vec<&'b [u8]> {
    if !is_text(name) && !is_scenario(name) {
        return vec![bytes];
    }
    let lines = bytes.split(|byte| matches!(byte, b'\0' | b'\r' | b'\n'));
    lines.filter(|line| line.len() >= SHORTEST_LINE).collect()
}

fn decrypted(name: &str, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    Ok(if is_scenario(name) { set_encrypted(name, bytes, false)?.0 } else { bytes.into() })
}

fn is_scenario(name: &str) -> bool {
    matches!(Kind::of(name), Ok(Kind::Scenario))
}
