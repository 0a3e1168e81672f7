//! Which texts each column has had, and in which order.

use super::record::{Act, HistoryEvent, hash_of_column};
use super::trace::Tracer;
use crate::id::{Id, Stamp};
use crate::translation::Translation;
use crate::work::Column;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, HashMap};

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
    /// Whether it needed work when it was last seen.
    fuzzy: bool,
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

/// By entry, the latest change to its fuzzy mark. `events` are in order.
pub(super) fn markings<'a>(
    events: &'a [HistoryEvent],
    translation: &Translation,
) -> BTreeMap<usize, Birth<'a>> {
    let mut tracer = Tracer::new(translation);
    let markings = events.iter().enumerate().filter(|(_, event)| event.what.is_a_marking());
    markings
        .filter_map(|(at, event)| Some((tracer.index_of(&event.id, event.stamp)?, (at, event))))
        .collect()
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
            if let Some(&known) = self.latest_by_hash.get(&hash) {
                // The file in which a text was merely seen may have lost its mark.
                let version = &mut self.versions[known];
                version.fuzzy = event.fuzzy || version.fuzzy && !event.what.is_a_marking();
            }
            return;
        };
        self.tips.retain(|tip| !replaced.contains(tip));
        self.tips.push(self.versions.len());
        self.latest_by_hash.insert(hash, self.versions.len());
        let parent = replaced.first().copied();
        self.versions.push(Version { birth: (at, event), parent, fuzzy: event.fuzzy });
    }

    fn text(&self, version: Option<usize>) -> Option<&'a str> {
        self.versions[version?].birth.1.text.as_deref()
    }

    fn version_of(&self, text: Option<&str>) -> Option<&Version<'a>> {
        Some(&self.versions[*self.latest_by_hash.get(&hash_of_column(text))?])
    }

    /// The event by which the column last came to have this text.
    pub fn birth(&self, text: Option<&str>) -> Option<Birth<'a>> {
        Some(self.version_of(text)?.birth)
    }

    pub fn is_fuzzy(&self, text: Option<&str>) -> bool {
        self.version_of(text).is_some_and(|version| version.fuzzy)
    }

    /// The texts that led up to this one since the column was last empty, the latest first.
    pub fn before(&self, text: Option<&str>) -> impl Iterator<Item = &'a str> {
        let parent = self.version_of(text).and_then(|version| version.parent);
        let ancestors = std::iter::successors(parent, |&version| self.versions[version].parent);
        ancestors.map_while(|version| self.text(Some(version)))
    }

    /// The texts that nobody has replaced.
    pub fn tips(&self) -> impl Iterator<Item = Option<&'a str>> {
        self.tips.iter().map(|&tip| self.text(Some(tip)))
    }

    /// The text that all branches started from.
    pub fn base(&self) -> Option<&'a str> {
        let fork = self.tips.iter().map(|&tip| Some(tip)).reduce(|a, b| self.common_ancestor(a, b));
        self.text(fork.flatten())
    }

    /// The texts that the files ought to have, the oldest first. As in a three-way merge, a branch
    /// that has come back to the base gives way.
    pub fn latest(&self) -> Vec<Option<&'a str>> {
        let base = self.base();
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
