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
                // What could not be replayed is not claimed.
                let verdict = match analysis.verdict(address) {
                    Verdict::Reached if walkthrough.is_none() => Verdict::Undecided,
                    verdict => verdict,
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
                    (false, None) if verdict == Verdict::Unreachable => {
                        writeln!(out, "{target} is unreachable: no decisions lead there\n")?
                    }
                    (false, None) => writeln!(
                        out,
                        "{target} is undecided: neither reached nor proved unreachable; a larger \
                         `--effort` may settle it\n"
                    )?,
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
    for &Turn { address, decision, .. } in walkthrough.turns.iter().filter(|turn| turn.matters) {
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
            printable(&format!("  {:<14} {action}", program.place(address).to_string()))
        )?;
    }
    match walkthrough.turns.iter().filter(|turn| !turn.matters).count() {
        0 if walkthrough.turns.is_empty() => writeln!(out, "  just read on")?,
        0 => {}
        others => writeln!(out, "  (other rolls and battles may go any way; there are {others})")?,
    }
    writeln!(out, "To play it: {}\n", play_arguments(program, walkthrough))
}
