//! Joins two people's work on one entry, and loses none of it.

use crate::slips::why_not_a_translation;
use crate::work::{Column, Extra, Work, is_approval};

/// Two texts for one place. The one that lost is now a note.
pub(crate) struct Clash {
    what: String,
    outcome: Outcome,
    noted: String,
}

enum Outcome {
    /// This text counts in its place.
    Kept(String),
    MayBeAnotherLines,
    /// It was an approval, of a text that does not count now.
    Withdrawn,
}

impl Clash {
    pub fn message(&self) -> String {
        let Self { what, outcome, noted } = self;
        match outcome {
            Outcome::Kept(kept) => format!(
                "{what} is filled in two ways: `{kept}` counts, and `{noted}` is kept as a note"
            ),
            Outcome::MayBeAnotherLines => {
                format!("`{noted}` may be another line's {what}, so it is kept as a note")
            }
            Outcome::Withdrawn => format!(
                "the `.` in {what} was an {noted}, which is not the text now, so it is kept as a note"
            ),
        }
    }
}

impl Work {
    /// Joins column by column. Where both have a text, ours wins, unless only ours is fuzzy.
    pub(crate) fn join(&mut self, other: &Self, source: &str) -> Vec<Clash> {
        // A draft gives way to any other text, and is not worth a note.
        if other.is_machine() && self.has_text() {
            return self.join(&other.undrafted(&Self::default()), source);
        }
        if self.is_machine() && other.has_text() {
            *self = self.undrafted(&Self::default());
        }
        if self.is_guess && !other.is_guess && other.stages().next().is_some() {
            let guess = std::mem::replace(self, other.clone());
            return self.join(&guess, source);
        }
        // A guess must not slip in under the mark of a text that is sure.
        let is_only_noted = other.is_guess && !self.is_guess && self.stages().next().is_some();
        let doubt = |work: &Self| work.fuzzy.then(|| work.text(source).map(String::from));
        let doubted = [doubt(self), doubt(other).filter(|_| !is_only_noted)];
        let prefers_theirs = self.fuzzy && !other.fuzzy;
        let is_real =
            |text: &str| !is_approval(text) && why_not_a_translation(text, source).is_none();
        let approvals = Vec::from_iter(self.approvals().chain(other.approvals()));
        let mut clashes = Vec::new();
        for (column, theirs) in other.texts().filter(|&(column, _)| column != Column::Notes) {
            if is_only_noted && self[column].is_none() {
                clashes.push(Clash {
                    what: column.heading().into(),
                    outcome: Outcome::MayBeAnotherLines,
                    noted: theirs.into(),
                });
                continue;
            }
            let ours = self[column].get_or_insert_with(|| theirs.into());
            if ours != theirs {
                let mut noted = theirs.to_owned();
                if (is_real(theirs), prefers_theirs) > (is_real(ours), false) {
                    std::mem::swap(ours, &mut noted);
                }
                clashes.push(Clash {
                    what: column.heading().into(),
                    outcome: Outcome::Kept(ours.clone()),
                    noted,
                });
            }
        }
        clashes.extend(self.withdraw_approvals_but(&approvals));
        for theirs in &other.extras {
            clashes.extend(self.join_extra(theirs));
        }
        // The mark is about a text, so it stays for as long as that text is the one that counts.
        self.fuzzy = doubted.iter().flatten().any(|text| text.as_deref() == self.text(source));
        self.inherit_mark([self.machine.clone(), other.machine.clone()]);
        if !is_only_noted {
            self.old_source = self.old_source.take().or_else(|| other.old_source.clone());
            self.is_guess |= other.is_guess;
        }

        let [our_notes, their_notes] =
            [&self.notes, &other.notes].map(|notes| notes.as_deref().unwrap_or_default().lines());
        let shared = our_notes.zip(their_notes.clone()).take_while(|(a, b)| a == b).count();
        self.note(&Vec::from_iter(their_notes.skip(shared)).join("\n"));
        for Clash { what, noted, .. } in &clashes {
            self.note(&format!("other {what}: {noted}"));
        }
        clashes
    }

    /// Each stage that has a lone `.`, and the text before it.
    pub(crate) fn approvals(&self) -> impl Iterator<Item = (Column, String)> {
        let dots = [Column::Tlc, Column::Edit].into_iter();
        dots.filter(|&stage| self[stage].as_deref().is_some_and(is_approval)).filter_map(|stage| {
            Some((stage, self.stages().rfind(|(earlier, _)| *earlier < stage)?.1.into()))
        })
    }

    /// A `.` must not pass to a text that its checker never saw.
    fn withdraw_approvals_but(&mut self, given: &[(Column, String)]) -> Vec<Clash> {
        let moved = Vec::from_iter(self.approvals().filter(|approval| !given.contains(approval)));
        let withdraw = |(stage, _): (Column, String)| {
            let (_, approved) = given.iter().find(|(column, _)| *column == stage)?;
            self[stage] = None;
            let noted = format!("approval of `{approved}`");
            Some(Clash { what: stage.heading().into(), outcome: Outcome::Withdrawn, noted })
        };
        moved.into_iter().filter_map(withdraw).collect()
    }

    fn join_extra(&mut self, theirs: &Extra) -> Option<Clash> {
        let (key, value) = theirs.pair();
        let is_its_like = |ours: &&mut Extra| match (&**ours, theirs) {
            (Extra::Flag(_), _) | (_, Extra::Flag(_)) => *ours == theirs,
            _ => ours.pair().0 == key,
        };
        let Some(ours) = self.extras.iter_mut().find(is_its_like) else {
            self.extras.push(theirs.clone());
            return None;
        };
        if theirs.is_computed() {
            return None;
        }
        if ours.is_computed() {
            ours.clone_from(theirs);
        }
        let (_, kept) = ours.pair();
        (kept != value).then(|| Clash {
            what: key.into(),
            outcome: Outcome::Kept(kept.into()),
            noted: value.into(),
        })
    }
}
