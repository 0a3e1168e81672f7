//! Finds where the entries of a file are in a script that may have changed since the export.
//!
//! An id numbers equal lines from the top, so one more `澪「はい」` above two others would shift both
//! translations. The file also lists the lines around them, and those tell which is which. As in
//! patience diff, the lines that occur just once on both sides serve as anchors, and equal lines are
//! matched only within the stretch after the same anchor.

use super::review::gist;
use crate::Catalog;
use crate::id::Key;
use crate::record::Record;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// Where a record belongs. The numbers are indices of the catalog's entries.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Home {
    Certain(usize),
    /// It belongs here, or on an equal line next to this one.
    Likely(usize),
    /// Several translations could each belong on any of several equal lines.
    Ambiguous,
    Gone,
}

/// A record with an entry's id.
#[derive(Clone, Copy)]
pub(super) struct Old<'a> {
    /// Its place in its sheet.
    pub index: usize,
    pub key: Key,
    pub record: &'a Record,
}

/// The home of each record of one script.
pub(super) fn homes(catalog: &Catalog, script: &str, records: &[Old<'_>]) -> Vec<Home> {
    let Some(range) = catalog.range_of(script) else { return vec![Home::Gone; records.len()] };
    let by_id = |old: &Old<'_>| catalog.by_key.get(&(range.start, old.key)).copied();
    let aligned = match in_exported_order(catalog, &range, records, by_id) {
        Some(old) => Alignment { catalog, range: range.clone() }.of(&old),
        None => HashMap::new(),
    };
    let home = |old: &Old<'_>| aligned.get(&old.key).copied().or(by_id(old).map(Home::Certain));
    records.iter().map(|old| home(old).unwrap_or(Home::Gone)).collect()
}

/// The records as the script once had them, if it has changed and they are enough to tell how.
fn in_exported_order<'a>(
    catalog: &Catalog,
    range: &Range<usize>,
    records: &[Old<'a>],
    by_id: impl Fn(&Old<'_>) -> Option<usize>,
) -> Option<Vec<Old<'a>>> {
    let has_lines = records.iter().all(|old| old.record.line.is_some());
    let is_in_place = |old: &Old<'_>| {
        by_id(old)
            .is_some_and(|entry| !has_lines || old.record.line == Some(catalog.entries[entry].line))
    };
    // A line added to a run of equal ones at the very end moves no other.
    let last = catalog.keys[range.end - 1];
    let ends_as_it_did = last.number == 1 || records.iter().any(|old| old.key == last);
    let is_whole = records.len() == range.len();
    let shows_no_change =
        if has_lines { ends_as_it_did } else { is_whole || records.is_sorted_by_key(&by_id) };
    if records.iter().all(is_in_place) && shows_no_change {
        return None;
    }

    let mut seen = HashSet::new();
    let mut old: Vec<Old<'_>> =
        records.iter().filter(|old| seen.insert(old.key)).copied().collect();
    if has_lines {
        old.sort_by_key(|old| old.record.line);
    }
    // Rows that were sorted, and have lost their lines, say nothing of their neighbours.
    let mut counts = HashMap::<u64, usize>::new();
    let is_numbered_in_order = old.iter().all(|old| {
        old.key.number > std::mem::replace(counts.entry(old.key.hash).or_default(), old.key.number)
    });
    (is_numbered_in_order && 2 * old.len() >= range.len()).then_some(old)
}

struct Alignment<'a> {
    catalog: &'a Catalog,
    range: Range<usize>,
}

/// What lies between one anchor and the next, on both sides.
#[derive(Default)]
struct Stretch<'a> {
    old: Vec<Old<'a>>,
    new: Vec<usize>,
}

