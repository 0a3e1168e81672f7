use super::play::says;
use super::{Case, Check, items, json_lines, read, same, text, tree};
use anyhow::{Context, Result, ensure};
use mitama_script::{Script, StatementKind};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

pub(super) const CHECKS: &[Check] = &[
    ("faulty/ has exactly the planted faults", faulty),
    ("mini/ has its one unreachable message", mini),
    ("full/ has exactly the known unreachable messages", full),
    ("full/ has a route to the last message of every script", last_messages),
    ("`never` is unreachable, and `finale` takes three play-throughs", tropical),
];

fn findings(case: &Case<'_>, game: &Path, status: i32) -> Result<Vec<Value>> {
    let report: Value = serde_json::from_slice(
        &case.commands.expect(status, "mitama", &[&"check", &game, &"--json"])?.stdout,
    )?;
    Ok(items(&report["findings"])?.to_vec())
}

pub(super) fn covers(finding: &Value, script: &str, line: u64) -> bool {
    let (first, last) = (finding["line"].as_u64(), finding["end_line"].as_u64());
    finding["script"] == script && first <= Some(line) && Some(line) <= last.or(first)
}

/// Each script's name, and the lines of its messages.
fn messages(case: &Case<'_>, game: &Path) -> Result<Vec<(String, Vec<u64>)>> {
    let folder = tempfile::tempdir()?;
    case.commands.run("arc-extract", &[&game.join("text.arc"), &folder.path()])?;
    let lines = |file: std::path::PathBuf| {
        let script = Script::parse(read(folder.path().join(&file))?);
        let messages = script
            .statements()
            .iter()
            .filter(|statement| matches!(statement.kind, StatementKind::Message(_)));
        Ok((
            file.with_extension("").display().to_string(),
            messages.map(|message| message.line.into()).collect(),
        ))
    };
    tree(folder.path())?.into_iter().map(lines).collect()
}

/// The messages that `check` calls unreachable. It must find nothing else.
pub(super) fn unreachable_messages(case: &Case<'_>, game: &Path) -> Result<BTreeSet<String>> {
    let (findings, mut found) = (findings(case, game, 0)?, BTreeSet::new());
    findings.iter().try_for_each(|finding| same(text(&finding["code"])?, "unreachable"))?;
    for (script, lines) in messages(case, game)? {
        let own: Vec<&Value> =
            findings.iter().filter(|finding| finding["script"] == *script).collect();
        found.extend(
            lines
                .into_iter()
                .filter(|&line| own.iter().any(|finding| covers(finding, &script, line)))
                .map(|line| format!("{script}:{line}")),
        );
    }
    Ok(found)
}

pub(super) fn known_unreachable(case: &Case<'_>) -> Result<BTreeSet<String>> {
    items(&case.answers("full.json")?["unreachable_messages"])?
        .iter()
        .map(|place| Ok(text(place)?.into()))
        .collect()
}

fn faulty(case: &Case<'_>) -> Result<()> {
    let (game, planted) = (case.data("faulty"), case.answers("faulty.json")?);
    let findings = findings(case, &game, 1)?;
    same(findings.len(), items(&planted)?.len())?;
    for fault in items(&planted)? {
        let (script, line) = (text(&fault["script"])?, fault["line"].as_u64().context("no line")?);
        let finding = findings
            .iter()
            .find(|finding| finding["code"] == fault["code"] && covers(finding, script, line))
            .with_context(|| format!("{fault} is not found"))?;
        if matches!(text(&fault["code"])?, "undefined-label" | "missing-script" | "trap") {
            let played = case.commands.expect(
                1,
                "mitama",
                &[
                    &"play",
                    &game,
                    &"--json",
                    &"--max-steps=1000",
                    &"--start",
                    &text(&finding["start"])?,
                    &"--route",
                    &text(&finding["route"])?,
                ],
            )?;
            let end = json_lines(str::from_utf8(&played.stdout)?)?.pop().context("no events")?;
            ensure!(
                covers(finding, text(&end["script"])?, end["line"].as_u64().unwrap_or(0)),
                "the route to {fault} ends at {end}"
            );
        }
    }
    Ok(())
}

fn mini(case: &Case<'_>) -> Result<()> {
    let place = |pair: &Value| Ok(format!("{}:{}", text(&pair[0])?, pair[1]));
    same(
        unreachable_messages(case, &case.data("mini"))?,
        items(&case.answers("mini.json")?["unreachable_messages"])?
            .iter()
            .map(place)
            .collect::<Result<_>>()?,
    )
}

fn full(case: &Case<'_>) -> Result<()> {
    same(unreachable_messages(case, &case.data("full"))?, known_unreachable(case)?)
}

pub(super) fn solve(case: &Case<'_>, game: &Path, targets: &[String]) -> Result<Vec<Value>> {
    let output =
        case.commands.command("mitama", &[&"solve", &game, &"--json"]).args(targets).output()?;
    let answers = json_lines(str::from_utf8(&output.stdout)?)?;
    same((output.status.code(), answers.len()), (Some(0), targets.len())).map(|()| answers)
}

/// The endings are among these. The longest routes are also played, apart from the solver.
fn last_messages(case: &Case<'_>) -> Result<()> {
    let (game, unreachable) = (case.data("full"), known_unreachable(case)?);
    let targets: Vec<String> = messages(case, &game)?
        .into_iter()
        .filter_map(|(script, lines)| Some(format!("{script}:{}", lines.last()?)))
        .collect();
    let mut answers = solve(case, &game, &targets)?;
    for (target, answer) in targets.iter().zip(&answers) {
        same(
            (target, text(&answer["verdict"])?),
            (target, if unreachable.contains(target) { "unreachable" } else { "reached" }),
        )?;
    }
    answers.sort_by_key(|answer| answer["route"].as_str().map(str::len));
    for answer in answers.iter().rev().take(24) {
        let is_target = |page: &Value| {
            answer["target"]
                == format!("{}:{}", page["script"].as_str().unwrap_or_default(), page["line"])
        };
        ensure!(
            says(case, &game, answer)?.iter().any(is_target),
            "the route to {} misses it",
            answer["target"]
        );
    }
    Ok(())
}

fn tropical(case: &Case<'_>) -> Result<()> {
    let game = case.data("tropical/Scenario.dat");
    let answers = solve(case, &game, &["never:3".into(), "finale:3".into()])?;
    same(text(&answers[0]["verdict"])?, "unreachable")?;
    same(text(&answers[1]["route"])?.matches("new").count(), 2)?;
    same(
        says(case, &game, &answers[1])?.last().map(|page| &page["script"]),
        Some(&json!("finale")),
    )?;
    same(findings(case, &game, 0)?.iter().filter(|finding| covers(finding, "never", 3)).count(), 1)
}
