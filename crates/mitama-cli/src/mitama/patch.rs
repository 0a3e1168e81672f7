use super::translation::{Team, print_progress, report, reported};
use crate::console::{Console, count};
use crate::options::Backups;
use anyhow::Result;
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
    work: Team,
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
