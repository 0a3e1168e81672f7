//! `export` and `patch`.

use super::game::{self, GameOptions};
use crate::console::{self, Console, count, printable};
use crate::files::{self, Draft, InFile};
use crate::names::{self, Namer};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mitama_arc::{Archive, Payload, Writer};
use mitama_game::{Content, Game, Origin, ScriptFile};
use mitama_l10n::{Catalog, Format, Problem, Progress, Style, Translation};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{Cursor, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// Write a game's text out for translation
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama export game/ work/ --format po
  mitama export game/ work2/ --format xlsx --from work/")]
pub(super) struct Export {
    #[command(flatten)]
    game: GameOptions,
    /// Where to write; a file there that differs is never replaced
    dir: PathBuf,
    /// The kind of files
    #[arg(long, value_parser = PossibleValuesParser::new(["json", "po", "xlsx"]).try_map(|name| Format::from_extension(&name).ok_or("unknown")))]
    format: Format,
    /// Fill in the translations from an earlier folder, of any format
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
}

/// Put a translation into a copy of the game's text, and prove that nothing else changed
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama patch game/ work/ -o patched/
  mitama patch game/ work/ -o patched/ --wrap 48 --map accents.json")]
pub(super) struct Patch {
    #[command(flatten)]
    game: GameOptions,
    /// The translated .json, .po or .xlsx files
    dir: PathBuf,
    /// Where to write the new text.arc, scripts or Scenario.dat
    #[arg(short, long, value_name = "OUTDIR")]
    output: PathBuf,
    /// Break lines between words at this width; half-width letters take 1 cell, and others 2
    #[arg(long, value_name = "CELLS")]
    wrap: Option<NonZeroUsize>,
    /// A JSON table of replacements, such as {"é": "e"}; the longest match wins
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Write Latin text in full-width
    #[arg(long)]
    full_width: bool,
}

impl Export {
    pub fn run(self, console: &Console) -> Result<()> {
        let catalog = catalog(&self.game.open()?);
        ensure!(!catalog.entries().is_empty(), "the game has no text to export");
        let translation = match &self.from {
            Some(folder) => read_folder(console, &catalog, folder, None)?,
            None => Translation::new(&catalog),
        };
        let (mut namer, extension) = (Namer::default(), self.format.extension());
        let name = |file: mitama_l10n::ExportedFile| {
            (
                self.dir.join(
                    namer.unique(0, format!("{}.{extension}", names::escape_text(&file.stem))),
                ),
                file.bytes,
            )
        };
        let outputs: Vec<(PathBuf, Vec<u8>)> =
            translation.export(self.format)?.into_iter().map(name).collect();

        let differs = |(path, bytes): &&(PathBuf, Vec<u8>)| {
            path.exists() && !files::read(path).is_ok_and(|existing| existing == *bytes)
        };
        if let Some((path, _)) = outputs.iter().find(differs) {
            anyhow::bail!(
                "{} already exists and may hold work, so nothing was written; to bring that work up to date, export to a new folder with `--from {}`",
                path.display(),
                self.dir.display()
            );
        }
        ensure!(!console.has_failed(), "nothing was written");
        write_all(&outputs)?;
        console.say(format_args!(
            "wrote {} entries to {} in {}",
            catalog.entries().len(),
            count(outputs.len(), "file"),
            self.dir.display()
        ));
        Ok(())
    }
}

impl Patch {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut style = Style::default();
        (style.wrap, style.full_width) = (self.wrap, self.full_width);
        self.map.iter().try_for_each(|path| style.set_map(&files::read(path)?).in_file(path))?;
        let game = self.game.open()?;
        let catalog = catalog(&game);
        let translation = read_folder(console, &catalog, &self.dir, self.map.as_deref())?;

        let outputs = match game.content() {
            Content::Scripts(scripts) => patch_scripts(console, scripts, &translation, &style)?,
            Content::Scenario(scenario, path) => {
                let patched = translation.patch_scenario(scenario, &style);
                report(console, &patched.problems);
                Vec::from_iter(patched.result.map(|scenario| (path.as_path(), scenario.to_bytes())))
            }
        };
        ensure!(!console.has_failed(), "nothing was written");
        let outputs: Vec<_> = outputs
            .into_iter()
            .map(|(input, bytes)| (self.output.join(input.file_name().unwrap_or_default()), bytes))
            .collect();
        game::keep_inputs(&game, outputs.iter().map(|(path, _)| path.as_path()))?;
        write_all(&outputs)?;
        console.say(format_args!(
            "wrote {} to {}; the logic is proved unchanged",
            count(outputs.len(), "file"),
            self.output.display()
        ));
        print_progress(&translation.progress())
    }
}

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

