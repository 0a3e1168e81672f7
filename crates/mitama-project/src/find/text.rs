use super::hits::{Found, Hit, doubt, fold};
use crate::edition::Edition;
use crate::workspace::Workspace;
use mitama_l10n::Entry;
use rayon::prelude::*;

impl Edition<'_> {
    pub(super) fn find_text(self, text: &str, speaker: Option<&str>) -> Found {
        let entries = self.game.catalog().entries();
        let (wanted, wanted_speaker) = (fold(text), speaker.map(fold));
        let translation = self.workspace.map(Workspace::shipped);
        let is_said_right = |entry: &&Entry| {
            wanted_speaker.as_ref().is_none_or(|wanted| {
                let translated = translation.and_then(|all| all.speaker_of(&entry.id));
                entry
                    .speaker
                    .as_deref()
                    .into_iter()
                    .chain(entry.full_name.as_deref())
                    .chain(translated)
                    .any(|name| includes(&fold(name), wanted))
            })
        };
        let unsure = |entry: &Entry| {
            let work = translation?.work(&entry.id).filter(|work| work.fuzzy)?;
            work.text(&entry.source).map(String::from)
        };
        let has_text = |entry: &&Entry| {
            let contains = |text: &str| fold(text).contains(&wanted);
            contains(&entry.source)
                || translation.and_then(|all| all.get(&entry.id)).is_some_and(contains)
                || unsure(entry).is_some_and(|text| contains(&text))
                || self
                    .game
                    .engine
                    .running_text(self.game.program(), entry)
                    .is_some_and(|text| contains(&text))
        };
        let hit = |entry: &Entry| {
            let layout = self.layout(&entry.id).unwrap_or_default();
            let shown = (!layout.pages.is_empty()).then(|| layout.pages.concat().join("￥\n"));
            let unsure = unsure(entry);
            let (fuzzy, shown) = (unsure.is_some(), shown.or(unsure));
            let text = shown.as_ref().unwrap_or(&entry.source);
            Hit {
                speaker: layout.name.or_else(|| entry.speaker.clone()),
                fuzzy,
                machine: translation
                    .and_then(|all| all.work(&entry.id))
                    .is_some_and(|work| work.is_machine()),
                id: Some(entry.id.clone()),
                source: shown.is_some().then(|| entry.source.clone()),
                ..Hit::new(Some((&entry.script, entry.line)), entry.kind.name(), text)
            }
        };
        let hits = entries.par_iter().filter(is_said_right).filter(has_text).map(hit).collect();
        let speakers = entries.iter().filter_map(|entry| entry.speaker.as_deref());
        let unknown = speaker.filter(|_| !entries.iter().any(|entry| is_said_right(&entry)));
        let doubts = Vec::from_iter(unknown.map(|name| doubt("speaker", name, speakers)));
        Found { hits, doubts, ..Found::default() }
    }
}

/// Whether a speaker is, or has among them, the wanted one. `→八` and `八・楓` both include `八`.
fn includes(speaker: &str, wanted: &str) -> bool {
    speaker == wanted || speaker.split(['→', '・', '&', '(']).any(|part| part == wanted)
}