impl Alignment<'_> {
    /// The homes of the records that have equals. The others go by their ids.
    fn of(&self, old: &[Old<'_>]) -> HashMap<Key, Home> {
        let old_counts = counts(old.iter().map(|old| old.key.hash));
        let new_counts = counts(self.range.clone().map(|entry| self.hash(entry)));
        // Where rows were deleted from the file, the ids know more than the neighbours do.
        let has_gaps: HashSet<u64> = old
            .iter()
            .filter(|old| old.key.number > old_counts[&old.key.hash])
            .map(|old| old.key.hash)
            .collect();
        let counts_of = |hash| old_counts.get(&hash).zip(new_counts.get(&hash));
        let is_anchor = |hash| counts_of(hash) == Some((&1, &1)) && !has_gaps.contains(&hash);
        let has_equals =
            |hash| counts_of(hash).is_some() && !is_anchor(hash) && !has_gaps.contains(&hash);

        // A line that is patched already is an anchor under another hash.
        let mut patched = HashMap::<String, Vec<usize>>::new();
        for entry in
            self.range.clone().rev().filter(|&entry| !old_counts.contains_key(&self.hash(entry)))
        {
            patched.entry(gist(&self.catalog.entries[entry].text)).or_default().push(entry);
        }
        let mut homes = HashMap::new();
        let mut stretches = HashMap::<Option<usize>, Stretch<'_>>::new();
        let mut anchors = HashSet::new();
        let mut anchor = None;
        for &old in old {
            let has_lost_lines = new_counts.get(&old.key.hash) < old_counts.get(&old.key.hash);
            let as_patched = || patched.get_mut(&gist(old.record.work.text()?))?.pop();
            if is_anchor(old.key.hash) {
                anchor = self.catalog.by_key.get(&(self.range.start, old.key)).copied();
            } else if let Some(entry) = has_lost_lines.then(as_patched).flatten() {
                homes.insert(old.key, Home::Gone);
                anchor = Some(entry);
            } else if has_equals(old.key.hash) {
                stretches.entry(anchor).or_default().old.push(old);
            }
            anchors.extend(anchor);
        }
        let mut anchor = None;
        for entry in self.range.clone() {
            if anchors.contains(&entry) {
                anchor = Some(entry);
            } else if has_equals(self.hash(entry)) {
                stretches.entry(anchor).or_default().new.push(entry);
            }
        }

        for stretch in stretches.values() {
            homes.extend(self.within(stretch));
        }
        // As many equal lines as before, but not in the same stretches: their neighbours have moved.
        let moved: HashSet<u64> = homes
            .iter()
            .filter(|(key, home)| {
                **home == Home::Gone && counts_of(key.hash).is_some_and(|(a, b)| a == b)
            })
            .map(|(key, _)| key.hash)
            .collect();
        self.pair_leftovers(old, &moved, &mut homes);
        homes
    }

    fn within(&self, Stretch { old, new }: &Stretch<'_>) -> Vec<(Key, Home)> {
        let old_hashes: Vec<u64> = old.iter().map(|old| old.key.hash).collect();
        let new_hashes: Vec<u64> = new.iter().map(|&entry| self.hash(entry)).collect();
        let [from_top, from_bottom] =
            [false, true].map(|upwards| pair(&old_hashes, &new_hashes, upwards));

        let is_open = |index: usize| from_top[index] != from_bottom[index];
        let mut texts = HashMap::<u64, HashSet<_>>::new();
        for index in (0..old.len()).filter(|&index| is_open(index)) {
            texts.entry(old_hashes[index]).or_default().insert(old[index].record.work.text());
        }
        let home = |index: usize| match from_bottom[index].map(|position| new[position]) {
            _ if is_open(index) && texts[&old_hashes[index]].len() > 1 => Home::Ambiguous,
            Some(entry) if is_open(index) && self.is_translated(&old[index], entry) => {
                Home::Likely(entry)
            }
            Some(entry) => Home::Certain(entry),
            None => Home::Gone,
        };
        (0..old.len()).map(|index| (old[index].key, home(index))).collect()
    }

    /// Gives the homeless records with these hashes the equal entries that nobody has, in order.
    fn pair_leftovers(
        &self,
        old: &[Old<'_>],
        hashes: &HashSet<u64>,
        homes: &mut HashMap<Key, Home>,
    ) {
        let entry_of = |home: &Home| match *home {
            Home::Certain(entry) | Home::Likely(entry) => Some(entry),
            Home::Ambiguous | Home::Gone => None,
        };
        let taken: HashSet<usize> = homes.values().filter_map(entry_of).collect();
        let mut free = HashMap::<u64, Vec<usize>>::new();
        for entry in self.range.clone().rev().filter(|entry| !taken.contains(entry)) {
            free.entry(self.hash(entry)).or_default().push(entry);
        }
        for old in old.iter().filter(|old| hashes.contains(&old.key.hash)) {
            if homes.get(&old.key) == Some(&Home::Gone)
                && let Some(entry) = free.get_mut(&old.key.hash).and_then(Vec::pop)
            {
                let home =
                    if self.is_translated(old, entry) { Home::Likely } else { Home::Certain };
                homes.insert(old.key, home(entry));
            }
        }
    }

    fn is_translated(&self, old: &Old<'_>, entry: usize) -> bool {
        old.record.work.text().is_some_and(|text| text != self.catalog.entries[entry].text)
    }

    fn hash(&self, entry: usize) -> u64 {
        self.catalog.keys[entry].hash
    }
}

fn counts(hashes: impl Iterator<Item = u64>) -> HashMap<u64, usize> {
    let mut counts = HashMap::new();
    for hash in hashes {
        *counts.entry(hash).or_default() += 1;
    }
    counts
}

/// For each old hash, the position of its new partner when both lists are read from one end. Where
/// the two ends agree, the pairing is certain.
fn pair(old: &[u64], new: &[u64], upwards: bool) -> Vec<Option<usize>> {
    let order =
        |length: usize| (0..length).map(move |at| if upwards { length - 1 - at } else { at });
    // If lines were only added, or only removed, the order of all of them counts.
    let embed = |short: &[u64], long: &[u64]| {
        let mut candidates = order(long.len());
        let partner = |at| Some((at, candidates.find(|&other| long[other] == short[at])?));
        order(short.len()).map(partner).collect::<Option<Vec<_>>>()
    };
    let removed = || Some(embed(new, old)?.into_iter().map(|(new, old)| (old, new)).collect());
    let each_hash_apart = || {
        let mut free = HashMap::<u64, Vec<usize>>::new();
        for at in order(new.len()).rev() {
            free.entry(new[at]).or_default().push(at);
        }
        order(old.len()).filter_map(|at| Some((at, free.get_mut(&old[at])?.pop()?))).collect()
    };
    let mut partners = vec![None; old.len()];
    for (at, partner) in embed(old, new).or_else(removed).unwrap_or_else(each_hash_apart) {
        partners[at] = Some(partner);
    }
    partners
}
