//! What only shows once all the files have been read.

use crate::entry::EntryKind;
use crate::problem::Problem;
use crate::stray::Stray;
use crate::text::gist;
use crate::translation::Translation;
use mitama_diagnostic::Code;
use std::collections::HashSet;

impl Translation {
    /// Says why entries are stale, where one cause explains them. Ask once all files are read.
    ///
    /// The code is `looks-patched` if the game already has their translations, and `all-stale` if
    /// hardly any entry belongs to this game.
    pub fn review(&self) -> Option<Problem> {
        const PLACE: &str = "the game";
        let strays = self.strays.iter().map(|(stray, _)| stray).filter(|stray| !stray.is_aside);
        let (names, lines): (Vec<&Stray>, Vec<_>) =
            strays.partition(|stray| stray.entry.kind == EntryKind::Name);
        let stale = lines.len();
        if stale == 0 {
            return None;
        }
        let entries = self.catalog.entries().iter();
        let in_game =
            HashSet::<_>::from_iter(entries.map(|entry| (&*entry.script, gist(&entry.source))));
        let speakers =
            HashSet::<_>::from_iter(self.catalog.names().iter().map(|name| gist(&name.source)));
        let text_of = |stray: &Stray| stray.work.text("").map(gist).filter(|text| !text.is_empty());
        let has_new_names =
            names.iter().filter_map(|stray| text_of(stray)).any(|name| speakers.contains(&name));
        // If its text and its name are both there, a stale entry is no longer the original.
        let is_there = |stray: &&&Stray| {
            text_of(stray).is_some_and(|text| in_game.contains(&(&*stray.entry.script, text)))
                && stray.name.as_deref().is_none_or(|name| speakers.contains(&gist(name)))
        };
        if has_new_names || 4 * lines.iter().filter(is_there).count() >= stale {
            let message = "this copy looks patched already, as it holds this translation's own text: \
                           use an untouched copy of the game";
            return Some(Problem::warning(Code::LooksPatched, PLACE, message));
        }
        let matched = self.catalog.lines().filter(|&line| self.slots[line].work.is_some()).count();
        (stale >= 10 * matched).then(|| {
            let message = format!(
                "{stale} of {} entries are stale: they were exported from another game or edition, \
                 from scripts read in another encoding, or this game is patched already",
                stale + matched
            );
            Problem::warning(Code::AllStale, PLACE, message)
        })
    }
}
