use super::{COLUMNS, EMPTY, sheet_names};
use crate::Catalog;
use crate::record::Row;
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatAlign, Workbook, XlsxError};

pub(crate) fn write(catalog: &Catalog, rows: &[Row<'_>]) -> Result<Vec<u8>, String> {
    /// The writer holds a whole workbook in memory, at about 2 KB a row.
    const MAX_ROWS: usize = 600_000;
    if rows.len() > MAX_ROWS {
        return Err(format!(
            "{} entries are over the limit of {MAX_ROWS} for a workbook",
            rows.len()
        ));
    }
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
        for ((_, entries), name) in catalog.scripts.iter().zip(sheet_names(catalog)) {
            let sheet = workbook.add_worksheet().set_name(name)?.set_freeze_panes(1, 0)?;
            for (column, (title, width)) in (0..).zip(COLUMNS) {
                sheet
                    .set_column_width(column, width)?
                    .set_column_format(column, &text)?
                    .write_string_with_format(0, column, title, &heading)?;
            }
            for (row, Row { entry, text, name }) in (1..).zip(&rows[entries.clone()]) {
                let translated = text.map_or("", |text| if text.is_empty() { EMPTY } else { text });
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
