//! What a delta copies from other files of the game than the one that it changes.

use crate::Error;
use crate::delta::{self, Index, SHORTEST_COPY};
use crate::hash::Hash;
use crate::manifest::Loan;
use crate::rules::{Kind, MAX_ONE, check_size, is_text};
use mitama_files::{File, Listing};
use mitama_pack::Archive;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// Six Japanese characters. Any two scripts share shorter runs by chance.
const SHORTEST_LENT: usize = 12;

/// The untouched files of a game that loans come from.
pub(crate) struct Lenders<'g> {
    files: &'g Listing,
    /// Those of them that can be opened as archives, by name.
    archives: Vec<(String, Archive)>,
}

impl<'g> Lenders<'g> {
    pub fn new(files: &'g Listing, is_needed: impl Fn(&str) -> bool) -> Self {
        let is_archive = |name: &str| matches!(Kind::of(name), Ok(Kind::Archive));
        let named = files.iter().map(|file| (file.name().into_owned(), file));
        let needed = named.filter(|(name, _)| is_archive(name) && is_needed(name));
        let open = |(name, file): (String, &File)| Some((name, Archive::open(file.clone()).ok()?));
        Self { files, archives: needed.filter_map(open).collect() }
    }

    pub fn archives(&self) -> impl Iterator<Item = (&str, &Archive)> {
        self.archives.iter().map(|(name, archive)| (name.as_str(), archive))
    }

    /// A base with some loans after it.
    pub fn extend<'b>(
        &self,
        mut base: Cow<'b, [u8]>,
        loans: &[Loan],
    ) -> Result<Cow<'b, [u8]>, Error> {
        for loan in loans {
            base.to_mut().extend(self.read(loan)?);
            check_size("what a change starts from", base.len() as u64, MAX_ONE)?;
        }
        Ok(base)
    }

    fn read(&self, Loan { name, entry, sha256 }: &Loan) -> Result<Vec<u8>, Error> {
        let missing = || Error::Missing { folder: "the folder".into(), name: name.clone() };
        let file = self.files.get(name).ok_or_else(missing)?;
        let bytes = match *entry {
            None => Some(file.read()?),
            Some(index) => {
                let archive = self.archives().find(|(own, _)| *own == file.name());
                archive.and_then(|(_, archive)| archive.read(index).ok())
            }
        };
        let other_edition = || Error::OtherEdition { path: file.path().into() };
        bytes.filter(|bytes| Hash::of_bytes(bytes) == *sha256).ok_or_else(other_edition)
    }

    /// Every script and battle file, loose or in an archive.
    pub fn scripts(&self) -> Result<ScriptText, Error> {
        let mut scripts = ScriptText::default();
        for file in self.files.iter().filter(|file| is_text(&file.name())) {
            scripts.push(&file.name(), None, &file.read()?);
        }
        for (name, archive) in self.archives() {
            for (index, _) in archive.paths().enumerate().filter(|(_, path)| is_text(path)) {
                scripts.push(name, Some(index), &archive.read(index)?);
            }
        }
        Ok(scripts)
    }
}

/// The scripts that a mod may have lines from, end to end.
#[derive(Default)]
pub(crate) struct ScriptText {
    bytes: Vec<u8>,
    /// Each with where it ends in those.
    loans: Vec<(usize, Loan)>,
}

/// The same, ready to be searched.
pub(crate) struct Scripts<'t> {
    index: Index<'t>,
    loans: &'t [(usize, Loan)],
}

impl ScriptText {
    fn push(&mut self, name: &str, entry: Option<usize>, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        let loan = Loan { name: name.into(), entry, sha256: Hash::of_bytes(bytes) };
        self.loans.push((self.bytes.len(), loan));
    }

    pub fn indexed(&self) -> Scripts<'_> {
        Scripts { index: Index::new(&self.bytes), loans: &self.loans }
    }
}

impl Scripts<'_> {
    /// The loans and the steps that make a new script from a base, which `own` indexes.
    pub fn encode(
        &self,
        new: &[u8],
        base: &[u8],
        own: &Index<'_>,
        lenders: &Lenders<'_>,
    ) -> Result<(Vec<Loan>, Vec<u8>), Error> {
        let loans = if self.loans.is_empty() { Vec::new() } else { self.loans_for(new, own) };
        let steps = match loans.is_empty() {
            true => own.encode(new),
            false => delta::encode(&lenders.extend(base.into(), &loans)?, new),
        };
        Ok((loans, steps))
    }

    /// Those that have runs of `new` which its own base lacks.
    fn loans_for(&self, new: &[u8], own: &Index<'_>) -> Vec<Loan> {
        let mut is_spelt_out = vec![true; new.len()];
        own.copies(new).for_each(|(copied, _)| is_spelt_out[copied].fill(false));
        let script_at = |position| self.loans.partition_point(|&(end, _)| end <= position);
        let mut lending = BTreeSet::new();
        for (copied, from) in
            self.index.copies(new).filter(|(copied, _)| copied.len() >= SHORTEST_LENT)
        {
            let saved = is_spelt_out[copied.clone()].iter().filter(|&&is| is).count();
            if saved >= SHORTEST_COPY {
                lending.extend(script_at(from)..=script_at(from + copied.len() - 1));
            }
        }
        lending.into_iter().map(|script| self.loans[script].1.clone()).collect()
    }
}
