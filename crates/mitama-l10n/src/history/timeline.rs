//! Which texts each column has had, and in which order.

use super::record::{Act, HistoryEvent};
use super::trace::Tracer;
use crate::id::{Id, Stamp};
use crate::translation::Translation;
use crate::work::Column;
use rustc_hash::{FxHashMap, FxHashSet};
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
    latest_by_text: FxHashMap<Option<&'a str>, usize>,
    /// By the hash of an event, the version that it is about.
    by_event: FxHashMap<String, usize>,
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
        let (text, hash) = (event.text.as_deref(), event.hash());
        // Two people may do the very same thing in the same second.
        if event.what == Act::Seen
            || event.what.is_a_decision() && self.by_event.contains_key(&hash)
        {
            return;
        }
        let named = event.replaces.iter().filter_map(|hash| self.by_event.get(hash).copied());
        let replaced = if event.what.is_a_decision() { named.collect() } else { self.tips.clone() };
        let parent = replaced.first().copied();
        let is_about = |&known: &usize| match event.what {
            Act::Saved => false,
            // Two people who leave out the same loss have changed nothing apart.
            Act::Accepted => {
                let known = &self.versions[known];
                known.birth.1.what == Act::Accepted && known.parent == parent
            }
            _ => true,
        };
        if let Some(known) = self.index_of(text).filter(is_about) {
            // The file in which a text was merely seen may have lost its mark.
            let version = &mut self.versions[known];
            version.fuzzy = event.fuzzy || version.fuzzy && !event.what.is_a_marking();
            self.by_event.insert(hash, known);
            return;
        }
        let new = self.versions.len();
        self.tips.retain(|tip| !replaced.contains(tip));
        self.tips.push(new);
        self.latest_by_text.insert(text, new);
        self.by_event.insert(hash, new);
        self.versions.push(Version { birth: (at, event), parent, fuzzy: event.fuzzy });
    }

    fn text(&self, version: Option<usize>) -> Option<&'a str> {
        self.versions[version?].birth.1.text.as_deref()
    }

    /// The latest version with this text, of those that nobody has replaced if there is one.
    fn index_of(&self, text: Option<&str>) -> Option<usize> {
        let tip = self.tips.iter().rfind(|&&tip| self.text(Some(tip)) == text);
        tip.or_else(|| self.latest_by_text.get(&text)).copied()
    }

    fn version_of(&self, text: Option<&str>) -> Option<&Version<'a>> {
        Some(&self.versions[self.index_of(text)?])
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

    /// The events of the texts that nobody has replaced.
    pub fn tips(&self) -> impl Iterator<Item = &'a HistoryEvent> {
        self.tips.iter().map(|&tip| self.versions[tip].birth.1)
    }

    /// The text that all branches started from.
    pub fn base(&self) -> Option<&'a str> {
        let fork = self.tips.iter().map(|&tip| Some(tip)).reduce(|a, b| self.common_ancestor(a, b));
        self.text(fork.flatten())
    }

    /// The texts that the files ought to have, the oldest first. As in a three-way merge, a branch
    /// that has come back to the base gives way.
    pub fn latest(&self) -> Vec<Option<&'a str>> {
        let mut seen = FxHashSet::default();
        let mut texts = Vec::from_iter(self.tips().map(|event| event.text.as_deref()));
        texts.retain(|&text| seen.insert(text));
        if texts.len() > 1 {
            let base = self.base();
            texts.retain(|&text| text != base);
        }
        texts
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
