//! Finds the lines that stale translations were made for, after the game's text has changed.

use crate::record::Written;
use crate::translation::{Slot, Stale};
use crate::work::Work;
use crate::{Problem, Translation};
use std::collections::{BTreeMap, HashMap, HashSet};

/// How alike two sources must be. `msgmerge` asks for as much.
const LEAST_SIMILARITY: f64 = 0.6;

/// How many new lines are tried on each side of where a stale one stood.
const REACH: usize = 16;

/// Comparing takes the product of the lengths, so only the start of a long text is compared.
const COMPARED_CHARACTERS: usize = 200;

/// A translation that was made for an earlier wording of a line.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Outdated {
    /// That wording, if the file had it.
    pub source: Option<String>,
    /// The translation.
    pub text: String,
}

impl Translation<'_> {
    /// By id, the entries whose source has changed since they were translated.
    pub fn outdated(&self) -> HashMap<String, Outdated> {
        let stale = self.heirs().into_iter().map(|(stale, heir)| {
            let Stale { source, work, .. } = &self.stale[stale];
            (heir, source, work)
        });
        let works = self.slots.iter().map(|slot| &slot.work).enumerate();
        let carried = works.filter(|(_, work)| work.is_fuzzy && work.old_source.is_some());
        let carried = carried.map(|(entry, work)| (entry, &work.old_source, work));
        let describe = |(entry, source, work): (usize, &Option<String>, &Work)| {
            let outdated = Outdated { source: source.clone(), text: work.text()?.into() };
            Some((self.catalog.entries[entry].id.clone(), outdated))
        };
        stale.chain(carried).filter_map(describe).collect()
    }

    /// Moves each stale translation to the new line that is most like its old source, as fuzzy. One
    /// that has no such line is set aside, and is exported apart. Gives a warning for each.
    pub fn carry_over(&mut self) -> Vec<Problem> {
        let mut heirs = self.heirs();
        let mut problems = Vec::new();
        for (index, mut stale) in std::mem::take(&mut self.stale).into_iter().enumerate() {
            let Some(heir) = heirs.remove(&index) else {
                if !stale.is_aside && !stale.work.is_empty() {
                    let message = "its line is gone from the game, so it is kept aside";
                    problems.push(stale.place.warning("stale", message));
                }
                stale.is_aside = true;
                self.stale.push(stale);
                continue;
            };
            let Stale { mut work, source, name, place, id, is_aside, .. } = stale;
            let entry = &self.catalog.entries[heir];
            let is_back = is_aside && id.as_ref() == Some(&entry.id);
            if !is_back {
                let message = format!(
                    "its line has changed, so it is carried over to {} as fuzzy",
                    entry.position()
                );
                problems.push(place.warning("carried-over", message));
                work.is_fuzzy = work.text().is_some();
            }
            work.old_source = work.old_source.or(source).filter(|old| *old != entry.text);
            // The name may be on no other line. The line may also have a new speaker.
            if let Some((speaker, name)) = entry.speaker.as_ref().zip(name)
                && !self.catalog.entries.iter().any(|other| other.speaker.as_ref() == Some(&name))
                && self.speakers.0.values().all(|usual| usual.text != name)
            {
                match self.speakers.0.get(speaker) {
                    Some(_) => work.note(&format!("other name: {name}")),
                    None => {
                        let name = Written { text: name, place: place.clone() };
                        self.speakers.0.insert(speaker.clone(), name);
                    }
                }
            }
            self.slots[heir] = Slot { work, place: Some(place), ..Slot::default() };
        }
        problems
    }

    /// For each stale translation that has one, the entry that took its line's place.
    fn heirs(&self) -> HashMap<usize, usize> {
        let mut pairs = Pairs::default();
        if self.stale.iter().all(|stale| stale.work.is_empty()) {
            return pairs.heirs;
        }
        let entries = &self.catalog.entries;
        let is_new = |&entry: &usize| self.slots[entry].place.is_none();
        let new = Vec::from_iter((0..entries.len()).filter(is_new));

        let mut runs = BTreeMap::<_, Vec<usize>>::new();
        for (index, stale) in self.stale.iter().enumerate() {
            runs.entry((stale.is_aside, &stale.script, stale.after)).or_default().push(index);
        }
        let mut candidates = Vec::new();
        for ((_, script, after), run) in runs {
            let Some(range) = self.catalog.range_of(script) else { continue };
            let own = &new[new.partition_point(|&entry| entry < range.start)
                ..new.partition_point(|&entry| entry < range.end)];
            let next = after.map_or(range.start, |after| after + 1);
            let first = own.partition_point(|&entry| entry < next);
            let gap = own[first..].iter().zip(next..).take_while(|(a, b)| **a == *b).count();
            for (offset, &index) in run.iter().enumerate() {
                let centre = (first + offset).min(own.len());
                let near = &own[centre.saturating_sub(REACH)..own.len().min(centre + REACH)];
                match &self.stale[index] {
                    stale if stale.work.is_empty() => {}
                    Stale { source: Some(source), .. } => candidates.extend(
                        near.iter()
                            .map(|&entry| {
                                let distance = entry.abs_diff(next + offset);
                                (similarity(source, &entries[entry].text), distance, index, entry)
                            })
                            .filter(|candidate| candidate.0 >= LEAST_SIMILARITY),
                    ),
                    // Without its source, only its neighbours tell where a translation belongs.
                    stale if gap == run.len() && !stale.is_aside => {
                        candidates.push((LEAST_SIMILARITY, 0, index, next + offset));
                    }
                    _ => {}
                }
            }
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
        let (equal, similar) = candidates.split_at(candidates.partition_point(|c| c.0 == 1.0));
        equal.iter().for_each(|&(.., stale, entry)| pairs.add(stale, entry));

        // A line may have moved far, or to another script.
        let mut by_text = HashMap::<&str, Vec<usize>>::new();
        for &entry in new.iter().rev().filter(|entry| !pairs.taken.contains(entry)) {
            by_text.entry(&entries[entry].text).or_default().push(entry);
        }
        for (index, stale) in self.stale.iter().enumerate() {
            if !stale.work.is_empty()
                && !pairs.heirs.contains_key(&index)
                && let Some(entry) =
                    stale.source.as_deref().and_then(|text| by_text.get_mut(text)?.pop())
            {
                pairs.add(index, entry);
            }
        }
        similar.iter().for_each(|&(.., stale, entry)| pairs.add(stale, entry));
        pairs.heirs
    }
}

#[derive(Default)]
struct Pairs {
    heirs: HashMap<usize, usize>,
    taken: HashSet<usize>,
}

impl Pairs {
    fn add(&mut self, stale: usize, entry: usize) {
        if !self.heirs.contains_key(&stale) && self.taken.insert(entry) {
            self.heirs.insert(stale, entry);
        }
    }
}

/// Twice the characters in common, in order, over the sum of the lengths.
fn similarity(old: &str, new: &str) -> f64 {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.chars().take(COMPARED_CHARACTERS)));
    let common = old.len().max(new.len()) - strsim::generic_levenshtein(&old, &new);
    2.0 * common as f64 / (old.len() + new.len()) as f64
}
