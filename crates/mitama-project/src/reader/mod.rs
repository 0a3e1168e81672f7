//! A game as a player has it: a folder, perhaps a patch, and no translation files.

mod contents;
mod gallery;
mod hints;
mod opening;
mod pairing;
mod patching;
mod report;

pub use contents::{Contents, Opening};
pub use gallery::{Exhibit, Gallery};
pub use hints::{Hint, Reach, Trail};
pub(crate) use opening::{Opened, open, open_original};
pub use report::{LineReport, Reported};

use mitama_game::Assets;
use mitama_l10n::{Id, Layout, TextBox};
use std::collections::HashMap;

/// What a patch has made of a game. Play follows the original, so that a saved place is the same in
/// every release, and takes its words and its assets from here.
#[derive(Debug)]
pub(crate) struct Patched {
    pub words: Words,
    pub assets: Assets,
    /// Whether the game that play follows has the original's words, and not the patch's.
    has_original: bool,
    text_box: TextBox,
    /// The patch's fingerprint, unless all that is left of it is a patched folder.
    release: Option<String>,
    about: mitama_patch::About,
}

/// What a patched game says in place of the original's words.
#[derive(Debug, Default)]
pub(crate) struct Words {
    pub layouts: HashMap<Id, Layout>,
    /// By the address of each op of a scenario that names a speaker.
    pub speakers: HashMap<usize, String>,
}
