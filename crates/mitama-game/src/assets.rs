use crate::Error;
use crate::archive::ArchiveFile;
use mitama_files::Listing;
use mitama_vm::AssetKind;
use std::collections::BTreeMap;

const VOICES: &[&str] = &["shinobi.arc", "kunoichi.arc", "kuno_ex.arc"];
const SOUNDS: &[&str] = &["se.arc", "shinobi.arc", "kunoichi.arc", "kuno_ex.arc"];
const KINDS: [AssetKind; 4] =
    [AssetKind::Image, AssetKind::Music, AssetKind::Sound, AssetKind::Party];

/// The archives that are searched, and the extensions. The shop demo has `game.arc` and WAV.
fn routing(kind: AssetKind) -> (&'static [&'static str], &'static [&'static str]) {
    match kind {
        AssetKind::Image => (&["mitama.arc", "sprite.arc", "bagui.arc", "game.arc"], &[".bmp"]),
        AssetKind::Music => (&["bgm.arc"], &[".xa", ".wav"]),
        AssetKind::Sound | AssetKind::Voice => (SOUNDS, &[".xa", ".wav"]),
        AssetKind::Party => (&["battle.arc"], &[".pty"]),
        _ => (&[], &[]),
    }
}

/// A game's pictures, sounds and battle data. Names have no extension, and match in any case.
#[derive(Debug, Default)]
pub struct Assets {
    folder: Listing,
    archives: BTreeMap<&'static str, ArchiveFile>,
    damaged: Vec<Error>,
}

impl Assets {
    pub(crate) fn open(folder: Listing) -> Self {
        let mut archives = BTreeMap::new();
        let mut damaged = Vec::new();
        for &name in KINDS.into_iter().flat_map(|kind| routing(kind).0) {
            match folder.get(name).map(ArchiveFile::open) {
                Some(Ok(archive)) => drop(archives.insert(name, archive)),
                Some(Err(error)) => damaged.push(error),
                None => {}
            }
        }
        Self { folder, archives, damaged }
    }

    /// Why archives that are there could not be opened. They count as absent.
    pub fn damaged(&self) -> &[Error] {
        &self.damaged
    }

    /// The archives in which assets of this kind belong, if the game has none of them.
    ///
    /// Nothing can then be said about which of those assets exist.
    pub fn absent_archives(&self, kind: AssetKind) -> Option<&'static [&'static str]> {
        let homes = match kind {
            AssetKind::Sound => &SOUNDS[..1],
            AssetKind::Voice => VOICES,
            _ => routing(kind).0,
        };
        (!homes.iter().any(|name| self.archives.contains_key(name))).then_some(homes)
    }

    /// The name of every asset of a kind, as its file spells it.
    pub fn names(&self, kind: AssetKind) -> Vec<String> {
        let loose = self.folder.iter().map(|file| file.name().into_owned());
        let archived = self
            .archives(kind)
            .flat_map(|file| file.archive.entries())
            .map(|entry| entry.name().to_string());
        let stem = |mut name: String| {
            let extension = name.split_off(name.rfind('.')?).to_lowercase();
            routing(kind).1.contains(&extension.as_str()).then_some(name)
        };
        loose.chain(archived).filter_map(stem).collect()
    }

    /// Whether the asset exists.
    pub fn contains(&self, kind: AssetKind, name: &str) -> bool {
        file_names(kind, name).any(|name| {
            self.folder.get(&name).is_some()
                || self.archives(kind).any(|file| file.archive.find(&name).is_some())
        })
    }

    /// Reads an asset, if it exists. A loose file comes before any archive.
    pub fn read(&self, kind: AssetKind, name: &str) -> Result<Option<Vec<u8>>, Error> {
        if let Some(file) = file_names(kind, name).find_map(|name| self.folder.get(&name)) {
            return Ok(Some(file.read()?));
        }
        let read_from = |file: &ArchiveFile| {
            file_names(kind, name)
                .find_map(|name| file.archive.find(&name))
                .map(|entry| file.read(entry))
        };
        self.archives(kind).find_map(read_from).transpose()
    }

    fn archives(&self, kind: AssetKind) -> impl Iterator<Item = &ArchiveFile> {
        routing(kind).0.iter().filter_map(|name| self.archives.get(name))
    }
}

fn file_names(kind: AssetKind, name: &str) -> impl Iterator<Item = String> {
    routing(kind).1.iter().map(move |extension| format!("{name}{extension}"))
}
