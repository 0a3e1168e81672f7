//! Tables as spreadsheets save them, with commas, semicolons or tabs.

use super::text_file::{decode, git_conflict, rewrite};
use crate::document::Cells;
use std::collections::BTreeSet;
use std::ops::Range;

/// What makes a spreadsheet take a cell for a formula. A `'` before it keeps the cell text.
const FORMULA_MARKS: [char; 4] = ['=', '+', '-', '@'];

const MAX_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Csv {
    pub bytes: Vec<u8>,
    pub cells: Cells,
    separator: u8,
    /// Where each row is in the text, with its line end.
    spans: Vec<Range<usize>>,
}

impl Csv {
    /// Reads the file with the first separator under which it is the table that `is_wanted`.
    pub fn read(bytes: &[u8], is_wanted: impl Fn(&Cells) -> bool) -> Result<Option<Self>, String> {
        if bytes.len() > MAX_BYTES {
            return Err(format!("it is over the limit of {} MiB", MAX_BYTES >> 20));
        }
        let text = decode(bytes).map_err(|fault| fault + ", which Excel calls “CSV UTF-8”")?;
        if let Some(cause) = git_conflict(&text) {
            return Err(cause);
        }
        for separator in *b",;\t" {
            let mut table =
                Self { bytes: bytes.into(), cells: Cells::new(), separator, spans: vec![] };
            table.parse(&text).map_err(|error| error.to_string())?;
            if is_wanted(&table.cells) {
                return table.check_quotes(&text).map(|()| Some(table));
            }
        }
        Ok(None)
    }

    fn parse(&mut self, text: &str) -> csv::Result<()> {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(self.separator).has_headers(false).flexible(true);
        let (mut reader, mut record) =
            (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
        let mut end = 0;
        while reader.read_record(&mut record)? {
            // The reader passes over empty lines, which a spreadsheet counts as rows.
            while let Some(length) = line_end(&text[end..]) {
                self.spans.push(end..end + length);
                end += length;
            }
            let (start, row) = (end, self.spans.len() as u32);
            end = reader.position().byte() as usize;
            end += usize::from(text[..end].ends_with('\r') && text[end..].starts_with('\n'));
            self.spans.push(start..end);
            let filled = (0..).zip(&record).filter(|(_, field)| !field.is_empty());
            self.cells.extend(filled.map(|(column, field)| ((row, column), unguarded(field))));
        }
        Ok(())
    }

    /// A quote that is never closed would take all the rows after it for one cell.
    fn check_quotes(&self, text: &str) -> Result<(), String> {
        let last = self.spans.last().map_or("", |span| &text[span.clone()]);
        if last.matches('"').count() % 2 == 1 && last.trim_end().contains(['\n', '\r']) {
            return Err(format!("row {}: a `\"` is never closed", self.spans.len()));
        }
        Ok(())
    }

    /// The file with some cells set. Other rows keep their bytes, and a row that is emptied goes.
    pub fn write(&self, changes: &Cells) -> Result<Vec<u8>, String> {
        let mut cells = self.cells.clone();
        cells.extend(changes.clone());
        let width = cells.keys().map(|&(_, column)| column + 1).max().unwrap_or(0);
        let changed = BTreeSet::from_iter(changes.keys().map(|&(row, _)| row));
        rewrite(&self.bytes, |text, newline| {
            let (mut out, mut done) = (String::new(), 0);
            for &row in &changed {
                let span = self.spans.get(row as usize).cloned().unwrap_or(text.len()..text.len());
                out += &text[done..span.start];
                done = span.end;
                let field = |column| cells.get(&(row, column)).map_or("", String::as_str);
                if (0..width).any(|column| !field(column).is_empty()) {
                    out += if out.is_empty() || out.ends_with(['\n', '\r']) { "" } else { newline };
                    out +=
                        &self.record((0..width).map(field)).map_err(|error| error.to_string())?;
                    out += newline;
                }
            }
            Ok(out + &text[done..])
        })
    }

    fn record<'a>(&self, fields: impl Iterator<Item = &'a str>) -> csv::Result<String> {
        let mut bytes = Vec::new();
        let mut writer =
            csv::WriterBuilder::new().delimiter(self.separator).from_writer(&mut bytes);
        writer.write_record(fields.map(guarded))?;
        drop(writer);
        Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\n').into())
    }
}

fn line_end(text: &str) -> Option<usize> {
    ["\r\n", "\n", "\r"].into_iter().find(|end| text.starts_with(end)).map(str::len)
}

fn guarded(text: &str) -> String {
    let needs_guard = text.trim_start_matches('\'').starts_with(FORMULA_MARKS);
    format!("{}{text}", if needs_guard { "'" } else { "" })
}

fn unguarded(field: &str) -> String {
    let is_guarded = |rest: &&str| rest.trim_start_matches('\'').starts_with(FORMULA_MARKS);
    crate::text::unix_lines(field.strip_prefix('\'').filter(is_guarded).unwrap_or(field).into())
}
