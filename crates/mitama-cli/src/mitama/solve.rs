use super::project::{AnalysisOptions, play_arguments};
use crate::console::{self, Console, printable};
use anyhow::Result;
use mitama_project::{Solution, Step, Verdict};
use std::io::{self, Write};

/// Find the decisions that lead to a line, or prove that none do
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama solve game/ yr1_01:29
  mitama solve game/ yr1_01#WIN yr1_02:7 --json
  mitama solve Scenario.dat finale:1")]
pub(super) struct Solve {
    #[command(flatten)]
    analysis: AnalysisOptions,
    /// script:line or script#label
    #[arg(required = true, value_name = "TARGET")]
    targets: Vec<String>,
    /// Print one JSON object per target
    #[arg(long)]
    json: bool,
}

impl Solve {
    pub fn run(self, console: &Console) -> Result<()> {
        let project = self.analysis.open(console)?;
        let mut proved_unreachable = false;
        console::print(|out| {
            for target in &self.targets {
                let Some(solution) = console.attempt(project.solve(target).map_err(Into::into))
                else {
                    continue;
                };
                proved_unreachable |= solution.verdict == Verdict::Unreachable;
                if self.json {
                    console::write_json_line(&mut *out, &solution)?
                } else {
                    print(out, &solution)?
                }
            }
            Ok(())
        })?;
        if let Some(assumptions) = project.assumptions().filter(|_| proved_unreachable) {
            console.note(assumptions);
        }
        Ok(())
    }
}

fn print(
    out: &mut dyn Write,
    Solution { target, verdict, way, because, steps, .. }: &Solution,
) -> io::Result<()> {
    let Some(way) = way else {
        let reason = match verdict {
            Verdict::Unreachable => "no decisions lead there",
            _ => "neither reached nor proved unreachable; a larger `--effort` may settle it",
        };
        let because = because.as_ref().map(|because| format!("  why: {}\n", printable(because)));
        return writeln!(
            out,
            "{target} is {}: {reason}\n{}",
            verdict.name(),
            because.unwrap_or_default()
        );
    };
    writeln!(out, "{target} is reached from {}:", printable(&way.start))?;
    for Step { script, line, action, times, .. } in steps {
        let times = if *times > 1 { format!(" ({times} times)") } else { String::new() };
        let place = format!("{script}:{line}");
        writeln!(out, "{}", printable(&format!("  {place:<14} {action}{times}")))?;
    }
    match way.route.0.len() - steps.iter().map(|step| step.times).sum::<usize>() {
        0 if steps.is_empty() => writeln!(out, "  just read on")?,
        0 => {}
        others => writeln!(out, "  (other rolls and battles may go any way; there are {others})")?,
    }
    writeln!(out, "To play it: {}\n", play_arguments(way))
}
