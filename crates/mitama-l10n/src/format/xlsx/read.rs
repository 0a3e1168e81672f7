//! Makes rows of a sheet's cells.

use super::cells::{Cell, Grid, Kind};
use super::comments::Comments;
use super::layout::{Heading, Layout, cell_in};
use super::xml::Result;
use crate::document::{Cells, Fault, Remark, Row, Sheet, Site, Sources, line_of};
use crate::id::Stamp;
use crate::machine::{MACHINE, parse_mark};
use crate::text::unix_lines;
use crate::work::{Column, EMPTY, Extra, Work};
use mitama_diagnostic::Code;
use std::hash::{DefaultHasher, Hash, Hasher};

/// What Fuzzy may say. Anything else there marks the row too, and is kept.
const MARK: [&str; 6] = ["yes", "y", "x", "true", "1", "fuzzy"];
/// What Own name may say. Anything else there is a name, since a speaker may be `X` or `???`.
const OWN_NAME_MARK: [&str; 3] = ["yes", "true", "1"];
const NO_MARK: [&str; 4] = ["", "no", "false", "0"];

pub(super) fn sheet(grid: &Grid<'_>, layout: &Layout, comments: &Comments) -> Result<Sheet> {
    let mut sheet = Sheet {
        unit: "row",
        sources: Sources::Editable,
        faults: layout.faults(grid),
        size: grid.size,
        has_formulas: grid.has_formulas,
        lists_entries: layout.lists_entries,
        digest: if layout.lists_entries { 0 } else { digest(grid) },
        cells: if layout.lists_entries { Cells::new() } else { shown(grid) },
        ..Sheet::default()
    };
    let titles = grid.rows.range(..layout.header.unwrap_or(0));
    let mut remarks = Vec::from_iter(titles.map(|(_, cells)| remark(cells)));
    for (&index, cells) in grid.rows.range(layout.first_row..) {
        let row = Row { index: index as usize, number: index as usize + 1, ..Row::default() };
        let reader = Reader { cells, layout, faults: &mut sheet.faults, row };
        let Some((mut row, mut work)) = reader.read() else {
            remarks.push(remark(cells));
            continue;
        };
        let own = cells.iter().filter(|cell| !layout.is_ours(cell.column));
        for cell in own.filter(|cell| cell.formula.is_none() || cell.has_result()) {
            let key = layout.key_of(cell.column);
            sheet.size.bytes += key.len();
            sheet.size.extras += 1;
            sheet.size.check()?;
            let text = cell.shown.to_string();
            work.extras.push(match cell.formula.is_some() {
                true => Extra::Computed { key, text },
                false => Extra::Text { key, text },
            });
        }
        row.remarks.append(&mut remarks);
        sheet.rows.push(row.with(work));
    }
    if let Some(last) = sheet.rows.last_mut() {
        last.remarks.append(&mut remarks);
    }
    for (&(row, column), texts) in comments {
        let title = layout.title_of(column);
        let next = sheet.rows.partition_point(|entry| entry.index < row as usize);
        let nearest = next.min(sheet.rows.len().saturating_sub(1));
        let Some(entry) = sheet.rows.get_mut(nearest) else { break };
        let place =
            if entry.index == row as usize { title } else { format!("row {}", row as usize + 1) };
        entry.remarks.extend(
            texts
                .iter()
                .map(|text| beside(format!("comment on {place}: {}", unix_lines(text.clone())))),
        );
    }
    let unkept = if layout.lists_entries { &Comments::new() } else { comments };
    sheet.markings = grid.looks.markings(layout, &sheet.rows, unkept);
    let mut remarks = sheet.rows.iter().flat_map(|row| &row.remarks);
    sheet.is_customised = !sheet.markings.is_empty()
        || layout.is_rearranged()
        || remarks.any(|remark| remark.site == Site::Beside);
    Ok(sheet)
}

/// A row that people put between the entries.
fn remark(cells: &[Cell<'_>]) -> Remark {
    beside(Vec::from_iter(cells.iter().map(|cell| &*cell.shown)).join(" "))
}

fn beside(text: String) -> Remark {
    Remark { site: Site::Beside, text }
}

fn shown(grid: &Grid<'_>) -> Cells {
    let cells =
        grid.rows.iter().flat_map(|(&row, cells)| cells.iter().map(move |cell| (row, cell)));
    cells.map(|(row, cell)| ((row, cell.column), unix_lines(cell.shown.to_string()))).collect()
}

fn digest(grid: &Grid<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for (row, cells) in &grid.rows {
        cells.iter().for_each(|cell| {
            (row, cell.column, cell.formula.as_ref().unwrap_or(&cell.shown)).hash(&mut hasher)
        });
    }
    hasher.finish()
}

/// Reads one row.
struct Reader<'r, 'a> {
    cells: &'r [Cell<'a>],
    layout: &'r Layout,
    faults: &'r mut Vec<Fault>,
    row: Row,
}

