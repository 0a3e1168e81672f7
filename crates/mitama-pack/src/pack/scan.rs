//! Finds what each file in the folder being packed stands for.

use super::change::{Changes, Incoming, NewFolder, Role};
use super::write::Format;
use crate::archive::{Archive, Entry};
use crate::error::{At, Error};
use crate::media::Kind;
use crate::{Code, Warning};
use mitama_cp932::names::{NameMap, identity, respell};
use mitama_files::{File, safe_name};
use std::path::{Path, PathBuf};
use tssystem::pak::{MAX_DEPTH, ROOT};

#[derive(Default)]
pub(super) struct Found<'a> {
    pub changes: Changes<'a>,
    pub litter: Vec<PathBuf>,
    /// Why some files cannot be packed.
    pub errors: Vec<Error>,
    pub warnings: Vec<Warning>,
}

/// `archives` are the resolved paths of the base and the output, which may lie in the folder.
pub(super) fn scan<'a>(
    root: &Path,
    format: Format,
    base: Option<&'a Archive>,
    archives: Vec<PathBuf>,
) -> Result<Found<'a>, Error> {
    let known = base.map_or_else(|| vec![Known::default()], Known::of);
    let mut scanner = Scanner { format, base, archives, known, found: Found::default() };
    scanner.folder(root, &Place { index: ROOT, path: String::new(), depth: 1 })?;
    Ok(scanner.found)
}

/// What one folder of the base holds, by every name that a file for it may have.
#[derive(Default)]
struct Known<'a> {
    files: NameMap<(&'a str, &'a Entry, bool)>,
    folders: NameMap<usize>,
    /// Its pictures and sounds, by name without the extension.
    stems: NameMap<&'a Entry>,
}

impl<'a> Known<'a> {
    fn of(base: &'a Archive) -> Vec<Self> {
        let mut known: Vec<Self> = base.folders.iter().map(|_| Self::default()).collect();
        // The first to claim a name keeps it: one that extraction gives comes before a raw one.
        let extracted = base.entries.iter().map(|entry| (&entry.name.on_disk, entry, false));
        let converted =
            base.entries.iter().filter_map(|entry| Some((entry.converted.as_ref()?, entry, true)));
        let raw = base.entries.iter().map(|entry| (&entry.name.in_archive, entry, false));
        for (name, entry, is_for_editors) in extracted.chain(converted).chain(raw) {
            let folder = &mut known[entry.name.folder];
            folder.files.insert(name, (name, entry, is_for_editors));
            if Kind::by_name(name).is_some() {
                folder.stems.insert(stem(name), entry);
            }
        }
        for (index, name) in base.folders.iter().enumerate().skip(ROOT + 1) {
            known[name.folder].folders.insert(&name.on_disk, index);
        }
        known
    }
}

/// A folder of the new archive.
struct Place {
    index: usize,
    /// Its path there, with a `/` at the end unless it is the root.
    path: String,
    depth: usize,
}

struct Scanner<'a> {
    format: Format,
    base: Option<&'a Archive>,
    archives: Vec<PathBuf>,
    /// By folder, the new ones too.
    known: Vec<Known<'a>>,
    found: Found<'a>,
}

impl<'a> Scanner<'a> {
    fn folder(&mut self, path: &Path, place: &Place) -> Result<(), Error> {
        if place.depth > MAX_DEPTH + 1 {
            return Err(Error::OverLimit(format!("folders nest past the limit of {MAX_DEPTH}")));
        }
        let listed = mitama_files::children(path)?;
        // What the base itself holds is content, whatever it is called.
        let known = &self.known[place.index];
        let is_known = |path: &PathBuf| {
            known.files.get(&name_of(path)).is_some() || known.folders.get(&name_of(path)).is_some()
        };
        let (rescued, litter): (Vec<_>, Vec<_>) = listed.litter.into_iter().partition(is_known);
        self.found.litter.extend(litter);

        let is_archive = |path: &PathBuf| {
            let named_alike =
                self.archives.iter().any(|other| other.file_name() == path.file_name());
            named_alike && self.archives.contains(&mitama_files::resolve(path))
        };
        let content = listed.content.into_iter().chain(rescued).filter(|path| !is_archive(path));
        let mut children: Vec<(String, PathBuf)> =
            content.map(|path| (identity(&name_of(&path)), path)).collect();
        children.sort();
        let is_here = |name: &str| children.binary_search_by_key(&name, |child| &child.0).is_ok();
        for equals in children.chunk_by(|a, b| a.0 == b.0) {
            let outcome = match equals {
                [(_, first), (_, second), ..] => Err(Error::Refused(format!(
                    "{} and {} differ only in letter case or spelling, which the game ignores",
                    first.display(),
                    second.display()
                ))),
                _ => self.child(&equals[0].1, place, is_here).at(equals[0].1.display()),
            };
            self.found.errors.extend(outcome.err());
        }
        Ok(())
    }

