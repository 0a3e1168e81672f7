//! Turns a translation into changes to a script.

use super::blame::blame;
use super::proof::apply;
use super::{Change, Site, entries};
use crate::record::Written;
use crate::slips::{PAGE_MARK, Setting, tidy};
use crate::style::unwritable;
use crate::wrap::{Letter, text_of};
use crate::{EntryKind, Patched, Problem, Style, Translation};
use mitama_script::{Message, Script, StatementKind};

impl Translation<'_> {
    /// Patches one of the scripts that the catalog was made from.
    ///
    /// Only translated spans change. The result has been parsed again and compared with `script`.
    pub fn patch_script(&self, name: &str, script: &Script, style: &Style) -> Patched<Script> {
        let found = entries(script);
        // A script without text is not in the catalog, but one with a name much like it may be.
        let range = self.catalog.range_of(name).filter(|_| !found.is_empty()).unwrap_or_default();
        if !found
            .iter()
            .map(|(_, entry)| &entry.text)
            .eq(self.catalog.entries[range.clone()].iter().map(|entry| &entry.text))
        {
            return Patched::new(
                None,
                vec![Problem::error(
                    "wrong-game",
                    name,
                    "this is not the script that the catalog was made from",
                )],
            );
        }
        let mut problems = Vec::new();
        let planned = found
            .iter()
            .zip(range)
            .filter_map(|(&(site, _), entry)| self.plan(entry, site, script, style, &mut problems));
        let changes: Vec<Change> = planned.collect();

        let result =
            if changes.is_empty() { Some(script.clone()) } else { apply(script, &changes) };
        if result.is_none() {
            let culprits: Vec<Problem> =
                changes.iter().flat_map(|change| blame(script, change)).collect();
            let unexplained = culprits.is_empty().then(|| {
                Problem::error(
                    "unproved",
                    name,
                    "the patched script would not read back as it should, so it is not written",
                )
            });
            problems.extend(culprits.into_iter().chain(unexplained));
        }
        Patched::new(result, problems)
    }

    fn plan(
        &self,
        entry: usize,
        site: Site,
        script: &Script,
        style: &Style,
        problems: &mut Vec<Problem>,
    ) -> Option<Change> {
        let original = &self.catalog.entries[entry];
        let mut spell = |written: &Written, setting| {
            let letters = style.spell(&tidy(written, setting, problems)?, script.encoding());
            let text = text_of(&letters);
            let fault = unwritable(&text, script.encoding(), &written.place);
            let is_writable = fault.is_none();
            problems.extend(fault);
            is_writable.then(|| (Written { text, place: written.place.clone() }, letters))
        };
        let speaker = self.name(entry).and_then(|name| {
            let name = Written { text: name.text.trim().into(), ..name };
            Some(spell(&name, Setting::plain(original.speaker.as_deref()?))?.0)
        });
        let setting = Setting {
            source: &original.text,
            has_lines: original.kind == EntryKind::Message,
            is_quoted: original.kind != EntryKind::Title,
        };
        let Some((Written { text, place }, letters)) =
            self.text(entry).and_then(|text| spell(text, setting))
        else {
            return speaker.is_some().then(|| Change {
                site,
                speaker,
                pages: None,
                place: String::new(),
            });
        };
        let pages = match &script.statements()[site.statement].kind {
            StatementKind::Message(message) => {
                let pages: Vec<String> =
                    pages(&letters, message).map(|page| style.wrapped(page)).collect();
                problems.extend(page_trouble(message, &text, pages.len(), &place));
                pages
            }
            _ => vec![text],
        };
        Some(Change { site, speaker, pages: Some(pages), place })
    }
}

/// Splits at each page mark, and drops the blanks that were typed around it.
fn pages<'l>(letters: &'l [Letter], original: &Message) -> impl Iterator<Item = &'l [Letter]> {
    let is_indented = original.pages.iter().any(|page| page.text.starts_with('\u{3000}'));
    let last = letters.iter().filter(|letter| letter.character == PAGE_MARK).count();
    let trim = move |(number, mut page): (usize, &'l [Letter])| {
        let is_blank = |letter: &Letter, by_a_mark: bool| {
            letter.character == '\n' || by_a_mark && letter.character.is_whitespace()
        };
        while let [first, rest @ ..] = page
            && is_blank(first, number > 0 && !(is_indented && first.character == '\u{3000}'))
        {
            page = rest;
        }
        while let [rest @ .., final_one] = page
            && is_blank(final_one, number < last)
        {
            page = rest;
        }
        page
    };
    letters.split(|letter| letter.character == PAGE_MARK).enumerate().map(trim)
}

fn page_trouble(message: &Message, text: &str, pages: usize, place: &str) -> Option<Problem> {
    let is_price = |(at, mark): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + mark.len()..]);
        after.starts_with(char::is_numeric)
            || pages > message.pages.len()
                && before.ends_with(char::is_numeric)
                && !after.starts_with('\n')
    };
    if text.match_indices(PAGE_MARK).any(is_price) {
        let advice = "`￥` is a page break, not a yen sign: write `yen` or `円`, or put a line \
                      break after it if you mean a new page";
        return Some(Problem::error("yen-sign", place, advice));
    }
    let merged = message.pages.get(pages - 1..).unwrap_or_default();
    let moved = merged.iter().skip(1).flat_map(|page| &page.cues).next()?;
    let cause =
        format!("a page break (`￥`) is gone, and the cue {} was on the page after it", moved.text);
    Some(match merged.iter().filter(|page| !page.cues.is_empty()).count() {
        1 => Problem::warning("lost-page", place, format!("{cause}; it now plays earlier")),
        _ => Problem::error(
            "lost-page",
            place,
            format!("{cause}; it would cut off the voice before it, so put the break back"),
        ),
    })
}
