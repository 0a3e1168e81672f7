//! What a text would become, and what would be said of it, before it is saved.

use crate::battle::quote_in_battle_text;
use crate::lint::{lint_name, two_ways};
use crate::problem::Place;
use crate::record::{Written, unix_lines};
use crate::{EntryKind, Layout, Problem, Style, TextBox, Translation};
use mitama_script::Script;

impl Translation<'_> {
    /// Lays a text out as if the entry or the speaker with this id had it, with all that patching and
    /// the lints would find. An entry of a Mitama script needs that `script`, to be checked in full.
    pub fn preview(
        &self,
        id: &str,
        text: &str,
        style: &Style,
        measured: TextBox,
        script: Option<&Script>,
    ) -> Option<(Layout, Vec<Problem>)> {
        let typed = Written { text: unix_lines(text.into()), place: Place::of_id(id) };
        let (entries, mut problems) = (&self.catalog.entries, Vec::new());
        let Some(index) = self.catalog.index_of(id) else {
            let entry = &entries[self.catalog.first_spoken_by(id)?];
            let speaker = entry.speaker.as_deref()?;
            let name = (!text.trim().is_empty())
                .then(|| style.name(&typed, speaker, entry, &mut problems));
            let name = name.flatten().map(|name| name.text);
            let cells = Some(measured.under(style).cells).filter(|_| style.wrap.is_none());
            problems.extend(
                name.iter().flat_map(|shown| lint_name(&typed, shown, speaker, style, cells)),
            );
            return Some((Layout { name, pages: Vec::new() }, problems));
        };

        let entry = &entries[index];
        let is_new = !typed.text.trim().is_empty() && typed.text != entry.text;
        let text = is_new.then_some((typed.text.as_str(), &typed.place));
        let layout = self.layout_of(index, text, style, &mut problems);
        if let Some((text, script)) = text.zip(script) {
            problems = self.try_in_script(index, text, script, style);
        }
        self.lint(index, text, &layout, style, measured, &mut problems);
        problems.extend(text.and_then(|text| match entry.kind {
            EntryKind::Battle => quote_in_battle_text(&layout.pages.concat().concat(), text.1),
            EntryKind::Option => {
                let is_equal = |&other: &usize| {
                    other != index
                        && entries[other].kind == entry.kind
                        && entries[other].text == entry.text
                };
                let mut equals = (0..entries.len()).filter(is_equal);
                let (other, first) = equals.find_map(|other| Some((other, self.text(other)?.0)))?;
                two_ways(&entry.text, text, (first, &entries[other].position()))
            }
            _ => None,
        }));
        Some((layout, problems))
    }
}
