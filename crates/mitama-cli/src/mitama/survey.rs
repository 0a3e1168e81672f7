use super::project::GameOptions;
use crate::console::{self, Console, count, printable};
use anyhow::Result;

/// Describe a game's files in counts and shapes, with none of its content, for a public bug report
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama survey game/
  mitama survey game/ --json > survey.json")]
pub(super) struct Survey {
    #[command(flatten)]
    game: GameOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Survey {
    pub fn run(self, console: &Console) -> Result<()> {
        let survey = self.game.salvage(console)?.survey()?;
        if self.json {
            console::print_json(&survey)?;
        } else {
            console::print(|out| write!(out, "{}", printable(&survey.to_string())))?;
        }
        if let Some(first) = survey.damaged.first() {
            let parts = count(survey.damaged.len(), "damaged part");
            console.error(format_args!("the survey lists {parts}, starting with {first}"));
        }
        Ok(())
    }
}
