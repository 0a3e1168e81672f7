//! The files in `assets/` that replace nothing. An artist's working files lie among them, and would
//! otherwise go out to every player.

use crate::game::Game;
use crate::{Code, Problem};
use mitama_files::extension;
use mitama_game::assets::{key, stem};
use mitama_game::is_named_as_copy;
use mitama_script::narrow;
use mitama_stage::{HEIGHT, Picture, WIDTH};
use mitama_vm::Op;
use std::collections::{HashMap, HashSet};

/// What one of the games reads, whether or not an archive has any yet, and raw data, which no editor leaves.
const KINDS: [&str; 13] =
    ["bmp", "hse", "png", "xa", "wav", "ogg", "pty", "chr", "mpg", "wmv", "avi", "bin", "dat"];

/// What people put in the name of a version that they keep.
const BACKUP_WORDS: [&str; 8] =
    ["old", "bak", "backup", "orig", "original", "copy", "draft", "wip"];

/// The entries that are text, and name other files in quotes.
const DATA_KINDS: [&str; 5] = ["pty", "chr", "o", "spt", "mtn"];

const FIRST_OF_ITS_KIND: &str =
    "is added, but the archive has no other file of its kind; if it is a working file, move it out";

impl Game {
    /// The [`key`] of each picture, sound and party that a script names.
    pub fn used_assets(&self) -> HashSet<String> {
        self.program().ops().iter().filter_map(Op::asset).map(|(_, name)| key(name)).collect()
    }
}

/// The [`key`] of each word in quotes, if this is a file of battle data.
pub(super) fn named_in(path: &str, data: &[u8]) -> Vec<String> {
    if !DATA_KINDS.contains(&&*extension(path)) {
        return Vec::new();
    }
    let text = mitama_cp932::decode(data);
    text.lines().flat_map(|line| line.split('"').skip(1).step_by(2)).map(key).collect()
}

/// Takes the working files out of what is `added` to an archive that has these `paths`.
pub(super) fn review(
    added: &mut Vec<(String, Vec<u8>)>,
    archive: &str,
    paths: &[String],
    used: &HashSet<String>,
) -> Vec<Problem> {
    let held = HashSet::<_>::from_iter(paths.iter().map(extension));
    let namesakes = HashMap::<_, _>::from_iter(paths.iter().map(|path| (key(path), path)));
    let why_left_out = |path: &str| {
        if !held.contains(&extension(path)) && !KINDS.contains(&&*extension(path)) {
            Some(
                "is left out as a working file; to use a picture or a sound, save it as PNG or WAV",
            )
        } else if !used.contains(&key(path)) && is_named_as_backup(path) {
            Some("is left out, since it is named as a backup is and no script uses it")
        } else {
            None
        }
    };
    let oddity = |path: &str| match namesakes.get(&key(path)) {
        Some(namesake) => Some(format!(
            "is added as a new file; to replace `{namesake}`, give it that name and folder"
        )),
        None => (!held.contains(&extension(path))).then(|| FIRST_OF_ITS_KIND.into()),
    };

    let mut problems = Vec::new();
    for (path, data) in std::mem::take(added) {
        let warning =
            |what: String| Problem::warning(Code::Asset, archive, format!("`{path}` {what}"));
        if let Some(reason) = why_left_out(&path) {
            problems.push(warning(reason.into()));
            continue;
        }
        problems.extend([oddity(&path), too_large(&data)].into_iter().flatten().map(warning));
        // Mitama narrows a command, and so the name in it, before it looks for a file.
        if extension(archive) == "arc" && used.contains(&key(&path)) && narrow(&path) != path {
            let message = format!("the game will look for `{}`: rename `{path}` so", narrow(&path));
            problems.push(Problem::error(Code::Asset, archive, message));
        }
        added.push((path, data));
    }
    problems
}

fn is_named_as_backup(path: &str) -> bool {
    let name = stem(path).to_lowercase();
    is_named_as_copy(path) || name.split(['_', '-', '.']).any(|word| BACKUP_WORDS.contains(&word))
}

/// A replacement is compared with its original, but a new picture has none.
fn too_large(bmp: &[u8]) -> Option<String> {
    let picture = Picture::from_bmp(bmp).ok()?;
    let (width, height) = (picture.width(), picture.height());
    (width > WIDTH || height > HEIGHT).then(|| {
        format!("has {width} × {height} pixels, and the screen shows only {WIDTH} × {HEIGHT}")
    })
}
