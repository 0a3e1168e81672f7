//! Entries as they are in a file, whatever its format.

use crate::Entry;

/// An entry on its way out.
pub(crate) struct Row<'a> {
    pub entry: &'a Entry,
    pub text: Option<&'a str>,
    pub name: Option<String>,
}

/// The entries of one script on their way in.
pub(crate) struct Sheet {
    pub place: String,
    pub script: String,
    pub records: Vec<Record>,
}

/// An entry on its way in.
#[derive(Default)]
pub(crate) struct Record {
    pub place: String,
    pub id: Option<String>,
    /// The line that it was exported from.
    pub line: Option<u32>,
    /// The original text, where the file must be held to it.
    pub source: Option<String>,
    /// What a row shows as the original of its id. It may have been translated in place.
    pub beside_id: Option<String>,
    /// What was typed, from the column that counts most to the one that counts least.
    pub texts: Vec<String>,
    pub name: Option<String>,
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
    pub place: String,
}
