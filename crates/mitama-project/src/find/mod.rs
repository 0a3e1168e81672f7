//! Searches a game for text, speakers, variables and assets.

mod assets;
mod hits;
mod text;
pub(crate) mod variables;

pub use hits::{Found, Hit};

use crate::Error;
use crate::edition::Edition;

/// What to [find](crate::Project::find).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Query<'a> {
    /// Messages, options and titles. Letter case, accents, width, spaces, and line and page breaks are ignored.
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

impl Edition<'_> {
    pub fn find(self, query: Query<'_>) -> Result<Found, Error> {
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
