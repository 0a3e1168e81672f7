use mitama_xa::Decoder;
use std::fmt::{self, Display};
use std::io::Read;

/// Something that did not stop a job, but that its user should hear of.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// What sort it is.
    pub kind: WarningKind,
    /// The place, and what happened there.
    pub message: String,
}

/// The sorts of [`Warning`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// An entry's name cannot be a file's, so the file has another.
    Renamed,
    /// A file replaces an entry whose name is spelt differently.
    Respelt,
    /// A sound holds fewer frames than it claims.
    ShortSound,
    /// Samples of a sound overflowed, and wrapped.
    Overflow,
    /// A file was not in the entry's format, and was converted to it.
    Converted,
    /// A replacement differs from the original in a way that the game may not expect.
    Unlike,
    /// A picture or a sound for editors was added as it is, since it stands for no entry.
    Unconverted,
    /// A script is not in the game's encoding.
    Encoding,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, place: impl Display, what: impl Display) -> Self {
        Self { kind, message: format!("{place}: {what}") }
    }

    /// What a decoder met on its way through a sound.
    pub fn of_sound(place: &str, decoder: &Decoder<impl Read>) -> Vec<Self> {
        let held = decoder.header().frames();
        let claimed = decoder.header().declared_frames();
        let mut warnings = Vec::new();
        if held < claimed {
            let what = format!("the header claims {claimed} frames, but the blocks hold {held}");
            warnings.push(Self::new(WarningKind::ShortSound, place, what));
        }
        if let count @ 1.. = decoder.overflows() {
            let plural = if count == 1 { "" } else { "s" };
            let what = format!("{count} sample{plural} overflowed");
            warnings.push(Self::new(WarningKind::Overflow, place, what));
        }
        warnings
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
