use super::translation::{Outcome, Team, print_progress, report};
use crate::console::{self, Console, count, printable};
use anyhow::Result;
use mitama_project::{EndingProgress, Progress, Settings};
use std::io::{self, Write};

/// Show what is left to translate and what is wrong
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama status game/ work/
  mitama status game/ work/ --wrap 48 --json")]
pub(super) struct Status {
    /// Print JSON, with every finding
    #[arg(long)]
    json: bool,
    /// Also count the lines on the way to each ending
    #[arg(long)]
    endings: bool,
    #[command(flatten)]
    work: Team,
}

impl Status {
    pub fn run(self, console: &Console) -> Result<()> {
        let project = self.work.open(console, &Outcome::default(), Settings::default())?;
        if let Err(error) = project.note_reviews() {
            console.warn(format!("a later change will not bring new reviews back, since {error}"));
        }
        let mut status = project.status()?;
        if self.endings {
            status.endings = project.progress_by_ending()?;
        }
        status.notes.iter().for_each(|note| console.note(note));
        if self.json {
            if status.findings.iter().any(|finding| finding.is_error()) {
                console.fail();
            }
            return console::print_json(&status);
        }
        report(console, &status.findings);
        print_progress(&status.scripts)?;
        console::print(|out| print_stages(out, &status))
    }
}

fn print_stages(out: &mut dyn Write, status: &mitama_project::Status) -> io::Result<()> {
    let mitama_project::Status { total, unique, pictures, people, endings, .. } = status;
    if pictures.marked > 0 {
        writeln!(
            out,
            "\npictures with text: {} of {} translated",
            pictures.translated, pictures.marked
        )?;
    }
    if unique.lines > 0 {
        let lines = count(unique.lines, "line");
        writeln!(
            out,
            "\nleft without repeats: {lines}, of {}",
            count(unique.characters, "character")
        )?;
    }
    writeln!(out, "\ntranslated  checked  edited")?;
    let mut row = |[translated, checked, edited]: [usize; 3], what: &str| {
        writeln!(out, "{translated:>10}  {checked:>7}  {edited:>6}  {}", printable(what))
    };
    let stages = |progress: &Progress| [progress.translated, progress.checked, progress.edited];
    row(stages(total), "in all")?;
    for share in people.iter().filter(|_| people.iter().any(|share| share.who.is_some())) {
        let who = share.who.as_ref().map_or("in other programs".into(), |who| format!("by {who}"));
        row([share.translated, share.checked, share.edited], &who)?;
    }
    for EndingProgress { ending, progress, .. } in endings {
        let lines = count(progress.translated + progress.untranslated + progress.fuzzy, "line");
        row(stages(progress), &format!("of the {lines} to the ending at {ending}"))?;
    }
    Ok(())
}
