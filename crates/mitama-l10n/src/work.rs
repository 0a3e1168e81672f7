//! What a team has typed about one entry.

use crate::slips::why_not_a_translation;
use crate::text::{is_kana, unix_lines};
use serde::{Deserialize, Serialize};
use std::ops::{Index, IndexMut};

/// What people type for a translation that shows nothing, since an empty cell is none at all.
pub(crate) const EMPTY: &str = "(empty)";

/// Whether a reviewer's text is the lone `.` that approves the text before it.
pub(crate) fn is_approval(text: &str) -> bool {
    text.trim() == "."
}

/// All that a team has typed about one entry. Index it with a [`Column`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Work {
    /// The translator's text.
    pub tl: Option<String>,
    /// The checker's text. A lone `.` approves the text before it.
    pub tlc: Option<String>,
    /// The editor's text. A lone `.` approves the text before it.
    pub edit: Option<String>,
    /// A name for the speaker on this line alone.
    pub name: Option<String>,
    /// The translators' notes.
    pub notes: Option<String>,
    /// It needs work, so it is not patched in.
    pub fuzzy: bool,
    /// Marks TL as a [machine's draft](Self::is_machine).
    pub machine: Option<String>,
    /// What the text was translated from, if the source has changed since.
    #[serde(skip)]
    pub(crate) old_source: Option<String>,
    /// It was typed for some other line, and nobody has seen it on this one yet.
    #[serde(skip)]
    pub(crate) is_guess: bool,
    #[serde(skip)]
    pub(crate) extras: Vec<Extra>,
}

/// A place for text in a [`Work`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "each is the field of that name")]
#[non_exhaustive]
pub enum Column {
    Tl,
    Tlc,
    Edit,
    Name,
    Notes,
}

/// How far an entry has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Standing {
    /// It has no text that counts.
    Untranslated,
    /// Its text needs work, and is not patched in.
    Fuzzy,
    /// It has new text or, like `……`, it has no kana and somebody has repeated it.
    Translated,
}

/// What a team keeps beside an entry that means nothing to us.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Extra {
    /// A column of a workbook, or a key of JSON that holds a string.
    Text { key: String, text: String },
    /// What a formula shows in a column of a workbook. Nobody typed it.
    #[cfg_attr(not(feature = "xlsx"), expect(dead_code, reason = "only a workbook has formulas"))]
    Computed { key: String, text: String },
    /// A key of JSON that holds anything else, as it was written.
    Json { key: String, json: String },
    /// A flag of PO.
    Flag(String),
}

impl Column {
    /// Every column.
    pub const ALL: [Self; 5] = [Self::Tl, Self::Tlc, Self::Edit, Self::Name, Self::Notes];

    /// The stages of a translation. The last that is filled counts.
    pub const STAGES: [Self; 3] = [Self::Tl, Self::Tlc, Self::Edit];

    /// What files and messages call it.
    pub fn heading(self) -> &'static str {
        ["TL", "TLC", "Edit", "name", "notes"][self as usize]
    }

    pub(crate) fn stage_named(name: &str) -> Option<Self> {
        Self::STAGES.into_iter().find(|stage| stage.heading().eq_ignore_ascii_case(name.trim()))
    }

    pub(crate) fn is_stage(self) -> bool {
        self <= Self::Edit
    }
}

impl Work {
    /// The stage that counts for an entry with this source: the last that holds a translation.
    pub fn column(&self, source: &str) -> Option<Column> {
        self.stages().rev().find(|(_, text)| Self::counts(text, source)).map(|(column, _)| column)
    }

    pub(crate) fn counts(text: &str, source: &str) -> bool {
        text == source || why_not_a_translation(text, source).is_none()
    }

    /// The text of the [stage that counts](Self::column), whether or not it is fuzzy.
    pub fn text(&self, source: &str) -> Option<&str> {
        self[self.column(source)?].as_deref()
    }

    /// How far it has brought an entry with this source.
    pub fn standing(&self, source: &str) -> Standing {
        match self.text(source) {
            None => Standing::Untranslated,
            Some(_) if self.fuzzy => Standing::Fuzzy,
            Some(text) if text == source && source.contains(is_kana) => Standing::Untranslated,
            Some(_) => Standing::Translated,
        }
    }

    /// Whether a column holds a translation that needs work.
    pub(crate) fn is_fuzzy_in(&self, column: Column) -> bool {
        self.fuzzy && column.is_stage() && self[column].is_some()
    }

