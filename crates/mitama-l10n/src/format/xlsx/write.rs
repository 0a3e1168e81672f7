//! Works out which cells an edit changes.

use super::cells::letters;
use super::layout::{HEADINGS, Heading, Layout};
use super::package::{MAIN, declared};
use super::splice::{Cells, set_cells, write_row};
use super::styles::{OurStyles, Styles};
use super::xml::Result;
use crate::document::{Edit, Part, Target, apart_from_ours};
use crate::work::{Column, EMPTY};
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
    styles: &Styles,
    edits: &[&Edit<'_>],
) -> Result<String> {
    set_cells(xml, plan(layout.clone(), &[], edits)?, styles)
}

/// The XML of a new sheet.
pub(super) fn new_sheet(styles: OurStyles, edits: &[&Edit<'_>]) -> Result<String> {
    let extras = edits.iter().flat_map(|edit| &edit.work.extras);
    let keys = Vec::from_iter(BTreeSet::from_iter(extras.map(|extra| extra.pair().0)));
    let ours = HEADINGS.map(|(_, title, width)| (Cow::from(title), width));
    let others = keys.iter().map(|key| (apart_from_ours(key, Heading::titled(key).is_some()), 24));
    let (titles, widths): (Vec<_>, Vec<_>) = ours.into_iter().chain(others).unzip();

    let frozen = r#"<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>"#;
    let mut xml = declared(&format!(
        r#"<worksheet xmlns="{MAIN}"><sheetViews><sheetView workbookViewId="0">{frozen}</sheetView></sheetViews><cols>"#
    ));
    for (number, width) in (1..).zip(widths) {
        let style = styles.text;
        write!(
            xml,
            r#"<col min="{number}" max="{number}" width="{width}" style="{style}" customWidth="1"/>"#
        )?;
    }
    xml += "</cols><sheetData>";
    write_row(&mut xml, "", 0, (0..).zip(titles).collect(), |_| styles.heading);
    for (row, cells) in plan(Layout::usual(keys.len()), &keys, edits)? {
        write_row(&mut xml, "", row, cells, |_| styles.text);
    }
    Ok(xml + "</sheetData></worksheet>")
}

/// `keys` are the team's own columns, which follow ours.
fn plan<'e>(mut layout: Layout, keys: &[&str], edits: &[&'e Edit<'_>]) -> Result<Cells<'e>> {
    let mut cells = Cells::new();
    for edit in edits {
        let (row, headings) = match &edit.target {
            Target::Row { index, parts } => {
                (*index as u32, parts.iter().flat_map(|&part| headings_of(part)).collect())
            }
            Target::New => (layout.free_row, Vec::from(HEADINGS.map(|(heading, ..)| heading))),
        };
        layout.free_row = layout.free_row.max(row.saturating_add(1));
        let mut texts = Vec::new();
        for heading in headings {
            let text = text_of(edit, heading);
            if layout.column(heading).is_none() && !text.is_empty() && !is_information(heading) {
                let title = heading.title();
                let lacking = || format!("add a row of headings, with `{title}` among them");
                let header = layout.header.ok_or_else(lacking)?;
                cells.entry(header).or_default().insert(layout.add_column(heading), title.into());
            }
            texts.extend(layout.column(heading).zip(Some(text)));
        }
        for (key, text) in edit.work.extras.iter().map(|extra| extra.pair()) {
            let column = keys.binary_search(&key).ok().map(|at| (HEADINGS.len() + at) as u32);
            texts.extend(column.zip(Some(text.into())));
        }
        if matches!(edit.target, Target::New) {
            texts.retain(|(_, text)| !text.is_empty());
        }
        for (column, text) in &texts {
            check(&layout, row, *column, text).map_err(|fault| {
                format!("cell {}{} ({}): {fault}", letters(*column), row + 1, edit.entry.position())
            })?;
        }
        cells.entry(row).or_default().extend(texts);
    }
    Ok(cells)
}

fn check(layout: &Layout, row: u32, column: u32, text: &str) -> std::result::Result<(), String> {
    let is_hidden = layout.merged.iter().any(|area| {
        let is_first = (row, column) == (*area.rows.start(), *area.columns.start());
        area.rows.contains(&row) && area.columns.contains(&column) && !is_first
    });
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
    }
}

/// A sheet that lacks such a column does not get it.
fn is_information(heading: Heading) -> bool {
    matches!(heading, Heading::Speaker | Heading::Original | Heading::ReachedBy)
}

fn text_of<'e>(edit: &'e Edit<'_>, heading: Heading) -> Cow<'e, str> {
    let Edit { entry, work, .. } = edit;
    let stage = |text: &'e Option<String>| match text.as_deref() {
        Some("") => Some(EMPTY),
        text => text,
    };
    let text = match heading {
        Heading::Speaker => entry.speaker.as_deref(),
        Heading::Original => Some(&*entry.source),
        Heading::Name => edit.name(),
        Heading::Tl => stage(&work.tl),
        Heading::Tlc => stage(&work.tlc),
        Heading::Edit => stage(&work.edit),
        Heading::Notes => work.notes.as_deref(),
        Heading::Id => Some(&*entry.id),
        Heading::Position => return entry.position().into(),
        Heading::ReachedBy => edit.reached_by,
        Heading::Fuzzy => work.fuzzy.then_some("fuzzy"),
        Heading::OldOriginal => work.old_source.as_deref(),
        Heading::Stamp => return entry.stamp.map(String::from).unwrap_or_default().into(),
        Heading::OwnName => work.name.as_ref().map(|_| "yes"),
    };
    text.unwrap_or_default().into()
}
