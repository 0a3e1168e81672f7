//! Finds the pictures or sounds of the game that a new one was made from, so that a patch can copy
//! from them and need not give them away.

use crate::Error;
use crate::bases::{Bases, MOST_BASES};
use crate::delta::{Index, LARGEST_INDEXED};
use crate::hash::Hash;
use crate::loans::Lenders;
use crate::manifest::{Base, Loan};
use crate::rules::is_text;
use mitama_files::extension;
use mitama_pack::{Archive, Edits};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::path::Path;

/// Some bytes of an old entry. They are sought everywhere in a new one, so it may be moved or cropped.
type Sample = [u8; 16];

/// The most bytes from one sample to the next. A prime keeps them from lying in a few columns.
const LONGEST_STEP: usize = 2039;
/// Any two files of a kind may share their headers, and a sample or two by chance.
const HEADER: usize = 64;
const FEWEST_SHARED: usize = 3;
/// Any two pictures have shorter runs in common by chance.
const SHORTEST_BORROWED: usize = 48;

/// What an archive is to hold in one entry.
pub(crate) struct NewEntry<'e> {
    pub path: String,
    pub replaces: Option<usize>,
    pub bytes: &'e [u8],
}

impl<'e> NewEntry<'e> {
    /// The replaced entries, and then the added ones.
    pub fn all(archive: &Archive, edits: &'e Edits) -> Vec<Self> {
        let paths = Vec::from_iter(archive.paths());
        let replaced = edits.replaced.iter().map(|(&index, bytes)| Self {
            path: paths.get(index).cloned().unwrap_or_default(),
            replaces: Some(index),
            bytes,
        });
        let added = edits.added.iter().map(|(path, bytes)| Self {
            path: path.clone(),
            replaces: None,
            bytes,
        });
        replaced.chain(added).collect()
    }
}

/// What the steps for a new entry copy from, and those steps.
pub(crate) struct Encoded {
    pub base: Base,
    pub loans: Vec<Loan>,
    pub steps: Vec<u8>,
}

/// Where an old entry is.
#[derive(PartialEq, Eq)]
enum Home {
    /// In the archive that changes.
    Own(usize),
    Other(Loan),
}

/// What a search needs to know of an old entry.
struct OldEntry {
    home: Home,
    size: usize,
    /// How many bytes each of its samples stands for.
    step: usize,
    samples: FxHashSet<Sample>,
    /// The new entries that are just the same.
    copies: Vec<usize>,
}

/// The entries of a game that some new ones may have been made from.
pub(crate) struct Likeness {
    old: Vec<OldEntry>,
    /// Which of those have each sample.
    owners: FxHashMap<Sample, Vec<usize>>,
}

impl Likeness {
    /// The archive's own entries come first, and so win a tie.
    pub fn of<'a>(
        archive: &Archive,
        others: impl Iterator<Item = (&'a str, &'a Archive)>,
        new: &[NewEntry<'_>],
    ) -> Self {
        let mut old = OldEntry::all(archive, None, new);
        old.extend(others.flat_map(|(name, other)| OldEntry::all(other, Some(name), new)));
        let mut owners = FxHashMap::<_, Vec<_>>::default();
        for (at, entry) in old.iter_mut().enumerate() {
            for sample in std::mem::take(&mut entry.samples) {
                owners.entry(sample).or_default().push(at);
            }
        }
        Self { old, owners }
    }

    /// The delta of the new entry with this number. It starts from the entry that is replaced, and
    /// takes on one more for as long as some entry has a part of what is left.
    pub fn encode(
        &self,
        number: usize,
        new: &NewEntry<'_>,
        bases: &Bases<'_>,
        lenders: &Lenders<'_>,
    ) -> Result<Encoded, Error> {
        let copied = self.old.iter().find(|old| old.copies.contains(&number));
        let replaced = new.replaces.map(Home::Own);
        let mut taken = Vec::from_iter(copied.map(|old| &old.home).or(replaced.as_ref()));
        loop {
            let (mut entries, mut loans) = (Vec::new(), Vec::new());
            for home in &taken {
                match home {
                    Home::Own(index) => entries.push(*index),
                    Home::Other(loan) => loans.push(loan.clone()),
                }
            }
            let base = Base::Entries(entries);
            let old = lenders.extend(bases.bytes(&base)?, &loans)?;
            let index = Index::new(&old);
            let may_grow = is_uncompressed(new.bytes) && taken.len() < MOST_BASES;
            let next = may_grow.then(|| self.likest(&what_is_left(&index, new.bytes), &taken));
            match next.flatten().filter(|next| old.len() + next.size <= LARGEST_INDEXED) {
                Some(next) => taken.push(&next.home),
                None => return Ok(Encoded { base, loans, steps: index.encode(new.bytes) }),
            }
        }
    }

