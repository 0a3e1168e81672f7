//! Finds the glossary's columns among a table's cells.

use super::Term;
use crate::document::Cells;
use std::collections::{BTreeMap, BTreeSet};

pub(crate) const SOURCE: &str = "source";
pub(crate) const TRANSLATION: &str = "translation";
const AVOID: &str = "avoid";
pub(crate) const SPEAKER: &str = "speaker";
pub(crate) const NOTE: &str = "note";

/// What people also call the columns.
const OTHER_HEADINGS: [(&str, &str); 5] = [
    ("notes", NOTE),
    ("comment", NOTE),
    ("forms to avoid", AVOID),
    ("character", SPEAKER),
    ("speakers", SPEAKER),
];

/// A later version will have a heading such as `Version 2`.
const VERSION: u32 = 1;

/// A row's texts, by their headings in lower case.
pub(crate) type Fields = BTreeMap<String, String>;

/// Cells under a row of headings. The changes to them are gathered, to be written at once.
#[derive(Debug)]
pub(crate) struct Table<'c> {
    cells: &'c Cells,
    header: u32,
    columns: BTreeMap<String, u32>,
    free_row: u32,
    free_column: u32,
    pub changes: Cells,
}

impl<'c> Table<'c> {
    /// `None` if no row has both `Source` and `Translation`.
    pub fn find(cells: &'c Cells) -> Option<Self> {
        let is = |text: &str, heading: &str| text.trim().eq_ignore_ascii_case(heading);
        let mut sources = cells.iter().filter(|(_, text)| is(text, SOURCE)).map(|(at, _)| at.0);
        let header =
            sources.find(|&row| row_of(cells, row).any(|(_, text)| is(text, TRANSLATION)))?;
        let mut columns = BTreeMap::new();
        for (column, text) in row_of(cells, header) {
            let heading = text.trim().to_lowercase();
            let ours = OTHER_HEADINGS.iter().find(|(other, ours)| {
                *other == heading && !row_of(cells, header).any(|(_, text)| is(text, ours))
            });
            columns.entry(ours.map_or(heading, |(_, ours)| (*ours).into())).or_insert(column);
        }
        let free_column = cells.keys().map(|&(_, column)| column + 1).max()?;
        let free_row = cells.keys().next_back()?.0 + 1;
        Some(Self { cells, header, columns, free_row, free_column, changes: Cells::new() })
    }

    pub fn check_version(&self) -> Result<(), String> {
        let number = |heading: &String| heading.strip_prefix("version ")?.parse::<u32>().ok();
        match self.columns.keys().find_map(number).filter(|&version| version > VERSION) {
            Some(later) => {
                Err(format!("it has version {later}, and this release reads version {VERSION}"))
            }
            None => Ok(()),
        }
    }

    /// Each row below the headings that is not empty. A cell with no heading goes by its column.
    pub fn rows(&self) -> Vec<(u32, Fields)> {
        let headings: BTreeMap<_, _> = self.columns.iter().map(|(name, &at)| (at, name)).collect();
        let below = self.cells.range((self.header + 1, 0)..).map(|(&(row, _), _)| row);
        let fields = |row| {
            let filled = row_of(self.cells, row).filter(|(_, text)| !text.trim().is_empty());
            Fields::from_iter(filled.map(|(column, text)| {
                let heading = headings.get(&column).map(|&heading| heading.clone());
                (heading.unwrap_or_else(|| format!("column {}", column + 1)), text.trim().into())
            }))
        };
        let rows = BTreeSet::from_iter(below).into_iter().map(|row| (row, fields(row)));
        rows.filter(|(_, fields)| !fields.is_empty()).collect()
    }

    /// Turns a row that holds `old` into `new`. Without a row, it adds one.
    pub fn change(&mut self, row: Option<u32>, old: &Fields, new: &Fields) {
        let row = row.unwrap_or(self.free_row);
        self.free_row = self.free_row.max(row + 1);
        for heading in old.keys().chain(new.keys()).filter(|&key| old.get(key) != new.get(key)) {
            let column = self.column(heading);
            self.changes.insert((row, column), new.get(heading).cloned().unwrap_or_default());
        }
    }

    fn column(&mut self, heading: &str) -> u32 {
        let numbered = || heading.strip_prefix("column ")?.parse::<u32>().ok()?.checked_sub(1);
        let untitled = numbered().filter(|at| !self.columns.values().any(|own| own == at));
        if let Some(column) = self.columns.get(heading).copied().or(untitled) {
            return column;
        }
        let column = self.free_column;
        self.free_column += 1;
        self.columns.insert(heading.into(), column);
        self.changes.insert((self.header, column), crate::text::capitalised(heading));
        column
    }
}

fn row_of(cells: &Cells, row: u32) -> impl Iterator<Item = (u32, &str)> {
    cells.range((row, 0)..=(row, u32::MAX)).map(|(&(_, column), text)| (column, text.as_str()))
}

impl Term {
    pub(super) fn of(fields: &Fields) -> Self {
        let text = |heading| fields.get(heading).cloned().unwrap_or_default();
        Self {
            source: text(SOURCE),
            translation: text(TRANSLATION),
            avoid: text(AVOID),
            speaker: text(SPEAKER),
            note: text(NOTE),
            is_name: false,
        }
    }

    /// The fields of a row, with this term in place of what they had.
    pub(super) fn over(&self, mut fields: Fields) -> Fields {
        let Self { source, translation, avoid, speaker, note, .. } = self;
        let own = [
            (SOURCE, source),
            (TRANSLATION, translation),
            (AVOID, avoid),
            (SPEAKER, speaker),
            (NOTE, note),
        ];
        fields.extend(own.map(|(heading, text)| (heading.into(), text.trim().into())));
        fields.retain(|_, text| !text.is_empty());
        fields
    }
}