    /// The text that goes into the game.
    pub(crate) fn translation(&self, source: &str) -> Option<&str> {
        self.text(source).filter(|text| !self.fuzzy && *text != source)
    }

    /// The stages that hold more than an approval.
    pub(crate) fn stages(&self) -> impl DoubleEndedIterator<Item = (Column, &str)> {
        let filled = Column::STAGES.into_iter();
        let filled = filled.filter_map(|stage| Some((stage, self[stage].as_deref()?)));
        filled.filter(|&(stage, text)| stage == Column::Tl || !is_approval(text))
    }

    /// The columns that are filled.
    pub(crate) fn texts(&self) -> impl Iterator<Item = (Column, &str)> {
        Column::ALL.into_iter().filter_map(|column| Some((column, self[column].as_deref()?)))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.texts().next().is_none() && self.extras.iter().all(Extra::is_computed)
    }

    /// Marks it as put on its line by a guess.
    pub(crate) fn doubt(&mut self) {
        (self.fuzzy, self.is_guess) = (true, true);
    }

    /// Adds a note, unless it is there already.
    pub(crate) fn note(&mut self, note: &str) {
        // Searching very long notes again and again would take quadratic time.
        let is_there = |notes: &str| {
            notes.len() < 1 << 14 && format!("\n{notes}\n").contains(&format!("\n{note}\n"))
        };
        match &mut self.notes {
            _ if note.is_empty() => {}
            Some(notes) if is_there(notes) => {}
            Some(notes) => notes.extend(["\n", note]),
            None => self.notes = Some(note.into()),
        }
    }

    /// This work with the changes that lead from `base` to `mine`: a three-way merge by column.
    /// `None` if it has another change to one of the same columns, or to a text that `mine` approves.
    /// An approval of a text that changes is taken away, and a draft that has come meanwhile gives way.
    pub fn changed(&self, base: &Self, mine: &Self) -> Option<Self> {
        if self.is_machine() && !base.has_text() && mine.has_text() {
            return self.undrafted(base).changed(base, mine);
        }
        let mut merged = self.clone();
        for column in Column::ALL.into_iter().filter(|&column| base[column] != mine[column]) {
            let [base, mine, theirs] = [base, mine, self].map(|work| work.storable(column));
            if theirs != base && theirs != mine {
                return None;
            }
            merged[column] = mine;
        }
        if mine.fuzzy != base.fuzzy {
            merged.fuzzy = mine.fuzzy;
        }
        if mine.machine != base.machine {
            merged.machine.clone_from(&mine.machine);
        }
        let before = Vec::from_iter(self.approvals());
        for (stage, approved) in Vec::from_iter(merged.approvals()) {
            if base[stage] != mine[stage] {
                mine.approvals()
                    .find(|(own, text)| *own == stage && text.trim() == approved.trim())?;
            } else if before.iter().any(|(own, text)| *own == stage && *text != approved) {
                merged[stage] = None;
            }
        }
        merged.drop_spent_mark();
        Some(merged)
    }

    /// A column as a file gives it back. Blanks are no text, but an empty stage shows nothing.
    pub(crate) fn storable(&self, column: Column) -> Option<String> {
        let is_kept =
            |text: &String| !text.trim().is_empty() || text.is_empty() && column.is_stage();
        let text = self[column].clone().filter(is_kept).map(unix_lines)?;
        Some(if column.is_stage() && text.trim() == EMPTY { String::new() } else { text })
    }
}

impl Extra {
    pub fn is_computed(&self) -> bool {
        matches!(self, Self::Computed { .. })
    }

    /// Its name and its value, as a person would type them.
    pub fn pair(&self) -> (&str, &str) {
        match self {
            Self::Text { key, text: value }
            | Self::Computed { key, text: value }
            | Self::Json { key, json: value } => (key, value),
            Self::Flag(flag) => ("flag", flag),
        }
    }
}

impl Index<Column> for Work {
    type Output = Option<String>;

    fn index(&self, column: Column) -> &Option<String> {
        match column {
            Column::Tl => &self.tl,
            Column::Tlc => &self.tlc,
            Column::Edit => &self.edit,
            Column::Name => &self.name,
            Column::Notes => &self.notes,
        }
    }
}

impl IndexMut<Column> for Work {
    fn index_mut(&mut self, column: Column) -> &mut Option<String> {
        match column {
            Column::Tl => &mut self.tl,
            Column::Tlc => &mut self.tlc,
            Column::Edit => &mut self.edit,
            Column::Name => &mut self.name,
            Column::Notes => &mut self.notes,
        }
    }
}
