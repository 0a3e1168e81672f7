//! Makes records of a sheet's rows, wherever people have moved its columns.

use super::{
    COLUMNS, EDIT, EMPTY, FUZZY, ID, NAME, NOT_FUZZY, NOTES, OLD_ORIGINAL, ORIGINAL, POSITION,
    SPEAKER, TL, TLC,
};
use crate::Problem;
use crate::id::subject;
use crate::record::{Record, line_of};
use crate::slips::why_not_a_translation;
use crate::work::Work;
use std::collections::BTreeMap;

pub(super) enum Cell {
    Text(String),
    /// What a spreadsheet made of text such as `007` or `true`.
    Value(String),
    /// What it made of text that cannot be told any more.
    Lost {
        what: &'static str,
        shown: String,
    },
}

impl Cell {
    pub fn shown(&self) -> &str {
        match self {
            Self::Text(text) | Self::Value(text) | Self::Lost { shown: text, .. } => text,
        }
    }
}

pub(super) type Row = BTreeMap<u32, Cell>;

/// Where each of [`COLUMNS`] is.
pub(super) type Columns = [Option<u32>; COLUMNS.len()];

fn column_of(row: &Row, matches: impl Fn(&str) -> bool) -> Option<u32> {
    let is_match = |cell: &Cell| matches!(cell, Cell::Text(text) if matches(text.trim()));
    row.iter().find(|(_, cell)| is_match(cell)).map(|(&column, _)| column)
}

fn headings(row: &Row) -> Columns {
    COLUMNS.map(|(heading, _)| column_of(row, |text| text.eq_ignore_ascii_case(heading)))
}

/// The first row of entries, and the columns. People add titles above the headings, and rename,
/// insert and move columns.
pub(super) fn layout(
    place: &str,
    rows: &BTreeMap<u32, Row>,
    problems: &mut Vec<Problem>,
) -> (u32, Columns) {
    let first_id = rows
        .iter()
        .find_map(|(&number, row)| Some((number, column_of(row, |text| subject(text).is_some())?)));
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
            [(0..usual).rev().find_map(in_place), (usual..=POSITION).find_map(in_place)];
        let is_free = usual != ID
            && usual <= POSITION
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
        problems.push(Problem {
            is_error: lost == TL,
            ..Problem::warning("moved-columns", place, message)
        });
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
    mut rows: BTreeMap<u32, Row>,
    problems: &mut Vec<Problem>,
) -> Vec<Record> {
    let (first_row, columns) = layout(place, &rows, problems);
    let entries = rows.split_off(&first_row);
    let header = rows.pop_last().map(|(_, row)| row).unwrap_or_default();
    let mut records = Vec::<Record>::new();
    let mut remarks = Vec::new();
    for (number, row) in entries {
        let place = format!("{place}, row {}", u64::from(number) + 1);
        let Some(mut record) = record(place, &row, &columns, problems) else {
            remarks.push(Vec::from_iter(row.values().map(Cell::shown)).join(" "));
            continue;
        };
        record.index = number as usize;
        record.work.note(&std::mem::take(&mut remarks).join("\n"));
        for (&column, cell) in row.iter().filter(|(column, _)| !columns.contains(&Some(**column))) {
            let heading = header.get(&column).map(|heading| heading.shown().to_owned());
            let key = heading.filter(|key| !record.work.extras.contains_key(key));
            let key = key.unwrap_or_else(|| format!("column {}", column + 1));
            record.work.extras.insert(key, cell.shown().into());
        }
        records.push(record);
    }
    if let Some(last) = records.last_mut() {
        last.work.note(&remarks.join("\n"));
    }
    records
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
            Cell::Text(text) if text.trim() == "." && matches!(usual, TLC | EDIT) => None,
            Cell::Text(text) => Some(text.clone()),
            // The export wrote these as text, so a value is that same text, mangled.
            _ if matches!(usual, SPEAKER | ORIGINAL | POSITION) => None,
            Cell::Value(text) => {
                let advice = format!(
                    "; it reads as `{text}`, without any %, currency or zeros that were typed"
                );
                problems.push(Problem::warning("cell-type", &place, turned("a value") + &advice));
                Some(text.clone())
            }
            Cell::Lost { what, .. } => {
                problems.push(Problem::error(
                    "cell-type",
                    &place,
                    turned(what) + "; format it as text and type it again",
                ));
                None
            }
        }
    };
    let id = text(ID).map(|id| id.trim().to_owned()).filter(|id| !id.is_empty());
    let original = text(ORIGINAL);
    let name = text(NAME).filter(|name| !name.trim().is_empty());
    let speaker = text(SPEAKER);
    let line = text(POSITION).as_deref().and_then(line_of);
    let shown = |usual: usize| cell(usual).map(Cell::shown);
    let mut work = Work::default();
    // What became of a cell matters only while the columns that count more hold nothing usable.
    let mut is_overruled = false;
    for column in [EDIT, TLC, TL] {
        let typed = match is_overruled {
            true => shown(column).filter(|text| column == TL || text.trim() != ".").map(Into::into),
            false => text(column),
        };
        let typed = typed.map(|text| if text.trim() == EMPTY { String::new() } else { text });
        is_overruled |=
            typed.as_ref().is_some_and(|text| why_not_a_translation(text, "").is_none());
        work.columns[column - TL] = typed;
    }
    work.is_fuzzy =
        shown(FUZZY).is_some_and(|mark| !NOT_FUZZY.contains(&mark.trim().to_lowercase().as_str()));
    work.old_source = shown(OLD_ORIGINAL).map(Into::into);
    work.note(shown(NOTES).unwrap_or_default());
    let is_translated =
        work.columns.iter().flatten().any(|text| text.is_empty() || !text.trim().is_empty());
    let is_remark = columns[ID].is_some() || cell(ORIGINAL).is_none();
    if id.is_none() && !is_translated && name.is_none() && is_remark {
        return None;
    }
    if let Some(original) = original.clone().filter(|_| !is_translated) {
        // A blank that was typed stays above it, to be warned of.
        work.columns[1] = work.columns.iter_mut().filter_map(Option::take).last();
        work.columns[0] = Some(original);
    }
    Some(Record {
        name: name.or(speaker),
        source: original.clone().filter(|_| id.is_none() && is_translated),
        beside_id: original.filter(|_| id.is_some()),
        is_in_place: !is_translated,
        work,
        line,
        id,
        place,
        ..Record::default()
    })
}
