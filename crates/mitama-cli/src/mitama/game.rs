//! Opening the game that a subcommand is about.

use crate::console::Console;
use crate::files;
use anyhow::{Context, Result};
use mitama_game::{Assets, Content, Game, Origin};
use mitama_routes::{Analysis, entry_points};
use mitama_script::Encoding;
use mitama_vm::Program;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Debug)]
pub(super) struct GameOptions {
    /// A game folder, a text.arc, a folder of scripts, one script, or a Scenario.dat
    game: PathBuf,
    /// The scripts' encoding, if they have no byte-order mark [default: cp932]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

impl GameOptions {
    pub fn open(&self) -> Result<Game> {
        Ok(Game::open_as(&self.game, self.encoding)?)
    }
}

#[derive(clap::Args, Debug)]
pub(super) struct AnalysisOptions {
    /// Where play may start; may be repeated [default: yr1_00, os1_00 and every script that nothing
    /// loads, or the first scene]
    #[arg(long, value_name = "SCRIPT")]
    start: Vec<String>,
    /// Multiply the solver's budget, to settle what it left undecided
    #[arg(long, value_name = "N", default_value_t = 1)]
    effort: u16,
}

impl AnalysisOptions {
    pub fn analyse<'p>(&self, game: &Game, program: &'p Program) -> Result<Analysis<'p>> {
        let mut starts =
            self.start.iter().map(|name| script(program, name)).collect::<Result<Vec<_>>>()?;
        if starts.is_empty() {
            starts = entry_points(program);
            let demo = game.demo_script().and_then(|name| program.script(name));
            starts.extend(demo.filter(|demo| !starts.contains(demo)));
        }
        Ok(Analysis::with_effort(program, &starts, self.effort.into()))
    }
}

/// What to say beside any claim that something is unreachable.
pub(super) fn caveat(program: &Program) -> Option<String> {
    let assumptions: Vec<&str> = program.assumptions().collect();
    (!assumptions.is_empty()).then(|| {
        format!("proofs of unreachability here assume that:\n  - {}", assumptions.join("\n  - "))
    })
}

pub(super) fn assets(console: &Console, game: &Game) -> Result<Option<Assets>> {
    let assets = game.assets()?;
    assets.iter().flat_map(Assets::damaged).for_each(|error| console.warn(error));
    Ok(assets)
}

/// Finds a script that the user named.
pub(super) fn script(program: &Program, name: &str) -> Result<usize> {
    program.script(name).with_context(|| format!("the game has no script or scene `{name}`"))
}

/// Refuses any output that is one of the files that the game's text came from.
pub(super) fn keep_inputs<'a>(
    game: &Game,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let inputs = match game.content() {
        Content::Scenario(_, path) => files::Inputs::new([path]),
        Content::Scripts(scripts) => {
            files::Inputs::new(scripts.iter().map(|file| match &file.origin {
                Origin::Loose(path) | Origin::Archived { archive: path, .. } => path,
            }))
        }
    };
    outputs.into_iter().try_for_each(|output| inputs.keep(output))
}
