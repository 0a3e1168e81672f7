use super::project::GameOptions;
use crate::console::{self, Console};
use crate::{Mitama, desktop};
use anyhow::{Result, bail};
use mitama_files::Source;
use mitama_project::Options;
use mitama_studio::{Error, Studio};
use std::path::{Path, PathBuf};

/// See, hear and translate any line, in your browser
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama studio game/
  mitama studio game/ --translation work/")]
pub(super) struct OpenStudio {
    #[command(flatten)]
    game: GameOptions,
    /// The folder to save into [default: GAME-translation, once you start one in the page]
    #[arg(long, visible_alias = "mod", value_name = "DIR")]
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

/// Opens the game that was dropped on the program, or else one that lies beside it.
pub(super) fn open_dropped(dropped: &[PathBuf], console: &Console) -> Result<()> {
    let games = if dropped.is_empty() { games_beside(&desktop::home()?)? } else { dropped.into() };
    match &games[..] {
        [game] => desktop::run::<Mitama>(&[Path::new("studio"), game], console),
        [] => desktop::explain::<Mitama>(
            "To open a game, drop its folder on this program.\n\
             To try it without one, drop the folder docs\\sample\\game on it.",
        ),
        _ => bail!("there are several games: drop the folder of just one on this program"),
    }
}

/// Loose scripts do not count, since any folder may have a `.txt`.
fn games_beside(home: &Path) -> Result<Vec<PathBuf>> {
    let is_game = |folder: &Path| {
        let files = Source::folder(folder).list().unwrap_or_default();
        ["text.arc", "Scenario.dat"].iter().any(|name| files.get(name).is_some())
    };
    if is_game(home) {
        return Ok(vec![home.into()]);
    }
    let folders = Source::folder(home).list()?.folders().to_vec();
    Ok(folders.into_iter().filter(|folder| is_game(folder)).collect())
}
