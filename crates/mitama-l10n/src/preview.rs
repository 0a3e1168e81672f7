//! What a text would become, and what would be said of it, before it is saved.

use crate::battle::quote_in_battle_text;
use crate::entry::EntryKind;
use crate::layout::Layout;
use crate::lint::{lint_name, two_ways};
use crate::measure::TextBox;
use crate::problem::{Place, Problem};
use crate::style::Style;
use crate::text::unix_lines;
use crate::translation::Translation;
use mitama_script::Script;

impl Translation {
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
        let index = self.catalog.index_of(id)?;
        let (entries, entry, text) = (&self.catalog, &self.catalog[index], unix_lines(text.into()));
        let (typed, mut problems) = ((&*text, Place::default().at(entry)), Vec::new());
        if entry.kind == EntryKind::Name {
            let name = (!text.trim().is_empty())
                .then(|| style.name(typed, &entry.source, entry, &mut problems));
            let name = name.flatten().map(|name| name.text);
            let cells = Some(measured.under(style).cells).filter(|_| style.wrap.is_none());
            problems.extend(
                name.iter().flat_map(|shown| lint_name(typed, shown, &entry.source, style, cells)),
            );
            return Some((Layout { name, pages: Vec::new() }, problems));
        }

        let text = (!text.trim().is_empty() && text != entry.source).then_some(typed);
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
                        && entries[other].source == entry.source
                };
                let mut equals = entries.lines().filter(is_equal);
                let (other, first) = equals.find_map(|other| Some((other, self.text(other)?.0)))?;
                two_ways(&entry.source, text, (first, &entries[other].position()))
            }
            _ => None,
        }));
        Some((layout, problems))
    }
}
