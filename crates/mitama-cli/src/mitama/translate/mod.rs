//! `export` and `patch`, and the folder of translations between them.

mod export;
mod patch;

pub(super) use export::Export;
pub(super) use patch::Patch;

use crate::console::Console;
use crate::files::{self};
use crate::names::{self};
use anyhow::{Result, ensure};
use mitama_game::{Content, Game};
use mitama_l10n::{Catalog, Format, Problem, Translation};
use std::collections::HashSet;
use std::path::Path;

fn catalog(game: &Game) -> Catalog {
    match game.content() {
        Content::Scripts(files) => {
            Catalog::of_scripts(files.iter().map(|file| (file.name.as_str(), &file.script)))
        }
        Content::Scenario(scenario, _) => Catalog::of_scenario(scenario),
    }
}

fn read_folder<'c>(
    console: &Console,
    catalog: &'c Catalog,
    folder: &Path,
    map: Option<&Path>,
) -> Result<Translation<'c>> {
    ensure!(
        !folder.is_file(),
        "{}: expected the folder that holds the translation, not a file",
        folder.display()
    );
    let (mut translation, mut found) = (Translation::new(catalog), false);
    for path in files::list(folder)? {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // Excel keeps a lock file beside an open workbook, and macOS a shadow of every file.
        let is_stray = stem.starts_with("~$")
            || stem.starts_with("._")
            || map.is_some_and(|map| files::is_same(map, &path));
        let Some(format) = Format::from_extension(&files::extension(&path)).filter(|_| !is_stray)
        else {
            continue;
        };
        found = true;
        if let Some(bytes) = console.attempt(files::read(&path)) {
            let script = names::unescape(&stem)
                .map_or(stem.clone(), |name| tssystem::decode_text(&name).into_owned().into());
            report(
                console,
                &translation.read(&path.display().to_string(), &script, format, &bytes),
            );
        }
    }
    ensure!(found, "{}: there is no .json, .po or .xlsx file here", folder.display());
    Ok(translation)
}

/// A bad name is a problem in every line that it speaks, and is reported once.
fn report<'a>(console: &Console, problems: impl IntoIterator<Item = &'a Problem>) {
    let mut seen = HashSet::new();
    for problem in
        problems.into_iter().filter(|problem| seen.insert((&problem.place, &problem.message)))
    {
        if problem.is_error { console.error(problem) } else { console.warn(problem) }
    }
}
