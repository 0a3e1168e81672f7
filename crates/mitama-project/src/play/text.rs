//! Ties what the machine says to the entries that a translator sees.

use super::event::{Asked, Happening, Reading};
use crate::Project;
use mitama_l10n::{Entry, Id};
use mitama_vm::{Choice, Page, Place, Question};

/// A page in the game's own words.
#[derive(Clone, Debug)]
pub(crate) struct Said {
    pub speaker: Option<String>,
    pub text: String,
    pub ruby: Vec<Reading>,
    pub id: Option<Id>,
}

impl Project {
    /// `None` for a page with nothing but a voice, which belongs to no message.
    pub(crate) fn say(&self, page: Page<'_>, place: Place<'_>) -> Option<Said> {
        let program = self.game.program();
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
        Some(Said {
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
                let ids = self.option_ids(choices, place);
                let label =
                    |(choice, id): (&Choice, &Option<Id>)| self.label(id.as_deref(), &choice.text);
                Asked::Menu { options: choices.iter().zip(&ids).map(label).collect(), ids }
            }
            Question::Roll { sides } => Asked::Roll { sides },
            Question::Battle { background, party } => {
                Asked::Battle { background: background.into(), party: party.into() }
            }
            _ => return None,
        })
    }

    /// The same page as a player of the patched game reads it, which may be as several or none.
    pub(super) fn reworded(&self, said: Said, pieces: &[usize]) -> Vec<Happening> {
        let Said { speaker, text, ruby, id } = said;
        let speaker = id.as_deref().and_then(|id| self.layout(id)?.name).or(speaker);
        let Some(pages) = self.workspace.get().and_then(|_| self.pages_for(pieces)) else {
            return vec![Happening::Say { speaker, text, ruby, id }];
        };
        let say = |text| Happening::Say {
            speaker: speaker.clone(),
            text,
            ruby: Vec::new(),
            id: id.clone(),
        };
        pages.into_iter().map(say).collect()
    }

    /// The id of each option of the menu at `place`.
    pub(crate) fn option_ids(&self, choices: &[Choice], place: Place<'_>) -> Vec<Option<Id>> {
        // In Tropical Kiss an option's text is on the line before its target.
        let lines = std::iter::once(place.line).chain(choices.iter().map(|choice| choice.line));
        let id = |(before, choice): (u32, &Choice)| {
            self.id_within(Place { line: before + 1, ..place }, choice.line)
        };
        lines.zip(choices).map(id).collect()
    }

    pub(super) fn id_within(&self, first: Place<'_>, last: u32) -> Option<Id> {
        self.entry_within(first, last).map(|entry| entry.id.clone())
    }

    /// The entry that starts between `first` and the line `last` of the same script.
    pub(crate) fn entry_within(&self, first: Place<'_>, last: u32) -> Option<&Entry> {
        let entries = self.game.catalog().entries_of(first.script);
        let entry = entries.get(entries.partition_point(|entry| entry.line < first.line))?;
        (entry.script == first.script && entry.line <= last).then_some(entry)
    }
}
