//! A patch for players, and all that it says of itself.

use crate::hash::Hash;
use crate::manifest::{Manifest, Table};
use crate::{About, Captions, Error, Injector};
use mitama_cp932::{CharacterTable, Scheme};
use mitama_pack::Edits;
use tssystem::scenario::Scenario;

/// A patch for players. It starts empty, or is [read](Self::read) from a file.
#[derive(Clone, Debug, Default)]
pub struct Package {
    pub(crate) manifest: Manifest,
    pub(crate) data: Vec<u8>,
    pub(crate) captions: Captions,
    pub(crate) about: About,
    pub(crate) untranslated: Option<Box<Package>>,
    /// The team's own words, for the note for players.
    pub(crate) readme: Option<String>,
    /// Only the note for players has this.
    pub(crate) injector: Injector,
    /// The same goes for how many lines are a machine's, of how many.
    pub(crate) machine_text: (usize, usize),
    /// Only the zip for players has this.
    pub(crate) reader: Option<Vec<u8>>,
}

/// What becomes of one file of the game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// The new content of a loose script, a battle file or a scenario.
    Bytes(Vec<u8>),
    /// A loose script that the game lacks. An empty file of its name stands for the original.
    New(Vec<u8>),
    /// The new entries of an archive.
    Edits(Edits),
}

impl Package {
    /// An empty patch for a mod. Each of its scripts may copy from any other, since a modder moves lines
    /// between them.
    pub fn of_a_mod() -> Self {
        let mut package = Self::default();
        package.about.is_mod = true;
        package
    }

    /// Whether it changes no file.
    pub fn is_empty(&self) -> bool {
        self.manifest.deltas().next().is_none() && self.manifest.table.is_none()
    }

    /// Eight hex digits that tell this release of a translation from any other.
    pub fn fingerprint(&self) -> String {
        let described =
            serde_json::to_vec(&(&self.manifest, &self.captions, Hash::of_bytes(&self.data)));
        let about = (self.about != About::default())
            .then(|| serde_json::to_vec(&self.about).ok())
            .flatten();
        Hash::of_bytes(&[described.ok(), about].map(Option::unwrap_or_default).concat())
            .abbreviated()
    }

    /// What it says that it is.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// Sets that, and the team's own words that the note for players starts with.
    pub fn set_about(&mut self, about: About, readme: Option<String>) {
        (self.about, self.readme) = (about, readme);
    }

    /// What it holds for the reader alone.
    pub fn captions(&self) -> &Captions {
        &self.captions
    }

    /// Sets that.
    pub fn set_captions(&mut self, captions: Captions) {
        self.captions = Captions { bases: std::mem::take(&mut self.captions.bases), ..captions };
    }

    /// For a translated mod, the patch that gives its scripts without the translation. The reader
    /// plays those, so that its saves and reports name a line alike in any translation.
    pub fn untranslated(&self) -> Option<&Self> {
        self.untranslated.as_deref()
    }

    /// Sets that. Only its changes are kept.
    pub fn set_untranslated(&mut self, Self { manifest, data, .. }: Self) {
        self.untranslated = Some(Self { manifest, data, ..Self::default() }.into());
    }

    /// Has the zip carry the [reader](crate::READER).
    pub fn set_reader(&mut self, page: Vec<u8>) {
        self.reader = Some(page);
    }

    /// Sets the characters that the translation needs beyond CP932.
    pub fn set_table(&mut self, scheme: Scheme, table: &CharacterTable) {
        self.manifest.table = Some(match scheme {
            Scheme::Substitute => Table::Substitute(table.stand_ins().into()),
            _ => Table::Tunnel(table.sjis_ext()),
        });
    }

    /// Has the note for players name the DLL that their game would load.
    pub fn set_injector(&mut self, injector: Injector) {
        self.injector = injector;
    }

    /// Has the note for players say that so many of `all` lines are a machine's, and unreviewed.
    pub fn set_machine_text(&mut self, lines: usize, all: usize) {
        self.machine_text = (lines, all);
    }

    /// The characters that were [set](Self::set_table).
    pub fn table(&self) -> Option<(Scheme, CharacterTable)> {
        Some(match self.manifest.table.as_ref()? {
            Table::Substitute(pairs) => {
                (Scheme::Substitute, CharacterTable::new(pairs.clone(), &[]))
            }
            Table::Tunnel(file) => (Scheme::Tunnel, CharacterTable::new([], file)),
        })
    }
}

/// Gives the scenario in the form asked for, and whether it was encrypted.
pub(crate) fn set_encrypted(
    name: &str,
    file: &[u8],
    encrypted: bool,
) -> Result<(Vec<u8>, bool), Error> {
    let mut scenario =
        Scenario::parse(file).map_err(|_| Error::NotGameData { name: name.into() })?;
    let was_encrypted = scenario.is_encrypted();
    scenario.set_encrypted(encrypted);
    Ok((scenario.to_bytes(), was_encrypted))
}
