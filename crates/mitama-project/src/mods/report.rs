//! What a mod has broken, and what it has cut off.

use crate::edition::Edition;
use crate::game::Game;
use crate::guide::count;
use crate::story::address_of;
use crate::{Code, Error, Finding, Problem, Report, Verdict};
use mitama_l10n::{Entry, EntryKind, pair_lines};
use mitama_vm::SourceKind;
use serde::Serialize;
use std::collections::{HashMap, HashSet};

const REMOVED: &str = "the mod removes it";

/// What [checking a mod](crate::Project::check_mod) found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ModReport {
    /// About the game with the mod in it. It has only the findings that the original lacks.
    #[serde(flatten)]
    pub report: Report,
    /// In order of script and line.
    pub lost: Vec<Lost>,
}

/// An ending or a message of the original that a player could reach, and now cannot.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Lost {
    /// The script or scene.
    pub script: String,
    /// The line in the original.
    pub line: u32,
    /// `ending` or `message`.
    pub kind: &'static str,
    /// The message's text.
    pub text: Option<String>,
    /// The line in the mod, if it is still there.
    pub line_now: Option<u32>,
    /// The reason, as a sentence.
    pub because: String,
}

impl ModReport {
    /// The findings, placed as a translation's problems are.
    pub(crate) fn problems(&self) -> impl Iterator<Item = Problem> {
        let placed =
            |finding: &Finding| finding.placed(format!("{}:{}", finding.script, finding.line));
        self.report.findings.iter().map(placed)
    }

    /// What a build should say. A broken mod may be tried in the game, so none of it is an error.
    pub(crate) fn warnings(&self) -> Vec<Problem> {
        let endings = self.lost.iter().filter(|one| one.kind == "ending").count();
        let lost = self.lost.first().map(|Lost { script, line, .. }| {
            let message = format!(
                "with this mod, nobody can reach these of the original: {} and {}",
                count(endings, "ending"),
                count(self.lost.len() - endings, "message")
            );
            Problem::warning(Code::Unreachable, format!("{script}:{line}"), message)
        });
        let warning = |problem: Problem| {
            let effect = if problem.is_error() { " (this stops a release)" } else { "" };
            Problem::warning(problem.code, problem.at, problem.message + effect)
        };
        lost.into_iter().chain(self.problems().map(warning)).collect()
    }
}

impl Edition<'_> {
    pub fn check(self) -> Result<Report, Error> {
        self.game.check(self.assets()?)
    }

    pub fn check_mod(self) -> Result<ModReport, Error> {
        let (game, original) = (&**self.game, &**self.game.original.as_ref().unwrap_or(self.game));
        let (mut report, before) = (self.check()?, original.report()?);
        let lost = game.lost(&report.findings)?;
        keep_new(&mut report.findings, &before.findings, game);
        report.findings.extend(game.strays(original, self.assets()?));
        report.findings.extend(game.slips(original));
        Ok(ModReport { report, lost })
    }
}

fn is_about_coverage(finding: &Finding) -> bool {
    matches!(finding.code, Code::Unreachable | Code::Undecided)
}

/// A run of lines that nobody reaches is old if all its lines were such.
fn keep_new(findings: &mut Vec<Finding>, before: &[Finding], game: &Game) {
    fn spots(finding: &Finding) -> impl Iterator<Item = (&str, u32, Option<(Code, &str)>)> {
        let cause = finding.message.split("; did you mean").next().unwrap_or_default();
        let what = (!is_about_coverage(finding)).then_some((finding.code, cause));
        let last = finding.end_line.filter(|_| what.is_none()).unwrap_or(finding.line);
        (finding.line..=last).map(move |line| (&*finding.script, line, what))
    }
    let followed =
        |(script, line, what)| Some((script, game.differences().follow(script, line)?, what));
    let old = HashSet::<_>::from_iter(before.iter().flat_map(spots).filter_map(followed));
    let is_new = Vec::from_iter(
        findings.iter().map(|finding| !spots(finding).all(|spot| old.contains(&spot))),
    );
    let kept = (0..findings.len()).filter(|&index| is_new[index]);
    let places = HashMap::<usize, usize>::from_iter(kept.zip(0..));
    let mut is_new = is_new.into_iter();
    findings.retain(|_| is_new.next() == Some(true));
    for finding in findings {
        finding.follows_from = finding.follows_from.and_then(|head| places.get(&head).copied());
    }
}

impl Game {
    /// `findings` are all of this game's, and have the reasons.
    pub(crate) fn lost(&self, findings: &[Finding]) -> Result<Vec<Lost>, Error> {
        let Some(original) = &self.original else { return Ok(Vec::new()) };
        let mut runs = HashMap::<&str, Vec<&Finding>>::new();
        for finding in findings.iter().filter(|finding| finding.code == Code::Unreachable) {
            runs.entry(&finding.script).or_default().push(finding);
        }
        let reason = |script: &str, line: u32| {
            let runs = runs.get(script)?;
            let run = runs[..runs.partition_point(|run| run.line <= line)].last()?;
            run.because.clone().filter(|_| line <= run.end_line.unwrap_or(run.line))
        };
        let mut lost = self.lost_messages(original)?;
        lost.extend(self.lost_endings(original)?);
        for one in &mut lost {
            if let Some(because) = one.line_now.and_then(|line| reason(&one.script, line)) {
                one.because = because;
            }
        }
        lost.sort_by(|a, b| (&a.script, a.line).cmp(&(&b.script, b.line)));
        Ok(lost)
    }

