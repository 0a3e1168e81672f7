//! A game's text as entries, and their ids.
//!
//! An id is `v1:script:hash:n`. The hash covers the entry's kind, speaker and text, and `n` counts
//! equal entries in the script. So an id survives edits elsewhere, and dies with its source.
//! Exported files hold ids, so how they are made must never change within a version.

use std::collections::HashMap;

pub(crate) const VERSION: &str = "v1";

/// All the text of a game that a translator should see.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    pub(crate) entries: Vec<Entry>,
    /// Each script that has text, and which entries are its own.
    pub(crate) scripts: Vec<(String, std::ops::Range<usize>)>,
    pub(crate) script_by_name: HashMap<String, usize>,
}

/// One whole message, option or title.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Names the entry for as long as its source stays the same.
    pub id: String,
    /// The script or scene.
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
}

impl EntryKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Message => "message",
            Self::Option => "option",
            Self::Title => "title",
        }
    }
}

impl Entry {
    pub(crate) fn new(line: u32, kind: EntryKind, text: String) -> Self {
        Self {
            id: String::new(),
            script: String::new(),
            line,
            kind,
            speaker: None,
            text: unix_lines(text),
            voices: Vec::new(),
        }
    }

    pub(crate) fn position(&self) -> String {
        format!("{}:{}", self.script, self.line)
    }

    /// 48 bits of FNV-1a.
    fn hash(&self) -> u64 {
        let fields =
            [self.kind.name(), "\0", self.speaker.as_deref().unwrap_or_default(), "\0", &self.text];
        let bytes = fields.into_iter().flat_map(str::bytes);
        let hash = bytes.fold(0xCBF2_9CE4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
        });
        (hash ^ hash >> 48) & 0xFFFF_FFFF_FFFF
    }
}

impl Catalog {
    /// Every entry, by script and line.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub(crate) fn add_script(&mut self, name: &str, entries: impl Iterator<Item = Entry>) {
        let (script, first, mut counts) = (name.to_lowercase(), self.entries.len(), HashMap::new());
        if self.script_by_name.contains_key(&script) {
            return;
        }
        for entry in entries {
            let hash = entry.hash();
            let count = counts.entry(hash).and_modify(|count| *count += 1).or_insert(1);
            self.entries.push(Entry {
                id: format!("{VERSION}:{script}:{hash:012x}:{count}"),
                script: script.clone(),
                ..entry
            });
        }
        if self.entries.len() > first {
            self.script_by_name.insert(script.clone(), self.scripts.len());
            self.scripts.push((script, first..self.entries.len()));
        }
    }

    /// The indices of a script's entries.
    pub(crate) fn range_of(&self, script: &str) -> Option<std::ops::Range<usize>> {
        self.script_by_name.get(&script.to_lowercase()).map(|&index| self.scripts[index].1.clone())
    }
}

/// The id of a speaker's name.
pub(crate) fn speaker_id(speaker: &str) -> String {
    format!("{VERSION}-speaker:{speaker}")
}

/// What an id is about.
pub(crate) enum Subject<'a> {
    Script(&'a str),
    Speaker(&'a str),
}

pub(crate) fn subject(id: &str) -> Result<Subject<'_>, String> {
    let subject = id.strip_prefix(VERSION).and_then(|rest| match rest.split_once(':')? {
        ("-speaker", speaker) => Some(Subject::Speaker(speaker)),
        ("", rest) => rest.rsplitn(3, ':').nth(2).map(Subject::Script),
        _ => None,
    });
    subject.ok_or_else(|| {
        format!(
            "`{id}` is not an id that this release writes: it was edited, or comes from a later \
             release"
        )
    })
}

pub(crate) fn unix_lines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}
