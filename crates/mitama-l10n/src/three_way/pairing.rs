//! Finds the rows of two versions of a file that are about the same line.
//!
//! An id is not enough, since the script may have changed on one side, and its equal lines then have
//! other numbers. A file's stamps tell that, and its rows spell out the version that it is for.

use crate::document::Row;
use crate::id::{self, Fingerprint, Key};
use crate::outline::{Fate, follow};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// A row, and where it is.
#[derive(Clone, Copy)]
pub(super) struct Listed<'a> {
    pub row: &'a Row,
    pub tab: Option<&'a str>,
    pub is_aside: bool,
}

/// The index of a row's counterpart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Partner {
    pub index: usize,
    /// It may be about an equal line instead.
    pub is_in_doubt: bool,
}

impl Partner {
    pub fn is_sure(&self) -> bool {
        !self.is_in_doubt
    }
}

/// The same pairs, seen from the other version, which has this many rows.
pub(super) fn inverse(partners: &[Option<Partner>], rows: usize) -> Vec<Option<Partner>> {
    let mut inverse = vec![None; rows];
    for (index, partner) in partners.iter().enumerate() {
        partner.inspect(|&partner| inverse[partner.index] = Some(Partner { index, ..partner }));
    }
    inverse
}

/// Puts the `better` partners in place of others.
pub(super) fn prefer(partners: &mut [Option<Partner>], better: Vec<Option<Partner>>) {
    let taken = FxHashSet::from_iter(better.iter().flatten().map(|partner| partner.index));
    for (partner, better) in partners.iter_mut().zip(better) {
        *partner = better.or(partner.filter(|one| !taken.contains(&one.index)));
    }
}

/// For each row of `from`, its partner in `to`. No two have the same.
pub(super) fn pair(from: &[Listed<'_>], to: &[Listed<'_>]) -> Result<Vec<Option<Partner>>, String> {
    let has_no_id = |one: &Listed<'_>| one.row.id.is_none() && !one.is_aside;
    if from.iter().chain(to).any(|one| has_no_id(one) && one.tab.is_none())
        && !from.is_empty()
        && !to.is_empty()
    {
        return by_order(from.len(), to.len());
    }
    let mut partners = vec![None; from.len()];
    let mut targets = by_script(to);
    for (script, sources) in by_script(from) {
        let Some(targets) = targets.remove(&script) else { continue };
        let mut pairing = Pairing { from, to, partners: &mut partners, sources, targets };
        pairing
            .take(|one| Some((one.row.id.as_deref(), one.row.stamp, one.is_aside, unnamed(one))));
        pairing.follow_lines();
        pairing.take(|one| {
            Some((one.row.id.as_deref()?, one.is_aside)).filter(|_| has_no_equals(one.row))
        });
    }
    Ok(partners)
}

fn by_order(from: usize, to: usize) -> Result<Vec<Option<Partner>>, String> {
    if from != to {
        return Err(format!(
            "entries without ids match by their order, but one version has {from} and another has {to}"
        ));
    }
    Ok((0..from).map(|index| Some(Partner { index, is_in_doubt: false })).collect())
}

/// What tells apart the rows that somebody has added to a workbook by hand.
fn unnamed<'a>(one: &Listed<'a>) -> Option<(Option<&'a str>, Option<&'a str>)> {
    one.row.id.is_none().then_some((one.tab, one.row.source.as_deref()))
}

/// Their ids then tell exactly whether they are about one line.
pub(super) fn is_of_one_version(one: &Row, other: &Row) -> bool {
    one.stamp.zip(other.stamp).is_some_and(|(one, other)| one.script == other.script)
}

fn has_no_equals(row: &Row) -> bool {
    row.stamp.is_none_or(|stamp| stamp.equals == 1)
}

fn key_of(one: &Listed<'_>) -> Option<Key> {
    Some(id::line_key(one.row.id.as_deref()?)?.1).filter(|_| !one.is_aside)
}

fn by_script<'a>(rows: &[Listed<'a>]) -> BTreeMap<Option<&'a str>, Vec<usize>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (index, one) in rows.iter().enumerate() {
        let script = one.row.id.as_deref().and_then(id::line_key).map(|(script, _)| script);
        groups.entry(script).or_default().push(index);
    }
    groups
}

