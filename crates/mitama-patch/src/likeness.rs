//! Finds the picture or sound of the game that a new one was made from, so that a patch can copy
//! from it and need not give it away.

use crate::rules::is_text;
use mitama_pack::{Archive, Edits, Listed};
use rayon::prelude::*;
use std::cmp::Reverse;

/// How many places of two files are compared, and how many bytes at each.
const SAMPLES: usize = 4096;
const SAMPLE_LEN: usize = 8;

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

/// For each new entry, the old one of its size that has most in common with it. The entry that it
/// replaces wins a tie.
pub(crate) fn likest(archive: &Archive, all: &[NewEntry<'_>]) -> Vec<Option<usize>> {
    let scores = |(index, Listed { size, .. }): (usize, &Listed)| {
        let may_be_like =
            |new: &NewEntry<'_>| new.bytes.len() as u64 == *size && !is_text(&new.path);
        let old = all.iter().any(may_be_like).then(|| archive.read(index).ok())??;
        let score = |new: &NewEntry<'_>| {
            let likeness = may_be_like(new).then(|| likeness(&old, new.bytes))??;
            Some((likeness, new.replaces == Some(index), Reverse(index)))
        };
        Some(Vec::from_iter(all.iter().map(score)))
    };
    let entries = archive.select(&[]).list().entries;
    let best = entries.par_iter().enumerate().filter_map(scores).reduce(
        || vec![None; all.len()],
        |one, other| one.into_iter().zip(other).map(|(one, other)| one.max(other)).collect(),
    );
    best.into_iter().map(|score| score.map(|(.., Reverse(index))| index)).collect()
}

/// `None` if they have little more in common than a header.
fn likeness(old: &[u8], new: &[u8]) -> Option<usize> {
    if old == new {
        return Some(usize::MAX);
    }
    // An odd step keeps the samples from lying in a few columns of a picture.
    let step = (new.len() / SAMPLE_LEN / SAMPLES) | 1;
    let [old, new] = [old, new].map(|bytes| bytes.chunks(SAMPLE_LEN).step_by(step));
    let (samples, equal) = (old.len(), old.zip(new).filter(|(old, new)| old == new).count());
    Some(equal).filter(|equal| 16 * equal > samples)
}
