use crate::Error;
use crate::folder::{ArchiveFile, Folder, folded_name};
use mitama_script::{Command, Encoding, MAX_SCRIPT_LEN, Script, StatementKind};
use rayon::prelude::*;
use std::collections::{BTreeMap, HashSet};
use std::io::Read;
use std::path::{Path, PathBuf};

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
}

/// Where a script is stored.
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
}

impl ScriptFile {
    /// Fails if the script is so far from readable that it has no statements.
    fn readable(self) -> Result<Self, Error> {
        let Some(fatal) =
            self.script.diagnostics().iter().find(|diagnostic| diagnostic.kind.is_fatal())
        else {
            return Ok(self);
        };
        Err(match self.origin {
            Origin::Loose(path) => Error::Script { path, message: fatal.message.clone() },
            Origin::Archived { archive, .. } => Error::Script {
                path: archive,
                message: format!("entry `{}.txt`: {}", self.name, fatal.message),
            },
        })
    }
}

fn parse(bytes: Vec<u8>, encoding: Option<Encoding>) -> Script {
    match encoding {
        Some(encoding) => Script::parse_as(bytes, encoding),
        None => Script::parse(bytes),
    }
}

pub(crate) fn script_name(file_name: &str) -> &str {
    file_name.strip_suffix(".txt").unwrap_or(file_name)
}

fn read_loose(path: &Path, encoding: Option<Encoding>) -> Result<ScriptFile, Error> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(MAX_SCRIPT_LEN as u64 + 1).read_to_end(&mut bytes));
    read.map_err(Error::io(path))?;
    Ok(ScriptFile {
        name: script_name(&folded_name(path)).into(),
        origin: Origin::Loose(path.into()),
        script: parse(bytes, encoding),
    })
}

pub(crate) fn single(path: &Path, encoding: Option<Encoding>) -> Result<ScriptFile, Error> {
    read_loose(path, encoding)?.readable()
}

/// The scripts of an archive and of a folder, by name. Loose ones override archived ones.
///
/// Beside an archive or an opening script, a text file may well be a read-me. It then counts only
/// if it has a command, overrides an entry, or is loaded.
pub(crate) fn gather(
    archive: Option<&Path>,
    folder: &Folder,
    opening: Option<&str>,
    encoding: Option<Encoding>,
) -> Result<Vec<ScriptFile>, Error> {
    let archived = archive.map_or(Ok(Vec::new()), |path| read_archived(path, encoding))?;
    let mut scripts: BTreeMap<String, ScriptFile> =
        archived.into_iter().map(|file| (file.name.clone(), file)).collect();
    let texts = folder.files.par_iter().filter(|(name, _)| name.ends_with(".txt"));
    let loose: Vec<_> = texts.map(|(_, path)| read_loose(path, encoding)).collect();
    let loose = loose.into_iter().collect::<Result<Vec<_>, _>>()?;

    let statements = scripts.values().chain(&loose).flat_map(|file| file.script.statements());
    let loaded = statements.filter_map(|statement| match statement.command() {
        Some(Command::Load { script }) => Some(script.text.to_lowercase()),
        _ => None,
    });
    let wanted: HashSet<String> = loaded.chain(opening.map(Into::into)).collect();
    for file in loose {
        let has_command = || {
            file.script.statements().iter().any(|statement| {
                matches!(statement.kind, StatementKind::Command(_) | StatementKind::Menu(_))
            })
        };
        let only_scripts_here = archive.is_none() && opening.is_none();
        if only_scripts_here
            || scripts.contains_key(&file.name)
            || wanted.contains(&file.name)
            || has_command()
        {
            scripts.insert(file.name.clone(), file);
        }
    }
    scripts.into_values().map(ScriptFile::readable).collect()
}

fn read_archived(path: &Path, encoding: Option<Encoding>) -> Result<Vec<ScriptFile>, Error> {
    let file = ArchiveFile::open(path)?;
    let read = |entry: &mitama_arc::Entry| {
        let file_name = entry.name().to_string().to_lowercase();
        let name = file_name
            .strip_suffix(".txt")
            .filter(|_| file.archive.find(&file_name) == Some(entry))?;
        let origin = Origin::Archived { archive: path.into(), index: entry.index() };
        Some(file.read(entry).map(|bytes| ScriptFile {
            name: name.into(),
            origin,
            script: parse(bytes, encoding),
        }))
    };
    // Collected in order first, so that the error reported is always the same one.
    file.archive.entries().par_iter().filter_map(read).collect::<Vec<_>>().into_iter().collect()
}