    fn lost_messages(&self, original: &Self) -> Result<Vec<Lost>, Error> {
        let candidates = self.with_analysis(|analysis| {
            let is_cut_off = |entry: &Entry| {
                address_of(self.program(), entry)
                    .is_some_and(|address| analysis.verdict(address) == Verdict::Unreachable)
            };
            let (mut candidates, mut moved) = (Vec::new(), HashSet::new());
            for script in self
                .program()
                .scripts()
                .iter()
                .filter(|script| self.differences().has(&script.name))
            {
                let old =
                    HashSet::<_>::from_iter(original.messages(&script.name).into_iter().map(words));
                let reached =
                    self.messages(&script.name).into_iter().filter(|entry| !is_cut_off(entry));
                moved.extend(reached.map(words).filter(|words| !old.contains(words)));
            }
            for script in original.program().scripts() {
                let (old, new) = (original.messages(&script.name), self.messages(&script.name));
                let heirs = if self.differences().has(&script.name) {
                    heirs(&old, &new)
                } else {
                    (0..old.len()).map(|at| new.get(at).copied()).collect()
                };
                let is_lost = |&(old, heir): &(&Entry, Option<&Entry>)| {
                    heir.map_or_else(|| !moved.contains(&words(old)), is_cut_off)
                };
                candidates.extend(old.into_iter().zip(heirs).filter(is_lost));
            }
            candidates
        })?;
        original.with_analysis(|analysis| {
            let lost = |(old, heir): (&Entry, Option<&Entry>)| {
                let was_reached =
                    analysis.verdict(address_of(original.program(), old)?) == Verdict::Reached;
                was_reached.then(|| Lost {
                    script: old.script.clone(),
                    line: old.line,
                    kind: "message",
                    text: Some(old.source.clone()),
                    line_now: heir.map(|heir| heir.line),
                    because: heir.map_or(REMOVED, |_| "no decisions lead here").into(),
                })
            };
            candidates.into_iter().filter_map(lost).collect()
        })
    }

    pub(super) fn messages(&self, script: &str) -> Vec<&Entry> {
        self.catalog()
            .entries_of(script)
            .iter()
            .filter(|entry| entry.kind == EntryKind::Message)
            .collect()
    }

    fn lost_endings(&self, original: &Self) -> Result<Vec<Lost>, Error> {
        let before = original.with_analysis(|analysis| analysis.endings())?;
        self.with_analysis(|analysis| {
            let endings = analysis.endings();
            let lost = |old: usize| {
                let (place, heir) =
                    (original.program().place(old), self.counterpart(original, old));
                let because = match heir.map(|heir| (heir, analysis.verdict(heir))) {
                    None => REMOVED.into(),
                    Some((heir, Verdict::Unreachable)) => analysis.because(heir)?,
                    Some((heir, Verdict::Reached)) if !endings.contains(&heir) => {
                        "play now goes on from here".into()
                    }
                    Some(_) => return None,
                };
                let line_now = heir.map(|heir| self.program().place(heir).line);
                Some(Lost {
                    script: place.script.into(),
                    line: place.line,
                    kind: "ending",
                    text: None,
                    line_now,
                    because,
                })
            };
            before.into_iter().filter_map(lost).collect()
        })
    }

    /// The op that one of the original has become. The end of a script stays its end.
    fn counterpart(&self, original: &Self, address: usize) -> Option<usize> {
        let (old, new) = (original.program(), self.program());
        let source = old.sources()[address];
        let script = &old.scripts()[source.script];
        let ops = new.scripts()[new.script(&script.name)?].ops.clone();
        if source.kind == SourceKind::Implicit && address + 1 == script.ops.end {
            return Some(ops.end - 1);
        }
        let line = self.differences().follow(&script.name, source.line)?;
        let earlier = old.sources()[script.ops.start..address]
            .iter()
            .rev()
            .take_while(|other| other.line == source.line);
        let first =
            ops.start + new.sources()[ops.clone()].partition_point(|other| other.line < line);
        Some(first + earlier.count()).filter(|heir| ops.contains(heir))
    }
}

fn words(entry: &Entry) -> (&Option<String>, &str) {
    (&entry.speaker, &entry.source)
}

/// The message that each old one has become. A new one that stands just where it stood is a rewording.
fn heirs<'e>(old: &[&Entry], new: &[&'e Entry]) -> Vec<Option<&'e Entry>> {
    let [old_words, new_words] =
        [old, new].map(|entries| Vec::from_iter(entries.iter().map(|entry| words(entry))));
    let places = pair_lines(&old_words, &new_words);
    let mut taken = HashSet::<usize>::from_iter(places.iter().flatten().copied());
    let mut next = 0;
    let heir = |place: Option<usize>| {
        let place = place.or_else(|| (next < new.len() && taken.insert(next)).then_some(next))?;
        next = place + 1;
        Some(new[place])
    };
    places.into_iter().map(heir).collect()
}
