//! Changes entries by splicing the text, so that the order of keys, the spacing and whatever others
//! put there all stay.

use super::Exported;
use crate::revise::{Edit, Field};
use crate::speakers::JOINER;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::ops::Range;

pub(crate) fn edit(json: &str, newline: &str, edits: &[Edit<'_>]) -> Result<String, String> {
    let entries: Vec<&RawValue> = serde_json::from_str(json).map_err(|error| error.to_string())?;
    let spans = Vec::from_iter(entries.iter().map(|entry| span_in(json, entry)));
    let (mut out, mut done) = (String::new(), 0);
    for (index, edit) in edits.iter().filter_map(|edit| Some((edit.index?, edit))) {
        let mut object = Object(json[spans[index].clone()].into());
        object.change(edit).map_err(|fault| format!("entry {}: {fault}", index + 1))?;
        out.extend([&json[done..spans[index].start], &object.0]);
        done = spans[index].end;
    }

    let after_bracket = json.find('[').map_or(0, |bracket| bracket + 1);
    let end = spans.last().map_or(after_bracket, |last| last.end);
    out += &json[done..end];
    let mut comma = if spans.is_empty() { "" } else { "," };
    for edit in edits.iter().filter(|edit| edit.index.is_none()) {
        let entry = serde_json::to_string_pretty(&Exported::of(&edit.row));
        out += std::mem::replace(&mut comma, ",");
        for line in entry.map_err(|error| error.to_string())?.lines() {
            out.extend([newline, "  ", line]);
        }
    }
    Ok(out + &json[end..])
}

/// A raw value is a slice of the text that it was parsed from.
fn span_in(text: &str, value: &RawValue) -> Range<usize> {
    let start = value.get().as_ptr().addr() - text.as_ptr().addr();
    start..start + value.get().len()
}

/// The text of one entry.
struct Object(String);

impl Object {
    fn change(&mut self, Edit { row, fields, .. }: &Edit<'_>) -> Result<(), String> {
        let new = Exported::of(row);
        for field in fields {
            match field {
                Field::Text => self.set("message", new.message.into()),
                Field::Name => match (self.get("names"), new.name.unwrap_or_default()) {
                    (Value::Null, name) => self.set("name", name.into()),
                    (_, name) => self.set("names", name.split(JOINER).collect()),
                },
                Field::Fuzzy => self.set_optional("fuzzy", new.fuzzy.into(), false.into())?,
                Field::Notes => self.set_optional("notes", new.notes.as_str().into(), "".into())?,
            }
        }
        Ok(())
    }

    /// An export leaves out a key that has its `default`.
    fn set_optional(&mut self, key: &str, value: Value, default: Value) -> Result<(), String> {
        let old = self.get(key);
        if !old.is_null() && std::mem::discriminant(&old) != std::mem::discriminant(&value) {
            return Err(format!("`{key}` holds another tool's data there, so rename that key"));
        }
        if value == default {
            self.remove(key);
        } else {
            self.set(key, value);
        }
        Ok(())
    }

    /// Where each key's value is.
    fn spans(&self) -> BTreeMap<String, Range<usize>> {
        let members: BTreeMap<String, &RawValue> =
            serde_json::from_str(&self.0).unwrap_or_default();
        members.into_iter().map(|(key, value)| (key, span_in(&self.0, value))).collect()
    }

    fn get(&self, key: &str) -> Value {
        let value = self.spans().remove(key).map(|span| serde_json::from_str(&self.0[span]));
        value.and_then(Result::ok).unwrap_or_default()
    }

    fn set(&mut self, key: &str, value: Value) {
        let mut spans = self.spans();
        if let Some(span) = spans.remove(key) {
            return self.0.replace_range(span, &value.to_string());
        }
        let indent = &self.0[1..self.0.find('"').unwrap_or(1)];
        let member = format!("{indent}\"{key}\": {value}");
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
