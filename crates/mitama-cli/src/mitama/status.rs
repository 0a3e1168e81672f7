use super::translation::{Work, report};
use crate::console::{self, Console, printable};
use anyhow::Result;
use mitama_project::Tally;

/// Show what is left to translate and what is wrong, and write nothing
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama status game/ work/
  mitama status game/ work/ --wrap auto --lines auto --json")]
pub(super) struct Status {
    /// Print JSON, with every finding
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    work: Work,
}

impl Status {
    pub fn run(self, console: &Console) -> Result<()> {
        let status = self.work.open(console)?.status()?;
        status.notes.iter().for_each(|note| console.note(note));
        if self.json {
            if status.findings.iter().any(|finding| finding.is_error) {
                console.fail();
            }
            return console::print_json(&status);
        }
        report(console, &status.findings);
        console::print(|out| {
            writeln!(
                out,
                "translated  untranslated  fuzzy  stale  source characters done  script"
            )?;
            for tally in status.scripts.iter().chain([&status.total]) {
                let Tally {
                    translated,
                    untranslated,
                    fuzzy,
                    stale,
                    characters,
                    translated_characters: done,
                    ..
                } = tally;
                let share = format!(
                    "{done} of {characters} {:>3}%",
                    (100 * done).checked_div(*characters).unwrap_or(0)
                );
                let script = printable(tally.script.as_deref().unwrap_or("(all)"));
                writeln!(
                    out,
                    "{translated:>10}  {untranslated:>12}  {fuzzy:>5}  {stale:>5}  {share:>22}  {script}"
                )?;
            }
            Ok(())
        })
    }
}
