//! `find` against known statements, and walkthroughs replayed by `play`.

use super::play::says;
use super::routes::known_unreachable;
use super::{Case, Check, fields, items, json_lines, same, text};
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(super) const CHECKS: &[Check] = &[
    ("find gives the known statements of mini/", find),
    ("walkthroughs of full/ show what they claim, its messages in at most 110 runs", full),
    ("walkthroughs of hard/ and tropical/ show what they claim", hard),
    ("everything in mini/, full/ and tropical/ reads and round-trips in a survey", survey),
];

fn json(case: &Case<'_>, command: &str, game: &Path, options: &[&str]) -> Result<String> {
    let output =
        case.commands.command("mitama", &[&command, &game, &"--json"]).args(options).output()?;
    ensure!(output.status.success(), "{command} {options:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

fn place(value: &Value) -> String {
    format!("{}:{}", value["script"].as_str().unwrap_or_default(), value["line"])
}

fn find(case: &Case<'_>) -> Result<()> {
    let mut expected = BTreeMap::<[String; 2], BTreeSet<String>>::new();
    for (file, statements) in fields(&case.answers("mini.json")?["statements"])? {
        for statement in items(statements)? {
            let here = format!("{}:{}", file.trim_end_matches(".txt"), statement["line"]);
            let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
            let mut note = |option: &str, name: &Value| {
                let name = name.as_str().map(|name| name.trim_start_matches('0').to_lowercase());
                let query = name.map(|name| [option.into(), name]);
                query.map(|query| expected.entry(query).or_default().insert(here.clone()));
            };
            let (arguments, pages) = (&statement["args"], list(&statement["pages"]));
            match statement["name"].as_str().filter(|_| statement["kind"] == "command") {
                Some("BMP" | "MUS" | "SEV") if !matches!(text(&arguments[0])?, "STOP" | "ALL") => {
                    note("--asset", &arguments[0])
                }
                Some("FLG" | "EQU" | "INC" | "DEC" | "RND" | "IFT") => {
                    note("--variable", &arguments[0])
                }
                Some("FCK" | "EQUF") => {
                    let flags = list(arguments).into_iter().filter(|word| {
                        word.as_str().is_some_and(|word| word.parse::<u32>().is_ok())
                    });
                    flags.for_each(|flag| note("--variable", &flag));
                }
                Some("BATTLE") => {
                    note("--variable", &"20".into());
                    list(arguments).iter().for_each(|name| note("--asset", name));
                }
                _ => {}
            }
            let cues = pages.iter().chain([statement]).flat_map(|page| list(&page["cues"]));
            cues.for_each(|cue| note("--asset", &cue));
            note("--speaker", &statement["speaker"]);
            let whole: String = pages.iter().filter_map(|page| page["text"].as_str()).collect();
            note("--", &Value::from(Some(whole.replace('\n', "")).filter(|text| !text.is_empty())));
        }
    }
    for ([option, name], places) in expected {
        let hits = json_lines(&json(case, "find", &case.data("mini"), &[&option, &name])?)?;
        let found: BTreeSet<String> = hits.iter().map(place).collect();
        // One message's text may be part of another's, and one speaker of a pair.
        let may_have_more = matches!(option.as_str(), "--" | "--speaker");
        ensure!(
            found == places || may_have_more && found.is_superset(&places),
            "{name}: {found:?}, not {places:?}"
        );
    }
    Ok(())
}

/// Replays both walkthroughs of a game. Gives the runs that its messages take, and those that are missed.
fn replay(case: &Case<'_>, game: &Path) -> Result<(usize, BTreeSet<String>)> {
    let read = |command, options| {
        anyhow::Ok(serde_json::from_str::<Value>(&json(case, command, game, options)?)?)
    };
    let report = read("check", &[])?;
    let mut endings = BTreeSet::new();
    for run in items(&read("walkthrough", &[])?["runs"])? {
        let played = json(
            case,
            "play",
            game,
            &["--start", text(&run["start"])?, "--route", text(&run["route"])?],
        )?;
        let end = json_lines(&played)?.pop().context("no events")?;
        same(text(&end["reason"])?, "ending")?;
        endings.insert(place(&end));
    }
    same(endings, items(&report["endings"])?.iter().map(place).collect())?;

    let guide = read("walkthrough", &["--cover", "messages"])?;
    let mut seen = BTreeSet::new();
    for run in items(&guide["runs"])? {
        let before = seen.len();
        seen.extend(says(case, game, run)?.iter().map(place));
        same(&run["shows"], &(seen.len() - before).into())?;
    }
    same(&report["summary"]["reached"], &seen.len().into())?;
    Ok((items(&guide["runs"])?.len(), items(&guide["missed"])?.iter().map(place).collect()))
}

fn full(case: &Case<'_>) -> Result<()> {
    let (runs, missed) = replay(case, &case.data("full"))?;
    ensure!(runs <= 110, "it takes {runs} runs");
    same(missed, known_unreachable(case)?)
}

fn hard(case: &Case<'_>) -> Result<()> {
    for (name, known) in fields(&case.answers("hard.json")?)? {
        let known =
            items(&known["unreachable_messages"])?.iter().map(|place| Ok(text(place)?.into()));
        same(replay(case, &case.data(&format!("hard/{name}")))?.1, known.collect::<Result<_>>()?)?;
    }
    same(replay(case, &case.data("tropical"))?.1, ["never:3".into()].into())
}

fn survey(case: &Case<'_>) -> Result<()> {
    for game in ["mini", "full", "tropical"] {
        let survey: Value = serde_json::from_str(&json(case, "survey", &case.data(game), &[])?)?;
        for tally in
            fields(&survey["archives"])?.values().chain([&survey["scripts"], &survey["sounds"]])
        {
            same(&tally["round_trip"], &tally["count"])?;
        }
    }
    Ok(())
}
