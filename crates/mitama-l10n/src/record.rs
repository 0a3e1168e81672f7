//! Entries as they are in a file, whatever its format.

use crate::Entry;
use crate::problem::Place;
use crate::work::Work;
use std::borrow::Cow;

/// An entry on its way out.
pub(crate) struct Row<'a> {
    pub entry: Cow<'a, Entry>,
    pub work: Cow<'a, Work>,
    pub name: Option<String>,
    /// The name is not the speaker's usual one.
    pub has_own_name: bool,
    pub reached_by: Option<&'a str>,
    pub is_aside: bool,
}

/// The entries of one script on their way in.
#[derive(Default)]
pub(crate) struct Sheet {
    pub place: String,
    pub script: String,
    /// Its name in a workbook.
    pub tab: String,
    pub records: Vec<Record>,
    /// The header of a PO file, as it stands.
    pub header: Option<String>,
    /// What people put there that belongs to no entry.
    pub left_out: Option<&'static str>,
}

/// An entry on its way in.
#[derive(Default)]
pub(crate) struct Record {
    pub place: String,
    /// Its index in the array or among the messages, or its row, from 0.
    pub index: usize,
    pub id: Option<String>,
    /// The line that it was exported from.
    pub line: Option<u32>,
    /// The original text, where the file must be held to it.
    pub source: Option<String>,
    /// What a row shows as the original of its id. It may have been translated in place.
    pub beside_id: Option<String>,
    /// The original text, for information only.
    pub exported_source: Option<String>,
    pub work: Work,
    /// The text stands where the export put the source, so it may be just that.
    pub is_in_place: bool,
    pub name: Option<String>,
    /// Its line is gone from the game, and an export has said so.
    pub is_aside: bool,
}

/// The line in `script:line`.
pub(crate) fn line_of(position: &str) -> Option<u32> {
    position.rsplit_once(':')?.1.trim().parse().ok()
}

pub(crate) fn unix_lines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Some text, and where the translator wrote it.
#[derive(Clone, Debug)]
pub(crate) struct Written {
    pub text: String,
    pub place: Place,
}
