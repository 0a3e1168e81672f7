//! All that a team has typed about one entry.

use serde_json::{Map, Value};

/// The stages of a translation. The last that is filled counts.
pub(crate) const COLUMNS: [&str; 3] = ["TL", "TLC", "Edit"];

/// The state of one entry, as an editor shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Draft {
    /// The text in the last column that is filled.
    pub text: Option<String>,
    /// The text needs work, so it is not patched in.
    pub fuzzy: bool,
    /// The translators' notes.
    pub notes: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Work {
    /// By [`COLUMNS`].
    pub columns: [Option<String>; 3],
    pub is_fuzzy: bool,
    /// What the text was translated from, if the source has changed since.
    pub old_source: Option<String>,
    /// Line by line.
    pub notes: Vec<String>,
    /// Keys of JSON and columns of a workbook that mean nothing to us.
    pub extras: Map<String, Value>,
    /// The flags of PO, other than `fuzzy`.
    pub flags: Vec<String>,
}

pub(crate) fn column_named(name: &str) -> Option<usize> {
    COLUMNS.iter().position(|column| column.eq_ignore_ascii_case(name.trim()))
}

impl Work {
    pub fn last_column(&self) -> Option<usize> {
        self.columns.iter().rposition(Option::is_some)
    }

    /// The text that counts, or would if it were not fuzzy.
    pub fn text(&self) -> Option<&str> {
        self.columns[self.last_column()?].as_deref()
    }

    /// The text that goes into the game.
    pub fn translation(&self, source: &str) -> Option<&str> {
        self.text().filter(|text| !self.is_fuzzy && *text != source)
    }

    /// The filled columns before the one that counts.
    pub fn earlier(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let columns = COLUMNS.into_iter().zip(&self.columns).take(self.last_column().unwrap_or(0));
        columns.filter_map(|(name, text)| Some((name, text.as_deref()?)))
    }

    pub fn is_empty(&self) -> bool {
        self.text().is_none() && self.notes.is_empty() && self.extras.is_empty()
    }

    /// An editor takes the text away by repeating the source, so that earlier columns keep theirs.
    pub fn is_cleared(&self, source: &str) -> bool {
        self.text() == Some(source) && self.earlier().next().is_some()
    }

    pub fn draft(&self, source: &str) -> Draft {
        Draft {
            text: self.text().filter(|_| !self.is_cleared(source)).map(Into::into),
            fuzzy: self.is_fuzzy,
            notes: self.notes.join("\n"),
        }
    }

    /// Replaces the text that counts. Taking it away brings back the column before.
    pub fn set_text(&mut self, text: Option<String>) {
        self.columns[self.last_column().unwrap_or(0)] = text;
    }

    /// Adds a note, unless it is there already.
    pub fn note(&mut self, note: &str) {
        let lines = Vec::from_iter(note.lines().map(String::from));
        if !lines.is_empty() && !self.notes.windows(lines.len()).any(|old| old == lines) {
            self.notes.extend(lines);
        }
    }
}

/// A value as a person would type it.
pub(crate) fn as_text(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
