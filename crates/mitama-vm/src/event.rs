use crate::{Choice, Effect, Place, Stage};
use std::ops::Range;

/// Something that the machine has for its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// The statement that caused it.
    pub place: Place<'a>,
    /// What it is.
    pub kind: EventKind<'a>,
    /// What the player sees now.
    pub stage: &'a Stage<'a>,
}

/// The sorts of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind<'a> {
    /// Show a page, and wait for the reader.
    Say(Page<'a>),
    /// Show or play something.
    Effect(&'a Effect),
    /// The machine asks again and again until it gets an [answer](crate::Machine::answer).
    Ask(Question<'a>),
    /// The play-through is over. [`Decision::New`](crate::Decision::New) starts another.
    End,
}

/// A page of text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page<'a> {
    /// Who speaks, or `None` for narration.
    pub speaker: Option<&'a str>,
    /// The text, without readings.
    pub text: &'a str,
    /// The readings to set above parts of the text.
    pub ruby: &'a [Ruby],
    /// Whether the previous page stays in the box, with this one after it.
    pub continues: bool,
}

/// A reading above some text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ruby {
    /// The bytes of [`Page::text`] that it stands above.
    pub base: Range<usize>,
    /// The reading.
    pub reading: String,
}

/// What the machine cannot decide by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Question<'a> {
    /// Which of these options?
    Menu(&'a [Choice]),
    /// Which value from 0 to `sides - 1`?
    Roll { sides: i32 },
    /// Is the fight against `party`, before `background`, won or lost?
    Battle { background: &'a str, party: &'a str },
}