    /// `is_here` says whether the folder has a file with some [`identity`].
    fn child(
        &mut self,
        path: &Path,
        place: &Place,
        is_here: impl Fn(&str) -> bool,
    ) -> Result<(), Error> {
        let metadata = path.metadata()?;
        if metadata.is_dir() {
            let inner = self.subfolder(path, place)?;
            return self.folder(path, &inner);
        }
        if !metadata.is_file() {
            return Err(Error::Refused("only files and folders can be packed".into()));
        }
        if u32::try_from(metadata.len()).is_err() {
            return Err(Error::OverLimit("this file is over the archive's limit of 4 GiB".into()));
        }

        let name = name_of(path);
        let nearest = self.known[place.index].files.get(&name).copied();
        let is_exact = |known: &str| identity(known) == identity(&name);
        let role =
            match nearest.filter(|&(known, ..)| is_exact(known) || !is_here(&identity(known))) {
                Some((known, entry, is_for_editors)) => {
                    if !is_exact(known) {
                        let what = format!("this stands for the entry `{}`", entry.name.in_archive);
                        self.found.warnings.push(Warning::warning(
                            Code::Respelt,
                            path.display().to_string(),
                            what,
                        ));
                    }
                    Role::Existing { entry, is_for_editors }
                }
                None => {
                    self.found.warnings.extend(self.unconverted(path, place));
                    let name = entry_name(path)?;
                    let path = format!("{}{}", place.path, mitama_cp932::decode(&name));
                    Role::New { folder: place.index, name, path, is_converted: false }
                }
            };
        let change = Incoming { file: File::on_disk(path), size: metadata.len(), role };
        self.found.changes.files.push(change);
        Ok(())
    }

    fn subfolder(&mut self, path: &Path, parent: &Place) -> Result<Place, Error> {
        if self.format == Format::Arc {
            return Err(Error::Refused("an .arc archive cannot hold a subfolder".into()));
        }
        if path.is_symlink() {
            return Err(Error::Refused("a link to a folder is not followed".into()));
        }
        let known = self.known[parent.index].folders.get(&name_of(path));
        let (index, name) = match known.copied().zip(self.base) {
            Some((index, base)) => (index, base.folders[index].in_archive.clone()),
            None => {
                let name = entry_name(path)?;
                let text = mitama_cp932::decode(&name).into_owned();
                let folder = NewFolder { path: path.into(), parent: parent.index, name };
                self.found.changes.folders.push(folder);
                self.known.push(Known::default());
                (self.known.len() - 1, text)
            }
        };
        Ok(Place { index, path: format!("{}{name}/", parent.path), depth: parent.depth + 1 })
    }

    /// A new picture or sound that the game will not find under that name.
    fn unconverted(&self, path: &Path, place: &Place) -> Option<Warning> {
        let name = name_of(path);
        let kind = Kind::by_name(&name)?;
        let what = match self.known[place.index].stems.get(stem(&name)) {
            Some(entry) => format!(
                "this is added beside the entry `{}`, and does not replace it",
                entry.name.in_archive
            ),
            None if self.format == Format::Arc && !matches!(kind, Kind::Bmp | Kind::Xa) => {
                "this is stored as it is, since it stands for no entry of a base archive".into()
            }
            None => return None,
        };
        Some(Warning::warning(Code::Unconverted, path.display().to_string(), what))
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

fn entry_name(path: &Path) -> Result<Vec<u8>, Error> {
    let refused = |reason: &str| Error::Refused(reason.into());
    let name = path.file_name().and_then(|name| name.to_str());
    let name = respell(name.ok_or(refused("the name is not text, so it has no CP932 form"))?);
    if safe_name::marks_duplicate(&name) {
        return Err(refused(
            "`%~` marks the second of two names that differ at most in case; pack over the archive \
             that it came from, or rename it",
        ));
    }
    let encoded = || mitama_cp932::encode(&name).map_err(|error| refused(&error.to_string()));
    safe_name::unescape(&name).map_or_else(encoded, Ok)
}
