use super::translation::{Work, report, reported};
use crate::console::{self, Console, count, printable};
use crate::options::Backups;
use anyhow::Result;
use mitama_project::Progress;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Put a translation into a copy of the game, and prove that nothing else changed
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama patch game/ work/ -o patched/
  mitama patch game/ work/ -o patched/ --characters substitute --wrap auto --lines auto")]
pub(super) struct Patch {
    /// Where to write the files that change
    #[arg(short, long, value_name = "OUTDIR")]
    output: PathBuf,
    #[command(flatten)]
    backups: Backups,
    #[command(flatten)]
    work: Work,
}

impl Patch {
    pub fn run(self, console: &Console) -> Result<()> {
        let project = self.work.open(console)?;
        let patch = reported(console, project.patch(), |patch| &patch.problems)?;
        patch.notes.iter().for_each(|note| console.note(note));
        let write = |output: &_| Ok(project.write_patch(&patch, &self.output, output)?);
        report(console, &self.backups.write(console, write)?);
        console.say(format_args!(
            "wrote {} to {}; the logic is proved unchanged",
            count(patch.names().count(), "file"),
            self.output.display()
        ));
        print_progress(&patch.progress)
    }
}

pub(super) fn print_progress(scripts: &BTreeMap<String, Progress>) -> Result<()> {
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
