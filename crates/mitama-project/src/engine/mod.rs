//! All that differs between the two games. The engine is chosen once, here.

mod mitama;
mod tropical_kiss;

use crate::Error;
use crate::survey::Survey;
use crate::survey::files::Oddities;
use mitama_cp932::Census;
use mitama_files::File;
use mitama_game::{Content, Origin, Role};
use mitama_l10n::{Catalog, Entry, Problem, Style, Translation};
use mitama_script::{Encoding, Script};
use mitama_stage::Picture;
use mitama_vm::Program;
use std::fmt::Debug;
use std::path::{Path, PathBuf};

pub(crate) fn of(files: &mitama_game::Game) -> Box<dyn Engine> {
    match files.content() {
        Content::Scripts(scripts) => Box::new(mitama::Mitama::new(scripts.clone(), files)),
        Content::Scenario(scenario, path) => {
            Box::new(tropical_kiss::TropicalKiss::new(scenario.clone(), path.clone()))
        }
    }
}

/// A game's text and logic, as its own engine stores them. A `script` is an index of the program's.
pub(crate) trait Engine: Debug + Send + Sync {
    /// The game that it is known from.
    fn title(&self) -> &'static str;

    /// Its entries.
    fn catalog(&self) -> Catalog;

    /// The files that hold it, apart from an archive of scripts.
    fn loose_files(&self) -> Vec<PathBuf>;

    /// A script as lines to quote.
    fn lines(&self, script: usize) -> Vec<String>;

    /// Counts the characters that it uses.
    fn take_census(&self, census: &mut Census);

    /// Each file that a translation changes, with its new bytes.
    fn write_in(
        &self,
        translation: &Translation,
        style: &Style,
        problems: &mut Vec<Problem>,
    ) -> Vec<(Origin, Vec<u8>)>;

    /// The `game` that this engine is of, with the `files` of a mod laid over it. `None` if they change
    /// nothing. `encoding` is that of a script which the game lacks.
    fn modded(
        &self,
        game: &mitama_game::Game,
        files: &[File],
        encoding: Encoding,
    ) -> Result<Option<mitama_game::Game>, Error>;

    /// Each part by name, and whether it can be written back unchanged.
    fn round_trips(&self) -> Vec<(&str, bool)>;

    /// Fills in the engine's name, its words, and what bears on each assumption about it.
    fn describe(&self, program: &Program, oddities: &Oddities, survey: &mut Survey);

    /// Which of the files that [made this mod](Self::modded) are no part of it.
    fn unread<'f>(&self, files: &'f [File]) -> Vec<&'f File>;

    /// Each script that is a file of its own: its name, that file, and what it is to the game.
    fn loose_scripts(&self) -> Vec<(&str, &Path, &Role)> {
        Vec::new()
    }

    /// What garbles its entries.
    fn problems(&self) -> Vec<Problem> {
        Vec::new()
    }

    /// The scripts that the toolkit can read and the game cannot, each with the cause.
    fn unreadable_scripts(&self) -> Vec<(usize, String)> {
        Vec::new()
    }

    /// What a text for one of a script's entries is tried in, if its syntax can be upset.
    fn syntax(&self, _script: usize) -> Option<&Script> {
        None
    }

    /// An entry as it runs on the screen, if its source has more in between.
    fn running_text(&self, _program: &Program, _entry: &Entry) -> Option<String> {
        None
    }

    /// The lead character of the story that starts at a script.
    fn lead(&self, _opening: &str) -> Option<&'static str> {
        None
    }

    /// Whether a script that no other loads is a scene that the gallery replays.
    fn is_replay(&self, _script: &str) -> bool {
        false
    }

    /// For a picture that the gallery shows: the name that it shares with its variants.
    fn gallery_name<'n>(&self, picture: &'n str) -> Option<&'n str> {
        Some(picture)
    }

    /// One of its pictures, at the size for our stage.
    fn for_stage(&self, picture: Picture) -> Option<Picture> {
        Some(picture)
    }
}
