//! Makes rows of the array, one entry at a time, so that a limit stops it early.

use super::keys;
use crate::document::{Fault, Remark, Row, Sheet, Site, line_of};
use crate::limits::{MAX_MALFORMED, too_malformed};
use crate::machine::parse_mark;
use crate::text::{JOINER, unix_lines};
use crate::work::{Column, Extra, Work};
use mitama_diagnostic::Code;
use serde::de::{
    Deserialize, DeserializeOwned, Deserializer, Error, MapAccess, SeqAccess, Visitor,
};
use serde_json::error::Category;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::fmt;

/// Keys under which people and their tools put a translation, in any letter case.
const LIKE_MESSAGE: [&str; 6] = ["message", "translation", "translated", "target", "dst", "tl"];

/// Far more than any tool adds.
const MAX_KEYS: usize = 1000;

/// The longest list of `names` or `drafts`, as it is written.
const MAX_LIST_BYTES: usize = 1 << 20;

pub(super) fn sheet(json: &str) -> Result<Sheet, String> {
    let mut reader = Reader { sheet: Sheet { unit: "entry", ..Sheet::default() }, refusal: None };
    reader.sheet.size.bytes = json.len();
    if json.trim().is_empty() {
        return Ok(reader.sheet);
    }
    let mut parser = serde_json::Deserializer::from_str(json);
    if let Err(error) = parser.deserialize_seq(&mut reader).and_then(|()| parser.end()) {
        return Err(reader.refusal.unwrap_or_else(|| damage(&error)));
    }
    let mut sheet = reader.sheet;
    sheet.faults.extend(disorder(&sheet.rows));
    sheet.faults.extend(other_key(&sheet.rows));
    Ok(sheet)
}

fn damage(error: &serde_json::Error) -> String {
    let (line, column) = (error.line(), error.column());
    match error.classify() {
        Category::Eof => {
            format!("the file is cut short at line {line}, or a `\"` or `]` is missing")
        }
        Category::Syntax => format!(
            "the file is damaged at line {line}, column {column}: look for a comma, a `\"` or a \
             `\\` that is missing or too many"
        ),
        Category::Data | Category::Io => format!("this is not a list of entries: {error}"),
    }
}

struct Reader {
    sheet: Sheet,
    /// The limit that stopped it.
    refusal: Option<String>,
}

impl<'de> Visitor<'de> for &mut Reader {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("`[`")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        let sheet = &mut self.sheet;
        let mut malformed = Vec::new();
        while let Some(members) = entries.next_element()? {
            let row = row(members, sheet.rows.len(), &mut malformed);
            if row.work.stages().next_back().is_some_and(|(_, text)| text.is_empty())
                && !row.is_aside
            {
                let message = "`message` is empty, so the game will show nothing";
                sheet.faults.push(Fault::warning(Code::Empty, Some(row.number), message));
            }
            sheet.size.rows += 1;
            sheet.size.extras += row.work.extras.len();
            sheet.rows.push(row);
            self.refusal = match &malformed[..] {
                [Fault { at: number, message, .. }, ..] if malformed.len() > MAX_MALFORMED => {
                    Some(too_malformed(number.unwrap_or(1), "entry", message))
                }
                _ => sheet.size.check().err(),
            };
            if self.refusal.is_some() {
                return Err(A::Error::custom("over a limit"));
            }
        }
        sheet.faults.append(&mut malformed);
        Ok(())
    }
}

/// The keys of one entry, and their values as they are written.
pub(super) struct Members<'a>(pub Vec<(Cow<'a, str>, &'a RawValue)>);

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_map(Members(Vec::with_capacity(8)))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an entry, such as {\"message\": \"…\"}")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Key(key), value)) = map.next_entry()? {
            if self.0.iter().any(|(other, _)| *other == key) {
                return Err(A::Error::custom(format!("an entry has the key `{key}` twice")));
            }
            if self.0.len() == MAX_KEYS {
                return Err(A::Error::custom(format!("over the limit of {MAX_KEYS} keys")));
            }
            self.0.push((key, value));
        }
        Ok(self)
    }
}

impl<'a> Members<'a> {
    /// Takes one of our keys. One whose value does not `parse` is not ours, and stays.
    fn take<T>(&mut self, key: &str, parse: impl FnOnce(&'a RawValue) -> Option<T>) -> Option<T> {
        let at = self.0.iter().position(|(own, _)| own == key)?;
        let value = self.0[at].1;
        let parsed = parse(value);
        if parsed.is_some() || value.get() == "null" {
            self.0.remove(at);
        }
        parsed
    }

    fn take_text(&mut self, key: &str) -> Option<String> {
        self.take(key, |value| Some(unix_lines(text(value)?.into())))
    }

    fn take_mark(&mut self, key: &str) -> bool {
        self.take(key, small).unwrap_or(false)
    }
}

fn text(value: &RawValue) -> Option<Cow<'_, str>> {
    let inside = value.get().strip_prefix('"')?.strip_suffix('"')?;
    match inside.contains('\\') {
        true => serde_json::from_str::<String>(value.get()).ok().map(Cow::Owned),
        false => Some(inside.into()),
    }
}

