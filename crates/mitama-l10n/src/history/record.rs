//! The lines of a history's files. Each is one JSON object.

use crate::changes::TextChange;
use crate::entry::Entry;
use crate::id::{Id, Stamp};
use crate::work::{Column, Work};
use serde::{Deserialize, Serialize};
use std::time::{SystemTime, UNIX_EPOCH};

pub(super) const VERSION: u32 = 1;

/// Something that happened to the text in one column of one entry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct HistoryEvent {
    /// The time, as in RFC 3339 and in UTC.
    pub when: String,
    /// Who did it, or who saw it.
    pub who: String,
    /// What happened.
    pub what: Act,
    /// The entry's `script:line` at that time.
    pub position: String,
    /// The entry's source.
    pub source: String,
    /// The column.
    pub column: Column,
    /// The text. `None` is an empty column.
    pub text: Option<String>,
    /// Whether the text needed work.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "_typescript", ts(skip))]
    pub fuzzy: bool,
    /// For a checker's or an editor's column, a hash of the columns before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "_typescript", ts(skip))]
    pub saw: Option<String>,
    /// The mark of the text, if that is a [machine's draft](crate::Work::is_machine).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "_typescript", ts(optional))]
    pub machine: Option<String>,
    /// Hashes of the events that the writer knew, and whose texts this one takes the place of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "_typescript", ts(skip))]
    pub replaces: Vec<String>,
    /// The entry's id at that time.
    pub id: Id,
    /// The version of the script that the id holds for.
    pub stamp: Option<Stamp>,
    /// One more than the highest that its writer knew. Unlike a clock, it never runs backwards.
    pub order: u64,
}

/// What an [`HistoryEvent`] says of its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Act {
    /// It was saved into the files.
    Saved,
    /// A save was about to replace it.
    Replaced,
    /// It was in the files, and another program took it out.
    Vanished,
    /// It took the place of a later text, and somebody chose to leave it so.
    Accepted,
    /// It was marked as needing work.
    Marked,
    /// That mark was taken away.
    Unmarked,
    /// An earlier column had changed, and a reviewer let this text stand.
    Approved,
    /// The reviewer took that back.
    Unapproved,
    /// Another program had put it into a reviewer's column.
    Seen,
}

impl Act {
    /// Whether somebody chose the text over what the column had.
    pub(super) fn is_a_decision(self) -> bool {
        matches!(self, Self::Saved | Self::Accepted)
    }

    /// The act that leaves a text with the fuzzy mark, or without it.
    pub(super) fn marking(fuzzy: bool) -> Self {
        if fuzzy { Self::Marked } else { Self::Unmarked }
    }

    pub(super) fn is_a_marking(self) -> bool {
        matches!(self, Self::Marked | Self::Unmarked)
    }
}

pub(super) fn hash_of(text: &str) -> String {
    format!("{:012x}", crate::id::hash("", "", text))
}

impl HistoryEvent {
    /// Tells it from the other events of its column, even if two people came to the same text.
    pub(super) fn hash(&self) -> String {
        // No text of a person is a lone NUL.
        let text = self.text.as_deref().unwrap_or("\0");
        hash_of(&format!(
            "{} {} {} {} {text}",
            self.order,
            self.when,
            self.who,
            self.what.is_a_decision()
        ))
    }
}

/// Who writes to a history, and when.
#[derive(Clone, Copy, Debug)]
pub struct Signature<'a> {
    who: &'a str,
    when: SystemTime,
}

impl<'a> Signature<'a> {
    /// `when` must not be before 1970.
    pub fn new(who: &'a str, when: SystemTime) -> Self {
        Self { who, when: when.max(UNIX_EPOCH) }
    }

    fn time(self) -> String {
        humantime::format_rfc3339_seconds(self.when).to_string()
    }

    /// An event about what `work` has in the column of an earlier one.
    pub(super) fn repeat(self, what: Act, earlier: &HistoryEvent, work: &Work) -> HistoryEvent {
        let (when, who) = (self.time(), self.who.into());
        let (text, fuzzy) = (work[earlier.column].clone(), work.is_fuzzy_in(earlier.column));
        let (saw, machine, replaces) = Default::default();
        HistoryEvent { when, who, what, text, fuzzy, saw, machine, replaces, ..earlier.clone() }
    }

    /// An event about the text that a change takes out of its column.
    pub(super) fn departure(self, what: Act, change: &TextChange) -> HistoryEvent {
        let TextChange { entry, column, old, fuzzy: [fuzzy, _], .. } = change;
        HistoryEvent { fuzzy: *fuzzy, ..self.event(what, entry, *column, old.as_deref()) }
    }

    /// An event about what `work` has in a column.
    pub(super) fn event_of(
        self,
        what: Act,
        entry: &Entry,
        work: &Work,
        column: Column,
    ) -> HistoryEvent {
        let event = self.event(what, entry, column, work[column].as_deref());
        HistoryEvent { fuzzy: work.is_fuzzy_in(column), ..event }
    }

    pub(super) fn event(
        self,
        what: Act,
        entry: &Entry,
        column: Column,
        text: Option<&str>,
    ) -> HistoryEvent {
        HistoryEvent {
            when: self.time(),
            who: self.who.into(),
            what,
            position: entry.position(),
            source: entry.source.clone(),
            column,
            text: text.map(Into::into),
            fuzzy: false,
            saw: None,
            machine: None,
            replaces: Vec::new(),
            id: entry.id.clone(),
            stamp: entry.stamp,
            order: 0,
        }
    }
}

pub(super) enum Record {
    /// The first line of each file.
    Version(u32),
    /// The hashes of a script's lines, which tell later where the lines of its events have gone.
    Outline(Vec<u64>),
    Event(Box<HistoryEvent>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Other {
    Version(u32),
    Outline(String),
}

impl Record {
    pub fn parse(line: &str) -> Option<Self> {
        serde_json::from_str(line).map(Self::Event).ok().or_else(|| {
            match serde_json::from_str(line).ok()? {
                Other::Version(version) => Some(Self::Version(version)),
                Other::Outline(hashes) => {
                    let hashes = hashes.split(' ').map(|hash| u64::from_str_radix(hash, 16).ok());
                    hashes.collect::<Option<_>>().map(Self::Outline)
                }
            }
        })
    }

    pub fn line(&self) -> String {
        let json = match self {
            Self::Version(version) => serde_json::to_string(&Other::Version(*version)),
            Self::Outline(hashes) => {
                let hashes = Vec::from_iter(hashes.iter().map(|hash| format!("{hash:012x}")));
                serde_json::to_string(&Other::Outline(hashes.join(" ")))
            }
            Self::Event(event) => serde_json::to_string(event),
        };
        json.expect("every key is a string") + "\n"
    }
}
