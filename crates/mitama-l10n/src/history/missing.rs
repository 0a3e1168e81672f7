//! A text that the files have lost: how it is named, and how it is put back.

use super::record::{Act, HistoryEvent};
use crate::id::{self, Id};
use crate::notes::conflict;
use crate::problem::Problem;
use crate::revise::Save;
use crate::translation::Translation;
use crate::work::{Column, Work};
use mitama_diagnostic::Code;
use serde::Serialize;
use std::collections::BTreeMap;

/// A text that is gone from the files, with nothing or an older text in its place. That is what an
/// editor leaves when it saves a copy that it opened before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Missing {
    /// The id that its entry has now. `None` if that is gone, or could be one of several.
    pub id: Option<Id>,
    /// The text, and who wrote it or saw it go. Its position is the present one, if that is known.
    /// It has no text if somebody had emptied the column, and a text is back. If its text is the
    /// present one, only a change to the fuzzy mark is lost.
    pub event: HistoryEvent,
    /// What others made of the column at the same time, in a conflict that nobody has settled.
    pub rivals: Vec<HistoryEvent>,
    /// What the column holds now.
    pub present: Option<String>,
}

impl Missing {
    /// The saves that put texts back. A text with rivals comes back as a conflict.
    pub fn restoring(all: &[Self], translation: &Translation) -> Vec<Save> {
        let mut saves = BTreeMap::<&Id, Save>::new();
        let (notes, texts): (Vec<_>, Vec<_>) =
            all.iter().partition(|lost| lost.event.column == Column::Notes);
        // Notes come first, since a conflict adds to them.
        for lost in notes.into_iter().chain(texts) {
            let Some((id, work)) =
                lost.id.as_ref().and_then(|id| Some((id, translation.work(id)?)))
            else {
                continue;
            };
            let unchanged =
                || Save { id: id.clone(), base: Work::clone(&work), mine: Work::clone(&work) };
            lost.put_into(&mut saves.entry(id).or_insert_with(unchanged).mine);
        }
        saves.into_values().collect()
    }

    pub(super) fn is_only_a_mark(&self) -> bool {
        self.event.what.is_a_marking() && self.event.text == self.present
    }

    fn put_into(&self, work: &mut Work) {
        let (all, column) = (|| [&self.event].into_iter().chain(&self.rivals), self.event.column);
        let is_present = |event: &&HistoryEvent| event.text.is_some() && event.text == self.present;
        let kept = all().find(is_present).unwrap_or(&self.event);
        match &kept.text {
            Some(text) if kept.machine.is_some() => work.draft(text.clone()),
            text => work[column].clone_from(text),
        }
        let is_settled = kept.machine.is_none() && work.rivals().is_empty();
        if is_settled && work.column(&kept.source) == Some(column) {
            (work.fuzzy, work.machine) = (kept.fuzzy, None);
        }
        for other in all().filter(|other| other.text != kept.text) {
            work.note(&conflict(column.heading(), other.text.as_deref()));
            work.fuzzy = true;
        }
    }

    /// The warning that names it.
    pub fn problem(&self) -> Problem {
        let HistoryEvent { when, who, what, position, source, column, text, id, .. } = &self.event;
        let column = match column {
            _ if id::line_key(id).is_none() => format!("the name of `{source}`"),
            Column::Name => "the line's name".into(),
            Column::Notes => "the note".into(),
            stage => stage.heading().into(),
        };
        let how = match what {
            Act::Saved => "saved",
            Act::Accepted => "chose",
            _ => "saw",
        };
        let loss = match (text, &self.present) {
            _ if self.is_only_a_mark() && self.event.fuzzy => {
                format!("has lost the mark that it needs work, which {who} set at {when}")
            }
            _ if self.is_only_a_mark() => {
                format!("is marked as needing work again, though {who} took that away at {when}")
            }
            (None, Some(present)) if !self.rivals.is_empty() => {
                format!("is `{present}` with no conflict, though {who} emptied it at {when}")
            }
            (None, Some(present)) => {
                format!("is `{present}` again, which {who} took out at {when}")
            }
            _ => format!("has lost {}, which {who} {how} at {when}", quoted(text)),
        };
        let rival = |HistoryEvent { who, text, .. }: &HistoryEvent| {
            format!(", while {who} made it {}", quoted(text))
        };
        let message = format!(
            "{column} {loss}{}: an older copy of the file may have been saved over it; in the \
             studio, restore it or leave it out",
            String::from_iter(self.rivals.iter().map(rival))
        );
        let mut problem = Problem::warning(Code::Vanished, position, message);
        problem.id = self.id.clone();
        problem
    }
}

fn quoted(text: &Option<String>) -> String {
    text.as_ref().map_or("empty".into(), |text| format!("`{text}`"))
}
