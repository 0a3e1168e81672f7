//! Merges glossaries by their terms, and a team's other sheets by their cells.

use super::rows::holds_entries;
use super::{fields, joined};
use crate::document::{Cells, Document, Sheet};
use crate::glossary::table::{Fields, NOTE, SOURCE, SPEAKER, Table};
use crate::glossary::{is_its_sheet, table_in};
use crate::notes::{conflict, dispute};
use crate::problem::{Origin, Place, Problem};
use crate::text::capitalised;
use mitama_diagnostic::Code;
use std::collections::{BTreeSet, HashMap};

/// A term's source and speaker, and how many rows above have the same.
type Name = (Option<String>, Option<String>, usize);

fn by_name(table: &Table<'_>) -> Vec<(Name, u32, Fields)> {
    let mut counts = HashMap::new();
    let named = |(row, fields): (u32, Fields)| {
        let (source, speaker) = (fields.get(SOURCE).cloned(), fields.get(SPEAKER).cloned());
        let count = counts
            .entry((source.clone(), speaker.clone()))
            .and_modify(|count| *count += 1)
            .or_insert(0);
        ((source, speaker, *count), row, fields)
    };
    table.rows().into_iter().map(named).collect()
}

/// The cells that change in our glossary.
pub(super) fn terms(
    origin: &Origin,
    base: Option<&Table<'_>>,
    mut ours: Table<'_>,
    theirs: &Table<'_>,
    conflicts: &mut Vec<Problem>,
) -> Cells {
    let lists = [base.map(by_name).unwrap_or_default(), by_name(&ours), by_name(theirs)];
    let maps = lists.each_ref().map(|list| {
        HashMap::<_, _>::from_iter(list.iter().map(|(name, row, fields)| (name, (*row, fields))))
    });
    let only_theirs = lists[2].iter().filter(|(name, ..)| !maps[1].contains_key(name));
    let nothing = Fields::new();
    for (name, ..) in lists[1].iter().chain(only_theirs) {
        let row = maps[1].get(name).map(|&(row, _)| row);
        let [old, own, other] =
            maps.each_ref().map(|map| map.get(name).map_or(&nothing, |&(_, fields)| fields));
        let (merged, messages) = term(old, own, other);
        if merged != *own {
            ours.change(row, own, &merged);
        }
        let place = Place::in_sheet(origin, row.map(|row| row as usize + 1));
        conflicts
            .extend(messages.into_iter().map(|message| place.warning(Code::Disputed, message)));
    }
    ours.changes
}

/// A term that is not there has no fields.
fn term(base: &Fields, ours: &Fields, theirs: &Fields) -> (Fields, Vec<String>) {
    if let Some(whole) = joined(base, ours, theirs) {
        return (whole.clone(), Vec::new());
    }
    let source = ours.get(SOURCE).or(theirs.get(SOURCE)).cloned().unwrap_or_default();
    let (mut merged, mut notes, mut messages) = (Fields::new(), Vec::new(), Vec::new());
    if ours.is_empty() || theirs.is_empty() {
        merged = if ours.is_empty() { theirs } else { ours }.clone();
        notes.extend(
            merged
                .remove(NOTE)
                .into_iter()
                .chain([conflict("this term", Some("one side removed it"))]),
        );
        messages
            .push(format!("one side removed `{source}` and the other changed it, so it is kept"));
    } else {
        let [old, own, other] = [base, ours, theirs].map(|fields| fields.get(NOTE).cloned());
        notes.extend(fields::notes(&old, &own, &other));
        for heading in BTreeSet::from_iter(ours.keys().chain(theirs.keys()))
            .into_iter()
            .filter(|key| *key != NOTE)
        {
            let [old, own, other] =
                [base, ours, theirs].map(|fields| fields.get(heading).map(String::as_str));
            let kept = joined(&old, &own, &other).copied().unwrap_or_else(|| {
                let (kept, lost) = if own.is_none() { (other, own) } else { (own, other) };
                notes.push(conflict(&capitalised(heading), lost));
                messages.push(dispute(&format!("the {heading} of `{source}`"), kept, lost));
                kept
            });
            merged.extend(kept.map(|text| (heading.clone(), text.into())));
        }
    }
    merged.extend((!notes.is_empty()).then(|| (NOTE.into(), notes.join("\n"))));
    (merged, messages)
}

/// The cells to set in our workbook, for what they have changed in the sheets that hold no entries.
pub(super) fn own_sheets(
    label: &str,
    workbooks: [&dyn Document; 3],
    conflicts: &mut Vec<Problem>,
) -> Vec<(String, Cells)> {
    let mut changes = Vec::new();
    for theirs in workbooks[2].sheets().iter().filter(|sheet| !holds_entries(sheet)) {
        let tab = theirs.tab.as_deref().unwrap_or_default();
        let [base, ours] = [workbooks[0], workbooks[1]].map(|workbook| sheet_named(workbook, tab));
        let origin = Origin::new(label, Some(tab), "row");
        if [base, ours].iter().flatten().any(|sheet| sheet.digest == theirs.digest) {
            continue;
        }
        let glossary = |sheet: Option<_>| {
            sheet
                .filter(|_| is_its_sheet(tab))
                .and_then(|sheet: &Sheet| table_in(&sheet.cells).ok())
        };
        if let (Some(own), Some(other)) = (glossary(ours), glossary(Some(theirs))) {
            changes.push((
                tab.into(),
                terms(&origin, glossary(base).as_ref(), own, &other, conflicts),
            ));
        } else if let Some(cells) = changed_cells(base, ours, theirs) {
            changes.push((tab.into(), cells));
        } else {
            let start = String::from_iter(tab.chars().take(12));
            let mut names = (1..).map(|number| format!("{start} (theirs {number})"));
            let name =
                names.find(|name| sheet_named(workbooks[1], name).is_none()).unwrap_or_default();
            let message = format!(
                "their changes do not fit into this sheet, so its text is copied as `{name}`"
            );
            conflicts.push(Place::in_sheet(&origin, None).warning(Code::Disputed, message));
            changes.push((name, theirs.cells.clone()));
        }
    }
    changes.retain(|(_, cells)| !cells.is_empty());
    changes
}

pub(super) fn sheet_named<'a>(workbook: &'a dyn Document, tab: &str) -> Option<&'a Sheet> {
    let is_it = |sheet: &&Sheet| {
        sheet.tab.as_ref().is_some_and(|own| own.to_lowercase() == tab.to_lowercase())
    };
    workbook.sheets().iter().map(|sheet| &**sheet).find(is_it)
}

/// `None` if ours has changed too, since its rows may have moved, or if theirs has formulas.
fn changed_cells(base: Option<&Sheet>, ours: Option<&Sheet>, theirs: &Sheet) -> Option<Cells> {
    let is_untouched = base.map(|sheet| sheet.digest) == ours.map(|sheet| sheet.digest);
    let mut cells = theirs.cells.clone();
    for (at, text) in ours.iter().flat_map(|sheet| &sheet.cells) {
        if cells.entry(*at).or_default() == text {
            cells.remove(at);
        }
    }
    (is_untouched && !theirs.has_formulas).then_some(cells)
}
