//! What only shows once all the files have been read.

use crate::{Problem, Translation};
use std::collections::HashSet;

impl Translation<'_> {
    /// Says why entries are stale, where one cause explains them. Ask once all files are read.
    ///
    /// The code is `looks-patched` if the game already has their translations, and `all-stale` if
    /// hardly any entry belongs to this game.
    pub fn review(&self) -> Option<Problem> {
        const PLACE: &str = "the game";
        let all_stale = || self.stale.iter().filter(|stale| !stale.is_aside);
        let stale = all_stale().count();
        if stale == 0 {
            return None;
        }
        let entries = &self.catalog.entries;
        let in_game: HashSet<(&str, String)> =
            entries.iter().map(|entry| (entry.script.as_str(), gist(&entry.text))).collect();
        let speakers: HashSet<String> =
            entries.iter().filter_map(|entry| entry.speaker.as_deref().map(gist)).collect();
        let has_new_names = self.speakers.0.iter().any(|(speaker, name)| {
            !speakers.contains(&gist(speaker)) && speakers.contains(&gist(&name.text))
        });
        // If its text and its name are both there, a stale entry is no longer the original.
        let is_there = |stale: &&crate::translation::Stale| {
            let text = stale.work.text().map(gist).filter(|text| !text.is_empty());
            text.is_some_and(|text| in_game.contains(&(stale.script.as_str(), text)))
                && stale.name.as_deref().is_none_or(|name| speakers.contains(&gist(name)))
        };
        let there = all_stale().filter(is_there).count();
        if has_new_names || 4 * there >= stale {
            let message = "this copy looks patched already, as it holds this translation's own text: \
                           start from the original game";
            return Some(Problem::warning("looks-patched", PLACE, message));
        }
        let matched = self.slots.iter().filter(|slot| slot.place.is_some()).count();
        (stale >= 10 * matched).then(|| {
            let message = format!(
                "{stale} of {} entries are stale: they were exported from another game or edition, \
                 from scripts read in another encoding, or this game is patched already",
                stale + matched
            );
            Problem::warning("all-stale", PLACE, message)
        })
    }
}

/// What is left of a text after any wrapping, widening or tidying.
pub(super) fn gist(text: &str) -> String {
    text.chars().map(mitama_cp932::narrow).filter(|c| c.is_alphanumeric()).collect()
}
