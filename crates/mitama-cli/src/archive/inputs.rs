//! What each file in the folder being packed stands for.

use super::convert::Conversion;
use super::source::{Item, Source, join};
use crate::console::Console;
use crate::files::{self, InFile};
use crate::names;
use anyhow::{Context, Result, bail, ensure};
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(super) struct Input<'a> {
    pub path: PathBuf,
    pub size: u64,
    pub role: Role<'a>,
}

pub(super) enum Role<'a> {
    /// A new entry with this CP932 name, in the folder with this index.
    New(usize, Vec<u8>),
    /// An entry of the base. It can be there twice: as it is, and converted.
    Existing(&'a Item, Option<Conversion>),
}

/// The folder's contents. New folders are numbered on from the base's, in order.
#[derive(Default)]
pub(super) struct Inputs<'a> {
    pub files: Vec<Input<'a>>,
    /// Each new folder's path, parent and name.
    pub folders: Vec<(PathBuf, usize, Vec<u8>)>,
}

pub(super) struct Scanner<'a> {
    console: &'a Console,
    flat: bool,
    /// The archives themselves, which may lie in the folder.
    skipped: Vec<&'a Path>,
    known_files: HashMap<String, (&'a Item, Option<Conversion>)>,
    known_folders: HashMap<String, usize>,
    base_folders: usize,
    inputs: Inputs<'a>,
}

impl<'a> Scanner<'a> {
    pub fn new(console: &'a Console, output: &'a Path, base: Option<&'a Source>) -> Self {
        let (items, folders) = base.map_or((&[][..], &[][..]), |base| (&base.items, &base.folders));
        // Later ones win: a name that extraction gives comes before an entry's raw name.
        let raw = items.iter().rev().map(|item| (&item.name.in_archive, item, None));
        let converted = items.iter().filter_map(|item| {
            item.converted.as_ref().map(|(conversion, path)| (path, item, Some(*conversion)))
        });
        let extracted = items.iter().map(|item| (&item.name.on_disk, item, None));
        Self {
            console,
            flat: files::extension(output) == "arc",
            skipped: base.iter().map(|base| base.path.as_path()).chain([output]).collect(),
            known_files: raw
                .chain(converted)
                .chain(extracted)
                .map(|(path, item, conversion)| (path.to_lowercase(), (item, conversion)))
                .collect(),
            known_folders: folders
                .iter()
                .enumerate()
                .map(|(index, folder)| (folder.on_disk.to_lowercase(), index))
                .collect(),
            base_folders: folders.len().max(1),
            inputs: Inputs::default(),
        }
    }

    /// Reports every file that cannot be packed, and gives the others.
    pub fn scan(mut self, root: &Path) -> Result<Inputs<'a>> {
        self.folder(root, "", 0)?;
        Ok(self.inputs)
    }

    fn folder(&mut self, path: &Path, relative: &str, index: usize) -> Result<()> {
        ensure!(
            relative.split('/').count() <= tssystem::pak::MAX_DEPTH,
            "{}: folders nest past the limit of {}",
            path.display(),
            tssystem::pak::MAX_DEPTH
        );
        let folded =
            |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut children = files::list(path)?;
        children.retain(|child| {
            !self.skipped.iter().any(|archive| {
                archive.file_name() == child.file_name() && files::is_same(archive, child)
            })
        });
        children.sort_by_cached_key(folded);
        for equals in children.chunk_by(|a, b| folded(a) == folded(b)) {
            let outcome = match equals {
                [first, second, ..] => Err(anyhow::anyhow!(
                    "{} and {} differ only in letter case, which the game ignores",
                    first.display(),
                    second.display()
                )),
                _ => self
                    .child(&equals[0], &join(relative, &folded(&equals[0])), index)
                    .in_file(&equals[0]),
            };
            self.console.attempt(outcome);
        }
        Ok(())
    }

    fn child(&mut self, path: &Path, relative: &str, parent: usize) -> Result<()> {
        let metadata = path.metadata()?;
        if metadata.is_dir() {
            ensure!(!self.flat, "an .arc archive cannot hold a subfolder");
            ensure!(!path.is_symlink(), "a link to a folder is not followed");
            let index = match self.known_folders.get(relative) {
                Some(&index) => index,
                None => {
                    self.inputs.folders.push((path.into(), parent, entry_name(path)?));
                    self.base_folders + self.inputs.folders.len() - 1
                }
            };
            return self.folder(path, relative, index);
        }
        ensure!(metadata.is_file(), "only files and folders can be packed");
        ensure!(
            u32::try_from(metadata.len()).is_ok(),
            "this file is over the archive's limit of 4 GiB"
        );
        let role = match self.known_files.get(relative) {
            Some(&(item, conversion)) => Role::Existing(item, conversion),
            None => Role::New(parent, entry_name(path)?),
        };
        self.inputs.files.push(Input { path: path.into(), size: metadata.len(), role });
        Ok(())
    }
}

fn entry_name(path: &Path) -> Result<Vec<u8>> {
    let name = path
        .file_name()
        .and_then(|name| name.to_str())
        .context("the name is not text, so it has no CP932 form")?;
    if names::marks_duplicate(name) {
        bail!(
            "`%~` marks the second of two names that differ at most in case; pack with `--base` \
             to restore it, or rename it"
        );
    }
    names::unescape(name).map_or_else(|| Ok(tssystem::encode_text(name)?), Ok)
}

impl Input<'_> {
    /// The entry's new data, or `None` if the base already holds it.
    pub fn changed_data(&self, base: Option<&Source>) -> Result<Option<Vec<u8>>> {
        let data = files::read(&self.path)?;
        let (Role::Existing(item, conversion), Some(base)) = (&self.role, base) else {
            return Ok(Some(data));
        };
        // An entry that cannot be read is one that this file mends.
        match conversion {
            Some(conversion) => {
                conversion.back(data, &base.read(item).unwrap_or_default()).in_file(&self.path)
            }
            None if item.size == self.size
                && base.read(item).is_ok_and(|original| original == data) =>
            {
                Ok(None)
            }
            None => Ok(Some(data)),
        }
    }
}
