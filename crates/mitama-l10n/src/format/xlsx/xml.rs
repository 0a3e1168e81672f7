//! Sets cells in a workbook's own XML. No library rewrites a workbook without losing some of its
//! colours, comments or formulas, so every other part and element is copied as it is.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, Writer};
use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read, Write};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

/// New text by row and column, from 0. The empty text empties a cell.
pub(super) type Cells = BTreeMap<u32, BTreeMap<u32, String>>;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const RELATIONS: &str = "xl/_rels/workbook.xml.rels";

/// Lists the cells that have formulas. Excel makes it anew, and objects if it is out of date.
const CHAIN: &str = "calcChain.xml";

pub(super) fn set_cells(workbook: &[u8], sheets: BTreeMap<&str, Cells>) -> Result<Vec<u8>> {
    let mut zip = ZipArchive::new(Cursor::new(workbook))?;
    let mut read = |name: &str| -> Result<String> {
        let mut text = String::new();
        zip.by_name(name)?.read_to_string(&mut text)?;
        Ok(text)
    };
    let (tabs, relations) = (read("xl/workbook.xml")?, read(RELATIONS)?);
    let mut parts = HashMap::new();
    for (tab, cells) in sheets {
        let relation = look_up(&tabs, ("name", tab), "id")?;
        let target = look_up(&relations, ("Id", &relation), "Target")?;
        let part = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), Into::into);
        let edited = edit_sheet(&read(&part)?, cells);
        parts.insert(part, edited.map_err(|fault| format!("sheet {tab}: {fault}"))?);
    }
    for list in [RELATIONS, "[Content_Types].xml"].into_iter().filter(|_| relations.contains(CHAIN))
    {
        parts.insert(list.into(), without_chain(&read(list)?)?);
    }

    let mut out = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..zip.len() {
        let part = zip.by_index_raw(index)?;
        let name = String::from_utf8_lossy(part.name_raw()).into_owned();
        if let Some(bytes) = parts.get(&name) {
            out.start_file(name, SimpleFileOptions::default())?;
            out.write_all(bytes)?;
        } else if !name.ends_with(CHAIN) {
            out.raw_copy_file(part)?;
        }
    }
    Ok(out.finish()?.into_inner())
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|one| one.key.local_name().as_ref() == name)?;
    quick_xml::escape::unescape(&found.value).ok().map(Into::into)
}

/// The `wanted` attribute of the first element whose `key` has this value.
fn look_up(xml: &str, (key, value): (&str, &str), wanted: &str) -> Result<String> {
    let mut reader = Reader::from_str(xml);
    loop {
        match reader.read_event()? {
            Event::Start(element) | Event::Empty(element)
                if attribute(&element, key).as_deref() == Some(value) =>
            {
                return attribute(&element, wanted).ok_or("a sheet has no part".into());
            }
            Event::Eof => return Err(format!("`{value}` is not in the workbook").into()),
            _ => {}
        }
    }
}

fn without_chain(xml: &str) -> Result<Vec<u8>> {
    let (mut reader, mut writer) = (Reader::from_str(xml), Writer::new(Vec::new()));
    loop {
        match reader.read_event()? {
            Event::Eof => return Ok(writer.into_inner()),
            Event::Empty(element) if element.contains(CHAIN) => {}
            event => writer.write_event(event)?,
        }
    }
}

fn edit_sheet(xml: &str, cells: Cells) -> Result<Vec<u8>> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut sheet = Sheet { cells, ..Sheet::default() };
    // A row or a cell without a number follows the one before it.
    let (mut next_row, mut next_column) = (0, 0);
    loop {
        let event = reader.read_event()?;
        match &event {
            Event::Eof => return Ok(sheet.out),
            Event::Start(element) => match element.local_name().as_ref() {
                // It states the range in use, which may grow. It is optional.
                "dimension" => {
                    reader.read_to_end(element.name())?;
                    continue;
                }
                "col" => sheet.note_column(element),
                "sheetData" => sheet.prefix = element.name().as_ref().replace("sheetData", ""),
                "row" => {
                    let number = attribute(element, "r").and_then(|r| r.parse::<u32>().ok());
                    let row = number.map_or(next_row, |number| number.saturating_sub(1));
                    sheet.start_row(row)?;
                    (next_row, next_column) = (row.saturating_add(1), 0);
                }
                "c" => {
                    let column = attribute(element, "r").map_or(next_column, |r| column_of(&r));
                    next_column = column.saturating_add(1);
                    sheet.write_cells_before(column)?;
                    if let Some(text) = sheet.in_row.remove(&column) {
                        let span = reader.read_to_end(element.name())?;
                        if is_shared_formula(&xml[span.start as usize..span.end as usize]) {
                            let fault = "this cell's formula is shared with others, so replace \
                                         the column's formulas with their values first";
                            return Err(format!("row {next_row}: {fault}").into());
                        }
                        sheet.write_cell(column, attribute(element, "s"), &text)?;
                        continue;
                    }
                }
                _ => {}
            },
            Event::End(element) => match element.local_name().as_ref() {
                "row" => sheet.write_cells_before(u32::MAX)?,
                "sheetData" => sheet.start_row(u32::MAX)?,
                _ => {}
            },
            _ => {}
        }
        Writer::new(&mut sheet.out).write_event(event)?;
    }
}

