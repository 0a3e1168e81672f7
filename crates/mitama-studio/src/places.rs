//! Where the studio reads and writes. No request can name a path, so they are all chosen here.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf, absolute};

#[derive(Clone, Debug)]
pub(crate) struct Places {
    pub game: PathBuf,
    pub translation: PathBuf,
    pub patched: PathBuf,
    pub release: PathBuf,
}

impl Places {
    pub fn new(game: &Path, translation: Option<&Path>) -> Self {
        let game = with_a_name(game);
        let translation = translation.map_or_else(|| beside(&game, "-translation"), with_a_name);
        let [patched, release] = ["-patched", ".zip"].map(|suffix| beside(&translation, suffix));
        Self { game, translation, patched, release }
    }

    /// A browser keeps unsaved text by port, so a translation gets the same one whenever it is free.
    pub fn usual_port(&self) -> u16 {
        const DYNAMIC_PORTS: std::ops::Range<u16> = 49_152..65_535;
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.translation);
        DYNAMIC_PORTS.start + (hash % DYNAMIC_PORTS.len() as u64) as u16
    }
}

/// The whole path, ending in a name even if it was given as `.` or `..`.
fn with_a_name(path: &Path) -> PathBuf {
    let whole = absolute(path).ok().filter(|whole| whole.file_name().is_some());
    let whole = whole.or_else(|| path.canonicalize().ok()).unwrap_or_else(|| path.into());
    whole.components().collect()
}

fn beside(path: &Path, suffix: &str) -> PathBuf {
    let name = if path.is_file() { path.file_stem() } else { path.file_name() };
    let mut name = name.unwrap_or("mitama".as_ref()).to_owned();
    name.push(suffix);
    path.with_file_name(name)
}
