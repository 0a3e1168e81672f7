//! `mitama`, whose subcommands work on whole games.

mod check;
mod draft;
mod export;
mod expr;
mod find;
mod graph;
mod manual;
mod merge;
mod patch;
mod play;
mod project;
mod release;
mod sav;
mod solve;
mod status;
mod studio;
mod survey;
mod translation;
mod walkthrough;

use crate::Command;
use crate::console::Console;
use std::path::PathBuf;

/// Play, search, check, solve, draw and translate games of Mitama and Tropical Kiss
#[derive(clap::Parser, Debug)]
#[command(
    name = "mitama",
    version,
    after_help = "Examples:
  mitama studio game/
  mitama play game/
  mitama check game/
  mitama solve game/ yr1_01:29
  mitama find game/ --variable 9
  mitama walkthrough game/ > guide.md
  mitama export game/ work/ --format po
  mitama status game/ work/
  mitama patch game/ work/ -o patched/
  mitama release game/ work/ -o mitama-en-1.0.zip"
)]
pub struct Mitama {
    #[command(subcommand)]
    command: Subcommand,
}

#[derive(clap::Subcommand, Debug)]
enum Subcommand {
    Studio(studio::OpenStudio),
    Play(play::Play),
    Check(check::Check),
    Solve(solve::Solve),
    Graph(graph::Draw),
    Find(find::Find),
    Walkthrough(walkthrough::Walkthrough),
    Survey(survey::Survey),
    Export(export::Export),
    Status(status::Status),
    Draft(draft::Draft),
    Merge(merge::Merge),
    Patch(patch::Patch),
    Release(release::Release),
    Sav(sav::Sav),
    Expr(expr::ExprCommand),
    Manual(manual::Manual),
}

impl Command for Mitama {
    fn run(self, console: &Console) -> anyhow::Result<()> {
        match self.command {
            Subcommand::Studio(command) => command.run(console),
            Subcommand::Play(command) => command.run(console),
            Subcommand::Check(command) => command.run(console),
            Subcommand::Solve(command) => command.run(console),
            Subcommand::Graph(command) => command.run(console),
            Subcommand::Find(command) => command.run(console),
            Subcommand::Walkthrough(command) => command.run(console),
            Subcommand::Survey(command) => command.run(console),
            Subcommand::Export(command) => command.run(console),
            Subcommand::Status(command) => command.run(console),
            Subcommand::Draft(command) => command.run(console),
            Subcommand::Merge(command) => command.run(console),
            Subcommand::Patch(command) => command.run(console),
            Subcommand::Release(command) => command.run(console),
            Subcommand::Sav(command) => command.run(console),
            Subcommand::Expr(command) => command.run(console),
            Subcommand::Manual(command) => command.run(console),
        }
    }

    fn open(dropped: &[PathBuf], console: &Console) -> anyhow::Result<()> {
        studio::open_dropped(dropped, console)
    }
}