/// Only the first cell of a shared formula has its text, and the range that it serves.
fn is_shared_formula(cell: &str) -> bool {
    look_up(cell, ("t", "shared"), "ref").is_ok_and(|range| range.contains(':'))
}

/// A sheet as far as it has been written.
#[derive(Default)]
struct Sheet {
    out: Vec<u8>,
    /// What the names of its elements start with, such as `x:`.
    prefix: String,
    /// The first and last column, from 1, of each style.
    styles: Vec<(u32, u32, String)>,
    /// What is still to be written in later rows, and in this one.
    cells: Cells,
    in_row: BTreeMap<u32, String>,
    row: u32,
}

impl Sheet {
    fn note_column(&mut self, element: &BytesStart<'_>) {
        let number = |name| attribute(element, name)?.parse().ok();
        let styled = || Some((number("min")?, number("max")?, attribute(element, "style")?));
        self.styles.extend(styled());
    }

    /// First writes any new rows that come before it.
    fn start_row(&mut self, row: u32) -> Result<()> {
        while let Some(new) = self.cells.first_entry().filter(|new| *new.key() < row) {
            (self.row, self.in_row) = new.remove_entry();
            write!(self.out, "<{}row r=\"{}\">", self.prefix, self.row + 1)?;
            self.write_cells_before(u32::MAX)?;
            write!(self.out, "</{}row>", self.prefix)?;
        }
        (self.row, self.in_row) = (row, self.cells.remove(&row).unwrap_or_default());
        Ok(())
    }

    fn write_cells_before(&mut self, end: u32) -> Result<()> {
        while let Some(new) = self.in_row.first_entry().filter(|new| *new.key() < end) {
            let (column, text) = new.remove_entry();
            let own = self.styles.iter().find(|(min, max, _)| (min..=max).contains(&&(column + 1)));
            self.write_cell(column, own.map(|(.., style)| style.clone()), &text)?;
        }
        Ok(())
    }

    /// An inline string is never taken for a number or a formula.
    fn write_cell(&mut self, column: u32, style: Option<String>, text: &str) -> Result<()> {
        let Self { out, prefix: x, row, .. } = self;
        let name = rust_xlsxwriter::utility::row_col_to_cell(*row, column.try_into()?);
        let style: u32 = style.and_then(|style| style.parse().ok()).unwrap_or(0);
        write!(out, "<{x}c r=\"{name}\" s=\"{style}\"")?;
        if text.is_empty() {
            return Ok(write!(out, "/>")?);
        }
        let text = escape(text);
        Ok(write!(
            out,
            " t=\"inlineStr\"><{x}is><{x}t xml:space=\"preserve\">{text}</{x}t></{x}is></{x}c>"
        )?)
    }
}

/// The column in a name such as `AB12`.
fn column_of(name: &str) -> u32 {
    let letters = name.bytes().take_while(u8::is_ascii_alphabetic).take(3);
    let digits = letters.map(|letter| u32::from(letter.to_ascii_uppercase() - b'A') + 1);
    digits.fold(0, |number, digit| 26 * number + digit).saturating_sub(1)
}

/// A workbook spells what XML cannot hold as `_x0007_`, so text that looks like that is spelt too.
fn escape(text: &str) -> String {
    let mut spelt = String::new();
    for (at, character) in text.char_indices() {
        let is_illegal =
            matches!(character, '\0'..='\u{8}' | '\u{B}'..='\u{1F}' | '\u{FFFE}'..='\u{FFFF}');
        if is_illegal || text[at..].starts_with("_x") {
            spelt += &format!("_x{:04X}_", u32::from(character));
        } else {
            spelt.push(character);
        }
    }
    quick_xml::escape::partial_escape(spelt).into()
}
