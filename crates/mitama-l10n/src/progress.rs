//! How far a translation has come.

use crate::catalog::ScriptText;
use crate::entry::EntryKind;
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
    /// Lines without text.
    pub untranslated: usize,
    /// Lines whose text needs work, and is not patched in.
    pub fuzzy: usize,
    /// Entries in the files whose source has changed or gone.
    pub stale: usize,
    /// The characters of the source, without line and page breaks.
    pub characters: usize,
    /// Those of them that are in translated lines.
    pub translated_characters: usize,
}

impl Translation {
    /// Each script's progress, in order of name.
    pub fn progress(&self) -> Vec<Progress> {
        let count = |script: &ScriptText| {
            let mut progress = Progress::default();
            for line in script.entries.clone() {
                let source = &self.catalog[line].source;
                let characters = source.chars().filter(|c| !matches!(c, '\n' | '￥')).count();
                progress.characters += characters;
                match self.slot_work(line).standing(source) {
                    Standing::Untranslated => progress.untranslated += 1,
                    Standing::Fuzzy => progress.fuzzy += 1,
                    Standing::Translated => {
                        progress.translated += 1;
                        progress.translated_characters += characters;
                    }
                }
            }
            (script.name.clone(), progress)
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
}

impl<'a> Sum<&'a Self> for Progress {
    fn sum<I: Iterator<Item = &'a Self>>(scripts: I) -> Self {
        scripts.fold(Self::default(), |sum, script| Self {
            script: None,
            translated: sum.translated + script.translated,
            untranslated: sum.untranslated + script.untranslated,
            fuzzy: sum.fuzzy + script.fuzzy,
            stale: sum.stale + script.stale,
            characters: sum.characters + script.characters,
            translated_characters: sum.translated_characters + script.translated_characters,
        })
    }
}
