//! Games whose variables are entangled: three dating sims, an RPG, and one with a costly start.

use super::routes::{covers, solve};
use super::{Case, Check, fields, items, json_lines, same, text};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::BTreeSet;

pub(super) const CHECKS: &[Check] = &[
    ("hard/ has exactly the known unreachable messages, and nothing undecided", verdicts),
    ("hard/ has routes at most a tenth longer than the known ones", routes),
    ("a costly start leaves `yr1_00:26` its route of one decision", many_starts),
];

fn verdicts(case: &Case<'_>) -> Result<()> {
    for (name, known) in fields(&case.answers("hard.json")?)? {
        let game = case.data(&format!("hard/{name}"));
        let report: Value =
            serde_json::from_str(&case.commands.run("mitama", &[&"check", &game, &"--json"])?)?;
        let (findings, places) =
            (items(&report["findings"])?, items(&known["unreachable_messages"])?);
        let codes: BTreeSet<_> = findings.iter().map(|finding| finding["code"].as_str()).collect();
        same((name, codes), (name, [Some("unreachable")].into()))?;
        same((name, &report["summary"]["unreachable"]), (name, &places.len().into()))?;
        for place in places {
            let (script, line) = text(place)?.split_once(':').context("expected script:line")?;
            let line = line.parse()?;
            let finding = findings.iter().find(|finding| covers(finding, script, line));
            text(&finding.with_context(|| format!("{name}: {place} is not found"))?["because"])?;
        }
    }
    Ok(())
}

/// Each route is also played, apart from the solver.
fn routes(case: &Case<'_>) -> Result<()> {
    let decisions = |route: &Value| anyhow::Ok(text(route)?.split(',').count());
    for (name, known) in fields(&case.answers("hard.json")?)? {
        let (game, known) = (case.data(&format!("hard/{name}")), fields(&known["routes"])?);
        let targets = Vec::from_iter(known.keys().cloned());
        for (target, answer) in targets.iter().zip(solve(case, &game, &targets)?) {
            let (found, enough) = (decisions(&answer["route"])?, decisions(&known[target])?);
            ensure!(found * 10 <= enough * 11, "{name}: {target} takes {found}, not {enough}");
            let last_page = |route: &Value| {
                let played = case
                    .commands
                    .run("mitama", &[&"play", &game, &"--json", &"--route", &text(route)?])?;
                let page = json_lines(&played)?.into_iter().rfind(|event| event["event"] == "say");
                page.map(|page| page["id"].clone()).context("nothing is said")
            };
            same(last_page(&answer["route"])?, last_page(&known[target])?)?;
        }
    }
    Ok(())
}

fn many_starts(case: &Case<'_>) -> Result<()> {
    let answers = solve(case, &case.data("hard/many-starts"), &["yr1_00:26".into()])?;
    same(text(&answers[0]["route"])?, "1")
}
