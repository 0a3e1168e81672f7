//! The lines of a note that mean something to the toolkit. Every format and every editor keeps
//! notes, and anybody can read or delete such a line there.

use crate::work::{Column, EMPTY, Work};

/// Starts the text that lost a three-way merge, as in `conflict in TL: Good morning.`
pub(crate) const CONFLICT: &str = "conflict in ";

/// Starts each further line of that text.
const GOES_ON: &str = "| ";

/// Stands beside a conflict about the speaker's name, whose settling says nothing of the line's text.
pub(crate) const WAS_FUZZY: &str = "fuzzy before this conflict too";

/// Starts the source of a term that this line is not held to.
const WAIVED: &str = "not the glossary's ";

/// The note that keeps the other text of a conflict.
pub(crate) fn conflict(what: &str, text: Option<&str>) -> String {
    let text = text.map_or("", |text| if text.is_empty() { EMPTY } else { text });
    format!("{CONFLICT}{what}: {}", text.replace('\n', &format!("\n{GOES_ON}"))).trim_end().into()
}

/// The warning about a text that two people changed.
pub(crate) fn dispute(what: &str, kept: Option<&str>, other: Option<&str>) -> String {
    let [kept, other] =
        [kept, other].map(|text| text.map_or("nothing".into(), |text| format!("`{text}`")));
    format!("two people changed {what}, to {kept} and to {other}: pick one of the two")
}

impl Work {
    /// The other text of each conflict that a merge has left. `None` is a column that was emptied.
    pub fn rivals(&self) -> Vec<(Column, Option<String>)> {
        let notes = self.notes.as_deref().filter(|notes| notes.contains(CONFLICT));
        let paragraphs = paragraphs(notes.unwrap_or_default());
        paragraphs.into_iter().filter_map(rival_in).collect()
    }

    /// This work without one of its [rivals](Self::rivals). The fuzzy mark goes with the last of them.
    pub fn without(&self, rival: &(Column, Option<String>)) -> Self {
        let mut paragraphs = paragraphs(self.notes.as_deref().unwrap_or_default());
        paragraphs.retain(|paragraph| rival_in(paragraph).as_ref() != Some(rival));
        let is_settled = paragraphs.iter().all(|paragraph| rival_in(paragraph).is_none());
        let fuzzy = self.fuzzy && (!is_settled || paragraphs.contains(&WAS_FUZZY));
        paragraphs.retain(|&paragraph| !(is_settled && paragraph == WAS_FUZZY));
        let notes = Some(paragraphs.join("\n")).filter(|notes| !notes.is_empty());
        Self { notes, fuzzy, ..self.clone() }
    }

    /// Whether its notes hold a text of some column, as they do after a merge of two versions.
    pub(crate) fn keeps_as_note(&self, column: Column, text: Option<&str>) -> bool {
        let Some(notes) = &self.notes else { return false };
        let is_a_note = |line: &str| notes.lines().any(|own| own == line);
        let holds = |text: &str| {
            column == Column::Notes && text.lines().all(is_a_note)
                || notes.contains(&format!(": {text}"))
        };
        text.is_some_and(holds) || self.rivals().contains(&(column, text.map(Into::into)))
    }

    /// Keeps the glossary from holding this line to the term with this source.
    pub fn waive(&mut self, source: &str) {
        self.note(&format!("{WAIVED}{source}"));
    }

    pub(crate) fn waives(&self, source: &str) -> bool {
        let mut lines = self.notes.iter().flat_map(|notes| notes.lines());
        lines.any(|line| line.trim().strip_prefix(WAIVED) == Some(source))
    }
}

/// Each line of some notes, with the lines that go on from it.
pub(crate) fn paragraphs(notes: &str) -> Vec<&str> {
    let goes_on = |at: usize| notes[at + 1..].starts_with(GOES_ON.trim_end());
    let ends = notes.match_indices('\n').map(|(at, _)| at).filter(|&at| !goes_on(at));
    let ends = ends.chain((!notes.is_empty()).then_some(notes.len()));
    ends.scan(0, |start, end| Some(&notes[std::mem::replace(start, end + 1)..end])).collect()
}

fn rival_in(paragraph: &str) -> Option<(Column, Option<String>)> {
    let (heading, text) = paragraph.strip_prefix(CONFLICT)?.split_once(':')?;
    let column = Column::ALL.into_iter().find(|column| column.heading() == heading)?;
    let lines = text.split("\n|").map(|line| line.strip_prefix(' ').unwrap_or(line));
    let text = Vec::from_iter(lines).join("\n");
    Some((
        column,
        match &*text {
            "" => None,
            EMPTY => Some(String::new()),
            _ => Some(text),
        },
    ))
}
