use super::project::GameOptions;
use super::translation::read_whole;
use crate::console::{self, Console, count};
use anyhow::Result;
use serde::Serialize;
use std::path::PathBuf;

/// Fill the lines that repeat a translated one; a person's text is never replaced
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama draft game/ work/
  mitama draft game/ work/ --script yr1_00 --dry-run")]
pub(super) struct Draft {
    #[command(flatten)]
    game: GameOptions,
    /// The translation's folder
    dir: PathBuf,
    /// Fill only this script; may be repeated
    #[arg(long, value_name = "SCRIPT")]
    script: Vec<String>,
    /// Say what would be done, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON: how many lines were repeated, drafted and failed
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Counts {
    repeated: usize,
    drafted: usize,
    failed: usize,
}

impl Draft {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut project = self.game.open(console)?;
        read_whole(console, &mut project, &self.dir)?;
        let mut saves = project.repeats(&self.script)?;
        if !self.dry_run {
            let passed_over = project.save_lines(&saves)?.passed_over;
            saves.retain(|save| !passed_over.contains(&save.id));
        }
        if self.json {
            return console::print_json(&Counts { repeated: saves.len(), ..Counts::default() });
        }
        let fuzzy = saves.iter().filter(|save| save.mine.fuzzy).count();
        console.say(format_args!(
            "{} {} from repeats: {} firmly, and {fuzzy} as fuzzy",
            if self.dry_run { "would fill" } else { "filled" },
            count(saves.len(), "line"),
            saves.len() - fuzzy
        ));
        Ok(())
    }
}
