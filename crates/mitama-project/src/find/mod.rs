//! Searches a game for text, speakers, variables and assets.

mod assets;
mod text;
pub(crate) mod variables;

use crate::{Error, Project};
use mitama_l10n::Id;
use mitama_routes::nearest;
use serde::Serialize;

/// How many near matches are offered for a name that the game lacks.
const MOST_SUGGESTED: usize = 3;

/// What to [find](Project::find).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Query<'a> {
    /// Messages, options and titles. Letter case, width, spaces, and line and page breaks are ignored.
    Text {
        /// What they contain. The empty text is in all of them.
        text: &'a str,
        /// Who says them, alone or with others.
        speaker: Option<&'a str>,
    },
    /// Every read and write of a variable. Mitama's flag 9 is `9` or `flag9`.
    Variable(&'a str),
    /// Every use of a picture, a sound or another file, with or without its extension.
    Asset(&'a str),
    /// Assets that no script names, and the uses of variables that are only written or only read.
    Unused,
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Found {
    /// In order of script and line. Unused assets come last.
    pub hits: Vec<Hit>,
    /// For a name that the game lacks, a sentence with the nearest that it has.
    pub doubts: Vec<String>,
    /// Why some archives could not be searched.
    pub damaged: Vec<String>,
}

/// One place that a search found. `script:line` is a target to [solve](Project::solve) or to play from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Hit {
    /// The script or scene. An unused asset has none.
    pub script: Option<String>,
    /// The statement's first line.
    pub line: Option<u32>,
    /// `message`, `option`, `title`, `battle`, `read`, `write` or `asset`.
    pub kind: &'static str,
    /// The text, the statement that uses the variable, or the asset's name.
    pub text: String,
    /// The game's own text, where `text` is its translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Who says it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// The id of the text's entry in a translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// The variable that is read or written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// Where an unused asset is stored, such as `mitama.arc/BG001.bmp`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl Project {
    /// Searches the whole game, whether or not a player can reach what is found.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn find(&self, query: Query<'_>) -> Result<Found, Error> {
        match query {
            Query::Text { text, speaker } => Ok(self.find_text(text, speaker)),
            Query::Variable(name) => Ok(self.find_variable(name)),
            Query::Asset(name) => self.find_asset(name),
            Query::Unused => {
                let mut found = self.find_unused_assets()?;
                found.hits.splice(..0, self.find_one_sided_variables());
                Ok(found)
            }
        }
    }
}

impl Hit {
    fn new(place: Option<(&str, u32)>, kind: &'static str, text: &str) -> Self {
        Self {
            script: place.map(|(script, _)| script.into()),
            line: place.map(|(_, line)| line),
            kind,
            text: text.into(),
            source: None,
            speaker: None,
            id: None,
            variable: None,
            file: None,
        }
    }
}

/// Says that the game has no such name, and which it has that are like it.
fn doubt<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut known = Vec::from_iter(known);
    known.sort_unstable();
    known.dedup();
    let folded = text::fold(name);
    let next_best = || {
        let containing = || known.iter().copied().find(|known| text::fold(known).contains(&folded));
        let best = nearest(name, known.iter().copied()).or_else(containing)?;
        known.retain(|other| !other.eq_ignore_ascii_case(best));
        Some(format!("`{best}`"))
    };
    let near = Vec::from_iter(std::iter::from_fn(next_best).take(MOST_SUGGESTED));
    let hint = (!near.is_empty()).then(|| format!("; did you mean {}?", near.join(" or ")));
    format!("the game has no {sort} `{name}`{}", hint.unwrap_or_default())
}
