//! Finds the lines that stale translations were made for, after the game's text has changed.

use crate::entry::{Entry, EntryKind};
use crate::id::Id;
use crate::problem::InTranslation;
use crate::problem::Problem;
use crate::stray::Stray;
use crate::text::similarity;
use crate::translation::Translation;
use crate::work::Work;
use mitama_diagnostic::Code;
use std::collections::{BTreeMap, HashMap, HashSet};

/// How alike two sources must be. `msgmerge` asks for as much.
const LEAST_SIMILARITY: f64 = 0.6;

/// How many new lines are tried on each side of where a stale one stood.
const REACH: usize = 16;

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

impl Translation {
    /// By id, the entries whose source has changed since they were translated.
    pub fn outdated(&self) -> HashMap<Id, Outdated> {
        let stale = self.heirs().into_iter().map(|(stray, heir)| {
            let (stray, _) = &self.strays[stray];
            (heir, stray.source(), &stray.work)
        });
        let works = self.catalog.lines().map(|line| (line, self.slot_work(line)));
        let carried = works.filter(|(_, work)| work.fuzzy && work.old_source.is_some());
        let carried = carried.map(|(line, work)| (line, work.old_source.as_deref(), work));
        let describe = |(line, source, work): (usize, Option<&str>, &Work)| {
            let outdated = Outdated { source: source.map(Into::into), text: work.text("")?.into() };
            Some((self.catalog[line].id.clone(), outdated))
        };
        stale.chain(carried).filter_map(describe).collect()
    }

    /// Moves each stale translation to the new line that is most like its old source, as fuzzy. One
    /// that has no such line is set aside, and is exported apart. Gives a warning for each.
    pub fn carry_over(&mut self) -> Vec<Problem> {
        let mut problems = Vec::new();
        if self.strays.is_empty() {
            return problems;
        }
        self.settle_names();
        self.forget_usual_names_of_strays();
        let mut heirs = self.heirs();
        for (index, (stray, spot)) in std::mem::take(&mut self.strays).into_iter().enumerate() {
            let Some(heir) = heirs.remove(&index) else {
                if !stray.is_aside && !stray.is_empty() {
                    let message =
                        "no line of the game has the original that it shows, so it is kept aside";
                    problems.push(self.place_of_row(spot).warning(Code::Stale, message));
                }
                self.strays.push((Stray { is_aside: true, ..stray }, spot));
                continue;
            };
            let entry = &self.catalog[heir];
            let is_back = stray.is_aside && is_same_line(&stray.entry, entry);
            if !is_back {
                let message = format!(
                    "its line has changed, so it is carried over to {} as fuzzy",
                    entry.position()
                );
                let problem = self.place_of_row(spot).warning(Code::CarriedOver, message);
                problems.push(
                    problem
                        .placed(InTranslation { id: Some(entry.id.clone()), ..problem.at.clone() }),
                );
            }
            let work = self.inherit(stray, heir, is_back);
            self.put(heir, work);
            self.slots[heir].origin = Some(spot);
        }
        problems
    }

    /// A row that shows its speaker's usual name says nothing about its own line.
    pub(crate) fn forget_usual_names_of_strays(&mut self) {
        let mut speakers = HashMap::<String, Vec<&str>>::new();
        for (index, speaker) in self.catalog.names().iter().enumerate() {
            let name = self.names().get(index).map(|name| &name.text);
            for name in name.into_iter().chain([&speaker.source]) {
                speakers.entry(name.clone()).or_default().push(&speaker.source);
            }
        }
        for (stray, _) in &mut self.strays {
            let owners = stray.name.as_ref().and_then(|name| speakers.get(name));
            if owners.into_iter().flatten().any(|owner| stray.was_spoken_by(owner) != Some(false)) {
                stray.name = None;
            }
        }
    }

    /// A stray's work as its heir has it. A name goes along only if the speaker is the same.
    fn inherit(&mut self, stray: Stray, heir: usize, is_back: bool) -> Work {
        let entry = &self.catalog[heir];
        let has_its_speaker =
            entry.speaker.as_deref().and_then(|speaker| stray.was_spoken_by(speaker));
        let speaker = self.catalog.speaker_of(heir).filter(|_| has_its_speaker == Some(true));
        let old_source = stray.source().map(String::from);
        let Stray { mut work, name: shown, .. } = stray;
        work.old_source = work.old_source.or(old_source).filter(|old| *old != entry.source);
        match (speaker, shown) {
            (None, shown) => {
                let name = work.name.take().or(shown);
                name.inspect(|name| work.note(&format!("name of its earlier speaker: {name}")));
            }
            // The speaker's name may have been typed on this line alone.
            (Some(speaker), Some(shown)) if self.slot_work(speaker).stages().next().is_none() => {
                self.put(speaker, Work { tl: Some(shown), ..self.slot_work(speaker).clone() });
            }
            (Some(speaker), shown) => {
                let is_own = |name: &String| self.slot_work(speaker).tl.as_ref() != Some(name);
                work.name = work.name.or(shown.filter(is_own));
            }
        }
        if !is_back && (work.stages().next().is_some() || work.name.is_some()) {
            work.doubt();
        }
        work
    }