    /// The entry that has most in common with some bytes, other than those that are `taken`.
    fn likest(&self, bytes: &[u8], taken: &[&Home]) -> Option<&OldEntry> {
        let found = samples(bytes, 1).filter_map(|run| self.owners.get_key_value(run));
        let mut shared = vec![0; self.old.len()];
        FxHashMap::from_iter(found).into_values().flatten().for_each(|&at| shared[at] += 1);
        let alike = self.old.iter().zip(shared);
        let alike =
            alike.filter(|(old, shared)| *shared >= FEWEST_SHARED && !taken.contains(&&old.home));
        alike.min_by_key(|(old, shared)| Reverse(shared * old.step)).map(|(old, _)| old)
    }
}

/// The new bytes without those that are borrowed from the old.
fn what_is_left(old: &Index<'_>, new: &[u8]) -> Vec<u8> {
    let (mut left, mut start) = (Vec::new(), 0);
    for (copied, _) in old.copies(new).filter(|(copied, _)| copied.len() >= SHORTEST_BORROWED) {
        left.extend_from_slice(&new[start..copied.start]);
        start = copied.end;
    }
    [&left, &new[start..]].concat()
}

impl OldEntry {
    /// Those that a new entry may have been made from. No other is read. `lender` names the archive,
    /// unless it is the one that changes.
    fn all(archive: &Archive, lender: Option<&str>, new: &[NewEntry<'_>]) -> Vec<Self> {
        let new = Vec::from_iter(new.iter().enumerate().filter(|(_, new)| !is_text(&new.path)));
        let kind = |path: &str| extension(Path::new(path));
        let sampled = new.iter().filter(|(_, new)| is_uncompressed(new.bytes));
        let sampled = FxHashSet::from_iter(sampled.map(|(_, new)| kind(&new.path)));
        let sizes = FxHashSet::from_iter(new.iter().map(|(_, new)| new.bytes.len() as u64));
        let entries = archive.select(&[]).list().entries;
        let entries = archive.paths().zip(entries).enumerate();
        let wanted = entries.filter(|(_, (path, entry))| {
            sampled.contains(&kind(path)) || sizes.contains(&entry.size)
        });
        let read = |index: usize| {
            let bytes = archive.read(index).ok()?;
            let step = (bytes.len() / 256).clamp(size_of::<Sample>(), LONGEST_STEP) | 1;
            let samples = samples(&bytes, step).filter(|run| is_varied(run)).copied().collect();
            let copies = new.iter().filter(|(_, new)| new.bytes == bytes).map(|&(at, _)| at);
            let home = lender.map_or(Home::Own(index), |name| {
                let sha256 = Hash::of_bytes(&bytes);
                Home::Other(Loan { name: name.into(), entry: Some(index), sha256 })
            });
            Some(Self { home, size: bytes.len(), step, samples, copies: copies.collect() })
        };
        Vec::from_iter(wanted.map(|(index, _)| index)).into_par_iter().filter_map(read).collect()
    }
}

fn samples(bytes: &[u8], step: usize) -> impl Iterator<Item = &Sample> {
    (HEADER..bytes.len()).step_by(step).filter_map(|at| bytes[at..].first_chunk())
}

/// The least edit changes nearly every byte of any other file.
fn is_uncompressed(bytes: &[u8]) -> bool {
    bytes.starts_with(b"BM") || bytes.starts_with(b"RIFF")
}

/// A flat colour or a silence tells nothing of where it is from. Pixels have one, three or four bytes.
fn is_varied(sample: &Sample) -> bool {
    [3, 4].into_iter().all(|period| sample[period..] != sample[..sample.len() - period])
}
