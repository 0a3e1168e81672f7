//! A team's edited pictures and sounds, as edits of the game's archives.

use crate::Code;
use crate::error::Error;
use crate::game::Game;
use mitama_files::{File, Listing, children, extension};
use mitama_game::assets::key;
use mitama_game::{Assets, is_named_as_copy};
use mitama_l10n::Problem;
use mitama_pack::{Archive, Edits};
use mitama_routes::nearest;
use mitama_stage::{HEIGHT, Picture, WIDTH};
use mitama_vm::Op;
use std::collections::{HashMap, HashSet};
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
            Ok((edits, warnings)) => {
                let warning = |message| Problem::warning(Code::Asset, &*name, message);
                self.problems.extend(warnings.into_iter().map(warning));
                self.archives.push((file.clone(), edits));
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
) -> Result<(Edits, Vec<String>), mitama_pack::Error> {
    let (mut edits, packed) = archive.edits_from(folder)?;
    let paths = Vec::from_iter(archive.paths());
    let mut warnings = Vec::from_iter(packed.warnings.iter().map(ToString::to_string));
    let is_used = |path: &str| {
        let file = key(path.rsplit('/').next().unwrap_or(path));
        game.program().ops().iter().filter_map(Op::asset).any(|(_, name)| key(name) == file)
    };
    let copies = edits.added.extract_if(.., |(path, _)| is_named_as_copy(path) && !is_used(path));
    warnings.extend(copies.map(|(path, _)| {
        format!("`{path}` is left out, since it is named as a copy is and no script uses it")
    }));
    warnings.extend(odd_additions(&edits, &paths));
    warnings.extend(edits.added.iter().filter_map(|(path, data)| too_large(path, data)));
    let hiding = edits.replaced.keys().filter_map(|&index| files.get(&paths[index]));
    warnings.extend(hiding.map(|loose| {
        format!("the game reads the loose file `{}` in place of your edit; move it out of the game's folder", loose.name())
    }));
    Ok((edits, warnings))
}

/// What was meant to replace an entry, or is an artist's working file, would go out to every player.
fn odd_additions(edits: &Edits, paths: &[String]) -> Vec<String> {
    let kind = |path: &str| extension(Path::new(path));
    let kinds = HashSet::<_>::from_iter(paths.iter().map(|path| kind(path)));
    let by_name = HashMap::<_, _>::from_iter(paths.iter().map(|path| (key(path), path)));
    let oddity = |(path, _): &(String, _)| {
        match by_name.get(&key(path)) {
        Some(namesake) => Some(format!("`{path}` is added as a new file; to replace `{namesake}`, put it in that folder")),
        None => (!kinds.contains(&kind(path))).then(|| {
            format!("`{path}` is added, but the archive has no other file of its kind; if it is a working file, move it out")
        }),
    }
    };
    edits.added.iter().filter_map(oddity).collect()
}

/// A replacement is compared with its original, but a new picture has none.
fn too_large(path: &str, bmp: &[u8]) -> Option<String> {
    let picture = Picture::from_bmp(bmp).ok()?;
    let (width, height) = (picture.width(), picture.height());
    (width > WIDTH || height > HEIGHT).then(|| {
        format!(
            "`{path}` has {width} × {height} pixels, and the screen shows only {WIDTH} × {HEIGHT}"
        )
    })
}
