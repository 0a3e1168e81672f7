use crate::Error;
use crate::archive::ArchiveFile;
use crate::size::{Tally, check_len, script_parts};
use mitama_cp932::CharacterTable;
use mitama_cp932::names::{self, NameMap};
use mitama_files::File;
use mitama_script::{Code, Encoding, MAX_SCRIPT_LEN, Script};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Larger scripts are parsed one at a time, so that memory does not grow with the number of cores.
const LARGEST_IN_PARALLEL: u64 = 1 << 20;

/// The script of the shop demo, as its `mitama.ini` names it until somebody changes that.
pub const DEMO_SCRIPT: &str = "mitamademo";

/// One of a game's scripts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScriptFile {
    /// Its name, in lower case and without `.txt`.
    pub name: String,
    /// Where it is stored.
    pub origin: Origin,
    /// Its contents.
    pub script: Script,
    /// What it is to the rest of the game.
    pub role: Role,
}

/// What a script is to the rest of its game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Every copy of the game is taken to have it.
    Own,
    /// It is loose, and the same as the entry that it hides, which is here.
    Extracted(Origin),
    /// It lies beside an archive that is whole without it, and the game plays it. It is an update, or
    /// somebody's draft.
    Overlay,
    /// It is loose, and nothing loads it. It lies beside an archive or the demo, or is named as a copy is.
    Stray,
}

/// Where a script is stored. A file in memory has its name for a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// In a file of its own.
    Loose(PathBuf),
    /// In an archive.
    Archived {
        /// The archive.
        archive: PathBuf,
        /// The entry's index in it.
        index: usize,
    },
    /// Nowhere yet: a mod adds it under this name.
    Added(String),
}

impl ScriptFile {
    /// Fails if the script is so far from readable that it has no statements.
    pub(crate) fn readable(self) -> Result<Self, Error> {
        let Some(fatal) = self.script.why_unreadable() else {
            return Ok(self);
        };
        let (path, message) = match self.origin {
            Origin::Loose(path) => (path, fatal.message.clone()),
            Origin::Added(name) => (name.into(), fatal.message.clone()),
            Origin::Archived { archive, .. } => {
                (archive, format!("entry `{}.txt`: {}", self.name, fatal.message))
            }
        };
        Err(match fatal.code {
            Code::TooLarge => Error::ScriptTooLarge { path, message },
            _ => Error::Script { path, message },
        })
    }
}

pub(crate) fn script_name(file_name: &str) -> String {
    let name = file_name.to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).into()
}

/// The files that may hold a game's scripts.
pub(crate) struct Candidates<'a> {
    /// What errors about the whole game call it.
    pub path: &'a Path,
    pub archive: Option<&'a File>,
    pub loose: Vec<&'a File>,
    /// The script that the shop demo starts with.
    pub opening: Option<&'a str>,
    pub encoding: Option<Encoding>,
    pub characters: CharacterTable,
}

/// A script that has not been read yet.
struct Stored<'a> {
    name: String,
    size: u64,
    place: Place<'a>,
}

enum Place<'a> {
    Loose(&'a File),
    Archived(&'a ArchiveFile, &'a mitama_arc::Entry),
}

