//! What is left to do in a translation, and what is wrong with it.

use super::EndingProgress;
use crate::Code;
use crate::Error;
use crate::build::Plan;
use crate::story::address_of;
use crate::workspace::{Pictures, Workspace};
use mitama_l10n::{Entry, EntryKind, Id, Problem, Progress, Share, Standing, TextBox, Unique};
use mitama_routes::Verdict;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// What [`Project::status`](crate::Project::status) found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// The sum of the scripts.
    pub total: Progress,
    /// In story order.
    pub scripts: Vec<Progress>,
    /// What is left if each source is translated only once.
    pub unique: Unique,
    /// The pictures that have text to translate.
    pub pictures: Pictures,
    /// Whose work the finished lines are, as far as the history tells.
    pub people: Vec<Share>,
    /// [Each ending's progress](crate::Project::progress_by_ending), for a caller to fill in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub endings: Vec<EndingProgress>,
    /// What a patch would report, then the lints, the glossary's findings and the unknown words, then
    /// the untranslated lines that nobody can reach.
    pub findings: Vec<Problem>,
    /// The size that text is held to.
    pub text_box: TextBox,
    /// What `auto` chose, and what becomes of machine drafts.
    pub notes: Vec<String>,
}

/// What a job has written, for programs to read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Written {
    /// There are none if a finding is an error.
    pub files: Vec<String>,
    /// As in a [`Status`].
    pub findings: Vec<Problem>,
}

impl Written {
    /// Puts the two together.
    pub fn new(files: impl IntoIterator<Item = PathBuf>, findings: Vec<Problem>) -> Self {
        Self { files: files.into_iter().map(|path| path.display().to_string()).collect(), findings }
    }
}

impl Workspace {
    pub fn status(&self) -> Result<Status, Error> {
        let translation = self.translation();
        let (scripts, styled) = rayon::join(|| self.progress(), || self.exact_style());
        let lint = |progress: &Progress| {
            let script = progress.script.as_deref().unwrap_or_default();
            self.shipped().lint_script(script, &styled.style, styled.measured)
        };
        let mut findings = Plan::new(&self.game, self, &styled).1;
        findings.extend(scripts.par_iter().flat_map_iter(lint).collect::<Vec<_>>());
        findings.extend(self.shipped().lint_options());
        findings.extend_from_slice(self.glossary().problems());
        let (terms, words) =
            rayon::join(|| self.terms().findings(translation), || self.spelling_findings());
        findings.extend(terms.into_iter().chain(words).chain(self.unreachable_work()?));
        let (pictures, unknown_pictures) = self.pictures()?;
        findings.extend(unknown_pictures);
        let mut seen = HashSet::new();
        findings.retain(|problem| seen.insert((problem.place.clone(), problem.message.clone())));

        let text_box = styled.measured.under(&styled.style);
        let (unique, people) = rayon::join(|| translation.unique(), || self.shares());
        let (total, endings): (Progress, _) = (scripts.iter().sum(), Vec::new());
        let notes = styled.notes.into_iter().chain(self.drafts_note(&total)).collect();
        Ok(Status { total, scripts, unique, pictures, people, endings, findings, text_box, notes })
    }

    /// Whether the machine's drafts go into the game, if there are any.
    pub fn drafts_note(&self, total: &Progress) -> Option<String> {
        let fate = match self.settings().drafts {
            Some(true) => "they are patched in, since `drafts` is on",
            _ => "they are patched in only with the setting `drafts`",
        };
        (total.machine > 0).then(|| {
            format!(
                "lines that are machine drafts, which nobody has reviewed: {}; {fate}",
                total.machine
            )
        })
    }

    pub fn shares(&self) -> Vec<Share> {
        self.history().shares(self.translation(), self.overtaken())
    }

    /// A warning about an entry, at its place in the game.
    pub fn finding_at(&self, id: &Id, code: Code, message: String) -> Problem {
        let place = self.game.catalog().entry(id).map(Entry::position).unwrap_or_default();
        let mut finding = Problem::warning(code, place, message);
        finding.id = Some(id.clone());
        if let Some(file) = self.translation().file_of(id) {
            finding.file = file.into();
        }
        finding
    }

    pub fn progress(&self) -> Vec<Progress> {
        let ranks: HashMap<_, _> = self.game.story().scripts.iter().zip(0..).collect();
        let mut scripts = self.translation().progress(self.overtaken());
        scripts.sort_by_key(|progress| {
            progress.script.as_ref().and_then(|name| ranks.get(name)).unwrap_or(&usize::MAX)
        });
        scripts
    }

    fn unreachable_work(&self) -> Result<Vec<Problem>, Error> {
        let translation = self.translation();
        let entries = translation.catalog().entries().par_iter();
        let left = Vec::from_par_iter(entries.filter(|entry| {
            entry.kind != EntryKind::Battle && self.standing(entry) != Standing::Translated
        }));
        if left.is_empty() {
            return Ok(Vec::new());
        }
        self.game.with_analysis(|analysis| {
            let finding = |entry: &Entry| {
                let address = address_of(self.game.program(), entry)?;
                (analysis.verdict(address) == Verdict::Unreachable).then(|| {
                    let message = "no player can reach this line, so it can stay untranslated";
                    self.finding_at(&entry.id, Code::Unreachable, message.into())
                })
            };
            left.into_iter().filter_map(finding).collect()
        })
    }
}
