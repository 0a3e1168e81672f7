//! Turns a translation into changes to a script.

use super::blame::blame;
use super::proof::apply;
use super::{Change, Site, entries};
use crate::style::unwritable;
use crate::translation::Written;
use crate::{Patched, Problem, Style, Translation};
use mitama_script::{Message, Script, StatementKind};

const PAGE_MARK: char = '￥';

impl Translation<'_> {
    /// Patches one of the scripts that the catalog was made from.
    ///
    /// Only translated spans change. The result has been parsed again and compared with `script`.
    pub fn patch_script(&self, name: &str, script: &Script, style: &Style) -> Patched<Script> {
        let (range, found) = (self.catalog.range_of(name).unwrap_or_default(), entries(script));
        if !found
            .iter()
            .map(|(_, entry)| &entry.text)
            .eq(self.catalog.entries[range.clone()].iter().map(|entry| &entry.text))
        {
            return Patched::new(
                None,
                vec![Problem::error(name, "this is not the script that the catalog was made from")],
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
        let mut spell = |written: &Written| {
            let text = style.spell(&written.text, script.encoding());
            let fault = unwritable(&text, script.encoding())
                .map(|fault| problems.push(Problem::error(&written.place, fault)));
            fault.is_none().then(|| Written { text, place: written.place.clone() })
        };
        let speaker = self
            .name(entry)
            .and_then(|name| spell(&Written { text: name.text.trim().into(), ..name }));
        let Some(Written { text, place }) = self.text(entry).and_then(spell) else {
            return speaker.map(|speaker| Change {
                site,
                speaker: Some(speaker),
                pages: None,
                place: String::new(),
            });
        };
        let pages = match &script.statements()[site.statement].kind {
            StatementKind::Message(message) => {
                let pages: Vec<String> = text
                    .split(PAGE_MARK)
                    .map(|page| style.wrapped(page.trim_matches('\n')))
                    .collect();
                problems.extend(page_trouble(message, &text, pages.len(), &place));
                pages
            }
            _ => vec![text],
        };
        Some(Change { site, speaker, pages: Some(pages), place })
    }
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
        return Some(Problem::error(place, advice));
    }
    let merged = message.pages.get(pages - 1..).unwrap_or_default();
    let moved = merged.iter().skip(1).flat_map(|page| &page.cues).next()?;
    let cause =
        format!("a page break (`￥`) is gone, and the cue {} was on the page after it", moved.text);
    Some(match merged.iter().filter(|page| !page.cues.is_empty()).count() {
        1 => Problem::warning(place, format!("{cause}; it now plays earlier")),
        _ => Problem::error(
            place,
            format!("{cause}; it would cut off the voice before it, so put the break back"),
        ),
    })
}
