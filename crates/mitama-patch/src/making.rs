//! Turns changes into deltas against the game's files.

use crate::bases::{Bases, bases_of};
use crate::delta::{self, Index};
use crate::hash::Hash;
use crate::install::check_unpatched;
use crate::likeness::{Encoded, Likeness, NewEntry};
use crate::loans::{Lenders, ScriptText, Scripts};
use crate::manifest::{Base, Delta, Recipe, Target};
use crate::package::set_encrypted;
use crate::rules::{Kind, is_text, may_be_added};
use crate::{Change, Error, Package};
use mitama_files::{File, Listing};
use mitama_pack::{Archive, Edits};
use rayon::prelude::*;
use std::collections::BTreeSet;

/// To hash a larger archive would keep a reader waiting.
const MOST_HASHED_FOR_READING: u64 = 16 << 20;

impl Package {
    /// Takes in the change to one file.
    ///
    /// # Errors
    /// If the file cannot be read, has a patch in it, or is not of a kind that a patch may change.
    pub fn add(&mut self, original: &File, change: &Change) -> Result<(), Error> {
        self.add_all([(original, change)], &Listing::default())
    }

    /// Takes in the changes to several files. Whatever they have from one of the `lenders` is copied
    /// from there, so give only files that every player has.
    ///
    /// # Errors
    /// As for [`add`](Self::add).
    pub fn add_all<'c>(
        &mut self,
        changes: impl IntoIterator<Item = (&'c File, &'c Change)>,
        lenders: &Listing,
    ) -> Result<(), Error> {
        let (changes, files) = (Vec::from_iter(changes), lenders);
        let lenders = Lenders::new(files, |_| true);
        let has_loose_scripts = changes
            .iter()
            .map(|&(original, _)| original)
            .chain(files.iter())
            .any(|file| is_text(&file.name()));
        let text = if self.about.is_mod && has_loose_scripts {
            lenders.scripts()?
        } else {
            ScriptText::default()
        };
        let scripts = text.indexed();
        for (original, change) in changes {
            let (name, sha256) = (original.name().into_owned(), Hash::of(original)?);
            original.disk_path().map_or(Ok(()), |path| check_unpatched(path, sha256))?;
            let change = match (Kind::of(&name)?, change) {
                (Kind::Archive, Change::Edits(edits)) => {
                    self.add_entries(original, edits, &lenders, &scripts)?
                }
                (Kind::Plain, Change::Bytes(new)) => {
                    Recipe::Whole(self.add_loose(&original.read()?, new, &lenders, &scripts)?)
                }
                (Kind::Plain, Change::New(new)) if may_be_added(&name) => {
                    Recipe::New(self.add_loose(&[], new, &lenders, &scripts)?)
                }
                // Encrypted text has nothing in common with itself once it has moved.
                (Kind::Scenario, Change::Bytes(new)) => {
                    let old = set_encrypted(&name, &original.read()?, false)?.0;
                    let new = set_encrypted(&name, new, false)?.0;
                    Recipe::Whole(self.store(&new, delta::encode(&old, &new)))
                }
                _ => return Err(Error::NotGameData { name }),
            };
            if original.size()? > MOST_HASHED_FOR_READING {
                self.captions
                    .bases
                    .extend(bases_of(original, &change)?.map(|all| (name.clone(), all)));
            }
            self.manifest.files.push(Target { name, sha256, change });
        }
        Ok(())
    }

    /// The files that some change copies from, apart from its own.
    pub fn lenders(&self) -> BTreeSet<&str> {
        self.manifest.deltas().flat_map(|delta| &delta.loans).map(|loan| &*loan.name).collect()
    }

    /// The new pictures and sounds of an archive of which the patch holds over half the bytes.
    /// The least edit changes nearly every byte of a compressed file.
    ///
    /// # Errors
    /// If the archive cannot be read.
    pub fn carried_whole(&self, archive: &File) -> Result<Vec<String>, Error> {
        let target = self.manifest.files.iter().find(|target| target.name == archive.name());
        let Some(Target { change: Recipe::Entries { replaced, added }, .. }) = target else {
            return Ok(Vec::new());
        };
        let is_most = |delta: &Delta| 2 * delta.steps.len() as u64 > delta.size;
        let archive = Archive::open(archive.clone())?;
        let paths = archive
            .paths()
            .enumerate()
            .filter(|(index, path)| !is_text(path) && replaced.get(index).is_some_and(is_most));
        let added = added.iter().filter(|(path, delta)| !is_text(path) && is_most(delta));
        Ok(paths.map(|(_, path)| path).chain(added.map(|(path, _)| path.clone())).collect())
    }

    fn add_loose(
        &mut self,
        old: &[u8],
        new: &[u8],
        lenders: &Lenders<'_>,
        scripts: &Scripts<'_>,
    ) -> Result<Delta, Error> {
        let (loans, steps) = scripts.encode(new, old, &Index::new(old), lenders)?;
        Ok(Delta { loans, ..self.store(new, steps) })
    }

    fn add_entries(
        &mut self,
        original: &File,
        edits: &Edits,
        lenders: &Lenders<'_>,
        scripts: &Scripts<'_>,
    ) -> Result<Recipe, Error> {
        let archive = Archive::open(original.clone())?;
        let all = NewEntry::all(&archive, edits);
        let borrows = |new: &NewEntry<'_>| {
            is_text(&new.path) && (self.about.is_mod || new.replaces.is_none())
        };
        let bases = Bases::new(&archive, all.iter().any(borrows))?;
        let others = lenders.archives().filter(|(name, _)| *name != original.name());
        let (text, likeness) = (Index::new(&bases.text), Likeness::of(&archive, others, &all));
        let encode = |(number, new): (usize, &NewEntry<'_>)| {
            if !borrows(new) {
                return likeness.encode(number, new, &bases, lenders);
            }
            let (loans, steps) = scripts.encode(new.bytes, &bases.text, &text, lenders)?;
            Ok(Encoded { base: Base::Text, loans, steps })
        };
        let encoded: Vec<_> = all.par_iter().enumerate().map(encode).collect::<Result<_, _>>()?;
        let mut deltas = all.iter().zip(encoded).map(|(new, Encoded { base, loans, steps })| {
            let base = Some(base).filter(|base| *base != Base::usual(new.replaces, &new.path));
            Delta { base, loans, ..self.store(new.bytes, steps) }
        });
        let replaced = edits.replaced.keys().copied().zip(&mut deltas).collect();
        let added = edits.added.iter().map(|(path, _)| path.clone()).zip(deltas).collect();
        Ok(Recipe::Entries { replaced, added })
    }

    fn store(&mut self, new: &[u8], steps: Vec<u8>) -> Delta {
        let start = self.data.len();
        self.data.extend(steps);
        Delta {
            size: new.len() as u64,
            steps: start..self.data.len(),
            base: None,
            loans: Vec::new(),
        }
    }
}