fn small<T: DeserializeOwned>(value: &RawValue) -> Option<T> {
    serde_json::from_str(Some(value.get()).filter(|json| json.len() <= MAX_LIST_BYTES)?).ok()
}

/// A stage is there twice if somebody has kept both sides of a conflict in git.
fn drafts(value: &RawValue) -> Option<Vec<(Column, String)>> {
    let Pairs(pairs) = small(value)?;
    pairs.into_iter().map(|(name, draft)| Some((Column::stage_named(&name)?, draft))).collect()
}

/// An object of strings, with any key that it repeats.
#[derive(Default)]
struct Pairs(Vec<(String, String)>);

impl<'de> Deserialize<'de> for Pairs {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Pairs {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object of strings")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}

fn row(mut members: Members<'_>, index: usize, malformed: &mut Vec<Fault>) -> Row {
    let mut row = Row { index, number: index + 1, ..Row::default() };
    let id = members.take(keys::ID, text);
    row.id = id.as_deref().map(str::trim).filter(|id| !id.is_empty()).map(Into::into);
    row.stamp = members.take(keys::STAMP, |value| text(value)?.parse().ok());
    row.line = members.take(keys::POSITION, |value| line_of(&text(value)?));
    row.source = members.take_text(keys::ORIGINAL);
    row.is_aside = members.take_mark(keys::ASIDE);
    row.full_name = members.take_text(keys::FULL_NAME);
    let typed_over = members.take(keys::REACHED_BY, text).filter(|text| line_of(text).is_none());
    row.remarks.extend(typed_over.map(|text| Remark { site: Site::Row, text: text.into() }));

    let joint = members.take(keys::NAMES, |value| {
        text(value).map(Into::into).or_else(|| Some(small::<Vec<String>>(value)?.join(JOINER)))
    });
    let name = joint.or(members.take_text(keys::NAME));
    let mut work = Work::default();
    match members.take_mark(keys::OWN_NAME) {
        true => work.name = name.filter(|name| !name.trim().is_empty()),
        false => row.name = name,
    }
    let column = members.take(keys::COLUMN, |value| Column::stage_named(&text(value)?));
    let message = members.take_text(keys::MESSAGE);
    work.notes = members.take_text(keys::NOTES).filter(|notes| !notes.is_empty());
    for (stage, draft) in members.take(keys::DRAFTS, drafts).unwrap_or_default() {
        put(&mut work, stage, Some(unix_lines(draft)));
    }
    work.fuzzy = members.take_mark(keys::FUZZY);
    work.machine = members.take(keys::MACHINE, |value| parse_mark(&text(value)?));
    work.old_source = members.take_text(keys::OLD_ORIGINAL);

    let is_wrong = |key: &&str| match *key {
        keys::MESSAGE => message.is_none(),
        _ => members.0.iter().any(|(own, _)| own == key),
    };
    for key in [keys::ID, keys::NAMES, keys::NAME, keys::MESSAGE].into_iter().filter(is_wrong) {
        let fault = format!("`{key}` must be text in double quotes");
        malformed.push(Fault::error(Code::Malformed, Some(row.number), fault));
    }
    row.is_in_place = column.is_none();
    put(&mut work, column.unwrap_or(Column::Tl), message);
    work.extras = Vec::from_iter(members.0.into_iter().map(|(key, value)| match text(value) {
        Some(text) => Extra::Text { key: key.into(), text: text.into() },
        None => Extra::Json { key: key.into(), json: value.get().into() },
    }));
    row.with(work)
}

/// What the column held becomes a note.
fn put(work: &mut Work, column: Column, text: Option<String>) {
    if let Some(other) = std::mem::replace(&mut work[column], text) {
        work.note(&format!("other {}: {other}", column.heading()));
    }
}

fn other_key(rows: &[Row]) -> Option<Fault> {
    let mut keys = rows.iter().flat_map(|row| &row.work.extras).map(|extra| extra.pair().0);
    let is_like_message = |key: &&str| {
        *key != keys::MESSAGE && LIKE_MESSAGE.iter().any(|like| like.eq_ignore_ascii_case(key))
    };
    let key = keys.find(is_like_message)?;
    let message = format!("the key `{key}` is not read: a translation goes in `message`");
    Some(Fault::warning(Code::NotRead, None, message))
}

/// Entries without ids match by their order, which their positions may show to be wrong.
fn disorder(rows: &[Row]) -> Option<Fault> {
    let is_backwards = |pair: &&[Row]| {
        pair.iter().any(|row| row.id.is_none())
            && pair[0].line.zip(pair[1].line).is_some_and(|(first, second)| first > second)
    };
    let number = rows.windows(2).find(is_backwards)?[1].number;
    let message =
        "entries without ids match by their order, but this one's `position` is out of order";
    Some(Fault::error(Code::OutOfStep, Some(number), message))
}
