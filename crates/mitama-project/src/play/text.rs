//! Ties what the machine says to the entries that a translator sees.

use super::{Asked, Happening, Reading};
use crate::Project;
use mitama_vm::{Page, Place, Question};

impl Project {
    /// `None` for a page with nothing but a voice, which belongs to no message.
    pub(super) fn say(&self, page: Page<'_>, place: Place<'_>) -> Option<Happening> {
        let program = self.program();
        let message = program.message_at(place).map(|index| program.messages()[index].start);
        // A state that was saved in the middle of a page may come from a game with other lines.
        if message.is_none() && page.text.is_empty() {
            return None;
        }
        let reading = |ruby: &mitama_vm::Ruby| Reading {
            text: page.text[ruby.base.clone()].into(),
            reading: ruby.reading.clone(),
            start: ruby.base.start,
        };
        Some(Happening::Say {
            speaker: page.speaker.map(Into::into),
            text: page.text.into(),
            ruby: page.ruby.iter().map(reading).collect(),
            id: message
                .map(|address| program.place(address))
                .and_then(|first| self.id_within(first, first.line)),
        })
    }

    pub(super) fn asked(&self, question: Question<'_>, place: Place<'_>) -> Option<Asked> {
        Some(match question {
            Question::Menu(choices) => {
                // In Tropical Kiss an option's text is on the line before its target.
                let lines =
                    std::iter::once(place.line).chain(choices.iter().map(|choice| choice.line));
                let id = |(before, choice): (u32, &mitama_vm::Choice)| {
                    self.id_within(Place { line: before + 1, ..place }, choice.line)
                };
                Asked::Menu {
                    options: choices.iter().map(|choice| choice.text.clone()).collect(),
                    ids: lines.zip(choices).map(id).collect(),
                }
            }
            Question::Roll { sides } => Asked::Roll { sides },
            Question::Battle { background, party } => {
                Asked::Battle { background: background.into(), party: party.into() }
            }
            _ => return None,
        })
    }

    /// The id of the entry that starts between `first` and the line `last` of the same script.
    pub(super) fn id_within(&self, first: Place<'_>, last: u32) -> Option<String> {
        let entries = self.translation().catalog().entries_of(first.script);
        let entry = entries.get(entries.partition_point(|entry| entry.line < first.line))?;
        (entry.script == first.script && entry.line <= last).then(|| entry.id.clone())
    }
}
