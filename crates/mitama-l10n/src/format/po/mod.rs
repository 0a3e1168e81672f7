//! gettext PO. The `polib` crate panics on a line that lacks its quotes and gives no line numbers,
//! and translators edit these files by hand, so it serves only as the tests' oracle.

mod edit;
mod read;
mod write;

pub(super) use edit::edit;
pub(super) use read::read;
pub(super) use write::{write, write_speakers};

/// The stem of the file of speakers' names.
pub(crate) const SPEAKERS: &str = "_speakers";

// What our comments for translators say, after `#. `.
const SPEAKERS_NAME: &str = "a speaker's name";
const ASIDE: &str = "aside: this line is gone from the game";
const REACHED_BY: &str = "reached by";
const NAME: &str = "name";
const COLUMN: &str = "column";
/// An empty `msgstr` means no translation, so a translation that is empty needs saying.
const EMPTY: &str = "an empty msgstr shows nothing here";
