use super::game::{self, AnalysisOptions, GameOptions};
use crate::console::{self, Console, printable};
use anyhow::{Context, Result};
use mitama_routes::{Turn, Verdict, Walkthrough, locate};
use mitama_vm::{Decision, Op, Program};
use serde_json::json;
use std::io::{self, Write};

/// Find the decisions that lead to a line, or prove that none do
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama solve game/ yr1_01:29
  mitama solve game/ yr1_01#WIN yr1_02:7 --json
  mitama solve Scenario.dat finale:1")]
pub(super) struct Solve {
    #[command(flatten)]
    game: GameOptions,
    /// script:line or script#label
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    #[command(flatten)]
    analysis: AnalysisOptions,
    /// Print one JSON object per target
    #[arg(long)]
    json: bool,
}

impl Solve {
    pub fn run(self, console: &Console) -> Result<()> {
        let game = self.game.open()?;
        let program = game.program();
        let mut analysis = self.analysis.analyse(&game, &program)?;
        let mut proved_unreachable = false;
        console::print(|out| {
            for target in &self.targets {
                let Some(address) =
                    console.attempt(locate(&program, target).context(target.clone()))
                else {
                    continue;
                };
                let walkthrough = analysis.walkthrough(address);
                let (verdict, reason) = match analysis.verdict(address) {
                    Verdict::Unreachable => (Verdict::Unreachable, "no decisions lead there"),
                    Verdict::Undecided => (
                        Verdict::Undecided,
                        "neither reached nor proved unreachable; a larger `--effort` may settle it",
                    ),
                    Verdict::Reached if walkthrough.is_some() => (Verdict::Reached, ""),
                    // What could not be replayed is not claimed.
                    Verdict::Reached => (
                        Verdict::Undecided,
                        "a way was found, but it takes too many steps to replay",
                    ),
                };
                proved_unreachable |= verdict == Verdict::Unreachable;
                match (self.json, &walkthrough) {
                    (true, None) => {
                        writeln!(out, "{}", json!({"target": target, "verdict": verdict.name()}))?
                    }
                    (true, Some(way)) => {
                        let start = &program.scripts()[way.start].name;
                        writeln!(
                            out,
                            "{}",
                            json!({
                                "target": target,
                                "verdict": verdict.name(),
                                "start": start,
                                "route": way.route().to_string(),
                            })
                        )?;
                    }
                    (false, Some(way)) => print_walkthrough(out, &program, target, way)?,
                    (false, None) => writeln!(out, "{target} is {}: {reason}\n", verdict.name())?,
                }
            }
            Ok(())
        })?;
        game::caveat(&program)
            .into_iter()
            .filter(|_| proved_unreachable)
            .for_each(|caveat| console.note(caveat));
        Ok(())
    }
}

/// What makes `mitama play` follow a walkthrough.
pub(super) fn play_arguments(program: &Program, walkthrough: &Walkthrough) -> String {
    let route = if walkthrough.turns.is_empty() {
        String::new()
    } else {
        format!(" --route {}", walkthrough.route())
    };
    format!("--start {}{route}", printable(&program.scripts()[walkthrough.start].name))
}

fn print_walkthrough(
    out: &mut dyn Write,
    program: &Program,
    target: &str,
    walkthrough: &Walkthrough,
) -> io::Result<()> {
    writeln!(
        out,
        "{target} is reached from {}:",
        printable(&program.scripts()[walkthrough.start].name)
    )?;
    let turns: Vec<&Turn> = walkthrough.turns.iter().filter(|turn| turn.matters).collect();
    for repeats in turns.chunk_by(|a, b| a == b) {
        let &Turn { address, decision, .. } = repeats[0];
        let times =
            if repeats.len() > 1 { format!(" ({} times)", repeats.len()) } else { String::new() };
        let action = match (decision, &program.ops()[address]) {
            (Decision::Choose(index), Op::Menu(choices)) => {
                format!("choose {decision}: {}", choices[index].text)
            }
            (Decision::Roll(value), Op::Roll { sides, .. }) => {
                format!("roll {value} (of 0 to {})", sides - 1)
            }
            (_, Op::Battle { party, .. }) => format!("{decision} the battle against {party}"),
            _ => "after this ending, start a new game".into(),
        };
        writeln!(
            out,
            "{}",
            printable(&format!("  {:<14} {action}{times}", program.place(address).to_string()))
        )?;
    }
    match walkthrough.turns.iter().filter(|turn| !turn.matters).count() {
        0 if walkthrough.turns.is_empty() => writeln!(out, "  just read on")?,
        0 => {}
        others => writeln!(out, "  (other rolls and battles may go any way; there are {others})")?,
    }
    writeln!(out, "To play it: {}\n", play_arguments(program, walkthrough))
}
