//! What differs between two readings of a team's files.

use crate::entry::Entry;
use crate::translation::Translation;
use crate::work::{Column, Work};
use std::collections::HashSet;
use std::sync::Arc;

/// One text that is new, replaced or gone.
#[derive(Clone, Debug)]
pub(crate) struct TextChange {
    pub entry: Entry,
    pub column: Column,
    pub old: Option<String>,
    pub new: Option<String>,
    /// The mark of each of the two that is a machine's draft.
    pub marks: [Option<String>; 2],
    /// Whether each of the two needs work.
    pub fuzzy: [bool; 2],
}

impl TextChange {
    /// Whether no person's text is in it. The history has no need of a draft, which can be made again.
    pub fn is_only_of_drafts(&self) -> bool {
        let [old, new] = self.marks.each_ref().map(Option::is_some);
        (old || self.old.is_none()) && (new || self.new.is_none())
    }
}

impl Translation {
    /// Both must be of one catalog.
    pub(crate) fn changes_to(&self, later: &Self) -> Vec<TextChange> {
        let mut changes = Vec::new();
        for (index, (old, new)) in self.slots.iter().zip(&later.slots).enumerate() {
            let is_same_row =
                old.work.as_ref().map(Arc::as_ptr) == new.work.as_ref().map(Arc::as_ptr);
            if is_same_row
                && self.catalog.lines().contains(&index)
                && self.own_name(index) == later.own_name(index)
            {
                continue;
            }
            let (old, new) = (self.work_at(index), later.work_at(index));
            for column in Column::ALL.into_iter().filter(|&column| old[column] != new[column]) {
                changes.push(TextChange {
                    entry: self.catalog[index].clone(),
                    column,
                    old: old[column].clone(),
                    new: new[column].clone(),
                    marks: [&old, &new].map(|work| work.mark_on(column)),
                    fuzzy: [&old, &new].map(|work| work.is_fuzzy_in(column)),
                });
            }
        }
        if self.strays.iter().all(|(stray, _)| stray.work.is_empty()) {
            return changes;
        }
        // A stale row may have got another number, or its line back.
        let mut kept = HashSet::new();
        let lines = later.catalog.lines().map(|line| (&later.catalog[line], later.slot_work(line)));
        let strays = later.strays.iter().map(|(stray, _)| (&stray.entry, &stray.work));
        for (entry, work) in lines.chain(strays) {
            kept.extend(Work::texts(work).map(|(column, text)| (entry.key.hash, column, text)));
        }
        for (stray, _) in &self.strays {
            for (column, text) in stray.work.texts() {
                if !kept.contains(&(stray.entry.key.hash, column, text)) {
                    changes.push(TextChange {
                        entry: stray.entry.clone(),
                        column,
                        old: Some(text.into()),
                        new: None,
                        marks: [stray.work.mark_on(column), None],
                        fuzzy: [stray.work.is_fuzzy_in(column), false],
                    });
                }
            }
        }
        changes
    }

    /// Whether it has fewer rows than an earlier reading, or a file that is no longer read whole.
    /// That is how a folder looks while another program is still writing to it.
    pub fn has_shrunk_from(&self, earlier: &Self) -> bool {
        let damaged =
            |translation: &Self| translation.files.iter().filter_map(|file| file.damage()).count();
        self.rows().count() < earlier.rows().count() || damaged(self) > damaged(earlier)
    }
}
