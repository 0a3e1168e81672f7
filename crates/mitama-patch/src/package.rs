//! Turns changes into deltas against the game's files, and back.

use crate::bases::Bases;
use crate::delta::Index;
use crate::hash::Hash;
use crate::install::check_unpatched;
use crate::likeness::{Likeness, NewEntry};
use crate::manifest::{Base, Delta, Manifest, Recipe, Table, Target};
use crate::rules::{Kind, check_content, is_text};
use crate::{About, Captions, Error, Injector, delta};
use mitama_cp932::names::identity;
use mitama_cp932::{CharacterTable, Scheme};
use mitama_files::{File, Listing};
use mitama_pack::{Archive, Edits};
use rayon::prelude::*;
use std::collections::BTreeMap;
use tssystem::scenario::Scenario;

/// To hash a larger archive would keep a reader waiting.
const MOST_HASHED_FOR_READING: u64 = 16 << 20;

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
    /// The new entries of an archive.
    Edits(Edits),
}

impl Package {
    /// An empty patch for a mod. Each of its scripts may copy from any script of its archive, since a
    /// modder moves lines between them.
    pub fn of_a_mod() -> Self {
        let mut package = Self::default();
        package.about.is_mod = true;
        package
    }

    /// Takes in the change to one file.
    ///
    /// # Errors
    /// If the file cannot be read, has a patch in it, or is not of a kind that a patch may change.
    pub fn add(&mut self, original: &File, change: &Change) -> Result<(), Error> {
        let (name, sha256) = (original.name().into_owned(), Hash::of(original)?);
        original.disk_path().map_or(Ok(()), |path| check_unpatched(path, sha256))?;
        let change = match (Kind::of(&name)?, change) {
            (Kind::Archive, Change::Edits(edits)) => self.add_entries(original, edits)?,
            (Kind::Plain, Change::Bytes(new)) => {
                Recipe::Whole(self.store(new, delta::encode(&original.read()?, new)))
            }
            // Encrypted text has nothing in common with itself once it has moved.
            (Kind::Scenario, Change::Bytes(new)) => {
                let old = set_encrypted(&name, &original.read()?, false)?.0;
                let new = set_encrypted(&name, new, false)?.0;
                Recipe::Whole(self.store(&new, delta::encode(&old, &new)))
            }
            _ => return Err(Error::NotGameData { name }),
        };
        if original.size()? > MOST_HASHED_FOR_READING {
            self.captions.bases.extend(bases_of(original, &change)?.map(|all| (name.clone(), all)));
        }
        self.manifest.files.push(Target { name, sha256, change });
        Ok(())
    }

    /// Gives back the change that was [added](Self::add) for a file. Nothing is written.
    ///
    /// # Errors
    /// If the patch is not for this very file, or is damaged.
    pub fn change_to(&self, original: &File) -> Result<Change, Error> {
        let (name, hash) = (identity(&original.name()), Hash::of(original)?);
        let mut targets = self.manifest.files.iter();
        match targets.find(|target| target.sha256 == hash && identity(&target.name) == name) {
            Some(target) => self.rebuild(target, original),
            None => Err(Error::OtherEdition { path: original.path().into() }),
        }
    }

