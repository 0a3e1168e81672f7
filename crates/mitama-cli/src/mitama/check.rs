use super::project::{AnalysisOptions, play_arguments};
use super::translation::report;
use crate::console::{self, Console, count, printable};
use crate::excerpt::Excerpt;
use anyhow::Result;
use mitama_project::Code;
use mitama_project::{Finding, Lost, Project, Report};
use serde::Serialize;
use std::collections::HashMap;
use std::io::{self, Write};

/// Find broken references, traps and lines that no player can reach
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama check game/
  mitama check game/ --mod my-mod/
  mitama check text.arc --start yr1_00 --json")]
pub(super) struct Check {
    #[command(flatten)]
    analysis: AnalysisOptions,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Check {
    pub fn run(self, console: &Console) -> Result<()> {
        let is_of_mod = self.analysis.team.translation.is_some();
        let project = self.analysis.open(console)?;
        for damage in project.damaged_archives()? {
            console.warn(damage);
        }
        console.errors(project.asset_errors());
        if !is_of_mod {
            let report = project.check()?;
            return tell(console, self.json.then_some(&report), &project, &report, &[]);
        }
        report(console, &Vec::from_iter(project.doubts_about_mod().cloned()));
        if !project.is_mod() {
            console.note("no script of this folder differs from the game's");
        }
        let checked = project.check_mod()?;
        tell(console, self.json.then_some(&checked), &project, &checked.report, &checked.lost)
    }
}

fn tell(
    console: &Console,
    json: Option<&impl Serialize>,
    project: &Project,
    report: &Report,
    lost: &[Lost],
) -> Result<()> {
    if report.errors() > 0 {
        console.fail();
    }
    if let Some(json) = json {
        return console::print_json(json);
    }
    let mut out = console::styled_output();
    print_findings(&mut out, project, &report.findings)?;
    print_lost(&mut out, lost)?;
    print_summary(&mut out, report)?;
    Ok(out.flush()?)
}

/// The endings come last, where they are seen.
fn print_lost(out: &mut impl Write, lost: &[Lost]) -> io::Result<()> {
    let (endings, messages): (Vec<_>, Vec<_>) = lost.iter().partition(|one| one.kind == "ending");
    let runs = messages.chunk_by(|a, b| (&a.script, &a.because) == (&b.script, &b.because));
    for run in runs.chain(endings.chunks(1)) {
        let (Lost { script, line, kind, because, .. }, last) = (run[0], run[run.len() - 1].line);
        let place = if last > *line {
            format!("{script}:{line}-{last}")
        } else {
            format!("{script}:{line}")
        };
        let words = format!(
            "lost: {} at {place} of the original\n  why: {because}",
            count(run.len(), kind)
        );
        writeln!(out, "{}", printable(&words))?;
    }
    if !lost.is_empty() {
        writeln!(
            out,
            "{} and {} of the original can no longer be reached\n",
            count(endings.len(), "ending"),
            count(messages.len(), "message")
        )?;
    }
    Ok(())
}

fn print_findings(out: &mut impl Write, project: &Project, findings: &[Finding]) -> io::Result<()> {
    let mut followers = HashMap::<usize, Vec<&Finding>>::new();
    let mut heads = Vec::new();
    for (index, finding) in findings.iter().enumerate() {
        match finding.follows_from {
            Some(head) => followers.entry(head).or_default().push(finding),
            None => heads.push((index, finding)),
        }
    }
    for findings in heads.chunk_by(|a, b| a.1.script == b.1.script) {
        let lines = project.lines(&findings[0].1.script);
        for (index, finding) in findings {
            let because = finding.because.as_ref().map(|because| format!("why: {because}"));
            let effort = (finding.code == Code::Undecided)
                .then(|| "a larger `--effort` may settle it".into());
            let followers = same_cause(followers.get(index).map_or(&[], Vec::as_slice));
            let extent = finding.end_line.filter(|&end| end > finding.line);
            let extent = extent.map(|end| format!("this runs to line {end}"));
            let way =
                finding.way.as_ref().map(|way| format!("to get here: {}", play_arguments(way)));
            let text = lines.get(finding.line as usize - 1).map_or("", String::as_str);
            let excerpt = Excerpt {
                severity: finding.severity,
                code: finding.code,
                message: &finding.message,
                path: &finding.script,
                line: finding.line as usize,
                text,
                span: 0..text.len(),
                help: [extent, because, effort, way]
                    .into_iter()
                    .flatten()
                    .chain(followers)
                    .collect(),
            };
            writeln!(out, "{}", excerpt.render())?;
        }
    }
    Ok(())
}

/// Lists the findings that fall with another, a few to a line.
fn same_cause(findings: &[&Finding]) -> Vec<String> {
    let span = |finding: &Finding| match finding.end_line.filter(|&end| end > finding.line) {
        Some(end) => format!("{}:{}-{end}", finding.script, finding.line),
        None => format!("{}:{}", finding.script, finding.line),
    };
    let spans: Vec<String> = findings.iter().copied().map(span).collect();
    spans.chunks(4).map(|row| format!("for the same reason: {}", row.join(", "))).collect()
}

fn print_summary(out: &mut impl Write, report: &Report) -> io::Result<()> {
    for note in &report.notes {
        writeln!(out, "note: {}", printable(note))?;
    }
    let summary = report.summary;
    let scripts = count(summary.scripts, "script");
    writeln!(
        out,
        "{scripts}, {}, {}",
        count(summary.messages, "message"),
        count(summary.endings, "ending")
    )?;
    // Rounded down, so that only full coverage reads as 100%.
    let coverage =
        (summary.reached * 1000).checked_div(summary.messages).unwrap_or(1000) as f64 / 10.0;
    writeln!(
        out,
        "coverage {coverage:.1}%: {} reached, {} unreachable, {} undecided",
        summary.reached, summary.unreachable, summary.undecided
    )?;
    let warnings = report.findings.len() - report.errors();
    writeln!(out, "{}, {}", count(report.errors(), "error"), count(warnings, "warning"))
}
