//! Changes entries in the team's own files, and keeps everything else in them.

use crate::changes::TextChange;
use crate::document::Edit;
use crate::entry::EntryKind;
use crate::format::{Format, TranslationFile};
use crate::id::Id;
use crate::placing::PlacedFile;
use crate::plan::{Destination, Plan};
use crate::translation::{Translation, UnknownId};
use crate::work::{Column, Work};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::sync::Arc;

/// What somebody has made of an entry. The columns in which the two works differ are the ones to
/// write, and `base` has the texts that those replace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Save {
    /// The entry.
    pub id: Id,
    /// The work that they started from.
    pub base: Work,
    /// The work as they want it.
    pub mine: Work,
}

/// The files as they must become to hold some changes. Write them, and then
/// [accept](Translation::accept) it.
#[derive(Clone, Debug)]
pub struct Revision {
    /// The entries that are saved.
    ids: Vec<Id>,
    /// Each file as it was, unless it is new, and as it is to be.
    files: Vec<(Option<Arc<PlacedFile>>, Arc<PlacedFile>)>,
    pub(crate) after: Translation,
    pub(crate) changes: Vec<TextChange>,
    /// What cells held that did not count, such as words that were struck out.
    pub(crate) overwritten: Vec<TextChange>,
    /// The entries whose fuzzy mark changes, or passes to the text of an earlier stage.
    pub(crate) remarked: Vec<usize>,
}

/// One file of a [`Revision`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RevisedFile<'a> {
    /// Its [label](TranslationFile::label).
    pub label: &'a str,
    /// What it held when it was read. Replace it only if it still does. A new file has nothing.
    pub old: Option<&'a [u8]>,
    /// What it is to hold.
    pub new: &'a [u8],
}

/// Why an entry cannot be changed in the files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReviseError {
    /// The game has no such entry.
    #[error(transparent)]
    Id(#[from] UnknownId),
    /// Somebody else has changed the same column. This is the entry's work now.
    #[error("somebody else has changed this entry")]
    Conflict(Box<Work>),
    /// A file cannot take the change, for this reason.
    #[error("{0}")]
    Refused(String),
}

impl Revision {
    /// There are none if nothing changes.
    pub fn files(&self) -> impl Iterator<Item = RevisedFile<'_>> {
        fn bytes(file: &PlacedFile) -> &[u8] {
            file.document.as_ref().map_or(&[], |document| document.bytes())
        }
        self.files.iter().map(|(old, new)| RevisedFile {
            label: &new.label,
            old: old.as_deref().map(bytes),
            new: bytes(new),
        })
    }
}

impl Translation {
    /// Works out how the files that were [read](Self::read) must change to hold some saves, and any
    /// text that was [set](Self::set) for the same entries. Each column is joined by itself with
    /// what the files hold. The new files have been read back and compared.
    ///
    /// An entry that no file has is added. `label_for` names a new file by its stem.
    ///
    /// # Errors
    /// If an id is unknown, a column no longer holds what `base` has, or a file cannot take a change.
    pub fn revise(
        &self,
        saves: &[Save],
        label_for: impl Fn(&str, Format) -> String + Sync,
    ) -> Result<Revision, ReviseError> {
        let now = self.stored();
        let mut works = BTreeMap::<usize, Work>::new();
        for Save { id, base, mine } in saves {
            let index = self.catalog.index_of(id).ok_or_else(|| UnknownId(id.clone()))?;
            let theirs = works.remove(&index).unwrap_or_else(|| self.work_at(index).into_owned());
            // A base may be from before the text was set.
            let is_set = self.unsaved.contains_key(&self.catalog[index].id);
            let work = theirs
                .changed(base, mine)
                .or_else(|| now.work_at(index).changed(base, mine).filter(|_| is_set));
            let Some(work) = work else {
                // The entry may look empty only because its file cannot be read.
                let mut files = self.files.iter().filter(|_| self.slots[index].rows == 0);
                let damage = files.find_map(|file| file.unread_part());
                return Err(damage
                    .map_or_else(|| ReviseError::Conflict(theirs.into()), ReviseError::Refused));
            };
            if work.name.is_some() && self.catalog[index].speaker.is_none() {
                return Err(ReviseError::Refused(
                    "this entry has no speaker to give a name to".into(),
                ));
            }
            works.insert(index, work);
        }
        let ids = works.keys().map(|&index| self.catalog[index].id.clone()).collect();
        now.settle_names_on_lines(&mut works);
        let is_remarked = |&index: &usize| {
            let (old, new, source) =
                (now.work_at(index), &works[&index], &self.catalog[index].source);
            new.fuzzy != old.fuzzy || new.fuzzy && new.column(source) < old.column(source)
        };
        let mut revision = Revision {
            ids,
            files: Vec::new(),
            after: now.clone().into_owned(),
            changes: Vec::new(),
            overwritten: Vec::new(),
            remarked: works.keys().copied().filter(is_remarked).collect(),
        };
        works.retain(|&index, work| *work != *now.work_at(index));
        if !works.is_empty() {
            now.rewrite(&works, &mut revision, &label_for).map_err(ReviseError::Refused)?;
        }
        Ok(revision)
    }

