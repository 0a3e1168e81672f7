use super::game::{self, AnalysisOptions, GameOptions};
use crate::console::{self, Console, count};
use crate::excerpt::Excerpt;
use anyhow::Result;
use mitama_game::{Content, Game};
use mitama_routes::{AssetNames, Finding, MAX_ROUTES, Report};
use mitama_vm::{AssetKind, Op, Program};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::io::{self, Write};
use tssystem::scenario::{Instruction, Scenario};

/// Find broken references, traps and lines that no player can reach
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama check game/
  mitama check text.arc --start yr1_00 --json")]
pub(super) struct Check {
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    analysis: AnalysisOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, console: &Console) -> Result<()> {
        let game = self.game.open()?;
        let (program, mut notes) = (game.program(), Vec::new());
        let assets = asset_names(console, &game, &program, &mut notes)?;
        let report = mitama_routes::check(&mut self.analysis.analyse(&game, &program)?, &assets);
        if report.findings.iter().any(|finding| matches!(finding.code, "unreachable" | "trap")) {
            notes.extend(game::caveat(&program));
        }
        if !report.traps_checked {
            notes.push("the budget did not suffice to look for traps; try `--effort 10`".into());
        }
        if report.routes_limited {
            notes.push(format!(
                "only {MAX_ROUTES} findings of a code get a route, and no more traps or faults \
                 are listed; `mitama solve` finds the way to any line"
            ));
        }
        if report.findings.iter().any(|finding| finding.is_error) {
            console.fail();
        }
        if self.json {
            return console::print_json(&to_json(&program, &report, &notes));
        }
        let mut out = console::styled_output();
        print_findings(&mut out, &game, &program, &report)?;
        notes.iter().try_for_each(|note| writeln!(out, "note: {}", console::printable(note)))?;
        print_summary(&mut out, &report)?;
        Ok(out.flush()?)
    }
}

fn asset_names(
    console: &Console,
    game: &Game,
    program: &Program,
    notes: &mut Vec<String>,
) -> Result<AssetNames> {
    let used: BTreeSet<AssetKind> =
        program.ops().iter().filter_map(Op::asset).map(|(kind, _)| kind).collect();
    let Some(assets) = game::assets(console, game)? else {
        notes.extend(
            (!used.is_empty()).then(|| {
                "assets are not checked: nobody knows how Tropical Kiss finds them".into()
            }),
        );
        return Ok(AssetNames::new());
    };
    let absence = |&kind: &AssetKind| {
        Some(format!("{kind} (no {})", assets.absent_archives(kind)?.join(" or ")))
    };
    let skipped: Vec<String> = used.iter().filter_map(absence).collect();
    notes.extend((!skipped.is_empty()).then(|| {
        format!(
            "these references are not checked, as their archives are absent: {}",
            skipped.join("; ")
        )
    }));
    Ok(used
        .into_iter()
        .filter(|&kind| assets.absent_archives(kind).is_none())
        .map(|kind| (kind, assets.names(kind)))
        .collect())
}

fn to_json(program: &Program, report: &Report, notes: &[String]) -> Value {
    let name = |script: usize| program.scripts()[script].name.as_str();
    let finding = |finding: &Finding| {
        let severity = if finding.is_error { "error" } else { "warning" };
        let mut value = json!({
            "code": finding.code,
            "severity": severity,
            "script": name(finding.script),
            "line": finding.line,
            "message": finding.message,
        });
        if let Some(end_line) = finding.end_line {
            value["end_line"] = end_line.into();
        }
        if let Some(suggestion) = &finding.suggestion {
            value["suggestion"] = suggestion.as_str().into();
        }
        if let Some(walkthrough) = &finding.walkthrough {
            value["start"] = name(walkthrough.start).into();
            value["route"] = walkthrough.route().to_string().into();
        }
        value
    };
    let summary = report.summary;
    json!({
        "findings": report.findings.iter().map(finding).collect::<Vec<_>>(),
        "notes": notes,
        "summary": {
            "scripts": summary.scripts,
            "messages": summary.reached + summary.unreachable + summary.undecided,
            "reached": summary.reached,
            "unreachable": summary.unreachable,
            "undecided": summary.undecided,
            "endings": summary.endings,
        },
    })
}

fn print_findings(
    out: &mut impl Write,
    game: &Game,
    program: &Program,
    report: &Report,
) -> io::Result<()> {
    let scenes = if let Content::Scenario(scenario, _) = game.content() {
        scenario.scenes()
    } else {
        Vec::new()
    };
    for findings in report.findings.chunk_by(|a, b| a.script == b.script) {
        let script = findings[0].script;
        let lines: Vec<String> = match game.content() {
            Content::Scripts(files) => {
                files[script].script.text().lines().map(Into::into).collect()
            }
            Content::Scenario(scenario, _) => scenes[script]
                .instructions
                .clone()
                .map(|index| instruction_line(scenario, index))
                .collect(),
        };
        for Finding { code, is_error, line, end_line, message, walkthrough, .. } in findings {
            let extent =
                end_line.filter(|end| end > line).map(|end| format!("this runs to line {end}"));
            let way = walkthrough
                .as_ref()
                .map(|way| format!("to get here: {}", super::solve::play_arguments(program, way)));
            let (path, line, help) = (
                &program.scripts()[script].name,
                *line as usize,
                extent.into_iter().chain(way).collect(),
            );
            let text = lines.get(line - 1).map_or("", String::as_str);
            writeln!(
                out,
                "{}",
                Excerpt {
                    is_error: *is_error,
                    code,
                    message,
                    path,
                    line,
                    text,
                    span: 0..text.len(),
                    help
                }
                .render()
            )?;
        }
    }
    Ok(())
}

fn instruction_line(scenario: &Scenario, index: usize) -> String {
    let describe = |instruction: Instruction<'_>| match instruction
        .opcode
        .takes_formula()
        .then(|| instruction.formula())
    {
        Some(Ok(formula)) => format!("{} \"{formula}\"", instruction.opcode),
        _ if instruction.argument.is_empty() => instruction.opcode.to_string(),
        _ => format!("{} {:?}", instruction.opcode, instruction.text()),
    };
    scenario.instruction(index).map(describe).unwrap_or_default()
}

fn print_summary(
    out: &mut impl Write,
    Report { findings, summary, .. }: &Report,
) -> io::Result<()> {
    let (messages, errors) = (
        summary.reached + summary.unreachable + summary.undecided,
        findings.iter().filter(|finding| finding.is_error).count(),
    );
    // Rounded down, so that only full coverage reads as 100%.
    let coverage = (summary.reached * 1000).checked_div(messages).unwrap_or(1000) as f64 / 10.0;
    writeln!(
        out,
        "{}, {}, {}",
        count(summary.scripts, "script"),
        count(messages, "message"),
        count(summary.endings, "ending")
    )?;
    writeln!(
        out,
        "coverage {coverage:.1}%: {} reached, {} unreachable, {} undecided",
        summary.reached, summary.unreachable, summary.undecided
    )?;
    writeln!(out, "{}, {}", count(errors, "error"), count(findings.len() - errors, "warning"))
}
