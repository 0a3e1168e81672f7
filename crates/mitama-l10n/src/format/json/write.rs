//! Changes entries by splicing the text, so that the order of keys, the spacing and whatever others
//! put there all stay.

use super::keys;
use super::read::Members;
use crate::document::{Edit, Part, Target, apart_from_ours};
use crate::text::JOINER;
use crate::work::{Column, Extra};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

pub(super) fn edited(json: &str, newline: &str, edits: &[Edit<'_>]) -> Result<String, String> {
    let entries: Vec<&RawValue> = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let spans = Vec::from_iter(entries.iter().map(|entry| span_in(json, entry)));
    let changes = BTreeMap::from_iter(edits.iter().filter_map(|edit| Some((edit.index()?, edit))));
    let after_bracket = json.find('[').map_or(0, |bracket| bracket + 1);
    let (mut out, mut end, mut comma) = (json[..after_bracket].to_owned(), after_bracket, "");
    for (index, span) in spans.into_iter().enumerate() {
        let between = &json[std::mem::replace(&mut end, span.end)..span.start];
        let mut object = Object(json[span].into());
        match changes.get(&index).map(|edit| (edit, &edit.target)) {
            Some((edit, Target::Row { parts, .. })) => object
                .change(edit, parts)
                .map_err(|fault| format!("entry {}: {fault}", index + 1))?,
            Some(_) => continue,
            None => {}
        }
        let is_first = std::mem::replace(&mut comma, ",").is_empty();
        out.extend([&between.replacen(',', "", is_first.into()), &*object.0]);
    }
    for edit in edits.iter().filter(|edit| matches!(edit.target, Target::New)) {
        out.extend([std::mem::replace(&mut comma, ","), newline, "  {"]);
        for (number, (key, value)) in members(edit).into_iter().enumerate() {
            let comma = if number == 0 { "" } else { "," };
            out.extend([comma, newline, "    ", &quoted(&key), ": ", &value]);
        }
        out.extend([newline, "  }"]);
    }
    Ok(out + &json[end..])
}

/// The keys of a row, each with its value as JSON.
fn members<'a>(edit: &'a Edit<'_>) -> Vec<(Cow<'a, str>, String)> {
    let Edit { entry, work, .. } = edit;
    let (column, message) = edit.shown().unwrap_or((Column::Tl, &entry.source));
    let drafts = Vec::from_iter(
        edit.other_stages()
            .map(|(stage, text)| format!("{}: {}", quoted(stage.heading()), quoted(text))),
    );
    // Without its column, a message that repeats the source is one that nobody has touched.
    let is_repeated = edit.shown().is_some() && message == entry.source;
    let needs_column = column != Column::Tl || is_repeated;
    let mark = |is_set: bool| is_set.then(|| "true".to_owned());
    let ours = [
        (keys::NAME, edit.name().or(entry.speaker.as_deref()).map(quoted)),
        (keys::OWN_NAME, mark(work.name.is_some())),
        (keys::FULL_NAME, entry.full_name.as_deref().map(quoted)),
        (keys::MESSAGE, Some(quoted(message))),
        (keys::ID, Some(quoted(&entry.id))),
        (keys::POSITION, Some(quoted(&entry.position()))),
        (keys::STAMP, entry.stamp.map(|stamp| format!("\"{stamp}\""))),
        (keys::ORIGINAL, Some(quoted(&entry.source))),
        (keys::REACHED_BY, edit.reached_by.map(quoted)),
        (keys::FUZZY, mark(work.fuzzy)),
        (keys::MACHINE, work.machine.as_deref().map(quoted)),
        (keys::OLD_ORIGINAL, work.old_source.as_deref().map(quoted)),
        (keys::NOTES, work.notes.as_deref().map(quoted)),
        (keys::COLUMN, needs_column.then(|| quoted(column.heading()))),
        (keys::DRAFTS, (!drafts.is_empty()).then(|| format!("{{{}}}", drafts.join(", ")))),
        (keys::ASIDE, mark(edit.is_aside)),
    ];
    let others = work.extras.iter().filter_map(|extra| {
        let (key, value) = match extra {
            Extra::Text { key, text } | Extra::Computed { key, text } => (key, quoted(text)),
            Extra::Json { key, json } => (key, json.clone()),
            Extra::Flag(_) => return None,
        };
        Some((apart_from_ours(key, keys::ALL.contains(&key.as_str())), value))
    });
    let ours = ours.into_iter().filter_map(|(key, value)| Some((key.into(), value?)));
    ours.chain(others).collect()
}

