//! Joins the work of several people, and loses none of it.

mod carry;

pub use carry::Outdated;

use crate::record::Written;
use crate::translation::Slot;
use crate::work::{COLUMNS, Work, as_text};
use crate::{Problem, Translation};
use std::collections::btree_map::Entry;

/// Two texts for one place. The one that lost is now a note.
pub(crate) struct Clash {
    what: String,
    kept: String,
    noted: String,
}

impl Clash {
    fn message(&self) -> String {
        let Self { what, kept, noted } = self;
        format!("{what} is filled in two ways: `{kept}` counts, and `{noted}` is kept as a note")
    }
}

impl Work {
    /// Merges column by column. Where both have a text, ours wins, unless only ours is fuzzy.
    pub(crate) fn merge(&mut self, mut other: Self) -> Vec<Clash> {
        let doubted =
            [&*self, &other].map(|work| work.is_fuzzy.then(|| work.text().map(String::from)));
        if self.is_fuzzy && !other.is_fuzzy {
            std::mem::swap(&mut self.columns, &mut other.columns);
        }
        let mut clashes = Vec::new();
        let mut clash = |what: &str, kept: String, noted: String| {
            clashes.extend((kept != noted).then(|| Clash { what: what.into(), kept, noted }));
        };
        for ((name, ours), theirs) in COLUMNS.into_iter().zip(&mut self.columns).zip(other.columns)
        {
            match (&*ours, theirs) {
                (Some(ours), Some(theirs)) => clash(name, ours.clone(), theirs),
                (None, theirs) => *ours = theirs,
                (Some(_), None) => {}
            }
        }
        for (key, theirs) in other.extras {
            let ours = self.extras.entry(&key).or_insert_with(|| theirs.clone());
            clash(&key, as_text(ours), as_text(&theirs));
        }
        // The mark is about a text, so it stays for as long as that text is the one that counts.
        self.is_fuzzy = doubted.iter().flatten().any(|text| text.as_deref() == self.text());
        self.old_source = self.old_source.take().or(other.old_source);
        other.flags.retain(|flag| !self.flags.contains(flag));
        self.flags.append(&mut other.flags);

        let shared = self.notes.iter().zip(&other.notes).take_while(|(a, b)| a == b).count();
        self.note(&other.notes[shared..].join("\n"));
        for Clash { what, noted, .. } in &clashes {
            self.note(&format!("other {what}: {noted}"));
        }
        clashes
    }
}

impl Translation<'_> {
    /// Takes in another translation of the same catalog, column by column.
    ///
    /// Where the two fill a column differently, this one's text wins unless it is fuzzy and the
    /// other is not. The text that loses is kept as a note, and a warning names it.
    pub fn merge(&mut self, mut other: Translation<'_>) -> Vec<Problem> {
        if other.catalog.keys != self.catalog.keys {
            let message = "it translates another game";
            return vec![Problem::error("wrong-game", "the translation to merge", message)];
        }
        // A line that has its speaker's usual name says nothing about that one line.
        self.forget_usual_names();
        other.forget_usual_names();

        let mut problems = Vec::new();
        for (ours, Slot { work, place, name, .. }) in self.slots.iter_mut().zip(other.slots) {
            let Some(place) = place else { continue };
            let clashes = ours.work.merge(work);
            problems.extend(clashes.iter().map(|clash| place.warning("merged", clash.message())));
            problems.extend(name.and_then(|theirs| {
                let kept = ours.name.get_or_insert_with(|| theirs.clone());
                merge_names("the name", kept, &theirs, &mut ours.work)
            }));
            ours.place.get_or_insert(place);
        }
        for (speaker, work) in other.speaker_work {
            match self.speaker_work.entry(speaker) {
                Entry::Occupied(mut ours) => drop(ours.get_mut().merge(work)),
                Entry::Vacant(free) => drop(free.insert(work)),
            }
        }
        let mut names = Vec::from_iter(other.speakers.0);
        names.sort_by(|a, b| a.0.cmp(&b.0));
        for (speaker, theirs) in names {
            let what = format!("the name of {speaker}");
            let work = self.speaker_work.entry(speaker.clone()).or_default();
            let kept = self.speakers.0.entry(speaker).or_insert_with(|| theirs.clone());
            problems.extend(merge_names(&what, kept, &theirs, work));
        }
        for (stem, header) in other.headers {
            self.headers.entry(stem).or_insert(header);
        }
        self.stale.append(&mut other.stale);
        self.left_out.append(&mut other.left_out);
        problems
    }

    fn forget_usual_names(&mut self) {
        for entry in 0..self.slots.len() {
            self.slots[entry].name = self.own_name(entry).cloned();
        }
    }
}

fn merge_names(what: &str, kept: &Written, theirs: &Written, work: &mut Work) -> Option<Problem> {
    (kept.text.trim() != theirs.text.trim()).then(|| {
        if !work.notes.contains(&format!("other TL: {}", theirs.text)) {
            work.note(&format!("other name: {}", theirs.text));
        }
        let clash =
            Clash { what: what.into(), kept: kept.text.clone(), noted: theirs.text.clone() };
        theirs.place.warning("merged", clash.message())
    })
}
