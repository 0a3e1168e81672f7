//! The terms that a team has agreed on, and the files that hold them.

mod forms;
mod spotting;
pub(crate) mod table;

pub use spotting::Terms;

use crate::document::{Cells, Document};
use crate::format::csv::Csv;
use crate::problem::Problem;
use crate::slips::why_not_a_translation;
use crate::translation::Translation;
use mitama_diagnostic::Code;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use table::{Fields, Table};

/// The name of the glossary's sheet in a workbook, in any letter case.
pub(crate) const SHEET: &str = "glossary";

/// Excel needs the byte-order mark to read UTF-8.
const BLANK: &str = "\u{FEFF}Source,Translation,Avoid,Speaker,Note\r\n";

const NO_HEADINGS: &str = "no row has the headings `Source` and `Translation`";

const MAX_TERMS: usize = 100_000;

/// A word or a phrase, and how the team translates it. What is not given is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Term {
    /// The game's own words.
    pub source: String,
    /// Its translation, or several with `|` or `;` between them.
    pub translation: String,
    /// Forms to avoid, with `|`, `;` or `,` between them.
    pub avoid: String,
    /// The speaker whose lines alone it is for, by their own or their translated name.
    pub speaker: String,
    /// Advice for translators.
    pub note: String,
    /// It is a speaker's name, and is in no glossary.
    pub is_name: bool,
}

/// A team's terms, as its files hold them.
#[derive(Clone, Debug, Default)]
pub struct Glossary {
    /// Each with its label. The file comes before any sheets.
    holders: Vec<(String, Holder)>,
    /// Each with its holder and its row.
    terms: Vec<(Term, usize, u32)>,
    problems: Vec<Problem>,
    /// The file is there, and cannot be read for this reason.
    damage: Option<String>,
}

#[derive(Clone, Debug)]
enum Holder {
    File(Csv),
    Sheet(Arc<dyn Document>, usize),
}

/// A file as it must become.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GlossaryChange {
    /// Its label, and what it held. A `glossary.csv` that is not there yet has neither.
    pub old: Option<(String, Vec<u8>)>,
    /// What it is to hold.
    pub new: Vec<u8>,
}

impl Glossary {
    /// The name of its file in a team's folder.
    pub const FILE_NAME: &str = "glossary.csv";

    /// Reads that `file`, given as its label and its bytes, and each sheet `Glossary` of a translation.
    pub fn read(file: Option<(&str, &[u8])>, translation: &Translation) -> Self {
        let (mut glossary, names) = (Self::default(), translation.catalog.names());
        let speakers = HashSet::from_iter(
            names.iter().flat_map(|name| spotting::names_of(translation, name, &name.source)),
        );
        if let Some((label, bytes)) = file {
            match read_csv(bytes) {
                Ok(csv) => glossary.take_in(label, label, Holder::File(csv), &speakers),
                Err(cause) => {
                    glossary.warn(label, format!("the glossary is not read: {cause}"));
                    glossary.damage = Some(format!("{label}: {cause}"));
                }
            }
        }
        for file in &translation.files {
            let Some(document) = &file.document else { continue };
            for (index, sheet) in document.sheets().iter().enumerate() {
                if let Some(tab) = sheet.tab.as_deref().filter(|tab| is_its_sheet(tab)) {
                    let place = format!("{}: sheet {tab}", file.label);
                    glossary.take_in(
                        &file.label,
                        &place,
                        Holder::Sheet(document.clone(), index),
                        &speakers,
                    );
                }
            }
        }
        glossary
    }

    fn take_in(&mut self, label: &str, place: &str, holder: Holder, speakers: &HashSet<String>) {
        let rows = match table_in(holder.cells()) {
            Ok(table) => table.rows(),
            Err(cause) => return self.warn(place, format!("the glossary is not read: {cause}")),
        };
        let key = |term: &Term| (term.source.clone(), term.speaker.to_lowercase());
        let mut known: HashMap<_, _> = self.terms().map(|term| (key(term), term.clone())).collect();
        for (row, fields) in rows {
            let term = Term::of(&fields);
            let first = known.entry(key(&term)).or_insert_with(|| term.clone());
            let nobody = term.speakers().find(|name| !speakers.contains(&spotting::folded(name)));
            let nobody = nobody.map(|name| {
                format!(
                    "no speaker is called `{name}`, so `{}` is not checked for them",
                    term.source
                )
            });
            if let Some(fault) = fault_of(&term, first).or(nobody) {
                self.warn(&format!("{place}, row {}", row + 1), fault);
            }
            if !term.source.is_empty() {
                self.terms.push((term, self.holders.len(), row));
            }
        }
        self.holders.push((label.into(), holder));
    }

