//! What is left to do in a translation, and what is wrong with it.

use crate::{Error, Project, Severity};
use mitama_l10n::{EntryKind, Problem, TextBox};
use mitama_routes::Verdict;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::HashSet;

/// What [`Project::status`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The sum of the scripts.
    pub total: Tally,
    /// In story order.
    pub scripts: Vec<Tally>,
    /// What a patch would report, then the lints, then the untranslated lines that nobody can reach.
    #[serde(serialize_with = "as_findings")]
    pub findings: Vec<Problem>,
    /// The size that text is held to.
    pub text_box: TextBox,
    /// What `auto` chose.
    pub notes: Vec<String>,
}

/// How far a script has come. Each of its entries is translated, untranslated or fuzzy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Tally {
    /// The script, scene or battle file. The total has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// Entries with new text.
    pub translated: usize,
    /// Entries without.
    pub untranslated: usize,
    /// Entries whose text needs work, and is not patched in.
    pub fuzzy: usize,
    /// Entries in the files whose source has changed or gone.
    pub stale: usize,
    /// The characters of the source, without line and page breaks.
    pub characters: usize,
    /// Those of them that are in translated entries.
    pub translated_characters: usize,
}

impl Project {
    /// Counts the progress, and finds all that a patch would find, and more. Nothing is written.
    ///
    /// # Errors
    /// If the assets' folder cannot be read.
    pub fn status(&self) -> Result<Status, Error> {
        let translation = self.translation();
        let (scripts, styled) = rayon::join(|| self.progress(), || self.make_style());
        let lint = |tally: &Tally| {
            let script = tally.script.as_deref().unwrap_or_default();
            translation.lint_script(script, &styled.style, styled.measured)
        };
        let mut findings = self.plan(&styled)?.1;
        findings.extend(scripts.par_iter().flat_map_iter(lint).collect::<Vec<_>>());
        findings.extend(translation.lint_options());
        findings.extend(self.unreachable_work()?);
        let mut seen = HashSet::new();
        findings.retain(|problem| seen.insert((problem.place.clone(), problem.message.clone())));

        let sum = |count: fn(&Tally) -> usize| scripts.iter().map(count).sum();
        let total = Tally {
            script: None,
            translated: sum(|tally| tally.translated),
            untranslated: sum(|tally| tally.untranslated),
            fuzzy: sum(|tally| tally.fuzzy),
            stale: sum(|tally| tally.stale),
            characters: sum(|tally| tally.characters),
            translated_characters: sum(|tally| tally.translated_characters),
        };
        let text_box = styled.measured.under(&styled.style);
        Ok(Status { total, scripts, findings, text_box, notes: styled.notes })
    }

    /// How far each script has come, in story order.
    pub fn progress(&self) -> Vec<Tally> {
        let translation = self.translation();
        let mut progress = translation.progress();
        let in_story =
            self.story_order().iter().filter_map(|script| progress.remove_entry(script.as_str()));
        let in_story = Vec::from_iter(in_story);
        let tally = |(script, progress): (&str, mitama_l10n::Progress)| {
            let mut tally =
                Tally { script: Some(script.into()), stale: progress.stale, ..Tally::default() };
            for entry in translation.catalog().entries_of(script) {
                let characters = entry.text.chars().filter(|c| !matches!(c, '\n' | '￥')).count();
                tally.characters += characters;
                if translation.is_done(&entry.id) {
                    tally.translated += 1;
                    tally.translated_characters += characters;
                } else if translation
                    .draft(&entry.id)
                    .is_some_and(|draft| draft.fuzzy && draft.text.is_some())
                {
                    tally.fuzzy += 1;
                } else {
                    tally.untranslated += 1;
                }
            }
            tally
        };
        Vec::from_iter(in_story.into_iter().chain(progress)).into_par_iter().map(tally).collect()
    }

    fn unreachable_work(&self) -> Result<Vec<Problem>, Error> {
        let translation = self.translation();
        let entries = translation.catalog().entries().par_iter();
        let left =
            Vec::from_par_iter(entries.filter(|entry| {
                entry.kind != EntryKind::Battle && !translation.is_done(&entry.id)
            }));
        if left.is_empty() {
            return Ok(Vec::new());
        }
        self.with_analysis(|analysis| {
            let finding = |entry: &mitama_l10n::Entry| {
                let address = self.address_of(entry)?;
                (analysis.verdict(address) == Verdict::Unreachable).then(|| {
                    let place = format!("{}:{}", entry.script, entry.line);
                    let message = "no player can reach this line, so it can stay untranslated";
                    let mut finding = Problem::warning("unreachable", place, message);
                    finding.id = Some(entry.id.clone());
                    finding.file = translation.file_of(&entry.id).map(Into::into);
                    finding
                })
            };
            left.into_iter().filter_map(finding).collect()
        })
    }
}

fn as_findings<S: serde::Serializer>(problems: &[Problem], out: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Finding<'a> {
        code: &'a str,
        severity: Severity,
        id: Option<&'a str>,
        file: &'a str,
        place: &'a str,
        message: &'a str,
    }
    out.collect_seq(problems.iter().map(|problem| Finding {
        code: problem.code,
        severity: if problem.is_error { Severity::Error } else { Severity::Warning },
        id: problem.id.as_deref(),
        file: problem.file.as_deref().unwrap_or(&problem.place),
        place: &problem.place,
        message: &problem.message,
    }))
}
