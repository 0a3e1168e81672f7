//! Opening the game that a subcommand is about.

use super::translation::Shown;
use crate::console::{Console, printable};
use anyhow::{Result, anyhow};
use mitama_project::{Encoding, Error, Options, Project, Way};
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
pub(super) struct GameOptions {
    /// A game folder, a text.arc, a folder of scripts, one script, or a Scenario.dat
    pub game: PathBuf,
    /// The scripts' encoding, if they have no byte-order mark [default: cp932]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<Encoding>,
}

#[derive(clap::Args, Debug)]
pub(super) struct AnalysisOptions {
    #[command(flatten)]
    game: GameOptions,
    /// Where play may start; may be repeated [default: yr1_00, os1_00 and every script that nothing
    /// loads, or the first scene]
    #[arg(long, value_name = "SCRIPT")]
    start: Vec<String>,
    /// Multiply the solver's budget, to settle what it left undecided
    #[arg(long, value_name = "N", default_value_t = 1)]
    effort: u16,
    #[command(flatten)]
    pub team: Shown,
}

impl GameOptions {
    pub fn open(&self, console: &Console) -> Result<Project> {
        self.open_with(console, Options::default())
    }

    /// Opens what can be read of a game.
    pub fn salvage(&self, console: &Console) -> Result<Project> {
        let mut options = Options::default();
        options.salvage = true;
        self.open_with(console, options)
    }

    pub fn open_with(&self, console: &Console, mut options: Options) -> Result<Project> {
        options.encoding = self.encoding;
        let project = Project::open(&self.game, options).map_err(|error| self.with_hint(error))?;
        console.litter(project.litter());
        Ok(project)
    }

    pub fn with_hint(&self, error: Error) -> anyhow::Error {
        match error {
            Error::Game(mitama_game::Error::Script { .. }) => {
                anyhow!("{error}{}", crate::options::encoding_hint(self.encoding))
            }
            other => other.into(),
        }
    }
}

impl AnalysisOptions {
    pub fn open(self, console: &Console) -> Result<Project> {
        let mut options = Options::default();
        options.starts = self.start;
        options.effort = self.effort;
        self.team.apply(console, self.game.open_with(console, options)?)
    }
}

/// Freeing a project takes a tenth of a large job's time.
pub(super) fn never_freed(project: Project) -> &'static mut Project {
    Box::leak(project.into())
}

/// What makes `mitama play` follow a way.
pub(super) fn play_arguments(Way { start, route, max_steps, .. }: &Way) -> String {
    let route = (!route.0.is_empty()).then(|| format!(" --route {route}"));
    let steps = max_steps.map(|steps| format!(" --max-steps {steps}"));
    format!(
        "--start {}{}{}",
        printable(start),
        route.unwrap_or_default(),
        steps.unwrap_or_default()
    )
}
