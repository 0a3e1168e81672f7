//! What happens in play, as plain data. Other programs rely on the keys of its JSON.

use crate::solve::as_text;
use mitama_l10n::Id;
use mitama_vm::{CharacterAction, Decision, Effect, Place, Route, Slot};
use serde::Serialize;

/// Something that happened in a [`Playthrough`](crate::Playthrough).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Event {
    /// A stable name for its sort, such as `say` or `save-point`.
    pub event: &'static str,
    /// The script or scene.
    pub script: String,
    /// The line.
    pub line: u32,
    /// The details.
    #[serde(flatten)]
    pub what: Happening,
}

/// The details of an [`Event`]. An `id` is that of an [entry](crate::Project::entry).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Happening {
    /// A page of a message is shown. Narration has no speaker.
    #[non_exhaustive]
    Say {
        speaker: Option<String>,
        text: String,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        ruby: Vec<Reading>,
        id: Option<Id>,
    },
    /// The chapter or place gets a title.
    #[non_exhaustive]
    Title { text: String, id: Option<Id> },
    /// A question was answered or, if there is none, a new play-through began after an ending.
    #[non_exhaustive]
    Decided {
        #[serde(flatten)]
        asked: Option<Asked>,
        #[serde(serialize_with = "as_text")]
        decision: Decision,
    },
    /// Play has stopped, after these decisions.
    #[non_exhaustive]
    End {
        #[serde(flatten)]
        stop: Stop,
        #[serde(serialize_with = "as_text")]
        route: Route,
    },
    /// A picture is set or erased: a stand in the slot `L`, `R` or `C`, or else a background.
    #[non_exhaustive]
    Picture { name: String, slot: Option<char> },
    /// The pictures set since the last transition are shown.
    #[non_exhaustive]
    Transition { kind: String },
    /// Music or a video starts. Without a name, the music stops.
    #[non_exhaustive]
    Track { name: Option<String> },
    /// A sound effect or a voice plays.
    #[non_exhaustive]
    Sound { name: String, reuse_channel: bool },
    /// A wait or a fade.
    #[non_exhaustive]
    Pause { milliseconds: u32 },
    /// The screen shakes.
    #[non_exhaustive]
    Shake { args: Vec<String> },
    /// A member joins or leaves the party.
    #[non_exhaustive]
    Party { member: String, joins: bool },
    /// Map mode goes on or off.
    #[non_exhaustive]
    Map { on: bool },
    /// A character's stat is set.
    #[non_exhaustive]
    Level { character: String, stat: String, value: i32 },
    /// A character of Tropical Kiss is told to `show`, `hide` or `move`.
    #[non_exhaustive]
    Character { action: &'static str, args: Vec<String> },
    /// A command that nobody understands. `hex` is its argument undecoded, in Tropical Kiss.
    #[non_exhaustive]
    Raw {
        name: String,
        args: Vec<String>,
        #[serde(skip_serializing_if = "String::is_empty")]
        hex: String,
    },
    /// The event's name says it all.
    Plain,
}

/// A reading above some text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Reading {
    /// The text that it stands above.
    pub text: String,
    /// The reading.
    pub reading: String,
    /// The byte of the page's text at which that text starts.
    pub start: usize,
}

/// A question for the player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Asked {
    /// Which of these options? Each has the id of its entry, unless it is empty.
    #[non_exhaustive]
    Menu { options: Vec<String>, ids: Vec<Option<Id>> },
    /// Which value from 0 to `sides - 1`?
    #[non_exhaustive]
    Roll { sides: i32 },
    /// Is the fight against `party` won or lost?
    #[non_exhaustive]
    Battle { background: String, party: String },
}

/// Why play has stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "reason", rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Stop {
    /// The play-through is over.
    Ending,
    /// There is no decision left for this question.
    Question {
        #[serde(serialize_with = "with_kind")]
        question: Asked,
    },
    /// Play has come to [the target to stop at](super::Start::until).
    Target,
    /// The player asked to stop.
    Quit,
    /// Too many steps have gone by without a decision, or some other allowance is used up.
    Budget { message: String },
    /// The game cannot go on, or a decision did not fit.
    Error { message: String },
}

impl Event {
    pub(super) fn new(event: &'static str, place: Place<'_>, what: Happening) -> Self {
        Self { event, script: place.script.into(), line: place.line, what }
    }
}

impl Asked {
    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Menu { .. } => "menu",
            Self::Roll { .. } => "roll",
            Self::Battle { .. } => "battle",
        }
    }
}

fn with_kind<S: serde::Serializer>(asked: &Asked, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct WithKind<'a> {
        #[serde(flatten)]
        asked: &'a Asked,
        kind: &'a str,
    }
    WithKind { asked, kind: asked.name() }.serialize(serializer)
}

pub(super) fn letter(slot: Slot) -> char {
    match slot {
        Slot::Left => 'L',
        Slot::Right => 'R',
        Slot::Centre => 'C',
    }
}

impl Happening {
    /// `id` is asked for only if the effect has text.
    pub(super) fn of(effect: &Effect, id: impl FnOnce() -> Option<Id>) -> Self {
        match effect.clone() {
            Effect::Image { name, slot } | Effect::Erase { name, slot } => {
                Self::Picture { name, slot: slot.map(letter) }
            }
            Effect::Transition(transition) => Self::Transition { kind: transition.name().into() },
            Effect::Music { track } => Self::Track { name: track },
            Effect::Video { name } => Self::Track { name: Some(name) },
            Effect::Sound { name, reuse_channel } | Effect::Voice { name, reuse_channel } => {
                Self::Sound { name, reuse_channel }
            }
            Effect::Wait { milliseconds } | Effect::Fade { milliseconds } => {
                Self::Pause { milliseconds }
            }
            Effect::Shake { arguments } => Self::Shake { args: arguments },
            Effect::Title { text } => Self::Title { text, id: id() },
            Effect::Party { member, joins } => Self::Party { member, joins },
            Effect::Map { on } => Self::Map { on },
            Effect::Level { character, stat, value } => Self::Level { character, stat, value },
            Effect::Character { action, argument } => {
                let action = match action {
                    CharacterAction::Hide => "hide",
                    CharacterAction::Move => "move",
                    _ => "show",
                };
                Self::Character { action, args: vec![argument] }
            }
            Effect::Raw { name, arguments, bytes } => {
                Self::Raw { name, args: arguments, hex: hex::encode(bytes) }
            }
            _ => Self::Plain,
        }
    }
}
