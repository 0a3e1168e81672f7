//! What a title screen shows.

use crate::edition::Edition;
use crate::workspace::Workspace;
use crate::{Bookmark, Error, TextBox, Wording};
use mitama_pack::Archive;
use mitama_patch::About;
use mitama_vm::{Op, TextOp};
use serde::Serialize;
use sha2::{Digest, Sha256};

/// A game and its translation at a glance.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Contents {
    /// The game that its engine is known from.
    pub title: &'static str,
    /// Tells it from other games, and is the same in any translation. Saves are kept under it.
    pub key: String,
    /// The stories that a new game can start.
    pub openings: Vec<Opening>,
    /// Whether one play-through can leave something to the next.
    pub has_globals: bool,
    /// Whether there is both an original and a translation to show.
    pub has_both_languages: bool,
    /// Whether the story is a mod's.
    pub is_mod: bool,
    /// The language of the translation, as a tag of BCP 47, if it says.
    pub language: Option<String>,
    /// The fingerprint of the patch.
    pub release: Option<String>,
    /// The patch's title and its version, if it says them.
    pub name: Option<String>,
    /// Who made the patch.
    pub authors: Vec<String>,
    /// The box that the pages fit.
    pub text_box: TextBox,
}

/// Where a story starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Opening {
    /// Its first beat.
    pub bookmark: Bookmark,
    /// Whose story it is, if the game has several.
    pub lead: Option<Wording>,
}

impl Edition<'_> {
    pub fn contents(self) -> Result<Contents, Error> {
        let (program, patched) = (self.game.program(), self.patched);
        let opening = |script: usize| {
            let name = &program.scripts()[script].name;
            Opening { bookmark: Bookmark::at_top(name), lead: self.lead(name) }
        };
        let mut openings = Vec::from_iter(program.openings().into_iter().map(opening));
        if openings.len() < 2 || self.game.files.demo_script().is_some() {
            openings = vec![Opening { bookmark: self.opening()?, lead: None }];
        }
        let own_box = || self.workspace.map_or_else(|| self.game.text_box(), Workspace::text_box);
        let about =
            patched.map(|patched| patched.about.clone()).or(self.workspace.map(Workspace::about));
        let About { name, release, language, authors, is_mod, .. } = about.unwrap_or_default();
        Ok(Contents {
            title: self.game.engine.title(),
            key: self.key(),
            openings,
            has_globals: self.game.has_globals(),
            has_both_languages: patched
                .map_or(self.is_translated(), |patched| patched.has_original),
            is_mod,
            language,
            name: [name, release]
                .into_iter()
                .flatten()
                .reduce(|name, release| format!("{name} {release}")),
            authors,
            release: patched.and_then(|patched| patched.release.clone()),
            text_box: patched.map_or_else(own_box, |patched| patched.text_box),
        })
    }

    /// The translation names a lead wherever it names that speaker.
    pub(super) fn lead(self, opening: &str) -> Option<Wording> {
        let source = self.game.engine.lead(opening)?;
        let entries = self.game.catalog().entries().iter();
        let mut lines = entries.filter(|entry| {
            entry.full_name.as_ref().or(entry.speaker.as_ref()).is_some_and(|name| name == source)
        });
        let name = lines.next_back().and_then(|entry| self.layout(&entry.id)?.name);
        Some(Wording { id: None, source: source.into(), pages: name.map(|name| vec![name]) })
    }

    /// The names in an archive's table outlast damage to its scripts.
    fn key(self) -> String {
        let archive =
            self.game.files.script_archive().and_then(|file| Archive::open(file.clone()).ok());
        // A mod's saves outlast its releases, whatever scripts those add.
        let about = self.patched.map(|patched| &patched.about).filter(|about| about.is_mod);
        if let Some(name) = about.and_then(|about| about.name.as_ref()) {
            return hex::encode(
                &Sha256::digest(format!("{}/mod/{name}", self.game.engine.title()))[..8],
            );
        }
        let mut names: Vec<String> = match archive {
            Some(archive) => {
                archive.paths().map(|path| path.to_lowercase().replace(".txt", "")).collect()
            }
            None => {
                self.game.program().scripts().iter().map(|script| script.name.clone()).collect()
            }
        };
        names.sort();
        // A page that a translation adds to a scenario gives the statements after it new numbers.
        let program = self.game.program();
        let shown = program.ops().iter().zip(program.sources());
        let shown = shown.filter(|(op, _)| **op == Op::Text(TextOp::Show));
        names.extend(shown.map(|(_, source)| source.statement.to_string()));
        // A save made in the original would stand for another line there.
        let is_apart = about.is_some() || self.patched.is_some_and(|patched| !patched.has_original);
        names.extend(is_apart.then(|| "/unpaired".into()));
        hex::encode(&Sha256::digest(names.join("\n"))[..8])
    }
}
