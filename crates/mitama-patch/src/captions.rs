//! `captions.json`: what the reader shows or needs, and the patched game has no place for.

use crate::Error;
use crate::hash::Hash;
use crate::manifest::Version;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The part of a [`Package`](crate::Package) that is only for the reader. The applier passes it over.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Captions {
    pub(crate) version: Version,
    /// The translated name of each speaker whom the patched scripts keep as a code.
    pub names: BTreeMap<String, String>,
    /// By script, and by the line at which a message starts in the original.
    pub lines: BTreeMap<String, BTreeMap<u32, Caption>>,
    /// For each large archive, the hash of what its changes start from.
    pub(crate) bases: BTreeMap<String, Hash>,
}

/// What is special about one message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Caption {
    /// Its speaker's name, if that is not the one in [`Captions::names`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How many pages each of its own has become. It is empty if each is still one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pages: Vec<usize>,
}

impl Captions {
    /// What is special about the message at a line, if anything is.
    pub fn at(&self, script: &str, line: u32) -> Option<&Caption> {
        self.lines.get(script)?.get(&line)
    }

    pub(crate) fn parse(json: &[u8]) -> Result<Self, Error> {
        Version::refuse_newer("the patch", json)?;
        serde_json::from_slice(json).map_err(Error::damaged)
    }
}
