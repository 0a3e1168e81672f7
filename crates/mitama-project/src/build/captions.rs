//! What a release tells the reader, beyond the patched files.

use crate::workspace::Workspace;
use mitama_l10n::{Entry, EntryKind};
use mitama_patch::{Caption, Captions};
use rayon::prelude::*;
use std::collections::HashSet;

impl Workspace {
    pub(super) fn captions(&self, unloaded: &[&str]) -> Captions {
        let style = &self.styled().style;
        let messages = self.game.catalog().entries().par_iter();
        let messages = messages.filter(|entry| {
            entry.kind == EntryKind::Message && !unloaded.contains(&&*entry.script)
        });
        let lay_out = |entry: &Entry| self.shipped().lay_out(&entry.id, style).unwrap_or_default();
        let layouts = Vec::from_par_iter(messages.map(|entry| (entry, lay_out(entry))));

        let mut captions = Captions::default();
        // A name that only some of a speaker's lines have must not stand for the others.
        let unnamed = layouts.iter().filter(|(_, layout)| layout.name.is_none());
        let unnamed: HashSet<_> = unnamed.map(|(entry, _)| &entry.speaker).collect();
        for (entry, layout) in &layouts {
            let mut caption = Caption::default();
            if let (Some(speaker), Some(name)) = (&entry.speaker, &layout.name)
                && style.keeps_speaker_of(entry)
            {
                let usual = (!unnamed.contains(&entry.speaker)).then(|| {
                    &*captions.names.entry(speaker.clone()).or_insert_with(|| name.clone())
                });
                caption.name = (usual != Some(name)).then(|| name.clone());
            }
            if layout.pages.iter().any(|pages| pages.len() != 1) {
                caption.pages = layout.pages.iter().map(Vec::len).collect();
            }
            if caption != Caption::default() {
                captions.lines.entry(entry.script.clone()).or_default().insert(entry.line, caption);
            }
        }
        captions
    }
}
