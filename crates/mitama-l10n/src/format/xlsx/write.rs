use super::{COLUMNS, EMPTY, IS_FUZZY, sheet_names};
use crate::Catalog;
use crate::export::Part;
use crate::format::apart_from;
use crate::record::Row;
use crate::work::as_text;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, XlsxError};
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

pub(crate) fn write(catalog: &Catalog, parts: &[Part<'_>]) -> Result<Vec<u8>, String> {
    /// The writer holds a whole workbook in memory, at about 2 KB a row.
    const MAX_ROWS: usize = 600_000;
    let rows: usize = parts.iter().map(|part| part.rows.len()).sum();
    if rows > MAX_ROWS {
        return Err(format!("{rows} entries are over the limit of {MAX_ROWS} for a workbook"));
    }
    let names: HashMap<&str, String> = catalog
        .scripts
        .iter()
        .map(|(script, _)| script.as_str())
        .zip(sheet_names(catalog))
        .collect();
    let mut workbook = Workbook::new();
    let mut place = String::from("the workbook");
    let mut fill = || -> Result<Vec<u8>, XlsxError> {
        // A fixed date makes equal exports equal files.
        workbook.set_properties(
            &DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?),
        );
        // The text format keeps a spreadsheet from turning what is typed into a number or a formula.
        let text = Format::new().set_num_format("@").set_text_wrap().set_align(FormatAlign::Top);
        let heading = Format::new().set_bold();
        for part in parts {
            let name = names.get(part.name).map_or(part.name, String::as_str);
            let sheet = workbook.add_worksheet().set_name(name)?.set_freeze_panes(1, 0)?;
            let keys = BTreeSet::from_iter(part.rows.iter().flat_map(|row| row.work.extras.keys()));
            let ours = COLUMNS.map(|(title, width)| (Cow::from(title), width));
            let others = keys.iter().map(|key| (apart_from(key, COLUMNS.iter().map(|c| c.0)), 24));
            for (column, (title, width)) in (0..=u16::MAX).zip(ours.into_iter().chain(others)) {
                sheet
                    .set_column_width(column, width)?
                    .set_column_format(column, &text)?
                    .write_string_with_format(0, column, title, &heading)?;
            }
            for (number, row) in (1..).zip(&part.rows) {
                place = row.entry.position();
                let extra =
                    |key: &&String| row.work.extras.get(*key).map(as_text).unwrap_or_default();
                let cells = cells(row).into_iter().chain(keys.iter().map(extra).map(Cow::from));
                for (column, cell) in (0..).zip(cells).filter(|(_, cell)| !cell.is_empty()) {
                    sheet.write_string(number, column, cell)?;
                }
            }
        }
        workbook.save_to_buffer()
    };
    fill().map_err(|error| format!("{place}: {error}"))
}

/// By [`COLUMNS`].
pub(super) fn cells<'r>(row: &'r Row<'_>) -> [Cow<'r, str>; COLUMNS.len()] {
    let Row { entry, work, name, .. } = row;
    let optional = |text: &'r Option<String>| Cow::from(text.as_deref().unwrap_or_default());
    let [tl, tlc, edit] = work.columns.each_ref().map(|text| match text.as_deref() {
        Some("") => EMPTY.into(),
        _ => optional(text),
    });
    [
        optional(&entry.speaker),
        entry.text.as_str().into(),
        optional(name),
        tl,
        tlc,
        edit,
        work.notes.join("\n").into(),
        entry.id.as_str().into(),
        entry.position().into(),
        row.reached_by.unwrap_or_default().into(),
        if work.is_fuzzy { IS_FUZZY } else { "" }.into(),
        optional(&work.old_source),
    ]
}