    /// What becomes of each file that it changes, for reading a game in memory. Of an archive of over
    /// 16 MiB, only the entries that the changes start from are read and compared.
    ///
    /// An item is an error if the game lacks the file, or the patch is not for it.
    pub fn changes_to(
        &self,
        game: &Listing,
    ) -> impl Iterator<Item = Result<(File, Change), Error>> {
        self.manifest.files.iter().map(|target| {
            let missing =
                || Error::Missing { folder: "the folder".into(), name: target.name.clone() };
            let original = game.get(&target.name).ok_or_else(missing)?;
            let fits = match self.captions.bases.get(&target.name) {
                Some(&bases) => bases_of(original, &target.change).ok() == Some(Some(bases)),
                None => Hash::of(original)? == target.sha256,
            };
            if !fits {
                return Err(Error::OtherEdition { path: original.name().as_ref().into() });
            }
            Ok((original.clone(), self.rebuild(target, original)?))
        })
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

    /// The new pictures and sounds of an archive of which the patch holds over half the bytes.
    /// The least edit changes nearly every byte of a compressed file.
    ///
    /// # Errors
    /// If the archive cannot be read.
    pub fn carried_whole(&self, archive: &File) -> Result<Vec<String>, Error> {
        let target = self.manifest.files.iter().find(|target| target.name == archive.name());
        let Some(Target { change: Recipe::Entries { replaced, added }, .. }) = target else {
            return Ok(Vec::new());
        };
        let is_most = |delta: &Delta| 2 * delta.steps.len() as u64 > delta.size;
        let archive = Archive::open(archive.clone())?;
        let paths = archive
            .paths()
            .enumerate()
            .filter(|(index, path)| !is_text(path) && replaced.get(index).is_some_and(is_most));
        let added = added.iter().filter(|(path, delta)| !is_text(path) && is_most(delta));
        Ok(paths.map(|(_, path)| path).chain(added.map(|(path, _)| path.clone())).collect())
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

    pub(crate) fn rebuild(&self, target: &Target, original: &File) -> Result<Change, Error> {
        let name = &target.name;
        match &target.change {
            Recipe::Whole(delta) if Kind::of(name)? == Kind::Scenario => {
                let (old, was_encrypted) = set_encrypted(name, &original.read()?, false)?;
                let new = self.load(name, &old, delta)?;
                Ok(Change::Bytes(set_encrypted(name, &new, was_encrypted)?.0))
            }
            Recipe::Whole(delta) => self.load(name, &original.read()?, delta).map(Change::Bytes),
            Recipe::Entries { replaced, added } => {
                let archive = Archive::open(original.clone())?;
                let mut edits = Edits::default();
                let bases =
                    Bases::new(&archive, bases_in(replaced, added).any(|base| base == Base::Text))?;
                for (&index, delta) in replaced {
                    let old = bases.bytes(&delta.base_or_usual(Some(index), ""))?;
                    edits.replaced.insert(index, self.load(name, &old, delta)?);
                }
                for (path, delta) in added {
                    let old = bases.bytes(&delta.base_or_usual(None, path))?;
                    edits.added.push((path.clone(), self.load(path, &old, delta)?));
                }
                Ok(Change::Edits(edits))
            }
        }
    }

    fn add_entries(&mut self, original: &File, edits: &Edits) -> Result<Recipe, Error> {
        let archive = Archive::open(original.clone())?;
        let all = NewEntry::all(&archive, edits);
        let borrows = |new: &NewEntry<'_>| {
            is_text(&new.path) && (self.about.is_mod || new.replaces.is_none())
        };
        let bases = Bases::new(&archive, all.iter().any(borrows))?;
        let (text, likeness) = (Index::new(&bases.text), Likeness::of(&archive, &all));
        let steps = all.par_iter().enumerate().map(|(number, new)| {
            let (base, steps) = match borrows(new) {
                true => (Base::Text, text.encode(new.bytes)),
                false => likeness.encode(number, new, &bases)?,
            };
            Ok((
                new.bytes,
                steps,
                Some(base).filter(|base| *base != Base::usual(new.replaces, &new.path)),
            ))
        });
        let steps: Vec<_> = steps.collect::<Result<_, Error>>()?;
        let mut deltas =
            steps.into_iter().map(|(new, steps, base)| Delta { base, ..self.store(new, steps) });
        let replaced = edits.replaced.keys().copied().zip(&mut deltas).collect();
        let added = edits.added.iter().map(|(path, _)| path.clone()).zip(deltas).collect();
        Ok(Recipe::Entries { replaced, added })
    }

    fn store(&mut self, new: &[u8], steps: Vec<u8>) -> Delta {
        let start = self.data.len();
        self.data.extend(steps);
        Delta { size: new.len() as u64, steps: start..self.data.len(), base: None }
    }

    fn load(&self, name: &str, old: &[u8], delta: &Delta) -> Result<Vec<u8>, Error> {
        let steps = self.data.get(delta.steps.clone());
        let new = steps.and_then(|steps| delta::decode(old, steps, delta.size as usize));
        let new =
            new.ok_or_else(|| Error::damaged(format_args!("a change does not fit {name:?}")))?;
        check_content(name, &new)?;
        Ok(new)
    }
}

/// The hash of all that the changes to an archive start from.
fn bases_of(original: &File, change: &Recipe) -> Result<Option<Hash>, Error> {
    let Recipe::Entries { replaced, added } = change else { return Ok(None) };
    let archive = Archive::open(original.clone())?;
    let all = Vec::from_iter(bases_in(replaced, added));
    let entries = all.iter().flat_map(|base| match base {
        Base::Entries(entries) => &entries[..],
        Base::Text => &[],
    });
    Bases::new(&archive, all.contains(&Base::Text))?.hash(entries.copied()).map(Some)
}

fn bases_in(
    replaced: &BTreeMap<usize, Delta>,
    added: &[(String, Delta)],
) -> impl Iterator<Item = Base> {
    let replaced = replaced.iter().map(|(&index, delta)| delta.base_or_usual(Some(index), ""));
    replaced.chain(added.iter().map(|(path, delta)| delta.base_or_usual(None, path)))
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
