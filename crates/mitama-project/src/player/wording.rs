//! What a player of the patched game reads in place of the game's own words.

use super::Page;
use crate::edition::Edition;
use mitama_l10n::{Entry, Layout};
use mitama_vm::{Op, TextOp};

impl<'p> Edition<'p> {
    /// `None` unless there is a translation.
    pub(crate) fn layout(self, id: &str) -> Option<Layout> {
        if let Some(patched) = self.patched {
            return patched.words.layouts.get(id).cloned();
        }
        let workspace = self.workspace?;
        workspace.shipped().lay_out(id, &workspace.styled().style)
    }

    /// The translation of an option or a title, or else its own `text`.
    pub(crate) fn label(self, id: Option<&str>, text: &str) -> String {
        let layout = id.and_then(|id| self.layout(id)).unwrap_or_default();
        layout.pages.concat().pop().unwrap_or_else(|| text.into())
    }

    /// The same for a title that is known only by its text.
    pub(crate) fn title(self, text: &str) -> String {
        if !self.is_translated() {
            return text.into();
        }
        self.label(self.game.title_id(text).as_deref(), text)
    }

    /// The entry of the message that an op is part of.
    pub(crate) fn message_of(self, address: usize) -> Option<&'p Entry> {
        let program = self.game.program();
        let first =
            program.place(program.messages()[program.message_at(program.place(address))?].start);
        self.entry_within(first, first.line)
    }

    /// The translated name that goes with a page, and the pages that a patch puts in its place.
    pub(crate) fn translated(self, page: &Page<'_>) -> (Option<String>, Option<Vec<String>>) {
        (self.name_on(page), self.pages_for(&page.pieces))
    }

    /// In a scenario a condition may choose the speaker, who is then not the entry's.
    fn name_on(self, page: &Page<'_>) -> Option<String> {
        if let Some((patched, address)) = self.patched.zip(page.named_at) {
            return patched.words.speakers.get(&address).cloned();
        }
        let catalog = self.is_translated().then(|| self.game.catalog())?;
        let own = catalog.entry(page.id.as_deref()?)?;
        let is_theirs = |entry: &&Entry| page.named_at.is_none() || entry.speaker == page.speaker;
        let line = std::iter::once(own).chain(catalog.entries()).find(is_theirs)?;
        self.layout(&line.id)?.name
    }

    /// The pages that take the place of one, which these ops have filled. `None` if it stays.
    pub(super) fn pages_for(self, pieces: &[usize]) -> Option<Vec<String>> {
        if !self.is_translated() {
            return None;
        }
        let (mut pages, mut is_changed) = (vec![String::new()], false);
        let mut latest = None;
        for &address in pieces {
            let entry = self.message_of(address);
            let layout = entry
                .and_then(|entry| self.layout(&entry.id))
                .filter(|layout| !layout.pages.is_empty());
            is_changed |= layout.is_some();
            let goes_on = std::mem::replace(&mut latest, entry) == entry;
            let added = match (&self.game.program().ops()[address], layout) {
                (Op::Say { .. }, layout) => return Some(self.share_of(address, layout?.pages)),
                (Op::Text(TextOp::Append(text)), None) => vec![text.clone()],
                (_, Some(layout)) if !goes_on => layout.pages.concat(),
                _ => continue,
            };
            let mut added = added.into_iter();
            pages.last_mut()?.extend(added.next());
            pages.extend(added);
        }
        is_changed.then_some(pages)
    }

    /// Whether the message of this op has another page, for which its translation has none.
    pub(super) fn takes_in_next_page(self, address: usize) -> bool {
        let program = self.game.program();
        let Some(message) = program.message_at(program.place(address)) else { return false };
        if !self.is_translated() {
            return false;
        }
        let mut later = address + 1..program.messages()[message].end;
        let next = later.find(|&next| matches!(program.ops()[next], Op::Say { .. }));
        next.and_then(|next| self.pages_for(&[next])).is_some_and(|pages| pages.is_empty())
    }

    /// Each page of a message gets the typed page of its number, and the last gets any others too.
    fn share_of(self, address: usize, typed: Vec<Vec<String>>) -> Vec<String> {
        let program = self.game.program();
        let message =
            program.message_at(program.place(address)).map(|index| &program.messages()[index]);
        let message = message.cloned().unwrap_or(address..address + 1);
        let pages_in = |ops: &[Op]| ops.iter().filter(|op| matches!(op, Op::Say { .. })).count();
        let is_last = pages_in(&program.ops()[address..message.end]) == 1;
        let own = typed.into_iter().skip(pages_in(&program.ops()[message.start..address]));
        let mut pages = Vec::from_iter(own.take(if is_last { usize::MAX } else { 1 }).flatten());
        // The game makes no page of nothing between two marks.
        if pages.iter().any(|page| !page.is_empty()) {
            pages.retain(|page| !page.is_empty());
        }
        pages
    }
}
