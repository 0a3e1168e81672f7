//! `manifest.json`: what a patch applies to, and where in `data.bin` each change is.

use crate::Error;
use crate::hash::Hash;
use crate::rules::{Kind, MAX_ONE, MAX_TOTAL, check_size, may_be_added};
use mitama_cp932::names::identity;
use mitama_files::File;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

const VERSION: u64 = 1;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Manifest {
    pub version: Version,
    pub files: Vec<Target>,
    pub table: Option<Table>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Version(u64);

impl Default for Version {
    fn default() -> Self {
        Self(VERSION)
    }
}

impl Version {
    /// Reads the version alone, since a later one may have changed all the rest.
    pub fn refuse_newer(what: &'static str, json: &[u8]) -> Result<(), Error> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u64,
        }
        match serde_json::from_slice(json) {
            Ok(Versioned { version }) if version > VERSION => Err(Error::Newer { what, version }),
            _ => Ok(()),
        }
    }
}

/// A file of the game, and how it changes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Target {
    pub name: String,
    pub sha256: Hash,
    pub change: Recipe,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub(crate) enum Recipe {
    Whole(Delta),
    New(Delta),
    Entries { replaced: BTreeMap<usize, Delta>, added: Vec<(String, Delta)> },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Delta {
    /// Of the result.
    pub size: u64,
    /// Within `data.bin`.
    pub steps: Range<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base: Option<Base>,
    /// What the steps also copy from, end to end after the base.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub loans: Vec<Loan>,
}

/// A loose script or an archive's entry, in another file of the game than the one that changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Loan {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<usize>,
    /// Of that script or entry alone, so that nobody has to read the rest of a large archive.
    pub sha256: Hash,
}

/// What the steps for an archive's entry copy from, if that is not the usual.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub(crate) enum Base {
    /// All of the archive's text entries, end to end.
    Text,
    /// The entries with these numbers, end to end.
    Entries(Vec<usize>),
}

/// Only the characters travel. A whole `uif_config.json` could make its DLL load other programs.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "lowercase")]
pub(crate) enum Table {
    Substitute(Vec<(char, char)>),
    Tunnel(#[serde(with = "hex")] Vec<u8>),
}

impl Manifest {
    pub fn parse(json: &[u8]) -> Result<Self, Error> {
        Version::refuse_newer("the patch", json)?;
        let manifest: Self = serde_json::from_slice(json).map_err(Error::damaged)?;
        manifest.check()?;
        Ok(manifest)
    }

    pub fn check(&self) -> Result<(), Error> {
        if self.version.0 != VERSION {
            return Err(Error::damaged(format_args!("there is no version {}", self.version.0)));
        }
        let (mut names, mut total) = (HashSet::new(), 0);
        for Target { name, change, .. } in &self.files {
            match (Kind::of(name)?, change) {
                (Kind::Archive, Recipe::Entries { .. }) => {}
                (Kind::Scenario | Kind::Plain, Recipe::Whole(_)) => {}
                (Kind::Plain, Recipe::New(_)) if may_be_added(name) => {}
                _ => return Err(Error::NotGameData { name: name.clone() }),
            }
            if !names.insert(identity(name)) {
                return Err(Error::damaged(format_args!("{name:?} is in it twice")));
            }
            for delta in change.deltas() {
                check_size(&format!("a change to {name:?}"), delta.size, MAX_ONE)?;
                delta.loans.iter().try_for_each(Loan::check)?;
                total += delta.size;
            }
        }
        check_size("the sum of its changes", total, MAX_TOTAL)
    }

    /// How long `data.bin` is.
    pub fn data_len(&self) -> usize {
        self.deltas().map(|delta| delta.steps.end).max().unwrap_or(0)
    }

    pub fn deltas(&self) -> impl Iterator<Item = &Delta> {
        self.files.iter().flat_map(|target| target.change.deltas())
    }
}

impl Target {
    /// What stands for the original of a script that the patch adds.
    pub fn empty_original(&self) -> Option<File> {
        matches!(self.change, Recipe::New(_)).then(|| File::in_memory(&self.name, []))
    }
}

impl Loan {
    fn check(&self) -> Result<(), Error> {
        match (Kind::of(&self.name)?, self.entry) {
            (Kind::Archive, Some(_)) | (Kind::Plain, None) => Ok(()),
            _ => Err(Error::NotGameData { name: self.name.clone() }),
        }
    }
}

impl Recipe {
    fn deltas(&self) -> Vec<&Delta> {
        match self {
            Self::Whole(delta) | Self::New(delta) => vec![delta],
            Self::Entries { replaced, added } => {
                replaced.values().chain(added.iter().map(|(_, delta)| delta)).collect()
            }
        }
    }
}
