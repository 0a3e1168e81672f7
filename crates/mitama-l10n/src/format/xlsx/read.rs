//! Reads a workbook into rows of cells.

use super::limits::{CellBudget, Metered, check_parts};
use super::rows::{Cell, Row, records};
use super::sheet_names;
use crate::export::ASIDE;
use crate::record::Sheet;
use crate::{Catalog, Problem};
use calamine::{DataRef, ExcelDateTime, Reader, Xlsx, XlsxFormulaMetadata};
use std::collections::{BTreeMap, HashMap};

pub(crate) fn read(
    catalog: &Catalog,
    label: &str,
    bytes: &[u8],
    problems: &mut Vec<Problem>,
) -> Result<Vec<Sheet>, String> {
    let has_comments =
        check_parts(bytes)?.iter().any(|part| part.to_lowercase().contains("comment"));
    let mut workbook = open(bytes)?;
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
    let mut budget = CellBudget::new();
    for name in names {
        let rows = rows_of(&mut workbook, &name, &mut budget)?;
        let place = format!("{label}: sheet {name}");
        let script =
            scripts.get(&name.trim().to_lowercase()).map_or(&name, |&script| script).clone();
        let has_cells = rows.len() > 1;
        let mut records = records(&place, rows, problems);
        records.iter_mut().for_each(|record| record.is_aside = script == ASIDE);
        let left_out = (has_cells && records.is_empty()).then_some("a sheet without entries");
        sheets.push(Sheet { records, place, script, tab: name, left_out, header: None });
    }
    sheets.extend(has_comments.then(|| Sheet {
        place: label.into(),
        left_out: Some("the comments on cells, unlike the Notes column"),
        ..Sheet::default()
    }));
    Ok(sheets)
}

fn damaged(error: calamine::XlsxError) -> String {
    format!("cannot be read as an .xlsx workbook: {error}")
}

pub(super) fn open(bytes: &[u8]) -> Result<Xlsx<Metered<'_>>, String> {
    Xlsx::new(Metered::new(bytes)).map_err(damaged)
}

pub(super) fn rows_of(
    workbook: &mut Xlsx<Metered<'_>>,
    name: &str,
    budget: &mut CellBudget,
) -> Result<BTreeMap<u32, Row>, String> {
    // Cell by cell, since one stray cell in a far corner would make a grid of billions.
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let mut rows = BTreeMap::<u32, Row>::new();
    while let Some(found) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        let (row, column) = found.pos;
        let unevaluated = found.formula.map(|formula| {
            let shown = match formula {
                XlsxFormulaMetadata::Normal { formula }
                | XlsxFormulaMetadata::Shared { formula, .. } => formula,
                _ => "(the formula above)".into(),
            };
            Cell::Lost { what: "a formula without a value", shown: format!("={shown}") }
        });
        let cell = if found.value == DataRef::Empty { unevaluated } else { cell(&found.value) };
        let Some(cell) = cell else { continue };
        let text_len = cell.shown().len();
        // Each row's place is written out for messages, and holds the sheet's name.
        let starts_a_row = !rows.contains_key(&row);
        budget.spend(text_len + if starts_a_row { name.len() } else { 0 }, starts_a_row)?;
        rows.entry(row).or_default().insert(column, cell);
    }
    Ok(rows)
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
        DataRef::Error(error) => Cell::Lost { what: "a formula's error", shown: error.to_string() },
        DataRef::DateTime(date) => moment(date_and_time(date)),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => moment(text.clone()),
    })
}

fn moment(shown: String) -> Cell {
    Cell::Lost { what: "a date or a time", shown }
}

fn date_and_time(date: &ExcelDateTime) -> String {
    /// The days that a spreadsheet can show, up to the year 9999.
    const DAYS: std::ops::Range<f64> = 0.0..2_958_466.0;
    if !DAYS.contains(&date.as_f64()) {
        return date.as_f64().to_string();
    }
    let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
    let [day, time] =
        [format!("{year}-{month:02}-{day:02}"), format!("{hour:02}:{minute:02}:{second:02}")];
    match date.as_f64() {
        ..1.0 => time,
        days if days.fract() == 0.0 => day,
        _ => format!("{day} {time}"),
    }
}
