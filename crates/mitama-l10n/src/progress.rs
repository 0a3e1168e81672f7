//! How far a translation has come.

use crate::catalog::ScriptText;
use crate::entry::EntryKind;
use crate::history::Overtaken;
use crate::id::Id;
use crate::translation::Translation;
use crate::work::Standing;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::iter::Sum;

/// How far a script has come. Each of its lines is translated, untranslated or fuzzy.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Progress {
    /// The script, scene or battle file. A sum has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// Lines that are done.
    pub translated: usize,
    /// Those of them whose TLC holds a text or an approval, and whose TL has not changed since.
    pub checked: usize,
    /// The same for Edit and the columns before it.
    pub edited: usize,
    /// Lines without text.
    pub untranslated: usize,
    /// Lines whose text needs work, and is not patched in.
    pub fuzzy: usize,
    /// Those of them that are a machine's drafts.
    pub machine: usize,
    /// Entries in the files whose source has changed or gone.
    pub stale: usize,
    /// The characters of the source, without line and page breaks.
    pub characters: usize,
    /// Those of them that are in translated lines.
    pub translated_characters: usize,
}

impl Translation {
    /// Each script's progress, in order of name. A [`History`](crate::History) tells which reviews
    /// are `overtaken`.
    pub fn progress(&self, overtaken: &Overtaken) -> Vec<Progress> {
        let count = |script: &ScriptText| {
            (script.name.clone(), self.count(script.entries.clone(), overtaken))
        };
        let mut all: BTreeMap<_, _> = self.catalog.scripts().par_iter().map(count).collect();
        for (stray, _) in &self.strays {
            if !stray.is_aside && stray.entry.kind != EntryKind::Name {
                all.entry(stray.entry.script.clone()).or_default().stale += 1;
            }
        }
        all.into_iter()
            .map(|(name, progress)| Progress { script: Some(name), ..progress })
            .collect()
    }

    /// The progress of the lines with these ids.
    pub fn progress_of<'a>(
        &self,
        ids: impl Iterator<Item = &'a Id>,
        overtaken: &Overtaken,
    ) -> Progress {
        self.count(ids.filter_map(|id| self.catalog.index_of(id)), overtaken)
    }

    fn count(&self, lines: impl Iterator<Item = usize>, overtaken: &Overtaken) -> Progress {
        let mut progress = Progress::default();
        for line in lines {
            let (entry, work) = (&self.catalog[line], self.slot_work(line));
            let characters = characters(&entry.source);
            progress.characters += characters;
            match work.standing(&entry.source) {
                Standing::Untranslated => progress.untranslated += 1,
                Standing::Fuzzy => {
                    progress.fuzzy += 1;
                    progress.machine += usize::from(work.is_machine());
                }
                Standing::Translated => {
                    let reviewed = overtaken.reviewed(entry, work);
                    progress.translated += 1;
                    progress.checked += usize::from(reviewed.checked);
                    progress.edited += usize::from(reviewed.edited);
                    progress.translated_characters += characters;
                }
            }
        }
        progress
    }
}

pub(crate) fn characters(source: &str) -> usize {
    source.chars().filter(|c| !matches!(c, '\n' | '￥')).count()
}

impl<'a> Sum<&'a Self> for Progress {
    fn sum<I: Iterator<Item = &'a Self>>(scripts: I) -> Self {
        scripts.fold(Self::default(), |sum, script| Self {
            script: None,
            translated: sum.translated + script.translated,
            checked: sum.checked + script.checked,
            edited: sum.edited + script.edited,
            untranslated: sum.untranslated + script.untranslated,
            fuzzy: sum.fuzzy + script.fuzzy,
            machine: sum.machine + script.machine,
            stale: sum.stale + script.stale,
            characters: sum.characters + script.characters,
            translated_characters: sum.translated_characters + script.translated_characters,
        })
    }
}
