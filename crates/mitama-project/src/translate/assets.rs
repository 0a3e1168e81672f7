//! A team's edited pictures and sounds, as edits of the game's archives.

use crate::{Error, Project};
use mitama_files::{File, children, extension};
use mitama_l10n::Problem;
use mitama_pack::{Archive, Edits};
use mitama_routes::nearest;
use std::collections::HashSet;
use std::path::Path;

impl Project {
    /// Each archive that has a subfolder in `folder`, with what that changes in it.
    pub(super) fn asset_edits(
        &self,
        folder: &Path,
        problems: &mut Vec<Problem>,
    ) -> Result<Vec<(File, Edits)>, Error> {
        let is_archive = |file: &&File| matches!(extension(file.path()).as_str(), "arc" | "pak");
        let game = self.game.files.source().list()?;
        let names = Vec::from_iter(game.iter().filter(is_archive).map(File::name));
        let mut all = Vec::<(File, Edits)>::new();
        let unreadable =
            |error| Error::Settings { path: "`assets`".into(), message: format!("{error}") };
        for path in children(folder).map_err(unreadable)?.content {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let refusal =
                |message: &str| Problem::error("asset", path.display().to_string(), message);
            let archive = match game.get(&name).filter(is_archive) {
                None if path.is_file() && extension(&path) == "md" => continue,
                _ if path.is_file() => Err(
                    "a file goes in the subfolder for its archive, as in `mitama.arc/BG001.png`"
                        .into(),
                ),
                Some(file) if file.name().eq_ignore_ascii_case("text.arc") => {
                    Err("scripts are no assets: their text comes from the translation".into())
                }
                Some(file) if all.iter().any(|(other, _)| other.path() == file.path()) => {
                    Err("another subfolder stands for the same archive".into())
                }
                Some(file) => Ok(file),
                None => {
                    let near = nearest(&name, names.iter().map(AsRef::as_ref));
                    let hint = near.map(|near| format!("; did you mean `{near}`?"));
                    Err(format!("the game has no archive of this name{}", hint.unwrap_or_default()))
                }
            };
            let Ok(file) = archive.map_err(|message: String| problems.push(refusal(&message)))
            else {
                continue;
            };
            match Archive::open(file.clone()).and_then(|archive| edits_from(&archive, &path)) {
                Ok((edits, warnings)) => {
                    let warnings = warnings.into_iter();
                    problems.extend(
                        warnings.map(|warning| Problem::warning("asset", name.as_ref(), warning)),
                    );
                    all.push((file.clone(), edits));
                }
                Err(error) => {
                    let each = error.to_string();
                    problems.extend(
                        each.lines().map(|line| Problem::error("asset", name.as_ref(), line)),
                    );
                }
            }
        }
        all.retain(|(_, edits)| *edits != Edits::default());
        Ok(all)
    }
}

/// Also warns of what looks like an artist's working file, which would go out to every player.
fn edits_from(
    archive: &Archive,
    folder: &Path,
) -> Result<(Edits, Vec<String>), mitama_pack::Error> {
    let (edits, packed) = archive.edits_from(folder)?;
    let kind = |path: &str| extension(Path::new(path));
    let kinds = HashSet::<_>::from_iter(archive.paths().map(|path| kind(&path)));
    let strays = edits.added.iter().filter(|(path, _)| !kinds.contains(&kind(path)));
    let strays = strays.map(|(path, _)| {
        format!("`{path}` is added, but the archive has no other file of its kind; if it is a working file, move it out")
    });
    let warnings =
        packed.warnings.into_iter().map(|warning| warning.message).chain(strays).collect();
    Ok((edits, warnings))
}
