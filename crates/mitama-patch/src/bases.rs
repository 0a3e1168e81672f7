//! The bytes of an archive that a delta copies from.

use crate::Error;
use crate::hash::Hash;
use crate::manifest::{Base, Delta, Recipe};
use crate::rules::{MAX_ONE, check_size, is_text};
use mitama_files::File;
use mitama_pack::Archive;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The most pictures or sounds that a new one copies from.
pub(crate) const MOST_BASES: usize = 16;

pub(crate) struct Bases<'a> {
    archive: &'a Archive,
    /// Empty unless some delta starts from it.
    pub text: Vec<u8>,
}

impl Base {
    /// For a delta that names none. An added script is often begun as a copy of another.
    pub fn usual(replaces: Option<usize>, path: &str) -> Self {
        match replaces {
            None if is_text(path) => Self::Text,
            _ => Self::Entries(Vec::from_iter(replaces)),
        }
    }
}

impl Delta {
    pub fn base_or_usual(&self, replaces: Option<usize>, path: &str) -> Base {
        self.base.clone().unwrap_or_else(|| Base::usual(replaces, path))
    }
}

impl<'a> Bases<'a> {
    pub fn new(archive: &'a Archive, needs_text: bool) -> Result<Self, Error> {
        let texts = archive.paths().enumerate().filter(|(_, path)| needs_text && is_text(path));
        Ok(Self { archive, text: end_to_end(archive, texts.map(|(index, _)| index))? })
    }

    pub fn bytes(&self, base: &Base) -> Result<Cow<'_, [u8]>, Error> {
        match base {
            Base::Text => Ok(Cow::Borrowed(&self.text)),
            Base::Entries(entries) if entries.len() > MOST_BASES => {
                Err(Error::damaged("a change starts from too many entries"))
            }
            Base::Entries(entries) => {
                end_to_end(self.archive, entries.iter().copied()).map(Cow::Owned)
            }
        }
    }

    /// The hash of the archive's names, its text if that is needed, and these entries.
    pub fn hash(&self, entries: impl Iterator<Item = usize>) -> Result<Hash, Error> {
        let paths = Vec::from_iter(self.archive.paths()).join("\n");
        let mut hashes = vec![Hash::of_bytes(paths.as_bytes()), Hash::of_bytes(&self.text)];
        for index in entries {
            hashes.push(Hash::of_bytes(&self.archive.read(index)?));
        }
        Ok(Hash::of_all(&hashes))
    }
}

fn end_to_end(archive: &Archive, entries: impl Iterator<Item = usize>) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    for index in entries {
        bytes.extend(archive.read(index)?);
        check_size("what a change starts from", bytes.len() as u64, MAX_ONE)?;
    }
    Ok(bytes)
}

/// The hash of all that the changes to an archive start from.
pub(crate) fn bases_of(original: &File, change: &Recipe) -> Result<Option<Hash>, Error> {
    let Recipe::Entries { replaced, added } = change else { return Ok(None) };
    let archive = Archive::open(original.clone())?;
    let all = Vec::from_iter(bases_in(replaced, added));
    let entries = all.iter().flat_map(|base| match base {
        Base::Entries(entries) => &entries[..],
        Base::Text => &[],
    });
    Bases::new(&archive, all.contains(&Base::Text))?.hash(entries.copied()).map(Some)
}

pub(crate) fn bases_in(
    replaced: &BTreeMap<usize, Delta>,
    added: &[(String, Delta)],
) -> impl Iterator<Item = Base> {
    let replaced = replaced.iter().map(|(&index, delta)| delta.base_or_usual(Some(index), ""));
    replaced.chain(added.iter().map(|(path, delta)| delta.base_or_usual(None, path)))
}
