//! Changes one entry in the team's own files, and keeps everything else in them.

mod plan;
mod shelf;

pub(crate) use shelf::{Shelf, Spot};

use crate::record::{Row, unix_lines};
use crate::work::Work;
use crate::{Draft, Format, Translation, UnknownId};
use plan::Plan;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The files as they must become to hold a change. Write them, and then
/// [accept](Translation::accept) it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Revision {
    /// Empty if nothing changes.
    pub files: Vec<RevisedFile>,
    /// The entry and its new work, unless a record was added or a name changed.
    in_place: Option<(usize, Work)>,
}

/// One file of a [`Revision`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RevisedFile {
    /// The label that it was [read](Translation::read) under. A new file has none.
    pub label: Option<String>,
    /// Its [name](crate::ExportedFile::stem) without the extension.
    pub stem: String,
    /// Its format.
    pub format: Format,
    /// Its new contents.
    pub bytes: Vec<u8>,
}

/// Why an entry cannot be changed in the files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReviseError {
    /// The game has no such entry.
    #[error(transparent)]
    Id(#[from] UnknownId),
    /// The file with this label is not what it was when it was read, so read it again.
    #[error("{0} has changed since it was read")]
    Changed(String),
    /// A file cannot take the change, for this reason.
    #[error("{0}")]
    Refused(String),
}

/// A part of a record that can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    Text,
    Fuzzy,
    Notes,
    Name,
}

/// One change to a file. A format gets them in order of sheet and index.
pub(crate) struct Edit<'a> {
    #[cfg_attr(not(feature = "xlsx"), expect(dead_code, reason = "only a workbook has tabs"))]
    pub tab: &'a str,
    /// `None` adds the whole row.
    pub index: Option<usize>,
    /// The entry as it is to be.
    pub row: Row<'a>,
    pub fields: Vec<Field>,
}

impl Translation<'_> {
    /// Works out how the files that were [read](Self::read) must change for an entry to have this
    /// draft. Only the parts that differ are written, and the text goes into the last column that is
    /// filled. An entry that no file has is added. Of a speaker's draft, only the text counts.
    ///
    /// `contents` gives the bytes that the file with some label has now.
    ///
    /// # Errors
    /// If the id is unknown, or a file has changed or cannot hold the draft.
    pub fn revise(
        &self,
        id: &str,
        draft: &Draft,
        contents: impl Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<Revision, ReviseError> {
        let text = draft.text.clone().filter(|text| !text.trim().is_empty()).map(unix_lines);
        let Some(index) = self.catalog.index_of(id) else {
            let first = self.catalog.first_spoken_by(id).ok_or(UnknownId(id.into()))?;
            let files = self.files(self.plan_name(first, id, text)?, contents)?;
            return Ok(Revision { files, in_place: None });
        };

        let old = &self.slots[index].work;
        let mut work = old.clone();
        work.is_fuzzy = draft.fuzzy;
        work.notes = unix_lines(draft.notes.clone()).lines().map(Into::into).collect();
        let text_changes = draft.text.as_deref() != old.text() && text.as_deref() != old.text();
        if text_changes {
            work.columns = Default::default();
            work.set_text(text);
        }
        let changes = [
            (Field::Text, text_changes),
            (Field::Fuzzy, work.is_fuzzy != old.is_fuzzy),
            (Field::Notes, work.notes != old.notes),
        ];
        let fields = Vec::from_iter(changes.iter().filter(|one| one.1).map(|one| one.0));
        if fields.is_empty() {
            return Ok(Revision::default());
        }
        let row = || Row { work: Cow::Owned(work.clone()), ..self.bare_row(index) };
        let files = self.files(self.plan_entry(index, row, &fields)?, contents)?;

        let is_in_place = !self.slots[index].spots.is_empty();
        if text_changes {
            let source = old.earlier().next().map(|_| self.catalog.entries[index].text.clone());
            let text = work.text().map(String::from).or(source);
            work.columns = old.columns.clone();
            work.set_text(text);
        }
        Ok(Revision { files, in_place: is_in_place.then_some((index, work)) })
    }

    /// Takes in a revision whose files have been written. If this gives `false`, more has changed
    /// than one entry, so read the files into a new translation instead.
    #[must_use]
    pub fn accept(&mut self, revision: Revision) -> bool {
        let Some((index, work)) = revision.in_place else { return revision.files.is_empty() };
        self.slots[index].work = work;
        for held in &mut self.shelf.files {
            let own = revision.files.iter().find(|file| file.label.as_ref() == Some(&held.label));
            held.hash = own.map_or(held.hash, |file| shelf::hash(&file.bytes));
        }
        true
    }

    fn files(
        &self,
        Plan { mut edits, new_file }: Plan<'_>,
        contents: impl Fn(&str) -> Option<Vec<u8>>,
    ) -> Result<Vec<RevisedFile>, ReviseError> {
        edits.sort_by_key(|&(spot, _)| spot);
        let mut by_file = BTreeMap::<usize, Vec<Edit<'_>>>::new();
        for (spot, edit) in edits {
            by_file.entry(self.shelf.sheets[spot.sheet].file).or_default().push(edit);
        }
        let edited = |(file, edits): (usize, Vec<Edit<'_>>)| {
            let shelf::Held { label, stem, format, hash, .. } = self.shelf.files[file].clone();
            let old = contents(&label).filter(|bytes| shelf::hash(bytes) == hash);
            let old = old.ok_or_else(|| ReviseError::Changed(label.clone()))?;
            let refusal = |fault| ReviseError::Refused(format!("{label}: {fault}"));
            let bytes = format.edit(&old, &edits).map_err(refusal)?;
            Ok(RevisedFile { label: Some(label), stem, format, bytes })
        };
        by_file.into_iter().map(edited).chain(new_file.map(Ok)).collect()
    }
}
