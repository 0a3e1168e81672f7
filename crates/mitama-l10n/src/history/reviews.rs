//! Tells which reviews still stand, and whose work each text is.
//!
//! The event of a checker's or an editor's text has a hash of the columns before it. If those hold
//! other texts now, whatever program changed them, the line needs another review.

use super::record::{Act, HistoryEvent, Signature, hash_of};
use super::trace::Tracer;
use super::{Cell, History};
use crate::entry::Entry;
use crate::id::Id;
use crate::outline::Outlines;
use crate::problem::Problem;
use crate::translation::Translation;
use crate::work::{Column, Standing, Work, is_approval};
use mitama_diagnostic::Code;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::collections::BTreeMap;

const REVIEWS: [Column; 2] = [Column::Tlc, Column::Edit];

/// How a save comes about, which decides whether it is a review.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// Somebody has the line before them.
    Typed,
    /// It is part of a change to many lines, such as a replacement or a restore.
    InBulk,
}

/// The checks and edits that an earlier column has changed under.
#[derive(Clone, Debug, Default)]
pub struct Overtaken(FxHashSet<(Id, Column)>);

/// Which reviews a translated line has passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Reviewed {
    /// TLC holds a text or an approval, and TL has not changed since.
    pub checked: bool,
    /// The same for Edit and the columns before it.
    pub edited: bool,
}

/// How many of the present texts and approvals one person has saved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Share {
    /// `None` stands for all that was typed in other programs.
    pub who: Option<String>,
    /// In TL.
    pub translated: usize,
    /// In TLC.
    pub checked: usize,
    /// In Edit.
    pub edited: usize,
}

impl Reviewed {
    /// Whether nothing is left for the reviewer who types in this column. An edit covers a check.
    pub fn is_done_for(self, stage: Column) -> bool {
        self.edited || self.checked && stage != Column::Edit
    }
}

impl Overtaken {
    /// The reviews that an entry with this work has passed.
    pub fn reviewed(&self, entry: &Entry, work: &Work) -> Reviewed {
        let stands = |stage: Column| {
            let is_its_text = |text: &str| is_approval(text) || Work::counts(text, &entry.source);
            work[stage].as_deref().is_some_and(is_its_text)
                && work.standing(&entry.source) == Standing::Translated
                && (self.0.is_empty() || !self.0.contains(&(entry.id.clone(), stage)))
        };
        Reviewed { checked: stands(Column::Tlc), edited: stands(Column::Edit) }
    }

    /// A warning for each line that has come back for review.
    pub fn problems(&self, translation: &Translation) -> Vec<Problem> {
        let indices = self
            .0
            .iter()
            .filter_map(|(id, stage)| Some((translation.catalog.index_of(id)?, *stage)));
        let mut indices = Vec::from_iter(indices);
        indices.sort();
        indices.retain(|&(index, _)| {
            !self.reviewed(&translation.catalog[index], translation.slot_work(index)).edited
        });
        let warning = |(index, stage): (usize, Column)| {
            let message = format!(
                "an earlier column has changed since {0} was filled: approve the line again in the \
                 studio, or empty {0} and run `status` before its reviewer fills it anew",
                stage.heading()
            );
            translation.place(index).warning(Code::ReviewAgain, message)
        };
        indices.into_iter().map(warning).collect()
    }
}

impl Work {
    /// A hash of the texts before a column.
    pub(super) fn hash_before(&self, stage: Column) -> String {
        let earlier = self.stages().filter(|&(own, _)| own < stage).map(|(_, text)| text.trim());
        hash_of(&Vec::from_iter(earlier).join("\0"))
    }

    /// The same if the column is a reviewer's, and is filled.
    fn seen_from(&self, stage: Column) -> Option<String> {
        let is_review = REVIEWS.contains(&stage) && self[stage].is_some();
        is_review.then(|| self.hash_before(stage))
    }
}

impl History {
    /// The reviews that no longer stand.
    pub fn overtaken(&self, translation: &Translation) -> Overtaken {
        let is_overtaken = |&((index, _), event): &(Cell, &HistoryEvent)| {
            event.is_overtaken_in(translation.slot_work(index))
        };
        let cells = self.reviews(translation).into_iter().filter(is_overtaken);
        Overtaken(
            cells
                .map(|((index, stage), _)| (translation.catalog[index].id.clone(), stage))
                .collect(),
        )
    }

    /// Each person's part in the lines that are done, in order of name.
    pub fn shares(&self, translation: &Translation, overtaken: &Overtaken) -> Vec<Share> {
        let latest = self.authors(translation);
        let mut counts = BTreeMap::<Option<&str>, [usize; 3]>::new();
        for line in
            translation.catalog.lines().filter(|&line| translation.firm_text(line).is_some())
        {
            let work = translation.slot_work(line);
            let Reviewed { checked, edited } = overtaken.reviewed(&translation.catalog[line], work);
            for (stage, is_done) in
                Column::STAGES.into_iter().zip([work.tl.is_some(), checked, edited])
            {
                if is_done {
                    let who = latest.get(&(line, stage)).map(|event| event.who.as_str());
                    counts.entry(who).or_default()[stage as usize] += 1;
                }
            }
        }
        let share = |(who, [translated, checked, edited]): (Option<&str>, [usize; 3])| Share {
            who: who.map(Into::into),
            translated,
            checked,
            edited,
        };
        counts.into_iter().map(share).collect()
    }