    /// For each stray that has one, the entry that took its line's place.
    fn heirs(&self) -> HashMap<usize, usize> {
        let mut pairs = Pairs::default();
        let strays = Vec::from_iter(self.strays.iter().map(|(stray, _)| stray).enumerate());
        let (names, lines): (Vec<_>, Vec<_>) =
            strays.into_iter().partition(|(_, stray)| stray.entry.kind == EntryKind::Name);
        for (index, stray) in names.into_iter().filter(|(_, stray)| !stray.is_empty()) {
            let speaker = self.catalog.index_of(&stray.entry.id);
            speaker
                .filter(|&speaker| self.work_at(speaker).is_empty())
                .inspect(|&speaker| pairs.add(index, speaker));
        }
        if lines.iter().all(|(_, stray)| stray.is_empty()) {
            return pairs.heirs;
        }
        // A line that has come back may have an empty row already.
        for &(index, stray) in lines.iter().filter(|(_, stray)| stray.is_aside && !stray.is_empty())
        {
            let line = self.catalog.index_of(&stray.entry.id);
            let is_free = |&line: &usize| {
                is_same_line(&stray.entry, &self.catalog[line]) && self.work_at(line).is_empty()
            };
            line.filter(is_free).inspect(|&line| pairs.add(index, line));
        }
        let new =
            Vec::from_iter(self.catalog.lines().filter(|&line| self.slots[line].work.is_none()));
        let candidates = self.candidates(&lines, &new);
        let (equal, similar) =
            candidates.split_at(candidates.partition_point(|one| one.similarity == 1.0));
        equal.iter().for_each(|one| pairs.add(one.stray, one.line));

        // A line may have moved far, or to another script.
        let mut by_text = HashMap::<&str, Vec<usize>>::new();
        for &line in new.iter().rev().filter(|line| !pairs.taken.contains(line)) {
            by_text.entry(&self.catalog[line].source).or_default().push(line);
        }
        for &(index, stray) in &lines {
            if !stray.is_empty()
                && !pairs.heirs.contains_key(&index)
                && let Some(line) = stray.source().and_then(|text| by_text.get_mut(text)?.pop())
            {
                pairs.add(index, line);
            }
        }
        similar.iter().for_each(|one| pairs.add(one.stray, one.line));
        pairs.heirs
    }

    /// The new lines near where each stray stood that are like its source, the best first.
    fn candidates(&self, strays: &[(usize, &Stray)], new: &[usize]) -> Vec<Candidate> {
        let mut runs = BTreeMap::<_, Vec<_>>::new();
        for &(index, stray) in strays {
            runs.entry((stray.is_aside, &stray.entry.script, stray.after))
                .or_default()
                .push((index, stray));
        }
        let mut candidates = Vec::new();
        for ((is_aside, script, after), run) in runs {
            let range = self.catalog.range_of(script);
            let own = &new[new.partition_point(|&line| line < range.start)
                ..new.partition_point(|&line| line < range.end)];
            let next = after.map_or(range.start, |after| after + 1);
            let first = own.partition_point(|&line| line < next);
            let gap = own[first..].iter().zip(next..).take_while(|(a, b)| **a == *b).count();
            for (offset, &(index, stray)) in
                run.iter().enumerate().filter(|(_, (_, stray))| !stray.is_empty())
            {
                let candidate = |line: usize, similarity| Candidate {
                    similarity,
                    distance: line.abs_diff(next + offset),
                    stray: index,
                    line,
                };
                let Some(source) = stray.source() else {
                    // Without its source, only its neighbours tell where a translation belongs.
                    let fills_the_gap = gap == run.len() && !is_aside;
                    candidates
                        .extend(fills_the_gap.then(|| candidate(next + offset, LEAST_SIMILARITY)));
                    continue;
                };
                let centre = (first + offset).min(own.len());
                let near = own[centre.saturating_sub(REACH)..own.len().min(centre + REACH)].iter();
                let near = near
                    .map(|&line| candidate(line, similarity(source, &self.catalog[line].source)));
                candidates.extend(near.filter(|one| one.similarity >= LEAST_SIMILARITY));
            }
        }
        candidates.sort_by(|a, b| {
            b.similarity
                .total_cmp(&a.similarity)
                .then((a.distance, a.stray).cmp(&(b.distance, b.stray)))
        });
        candidates
    }
}

/// Whether a line that was set aside can be no other than this one.
fn is_same_line(old: &Entry, new: &Entry) -> bool {
    let is_alone = |entry: &Entry| entry.stamp.is_none_or(|stamp| stamp.equals == 1);
    old.id == new.id && (old.stamp == new.stamp || is_alone(old) && is_alone(new))
}

struct Candidate {
    similarity: f64,
    distance: usize,
    stray: usize,
    line: usize,
}

#[derive(Default)]
struct Pairs {
    heirs: HashMap<usize, usize>,
    taken: HashSet<usize>,
}

impl Pairs {
    fn add(&mut self, stray: usize, entry: usize) {
        if !self.heirs.contains_key(&stray) && self.taken.insert(entry) {
            self.heirs.insert(stray, entry);
        }
    }
}
