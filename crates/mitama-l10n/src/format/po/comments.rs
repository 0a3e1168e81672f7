//! What the comments of a message say.
//!
//! `msgmerge` replaces every `#.` comment with the template's, and keeps the translators' `#`
//! comments. So what the game says goes in the first sort, and what people typed in the second.

use super::syntax::unquote;
use crate::document::line_of;
use crate::id::Stamp;
use crate::machine::{MACHINE, parse_mark};
use crate::work::Column;
use std::borrow::Cow;

/// Starts a translator's comment that holds work.
pub(super) const OURS: &str = "mitama-";
pub(super) const COLUMN: &str = "column";
/// An empty `msgstr` means no translation, so a translation that is empty needs saying.
pub(super) const BLANK: &str = "blank";

pub(super) const STAMP: &str = "script stamp";
pub(super) const SPEAKERS_NAME: &str = "a speaker's name";
pub(super) const ASIDE: &str = "aside: this line is gone from the game";
pub(super) const SPEAKER: &str = "speaker";
pub(super) const VOICE: &str = "voice";
pub(super) const FULL_NAME: &str = "full name";
pub(super) const REACHED_BY: &str = "reached by";

/// The field of the header that holds the script's fingerprint.
pub(super) const HEADER_FIELD: &str = "X-Script-Stamp: ";

pub(super) enum Comment<'a> {
    Note(Cow<'a, str>),
    /// Part of the text of a column other than `msgstr`.
    Text(Column, Cow<'a, str>),
    /// The stage that `msgstr` is.
    Column(Column),
    Blank,
    /// The mark of a machine's draft.
    Machine(String),
    Aside,
    /// What an export tells the translator. Any of these may have been typed over.
    Speaker(&'a str),
    FullName(&'a str),
    Voice(&'a str),
    Information,
    /// What another tool tells the translator.
    Foreign(&'a str),
    Stamp(Stamp),
    Line(u32),
    Flags(&'a str),
    /// A line of the earlier `msgctxt` or `msgid`.
    Previous(&'a str),
}

impl<'a> Comment<'a> {
    /// Takes a comment without its `#`.
    pub fn parse(text: &'a str) -> Self {
        match text.split_at_checked(1).unwrap_or_default() {
            (":", position) => line_of(position).map_or(Self::Foreign(position.trim()), Self::Line),
            (",", flags) => Self::Flags(flags),
            ("|", previous) => Self::Previous(previous.trim()),
            (".", text) => Self::extracted(text.trim()),
            (" ", note) => {
                note.strip_prefix(OURS).and_then(Self::work).unwrap_or(Self::Note(note.into()))
            }
            _ => Self::Note(text.into()),
        }
    }

    fn work(text: &'a str) -> Option<Self> {
        let (key, value) = text.trim_end().split_once(": ")?;
        match key {
            COLUMN => Column::stage_named(value).map(Self::Column),
            BLANK => Some(Self::Blank),
            MACHINE => parse_mark(value).map(Self::Machine),
            _ => match Column::ALL.into_iter().find(|column| column.heading() == key)? {
                Column::Notes => unquote(value).map(Self::Note),
                column => Some(Self::Text(column, unquote(value)?)),
            },
        }
    }

    fn extracted(text: &'a str) -> Self {
        let (key, value) = text.split_once(": ").unwrap_or((text, ""));
        match key {
            SPEAKER => Self::Speaker(value),
            FULL_NAME => Self::FullName(value),
            VOICE => Self::Voice(value),
            REACHED_BY if line_of(value).is_some() => Self::Information,
            "option" | "title" | "battle" | SPEAKERS_NAME if value.is_empty() => Self::Information,
            STAMP => value.parse().map_or(Self::Foreign(text), Self::Stamp),
            _ if text == ASIDE => Self::Aside,
            // Release 0.1 kept work in these comments.
            "an empty msgstr shows nothing here" => Self::Blank,
            _ => Self::work(text).unwrap_or(Self::Foreign(text)),
        }
    }
}
