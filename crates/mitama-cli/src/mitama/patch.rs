use super::project::{GameOptions, reported};
use crate::console::{self, Console, count, printable};
use crate::options::{Backups, InFile};
use anyhow::Result;
use mitama_project::{Progress, Source, Style};
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;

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
    #[command(flatten)]
    backups: Backups,
}

impl Patch {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut style = Style::default();
        style.wrap = self.wrap;
        style.full_width = self.full_width;
        if let Some(path) = &self.map {
            style.set_map(&mitama_files::read(path)?).in_file(path)?;
        }
        let mut project = self.game.open(console)?;
        console.litter(
            &project.read_translation(&Source::folder(self.dir), self.map.as_deref().as_slice())?,
        );
        let patch = reported(console, project.patch(&style), |patch| &patch.problems)?;
        self.backups
            .write(console, |output| Ok(project.write_patch(&patch, &self.output, output)?))?;
        console.say(format_args!(
            "wrote {} to {}; the logic is proved unchanged",
            count(patch.files.len(), "file"),
            self.output.display()
        ));
        print_progress(&patch.progress)
    }
}

fn print_progress(scripts: &BTreeMap<String, Progress>) -> Result<()> {
    let counts = |progress: &Progress| [progress.translated, progress.untranslated, progress.stale];
    let total = scripts
        .values()
        .map(counts)
        .fold([0; 3], |sum, row| [0, 1, 2].map(|column| sum[column] + row[column]));
    console::print(|out| {
        writeln!(out, "translated  untranslated  stale  script")?;
        let mut rows = scripts
            .iter()
            .map(|(script, progress)| (script.as_str(), counts(progress)))
            .chain([("(all)", total)]);
        rows.try_for_each(|(script, [translated, untranslated, stale])| {
            writeln!(out, "{translated:>10}  {untranslated:>12}  {stale:>5}  {}", printable(script))
        })
    })
}
