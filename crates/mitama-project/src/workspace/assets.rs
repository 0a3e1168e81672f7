//! A team's edited pictures and sounds, as edits of the game's archives.

use super::additions;
use super::folder::label;
use crate::Code;
use crate::error::Error;
use crate::game::Game;
use crate::mods::Encoder;
use mitama_files::{File, Listing, children, extension};
use mitama_game::Assets;
use mitama_l10n::Problem;
use mitama_pack::{Archive, Edits};
use mitama_routes::nearest;
use mitama_script::Script;
use std::path::Path;

/// The folder that is used unless the settings name another.
pub(super) const FOLDER: &str = "assets";

/// What a patch packs, and so what a preview shows.
#[derive(Debug, Default)]
pub(crate) struct EditedAssets {
    /// Each archive that changes.
    pub archives: Vec<(File, Edits)>,
    /// The game's assets with those changes, if there are any.
    pub lookup: Option<Assets>,
    pub problems: Vec<Problem>,
}

impl EditedAssets {
    /// `folder` has a subfolder for each archive.
    pub fn read(game: &Game, folder: &Path) -> Self {
        let mut edited = Self::default();
        if let Err(error) = edited.take_in(game, folder) {
            edited.problems.push(Problem::error(Code::Asset, "`assets`", error.to_string()));
        }
        edited
    }

    fn take_in(&mut self, game: &Game, folder: &Path) -> Result<(), Error> {
        let files = game.files.source().list()?;
        let is_note = |path: &Path| path.is_file() && extension(path) == "md";
        for path in children(folder)?.content.iter().filter(|path| !is_note(path)) {
            match self.archive_for(path, &files) {
                Ok(archive) => self.add(archive, path, &files, game),
                Err(cause) => {
                    self.problems.push(Problem::error(
                        Code::Asset,
                        path.display().to_string(),
                        cause,
                    ));
                }
            }
        }
        self.archives.retain(|(_, edits)| *edits != Edits::default());
        if !self.archives.is_empty() {
            self.lookup = Some(game.files.assets(&self.archives)?);
        }
        Ok(())
    }

    fn archive_for<'g>(&self, subfolder: &Path, game: &'g Listing) -> Result<&'g File, String> {
        let is_archive = |file: &&File| matches!(extension(file.path()).as_str(), "arc" | "pak");
        let name = subfolder.file_name().unwrap_or_default().to_string_lossy();
        match game.get(&name).filter(is_archive) {
            _ if subfolder.is_file() => {
                Err("a file goes in the subfolder for its archive, as in `mitama.arc/BG001.png`"
                    .into())
            }
            Some(file) if file.name().eq_ignore_ascii_case("text.arc") => {
                Err("scripts are no assets: their text comes from the translation".into())
            }
            Some(file) if self.archives.iter().any(|(other, _)| other.path() == file.path()) => {
                Err("another subfolder stands for the same archive".into())
            }
            Some(file) => Ok(file),
            None => {
                let names = Vec::from_iter(game.iter().filter(is_archive).map(File::name));
                let near = nearest(&name, names.iter().map(AsRef::as_ref));
                let hint = near.map(|near| format!("; did you mean `{near}`?"));
                Err(format!("the game has no archive of this name{}", hint.unwrap_or_default()))
            }
        }
    }

    fn add(&mut self, file: &File, subfolder: &Path, files: &Listing, game: &Game) {
        let name = subfolder.file_name().unwrap_or_default().to_string_lossy();
        match Archive::open(file.clone())
            .and_then(|archive| edits_from(&archive, subfolder, files, game))
        {
            Ok((edits, problems)) => {
                if !problems.iter().any(Problem::is_error) {
                    self.archives.push((file.clone(), edits));
                }
                self.problems.extend(problems);
            }
            Err(errors) => {
                let error = |line| Problem::error(Code::Asset, &*name, line);
                self.problems.extend(errors.to_string().lines().map(error));
            }
        }
    }
}

fn edits_from(
    archive: &Archive,
    folder: &Path,
    files: &Listing,
    game: &Game,
) -> Result<(Edits, Vec<Problem>), mitama_pack::Error> {
    let (mut edits, packed) = archive.edits_from(folder)?;
    let (name, paths) =
        (folder.file_name().unwrap_or_default().to_string_lossy(), Vec::from_iter(archive.paths()));
    let warning = |message: String| Problem::warning(Code::Asset, &*name, message);
    let mut problems = Vec::from_iter(packed.warnings.iter().map(ToString::to_string).map(warning));
    problems.extend(additions::review(&mut edits.added, &name, &paths, game));
    for (&index, data) in &mut edits.replaced {
        let path = folder.join(&paths[index]);
        problems.extend(encode_battle_file(data, &path, || archive.read(index).ok(), game));
        problems.extend(files.get(&paths[index]).map(|loose| {
            warning(format!(
                "the game reads the loose file `{}` in place of your edit; move it out of the game's folder",
                loose.name()
            ))
        }));
    }
    for (path, data) in &mut edits.added {
        problems.extend(encode_battle_file(data, &folder.join(path), || None, game));
    }
    Ok((edits, problems))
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
