//! Merges the work on one entry, field by field.

use super::joined;
use crate::notes::{conflict, dispute, paragraphs};
use crate::work::{Column, Extra, Work, is_approval};
use std::collections::{BTreeSet, HashSet};

/// The work after both people's changes, and a sentence about each conflict.
pub(super) struct Outcome {
    pub work: Work,
    pub conflicts: Vec<String>,
}

impl Outcome {
    pub fn of(base: &Work, ours: &Work, theirs: &Work) -> Self {
        let differs = |work: &Work| Column::STAGES.iter().any(|&stage| work[stage] != base[stage]);
        let has_changed = |work: &Work| differs(work) || base.is_machine() && !work.is_machine();
        // A new draft gives way to any change on the other side.
        if theirs.is_machine() && theirs.tl != base.tl && has_changed(ours) {
            return Self::of(base, ours, &theirs.undrafted(base));
        }
        if ours.is_machine() && ours.tl != base.tl && has_changed(theirs) {
            return Self::of(base, &ours.undrafted(base), theirs);
        }
        let mut outcome = Self { work: ours.clone(), conflicts: Vec::new() };
        outcome.work.notes = notes(&base.notes, &ours.notes, &theirs.notes);
        for column in Column::ALL.into_iter().filter(|&column| column != Column::Notes) {
            outcome.work[column] =
                outcome.text(column, [base, ours, theirs].map(|work| &work[column]));
        }
        outcome.extras([base, ours, theirs]);

        let given = Vec::from_iter(ours.approvals().chain(theirs.approvals()));
        for approval in Vec::from_iter(outcome.work.approvals()) {
            if !given.contains(&approval) && given.iter().any(|(stage, _)| *stage == approval.0) {
                outcome.work[approval.0] = None;
            }
        }
        // Whoever took the mark away did not see the other's new text.
        let text = outcome.work.text("");
        let is_still_doubted =
            |one: &Work, other: &Work| one.fuzzy && one.text("") == text && other.text("") != text;
        outcome.work.fuzzy = joined(&base.fuzzy, &ours.fuzzy, &theirs.fuzzy) == Some(&true)
            || is_still_doubted(ours, theirs)
            || is_still_doubted(theirs, ours)
            || !outcome.conflicts.is_empty();
        outcome.work.inherit_mark([ours.machine.clone(), theirs.machine.clone()]);
        outcome
    }

    /// A text outweighs an approval in the same column, and an emptied column.
    fn text(
        &mut self,
        column: Column,
        [base, ours, theirs]: [&Option<String>; 3],
    ) -> Option<String> {
        if let Some(text) = joined(base, ours, theirs) {
            return text.clone();
        }
        let approves = |text: &Option<String>| {
            matches!(column, Column::Tlc | Column::Edit) && text.as_deref().is_some_and(is_approval)
        };
        let gives_way = ours.is_none() || approves(ours) && theirs.is_some();
        let (kept, other) = if gives_way { (theirs, ours) } else { (ours, theirs) };
        let was_only_approved = approves(base) && other.is_none();
        if !approves(other) && !approves(kept) && !was_only_approved {
            self.clash(column.heading(), kept.as_deref(), other.as_deref());
        }
        kept.clone()
    }

    pub fn clash(&mut self, what: &str, kept: Option<&str>, other: Option<&str>) {
        self.work.note(&conflict(what, other));
        self.doubt(dispute(what, kept, other));
    }

    pub fn doubt(&mut self, why: String) {
        self.work.fuzzy = true;
        self.conflicts.push(why);
    }

    /// One that is taken out stays as a key without text.
    fn extras(&mut self, works: [&Work; 3]) {
        let key = |extra: &Extra| match extra {
            Extra::Flag(flag) => flag.clone(),
            other => other.pair().0.into(),
        };
        let typed = works
            .map(|work| Vec::from_iter(work.extras.iter().filter(|extra| !extra.is_computed())));
        for name in BTreeSet::from_iter(typed.iter().flatten().map(|extra| key(extra))) {
            let [base, ours, theirs] = typed
                .each_ref()
                .map(|extras| extras.iter().copied().find(|extra| key(extra) == name));
            let wanted = *joined(&base, &ours, &theirs).unwrap_or_else(|| {
                let (kept, other) =
                    if ours.is_none() { (&theirs, &ours) } else { (&ours, &theirs) };
                self.clash(
                    &name,
                    kept.map(|extra| extra.pair().1),
                    other.map(|extra| extra.pair().1),
                );
                kept
            });
            if wanted != ours {
                let emptied = Extra::Text { key: name.clone(), text: String::new() };
                self.work.extras.retain(|extra| key(extra) != name);
                self.work.extras.push(wanted.cloned().unwrap_or(emptied));
            }
        }
    }
}

/// Notes never conflict: each line that one side added is there, and each that one removed is gone.
pub(super) fn notes(
    base: &Option<String>,
    ours: &Option<String>,
    theirs: &Option<String>,
) -> Option<String> {
    if let Some(notes) = joined(base, ours, theirs) {
        return notes.clone();
    }
    let lists = [base, ours, theirs].map(|notes| paragraphs(notes.as_deref().unwrap_or_default()));
    let [old, own, other] =
        lists.each_ref().map(|list| HashSet::<_>::from_iter(list.iter().copied()));
    let [_, ours, theirs] = lists;
    let kept = ours.into_iter().filter(|line| other.contains(line) || !old.contains(line));
    let added = theirs.into_iter().filter(|line| !own.contains(line) && !old.contains(line));
    Some(Vec::from_iter(kept.chain(added)).join("\n")).filter(|notes| !notes.is_empty())
}
