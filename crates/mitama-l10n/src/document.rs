//! What every format of translation file can do. A document knows nothing of any game.

use crate::entry::Entry;
use crate::id::{Id, Key, Stamp};
use crate::limits::Size;
use crate::work::{Column, Work};
use mitama_diagnostic::Diagnostic;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::Arc;

/// A file as it was read. Exporting is writing every row into a blank one.
pub(crate) trait Document: Debug + Send + Sync {
    fn bytes(&self) -> &[u8];

    /// A workbook has any number, and another file has one.
    fn sheets(&self) -> &[Arc<Sheet>];

    /// The file with these edits, and with everything else as it is.
    fn write(&self, edits: &[Edit<'_>]) -> Result<Vec<u8>, String>;

    /// The file with just these rows in the sheets that they name. An edit of a row rewrites all of
    /// it, and other rows are emptied. Only a workbook's rows are worth keeping in place.
    fn refill(&self, edits: &[Edit<'_>]) -> Result<Vec<u8>, String> {
        self.write(edits)
    }

    /// The workbook with some cells of these sheets set. A sheet that is not there is added.
    fn write_cells(&self, _: &[(String, Cells)]) -> Result<Vec<u8>, String> {
        Err("only a workbook has sheets".into())
    }

    /// Reads a later version of the same file.
    fn read_again(&self, bytes: Vec<u8>) -> Result<Arc<dyn Document>, String>;

    /// A file with what this one holds besides the rows of these sheets, if that is anything.
    fn without(&self, sheets: &[usize]) -> Result<Option<Vec<u8>>, String>;
}

/// Texts by row and column, from 0. To write the empty text is to empty a cell.
pub(crate) type Cells = BTreeMap<(u32, u32), String>;

/// The rows of one sheet, or of one file.
#[derive(Debug, Default)]
pub(crate) struct Sheet {
    /// Its name in a workbook.
    pub tab: Option<String>,
    /// What a row's number counts: `entry`, `line` or `row`.
    pub unit: &'static str,
    pub rows: Vec<Row>,
    pub sources: Sources,
    pub faults: Vec<Fault>,
    pub size: Size,
    /// It has ids, and a column for their translations.
    pub lists_entries: bool,
    /// It has what a new sheet would lack: colours, comments, or columns and rows of the team's own.
    pub is_customised: bool,
    /// They may refer to any cell of any sheet.
    pub has_formulas: bool,
    /// Equal for two sheets of a workbook that list no entries, and have the same cells.
    pub digest: u64,
    /// What such a sheet shows.
    pub cells: Cells,
    pub markings: Vec<Marking>,
}

/// Formatting that may mean something to the team, such as a colour, a rule or a link.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Marking {
    /// The number of its row, if it has one.
    pub row: Option<usize>,
    /// Of how it looks, and of what it is on.
    pub hash: u64,
}

/// What it means if a row with an id does not have its entry's source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sources {
    /// Nothing, but what stands there is kept as a note.
    #[default]
    Loose,
    /// The translation is of another text.
    Binding,
    /// Somebody typed the translation over the source.
    Editable,
}

/// An entry as a file has it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    /// What an [`Edit`] finds it by.
    pub index: usize,
    /// What a person finds it by.
    pub number: usize,
    pub id: Option<Id>,
    pub stamp: Option<Stamp>,
    /// The line of the script that it was written for.
    pub line: Option<u32>,
    pub source: Option<String>,
    pub work: Arc<Work>,
    /// TL stands where the export put the source, so it may be just that.
    pub is_in_place: bool,
    /// The name that it shows without calling it its own. That is mostly the speaker's usual one.
    pub name: Option<String>,
    /// The speaker as it shows them beside a translated name. That may have been typed over.
    pub speaker: Option<String>,
    /// The speaker's full name as it shows it. That too may have been typed over.
    pub full_name: Option<String>,
    /// The same for its voices.
    pub voices: Vec<String>,
    /// Its line is gone from the game, and a merge has said so.
    pub is_aside: bool,
    /// It has the mark of a machine's draft, which no longer counts.
    pub has_spent_mark: bool,
    pub remarks: Vec<Remark>,
}

