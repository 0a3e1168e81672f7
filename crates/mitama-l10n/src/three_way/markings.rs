//! Names the formatting that they have changed in a workbook. A merge does not carry it over, and it
//! may mean something to the team.

use super::tables::sheet_named;
use crate::document::{Document, Marking, Sheet};
use crate::problem::{Origin, Place, Problem};
use mitama_diagnostic::Code;
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

const MOST_LISTED: usize = 10;

/// A warning for each sheet.
pub(super) fn left_behind(label: &str, [base, ours, theirs]: [&dyn Document; 3]) -> Vec<Problem> {
    let warning = |sheet: &Sheet| {
        let tab = sheet.tab.as_deref()?;
        let [old, own] = [base, ours]
            .map(|workbook| sheet_named(workbook, tab).map_or(&[][..], |sheet| &sheet.markings));
        let origin = Origin::new(label, Some(tab), "row");
        let changed = spelt(changed_rows([old, own, &sheet.markings]))?;
        let message = format!(
            "their colours and other formatting are not merged, so look at their workbook: {changed}"
        );
        Some(Place::in_sheet(&origin, None).warning(Code::NotRead, message))
    };
    theirs.sheets().iter().filter_map(|sheet| warning(sheet)).collect()
}

/// Where they have added or removed a marking, and we have not done the same.
fn changed_rows(lists @ [base, _, theirs]: [&[Marking]; 3]) -> BTreeSet<Option<usize>> {
    let [old, own, other] = lists.map(|list| FxHashSet::from_iter(list.iter().map(|one| one.hash)));
    let is_left_behind = |Marking { hash, .. }: &&Marking| {
        old.contains(hash) != other.contains(hash) && own.contains(hash) != other.contains(hash)
    };
    base.iter().chain(theirs).filter(is_left_behind).map(|marking| marking.row).collect()
}

fn spelt(rows: BTreeSet<Option<usize>>) -> Option<String> {
    let spell = |row: &Option<usize>| {
        row.map_or("the sheet's columns, rules, links or tab".into(), |row| format!("row {row}"))
    };
    let mut places = Vec::from_iter(rows.iter().take(MOST_LISTED).map(spell));
    let more = rows.len() - places.len();
    places.extend((more > 0).then(|| format!("and {more} more")));
    (!places.is_empty()).then(|| places.join(", "))
}
