use super::project::GameOptions;
use crate::console::{self, Console};
use anyhow::Result;
use mitama_project::Options;
use mitama_studio::{Error, Studio};
use std::path::PathBuf;

/// See, hear and translate any line, in your browser
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama studio game/
  mitama studio game/ --translation work/")]
pub(super) struct OpenStudio {
    #[command(flatten)]
    game: GameOptions,
    /// The folder to save into [default: none, until you start a translation in the page]
    #[arg(long, value_name = "DIR")]
    translation: Option<PathBuf>,
    /// The port to listen on, for this computer only [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
}

impl OpenStudio {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut options = Options::default();
        options.encoding = self.game.encoding;
        let opened = Studio::open(&self.game.game, options, self.translation.as_deref(), self.port);
        let studio = opened.map_err(|error| match error {
            Error::Project(error) => self.game.with_hint(error),
            other => other.into(),
        })?;
        console::print(|out| writeln!(out, "{}", studio.address()))?;
        if !self.no_open && open::that_detached(studio.address()).is_err() {
            console.note("no browser could be started, so open the address above yourself");
        }
        console.say("The studio runs until you close this window or press Ctrl+C.");
        Ok(studio.serve()?)
    }
}