/// The rows of one script that have no partner yet.
struct Pairing<'p, 'a> {
    from: &'p [Listed<'a>],
    to: &'p [Listed<'a>],
    partners: &'p mut [Option<Partner>],
    sources: Vec<usize>,
    targets: Vec<usize>,
}

impl<'a> Pairing<'_, 'a> {
    /// Pairs the rows that have the same name, in order.
    fn take<Name: Eq + std::hash::Hash>(&mut self, name: impl Fn(&Listed<'a>) -> Option<Name>) {
        let mut free = FxHashMap::<_, Vec<_>>::default();
        for &index in self.targets.iter().rev() {
            free.entry(name(&self.to[index])).or_default().push(index);
        }
        let mut find = |source: usize| free.get_mut(&Some(name(&self.from[source])?))?.pop();
        for &source in &self.sources {
            self.partners[source] = find(source).map(|index| Partner { index, is_in_doubt: false });
        }
        self.drop_paired();
    }

    /// Pairs the lines of two versions of the script, as a diff does.
    fn follow_lines(&mut self) {
        let [old, new] = [(self.from, &self.sources), (self.to, &self.targets)]
            .map(|(all, free)| Outline::of(all, free));
        let is_unchanged =
            old.lines.iter().map(|(_, key)| key).eq(new.lines.iter().map(|(_, key)| key));
        let fates = follow(&old.hashes(), &new.hashes());
        let mut is_taken = vec![false; new.lines.len()];
        let (sure, likely): (Vec<_>, Vec<_>) = old
            .lines
            .iter()
            .zip(fates)
            .enumerate()
            .partition(|(_, (_, fate))| matches!(fate, Fate::Sure(_)));
        for (at, (&(source, key), fate)) in sure.into_iter().chain(likely) {
            let is_free_equal =
                |&offset: &usize| !is_taken[offset] && new.lines[offset].1.hash == key.hash;
            let (offset, is_sure) = match fate {
                _ if is_unchanged => (Some(at), true),
                Fate::Sure(offset) => (Some(offset), true),
                Fate::Likely(offset) => (Some(offset).filter(is_free_equal), false),
                Fate::Unknown => (None, false),
            };
            let Some(offset) = offset else { continue };
            let index = new.lines[offset].0;
            if is_of_one_version(self.from[source].row, self.to[index].row) {
                continue;
            }
            let is_alone =
                has_no_equals(self.from[source].row) && has_no_equals(self.to[index].row);
            is_taken[offset] = true;
            let is_in_doubt = !(is_sure && (is_alone || old.is_whole && new.is_whole));
            self.partners[source] = Some(Partner { index, is_in_doubt });
        }
        self.drop_paired();
    }

    fn drop_paired(&mut self) {
        let paired = self.sources.iter().filter_map(|&source| Some(self.partners[source]?.index));
        let paired = FxHashSet::from_iter(paired);
        self.sources.retain(|&source| self.partners[source].is_none());
        self.targets.retain(|target| !paired.contains(target));
    }
}

/// The lines that some rows are for, in the order of the script.
struct Outline {
    lines: Vec<(usize, Key)>,
    /// They are all the lines of one version, or have no stamps to say otherwise.
    is_whole: bool,
}

impl Outline {
    fn of(all: &[Listed<'_>], indices: &[usize]) -> Self {
        // A number past the equal lines is how a stale row is kept out of their way.
        let is_live = |&(index, key): &(usize, Key)| {
            all[index].row.stamp.is_none_or(|stamp| key.number <= stamp.equals)
        };
        let lines = indices.iter().filter_map(|&index| Some((index, key_of(&all[index])?)));
        let mut outline = Self { lines: lines.filter(is_live).collect(), is_whole: false };
        outline.lines.sort_by_key(|&(index, _)| all[index].row.line);
        let fingerprint = Fingerprint::of(&outline.hashes());
        let mut stamps = outline.lines.iter().filter_map(|&(index, _)| all[index].row.stamp);
        outline.is_whole = stamps.all(|stamp| stamp.script == fingerprint);
        outline
    }

    fn hashes(&self) -> Vec<u64> {
        self.lines.iter().map(|(_, key)| key.hash).collect()
    }
}
