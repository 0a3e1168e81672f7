//! Reading files, and replacing them whole or not at all.

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};

/// The largest file that is read into memory in one piece.
pub(crate) const MAX_IN_MEMORY: u64 = 1 << 30;

const TEMPORARY_PREFIX: &str = ".mitama-";
const TEMPORARY_SUFFIX: &str = ".tmp";

/// Puts a file's name before an error.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E> InFile<T> for Result<T, E>
where
    Self: Context<T, E>,
{
    fn in_file(self, path: &Path) -> Result<T> {
        self.with_context(|| path.display().to_string())
    }
}

/// The failed read or write behind an error, unless the data was at fault.
pub(crate) fn io_cause(error: &anyhow::Error) -> Option<&io::Error> {
    match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
        (Some(mitama_arc::Error::Io(cause)), ..)
        | (_, Some(mitama_xa::Error::Io(cause)), _)
        | (.., Some(tssystem::Error::Io(cause))) => Some(cause),
        _ => error.downcast_ref(),
    }
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path).in_file(path)?, Vec::new());
    let claimed = file.metadata().in_file(path)?.len();
    if claimed <= MAX_IN_MEMORY {
        bytes.try_reserve_exact(claimed as usize).in_file(path)?;
        file.take(MAX_IN_MEMORY + 1).read_to_end(&mut bytes).in_file(path)?;
    }
    ensure!(
        claimed.max(bytes.len() as u64) <= MAX_IN_MEMORY,
        "{}: over the limit of 1 GiB for a file read whole",
        path.display()
    );
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    String::from_utf8(read(path)?)
        .context("expected UTF-8 text: save the file as UTF-8")
        .in_file(path)
}

/// What is in a folder, in order, without what an interrupted command may have left there.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).in_file(folder)? {
        let path = entry.in_file(folder)?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if !(name.starts_with(TEMPORARY_PREFIX) && name.ends_with(TEMPORARY_SUFFIX)) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

pub(crate) fn make_folder(path: &Path) -> Result<()> {
    if let Some(file) = path.ancestors().find(|part| part.exists()).filter(|part| !part.is_dir()) {
        bail!("{}: expected a folder, but this is a file", file.display());
    }
    fs::create_dir_all(path).in_file(path)
}

/// The extension, in lower case.
pub(crate) fn extension(path: impl AsRef<Path>) -> String {
    path.as_ref().extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn is_same(a: &Path, b: &Path) -> bool {
    matches!((a.canonicalize(), b.canonicalize()), (Ok(a), Ok(b)) if a == b)
}

/// Files that a command reads, and so must not write.
pub(crate) struct Inputs(HashSet<PathBuf>);

impl Inputs {
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(paths.into_iter().filter_map(|path| path.as_ref().canonicalize().ok()).collect())
    }

    pub fn keep(&self, output: &Path) -> Result<()> {
        let is_input = output.canonicalize().is_ok_and(|output| self.0.contains(&output));
        ensure!(
            !is_input,
            "{}: this is an input, and is never overwritten; choose another output",
            output.display()
        );
        Ok(())
    }
}

pub(crate) fn keep_input(input: &Path, output: &Path) -> Result<()> {
    Inputs::new([input]).keep(output)
}

/// Whether `path` is a pipe or a device, which can be written to but not replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir())
}

/// Writes a file that the user named, and waits until it is on the disk.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_stream(path) {
        return fs::write(path, bytes).in_file(path);
    }
    let mut draft = Draft::for_output(path)?;
    draft.file().write_all(bytes).in_file(path)?;
    draft.sync()?.commit()
}

/// Puts the files in place only once all of them are written.
pub(crate) fn write_all(outputs: &[(PathBuf, Vec<u8>)]) -> Result<()> {
    let draft = |(path, bytes): &(PathBuf, Vec<u8>)| {
        let mut draft = Draft::for_output(path)?;
        draft.file().write_all(bytes).in_file(path)?;
        if draft.replaces() { draft.sync() } else { Ok(draft.close()) }
    };
    outputs
        .par_iter()
        .map(draft)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .try_for_each(Finished::commit)
}

/// A file being written beside its destination. Dropping it leaves the destination as it was.
pub(crate) struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
    replaces: bool,
}

/// A draft that is complete, and no longer open.
pub(crate) struct Finished {
    path: TempPath,
    destination: PathBuf,
}

impl Draft {
    /// For a path that the user named: a link is followed, and missing folders are made.
    pub fn for_output(path: &Path) -> Result<Self> {
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        path.parent().map_or(Ok(()), make_folder)?;
        Self::new(path)
    }

    /// For a path that came from a file: a link there is replaced, not followed.
    pub fn new(destination: PathBuf) -> Result<Self> {
        let existing = fs::symlink_metadata(&destination).ok();
        let replaces = existing.is_some();
        let existing = existing.filter(|metadata| !metadata.is_symlink());
        if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
            bail!("{}: something that is not a file is in the way", destination.display());
        }
        let folder = destination.parent().unwrap_or(Path::new(""));
        // Unlike tempfile's own way of creating it, this gives the usual permissions.
        let file = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .suffix(TEMPORARY_SUFFIX)
            .make_in(folder, |path| File::create_new(path));
        let file = file.in_file(&destination)?;
        if let Some(metadata) = existing {
            file.as_file().set_permissions(metadata.permissions()).in_file(&destination)?;
        }
        Ok(Self { file, destination, replaces })
    }

    /// Whether something is at the destination already.
    pub fn replaces(&self) -> bool {
        self.replaces
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// Closes the draft once it is on the disk, so that even a power cut loses neither version.
    pub fn sync(self) -> Result<Finished> {
        self.file.as_file().sync_all().in_file(&self.destination)?;
        Ok(self.close())
    }

    /// Closes the draft without waiting, for bulk output that can be made again.
    pub fn close(self) -> Finished {
        Finished { path: self.file.into_temp_path(), destination: self.destination }
    }
}

impl Finished {
    pub fn commit(self) -> Result<()> {
        self.path
            .persist(&self.destination)
            .map_err(|failure| failure.error)
            .in_file(&self.destination)
    }
}