/// Each file that holds text, and its new contents.
fn patch_scripts<'g>(
    console: &Console,
    scripts: &'g [ScriptFile],
    translation: &Translation<'_>,
    style: &Style,
) -> Result<Vec<(&'g Path, Vec<u8>)>> {
    let patch = |file: &ScriptFile| {
        let patched = translation.patch_script(&file.name, &file.script, style);
        (patched.result.map(|script| script.as_bytes().to_vec()), patched.problems)
    };
    let (results, problems): (Vec<_>, Vec<_>) = scripts.par_iter().map(patch).unzip();
    report(console, problems.iter().flatten());

    let (mut outputs, mut archives) = (Vec::new(), BTreeMap::<&Path, Vec<(usize, Vec<u8>)>>::new());
    for (file, bytes) in
        scripts.iter().zip(results).filter_map(|(file, bytes)| Some((file, bytes?)))
    {
        match &file.origin {
            Origin::Loose(path) => outputs.push((path.as_path(), bytes)),
            Origin::Archived { archive, index } => archives
                .entry(archive)
                .or_default()
                .extend((bytes != file.script.as_bytes()).then_some((*index, bytes))),
        }
    }
    for (path, changed) in archives {
        outputs.push((path, repack(path, changed).in_file(path)?));
    }
    Ok(outputs)
}

fn repack(path: &Path, mut changed: Vec<(usize, Vec<u8>)>) -> Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let archive = Archive::open(&mut file)?;
    changed.sort_by_key(|&(index, _)| archive.entries().get(index).map(mitama_arc::Entry::offset));
    let payloads: Vec<_> =
        changed.par_iter().map(|(_, bytes)| Payload::pack(bytes.clone())).collect();
    let mut writer = Writer::over(&archive, file, Cursor::new(Vec::new()), 0)?;
    changed
        .iter()
        .zip(&payloads)
        .try_for_each(|((index, _), payload)| writer.replace(*index, payload))?;

    let mut packed = writer.finish()?;
    let reopened = Archive::open(&mut packed)?;
    for (index, bytes) in &changed {
        ensure!(
            reopened.entries()[*index].read(&mut packed)? == *bytes,
            "the new archive would not read back as it should"
        );
    }
    Ok(packed.into_inner())
}

/// Puts the files in place only once all of them are written.
fn write_all(outputs: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let draft = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let mut draft = Draft::for_output(path)?;
        draft.file().write_all(bytes).in_file(path)?;
        if path.exists() { draft.sync() } else { Ok(draft.close()) }
    };
    outputs
        .par_iter()
        .map(draft)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .try_for_each(files::Finished::commit)
}

fn print_progress(scripts: &BTreeMap<&str, Progress>) -> Result<()> {
    let counts = |progress: &Progress| [progress.translated, progress.untranslated, progress.stale];
    let total = scripts
        .values()
        .map(counts)
        .fold([0; 3], |sum, row| [0, 1, 2].map(|column| sum[column] + row[column]));
    console::print(|out| {
        writeln!(out, "translated  untranslated  stale  script")?;
        let mut rows = scripts
            .iter()
            .map(|(script, progress)| (*script, counts(progress)))
            .chain([("(all)", total)]);
        rows.try_for_each(|(script, [translated, untranslated, stale])| {
            writeln!(out, "{translated:>10}  {untranslated:>12}  {stale:>5}  {}", printable(script))
        })
    })
}
