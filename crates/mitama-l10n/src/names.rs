//! Works out each speaker's usual name.
//!
//! A name is an entry like any other. But the tools for JSON and workbooks translate the name on
//! every line, so a speaker whose entry is empty or a draft has the name that most of their lines show.

use crate::catalog::Catalog;
use crate::text::{JOINER, MARK};
use crate::work::Work;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// By the index of the speaker's entry.
#[derive(Clone, Debug)]
pub(crate) struct Names(Vec<Option<Name>>);

/// The name for the lines that have none of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Name {
    pub text: String,
    pub source: Source,
    /// The entry that it was typed for.
    pub entry: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The speaker's entry.
    Entry,
    /// The speaker's lines.
    Lines,
    /// The names of the people in `→八` or `楓・篝`.
    Parts,
}

impl Names {
    /// `shown` has the lines that show a name without calling it their own.
    pub fn new<'a>(
        catalog: &Catalog,
        work_of: impl Fn(usize) -> &'a Work,
        is_held_back: impl Fn(&Work) -> bool,
        shown: impl Iterator<Item = (usize, &'a str)>,
    ) -> Self {
        let speakers = catalog.names();
        let commonest = commonest(catalog, shown);
        let mut names = Self(vec![None; speakers.len()]);
        let typed = |names: &Self, index: usize| {
            let (work, speaker) = (work_of(index), &speakers[index].source);
            let gives_way = |text: &str| {
                work.is_machine() && commonest[index].is_some_and(|(shown, _)| shown != text)
            };
            if let Some(text) =
                work.text(speaker).filter(|text| !text.is_empty() && !gives_way(text))
            {
                return (!is_held_back(work)).then(|| Name {
                    text: text.into(),
                    source: Source::Entry,
                    entry: index,
                });
            }
            let (text, entry) = commonest[index]?;
            let is_derived = names.of_parts(catalog, speaker).is_some_and(|name| name.text == text);
            (!is_derived).then(|| Name { text: text.into(), source: Source::Lines, entry })
        };
        let derived = |names: &Self, index: usize| {
            names.0[index].clone().or_else(|| names.of_parts(catalog, &speakers[index].source))
        };
        // The parts of a name come before it, and `八` before `→八`.
        let (joint, mut single): (Vec<_>, Vec<_>) =
            (0..speakers.len()).partition(|&index| speakers[index].source.contains(JOINER));
        single.sort_by_key(|&index| speakers[index].source.starts_with(MARK));
        for group in [single, joint] {
            for &index in &group {
                names.0[index] = typed(&names, index);
            }
            for &index in &group {
                names.0[index] = derived(&names, index);
            }
        }
        names
    }

    pub fn get(&self, speaker: usize) -> Option<&Name> {
        self.0[speaker].as_ref()
    }

    /// The name of any speaker, even one who has no line.
    pub fn of(&self, catalog: &Catalog, speaker: &str) -> Option<Name> {
        match catalog.speaker(speaker) {
            Some(index) => self.0[index].clone(),
            None => self.of_parts(catalog, speaker),
        }
    }

    fn of_parts(&self, catalog: &Catalog, speaker: &str) -> Option<Name> {
        let known = |speaker: &str| self.get(catalog.speaker(speaker)?);
        let single = |part: &str| {
            if let Some(name) = known(part) {
                return Some((name.text.trim().to_owned(), name.entry));
            }
            let (other, mark) = match part.strip_prefix(MARK) {
                Some(bare) => (known(bare)?, MARK.to_string()),
                None => (known(&format!("{MARK}{part}"))?, String::new()),
            };
            let bare = other.text.trim().trim_start_matches(MARK);
            (!bare.is_empty()).then(|| (mark + bare, other.entry))
        };
        let (texts, entries): (Vec<_>, Vec<_>) =
            speaker.split(JOINER).map(single).collect::<Option<_>>()?;
        Some(Name { text: texts.join(JOINER), source: Source::Parts, entry: entries[0] })
    }
}

/// For each speaker, the name that most lines show, and the first of those lines.
fn commonest<'a>(
    catalog: &Catalog,
    shown: impl Iterator<Item = (usize, &'a str)>,
) -> Vec<Option<(&'a str, usize)>> {
    let mut tallies = FxHashMap::<(usize, &str), (usize, Reverse<usize>)>::default();
    for (line, name) in shown {
        let is_for_all_lines = |&speaker: &usize| {
            !is_sentence(name)
                && (!is_unknown(name) || is_unknown(&catalog.names()[speaker].source))
        };
        if let Some(speaker) = catalog.speaker_of(line).filter(is_for_all_lines) {
            tallies.entry((speaker, name)).or_insert((0, Reverse(line))).0 += 1;
        }
    }
    let mut best = vec![None; catalog.names().len()];
    for ((speaker, name), tally) in tallies {
        best[speaker] = best[speaker].max(Some((tally, name)));
    }
    best.into_iter().map(|best| best.map(|((_, Reverse(line)), name)| (name, line))).collect()
}

/// `???` is meant for one line, even if no other line of its speaker has a name yet.
fn is_unknown(name: &str) -> bool {
    name.trim().chars().all(|c| matches!(c, '?' | '？'))
}

/// A line's translation that was typed one cell too early must not become a name everywhere.
pub(crate) fn is_sentence(name: &str) -> bool {
    let words = name.split_whitespace().count();
    let ending = name.trim_end().trim_end_matches(['"', '”', '」', '»']);
    words > 6
        || ending.ends_with(['!', '！', '。', '…'])
        || words > 1 && ending.ends_with(['.', '?'])
}
