//! The team's files for one archive.

use super::additions;
use super::folder::label;
use crate::game::Game;
use crate::mods::Encoder;
use crate::{Code, Problem};
use mitama_files::{File, Listing, extension};
use mitama_pack::{Archive, Edits, Packed, Warning};
use mitama_script::Script;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub(super) struct Subfolder {
    name: String,
    pub archive: File,
    /// Those of the archive's own entries.
    paths: Vec<String>,
    pub edits: Edits,
    pub unchanged: Vec<PathBuf>,
    warnings: Vec<Warning>,
    errors: Vec<Problem>,
}

impl Subfolder {
    pub fn read(file: &File, folder: &Path, game: &Game) -> Result<Self, mitama_pack::Error> {
        let archive = Archive::open(file.clone())?;
        let (mut edits, Packed { unchanged, warnings, .. }) = archive.edits_from(folder)?;
        let (paths, mut errors) = (Vec::from_iter(archive.paths()), Vec::new());
        for (&index, data) in &mut edits.replaced {
            let path = folder.join(&paths[index]);
            errors.extend(encode_battle_file(data, &path, || archive.read(index).ok(), game));
        }
        for (path, data) in &mut edits.added {
            errors.extend(encode_battle_file(data, &folder.join(path), || None, game));
        }
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, archive: file.clone(), paths, edits, unchanged, warnings, errors })
    }

    pub fn names_in_data(&self) -> impl Iterator<Item = String> {
        let replaced = self.edits.replaced.iter().map(|(&index, data)| (&self.paths[index], data));
        let added = self.edits.added.iter().map(|(path, data)| (path, data));
        replaced.chain(added).flat_map(|(path, data)| additions::named_in(path, data))
    }

    /// Leaves the working files out, and says all that is wrong. `files` are the game's.
    pub fn review(&mut self, used: &HashSet<String>, files: &Listing) -> Vec<Problem> {
        let file_name = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned();
        let added = |edits: &Edits| {
            HashSet::<_>::from_iter(edits.added.iter().map(|(path, _)| file_name(path)))
        };
        let before = added(&self.edits);
        let mut problems = additions::review(&mut self.edits.added, &self.name, &self.paths, used);
        let left_out = &before - &added(&self.edits);

        let packing =
            self.warnings.iter().filter(|warning| !left_out.contains(&file_name(&warning.at)));
        let hiding = self.edits.replaced.keys().filter_map(|&index| files.get(&self.paths[index]));
        let hiding = hiding.map(|loose| {
            format!(
                "the game reads the loose file `{}` in place of your edit; move it out of the game's folder",
                loose.name()
            )
        });
        let warnings = packing.map(ToString::to_string).chain(hiding);
        problems
            .extend(warnings.map(|message| Problem::warning(Code::Asset, &*self.name, message)));
        problems.append(&mut self.errors);
        problems
    }
}

/// A battle file is text, and so may be saved in all the ways that a script may.
fn encode_battle_file(
    data: &mut Vec<u8>,
    path: &Path,
    original: impl FnOnce() -> Option<Vec<u8>>,
    game: &Game,
) -> Vec<Problem> {
    if !matches!(&*extension(path), "pty" | "chr") {
        return Vec::new();
    }
    let (encoding, characters) = (game.encoding(), game.files.characters());
    let mut original = original().map(|bytes| Script::parse_as(bytes, encoding));
    original.iter_mut().for_each(|script| script.set_characters(characters));
    let encoder = Encoder { original: original.as_ref(), encoding, characters };
    encoder.encode(data, &label(path)).map(|encoded| *data = encoded).err().unwrap_or_default()
}
