//! Every picture and sound of a game, and the one way to find the file that a script names.

pub(crate) mod mitama;
mod names;

pub use names::{key, sort_of, stem};

use crate::Error;
use mitama_cp932::names::{identity, key as name_key};
use mitama_files::{File, Listing, extension};
use mitama_pack::{Archive, Edits, MediaKind};
use mitama_vm::AssetKind;
use std::collections::{HashMap, HashSet};
use std::io::Read;

/// Where an engine looks for one kind of asset, after the loose files.
pub(crate) struct Route {
    archives: &'static [&'static str],
    /// Those among them in which such assets belong.
    homes: &'static [&'static str],
    extensions: &'static [&'static str],
}

/// `None` where nobody knows how the engine finds its files. Any of the right name will do then.
pub(crate) type Routing = Option<fn(AssetKind) -> Route>;

/// A game's pictures, sounds, films and battle parties, loose or in archives. Each has an index.
#[derive(Debug, Default)]
pub struct Assets {
    routing: Routing,
    assets: Vec<Asset>,
    by_key: HashMap<String, Vec<usize>>,
    /// Each with the name of its file.
    archives: Vec<(String, Archive)>,
    damaged: Vec<Error>,
}

#[derive(Debug)]
struct Asset {
    archive: Option<usize>,
    /// Its path in that archive, or its file's name.
    name: String,
    data: Data,
}

#[derive(Debug)]
enum Data {
    File(File),
    Entry { archive: usize, entry: usize },
}

impl Assets {
    pub(crate) fn open(folder: &Listing, routing: Routing, edited: &[(File, Edits)]) -> Self {
        let mut assets = Self { routing, ..Self::default() };
        for file in folder.iter() {
            if matches!(extension(file.path()).as_str(), "arc" | "pak") {
                let edits = edited.iter().find(|(archive, _)| archive.path() == file.path());
                assets.add_archive(file, edits.map_or(&Edits::default(), |(_, edits)| edits));
            } else {
                assets.add(None, file.name().into(), Data::File(file.clone()));
            }
        }
        assets
    }

    fn add_archive(&mut self, file: &File, edits: &Edits) {
        let opened = match Archive::open(file.clone()) {
            Ok(opened) => opened,
            Err(error) => return self.damaged.push(error.into()),
        };
        self.damaged.extend(opened.check_tables().err().map(Error::from));
        let archive = self.archives.len();
        let edit = |name: &str, bytes: &[u8]| Data::File(File::in_memory(name, bytes));
        for (entry, name) in opened.paths().enumerate() {
            let data = edits.replaced.get(&entry).map(|bytes| edit(&name, bytes));
            self.add(Some(archive), name, data.unwrap_or(Data::Entry { archive, entry }));
        }
        for (name, bytes) in &edits.added {
            self.add(Some(archive), name.clone(), edit(name, bytes));
        }
        self.archives.push((file.name().into(), opened));
    }

    fn add(&mut self, archive: Option<usize>, name: String, data: Data) {
        if sort_of(&name).is_some() {
            self.by_key.entry(key(&name)).or_default().push(self.assets.len());
            self.assets.push(Asset { archive, name, data });
        }
    }

    /// What is wrong with archives that are there. One that cannot be opened counts as absent.
    pub fn damaged(&self) -> &[Error] {
        &self.damaged
    }

    /// Where each asset is stored, such as `mitama.arc/BG001.bmp`.
    pub fn paths(&self) -> impl Iterator<Item = String> {
        self.assets.iter().map(|Asset { archive, name, .. }| match archive {
            Some(archive) => format!("{}/{name}", self.archives[*archive].0),
            None => name.clone(),
        })
    }

    /// The names of the archives that came with the game, and are not somebody's backups.
    pub fn own_archives(&self) -> Vec<&str> {
        let names = Vec::from_iter(self.archives.iter().map(|(name, _)| name.as_str()));
        let Some(route) = self.routing else {
            let own = (0..names.len()).filter(|&archive| !self.is_backup(archive));
            return own.map(|archive| names[archive]).collect();
        };
        let known =
            [AssetKind::Image, AssetKind::Music, AssetKind::Sound].map(|kind| route(kind).archives);
        let is_known =
            |name: &&str| known.concat().iter().any(|own| own.eq_ignore_ascii_case(name));
        names.into_iter().filter(is_known).collect()
    }

    /// Whether most of an archive's assets are also in one that is edited or has a shorter name, as with
    /// `ev_old.pak` and `ev.pak`.
    fn is_backup(&self, archive: usize) -> bool {
        let edited = (0..self.assets.len()).filter(|&index| self.is_edited(index));
        let edited = HashSet::<_>::from_iter(edited.filter_map(|index| self.assets[index].archive));
        let rank = |archive: usize| (!edited.contains(&archive), self.archives[archive].0.len());
        let comes_first = |&other: &usize| {
            self.assets[other].archive.is_some_and(|home| rank(home) < rank(archive))
        };
        let own = Vec::from_iter(self.assets.iter().filter(|asset| asset.archive == Some(archive)));
        let shared =
            own.iter().filter(|asset| self.by_key[&key(&asset.name)].iter().any(comes_first));
        2 * shared.count() > own.len()
    }