impl Row {
    /// Gives it the work that was read from it.
    pub fn with(self, mut work: Work) -> Self {
        Self { has_spent_mark: work.drop_spent_mark(), work: work.into(), ..self }
    }

    /// Whether [`Part::Fuzzy`] must be written for it to hold some work.
    pub fn needs_marks_of(&self, work: &Work) -> bool {
        self.has_spent_mark || (self.work.fuzzy, &self.work.machine) != (work.fuzzy, &work.machine)
    }
}

/// A row, and the key in its id.
pub(crate) type Keyed<'a> = (&'a Row, Key);

/// Text in or beside a row that is no part of its work. An export keeps it as a note.
#[derive(Clone, Debug)]
pub(crate) struct Remark {
    pub site: Site,
    pub text: String,
}

/// Where a [`Remark`] stands, which tells what overwrites it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    /// In the cell of this column.
    #[cfg_attr(not(feature = "xlsx"), allow(dead_code, reason = "only a workbook has cells"))]
    Column(Column),
    /// Elsewhere in the row.
    Row,
    /// In a comment on a cell, or in a row between the entries. Nothing overwrites it.
    #[cfg_attr(not(feature = "xlsx"), allow(dead_code, reason = "only a workbook has these"))]
    Beside,
}

/// Something wrong in a sheet, at a row's number unless it is about the whole sheet.
pub(crate) type Fault = Diagnostic<Option<usize>>;

/// A row as it is to be.
#[derive(Clone)]
pub(crate) struct Edit<'a> {
    /// The sheet of a workbook, which is added if it is not there.
    #[cfg_attr(not(feature = "xlsx"), allow(dead_code, reason = "only a workbook has tabs"))]
    pub tab: &'a str,
    pub target: Target,
    pub entry: Cow<'a, Entry>,
    pub work: Cow<'a, Work>,
    /// The speaker's usual name, to show unless the work has its own.
    pub usual_name: Option<&'a str>,
    pub reached_by: Option<&'a str>,
    pub is_aside: bool,
}

#[derive(Clone)]
pub(crate) enum Target {
    /// A new row, after the others.
    New,
    /// Only these parts of the row with this index.
    Row { index: usize, parts: Vec<Part> },
    /// The row with this index is taken out.
    Gone { index: usize },
}

/// What can change in a row by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// Its id, position and stamp.
    Address,
    Source,
    Column(Column),
    /// That mark, and the mark of a machine's draft.
    Fuzzy,
    /// One of the work's extras, by its index. One without text is taken out.
    Extra(usize),
}

impl<'a> Edit<'a> {
    /// A new row.
    pub fn new(tab: &'a str, entry: Cow<'a, Entry>, work: Cow<'a, Work>) -> Self {
        let target = Target::New;
        Self { tab, target, entry, work, usual_name: None, reached_by: None, is_aside: false }
    }

    /// The index of the row that is there already.
    pub fn index(&self) -> Option<usize> {
        match self.target {
            Target::Row { index, .. } | Target::Gone { index } => Some(index),
            Target::New => None,
        }
    }

    pub fn changes(&self, part: Part) -> bool {
        match &self.target {
            Target::Row { parts, .. } => parts.contains(&part),
            Target::New => true,
            Target::Gone { .. } => false,
        }
    }

    /// The translated name that the row shows.
    pub fn name(&self) -> Option<&str> {
        self.work.name.as_deref().or(self.usual_name)
    }

    /// For a format with one place for text: the stage that goes there, and its text.
    pub fn shown(&self) -> Option<(Column, &str)> {
        self.work.stages().next_back()
    }

    /// The filled stages other than the one that is [shown](Self::shown).
    pub fn other_stages(&self) -> impl Iterator<Item = (Column, &str)> {
        let shown = self.shown().map(|(column, _)| column);
        self.work.texts().filter(move |&(column, _)| column.is_stage() && Some(column) != shown)
    }
}

/// The line in `script:line`.
pub(crate) fn line_of(position: &str) -> Option<u32> {
    position.rsplit_once(':')?.1.trim().parse().ok()
}

/// The name for a key or a column that somebody added, which must not be taken for one of ours.
pub(crate) fn apart_from_ours(key: &str, is_ours: bool) -> Cow<'_, str> {
    if is_ours { format!("{key} (other)").into() } else { key.into() }
}
