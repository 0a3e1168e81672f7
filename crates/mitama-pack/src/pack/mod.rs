//! Packing: find what each file stands for, prepare its data, and write the archive.

mod change;
mod compare;
mod edits;
mod originals;
mod scan;
mod write;

use crate::archive::{Archive, Tables};
use crate::error::{At, Error};
use crate::{Progress, Warning};
use change::{Changes, Role};
pub use edits::Edits;
use mitama_files::{File, Keep, Output, Seal};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use write::Format;

/// What [`pack`] did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Packed {
    /// How many files became new entries.
    pub added: usize,
    /// How many entries of the base got new data.
    pub replaced: usize,
    /// How many stayed as they were stored.
    pub kept: usize,
    /// The files that hold just what their entries do.
    pub unchanged: Vec<PathBuf>,
    /// What was passed over as [litter](mitama_files::is_litter).
    pub litter: Vec<PathBuf>,
    /// What else there is to know.
    pub warnings: Vec<Warning>,
}

/// Builds an archive from a folder. The extension of `archive` picks the format.
///
/// With a `base`, each file replaces the entry that it was extracted from or is added at the end,
/// and everything else keeps its place and its bytes. A picture or a sound is converted to what its
/// entry was.
///
/// An archive that is there already is kept as a backup if the toolkit did not write it, or if it
/// has entries that the new one lacks.
///
/// # Errors
/// If any file cannot be packed. Nothing is written then.
pub fn pack(
    folder: &Path,
    archive: &Path,
    base: Option<&Archive>,
    output: &Output,
    progress: Progress<'_>,
) -> Result<Packed, Error> {
    let format = match mitama_files::extension(archive).as_str() {
        "arc" => Format::Arc,
        "pak" => Format::Pak,
        _ => return Err(Error::UnknownFormat),
    };
    let base_path = base.and_then(|base| base.file.disk_path());
    base_path.inspect(|path| output.protect(path));
    output.check(archive)?;
    if base.is_some_and(|base| base.format() != format) {
        let other = Error::Refused("the base is an archive of the other format".into());
        return Err(other).at(archive.display());
    }

    let archives = [Some(archive), base_path].into_iter().flatten();
    let found = scan::scan(folder, format, base, archives.map(mitama_files::resolve).collect())?;
    let mut draft = output.draft(archive)?;
    let loses_entries = loses_entries(archive, base, &found.changes);
    let mut packed =
        write::write(format, base, found.changes, found.errors, draft.file(), progress)
            .at(archive.display())?;
    let seal = match base_path {
        None => Some(Seal::Plain),
        Some(_) if packed.added + packed.replaced > 0 => Some(Seal::Build),
        // A copy of the game's own archive is the game's own.
        Some(base) => Seal::of(base),
    };
    seal.inspect(|&seal| draft.set_seal(seal));
    draft.sync()?;
    let keep = if loses_entries || seal.is_none() { Keep::Every } else { Keep::Foreign };
    output.commit(draft, keep)?;
    packed.litter = found.litter;
    packed.warnings.splice(..0, found.warnings);
    Ok(packed)
}

/// Whether the file at `path` holds anything that has no namesake in the archive that replaces it.
fn loses_entries(path: &Path, base: Option<&Archive>, changes: &Changes<'_>) -> bool {
    let Ok(old) = Archive::open(File::on_disk(mitama_files::resolve(path))) else { return true };
    let added = changes.files.iter().filter_map(|change| match &change.role {
        Role::New { path, .. } => Some(path.clone()),
        Role::Existing { .. } => None,
    });
    old.has_more_than(base.into_iter().flat_map(Archive::paths).chain(added))
}

impl Archive {
    /// Whether it has an entry beyond those with these paths, in any letter case.
    pub fn has_more_than(&self, paths: impl Iterator<Item = String>) -> bool {
        // Counted, since an archive may hold one name twice.
        let mut surplus = HashMap::<String, isize>::new();
        for (path, step) in self.paths().map(|path| (path, 1)).chain(paths.map(|path| (path, -1))) {
            *surplus.entry(path.to_lowercase()).or_default() += step;
        }
        surplus.values().any(|&count| count > 0)
    }

    fn format(&self) -> Format {
        match self.tables {
            Tables::Arc(_) => Format::Arc,
            Tables::Pak(_) => Format::Pak,
        }
    }
}
