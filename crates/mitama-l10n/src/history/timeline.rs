//! Which texts each column has had, and in which order.

use super::record::{Act, HistoryEvent, hash_of};
use super::trace::Tracer;
use crate::id::{Id, Stamp};
use crate::translation::Translation;
use crate::work::Column;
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

/// The texts of one column.
#[derive(Default)]
pub(super) struct Timeline<'a> {
    /// The event by which each came to be: its latest save, or else the first time that it was seen.
    births: HashMap<Option<&'a str>, Birth<'a>>,
    /// The texts that nobody has ever replaced, the oldest first. People who work apart leave several.
    pub open: Vec<&'a str>,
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
        let text = event.text.as_deref();
        let is_new = !self.births.contains_key(&text);
        if event.what.is_a_decision() {
            self.open.retain(|open| !event.replaces.contains(&hash_of(open)));
        } else if is_new && event.what != Act::Seen {
            self.open.clear();
        } else {
            return;
        }
        self.births.insert(text, (at, event));
        self.open.extend(text.filter(|_| is_new));
    }

    pub fn birth(&self, text: Option<&str>) -> Option<Birth<'a>> {
        self.births.get(&text).copied()
    }

    /// The texts that the files ought to have, the oldest first.
    pub fn latest(&self) -> Vec<&'a str> {
        if !self.open.is_empty() {
            return self.open.clone();
        }
        let newest = self.births.iter().max_by_key(|(_, (at, _))| *at);
        Vec::from_iter(newest.and_then(|(text, _)| *text))
    }
}
