//! Works out which cells an edit changes.

use super::cells::{Shared, letters};
use super::layout::{HEADINGS, Heading, Layout};
use super::package::{MAIN, declared};
use super::splice::{Cells, set_cells, write_row};
use super::styles::OurStyles;
use super::xml::Result;
use crate::document::{Edit, Part, Target};
use crate::machine::MACHINE;
use crate::work::{Column, EMPTY, Extra};
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::Write;

/// What Excel allows in a cell, in UTF-16 units.
const MAX_CELL_LEN: usize = 32_767;
const MAX_ROWS: u32 = 1 << 20;
const MAX_COLUMNS: u32 = 1 << 14;

/// The XML of a sheet that is there already.
pub(super) fn edited(
    xml: &str,
    layout: &Layout,
    shared: &Shared,
    edits: &[&Edit<'_>],
) -> Result<String> {
    let mut plan = Plan::new(layout.clone());
    for edit in edits {
        match &edit.target {
            Target::Row { parts, .. } => {
                let row = plan.put(edit, parts.iter().flat_map(|&part| headings_of(part)))?;
                for part in parts {
                    let &Part::Extra(index) = part else { continue };
                    plan.put_own(edit, row, edit.work.extras[index].pair())?;
                }
            }
            Target::New => plan.put_whole(&[edit])?,
            &Target::Gone { index } => {
                let emptied = (0..plan.layout.free_column).map(|column| (column, "".into()));
                plan.cells.insert(index as u32, emptied.collect());
            }
        }
    }
    set_cells(xml, plan.cells, &shared.styles)
}

/// The XML of a new sheet.
pub(super) fn new_sheet(styles: OurStyles, edits: &[&Edit<'_>]) -> Result<String> {
    let mut plan = Plan::new(Layout::usual());
    plan.restore_headings();
    plan.put_whole(edits)?;
    let widths = HEADINGS.map(|(.., width)| width).into_iter().chain(std::iter::repeat(24));

    let frozen = r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>"#;
    let mut xml = declared(&format!(
        r#"<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0">{frozen}</sheetView></sheetViews><cols>"#
    ));
    for (number, width) in (1..=plan.layout.free_column).zip(widths) {
        let style = styles.text;
        write!(
            xml,
            r#"<col min="{number}" max="{number}" width="{width}" style="{style}" customWidth="1"/>"#
        )?;
    }
    xml += "</cols><sheetData>";
    for (row, cells) in plan.cells {
        write_row(
            &mut xml,
            "",
            row,
            cells,
            |_| if row == 0 { styles.heading } else { styles.text },
        );
    }
    Ok(xml + "</sheetData></worksheet>")
}

/// The XML of a sheet with nothing in it.
pub(super) fn empty_sheet() -> String {
    declared(&format!(r#"<worksheet xmlns="{MAIN}"><sheetData/></worksheet>"#))
}

/// The cells to write, and the layout that the sheet has with them.
pub(super) struct Plan<'e> {
    pub layout: Layout,
    pub cells: Cells<'e>,
}

impl<'e> Plan<'e> {
    pub fn new(layout: Layout) -> Self {
        Self { layout, cells: Cells::new() }
    }

    /// Gives each of our columns its usual heading.
    pub fn restore_headings(&mut self) {
        let header = *self.layout.header.get_or_insert(0);
        let titled =
            |heading: Heading| Some((self.layout.column(heading)?, heading.title().into()));
        self.cells.entry(header).or_default().extend(Heading::all().filter_map(titled));
    }

    /// Writes every column of each row, the team's own too.
    pub fn put_whole(&mut self, edits: &[&'e Edit<'_>]) -> Result<()> {
        let extras = |edit: &&'e Edit<'_>| {
            // A row that is there already has its own formulas.
            let is_new = matches!(edit.target, Target::New);
            edit.work
                .extras
                .iter()
                .filter(move |extra| is_new || !extra.is_computed())
                .map(Extra::pair)
        };
        for key in BTreeSet::from_iter(edits.iter().flat_map(extras).map(|(key, _)| key)) {
            self.own_column(key)?;
        }
        for edit in edits {
            let row = self.put(edit, Heading::all())?;
            extras(edit).try_for_each(|pair| self.put_own(edit, row, pair))?;
        }
        Ok(())
    }

    fn put_own(
        &mut self,
        edit: &Edit<'_>,
        row: u32,
        (key, text): (&'e str, &'e str),
    ) -> Result<()> {
        let column = self.own_column(key)?;
        self.put_text(edit, row, column, text.into())
    }

    /// It is added if the sheet lacks it.
    fn own_column(&mut self, key: &'e str) -> Result<u32> {
        if let Some(column) = self.layout.own_column(key) {
            return Ok(column);
        }
        let (column, title) = self.layout.add_own_column(key);
        self.put_heading(column, title)?;
        Ok(column)
    }

    /// Writes some of our columns, and gives the row.
    fn put(
        &mut self,
        edit: &'e Edit<'_>,
        headings: impl IntoIterator<Item = Heading>,
    ) -> Result<u32> {
        let row = edit.index().map_or(self.layout.free_row, |index| index as u32);
        self.layout.free_row = self.layout.free_row.max(row.saturating_add(1));
        for heading in headings {
            let text = text_of(edit, heading);
            if self.layout.column(heading).is_none() && !text.is_empty() && !is_information(heading)
            {
                let column = self.layout.add_column(heading);
                self.put_heading(column, heading.title().into())?;
            }
            if let Some(column) = self.layout.column(heading) {
                self.put_text(edit, row, column, text)?;
            }
        }
        Ok(row)
    }

    fn put_heading(&mut self, column: u32, title: Cow<'e, str>) -> Result<()> {
        let lacking = || format!("add a row of headings, with `{title}` among them");
        let header = self.layout.header.ok_or_else(lacking)?;
        self.cells.entry(header).or_default().insert(column, title);
        Ok(())
    }

    fn put_text(
        &mut self,
        edit: &Edit<'_>,
        row: u32,
        column: u32,
        text: Cow<'e, str>,
    ) -> Result<()> {
        if text.is_empty() && matches!(edit.target, Target::New) {
            return Ok(());
        }
        check(&self.layout, row, column, &text).map_err(|fault| {
            format!("cell {}{} ({}): {fault}", letters(column), row + 1, edit.entry.position())
        })?;
        self.cells.entry(row).or_default().insert(column, text);
        Ok(())
    }
}

fn check(layout: &Layout, row: u32, column: u32, text: &str) -> std::result::Result<(), String> {
    let is_hidden = layout.merged.iter().any(|area| area.hides(row, column));
    match () {
        () if row >= MAX_ROWS || column >= MAX_COLUMNS => Err("the sheet is full".into()),
        () if text.len() > MAX_CELL_LEN && text.encode_utf16().count() > MAX_CELL_LEN => {
            Err(format!("a cell holds at most {MAX_CELL_LEN} characters"))
        }
        () if is_hidden && !text.is_empty() => {
            Err("it is merged into another cell, so unmerge those first".into())
        }
        () => Ok(()),
    }
}

fn headings_of(part: Part) -> Vec<Heading> {
    match part {
        Part::Address => vec![Heading::Id, Heading::Position, Heading::Stamp],
        Part::Fuzzy => vec![Heading::Fuzzy],
        Part::Column(Column::Name) => vec![Heading::Speaker, Heading::Name, Heading::OwnName],
        Part::Column(column) => vec![Heading::of(column)],
        Part::Source => vec![Heading::Original],
        Part::Extra(_) => Vec::new(),
    }
}

/// A sheet that lacks such a column does not get it.
fn is_information(heading: Heading) -> bool {
    matches!(heading, Heading::Speaker | Heading::Original | Heading::ReachedBy | Heading::FullName)
}

fn text_of<'e>(edit: &'e Edit<'_>, heading: Heading) -> Cow<'e, str> {
    let Edit { entry, work, .. } = edit;
    let stage = |text: &'e Option<String>| match text.as_deref() {
        Some("") => Some(EMPTY),
        text => text,
    };
    let text = match heading {
        Heading::Speaker => entry.speaker.as_deref(),
        Heading::FullName => entry.full_name.as_deref(),
        Heading::Original => Some(&*entry.source),
        Heading::Name => edit.name(),
        Heading::Tl => stage(&work.tl),
        Heading::Tlc => stage(&work.tlc),
        Heading::Edit => stage(&work.edit),
        Heading::Notes => work.notes.as_deref(),
        Heading::Id => Some(&*entry.id),
        Heading::Position => return entry.position().into(),
        Heading::ReachedBy => edit.reached_by,
        Heading::Fuzzy => match &work.machine {
            Some(mark) => return format!("{MACHINE} {mark}").into(),
            None => work.fuzzy.then_some("fuzzy"),
        },
        Heading::OldOriginal => work.old_source.as_deref(),
        Heading::Stamp => return entry.stamp.map(String::from).unwrap_or_default().into(),
        Heading::OwnName => work.name.as_ref().map(|_| "yes"),
    };
    text.unwrap_or_default().into()
}
