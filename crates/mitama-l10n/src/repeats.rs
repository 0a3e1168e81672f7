//! Lines that have the same source as others, or nearly.

use crate::catalog::Catalog;
use crate::entry::{Entry, EntryKind};
use crate::id::Id;
use crate::revise::Save;
use crate::text::similarity;
use crate::translation::Translation;
use crate::work::{Standing, Work};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use std::cmp::Reverse;

const MOST_SUGGESTED: usize = 6;
const LEAST_SIMILARITY: f64 = 0.55;

/// So many of the sources whose sketches are nearest are compared letter by letter.
const MOST_COMPARED: usize = 100;

/// A translated line whose source is like another's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Suggestion {
    /// The first line that has this source and this translation.
    pub id: Id,
    /// Its `script:line`.
    pub position: String,
    /// Who speaks there.
    pub speaker: Option<String>,
    /// Its source.
    pub source: String,
    /// Its translation.
    pub text: String,
    /// How alike the sources are. Only equal ones have 100.
    pub percent: u8,
    /// The speaker and the lines before and after are the same too.
    pub is_same_passage: bool,
    /// How many lines have this source and this translation.
    pub lines: usize,
}

/// What is left to translate if each source is translated only once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Unique {
    /// The sources that no line has a firm translation of.
    pub lines: usize,
    /// Their characters.
    pub characters: usize,
}

/// A catalog's lines, by their sources.
#[derive(Clone, Debug)]
pub(crate) struct Copies {
    groups: Vec<(Sketch, Vec<usize>)>,
    group_of: FxHashMap<usize, usize>,
}

/// The pairs of letters in a text, hashed to bits. Texts that are alike share many.
#[derive(Clone, Copy, Debug)]
struct Sketch([u64; 4]);

impl Sketch {
    fn of(text: &str) -> Self {
        let mut bits = [0; 4];
        for (first, second) in
            ['\0'].into_iter().chain(text.chars()).zip(text.chars().chain(['\0']))
        {
            let pair = u64::from(first) << 32 | u64::from(second);
            let bit = pair.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56;
            bits[bit as usize / 64] |= 1 << (bit % 64);
        }
        Self(bits)
    }

    /// Jaccard's index, in thousandths.
    fn likeness(self, other: Self) -> u32 {
        let count = |join: fn(u64, u64) -> u64| -> u32 {
            self.0.into_iter().zip(other.0).map(|(a, b)| join(a, b).count_ones()).sum()
        };
        1000 * count(|a, b| a & b) / count(|a, b| a | b)
    }
}

impl Copies {
    pub fn new(catalog: &Catalog) -> Self {
        let (mut by_source, mut groups) = (FxHashMap::default(), Vec::new());
        let mut group_of = FxHashMap::default();
        for line in catalog.lines() {
            let source = &catalog[line].source;
            let group = *by_source.entry(source).or_insert_with(|| {
                groups.push((Sketch::of(source), Vec::new()));
                groups.len() - 1
            });
            groups[group].1.push(line);
            group_of.insert(line, group);
        }
        Self { groups, group_of }
    }

    /// The lines that have the source of one, which is among them.
    pub fn of(&self, line: usize) -> &[usize] {
        self.group_of.get(&line).map_or(&[], |&group| &self.groups[group].1)
    }
}

/// The hashes of a line and of its neighbours in its script.
pub(crate) type Passage = [Option<u64>; 3];

impl Catalog {
    /// The lines that one draft serves, as indices into the [entries](Self::entries).
    ///
    /// Those are equal messages between equal neighbours, or equal options, titles or battle texts.
    pub fn passages(&self) -> Vec<Vec<usize>> {
        let (mut known, mut passages) = (FxHashMap::default(), Vec::<Vec<usize>>::new());
        for ((number, entry), line) in self.entries().iter().enumerate().zip(self.lines()) {
            let Entry { kind, key, .. } = entry;
            let around = self.passage(line).filter(|_| *kind == EntryKind::Message);
            let at = *known.entry((key.hash, around)).or_insert(passages.len());
            passages.resize_with(passages.len().max(at + 1), Vec::new);
            passages[at].push(number);
        }
        passages
    }

