use super::{catalog, read_folder, report};
use crate::console::{self, Console, count, printable};
use crate::files::{self, InFile};
use crate::mitama::game::{self, GameOptions};
use anyhow::{Result, ensure};
use mitama_arc::{Archive, Payload, Writer};
use mitama_game::{Content, Origin, ScriptFile};
use mitama_l10n::{Progress, Style, Translation};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Cursor;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// Put a translation into a copy of the game's text, and prove that nothing else changed
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama patch game/ work/ -o patched/
  mitama patch game/ work/ -o patched/ --wrap 48 --map accents.json")]
pub(crate) struct Patch {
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
        files::write_all(&outputs)?;
        console.say(format_args!(
            "wrote {} to {}; the logic is proved unchanged",
            count(outputs.len(), "file"),
            self.output.display()
        ));
        let progress = translation.progress();
        if progress.values().all(|script| script.translated == 0)
            && progress.values().any(|script| script.stale > 0)
        {
            console.note("entries are stale and none applies: is this the original game, and not a patched one?");
        }
        print_progress(&progress)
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
