//! Changes to an archive as data, to be worked out in one step and written in another.

use super::change::{Changes, Incoming, NewFolder, Role};
use super::{Packed, scan, write};
use crate::archive::Archive;
use crate::error::{At, Error};
use mitama_cp932::names::identity;
use mitama_diagnostic::Code;
use mitama_files::{File, extension};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{Cursor, Seek, Write};
use std::path::Path;
use tssystem::pak::ROOT;

/// Edits are held in memory.
const MAX_EDITS_LEN: u64 = 1 << 30;

/// The extensions of the formats that can be made from one another, with that of an `.arc` first.
const PICTURES: &[&str] = &["bmp", "hse", "png"];
const SOUNDS: &[&str] = &["xa", "wav"];

/// New data for an archive, in the form in which its entries are [read](Archive::read).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edits {
    /// By the number of the entry.
    pub replaced: BTreeMap<usize, Vec<u8>>,
    /// New entries in order, each with its path in the archive.
    pub added: Vec<(String, Vec<u8>)>,
}

impl Archive {
    /// What [packing](super::pack) a folder over this archive would change, with each picture and
    /// sound converted and inspected. A new one is converted too, to what the archive mostly holds.
    ///
    /// # Errors
    /// If any file cannot be packed, or they come to over 1 GiB.
    pub fn edits_from(&self, folder: &Path) -> Result<(Edits, Packed), Error> {
        let scan::Found { mut changes, litter, mut errors, mut warnings } =
            scan::scan(folder, self.format(), Some(self), Vec::new())?;
        let usual = [PICTURES, SOUNDS].map(|sort| (sort, self.usual_extension(sort)));
        let converted = HashSet::<_>::from_iter(
            changes.files.iter_mut().filter_map(|change| change.adopt_format(&usual)),
        );
        warnings.retain(|warning| {
            warning.code != Code::Unconverted || !converted.contains(&warning.at)
        });
        if changes.files.iter().map(|change| change.size).sum::<u64>() > MAX_EDITS_LEN {
            let text = format!("these files are over the limit of {} GiB", MAX_EDITS_LEN >> 30);
            return Err(Error::OverLimit(text)).at(folder.display());
        }
        let prepared: Vec<_> =
            changes.files.par_iter().map(|change| change.prepare(Some(self), false)).collect();
        let (mut edits, mut names) =
            (Edits::default(), HashSet::<_>::from_iter(self.paths().map(|path| identity(&path))));
        let mut unchanged = Vec::new();
        for (change, outcome) in changes.files.iter().zip(prepared) {
            let Ok(prepared) = outcome.map_err(|error| errors.push(error)) else { continue };
            warnings.extend(prepared.warnings);
            let Some(data) = prepared.data else {
                unchanged.push(change.file.path().into());
                continue;
            };
            let fault = match &change.role {
                Role::Existing { entry, .. } => {
                    edits.replaced.insert(entry.index, data).map(|_| {
                        Error::Refused("another file changes the same entry; remove one".into())
                    })
                }
                Role::New { path, name, .. } => {
                    edits.added.push((path.clone(), data));
                    let twin = (!names.insert(identity(path))).then(|| {
                        Error::Refused(format!("`{path}` would be there twice; remove one"))
                    });
                    twin.or(self.format().check_name(name).err())
                }
            };
            errors.extend(fault.map_or(Ok(()), Err).at(change.file.path().display()).err());
        }
        if !errors.is_empty() {
            return Err(Error::Several(errors));
        }
        let (added, replaced) = (edits.added.len(), edits.replaced.len());
        let kept = self.entries.len() - replaced;
        Ok((edits, Packed { added, replaced, kept, unchanged, litter, warnings }))
    }

    /// The commonest of some extensions among its entries. An `.arc` that has none takes the first.
    fn usual_extension(&self, sort: &[&'static str]) -> Option<&'static str> {
        let count = |wanted: &str| {
            self.entries.iter().filter(|entry| extension(&entry.name.in_archive) == wanted).count()
        };
        let usual = sort.iter().copied().rev().max_by_key(|wanted| count(wanted))?;
        Some(usual).filter(|usual| count(usual) > 0 || self.format() == write::Format::Arc)
    }

    /// Writes this archive with the edits in it. Everything else is copied through as it is stored.
    ///
    /// # Errors
    /// If an edit does not fit the archive, or an entry that stays is damaged.
    pub fn write_edited(&self, edits: &Edits, out: impl Write + Seek) -> Result<(), Error> {
        let mut changes = Changes { as_they_are: true, ..Changes::default() };
        let mut folders: HashMap<String, usize> =
            self.folders.iter().map(|name| self.path_in_archive(name)).zip(0..).collect();
        let encode = |name: &str| {
            mitama_cp932::encode(name).map_err(|error| Error::Refused(error.to_string())).at(name)
        };
        let change = |name: &str, data: &[u8], role| Incoming {
            size: data.len() as u64,
            file: File::in_memory(name, data),
            role,
        };
        for (&index, data) in &edits.replaced {
            let entry = self.entry(index)?;
            changes.files.push(change(
                &entry.name.on_disk,
                data,
                Role::Existing { entry, is_for_editors: false },
            ));
        }
        for (path, data) in &edits.added {
            let (mut folder, mut start) = (ROOT, 0);
            for (end, _) in path.match_indices('/').filter(|_| self.format() == write::Format::Pak)
            {
                let next = self.folders.len() + changes.folders.len();
                let index = *folders.entry(path[..end].into()).or_insert(next);
                if index == next {
                    let name = encode(&path[start..end])?;
                    changes.folders.push(NewFolder {
                        path: path[..end].into(),
                        parent: folder,
                        name,
                    });
                }
                (folder, start) = (index, end + 1);
            }
            let role = Role::New {
                folder,
                name: encode(&path[start..])?,
                path: path.clone(),
                is_converted: false,
            };
            changes.files.push(change(path, data, role));
        }
        write::write(self.format(), Some(self), changes, Vec::new(), out, &|_, _| {})
            .map(drop)
            .at(self.file.path().display())
    }

    /// The same in memory. The replaced entries have been read back and compared.
    ///
    /// # Errors
    /// If an edit does not fit the archive, or an entry that stays is damaged.
    pub fn repack(&self, edits: &Edits) -> Result<Vec<u8>, Error> {
        let mut out = Cursor::new(Vec::new());
        self.write_edited(edits, &mut out)?;
        let repacked = Self::open(File::in_memory(self.file.path(), out.get_ref().as_slice()))?;
        for (&index, data) in &edits.replaced {
            if repacked.read(index)? != *data {
                let fault = "the new archive would not read back as it should";
                return Err(Error::Malformed(fault.into())).at(self.file.path().display());
            }
        }
        Ok(out.into_inner())
    }
}