    fn warn(&mut self, place: &str, message: String) {
        self.problems.push(Problem::warning(Code::Glossary, place, message));
    }

    /// In the order of the files.
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter().map(|(term, ..)| term)
    }

    /// What is wrong with the files.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// Works out the file that has `new` in place of `old`. One `None` adds a term, or removes one.
    ///
    /// # Errors
    /// If `old` is no longer there, `new` has no source or is there already, or the file is damaged.
    pub fn change(&self, old: Option<&Term>, new: Option<&Term>) -> Result<GlossaryChange, String> {
        self.damage.clone().map_or(Ok(()), Err)?;
        let find = |old| self.terms.iter().find(|(term, ..)| term == old);
        let gone = "somebody else has changed this term";
        let found = old.map(|old| find(old).ok_or(gone)).transpose()?;
        new.map(|new| self.check_new(new, old)).transpose()?;

        let blank = Holder::File(read_csv(BLANK.as_bytes())?);
        let known = self.holders.get(found.map_or(0, |&(_, holder, _)| holder));
        let holder = known.map_or(&blank, |(_, holder)| holder);
        let (mut table, row) = (table_in(holder.cells())?, found.map(|&(.., row)| row));
        let before = table.rows().into_iter().find(|&(at, _)| Some(at) == row);
        let before = before.map(|(_, fields)| fields).unwrap_or_default();
        table.change(row, &before, &new.map_or_else(Fields::new, |new| new.over(before.clone())));
        Ok(GlossaryChange {
            old: known.map(|(label, holder)| (label.clone(), holder.bytes().into())),
            new: holder.write(table.changes)?,
        })
    }

    fn check_new(&self, new: &Term, old: Option<&Term>) -> Result<(), String> {
        let source = new.source.trim();
        let is_twin = |term: &Term| {
            term.source == source
                && term.speaker.to_lowercase() == new.speaker.trim().to_lowercase()
        };
        if source.is_empty() {
            return Err("a term needs its Japanese".into());
        }
        if !old.is_some_and(is_twin) && self.terms().any(is_twin) {
            return Err(format!("the glossary has `{source}` already"));
        }
        Ok(())
    }
}

/// `first` is the earliest term with the same source and speaker.
fn fault_of(term: &Term, first: &Term) -> Option<String> {
    let Term { source, translation, note, .. } = term;
    Some(if source.is_empty() {
        "this row has no source, so it is no term".into()
    } else if source.chars().all(|letter| letter == '?') {
        "the Japanese has become `?`: restore the file, and save it as “CSV UTF-8”".into()
    } else if why_not_a_translation(translation, source).is_some() {
        format!(
            "`{translation}` is no translation of `{source}`: type it again, with `'` before it"
        )
    } else if note.contains(crate::notes::CONFLICT) {
        format!("two people changed `{source}`: pick one text, and delete the note `conflict in…`")
    } else if first.translation != *translation {
        format!("`{source}` is `{}` in an earlier row, which counts", first.translation)
    } else {
        return None;
    })
}

pub(crate) fn is_its_sheet(tab: &str) -> bool {
    tab.trim().eq_ignore_ascii_case(SHEET)
}

pub(crate) fn read_csv(bytes: &[u8]) -> Result<Csv, String> {
    let csv = Csv::read(bytes, |cells| Table::find(cells).is_some())?.ok_or(NO_HEADINGS)?;
    table_in(&csv.cells)?;
    Ok(csv)
}

pub(crate) fn table_in(cells: &Cells) -> Result<Table<'_>, String> {
    let table = Table::find(cells).ok_or(NO_HEADINGS)?;
    table.check_version()?;
    if cells.keys().next_back().is_some_and(|&(row, _)| row as usize > MAX_TERMS) {
        return Err(format!("it is over the limit of {MAX_TERMS} rows"));
    }
    Ok(table)
}

impl Holder {
    fn cells(&self) -> &Cells {
        match self {
            Self::File(csv) => &csv.cells,
            Self::Sheet(workbook, index) => &workbook.sheets()[*index].cells,
        }
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::File(csv) => &csv.bytes,
            Self::Sheet(workbook, _) => workbook.bytes(),
        }
    }

    fn write(&self, changes: Cells) -> Result<Vec<u8>, String> {
        match self {
            Self::File(csv) => csv.write(&changes),
            Self::Sheet(workbook, index) => {
                let tab = workbook.sheets()[*index].tab.clone().unwrap_or_default();
                workbook.write_cells(&[(tab, changes)])
            }
        }
    }
}
