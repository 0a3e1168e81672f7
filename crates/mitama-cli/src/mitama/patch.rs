use super::translation::{Outcome, Team};
use crate::console::{Console, count};
use crate::options::Backups;
use anyhow::Result;
use std::path::PathBuf;

/// Put a translation into a copy of the game, and prove that nothing else changed
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama patch game/ work/ -o patched/
  mitama patch game/ work/ -o patched/ --characters substitute --wrap 48")]
pub(super) struct Patch {
    /// Where to write the files that change
    #[arg(short, long, value_name = "OUTDIR")]
    output: PathBuf,
    #[command(flatten)]
    backups: Backups,
    #[command(flatten)]
    outcome: Outcome,
    #[command(flatten)]
    work: Team,
}

impl Patch {
    pub fn run(self, console: &Console) -> Result<()> {
        let project = self.work.open(console, &self.outcome, Default::default())?;
        let patch = self.outcome.unless_refused(console, project.patch())?;
        patch.notes.iter().for_each(|note| console.note(note));
        let write = |output: &_| Ok(project.write_patch(&patch, &self.output, output)?);
        let findings = [patch.problems.clone(), self.backups.write(console, write)?].concat();
        self.outcome.tell(console, patch.names().map(|name| self.output.join(name)), &findings)?;
        let logic = if project.is_mod() {
            "the logic is the mod's"
        } else {
            "the logic is proved unchanged"
        };
        console.say(format_args!(
            "wrote {} to {}; {logic}",
            count(patch.names().count(), "file"),
            self.output.display()
        ));
        self.outcome.tell_progress(project, &patch.progress)
    }
}