    /// `None` for a line that is alone in its script.
    pub(crate) fn passage(&self, line: usize) -> Option<Passage> {
        let script = self.range_of(&self[line].script);
        let hash = |line: usize| script.contains(&line).then(|| self[line].key.hash);
        (script.len() > 1).then(|| [line.wrapping_sub(1), line, line + 1].map(hash))
    }
}

impl Translation {
    /// The text of a line that is done.
    pub(crate) fn firm_text(&self, line: usize) -> Option<&str> {
        let (work, source) = (self.slot_work(line), &self.catalog[line].source);
        work.text(source).filter(|_| work.standing(source) == Standing::Translated)
    }

    /// The saves that fill each line without text from a translated line with the same source.
    ///
    /// The text is firm if the speaker and the lines before and after are the same too, and all such
    /// lines agree. Otherwise it is the commonest one, and fuzzy. A firm text also replaces a machine's draft.
    pub fn repeats(&self) -> Vec<Save> {
        let outdated = self.outdated();
        let is_free = |&line: &usize| {
            let work = self.slot_work(line);
            (!work.has_text() || work.is_machine())
                && !outdated.contains_key(&self.catalog[line].id)
        };
        let fill = |(_, lines): &(Sketch, Vec<usize>)| {
            let free = Vec::from_iter(lines.iter().copied().filter(is_free));
            let donors = Donors::among(self, if free.is_empty() { &[] } else { lines });
            Vec::from_iter(free.into_iter().filter_map(|line| Some((line, donors.fill(line)?))))
        };
        let mut saves =
            Vec::from_par_iter(self.catalog.copies().groups.par_iter().flat_map_iter(fill));
        saves.sort_by_key(|&(line, _)| line);
        saves.into_iter().map(|(_, save)| save).collect()
    }

    /// What is left once repeats are set aside.
    pub fn unique(&self) -> Unique {
        let (done, left): (Vec<_>, Vec<_>) =
            self.catalog.lines().into_par_iter().partition(|&line| self.firm_text(line).is_some());
        let source = |line: usize| self.catalog[line].source.as_str();
        let mut left = FxHashSet::from_iter(left.into_iter().map(source));
        done.into_iter().for_each(|line| _ = left.remove(source(line)));
        Unique {
            lines: left.len(),
            characters: left.into_iter().map(crate::progress::characters).sum(),
        }
    }

    /// The translations of the lines that are most like the one with this id, the best first.
    pub fn suggestions(&self, id: &str) -> Vec<Suggestion> {
        let Some(line) = self.catalog.index_of(id) else { return Vec::new() };
        let (source, groups) = (&self.catalog[line].source, &self.catalog.copies().groups);
        let sketch = Sketch::of(source);
        let has_work = |lines: &[usize]| {
            lines
                .iter()
                .any(|&other| other != line && self.slot_work(other).stages().next().is_some())
        };
        let near = groups.iter().map(|(other, lines)| (sketch.likeness(*other), lines));
        let mut near =
            Vec::from_iter(near.filter(|(likeness, lines)| *likeness > 150 && has_work(lines)));
        near.sort_by_key(|&(likeness, _)| Reverse(likeness));

        let mut found = Vec::new();
        for (_, lines) in near.into_iter().take(MOST_COMPARED) {
            let other = &self.catalog[lines[0]].source;
            let likeness = similarity(source, other);
            let percent = if other == source { 100 } else { ((100.0 * likeness) as u8).min(99) };
            if likeness >= LEAST_SIMILARITY {
                found.extend(self.suggestions_among(lines, line, percent));
            }
        }
        found.sort_by_key(|one| Reverse((one.percent, one.is_same_passage, one.lines)));
        found.truncate(MOST_SUGGESTED);
        found
    }

    fn suggestions_among(&self, lines: &[usize], line: usize, percent: u8) -> Vec<Suggestion> {
        let passage = self.catalog.passage(line);
        let (mut places, mut found) = (FxHashMap::default(), Vec::<Suggestion>::new());
        for &other in lines.iter().filter(|&&other| other != line) {
            let (entry, Some(text)) = (&self.catalog[other], self.firm_text(other)) else {
                continue;
            };
            let place = *places.entry(text).or_insert_with(|| {
                found.push(Suggestion {
                    id: entry.id.clone(),
                    position: entry.position(),
                    speaker: entry.full_name.clone().or_else(|| entry.speaker.clone()),
                    source: entry.source.clone(),
                    text: text.into(),
                    percent,
                    is_same_passage: false,
                    lines: 0,
                });
                found.len() - 1
            });
            found[place].lines += 1;
            found[place].is_same_passage |=
                passage.is_some() && passage == self.catalog.passage(other);
        }
        found
    }

