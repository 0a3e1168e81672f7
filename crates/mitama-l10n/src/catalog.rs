//! A game's text as entries.

use crate::entry::{Entry, EntryKind};
use crate::id::{self, Fingerprint, Id, Key, Stamp, Subject};
use crate::repeats::Copies;
use mitama_cp932::names::NameMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, HashSet};
use std::ops::{Index, Range};
use std::sync::{Arc, OnceLock};

/// All the text of a game that a translator should see. Copies share it.
#[derive(Clone, Debug, Default)]
pub struct Catalog(Arc<Contents>);

#[derive(Clone, Debug, Default)]
struct Contents {
    /// The speakers' names in order, and then the lines. An index into this stands for an entry.
    entries: Vec<Entry>,
    by_speaker: FxHashMap<String, usize>,
    scripts: Vec<ScriptText>,
    by_script: NameMap<usize>,
    copies: OnceLock<Copies>,
}

/// A script that has text.
#[derive(Clone, Debug)]
pub(crate) struct ScriptText {
    pub name: String,
    pub entries: Range<usize>,
    /// The hash of each of its entries.
    pub outline: Vec<u64>,
    pub fingerprint: Fingerprint,
    offsets: FxHashMap<Key, usize>,
}

impl ScriptText {
    /// Gives the entries their ids.
    fn new(name: String, entries: &mut [Entry]) -> Self {
        let outline = Vec::from_iter(entries.iter().map(|entry| entry.hash_with(&entry.source)));
        let fingerprint = Fingerprint::of(&outline);
        let mut counts = FxHashMap::<u64, usize>::default();
        for (entry, key) in entries.iter_mut().zip(Key::numbered(&outline)) {
            entry.key = key;
            counts.insert(key.hash, key.number);
        }
        for entry in entries.iter_mut() {
            entry.id = Id::of_line(&name, entry.key);
            entry.stamp = Some(Stamp { script: fingerprint, equals: counts[&entry.key.hash] });
            entry.script.clone_from(&name);
        }
        let offsets = entries.iter().map(|entry| entry.key).zip(0..).collect();
        Self { name, entries: 0..entries.len(), outline, fingerprint, offsets }
    }

    pub fn index_of(&self, key: Key) -> Option<usize> {
        Some(self.entries.start + self.offsets.get(&key)?)
    }
}

impl Catalog {
    /// Of scripts whose names differ only in letter case, the first counts.
    pub(crate) fn new(scripts: Vec<(&str, Vec<Entry>)>) -> Self {
        let mut met = HashSet::new();
        let scripts = scripts.into_iter().map(|(name, entries)| (name.to_lowercase(), entries));
        let scripts = scripts.filter(|(name, lines)| !lines.is_empty() && met.insert(name.clone()));
        let scripts: Vec<_> = Vec::from_iter(scripts)
            .into_par_iter()
            .map(|(name, mut entries)| (ScriptText::new(name, &mut entries), entries))
            .collect();

        let mut first_lines = FxHashMap::default();
        for line in scripts.iter().flat_map(|(_, entries)| entries) {
            line.speaker.as_ref().map(|speaker| first_lines.entry(speaker).or_insert(line));
        }
        let mut contents = Contents::default();
        for (speaker, line) in BTreeMap::from_iter(first_lines) {
            contents.by_speaker.insert(speaker.clone(), contents.entries.len());
            contents.entries.push(Entry {
                id: Id::of_speaker(speaker),
                script: line.script.clone(),
                full_name: line.full_name.clone(),
                ..Entry::new(line.medium, line.line, EntryKind::Name, speaker.clone())
            });
        }
        contents.entries.reserve(scripts.iter().map(|(_, entries)| entries.len()).sum());
        for (script, entries) in scripts {
            contents.push(script, entries);
        }
        Self(contents.into())
    }

    /// Adds a script in which nobody speaks.
    pub(crate) fn add_script(&mut self, name: &str, mut entries: Vec<Entry>) {
        let name = name.to_lowercase();
        if !entries.is_empty() && self.script(&name).is_none_or(|other| other.name != name) {
            Arc::make_mut(&mut self.0).push(ScriptText::new(name, &mut entries), entries);
        }
    }

    /// Every line, by script and position.
    pub fn entries(&self) -> &[Entry] {
        &self.0.entries[self.lines()]
    }

    /// Every speaker's name.
    pub fn names(&self) -> &[Entry] {
        &self.0.entries[..self.lines().start]
    }

    /// The line or the name with this id.
    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.index_of(id).map(|index| &self[index])
    }

    /// The lines of one script, in order.
    pub fn entries_of(&self, script: &str) -> &[Entry] {
        &self.0.entries[self.range_of(script)]
    }

    /// The indices of the lines. Those before them are of the names.
    pub(crate) fn lines(&self) -> Range<usize> {
        self.0.by_speaker.len()..self.0.entries.len()
    }

    pub(crate) fn copies(&self) -> &Copies {
        self.0.copies.get_or_init(|| Copies::new(self))
    }

    pub(crate) fn scripts(&self) -> &[ScriptText] {
        &self.0.scripts
    }

    pub(crate) fn script(&self, name: &str) -> Option<&ScriptText> {
        self.0.by_script.get(name).map(|&index| &self.0.scripts[index])
    }

    pub(crate) fn range_of(&self, script: &str) -> Range<usize> {
        self.script(script).map(|script| script.entries.clone()).unwrap_or_default()
    }

    /// The index of a speaker's name.
    pub(crate) fn speaker(&self, speaker: &str) -> Option<usize> {
        self.0.by_speaker.get(speaker).copied()
    }

    pub(crate) fn speaker_of(&self, line: usize) -> Option<usize> {
        self.speaker(self[line].speaker.as_deref()?)
    }

    pub(crate) fn index_of(&self, id: &str) -> Option<usize> {
        match id::subject(id)? {
            Subject::Line { script, key } => self.script(script)?.index_of(key?),
            Subject::Speaker(speaker) => self.speaker(speaker),
        }
    }

    pub(crate) fn has_same_text(&self, other: &Self) -> bool {
        let version = |script: &ScriptText| (script.name.clone(), script.fingerprint);
        self.scripts().iter().map(version).eq(other.scripts().iter().map(version))
    }
}

impl Contents {
    fn push(&mut self, script: ScriptText, mut entries: Vec<Entry>) {
        let first = self.entries.len();
        self.copies.take();
        self.entries.append(&mut entries);
        self.by_script.insert(&script.name, self.scripts.len());
        self.scripts.push(ScriptText { entries: first..self.entries.len(), ..script });
    }
}

impl Index<usize> for Catalog {
    type Output = Entry;

    fn index(&self, index: usize) -> &Entry {
        &self.0.entries[index]
    }
}
