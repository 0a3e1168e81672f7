//! Finds the picture or sound of the game that a new one was made from, so that a patch can copy
//! from it and need not give it away.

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

/// What a search needs to know of an old entry.
struct OldEntry {
    index: usize,
    /// How many bytes each of its samples stands for.
    step: usize,
    samples: FxHashSet<Sample>,
    /// The new entries that are just the same.
    copies: Vec<usize>,
}

/// For each new entry, the old one that has most in common with it. The entry that it replaces wins
/// a tie.
pub(crate) fn likest(archive: &Archive, all: &[NewEntry<'_>]) -> Vec<Option<usize>> {
    let old = OldEntry::all(archive, all);
    let mut owners = FxHashMap::<&Sample, Vec<usize>>::default();
    for (at, entry) in old.iter().enumerate() {
        entry.samples.iter().for_each(|sample| owners.entry(sample).or_default().push(at));
    }
    let likest = |(number, new): (usize, &NewEntry<'_>)| {
        let runs = samples(if is_uncompressed(new.bytes) { new.bytes } else { &[] }, 1);
        let found = FxHashMap::from_iter(runs.filter_map(|run| owners.get_key_value(run)));
        let mut shared = vec![0; old.len()];
        found.into_values().flatten().for_each(|&at| shared[at] += 1);
        let score = |(old, shared): (&OldEntry, usize)| {
            let is_copy = old.copies.contains(&number);
            let is_replaced = new.replaces == Some(old.index);
            let score = (is_copy, shared * old.step, is_replaced, Reverse(old.index));
            (is_copy || shared >= FEWEST_SHARED).then_some(score)
        };
        old.iter().zip(shared).filter_map(score).max().map(|(.., Reverse(index))| index)
    };
    all.par_iter().enumerate().map(likest).collect()
}

impl OldEntry {
    /// Those that a new entry may have been made from. No other is read.
    fn all(archive: &Archive, new: &[NewEntry<'_>]) -> Vec<Self> {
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
            Some(Self { index, step, samples, copies: copies.collect() })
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
