//! A game's text as entries.

use crate::id::{self, Key, Subject};
use crate::record::unix_lines;
use mitama_cp932::names::NameMap;
use mitama_script::Encoding;
use std::collections::HashMap;
use std::ops::Range;

/// All the text of a game that a translator should see.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub(crate) entries: Vec<Entry>,
    /// By entry.
    pub(crate) keys: Vec<Key>,
    /// Each script that has text, and which entries are its own.
    pub(crate) scripts: Vec<(String, Range<usize>)>,
    script_by_name: NameMap<usize>,
    /// By the index of the script's first entry, and the key.
    pub(crate) by_key: HashMap<(usize, Key), usize>,
}

/// One whole message, option, title or piece of battle text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Names the entry for as long as its source stays the same.
    pub id: String,
    /// The script, the scene, or a battle file such as `boss.chr`.
    pub script: String,
    /// The line there.
    pub line: u32,
    /// What it is.
    pub kind: EntryKind,
    /// Who speaks.
    pub speaker: Option<String>,
    /// The text. In Mitama, `￥` and a line break start a new page.
    pub text: String,
    /// The voices and sounds that go with it, for the translator's information.
    pub voices: Vec<String>,
    pub(crate) medium: Medium,
}

/// What an entry is stored in, which decides how its translation can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Medium {
    Script(Encoding),
    Scenario { can_add_pages: bool },
    BattleFile,
}

/// The sorts of [`Entry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    /// Dialogue or narration.
    Message,
    /// An option of a menu.
    Option,
    /// The title of a chapter or a place.
    Title,
    /// The name of a party, a fighter or a move, or a battle cry.
    Battle,
}

impl EntryKind {
    /// A stable name: `message`, `option`, `title` or `battle`. Ids depend on it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Message => "message",
            Self::Option => "option",
            Self::Title => "title",
            Self::Battle => "battle",
        }
    }
}

impl Entry {
    pub(crate) fn new(medium: Medium, line: u32, kind: EntryKind, text: String) -> Self {
        Self {
            id: String::new(),
            script: String::new(),
            line,
            kind,
            speaker: None,
            text: unix_lines(text),
            voices: Vec::new(),
            medium,
        }
    }

    /// The id that stands for its speaker's name.
    pub fn speaker_id(&self) -> Option<String> {
        self.speaker.as_deref().map(id::of_speaker)
    }

    pub(crate) fn encoding(&self) -> Encoding {
        match self.medium {
            Medium::Script(encoding) => encoding,
            _ => Encoding::CP932,
        }
    }

    /// The pages of the game's own text.
    pub(crate) fn pages(&self) -> impl Iterator<Item = &str> {
        let has_marks = matches!(self.medium, Medium::Script(_));
        self.text.splitn(if has_marks { usize::MAX } else { 1 }, "￥\n")
    }

    pub(crate) fn position(&self) -> String {
        format!("{}:{}", self.script, self.line)
    }
}

impl Catalog {
    /// Every entry, by script and line.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry with this id.
    pub fn entry(&self, id: &str) -> Option<&Entry> {
        self.index_of(id).map(|index| &self.entries[index])
    }

    /// The entries of one script, by line.
    pub fn entries_of(&self, script: &str) -> &[Entry] {
        &self.entries[self.range_of(script).unwrap_or_default()]
    }

    pub(crate) fn add_script(&mut self, name: &str, entries: impl Iterator<Item = Entry>) {
        let script = name.to_lowercase();
        if self.script_by_name.get(&script).is_some_and(|&index| self.scripts[index].0 == script) {
            return;
        }
        let first = self.entries.len();
        let mut counts = HashMap::new();
        for entry in entries {
            let speaker = entry.speaker.as_deref().unwrap_or_default();
            let hash = id::hash(entry.kind.name(), speaker, &entry.text);
            let number = *counts.entry(hash).and_modify(|count| *count += 1).or_insert(1);
            let key = Key { hash, number };
            self.by_key.insert((first, key), self.entries.len());
            self.keys.push(key);
            self.entries.push(Entry {
                id: id::of_entry(&script, key),
                script: script.clone(),
                ..entry
            });
        }
        if self.entries.len() > first {
            self.script_by_name.insert(&script, self.scripts.len());
            self.scripts.push((script, first..self.entries.len()));
        }
    }

    /// The indices of a script's entries.
    pub(crate) fn range_of(&self, script: &str) -> Option<Range<usize>> {
        self.script_by_name.get(script).map(|&index| self.scripts[index].1.clone())
    }

    /// The index of the first entry of the speaker that an id stands for.
    pub(crate) fn first_spoken_by(&self, id: &str) -> Option<usize> {
        let Subject::Speaker(speaker) = id::subject(id)? else { return None };
        self.entries.iter().position(|entry| entry.speaker.as_deref() == Some(speaker))
    }

    pub(crate) fn index_of(&self, id: &str) -> Option<usize> {
        let Subject::Entry { script, key } = id::subject(id)? else { return None };
        self.by_key.get(&(self.range_of(script)?.start, key?)).copied()
    }
}