    /// Takes in a revision whose files have been written.
    pub fn accept(&mut self, revision: Revision) {
        revision.ids.iter().for_each(|id| _ = self.unsaved.remove(id));
        *self = revision.after.with_unsaved(&self.unsaved);
    }

    fn rewrite(
        &self,
        works: &BTreeMap<usize, Work>,
        revision: &mut Revision,
        label_for: &(impl Fn(&str, Format) -> String + Sync),
    ) -> Result<(), String> {
        let wanted = &mut revision.after;
        if works.iter().any(|(&index, work)| work.name.as_deref() != self.own_name(index)) {
            wanted.settle_names();
        }
        works.iter().for_each(|(&index, work)| wanted.put(index, work.clone()));
        let plan = Plan::new(self, wanted, works.keys().copied().collect())?;
        let (edits, format) = (plan.edits(), plan.usual_format());
        for (entry, column, text) in plan.overwritten() {
            revision.overwritten.push(TextChange {
                entry: entry.clone(),
                column,
                old: Some(text.into()),
                new: None,
                marks: [None, None],
                fuzzy: [false; 2],
            });
        }

        let write = |(destination, edits): (&Destination, &Vec<Edit<'_>>)| match destination {
            Destination::Known(file) => Ok((Some(*file), self.edited(&self.files[*file], edits)?)),
            Destination::New(stem) => {
                let mut blank = PlacedFile::unread(label_for(stem, format), stem.clone(), format);
                blank.document = Some(format.blank()?);
                Ok((None, self.edited(&blank, edits)?))
            }
        };
        let written = edits.par_iter().map(write).collect::<Result<Vec<_>, String>>()?;
        let mut files = self.files.clone();
        for (position, file) in written {
            let old = match position {
                Some(position) => Some(std::mem::replace(&mut files[position], file.clone())),
                None => {
                    files.insert(
                        files.partition_point(|other| other.label < file.label),
                        file.clone(),
                    );
                    None
                }
            };
            revision.files.push((old, file));
        }
        revision.after = self.with_files(files);
        revision.changes = self.changes_to(&revision.after);
        revision.check(works)
    }

    fn edited(&self, file: &PlacedFile, edits: &[Edit<'_>]) -> Result<Arc<PlacedFile>, String> {
        let PlacedFile { label, stem, format, document, .. } = file;
        let (Some(document), None) = (document, file.damage()) else {
            return Err(file.damage().unwrap_or_else(|| format!("{label} cannot be read")));
        };
        let bytes = document.write(edits).map_err(|fault| format!("{label}: {fault}"))?;
        let new = TranslationFile::new(label.clone(), stem.clone(), *format, bytes);
        let new = PlacedFile::read(&self.catalog, &self.outlines, new, Some(file));
        new.damage().map_or(Ok(new.into()), |damage| Err(format!("it would become {damage}")))
    }
}

impl Revision {
    /// Each entry must read back as it was meant, and no other line's text may have changed.
    fn check(&self, works: &BTreeMap<usize, Work>) -> Result<(), String> {
        let catalog = &self.after.catalog;
        let is_held = |&(&index, work): &(&usize, &Work)| {
            let held = self.after.work_at(index);
            let has_marks = (work.fuzzy, &work.machine) == (held.fuzzy, &held.machine);
            work.texts().eq(held.texts()) && (has_marks || work.is_empty())
        };
        let is_harmed = |TextChange { entry, column, .. }: &&TextChange| {
            let is_saved =
                catalog.index_of(&entry.id).is_some_and(|index| works.contains_key(&index));
            !is_saved && entry.kind != EntryKind::Name && *column != Column::Notes
        };
        let harmed = self.changes.iter().find(is_harmed).map(|change| &change.entry);
        let Some(entry) =
            harmed.or(works.iter().find(|one| !is_held(one)).map(|(&index, _)| &catalog[index]))
        else {
            return Ok(());
        };
        Err(format!(
            "{} would not read back as it should, so nothing was written; merging into a new folder \
             puts the files in order",
            entry.position()
        ))
    }
}
