use crate::{Slot, needs_file};

/// Something for the host to show or play. It never changes where the story goes.
///
/// Names are as the script wrote them, and match files in any letter case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Effect {
    /// Pushes a background onto the pending stage, or sets the stand in `slot`.
    Image { name: String, slot: Option<Slot> },
    /// Removes the topmost background of this name, or empties `slot`.
    Erase { name: String, slot: Option<Slot> },
    /// Clears the pending stage.
    EraseAll,
    /// Shows the pending stage, which is now the event's [`stage`](crate::Event::stage).
    Transition(Transition),
    /// Starts looping a track, or stops the music.
    Music { track: Option<String> },
    /// Plays a sound effect.
    Sound { name: String, reuse_channel: bool },
    /// Plays a voice.
    Voice { name: String, reuse_channel: bool },
    /// Pauses.
    Wait { milliseconds: u32 },
    /// Fades the screen.
    Fade { milliseconds: u32 },
    /// Shakes the screen. The meaning of the arguments is unknown.
    Shake { arguments: Vec<String> },
    /// Sets the title of the chapter or place.
    Title { text: String },
    /// A member joins or leaves the party.
    Party { member: String, joins: bool },
    /// Turns map mode on or off.
    Map { on: bool },
    /// Sets a character's stat.
    Level { character: String, stat: String, value: i32 },
    /// Offers to save.
    SavePoint,
    /// Shows, hides or moves a character of Tropical Kiss. The argument's syntax is unknown.
    Character { action: CharacterAction, argument: String },
    /// Plays a video.
    Video { name: String },
    /// A command that nobody understands. For Tropical Kiss, `bytes` is its argument undecoded.
    Raw { name: String, arguments: Vec<String>, bytes: Box<[u8]> },
}

/// How a new picture comes in.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transition {
    /// A cross-fade.
    CrossFade,
    /// The first of two wipes.
    Wipe,
    /// The second.
    Wipe2,
    /// A vertical one.
    Vertical,
    /// The first of two circles.
    Circle,
    /// The second.
    Circle2,
    /// One that nobody knows, as written.
    Other(String),
}

/// What an [`Effect::Character`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CharacterAction {
    /// Shows the character.
    Show,
    /// Hides the character.
    Hide,
    /// Moves the character.
    Move,
}

impl Effect {
    /// The file that it needs, by name without an extension.
    pub fn asset(&self) -> Option<(AssetKind, &str)> {
        match self {
            Self::Image { name, .. } if needs_file(name) => Some((AssetKind::Image, name)),
            Self::Music { track: Some(name) } => Some((AssetKind::Music, name)),
            Self::Sound { name, .. } => Some((AssetKind::Sound, name)),
            Self::Voice { name, .. } => Some((AssetKind::Voice, name)),
            _ => None,
        }
    }

    /// A stable name for the variant, such as `save-point`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Image { .. } => "image",
            Self::Erase { .. } => "erase",
            Self::EraseAll => "erase-all",
            Self::Transition(_) => "transition",
            Self::Music { .. } => "music",
            Self::Sound { .. } => "sound",
            Self::Voice { .. } => "voice",
            Self::Wait { .. } => "wait",
            Self::Fade { .. } => "fade",
            Self::Shake { .. } => "shake",
            Self::Title { .. } => "title",
            Self::Party { .. } => "party",
            Self::Map { .. } => "map",
            Self::Level { .. } => "level",
            Self::SavePoint => "save-point",
            Self::Character { .. } => "character",
            Self::Video { .. } => "video",
            Self::Raw { .. } => "raw",
        }
    }
}

impl Transition {
    /// A stable name, such as `cross-fade`. An unknown transition gives its own word.
    pub fn name(&self) -> &str {
        match self {
            Self::CrossFade => "cross-fade",
            Self::Wipe => "wipe",
            Self::Wipe2 => "wipe-2",
            Self::Vertical => "vertical",
            Self::Circle => "circle",
            Self::Circle2 => "circle-2",
            Self::Other(word) => word,
        }
    }
}

/// The sorts of file that a Mitama script can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum AssetKind {
    /// A background or a stand.
    Image,
    /// A track.
    Music,
    /// A sound effect.
    Sound,
    /// A voice.
    Voice,
    /// The enemies in a battle.
    Party,
}

impl std::fmt::Display for AssetKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["image", "music", "sound", "voice", "battle party"][*self as usize])
    }
}
