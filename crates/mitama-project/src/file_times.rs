//! Tells when files on disk have changed, by their sizes and times.

use mitama_files::{Source, children};
use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct FileTimes(BTreeMap<PathBuf, Option<(u64, SystemTime)>>);

impl FileTimes {
    pub fn of_source(source: &Source) -> Self {
        let listing = source.list().unwrap_or_default();
        Self::default().with(listing.iter().filter_map(|file| file.disk_path()).map(Into::into))
    }

    pub fn with(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        for path in paths {
            let about = path.metadata().ok();
            self.set(path, about.as_ref());
        }
        self
    }

    pub fn set(&mut self, path: PathBuf, about: Option<&Metadata>) {
        self.0.insert(path, about.and_then(|about| Some((about.len(), about.modified().ok()?))));
    }

    /// How long ago the latest change since `earlier` was. Nothing tells when a file was removed.
    pub fn quiet_since(&self, earlier: &Self) -> Duration {
        let changed = earlier.0.iter().filter(|&(path, was)| self.0.get(path) != Some(was));
        let age = |path| self.0.get(path).copied()??.1.elapsed().ok();
        changed.map(|(path, _)| age(path).unwrap_or_default()).min().unwrap_or(Duration::MAX)
    }
}

/// Links to folders are not followed.
pub(crate) fn files_below(folder: &Path) -> Vec<PathBuf> {
    let inside = children(folder).map(|found| found.content).unwrap_or_default();
    let expand = |path: PathBuf| {
        if path.is_dir() && !path.is_symlink() { files_below(&path) } else { vec![path] }
    };
    inside.into_iter().flat_map(expand).collect()
}
