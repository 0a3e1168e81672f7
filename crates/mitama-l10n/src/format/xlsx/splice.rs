//! Sets cells in a sheet's own XML, and copies all the rest of it as it is.

use super::cells::{Area, Cursor, area, letters};
use super::styles::Styles;
use super::xml::{Element, Result, Splices, Xml, spell};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;

/// New text by column. The empty text empties a cell.
pub(super) type RowCells<'a> = BTreeMap<u32, Cow<'a, str>>;

/// The same by row.
pub(super) type Cells<'a> = BTreeMap<u32, RowCells<'a>>;

pub(super) fn set_cells(text: &str, mut cells: Cells<'_>, styles: &Styles) -> Result<String> {
    let mut sheet = Sheet::new(text, styles);
    let last_row = cells.keys().last().copied().unwrap_or(0);
    let last_column =
        cells.values().filter_map(|row| row.keys().last()).max().copied().unwrap_or(0);
    while let Some(element) = sheet.xml.next()? {
        match element.name() {
            // It states the range in use, which may grow. It is optional.
            "dimension" => sheet.splices.replace(sheet.xml.close(&element)?, ""),
            "col" => sheet.columns.extend(column_style(&element)),
            "sheetData" => sheet.set_rows(&element, &mut cells)?,
            // Sorting by a filter would leave behind the cells that lie outside it.
            "autoFilter" => {
                if let Some(Area { rows, columns }) =
                    element.attribute("ref").as_deref().and_then(area)
                {
                    let first = format!("{}{}", letters(*columns.start()), rows.start() + 1);
                    let last = format!(
                        "{}{}",
                        letters(last_column.max(*columns.end())),
                        last_row.max(*rows.end()) + 1
                    );
                    let opening = element.opening_with("ref", Some(&format!("{first}:{last}")));
                    sheet.splices.replace(element.opening.clone(), opening);
                }
            }
            _ => {}
        }
    }
    Ok(sheet.splices.apply(text))
}

/// The first and last column, from 1, and their style.
fn column_style(element: &Element<'_>) -> Option<[u32; 3]> {
    Some([element.number("min")?, element.number("max")?, element.number("style")?])
}

struct Sheet<'a> {
    text: &'a str,
    xml: Xml<'a>,
    styles: &'a Styles,
    columns: Vec<[u32; 3]>,
    cursor: Cursor,
    splices: Splices,
}

impl<'a> Sheet<'a> {
    fn new(text: &'a str, styles: &'a Styles) -> Self {
        let (columns, cursor, splices) = Default::default();
        Self { text, xml: Xml::new(text), styles, columns, cursor, splices }
    }

    fn set_rows(&mut self, data: &Element<'_>, cells: &mut Cells<'_>) -> Result<()> {
        let x = data.prefix();
        while let Some(element) = self.xml.next_in(data)? {
            let row = self.cursor.enter_row(&element);
            let before = self.new_rows(x, take_before(cells, row));
            self.splices.replace(element.opening.start..element.opening.start, before);
            match cells.remove(&row) {
                Some(new) => self.set_in_row(&element, row, new)?,
                None => _ = self.xml.close(&element)?,
            }
        }
        let (last, span) =
            (self.new_rows(x, std::mem::take(cells)), data.opening.start..self.xml.position());
        self.splices.append(self.text, data, span, &last);
        Ok(())
    }

    fn set_in_row(&mut self, parent: &Element<'_>, row: u32, mut new: RowCells<'_>) -> Result<()> {
        let x = parent.prefix();
        while let Some(cell) = self.xml.next_in(parent)? {
            let column = self.cursor.enter_cell(&cell);
            let mut written = self.new_cells(x, row, take_before(&mut new, column));
            let Some(text) = new.remove(&column) else {
                self.splices.replace(cell.opening.start..cell.opening.start, written);
                self.xml.close(&cell)?;
                continue;
            };
            while let Some(inner) = self.xml.next_in(&cell)? {
                // Only the first cell of a shared formula has its text, and the range that it serves.
                if inner.attribute("ref").is_some_and(|range| range.contains(':')) {
                    let fault = "this cell's formula is shared with others, so replace the \
                                 column's formulas with their values first";
                    return Err(format!("row {}: {fault}", row + 1).into());
                }
            }
            write_cell(&mut written, x, (row, column), self.style(column, cell.number("s")), &text);
            self.splices.replace(cell.opening.start..self.xml.position(), written);
        }
        let (last, span) = (self.new_cells(x, row, new), parent.opening.start..self.xml.position());
        self.splices.append(self.text, parent, span, &last);
        Ok(())
    }

    /// A cell's own style, or else its column's. New text must not come out struck.
    fn style(&self, column: u32, own: Option<u32>) -> usize {
        let of_column =
            self.columns.iter().find(|[min, max, _]| (*min..=*max).contains(&(column + 1)));
        let mut styles = own.into_iter().chain(of_column.map(|[.., style]| *style));
        styles.find(|&style| !self.styles.get(style).look.is_struck).unwrap_or(0) as usize
    }

    fn new_rows(&self, x: &str, rows: Cells<'_>) -> String {
        let mut out = String::new();
        for (row, cells) in rows {
            write_row(&mut out, x, row, cells, |column| self.style(column, None));
        }
        out
    }

    fn new_cells(&self, x: &str, row: u32, cells: RowCells<'_>) -> String {
        let mut out = String::new();
        for (column, text) in cells.into_iter().filter(|(_, text)| !text.is_empty()) {
            write_cell(&mut out, x, (row, column), self.style(column, None), &text);
        }
        out
    }
}

fn take_before<T>(map: &mut BTreeMap<u32, T>, end: u32) -> BTreeMap<u32, T> {
    let later = map.split_off(&end);
    std::mem::replace(map, later)
}

/// `x` is what the names of the sheet's elements start with.
pub(super) fn write_row(
    out: &mut String,
    x: &str,
    row: u32,
    cells: RowCells<'_>,
    style: impl Fn(u32) -> usize,
) {
    _ = write!(out, r#"<{x}row r="{}">"#, row + 1);
    for (column, text) in cells {
        write_cell(out, x, (row, column), style(column), &text);
    }
    _ = write!(out, "</{x}row>");
}

/// An inline string is never taken for a number or a formula.
fn write_cell(out: &mut String, x: &str, (row, column): (u32, u32), style: usize, text: &str) {
    _ = write!(out, r#"<{x}c r="{}{}" s="{style}""#, letters(column), row + 1);
    if text.is_empty() {
        return out.push_str("/>");
    }
    let has_edges = text.trim().len() < text.len();
    let space = if has_edges || text.contains('\n') { r#" xml:space="preserve""# } else { "" };
    _ = write!(out, r#" t="inlineStr"><{x}is><{x}t{space}>{}</{x}t></{x}is></{x}c>"#, spell(text));
}
