//! Remembers the files that were read, so that an entry can be changed where it stands.

use crate::record::Sheet;
use crate::{Format, Problem};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

#[derive(Clone, Debug, Default)]
pub(crate) struct Shelf {
    pub files: Vec<Held>,
    pub sheets: Vec<Tab>,
    /// The entries that are about a speaker, by that speaker.
    pub speakers: HashMap<String, Vec<Spot>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Held {
    pub label: String,
    pub stem: String,
    pub format: Format,
    /// Spots are right only for as long as the file has this hash.
    pub hash: u64,
    /// The first error in it.
    pub error: Option<String>,
}

/// A sheet of a workbook, or the whole of another file.
#[derive(Clone, Debug)]
pub(crate) struct Tab {
    pub file: usize,
    pub name: String,
    pub script: String,
}

/// Where a record stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spot {
    pub sheet: usize,
    /// `None` is after the last record.
    pub index: Option<usize>,
}

pub(super) fn hash(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes)
}

impl Shelf {
    /// Gives the number of the file's first sheet.
    pub fn add(
        &mut self,
        label: &str,
        stem: &str,
        format: Format,
        bytes: &[u8],
        sheets: &[Sheet],
    ) -> usize {
        let (file, first_sheet) = (self.files.len(), self.sheets.len());
        let hash = hash(bytes);
        self.files.push(Held { label: label.into(), stem: stem.into(), format, hash, error: None });
        let tab =
            |sheet: &Sheet| Tab { file, name: sheet.tab.clone(), script: sheet.script.clone() };
        self.sheets.extend(sheets.iter().map(tab));
        first_sheet
    }

    /// Takes the problems of the latest file.
    pub fn note_errors(&mut self, problems: &[Problem]) {
        if let Some(file) = self.files.last_mut() {
            file.error = problems.iter().find(|problem| problem.is_error).map(Problem::to_string);
        }
    }

    /// The format that most of the files have.
    pub fn usual_format(&self) -> Format {
        let count =
            |format: &Format| self.files.iter().filter(|file| file.format == *format).count();
        Format::ALL.iter().copied().max_by_key(count).unwrap_or(Format::Po)
    }

    pub fn sheet_named(&self, script: &str) -> Option<usize> {
        self.sheets.iter().position(|sheet| sheet.script.to_lowercase() == script)
    }
}