    /// The saves that give a line's text to its copies which still have one of its `earlier` texts.
    /// A copy gets it in the column that the line has it in, unless a later one counts there.
    pub fn corrections(&self, id: &str, earlier: &[&str]) -> Vec<Save> {
        let corrected = |line: usize| {
            let source = &self.catalog[line].source;
            Some((line, source, self.firm_text(line)?, self.slot_work(line).column(source)?))
        };
        let Some((line, source, text, column)) = self.catalog.index_of(id).and_then(corrected)
        else {
            return Vec::new();
        };
        let own = self.slot_work(line).stages().map(|(_, text)| text);
        let earlier =
            FxHashSet::from_iter(earlier.iter().copied().chain(own).filter(|old| *old != text));
        let correct = |&copy: &usize| {
            let work = self.slot_work(copy);
            let column = work.column(source)?.max(column);
            let is_behind = earlier.contains(work.text(source)?);
            is_behind.then(|| self.save_of(copy, |mine| mine[column] = Some(text.into())))
        };
        self.catalog.copies().of(line).iter().filter_map(correct).collect()
    }

    pub(crate) fn save_of(&self, index: usize, change: impl FnOnce(&mut Work)) -> Save {
        let base = self.work_at(index).into_owned();
        let mut mine = base.clone();
        change(&mut mine);
        Save { id: self.catalog[index].id.clone(), base, mine }
    }
}

/// The translated lines among some with one source.
struct Donors<'t> {
    translation: &'t Translation,
    by_passage: FxHashMap<Passage, Tally<'t>>,
    by_speaker: FxHashMap<&'t Option<String>, Tally<'t>>,
    all: Tally<'t>,
}

/// Counts texts, and keeps the first line of the commonest.
#[derive(Default)]
struct Tally<'t> {
    counts: FxHashMap<&'t str, usize>,
    best: Option<(usize, &'t str, usize)>,
}

impl<'t> Tally<'t> {
    fn add(&mut self, text: &'t str, line: usize) {
        let count = *self.counts.entry(text).and_modify(|count| *count += 1).or_insert(1);
        if self.best.is_none_or(|(most, ..)| count > most) {
            self.best = Some((count, text, line));
        }
    }
}

impl<'t> Donors<'t> {
    fn among(translation: &'t Translation, lines: &[usize]) -> Self {
        let (by_passage, by_speaker, all) = Default::default();
        let mut donors = Self { translation, by_passage, by_speaker, all };
        for &line in lines {
            let Some(text) = translation.firm_text(line) else { continue };
            if let Some(passage) = translation.catalog.passage(line) {
                donors.by_passage.entry(passage).or_default().add(text, line);
            }
            donors
                .by_speaker
                .entry(&translation.catalog[line].speaker)
                .or_default()
                .add(text, line);
            donors.all.add(text, line);
        }
        donors
    }

    fn fill(&self, line: usize) -> Option<Save> {
        let catalog = &self.translation.catalog;
        let in_passage = catalog.passage(line).and_then(|passage| self.by_passage.get(&passage));
        let tally = in_passage.or(self.by_speaker.get(&catalog[line].speaker)).unwrap_or(&self.all);
        let (_, text, donor) = tally.best?;
        let is_firm = in_passage.is_some() && tally.counts.len() == 1;
        let is_drafted = self.translation.slot_work(line).is_machine();
        if is_drafted && !is_firm {
            return None;
        }
        Some(self.translation.save_of(line, |mine| {
            (mine.tl, mine.machine) = (Some(text.into()), None);
            mine.fuzzy = !is_firm || mine.fuzzy && !is_drafted;
            if is_firm && mine.name.is_none() {
                mine.name = self.translation.own_name(donor).map(Into::into);
            }
        }))
    }
}