fn keys_of(part: Part) -> &'static [&'static str] {
    match part {
        Part::Address => &[keys::ID, keys::POSITION, keys::STAMP],
        Part::Source => &[keys::ORIGINAL],
        Part::Column(Column::Name) => &[keys::NAME, keys::OWN_NAME],
        Part::Column(Column::Notes) => &[keys::NOTES],
        Part::Column(_) => &[keys::MESSAGE, keys::COLUMN, keys::DRAFTS],
        Part::Fuzzy => &[keys::FUZZY, keys::MACHINE],
        Part::Extra(_) => &[],
    }
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).expect("a string is valid JSON")
}

/// A raw value is a slice of the text that it was parsed from.
fn span_in(text: &str, value: &RawValue) -> Range<usize> {
    let start = value.get().as_ptr().addr() - text.as_ptr().addr();
    start..start + value.get().len()
}

/// The text of one entry.
struct Object(String);

impl Object {
    fn change(&mut self, edit: &Edit<'_>, parts: &[Part]) -> Result<(), String> {
        let members = members(edit);
        for &key in parts.iter().flat_map(|&part| keys_of(part)) {
            let value = members.iter().find(|(own, _)| own == key).map(|(_, value)| value);
            let is_foreign = edit.work.extras.iter().any(|extra| extra.pair().0 == key);
            match value {
                Some(_) if is_foreign => {
                    return Err(format!("`{key}` holds another tool's data, so rename that key"));
                }
                Some(_) if key == keys::NAME && self.spans().contains_key(keys::NAMES) => {
                    let name = edit.name().or(edit.entry.speaker.as_deref()).unwrap_or_default();
                    let names = Vec::from_iter(name.split(JOINER).map(quoted));
                    self.set(keys::NAMES, &format!("[{}]", names.join(", ")));
                }
                Some(value) => self.set(key, value),
                None if is_foreign => {}
                None => self.remove(key),
            }
        }
        for part in parts {
            let &Part::Extra(index) = part else { continue };
            match &edit.work.extras[index] {
                Extra::Json { key, json } => self.set(key, json),
                Extra::Text { key, text } if text.is_empty() => self.remove(key),
                Extra::Text { key, text } => self.set(key, &quoted(text)),
                Extra::Computed { .. } | Extra::Flag(_) => {}
            }
        }
        Ok(())
    }

    /// Where each key's value is.
    fn spans(&self) -> BTreeMap<String, Range<usize>> {
        let members = serde_json::from_str(&self.0).map_or_else(|_| Vec::new(), |Members(all)| all);
        members.into_iter().map(|(key, value)| (key.into(), span_in(&self.0, value))).collect()
    }

    fn set(&mut self, key: &str, value: &str) {
        let mut spans = self.spans();
        if let Some(span) = spans.remove(key) {
            return self.0.replace_range(span, value);
        }
        let indent = &self.0[1..self.0.find('"').unwrap_or(1)];
        let member = format!("{indent}{}: {value}", quoted(key));
        match spans.values().map(|span| span.end).max() {
            Some(end) => self.0.insert_str(end, &format!(",{member}")),
            None => self.0.insert_str(1, &member),
        }
    }

    fn remove(&mut self, key: &str) {
        let mut spans = self.spans();
        let Some(Range { start, end }) = spans.remove(key) else { return };
        let with_comma = match spans.values().map(|span| span.end).filter(|&at| at < start).max() {
            Some(previous) => previous..end,
            None => 1..self.0[end..].find(',').map_or(end, |comma| end + comma + 1),
        };
        self.0.replace_range(with_comma, "");
    }
}
