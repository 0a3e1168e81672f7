use super::{Record, Sheet};
use crate::{Catalog, Problem, Translation};
use calamine::{DataRef, Reader, Xlsx};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, XlsxError};
use std::collections::{BTreeMap, HashMap};
use std::io::Cursor;

/// Each column's heading and width. The first seven are those of VNTextPatch.
const COLUMNS: [(&str, u8); 9] = [
    ("Speaker", 12),
    ("Original", 50),
    ("Translated speaker", 18),
    ("TL", 50),
    ("TLC", 30),
    ("Edit", 30),
    ("Notes", 24),
    ("Id", 30),
    ("Position", 14),
];
const SPEAKER: usize = 0;
const ORIGINAL: usize = 1;
const NAME: usize = 2;
const TL: usize = 3;
const TLC: usize = 4;
const EDIT: usize = 5;
const ID: usize = 7;

const EMPTY: &str = "(empty)";

/// Each script's sheet. Excel allows 31 characters, and not all of them.
fn sheet_names(catalog: &Catalog) -> impl Iterator<Item = String> {
    catalog.scripts.iter().zip(1..).map(|((name, _), number): (_, usize)| {
        let is_allowed = |c: char| !c.is_control() && !"[]:*?/\\'#".contains(c);
        if name.encode_utf16().count() <= 31
            && name.chars().all(is_allowed)
            && !matches!(name.as_str(), "" | "history")
        {
            name.clone()
        } else {
            format!(
                "{}#{number}",
                name.chars()
                    .filter(|&c| is_allowed(c) && c.len_utf16() == 1)
                    .take(22)
                    .collect::<String>()
            )
        }
    })
}

pub(super) fn write(translation: &Translation<'_>) -> Result<Vec<u8>, String> {
    let (mut workbook, mut place) = (Workbook::new(), String::from("the workbook"));
    let mut fill = || -> Result<Vec<u8>, XlsxError> {
        // A fixed date makes equal exports equal files.
        workbook.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        // The text format keeps a spreadsheet from turning what is typed into a number or a formula.
        let (text, heading) = (
            Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top),
            Format::new().set_bold(),
        );
        for ((_, entries), name) in
            translation.catalog.scripts.iter().zip(sheet_names(translation.catalog))
        {
            let sheet = workbook.add_worksheet().set_name(name)?.set_freeze_panes(1, 0)?;
            for (column, (title, width)) in (0..).zip(COLUMNS) {
                sheet
                    .set_column_width(column, width)?
                    .set_column_format(column, &text)?
                    .write_string_with_format(0, column, title, &heading)?;
            }
            for (row, index) in (1..).zip(entries.clone()) {
                let (entry, name) = (
                    &translation.catalog.entries[index],
                    translation.name(index).map(|name| name.text),
                );
                let translated = translation.text(index).map_or("", |written| {
                    if written.text.is_empty() { EMPTY } else { &written.text }
                });
                place = entry.position();
                let cells = [
                    entry.speaker.as_deref().unwrap_or_default(),
                    &entry.text,
                    name.as_deref().unwrap_or_default(),
                    translated,
                    "",
                    "",
                    "",
                    &entry.id,
                    &place,
                ];
                for (column, cell) in (0..).zip(cells).filter(|(_, cell)| !cell.is_empty()) {
                    sheet.write_string(row, column, cell)?;
                }
            }
        }
        workbook.save_to_buffer()
    };
    fill().map_err(|error| format!("{place}: {error}"))
}