    /// That a reviewer has seen the earlier columns of an entry and leaves their own as it is or, unless
    /// that `stands`, takes it back.
    pub fn note_approved(
        &self,
        translation: &Translation,
        id: &str,
        stage: Column,
        stands: bool,
        by: Signature<'_>,
    ) -> String {
        let event = translation.catalog.index_of(id).and_then(|index| {
            let (entry, work) = (&translation.catalog[index], translation.slot_work(index));
            let approval = by.review(Act::Approved, entry, work, stage)?;
            Some(match stands {
                true => approval,
                false => {
                    HistoryEvent { what: Act::Unapproved, saw: Some(String::new()), ..approval }
                }
            })
        });
        self.lines(translation, Outlines::new(), Vec::from_iter(event))
    }

    /// The reviews that another program has added or taken away, with the texts that they are of.
    pub fn note_reviews(&self, translation: &Translation, by: Signature<'_>) -> String {
        let (known, mut events) = (self.reviews(translation), Vec::new());
        for index in translation.catalog.lines() {
            let (entry, work) = (&translation.catalog[index], translation.slot_work(index));
            // A row without any text has been lost, which takes no review back.
            for stage in REVIEWS.into_iter().filter(|_| work.has_text() && !work.is_guess) {
                if known.get(&(index, stage)).and_then(|event| event.text.as_ref())
                    != work[stage].as_ref()
                {
                    let review = by.review(Act::Seen, entry, work, stage);
                    events.push(review.unwrap_or_else(|| by.event(Act::Seen, entry, stage, None)));
                }
            }
        }
        self.carry_reviews(translation, Manner::Typed, &mut events);
        self.lines(translation, Outlines::new(), events)
    }

    /// Only typing reviews the earlier columns. A text that comes back is a review of what it was a review
    /// of before, and a change to many lines passes none that awaits review.
    pub(super) fn carry_reviews(
        &self,
        before: &Translation,
        manner: Manner,
        new: &mut [HistoryEvent],
    ) {
        let sources = new.iter().filter(|event| event.saw.is_some());
        let sources = FxHashSet::from_iter(sources.map(|event| event.source.clone()));
        let events = self.events.iter().take_while(|_| !sources.is_empty());
        let all = reviews_in(events.filter(|event| sources.contains(&event.source)), before);
        let by_text =
            FxHashMap::from_iter(all.iter().map(|&(cell, old)| ((cell, old.words()), old)));
        let latest = FxHashMap::from_iter(all);
        for event in new.iter_mut().filter(|event| event.saw.is_some()) {
            let Some(index) = before.catalog.index_of(&event.id) else { continue };
            let (cell, work) = ((index, event.column), before.slot_work(index));
            let Some(&last) = latest.get(&cell) else { continue };
            let known = by_text.get(&(cell, event.words())).copied();
            let carried = match manner {
                Manner::InBulk => known.or(last.is_overtaken_in(work).then_some(last)),
                // Every approval is the same text.
                Manner::Typed if event.words().is_some_and(is_approval) => {
                    known.filter(|_| last.words() == event.words())
                }
                // To empty the cell first is how a workbook asks for a new review.
                Manner::Typed => known.filter(|_| last.what != Act::Seen || last.text.is_some()),
            };
            if let Some(old) = carried {
                event.saw.clone_from(&old.saw);
            }
        }
    }

    /// For each reviewer's column, the event by which it was last filled or emptied.
    fn reviews(&self, translation: &Translation) -> FxHashMap<Cell, &HistoryEvent> {
        reviews_in(self.events.iter(), translation).into_iter().collect()
    }

    /// For each column of each entry, the event by which a person made its present text their own.
    fn authors(&self, translation: &Translation) -> FxHashMap<Cell, &HistoryEvent> {
        let (mut tracer, mut authors) = (Tracer::new(translation), FxHashMap::default());
        for event in self.events.iter().filter(|event| event.machine.is_none()) {
            let index = tracer.index_of(&event.id, event.stamp);
            let has_its_text =
                |&index: &usize| translation.slot_work(index)[event.column] == event.text;
            let Some(index) = index.filter(has_its_text) else { continue };
            match event.what {
                Act::Saved | Act::Approved => _ = authors.insert((index, event.column), event),
                // That is all that happens to a draft which somebody accepts.
                Act::Unmarked => _ = authors.entry((index, event.column)).or_insert(event),
                _ => {}
            }
        }
        authors
    }
}

/// Each event that filled, emptied or approved a reviewer's column, in order.
fn reviews_in<'a>(
    events: impl Iterator<Item = &'a HistoryEvent>,
    translation: &Translation,
) -> Vec<(Cell, &'a HistoryEvent)> {
    let (mut tracer, mut texts) = (Tracer::new(translation), FxHashMap::default());
    let is_review = |event: &&HistoryEvent| {
        REVIEWS.contains(&event.column) && (event.saw.is_some() || event.text.is_none())
    };
    let with_cell = |event: &'a HistoryEvent| {
        let cell = (tracer.index_of(&event.id, event.stamp)?, event.column);
        let is_known = texts.insert(cell, &event.text) == Some(&event.text);
        // A colleague may have met the same review later, after the text had changed.
        (event.what != Act::Seen || !is_known).then_some((cell, event))
    };
    events.filter(is_review).filter_map(with_cell).collect()
}

impl HistoryEvent {
    fn words(&self) -> Option<&str> {
        self.text.as_deref().map(str::trim)
    }

    fn is_overtaken_in(&self, work: &Work) -> bool {
        self.text == work[self.column] && self.saw != work.seen_from(self.column)
    }
}

impl Signature<'_> {
    /// `None` unless the column is a reviewer's, and is filled.
    pub(super) fn review(
        self,
        what: Act,
        entry: &Entry,
        work: &Work,
        stage: Column,
    ) -> Option<HistoryEvent> {
        let saw = Some(work.seen_from(stage)?);
        Some(HistoryEvent { saw, ..self.event_of(what, entry, work, stage) })
    }
}
