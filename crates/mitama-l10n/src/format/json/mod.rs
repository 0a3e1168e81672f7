//! An array of entries for each script.

mod edit;

pub(super) use edit::edit;

use super::apart_from;
use crate::Problem;
use crate::record::{Record, Row, line_of};
use crate::speakers::JOINER;
use crate::work::{COLUMNS, Work, column_named};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use std::borrow::Cow;
use std::collections::BTreeMap;

const KEYS: [&str; 13] = [
    "name",
    "names",
    "message",
    "id",
    "position",
    "original",
    "reached_by",
    "fuzzy",
    "old_original",
    "notes",
    "column",
    "drafts",
    "aside",
];

/// Keys under which people and their tools put a translation, in any letter case.
const LIKE_MESSAGE: [&str; 6] = ["message", "translation", "translated", "target", "dst", "tl"];

#[derive(Serialize)]
struct Exported<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    message: &'a str,
    id: &'a str,
    position: String,
    original: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    reached_by: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    fuzzy: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_original: Option<&'a str>,
    #[serde(skip_serializing_if = "String::is_empty")]
    notes: String,
    /// The column that `message` is, if that is not the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<&'a str>,
    /// The columns before it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    drafts: BTreeMap<&'a str, &'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    aside: bool,
    #[serde(flatten, serialize_with = "as_map")]
    others: Vec<(Cow<'a, str>, &'a Value)>,
}

fn as_map<S: serde::Serializer>(
    pairs: &[(Cow<'_, str>, &Value)],
    out: S,
) -> Result<S::Ok, S::Error> {
    out.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

impl<'a> Exported<'a> {
    fn of(Row { entry, work, name, reached_by, is_aside, .. }: &'a Row<'_>) -> Self {
        // Keys are told apart by their case, so only an exact one is in the way.
        let other = |(key, value): (&'a String, _)| {
            (apart_from(key, KEYS.into_iter().filter(|own| own == key)), value)
        };
        Self {
            name: name.as_deref().or(entry.speaker.as_deref()),
            message: work.text().unwrap_or(&entry.text),
            id: &entry.id,
            position: entry.position(),
            original: &entry.text,
            reached_by: *reached_by,
            fuzzy: work.is_fuzzy,
            old_original: work.old_source.as_deref(),
            notes: work.notes.join("\n"),
            column: work.last_column().filter(|&last| last > 0).map(|last| COLUMNS[last]),
            drafts: work.earlier().collect(),
            aside: *is_aside,
            others: work.extras.iter().map(other).collect(),
        }
    }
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
    original: Value,
    #[serde(flatten)]
    others: Map<String, Value>,
}

pub(super) fn write(rows: &[Row<'_>]) -> String {
    serde_json::to_string_pretty(&Vec::from_iter(rows.iter().map(Exported::of)))
        .expect("every key is a string")
        + "\n"
}

/// Takes our keys out of an entry's others. One that has a value of the wrong sort is not ours.
fn work(message: Option<String>, mut others: Map<String, Value>) -> (Work, bool) {
    fn take<T: for<'de> Deserialize<'de>>(others: &mut Map<String, Value>, key: &str) -> Option<T> {
        let value = T::deserialize(others.get(key)?).ok()?;
        others.shift_remove(key);
        Some(value)
    }
    let mut work = Work::default();
    let column = others.get("column").and_then(Value::as_str).and_then(column_named);
    if let Some(column) = column {
        others.shift_remove("column");
        for (name, text) in
            take::<BTreeMap<String, String>>(&mut others, "drafts").unwrap_or_default()
        {
            match column_named(&name).filter(|&earlier| earlier < column) {
                Some(earlier) => work.columns[earlier] = Some(text),
                None => work.note(&format!("{name}: {text}")),
            }
        }
    }
    work.columns[column.unwrap_or(0)] = message;
    work.is_fuzzy = take(&mut others, "fuzzy").unwrap_or(false);
    work.old_source = take(&mut others, "old_original");
    work.note(&take::<String>(&mut others, "notes").unwrap_or_default());
    take::<String>(&mut others, "reached_by");
    let is_aside = take(&mut others, "aside").unwrap_or(false);
    (Work { extras: others, ..work }, is_aside)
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
    let record = |(mut entry, number): (Imported, usize)| {
        let place = format!("{label}: entry {number}");
        if entry.message == "" && !entry.others.contains_key("aside") {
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
        let name = joint.or(text("name", entry.name));
        let exported_source = match entry.original {
            Value::String(text) => Some(text),
            Value::Null => None,
            other => entry.others.insert("original".into(), other).and(None),
        };
        let (work, is_aside) = work(text("message", entry.message), entry.others);
        Record {
            line: entry.position.as_str().and_then(line_of),
            index: number - 1,
            is_in_place: true,
            id,
            name,
            exported_source,
            work,
            is_aside,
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