#[derive(Clone)]
enum Cell {
    Text(String),
    /// What a spreadsheet made of text such as `007` or `true`.
    Value(String),
    /// What it made of text that cannot be told any more.
    Lost(&'static str),
}

type Row = BTreeMap<u32, Cell>;

pub(super) fn read(
    catalog: &Catalog,
    label: &str,
    bytes: &[u8],
    problems: &mut Vec<Problem>,
) -> Result<Vec<Sheet>, String> {
    let damaged =
        |error: calamine::XlsxError| format!("cannot be read as an .xlsx workbook: {error}");
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let scripts: HashMap<String, &String> =
        sheet_names(catalog).zip(catalog.scripts.iter().map(|(name, _)| name)).collect();
    let is_worksheet = |sheet: &&calamine::Sheet| sheet.typ == calamine::SheetType::WorkSheet;
    let names: Vec<String> = workbook
        .sheets_metadata()
        .iter()
        .filter(is_worksheet)
        .map(|sheet| sheet.name.clone())
        .collect();

    let mut sheets = Vec::new();
    for name in names {
        // Cell by cell, since one stray cell in a far corner would make a grid of billions.
        let (mut reader, mut rows) =
            (workbook.worksheet_cells_reader(&name).map_err(damaged)?, BTreeMap::<u32, Row>::new());
        while let Some(found) = reader.next_cell().map_err(damaged)? {
            let (row, column) = found.get_position();
            cell(found.get_value()).map(|cell| rows.entry(row).or_default().insert(column, cell));
        }
        let place = format!("{label}: sheet {name}");
        let script =
            scripts.get(&name.trim().to_lowercase()).map_or(name, |&script| script.clone());
        sheets.push(Sheet { records: records(&place, &rows, problems), place, script });
    }
    Ok(sheets)
}

fn cell(value: &DataRef<'_>) -> Option<Cell> {
    Some(match value {
        DataRef::Empty | DataRef::SharedString("") => return None,
        DataRef::String(text) if text.is_empty() => return None,
        DataRef::String(text) => Cell::Text(text.clone()),
        DataRef::SharedString(text) => Cell::Text((*text).into()),
        DataRef::Int(number) => Cell::Value(number.to_string()),
        DataRef::Float(number) => Cell::Value(number.to_string()),
        DataRef::Bool(truth) => Cell::Value(truth.to_string().to_uppercase()),
        DataRef::Error(_) => Cell::Lost("a formula's error"),
        _ => Cell::Lost("a date or a time"),
    })
}

fn records(place: &str, rows: &BTreeMap<u32, Row>, problems: &mut Vec<Problem>) -> Vec<Record> {
    // People add titles above the headings, and move columns. Other headings mean the usual places.
    let find = |row: &Row, heading: &str| {
        let is_heading = |cell: &Cell| matches!(cell, Cell::Text(text) if text.trim().eq_ignore_ascii_case(heading));
        row.iter().find(|(_, cell)| is_heading(cell)).map(|(&column, _)| column)
    };
    let header = rows.iter().find(|(_, row)| {
        [ORIGINAL, TL].iter().all(|&column| find(row, COLUMNS[column].0).is_some())
    });
    let named = COLUMNS.map(|(heading, _)| header.and_then(|(_, row)| find(row, heading)));
    let columns: [Option<u32>; 9] = std::array::from_fn(|usual| {
        named[usual].or(Some(usual as u32).filter(|&at| usual != ID && !named.contains(&Some(at))))
    });

    let body = rows.range(header.map_or(0, |(&row, _)| row).saturating_add(1)..);
    let has_ids =
        body.clone().any(|(_, row)| columns[ID].is_some_and(|column| row.contains_key(&column)));
    let record = |(number, row): (&u32, &Row)| {
        let place = format!("{place}, row {}", u64::from(*number) + 1);
        let mut text = |column: usize| match row.get(&columns[column]?)? {
            // The export wrote these as text, so a value is that same text, mangled.
            Cell::Value(_) | Cell::Lost(_) if matches!(column, SPEAKER | ORIGINAL) => None,
            Cell::Text(text) | Cell::Value(text) => {
                Some(text.clone()).filter(|text| text != "." || !matches!(column, TLC | EDIT))
            }
            Cell::Lost(what) => {
                problems.push(Problem::error(
                    &place,
                    format!(
                        "the spreadsheet turned the {} cell into {what}; format it as text and \
                         type it again",
                        COLUMNS[column].0
                    ),
                ));
                None
            }
        };
        let (id, original, name) =
            (text(ID).map(|id| id.trim().to_owned()), text(ORIGINAL), text(NAME));
        let translated = [EDIT, TLC, TL]
            .into_iter()
            .find_map(&mut text)
            .map(|text| if text == EMPTY { String::new() } else { text });
        let has_original = columns[ORIGINAL].is_some_and(|column| row.contains_key(&column));
        if id.is_none() && translated.is_none() && name.is_none() && (has_ids || !has_original) {
            return None;
        }
        let source = original.clone().filter(|_| id.is_none() && translated.is_some());
        Some(Record {
            name: name.or_else(|| text(SPEAKER)),
            place,
            id,
            source,
            text: translated.or(original),
        })
    };
    body.filter_map(record).collect()
}
