use super::{Case, Check, items, json_lines, pixels, same, text, tree};
use anyhow::{Result, ensure};
use serde_json::{Value, json};
use std::path::Path;

pub(super) const CHECKS: &[Check] = &[
    ("mini/ says the known text along each route", mini_text),
    ("mini/ shows the known pixels", mini_frames),
    ("three play-throughs reach the finale", finale),
];

/// The pages along a route.
pub(super) fn says(case: &Case<'_>, game: &Path, run: &Value) -> Result<Vec<Value>> {
    let output = case.commands.run(
        "mitama",
        &[
            &"play",
            &game,
            &"--json",
            &"--start",
            &text(&run["start"])?,
            &"--route",
            &text(&run["route"])?,
        ],
    )?;
    let events = json_lines(&output)?;
    ensure!(
        events.last().is_some_and(|last| last["event"] == "end"),
        "the last event is not `end`"
    );
    let page = |event: &Value| {
        json!({
            "script": event["script"],
            "line": event["line"],
            "speaker": event["speaker"],
            "text": event["text"],
        })
    };
    Ok(events.iter().filter(|event| event["event"] == "say").map(page).collect())
}

fn mini_text(case: &Case<'_>) -> Result<()> {
    items(&case.answers("mini.json")?["says"])?.iter().try_for_each(|run| {
        same(says(case, &case.data("mini"), run)?.as_slice(), items(&run["says"])?)
    })
}

fn mini_frames(case: &Case<'_>) -> Result<()> {
    let (answers, frames, expected) =
        (case.answers("mini.json")?, case.scratch("frames"), case.data("mini-frames"));
    case.commands.run(
        "mitama",
        &[
            &"play",
            &case.data("mini"),
            &"--route",
            &text(&answers["says"][0]["route"])?,
            &"--frames",
            &frames,
        ],
    )?;
    same(tree(&frames)?, tree(&expected)?)?;
    for frame in tree(&frames)? {
        ensure!(
            pixels(frames.join(&frame))? == pixels(expected.join(&frame))?,
            "{} differs",
            frame.display()
        );
    }
    Ok(())
}

fn finale(case: &Case<'_>) -> Result<()> {
    let pages = says(
        case,
        &case.data("tropical/Scenario.dat"),
        &json!({"start": "start", "route": "1,new,2,new,1"}),
    )?;
    let scenes = pages.iter().map(|page| text(&page["script"])).collect::<Result<Vec<_>>>()?;
    same(scenes.join(" ").as_str(), "start bell nagi_end start dusk start bell finale")?;
    same(&pages[0]["text"], &json!("今日は港へ行く？"))
}
