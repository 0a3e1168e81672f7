use super::game::{self, AnalysisOptions, GameOptions};
use crate::{Usage, files};
use anyhow::{Result, bail};
use mitama_routes::Graph;
use std::path::PathBuf;

/// Draw the story, or the inside of one script
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama graph game/ -o story.svg
  mitama graph game/ -o yr1_01.dot --script yr1_01")]
pub(super) struct Draw {
    #[command(flatten)]
    game: GameOptions,
    /// The picture; its extension picks the format
    #[arg(short, long, value_name = "FILE.svg|FILE.dot")]
    output: PathBuf,
    /// Draw the inside of this script
    #[arg(long)]
    script: Option<String>,
    #[command(flatten)]
    analysis: AnalysisOptions,
}

impl Draw {
    pub fn run(self) -> Result<()> {
        let write = match files::extension(&self.output).as_str() {
            "svg" => Graph::to_svg,
            "dot" | "gv" => |graph: &Graph| Ok(graph.to_dot()),
            _ => bail!(Usage("the output's name must end in .svg or .dot")),
        };
        let game = self.game.open()?;
        game::keep_inputs(&game, [self.output.as_path()])?;
        let program = game.program();
        let script = self.script.map(|name| game::script(&program, &name)).transpose()?;
        let analysis = self.analysis.analyse(&game, &program)?;
        let graph = script.map_or_else(
            || Graph::of_story(&analysis),
            |script| Graph::of_script(&analysis, script),
        );
        files::write(&self.output, write(&graph)?.as_bytes())
    }
}