impl Candidates<'_> {
    /// The game's scripts, by name. Loose ones override archived ones.
    ///
    /// Beside an archive or an opening script, a text file may well be a read-me. It then counts
    /// only if it has a command, overrides an entry, or is loaded.
    ///
    /// What cannot be read is left out, and added to `damage`.
    pub fn gather(&self, damage: &mut Vec<Error>) -> Result<Vec<ScriptFile>, Error> {
        let archive = self.archive.and_then(|file| keep(ArchiveFile::open(file), damage));
        let mut stored: Vec<Stored<'_>> = archive.iter().flat_map(archived).collect();
        let archived_count = stored.len();
        for file in &self.loose {
            stored.push(Stored {
                name: script_name(&file.name()),
                size: file.size().unwrap_or(0),
                place: Place::Loose(file),
            });
        }
        let mut parsed = self.parse(&stored)?;
        let loose = parsed.split_off(archived_count);
        let [parsed, loose] = [parsed, loose].map(|outcomes| {
            Vec::from_iter(outcomes.into_iter().filter_map(|outcome| keep(outcome, damage)))
        });

        let [wanted_by_archive, wanted_by_loose] = [&parsed, &loose].map(|files| {
            let loaded = files.iter().flat_map(|file| file.script.loaded());
            HashSet::<_>::from_iter(loaded.chain(self.opening).map(names::key))
        });
        let in_archive: NameMap<String> =
            parsed.iter().map(|file| (&file.name, file.name.clone())).collect();
        let only_scripts_here = self.archive.is_none() && self.opening.is_none();

        let mut scripts: BTreeMap<String, ScriptFile> =
            parsed.into_iter().map(|file| (file.name.clone(), file)).collect();
        for mut file in loose {
            let overridden = in_archive.get(&file.name);
            let is_needed = wanted_by_archive.contains(&names::key(&file.name));
            let is_loaded = is_needed || wanted_by_loose.contains(&names::key(&file.name));
            if only_scripts_here || overridden.is_some() || is_loaded || file.script.has_command() {
                file.role = match overridden.and_then(|name| scripts.get(name)) {
                    Some(entry) if entry.script.as_bytes() == file.script.as_bytes() => {
                        Role::Extracted(entry.origin.clone())
                    }
                    Some(_) => Role::Overlay,
                    None if file.name == DEMO_SCRIPT => Role::Own,
                    None if !is_loaded && (!only_scripts_here || is_named_as_copy(&file.name)) => {
                        Role::Stray
                    }
                    None if !is_needed && archive.is_some() => Role::Overlay,
                    None => Role::Own,
                };
                file.name = overridden.cloned().unwrap_or(file.name);
                scripts.insert(file.name.clone(), file);
            }
        }
        Ok(scripts.into_values().filter_map(|file| keep(file.readable(), damage)).collect())
    }

    fn parse(&self, stored: &[Stored<'_>]) -> Result<Vec<Result<ScriptFile, Error>>, Error> {
        check_len(stored.iter().map(Stored::size_read).sum(), self.path)?;
        let tally = Tally::default();
        let parse = |stored: &Stored<'_>| {
            tally.add(0, self.path)?;
            let (origin, bytes) = stored.read()?;
            let mut script = match self.encoding {
                Some(encoding) => Script::parse_as(bytes, encoding),
                None => Script::parse(bytes),
            };
            script.set_characters(&self.characters);
            tally.add(script_parts(&stored.name, &script), self.path)?;
            Ok(ScriptFile { name: stored.name.clone(), origin, script, role: Role::Own })
        };
        let are_small = stored.iter().all(|script| script.size <= LARGEST_IN_PARALLEL);
        let per_thread = if are_small { 1 } else { stored.len() };
        let outcomes = stored.par_iter().with_min_len(per_thread).map(parse).collect();
        // A game that is too large is refused whole.
        tally.add(0, self.path).map(|()| outcomes)
    }
}

/// Whether a file is named as a file manager names a copy: with a space or a bracket, as in `a - Copy.txt`.
pub fn is_named_as_copy(path: &str) -> bool {
    path.rsplit('/').next().unwrap_or(path).contains([' ', '\u{3000}', '(', '（'])
}

fn keep<T>(outcome: Result<T, Error>, damage: &mut Vec<Error>) -> Option<T> {
    outcome.map_err(|error| damage.push(error)).ok()
}

/// Of two entries with one name, the first counts.
fn archived(file: &ArchiveFile) -> impl Iterator<Item = Stored<'_>> {
    file.archive.entries().iter().filter_map(move |entry| {
        let file_name = entry.name().to_string().to_lowercase();
        let name = file_name.strip_suffix(".txt")?.into();
        // A damaged entry's size means nothing, and reading it names the damage.
        let size = entry.check().map_or(0, |()| entry.size());
        (file.archive.find(&file_name) == Some(entry)).then_some(Stored {
            name,
            size,
            place: Place::Archived(file, entry),
        })
    })
}

impl Stored<'_> {
    /// One byte past the limit is enough for the parser to refuse a script.
    const MOST_READ: u64 = MAX_SCRIPT_LEN as u64 + 1;

    fn size_read(&self) -> u64 {
        match self.place {
            Place::Loose(_) => self.size.min(Self::MOST_READ),
            Place::Archived(..) => self.size,
        }
    }

    fn read(&self) -> Result<(Origin, Vec<u8>), Error> {
        match self.place {
            Place::Archived(archive, entry) => {
                let origin =
                    Origin::Archived { archive: archive.file.path().into(), index: entry.index() };
                Ok((origin, archive.read(entry)?))
            }
            Place::Loose(file) => {
                let mut bytes = Vec::new();
                let read = file.open()?.take(Self::MOST_READ).read_to_end(&mut bytes);
                read.map_err(Error::io(file.path()))?;
                Ok((Origin::Loose(file.path().into()), bytes))
            }
        }
    }
}
