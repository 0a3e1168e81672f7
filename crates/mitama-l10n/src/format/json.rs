use super::Record;
use crate::translation::JOINER;
use crate::{Problem, Translation};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::ops::Range;

#[derive(Serialize)]
struct Exported<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    message: &'a str,
    id: &'a str,
    position: String,
}

/// Loosely typed, so that one odd entry does not hide the problems of the others.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an entry, such as {\"message\": \"…\"}")]
struct Imported {
    name: Value,
    names: Value,
    message: Value,
    id: Value,
    position: Value,
}

pub(super) fn write(translation: &Translation<'_>, entries: Range<usize>) -> String {
    let export = |index: usize| {
        let entry = &translation.catalog.entries[index];
        Exported {
            name: translation.name(index).map(|name| name.text).or_else(|| entry.speaker.clone()),
            message: translation.text(index).map_or(&entry.text, |written| &written.text),
            id: &entry.id,
            position: entry.position(),
        }
    };
    serde_json::to_string_pretty(&entries.map(export).collect::<Vec<_>>())
        .expect("every key is a string")
        + "\n"
}

pub(super) fn read(
    label: &str,
    json: &str,
    names_a_script: bool,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Record>, String> {
    if !names_a_script && json.trim_start().starts_with('{') {
        problems.push(Problem::warning(
            label,
            "skipped: it is not named after a script, and is no array of entries",
        ));
        return Ok(Vec::new());
    }
    let entries: Vec<Imported> = serde_json::from_str(json)
        .map_err(|error| format!("expected a JSON array of entries: {error}"))?;
    problems.extend(disorder(label, &entries));
    let record = |(entry, number): (Imported, usize)| {
        let place = format!("{label}: entry {number}");
        if entry.message == "" {
            problems.push(Problem::warning(
                &place,
                "`message` is empty, so the game will show nothing",
            ));
        }
        let mut text = |key: &str, value: Value| match value {
            Value::String(text) => Some(text),
            Value::Null if key != "message" => None,
            _ => {
                problems
                    .push(Problem::error(&place, format!("`{key}` must be text in double quotes")));
                None
            }
        };
        let joint = match entry.names {
            Value::Array(names) => Some(
                names
                    .into_iter()
                    .filter_map(|name| text("names", name))
                    .collect::<Vec<_>>()
                    .join(JOINER),
            ),
            other => text("names", other),
        };
        let id = text("id", entry.id).map(|id| id.trim().to_owned()).filter(|id| !id.is_empty());
        Record {
            id,
            name: joint.or(text("name", entry.name)),
            text: text("message", entry.message),
            place,
            ..Record::default()
        }
    };
    Ok(entries.into_iter().zip(1..).map(record).collect())
}

/// Entries without ids match by their order, which their positions may show to be wrong.
fn disorder(label: &str, entries: &[Imported]) -> Option<Problem> {
    let line = |entry: &Imported| entry.position.as_str()?.rsplit_once(':')?.1.parse::<u32>().ok();
    let is_backwards = |pair: &[Imported]| {
        pair.iter().any(|entry| entry.id.is_null())
            && line(&pair[0]).zip(line(&pair[1])).is_some_and(|(first, second)| first > second)
    };
    let number = entries.windows(2).position(is_backwards)? + 2;
    let message =
        "entries without ids match by their order, but this one's `position` is out of order";
    Some(Problem::error(format!("{label}: entry {number}"), message))
}
