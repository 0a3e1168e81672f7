use super::project::AnalysisOptions;
use crate::console::{self, Console};
use anyhow::Result;
use mitama_project::{Cover, saves};
use std::path::PathBuf;

/// Write a guide that leads a player to every ending, picture or message
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama walkthrough game/ > guide.md
  mitama walkthrough game/ --cover messages --json
  mitama walkthrough Scenario.dat --globals global.sav")]
pub(super) struct Walkthrough {
    #[command(flatten)]
    analysis: AnalysisOptions,
    /// What the runs are to show between them
    #[arg(long, value_enum, default_value = "endings")]
    cover: Covered,
    /// Start from the g_ variables of this save, which is only read
    #[arg(long, value_name = "global.sav")]
    globals: Option<PathBuf>,
    /// Print JSON instead of Markdown
    #[arg(long)]
    json: bool,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum Covered {
    Endings,
    Pictures,
    Messages,
}

impl Walkthrough {
    pub fn run(self, console: &Console) -> Result<()> {
        let project = self.analysis.open(console)?;
        let globals = self.globals.as_deref().map(saves::read_globals).transpose()?;
        let cover = match self.cover {
            Covered::Endings => Cover::Endings,
            Covered::Pictures => Cover::Pictures,
            Covered::Messages => Cover::Messages,
        };
        let guide = project.walkthrough(cover, &globals.unwrap_or_default())?;
        if self.json {
            console::print_json(&guide)
        } else {
            console::print(|out| write!(out, "{guide}"))
        }
    }
}
