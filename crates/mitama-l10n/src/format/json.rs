use crate::Problem;
use crate::record::{Record, Row, line_of};
use crate::speakers::JOINER;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

/// Keys under which people and their tools put a translation, in any letter case.
const LIKE_MESSAGE: [&str; 6] = ["message", "translation", "translated", "target", "dst", "tl"];

#[derive(Serialize)]
struct Exported<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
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
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

pub(super) fn write<'a>(rows: &'a [Row<'_>]) -> String {
    let export = |Row { entry, text, name }: &'a Row<'_>| Exported {
        name: name.as_deref().or(entry.speaker.as_deref()),
        message: text.unwrap_or(&entry.text),
        id: &entry.id,
        position: entry.position(),
    };
    serde_json::to_string_pretty(&rows.iter().map(export).collect::<Vec<_>>())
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
            "not-read",
            label,
            "skipped: it is not named after a script, and is no array of entries",
        ));
        return Ok(Vec::new());
    }
    let entries: Vec<Imported> = serde_json::from_str(json)
        .map_err(|error| format!("expected a JSON array of entries: {error}"))?;
    problems.extend(disorder(label, &entries));
    problems.extend(other_key(label, &entries));
    let record = |(entry, number): (Imported, usize)| {
        let place = format!("{label}: entry {number}");
        if entry.message == "" {
            problems.push(Problem::warning(
                "empty",
                &place,
                "`message` is empty, so the game will show nothing",
            ));
        }
        let mut text = |key: &str, value: Value| match value {
            Value::String(text) => Some(text),
            Value::Null if key != "message" => None,
            _ => {
                problems.push(Problem::error(
                    "malformed",
                    &place,
                    format!("`{key}` must be text in double quotes"),
                ));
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
            texts: Vec::from_iter(text("message", entry.message)),
            line: entry.position.as_str().and_then(line_of),
            place,
            ..Record::default()
        }
    };
    Ok(entries.into_iter().zip(1..).map(record).collect())
}

fn other_key(label: &str, entries: &[Imported]) -> Option<Problem> {
    let mut keys = entries.iter().flat_map(|entry| entry.others.keys());
    let key = keys.find(|key| LIKE_MESSAGE.contains(&key.to_lowercase().as_str()))?;
    let message = format!("the key `{key}` is not read: a translation goes in `message`");
    Some(Problem::warning("not-read", label, message))
}

/// Entries without ids match by their order, which their positions may show to be wrong.
fn disorder(label: &str, entries: &[Imported]) -> Option<Problem> {
    let line = |entry: &Imported| line_of(entry.position.as_str()?);
    let is_backwards = |pair: &[Imported]| {
        pair.iter().any(|entry| entry.id.is_null())
            && line(&pair[0]).zip(line(&pair[1])).is_some_and(|(first, second)| first > second)
    };
    let number = entries.windows(2).position(is_backwards)? + 2;
    let message =
        "entries without ids match by their order, but this one's `position` is out of order";
    Some(Problem::error("out-of-step", format!("{label}: entry {number}"), message))
}
