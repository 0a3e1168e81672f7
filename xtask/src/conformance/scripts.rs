use super::{Case, Check, fields, items, read, same, same_file, tree};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::path::Path;

pub(super) const CHECKS: &[Check] = &[
    ("mini/ parses to the known statements", mini),
    ("full/ parses without a diagnostic", full),
    ("scenarios list as ts-system-tools lists them", listings),
    ("exact listings assemble to the same bytes", exact),
    ("the listing of ts-system-tools assembles to the same tables", foreign_listing),
    ("global.sav reads and edits", save),
];

const SCENARIOS: [&str; 2] = ["tropical/Scenario.dat", "tropical/zero-ids/Scenario.dat"];

fn dump(case: &Case<'_>, file: &Path) -> Result<Value> {
    Ok(serde_json::from_str(&case.commands.run("scrdump", &[&"--json", &file])?)?)
}

fn mini(case: &Case<'_>) -> Result<()> {
    let folder = case.extract("mini/text.arc", "text")?;
    for (name, expected) in fields(&case.answers("mini.json")?["statements"])? {
        let mut statements = items(&dump(case, &folder.join(name))?["statements"])?.to_vec();
        statements.retain(|statement| statement["kind"] != "comment");
        same(statements.as_slice(), items(expected)?)?;
    }
    Ok(())
}

fn full(case: &Case<'_>) -> Result<()> {
    let (folder, answers) = (case.extract("full/text.arc", "text")?, case.answers("full.json")?);
    let (files, mut messages) = (tree(&folder)?, 0);
    for file in &files {
        let script = dump(case, &folder.join(file))?;
        same(&script["diagnostics"], &json!([]))?;
        messages += items(&script["statements"])?
            .iter()
            .filter(|statement| statement["kind"] == "message")
            .count();
    }
    same(json!([files.len(), messages]), json!([answers["scripts"], answers["messages"]]))
}

fn listings(case: &Case<'_>) -> Result<()> {
    let instructions = |listing: &str| -> Vec<String> {
        listing
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with('('))
            .map(Into::into)
            .collect()
    };
    let expected = instructions(str::from_utf8(&read(case.data("tropical/Scenario.tsa"))?)?);
    SCENARIOS.iter().try_for_each(|file| {
        same(&instructions(&case.commands.run("scrdump", &[&case.data(file)])?), &expected)
    })
}

fn exact(case: &Case<'_>) -> Result<()> {
    let (listing, rebuilt) = (case.scratch("exact.tsa"), case.scratch("Scenario.dat"));
    for file in SCENARIOS {
        std::fs::write(&listing, case.commands.run("scrdump", &[&"--exact", &case.data(file)])?)?;
        case.commands.run("scrasm", &[&listing, &"-o", &rebuilt])?;
        same_file(&rebuilt, case.data(file))?;
    }
    Ok(())
}

fn foreign_listing(case: &Case<'_>) -> Result<()> {
    let (built, original) = (case.scratch("Scenario.dat"), case.data(SCENARIOS[0]));
    case.commands.run("scrasm", &[&case.data("tropical/Scenario.tsa"), &"-o", &built])?;
    same(dump(case, &built)?, dump(case, &original)?)?;
    let types = |file: &Path| case.commands.run("scrdump", &[&"--tokens", &file]);
    same(types(&built)?, types(&original)?)
}

fn save(case: &Case<'_>) -> Result<()> {
    let (original, copy) = (read(case.data("tropical/global.sav"))?, case.scratch("global.sav"));
    std::fs::write(&copy, &original)?;
    same(
        dump(case, &copy)?,
        json!({"variables": {"g_nagi_clear": 1, "g_solo_clear": 0, "g_score": -7}}),
    )?;
    case.commands.run("mitama", &[&"sav", &copy, &"g_score=-7", &"g_new=2"])?;
    ensure!(
        read(copy)? == [b"\x04\0\0\0", &original[4..], b"\x05\0\0\0g_new\x02\0\0\0"].concat(),
        "the edit changed other bytes"
    );
    Ok(())
}
