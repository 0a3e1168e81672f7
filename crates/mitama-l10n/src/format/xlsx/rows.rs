//! Makes records of a sheet's rows, wherever people have moved its columns.

use super::{COLUMNS, EDIT, EMPTY, ID, NAME, ORIGINAL, SPEAKER, TL, TLC};
use crate::Problem;
use crate::catalog::subject;
use crate::format::Record;
use std::collections::BTreeMap;

pub(super) enum Cell {
    Text(String),
    /// What a spreadsheet made of text such as `007` or `true`.
    Value(String),
    /// What it made of text that cannot be told any more.
    Lost(&'static str),
}

pub(super) type Row = BTreeMap<u32, Cell>;

/// Where each of [`COLUMNS`] is.
type Columns = [Option<u32>; COLUMNS.len()];

fn column_of(row: &Row, matches: impl Fn(&str) -> bool) -> Option<u32> {
    let is_match = |cell: &Cell| matches!(cell, Cell::Text(text) if matches(text.trim()));
    row.iter().find(|(_, cell)| is_match(cell)).map(|(&column, _)| column)
}

fn headings(row: &Row) -> Columns {
    COLUMNS.map(|(heading, _)| column_of(row, |text| text.eq_ignore_ascii_case(heading)))
}

/// The first row of entries, and the columns. People add titles above the headings, and rename,
/// insert and move columns.
fn layout(place: &str, rows: &BTreeMap<u32, Row>, problems: &mut Vec<Problem>) -> (u32, Columns) {
    let first_id = rows
        .iter()
        .find_map(|(&number, row)| Some((number, column_of(row, |text| subject(text).is_ok())?)));
    let mut above_ids = rows.range(..first_id.map_or(u32::MAX, |(number, _)| number));
    let header = above_ids.find(|(_, row)| headings(row).iter().flatten().count() > 1);
    let mut named = header.map_or([None; _], |(_, row)| headings(row));
    // Ids need no heading, unless they are of a later release.
    let is_filled = |column: &u32| rows.values().filter(|row| row.contains_key(column)).count() > 1;
    named[ID] = first_id.map(|(_, column)| column).or(named[ID].filter(is_filled));

    // A column without its heading is in its usual place only if its neighbours are.
    let in_place = |usual: usize| named[usual].map(|column| column as usize == usual);
    let columns: Columns = std::array::from_fn(|usual| {
        let neighbours =
            [(0..usual).rev().find_map(in_place), (usual..named.len()).find_map(in_place)];
        let is_free = usual != ID
            && !neighbours.contains(&Some(false))
            && !named.contains(&Some(usual as u32));
        named[usual].or(is_free.then_some(usual as u32))
    });
    let has_strangers =
        header.is_none_or(|(_, row)| row.keys().any(|&column| !columns.contains(&Some(column))));
    for lost in
        [NAME, TL, TLC, EDIT].into_iter().filter(|&usual| has_strangers && columns[usual].is_none())
    {
        let message = format!(
            "columns have moved, and none is headed `{}`: restore that heading",
            COLUMNS[lost].0
        );
        problems.push(Problem { is_error: lost == TL, ..Problem::warning(place, message) });
    }
    let first_row = match (header, first_id) {
        (Some((number, _)), _) => number.saturating_add(1),
        (None, Some((0, _))) => 0,
        (None, _) => 1,
    };
    (first_row, columns)
}

pub(super) fn records(
    place: &str,
    rows: &BTreeMap<u32, Row>,
    problems: &mut Vec<Problem>,
) -> Vec<Record> {
    let (first_row, columns) = layout(place, rows, problems);
    let record = |(number, row): (&u32, &Row)| {
        record(format!("{place}, row {}", u64::from(*number) + 1), row, &columns, problems)
    };
    rows.range(first_row..).filter_map(record).collect()
}

fn record(
    place: String,
    row: &Row,
    columns: &Columns,
    problems: &mut Vec<Problem>,
) -> Option<Record> {
    let cell = |usual: usize| row.get(&columns[usual]?);
    let mut text = |usual: usize| {
        let turned =
            |what| format!("the spreadsheet turned the {} cell into {what}", COLUMNS[usual].0);
        match cell(usual)? {
            Cell::Text(text) if text == "." && matches!(usual, TLC | EDIT) => None,
            Cell::Text(text) => Some(text.clone()),
            // The export wrote these as text, so a value is that same text, mangled.
            _ if matches!(usual, SPEAKER | ORIGINAL) => None,
            Cell::Value(text) => {
                let advice = format!(
                    "; it reads as `{text}`, without any %, currency or zeros that were typed"
                );
                problems.push(Problem::warning(&place, turned("a value") + &advice));
                Some(text.clone())
            }
            Cell::Lost(what) => {
                problems.push(Problem::error(
                    &place,
                    turned(what) + "; format it as text and type it again",
                ));
                None
            }
        }
    };
    let (id, original, name) =
        (text(ID).map(|id| id.trim().to_owned()), text(ORIGINAL), text(NAME));
    let translated = [EDIT, TLC, TL]
        .into_iter()
        .find_map(&mut text)
        .map(|text| if text == EMPTY { String::new() } else { text });
    let is_remark = columns[ID].is_some() || cell(ORIGINAL).is_none();
    if id.is_none() && translated.is_none() && name.is_none() && is_remark {
        return None;
    }
    Some(Record {
        name: name.or_else(|| text(SPEAKER)),
        source: original.clone().filter(|_| id.is_none() && translated.is_some()),
        beside_id: original.clone().filter(|_| id.is_some()),
        text: translated.or(original),
        id,
        place,
    })
}
