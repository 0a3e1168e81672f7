//! Puts the rows of one file on the entries of a game.

mod by_id;
mod by_position;
mod sheet;
mod unstamped;

pub(crate) use by_id::Home;
pub(crate) use sheet::{Placed, PlacedSheet};

use crate::catalog::Catalog;
use crate::document::{Document, Sheet};
use crate::format::{ASIDE, Format, SPEAKERS, TranslationFile, tab_for, text_file};
use crate::limits::Size;
use crate::outline::Outlines;
use crate::problem::{Origin, Place, Problem};
use mitama_diagnostic::Code;
use rayon::prelude::*;
use std::collections::HashSet;
use std::sync::Arc;

/// A file that has been read, and where each of its rows belongs.
#[derive(Debug)]
pub(crate) struct PlacedFile {
    pub label: String,
    pub stem: String,
    pub format: Format,
    /// `None` if it cannot be read.
    pub document: Option<Arc<dyn Document>>,
    /// Those that hold entries. A team's own sheets are left alone.
    pub sheets: Vec<PlacedSheet>,
    pub problems: Vec<Problem>,
    /// The earlier versions of scripts that its rows spell out.
    pub outlines: Outlines,
}

impl PlacedFile {
    /// `earlier` is the same file as it was, which spares parsing what has not changed.
    pub fn read(
        catalog: &Catalog,
        known: &Outlines,
        file: TranslationFile,
        earlier: Option<&Self>,
    ) -> Self {
        let TranslationFile { label, stem, format, bytes } = file;
        let is_object = format == Format::Json
            && catalog.script(&stem).is_none()
            && text_file::decode(&bytes).is_ok_and(|text| text.trim_start().starts_with('{'));
        let mut file = Self::unread(label, stem, format);
        if is_object {
            let message = "skipped: it is not named after a script, and is no array of entries";
            file.report(Problem::warning(Code::NotRead, &file.label, message));
            return file;
        }
        let document = match earlier.and_then(|earlier| earlier.document.as_ref()) {
            Some(document) if document.bytes() == bytes => Ok(document.clone()),
            Some(document) => document.read_again(bytes),
            None => format.read(bytes),
        };
        match document {
            Ok(document) => file.place(catalog, known, document),
            Err(fault) => return file.refused(&fault),
        }
        file
    }

    pub fn unread(label: String, stem: String, format: Format) -> Self {
        let (document, sheets, problems, outlines) = Default::default();
        Self { label, stem, format, document, sheets, problems, outlines }
    }

    /// The same file as one that cannot be read.
    pub fn refused(self, cause: &str) -> Self {
        let mut file = Self::unread(self.label, self.stem, self.format);
        file.report(Problem::error(Code::Unreadable, &file.label, cause));
        file
    }

    fn report(&mut self, mut problem: Problem) {
        problem.file = self.label.clone();
        self.problems.push(problem);
    }

    pub fn size(&self) -> Size {
        let sheets = self.document.iter().flat_map(|document| document.sheets());
        sheets.fold(Size::default(), |sum, sheet| sum + sheet.size)
    }

    /// What shows that it has not been read whole, so that writing it back could lose the rest.
    pub fn damage(&self) -> Option<String> {
        let is_empty = |document: &Arc<dyn Document>| {
            !self.format.is_workbook()
                && document.sheets()[0].rows.is_empty()
                && text_file::decode(document.bytes()).is_ok_and(|text| text.trim().is_empty())
        };
        if self.document.as_ref().is_some_and(is_empty) {
            let cause = "it is empty, as it is while another program rewrites it; if it stays so, \
                         restore it or delete it";
            return Some(format!("{}: {cause}", self.label));
        }
        self.parse_error().map(Problem::to_string)
    }

    /// What shows that it may hold rows which were not placed.
    pub fn unread_part(&self) -> Option<String> {
        let is_about_a_row =
            |problem: &&Problem| problem.is_error() && problem.code != Code::CellType;
        self.damage().or_else(|| self.problems.iter().find(is_about_a_row).map(Problem::to_string))
    }

    pub fn parse_error(&self) -> Option<&Problem> {
        self.problems
            .iter()
            .find(|problem| matches!(problem.code, Code::Unreadable | Code::Malformed))
    }

    fn place(&mut self, catalog: &Catalog, known: &Outlines, document: Arc<dyn Document>) {
        let place = |(index, sheet): (usize, &Arc<Sheet>)| {
            let origin = Origin::new(&self.label, sheet.tab.as_deref(), sheet.unit);
            let script =
                sheet.tab.as_deref().map_or(&*self.stem, |tab| script_of_tab(catalog, tab));
            let is_named = catalog.script(script).is_some() || [SPEAKERS, ASIDE].contains(&script);
            if sheet.tab.is_none() || is_named || sheet.lists_entries {
                let (placed, problems, outlines) =
                    sheet::place(catalog, known, index, sheet.clone(), origin, script.into());
                return (Some(placed), problems, outlines);
            }
            let message =
                "this sheet is not read, as it has no ids and is not named after a script";
            let warning = quotes_the_game(catalog, sheet)
                .then(|| Place::in_sheet(&origin, None).warning(Code::UnknownScript, message));
            (None, Vec::from_iter(warning), Outlines::new())
        };
        let placed: Vec<_> = document.sheets().par_iter().enumerate().map(place).collect();
        for (sheet, mut problems, mut outlines) in placed {
            self.sheets.extend(sheet);
            self.problems.append(&mut problems);
            self.outlines.append(&mut outlines);
        }
        let has_own_sheets = self.sheets.len() < document.sheets().len();
        self.document = Some(document);

        let rows = || self.sheets.iter().flat_map(|sheet| &sheet.placed);
        let is_skipped = |row: &&Placed| {
            matches!(row.home, Home::Sure(_))
                && row.work.fuzzy
                && !row.work.is_machine()
                && row.work.stages().next().is_some()
        };
        let (is_empty, skipped) = (rows().next().is_none(), rows().filter(is_skipped).count());
        if is_empty && self.problems.is_empty() && !has_own_sheets {
            self.report(Problem::warning(
                Code::EmptyFile,
                &self.label,
                "this file holds no entries",
            ));
        }
        if skipped > 0 {
            let message = format!("fuzzy translations are skipped: {skipped}");
            self.report(Problem::warning(Code::Fuzzy, &self.label, message));
        }
    }
}

fn script_of_tab<'a>(catalog: &'a Catalog, tab: &'a str) -> &'a str {
    let shortened = || {
        let number: usize = tab.trim().rsplit_once('#')?.1.parse().ok()?;
        let script = &catalog.scripts().get(number.checked_sub(1)?)?.name;
        (tab_for(script, number) == tab.trim().to_lowercase()).then_some(&**script)
    };
    shortened().unwrap_or(tab.trim())
}

/// Whether a sheet without ids looks like a script's under another name: most of its rows have a
/// message of the game as their original.
fn quotes_the_game(catalog: &Catalog, sheet: &Sheet) -> bool {
    let translated = sheet.rows.iter().filter(|row| row.work.stages().next().is_some());
    let originals = HashSet::<&str>::from_iter(translated.filter_map(|row| row.source.as_deref()));
    if originals.is_empty() {
        return false;
    }
    let messages = catalog.entries().iter().filter(|entry| entry.kind == "message");
    let quoted = messages.filter_map(|entry| originals.get(&*entry.source));
    2 * HashSet::<_>::from_iter(quoted).len() > originals.len()
}
