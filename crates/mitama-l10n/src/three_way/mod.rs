//! Joins the changes that two people have made to one file. It needs no game.

mod fields;
mod markings;
mod pairing;
mod rows;
mod tables;

use crate::document::Document;
use crate::format::{Format, text_file};
use crate::glossary::{read_csv, table_in};
use crate::problem::{Origin, Place, Problem};
use mitama_diagnostic::Code;
use std::sync::Arc;

/// One version of a file.
#[derive(Clone, Copy, Debug)]
pub struct Version<'a> {
    /// What messages call it.
    pub label: &'a str,
    /// Its contents. A common ancestor may have none.
    pub bytes: &'a [u8],
}

/// What [`merge_three`] has made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// Our file, with their changes. It is valid even if there are conflicts.
    pub bytes: Vec<u8>,
    /// A warning with the code `disputed` for each conflict, `review-again` for a text that an edit
    /// hides, and `not-read` for formatting that they have changed.
    pub conflicts: Vec<Problem>,
}

/// What a file holds, as its contents show. Git gives a merge driver files without their names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Translation(Format),
    Glossary,
}

/// Merges the changes that lead from `base` to `theirs` into `ours`, by entry and by field. The three
/// are translation files of one format, or glossaries.
///
/// Where both changed a text, ours stays, theirs becomes a note, and the entry is fuzzy. All else
/// that `ours` holds stays as it is.
///
/// # Errors
/// If a file is damaged, or is not of the same format as the others.
pub fn merge_three(
    base: Version<'_>,
    ours: Version<'_>,
    theirs: Version<'_>,
) -> Result<Merged, Box<Problem>> {
    let kind = ours.kind()?;
    let has_base = !base.bytes.trim_ascii().is_empty();
    for other in [theirs].into_iter().chain(has_base.then_some(base)) {
        if other.kind()? != kind {
            return Err(other.refused(format!("it is not of the same format as {}", ours.label)));
        }
    }
    let base = has_base.then_some(base);
    let merged = match kind {
        Kind::Translation(format) => translations(format, base, ours, theirs),
        Kind::Glossary => glossaries(base, ours, theirs),
    }?;
    // Theirs may have changes that no row shows, such as colours.
    let is_only_theirs = base.is_some_and(|base| base.bytes == ours.bytes);
    Ok(if is_only_theirs {
        Merged { bytes: theirs.bytes.into(), conflicts: Vec::new() }
    } else {
        merged
    })
}

fn translations(
    format: Format,
    base: Option<Version<'_>>,
    ours: Version<'_>,
    theirs: Version<'_>,
) -> Result<Merged, Box<Problem>> {
    let (old, (own, other)) = rayon::join(
        || {
            base.map_or_else(
                || format.blank().map_err(|fault| ours.refused(fault)),
                |base| base.read(format),
            )
        },
        || rayon::join(|| ours.read(format), || theirs.read(format)),
    );
    let (old, mut own, other) = (old?, own?, other?);
    let mut conflicts = markings::left_behind(ours.label, [&*old, &*own, &*other]);
    let sheets = tables::own_sheets(ours.label, [&*old, &*own, &*other], &mut conflicts);
    let mut rewrite = |own: &mut Arc<dyn Document>| {
        let edits = rows::edits(ours.label, [&*old, &**own, &*other], &mut conflicts)?;
        let bytes = (!edits.is_empty()).then(|| own.write(&edits)).transpose()?;
        *own = bytes.map_or(Ok(own.clone()), |bytes| own.read_again(bytes))?;
        if sheets.is_empty() { Ok(own.bytes().into()) } else { own.write_cells(&sheets) }
    };
    let bytes = rewrite(&mut own).map_err(|fault: String| ours.refused(fault))?;
    Ok(Merged { bytes, conflicts })
}

fn glossaries(
    base: Option<Version<'_>>,
    ours: Version<'_>,
    theirs: Version<'_>,
) -> Result<Merged, Box<Problem>> {
    let read =
        |version: Version<'_>| read_csv(version.bytes).map_err(|fault| version.refused(fault));
    let (old, own, other) = (base.map(read).transpose()?, read(ours)?, read(theirs)?);
    let mut conflicts = Vec::new();
    let mut write = || {
        let old = old.as_ref().map(|old| table_in(&old.cells)).transpose()?;
        let (table, other) = (table_in(&own.cells)?, table_in(&other.cells)?);
        let origin = Origin::new(ours.label, None, "row");
        own.write(&tables::terms(&origin, old.as_ref(), table, &other, &mut conflicts))
    };
    let bytes = write().map_err(|fault| ours.refused(fault))?;
    Ok(Merged { bytes, conflicts })
}

impl Version<'_> {
    fn refused(self, cause: impl Into<String>) -> Box<Problem> {
        Problem::error(Code::Unreadable, self.label, cause).into()
    }

    fn kind(self) -> Result<Kind, Box<Problem>> {
        if let Some(workbook) =
            Format::from_extension("xlsx").filter(|_| self.bytes.starts_with(b"PK\x03\x04"))
        {
            return Ok(Kind::Translation(workbook));
        }
        let text = text_file::decode(self.bytes).map_err(|fault| self.refused(fault))?;
        let is_message = |line: &str| line.trim_start_matches(['#', '~', ' ']).starts_with("msgid");
        Ok(match text.trim_start().chars().next() {
            None => return Err(self.refused("it is empty")),
            Some('[') => Kind::Translation(Format::Json),
            _ if text.split(['\n', '\r']).any(is_message) => Kind::Translation(Format::Po),
            _ => {
                let neither = |fault| {
                    format!("it is no JSON, PO or xlsx translation, nor a glossary: {fault}")
                };
                read_csv(self.bytes).map_err(|fault| self.refused(neither(fault)))?;
                Kind::Glossary
            }
        })
    }

    /// A file that is not read whole would seem to have lost rows.
    fn read(self, format: Format) -> Result<Arc<dyn Document>, Box<Problem>> {
        let document = format.read(self.bytes.into()).map_err(|fault| self.refused(fault))?;
        for sheet in document.sheets().iter().filter(|sheet| rows::holds_entries(sheet)) {
            let mut faults = sheet.faults.iter();
            if let Some(fault) =
                faults.find(|fault| fault.is_error() && fault.code != Code::CellType)
            {
                let origin = Origin::new(self.label, sheet.tab.as_deref(), sheet.unit);
                return Err(Box::new(fault.placed(Place::in_sheet(&origin, fault.at))));
            }
        }
        Ok(document)
    }
}

/// The value after both changes, unless the two differ.
fn joined<'a, T: PartialEq + ?Sized>(base: &'a T, ours: &'a T, theirs: &'a T) -> Option<&'a T> {
    match () {
        () if theirs == base || theirs == ours => Some(ours),
        () if ours == base => Some(theirs),
        () => None,
    }
}