    /// The file that a script means by a name, if it lies loose beside archives that all lack it.
    pub fn only_loose(&self, kind: AssetKind, name: &str) -> Option<&str> {
        let Asset { name: file, .. } = &self.assets[self.find(kind, name)?];
        let has_archives = !self.archives.is_empty() && self.absent_archives(kind).is_none();
        let is_loose = |&index: &usize| self.assets[index].archive.is_none();
        (has_archives && self.by_key[&key(file)].iter().all(is_loose)).then_some(file)
    }

    /// Whether the asset with an index comes from the edits of its archive.
    pub fn is_edited(&self, index: usize) -> bool {
        matches!(self.assets.get(index), Some(Asset { archive: Some(_), data: Data::File(_), .. }))
    }

    /// Whether it is known how the engine finds its files. Otherwise [`find`](Self::find) guesses.
    pub fn is_routed(&self) -> bool {
        self.routing.is_some()
    }

    /// The asset that a script means by a name, which matches in any letter case.
    pub fn find(&self, kind: AssetKind, name: &str) -> Option<usize> {
        let named = |key: String| self.by_key.get(&key).into_iter().flatten().copied();
        let Some(route) = self.routing.map(|route| route(kind)) else {
            let sort = if kind == AssetKind::Image { "picture" } else { "sound" };
            let fitting =
                named(key(name)).filter(|&index| sort_of(&self.assets[index].name) == Some(sort));
            // Not by the order of entries, which changes when a folder is added to.
            return fitting.min_by_key(|&index| {
                let Asset { archive, name, .. } = &self.assets[index];
                (archive, name.matches('/').count(), name.to_lowercase())
            });
        };
        let rank = |index: usize| {
            let (order, own) = self.place_on(&route, index)?;
            let is_respelt = identity(own) != identity(name);
            (name_key(own) == name_key(name)).then_some((order, is_respelt, index))
        };
        let file_name = format!("{name}.{}", route.extensions.first()?);
        named(key(&file_name)).filter_map(rank).min().map(|(.., index)| index)
    }

    /// The name of every asset of a kind, as its file spells it. There are none unless it is
    /// [known](Self::is_routed) where to look.
    pub fn names(&self, kind: AssetKind) -> Vec<String> {
        let Some(route) = self.routing.map(|route| route(kind)) else { return Vec::new() };
        let found = (0..self.assets.len()).filter_map(|index| self.place_on(&route, index));
        let mut found = Vec::from_iter(found);
        found.sort_by_key(|&((archive, _), _)| archive);
        found.into_iter().map(|(_, name)| name.into()).collect()
    }

    /// How soon a search comes to an asset, by archive and extension, and its name without that.
    fn place_on(&self, route: &Route, index: usize) -> Option<((Option<usize>, usize), &str)> {
        let Asset { archive, name, .. } = &self.assets[index];
        let (stem, extension) = name.rsplit_once('.')?;
        let among =
            |all: &[&str], own: &str| all.iter().position(|one| one.eq_ignore_ascii_case(own));
        let archive = match archive {
            Some(archive) => Some(among(route.archives, &self.archives[*archive].0)?),
            None => None,
        };
        Some(((archive, among(route.extensions, extension)?), stem))
    }

    /// The archives in which assets of this kind belong, if the game has none of them.
    ///
    /// Nothing can then be said about which of those assets exist.
    pub fn absent_archives(&self, kind: AssetKind) -> Option<&'static [&'static str]> {
        let homes = self.routing?(kind).homes;
        let is_there =
            |home: &&str| self.archives.iter().any(|(own, _)| own.eq_ignore_ascii_case(home));
        (!homes.iter().any(is_there)).then_some(homes)
    }

    /// Reads the asset with an index, if there is one.
    ///
    /// # Errors
    /// If it is damaged, or too large.
    pub fn read(&self, index: usize) -> Result<Option<Vec<u8>>, Error> {
        let read = |asset: &Asset| match &asset.data {
            Data::File(file) => Ok(file.read()?),
            &Data::Entry { archive, entry } => Ok(self.archives[archive].1.read(entry)?),
        };
        self.assets.get(index).map(read).transpose()
    }

    /// If an asset is in another format than its name says: the real one, and that of the name.
    pub fn misnamed(&self, index: usize) -> Option<[MediaKind; 2]> {
        let Asset { name, data, .. } = self.assets.get(index)?;
        let named = MediaKind::by_name(name)?;
        let real = match data {
            &Data::Entry { archive, entry } => self.archives[archive].1.media_kind(entry)?,
            Data::File(file) => {
                let mut start = Vec::new();
                file.open().ok()?.take(32).read_to_end(&mut start).ok()?;
                MediaKind::by_content(&start)?
            }
        };
        (real != named).then_some([real, named])
    }
}
