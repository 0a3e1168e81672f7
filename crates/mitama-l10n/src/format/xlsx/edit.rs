//! Works out which cells an edit changes.

use super::limits::CellBudget;
use super::read::{open, rows_of};
use super::rows::{Row, layout};
use super::xml::{Cells, set_cells};
use super::{COLUMNS, EDIT, FUZZY, NAME, NOTES, ORIGINAL, TL, TLC, write};
use crate::revise::{Edit, Field};
use std::collections::BTreeMap;

/// What Excel allows in a cell, in UTF-16 units.
const MAX_CELL_LEN: usize = 32_767;

pub(crate) fn edit(bytes: &[u8], edits: &[Edit<'_>]) -> Result<Vec<u8>, String> {
    let mut by_tab = BTreeMap::<&str, Vec<&Edit<'_>>>::new();
    for edit in edits {
        by_tab.entry(edit.tab).or_default().push(edit);
    }
    let mut workbook = open(bytes)?;
    let mut budget = CellBudget::new();
    let mut sheets = BTreeMap::new();
    for (tab, edits) in by_tab {
        let rows = rows_of(&mut workbook, tab, &mut budget)?;
        let cells = plan(&rows, &edits).map_err(|fault| format!("sheet {tab}: {fault}"))?;
        sheets.insert(tab, cells);
    }
    set_cells(bytes, sheets).map_err(|error| error.to_string())
}

fn plan(rows: &BTreeMap<u32, Row>, edits: &[&Edit<'_>]) -> Result<Cells, String> {
    let (first_row, mut columns) = layout("", rows, &mut Vec::new());
    let in_use = rows.values().flat_map(Row::keys).chain(columns.iter().flatten());
    let mut free_columns = in_use.max().map_or(0, |last| last + 1)..;
    let mut free_rows = rows.keys().last().map_or(first_row, |last| last + 1)..;
    let mut cells = Cells::new();
    for edit in edits {
        let number = edit.index.map(|index| index as u32).or_else(|| free_rows.next()).unwrap_or(0);
        let shown = |usual: usize| Some(rows.get(&number)?.get(&columns[usual]?)?.shown());
        for (usual, text) in changes(edit, shown) {
            if text.encode_utf16().count() > MAX_CELL_LEN {
                return Err(format!("a cell holds at most {MAX_CELL_LEN} characters"));
            }
            let is_needed = !text.is_empty() && matches!(usual, NAME | TL | NOTES | FUZZY);
            if columns[usual].is_none() && is_needed {
                let heading = COLUMNS[usual].0;
                let lacking = || format!("add a row of headings, with `{heading}` among them");
                let header = first_row.checked_sub(1).ok_or_else(lacking)?;
                columns[usual] = free_columns.next();
                cells.entry(header).or_default().extend(columns[usual].zip(Some(heading.into())));
            }
            cells.entry(number).or_default().extend(columns[usual].zip(Some(text)));
        }
    }
    Ok(cells)
}

/// The new text of cells, by [`COLUMNS`]. `shown` gives the old.
fn changes<'r>(edit: &Edit<'_>, shown: impl Fn(usize) -> Option<&'r str>) -> Vec<(usize, String)> {
    let new = write::cells(&edit.row).map(String::from);
    if edit.index.is_none() {
        return new.into_iter().enumerate().filter(|(_, text)| !text.is_empty()).collect();
    }
    let source = &edit.row.entry.text;
    let change = |field: &Field| match field {
        Field::Text => {
            let is_filled =
                |&usual: &usize| shown(usual).is_some_and(|text| usual == TL || text.trim() != ".");
            let mut filled = [EDIT, TLC, TL].into_iter().filter(is_filled);
            let counting = filled.next().unwrap_or(TL);
            // An empty cell would bring back an earlier column, or text typed over the original.
            let hides_text = filled.next().is_some()
                || shown(ORIGINAL).is_some_and(|text| !text.lines().eq(source.lines()));
            let blank = if hides_text { source } else { "" };
            (counting, edit.row.work.text().unwrap_or(blank).into())
        }
        Field::Name => (NAME, new[NAME].clone()),
        Field::Fuzzy => (FUZZY, new[FUZZY].clone()),
        Field::Notes => (NOTES, new[NOTES].clone()),
    };
    edit.fields.iter().map(change).collect()
}
