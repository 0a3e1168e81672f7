//! Which texts each column has had, and in which order.

use super::record::{Act, HistoryEvent, hash_of_column};
use super::trace::Tracer;
use crate::id::{Id, Stamp};
use crate::translation::Translation;
use crate::work::Column;
use rustc_hash::FxHashMap;
use std::collections::HashMap;

/// The entry that an event is about.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Line<'a> {
    Known(usize),
    Lost(&'a Id, Option<Stamp>),
}

impl<'a> Line<'a> {
    pub fn of(event: &'a HistoryEvent, tracer: &mut Tracer<'_>) -> Self {
        tracer
            .index_of(&event.id, event.stamp)
            .map_or(Self::Lost(&event.id, event.stamp), Self::Known)
    }
}

/// The texts of one column, as a tree: people who work apart make it branch. An emptied column is
/// the text `None`, which is also the root.
#[derive(Default)]
pub(super) struct Timeline<'a> {
    versions: Vec<Version<'a>>,
    /// By the hash of a text, its latest version.
    latest_by_hash: FxHashMap<String, usize>,
    /// The versions that nobody has replaced, the oldest first.
    tips: Vec<usize>,
}

struct Version<'a> {
    /// Its save, or else the first time that it was seen.
    birth: Birth<'a>,
    parent: Option<usize>,
}

/// An event, and its place among the others.
pub(super) type Birth<'a> = (usize, &'a HistoryEvent);

pub(super) type Timelines<'a> = HashMap<(Line<'a>, Column), Timeline<'a>>;

/// `events` are in order.
pub(super) fn timelines<'a>(
    events: impl IntoIterator<Item = &'a HistoryEvent>,
    translation: &Translation,
) -> Timelines<'a> {
    let (mut timelines, mut tracer) = (Timelines::new(), Tracer::new(translation));
    for (at, event) in events.into_iter().enumerate() {
        timelines.entry((Line::of(event, &mut tracer), event.column)).or_default().add(at, event);
    }
    timelines
}

impl<'a> Timeline<'a> {
    fn add(&mut self, at: usize, event: &'a HistoryEvent) {
        let hash = hash_of_column(event.text.as_deref());
        let replaced = if event.what.is_a_decision() {
            let hashes = event.replaces.iter().chain([&hash]);
            Vec::from_iter(hashes.filter_map(|hash| self.latest_by_hash.get(hash).copied()))
        } else if event.what != Act::Seen && !self.latest_by_hash.contains_key(&hash) {
            self.tips.clone()
        } else {
            return;
        };
        self.tips.retain(|tip| !replaced.contains(tip));
        self.tips.push(self.versions.len());
        self.latest_by_hash.insert(hash, self.versions.len());
        self.versions.push(Version { birth: (at, event), parent: replaced.first().copied() });
    }

    fn text(&self, version: Option<usize>) -> Option<&'a str> {
        self.versions[version?].birth.1.text.as_deref()
    }

    /// The event by which the column last came to have this text.
    pub fn birth(&self, text: Option<&str>) -> Option<Birth<'a>> {
        Some(self.versions[*self.latest_by_hash.get(&hash_of_column(text))?].birth)
    }

    /// The texts that nobody has replaced.
    pub fn tips(&self) -> impl Iterator<Item = Option<&'a str>> {
        self.tips.iter().map(|&tip| self.text(Some(tip)))
    }

    /// The texts that the files ought to have, the oldest first. As in a three-way merge, a branch
    /// that has come back to the text that all started from gives way.
    pub fn latest(&self) -> Vec<Option<&'a str>> {
        let fork = self.tips.iter().map(|&tip| Some(tip)).reduce(|a, b| self.common_ancestor(a, b));
        let base = self.text(fork.flatten());
        self.tips().filter(|&text| self.tips.len() == 1 || text != base).collect()
    }

    /// The events of those.
    pub fn latest_births(&self) -> impl Iterator<Item = Birth<'a>> {
        self.latest().into_iter().filter_map(|text| self.birth(text))
    }

    fn common_ancestor(&self, mut a: Option<usize>, mut b: Option<usize>) -> Option<usize> {
        while a != b {
            (a, b) = (a.min(b), self.versions[a.max(b)?].parent);
        }
        a
    }
}
