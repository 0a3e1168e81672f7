//! Picks entries by name, and lists them.

use crate::archive::{Archive, Entry};
use crate::error::Error;
use globset::{GlobBuilder, GlobMatcher};
use mitama_cp932::names;
use std::fmt;
use std::str::FromStr;

/// A glob such as `CG*` or `bg/*.{bmp,hse}`. It matches in any letter case or spelling.
#[derive(Clone, Debug)]
pub struct Pattern {
    lower_case: GlobMatcher,
    /// The pattern's [key](names::key), unless narrowing makes it no pattern, as it does `［`.
    key: Option<GlobMatcher>,
}

impl FromStr for Pattern {
    type Err = Error;

    fn from_str(pattern: &str) -> Result<Self, Error> {
        let compile =
            |text: &str| GlobBuilder::new(text).build().map(|glob| glob.compile_matcher());
        // globset folds only ASCII, so both sides are folded beforehand.
        let pattern = pattern.replace('\\', "/");
        let lower_case = compile(&pattern.to_lowercase());
        let is_special = |c: char| !c.is_ascii() && "*?[]{}\\".contains(mitama_cp932::narrow(c));
        Ok(Self {
            lower_case: lower_case.map_err(|error| Error::Malformed(error.to_string()))?,
            key: compile(&names::key(&pattern)).ok().filter(|_| !pattern.contains(is_special)),
        })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lower_case.glob().fmt(f)
    }
}

impl Pattern {
    fn matches(&self, name: &str) -> bool {
        self.lower_case.is_match(name.to_lowercase())
            || self.key.as_ref().is_some_and(|glob| glob.is_match(names::key(name)))
    }
}

/// Some entries of an [`Archive`], to list or to extract.
#[derive(Debug)]
pub struct Selection<'a> {
    pub(crate) archive: &'a Archive,
    pub(crate) entries: Vec<&'a Entry>,
    pub(crate) is_everything: bool,
    unmatched: Vec<&'a Pattern>,
}

/// What is in an archive.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Listing {
    /// The entries, in the order of the tables.
    pub entries: Vec<Listed>,
}

/// One entry of a [`Listing`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Listed {
    /// Its path in the archive, with `/` between the parts. It is not safe to use as a path on disk.
    pub name: String,
    /// Its size once unpacked.
    pub size: u64,
    /// Its size in the archive.
    pub stored_size: u64,
    /// Where in the archive it starts.
    pub offset: u64,
    /// The path that extraction gives it.
    pub file: String,
}

impl Archive {
    /// The entries that match any of the patterns, or every entry if there is no pattern.
    pub fn select<'a>(&'a self, patterns: &'a [Pattern]) -> Selection<'a> {
        let matches = |pattern: &Pattern, entry: &Entry| {
            let path = self.path_in_archive(&entry.name);
            let on_disk = self.path_on_disk(entry.name.folder, &entry.name.on_disk);
            let last_part = path.rsplit('/').next().unwrap_or_default();
            [&path, last_part, &on_disk].iter().any(|name| pattern.matches(name))
        };
        let is_everything = patterns.is_empty();
        let is_wanted = |entry: &&Entry| {
            is_everything || patterns.iter().any(|pattern| matches(pattern, entry))
        };
        let entries: Vec<&Entry> = self.entries.iter().filter(is_wanted).collect();
        let is_unmatched =
            |pattern: &&Pattern| !entries.iter().any(|entry| matches(pattern, entry));
        let unmatched = patterns.iter().filter(is_unmatched).collect();
        Selection { archive: self, entries, is_everything, unmatched }
    }
}

impl Selection<'_> {
    /// Whether no entry was selected.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The patterns that no entry matches.
    pub fn unmatched(&self) -> &[&Pattern] {
        &self.unmatched
    }

    /// Describes the entries.
    pub fn list(&self) -> Listing {
        let describe = |entry: &&Entry| Listed {
            name: self.archive.path_in_archive(&entry.name),
            size: entry.size,
            stored_size: entry.stored_size,
            offset: entry.offset,
            file: self.archive.path_on_disk(entry.name.folder, &entry.name.on_disk),
        };
        Listing { entries: self.entries.iter().map(describe).collect() }
    }

    /// What the tables alone show to be wrong with the entries.
    pub fn damage(&self) -> Vec<Error> {
        self.entries.iter().filter_map(|entry| self.archive.check(entry).err()).collect()
    }
}