impl<'r, 'a> Reader<'r, 'a> {
    /// `None` if it is no entry.
    fn read(mut self) -> Option<(Row, Work)> {
        let id = self.shown(Heading::Id).map(str::trim).filter(|id| !id.is_empty());
        if id.is_none() && self.is_totals() {
            return None;
        }
        let mut work = Work::default();
        for stage in Column::STAGES.into_iter().rev() {
            // What became of a cell matters only while no later stage is filled.
            let matters = work.column("").is_none();
            let text = self.typed(stage, matters);
            work[stage] = text.map(|text| if text.trim() == EMPTY { String::new() } else { text });
        }
        let name = self.typed(Column::Name, true).filter(|name| !name.trim().is_empty());
        let is_translated =
            work.stages().any(|(_, text)| text.is_empty() || !text.trim().is_empty());
        let is_remark =
            self.layout.column(Heading::Id).is_some() || self.cell(Heading::Original).is_none();
        if id.is_none() && !is_translated && name.is_none() && is_remark {
            return None;
        }
        work.fuzzy = self.is_marked(Heading::Fuzzy);
        work.machine = self
            .shown(Heading::Fuzzy)
            .and_then(|mark| parse_mark(mark.trim().strip_prefix(MACHINE)?));
        work.old_source = self.exported(Heading::OldOriginal);
        work.notes = self.shown(Heading::Notes).map(|notes| unix_lines(notes.into()));
        let speaker = self.exported(Heading::Speaker);
        match (self.besides(Heading::OwnName, &OWN_NAME_MARK), name) {
            (Some(own), other) => {
                (work.name, self.row.speaker) = (Some(own.into()), speaker);
                let other = other.filter(|other| other != own);
                self.row.remarks.extend(other.map(|other| Remark {
                    site: Site::Column(Column::Name),
                    text: format!("other name: {other}"),
                }));
            }
            (None, Some(name)) if self.is_marked(Heading::OwnName) => {
                (work.name, self.row.speaker) = (Some(name), speaker)
            }
            (None, Some(name)) => (self.row.name, self.row.speaker) = (Some(name), speaker),
            (None, None) => self.row.name = speaker,
        }
        let strange = [
            self.besides(Heading::Fuzzy, &MARK)
                .filter(|text| text.contains(char::is_alphabetic) && work.machine.is_none()),
            self.shown(Heading::Position).filter(|text| line_of(text).is_none()),
            self.shown(Heading::ReachedBy).filter(|text| line_of(text).is_none()),
            self.shown(Heading::Stamp).filter(|text| text.parse::<Stamp>().is_err()),
        ];
        let remarks =
            strange.into_iter().flatten().map(|text| Remark { site: Site::Row, text: text.into() });
        self.row.remarks.extend(remarks);
        let row = Row {
            id: id.map(Into::into),
            stamp: self.shown(Heading::Stamp).and_then(|stamp| stamp.parse().ok()),
            line: self.shown(Heading::Position).and_then(line_of),
            source: self.exported(Heading::Original),
            full_name: self.exported(Heading::FullName),
            ..self.row
        };
        Some((row, work))
    }

    /// A row of totals has only formulas where texts go. Beside a label, they must be over a range.
    fn is_totals(&self) -> bool {
        let stages = Column::STAGES.into_iter().filter_map(|stage| self.cell(Heading::of(stage)));
        let formulas = Option::<Vec<_>>::from_iter(stages.map(|cell| cell.formula.as_ref()));
        let has_label = self.cell(Heading::Original).or(self.cell(Heading::Name)).is_some();
        formulas.is_some_and(|all| !has_label || all.iter().any(|formula| formula.contains(':')))
    }

    fn cell(&self, heading: Heading) -> Option<&'r Cell<'a>> {
        cell_in(self.cells, self.layout.column(heading)?)
    }

    fn shown(&self, heading: Heading) -> Option<&'r str> {
        self.cell(heading).map(|cell| &*cell.shown)
    }

    fn is_marked(&self, heading: Heading) -> bool {
        self.shown(heading).is_some_and(|mark| !NO_MARK.contains(&&*mark.trim().to_lowercase()))
    }

    /// What a column for a mark says, if that is more than a mark.
    fn besides(&self, heading: Heading, marks: &[&str]) -> Option<&'r str> {
        let is_mark = |text: &str| marks.iter().any(|mark| mark.eq_ignore_ascii_case(text.trim()));
        self.shown(heading).filter(|text| self.is_marked(heading) && !is_mark(text))
    }

    /// The export wrote these as text, so a value is that same text, mangled.
    fn exported(&self, heading: Heading) -> Option<String> {
        let is_text = |cell: &&Cell<'_>| matches!(cell.kind, Kind::Text | Kind::Struck(_));
        self.cell(heading).filter(is_text).map(|cell| unix_lines(cell.shown.to_string()))
    }

    /// The text that somebody meant a column to have.
    fn typed(&mut self, column: Column, matters: bool) -> Option<String> {
        let Cell { shown, kind, .. } = self.cell(Heading::of(column))?;
        let (title, number) = (Heading::of(column).title(), Some(self.row.number));
        let turned = |what| format!("the spreadsheet turned the {title} cell into {what}");
        let (text, fault, remark) = match kind {
            Kind::Text => (Some(&**shown), None, None),
            Kind::Struck(left) => {
                let message = format!("what is struck out in the {title} cell is left out");
                let remark = format!("{title} with what was struck out: {shown}");
                let left = Some(&**left).filter(|left| !left.trim().is_empty());
                (left, Some(Fault::warning(Code::StruckOut, number, message)), Some(remark))
            }
            Kind::Value => {
                let message = turned("a value")
                    + &format!(
                        "; it reads as `{shown}`, without any %, currency or zeros that were typed"
                    );
                (Some(&**shown), Some(Fault::warning(Code::CellType, number, message)), None)
            }
            Kind::Nothing => {
                let message = format!(
                    "the formula in the {title} cell gives 0, as it does for an empty cell, so it does not count"
                );
                (None, Some(Fault::warning(Code::CellType, number, message)), None)
            }
            Kind::Lost(what) => {
                let message = turned(what) + "; format it as text and type it again";
                (
                    None,
                    Some(Fault::error(Code::CellType, number, message)),
                    Some(format!("{title}: {shown}")),
                )
            }
        };
        self.faults.extend(fault.filter(|_| matters));
        self.row.remarks.extend(remark.map(|text| Remark { site: Site::Column(column), text }));
        text.map(|text| unix_lines(text.into()))
    }
}
