//! The one repacker: writes changes over a base, or over nothing, in either format.

use super::Packed;
use super::change::{Changes, Incoming, Prepared, Role};
use crate::Progress;
use crate::archive::{Archive, Tables};
use crate::error::{At, Error};
use mitama_arc::{Payload, Writer};
use mitama_files::{File, MAX_IN_MEMORY, Reader};
use rayon::prelude::*;
use std::collections::HashMap;
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::sync::atomic::{AtomicUsize, Ordering};
use tssystem::pak::{self, Builder};

/// How many bytes of input each core is given at a time.
const BATCH_PER_CORE: u64 = 4 << 20;
/// Past this many bytes a batch takes no further file, however many cores there are.
const LARGEST_BATCH: u64 = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Arc,
    Pak,
}

impl Format {
    /// Whether an entry can have this CP932 name.
    pub fn check_name(self, name: &[u8]) -> Result<(), Error> {
        match self {
            Self::Arc => mitama_arc::Name::from_bytes(name).map(drop).map_err(Error::of_arc),
            Self::Pak => pak::Name::from_bytes(name).map(drop).map_err(Error::of_pak),
        }
    }
}

/// `errors` are those found so far. The job goes on a little, to report all that it can at once.
pub(super) fn write(
    format: Format,
    base: Option<&Archive>,
    changes: Changes<'_>,
    errors: Vec<Error>,
    out: impl Write + Seek,
    progress: Progress<'_>,
) -> Result<Packed, Error> {
    let base_file = base.map_or(File::in_memory("", []), |base| base.file.clone()).open()?;
    let mut job = Job {
        base,
        as_they_are: changes.as_they_are,
        progress,
        done: AtomicUsize::new(0),
        total: changes.files.len(),
        replaced: HashMap::new(),
        errors,
        packed: Packed::default(),
    };
    let out = BufWriter::new(out);
    match (base.map(|base| &base.tables), format) {
        (Some(Tables::Arc(archive)), _) => job.arc(changes.files, archive, base_file, out),
        (None, Format::Arc) => job.arc(changes.files, &Default::default(), base_file, out),
        (Some(Tables::Pak(pak)), _) => job.pak(&changes, Builder::over(pak), base_file, out),
        (None, Format::Pak) => job.pak(&changes, Builder::new(), base_file, out),
    }?;
    let replaced = job.replaced.len();
    Ok(Packed {
        replaced,
        kept: base.map_or(0, |base| base.entries.len()) - replaced,
        ..job.packed
    })
}

struct Job<'a> {
    base: Option<&'a Archive>,
    as_they_are: bool,
    progress: Progress<'a>,
    done: AtomicUsize,
    total: usize,
    /// The file that replaces each changed entry.
    replaced: HashMap<usize, File>,
    errors: Vec<Error>,
    packed: Packed,
}

impl Job<'_> {
    fn arc(
        &mut self,
        mut changes: Vec<Incoming<'_>>,
        base: &mitama_arc::Archive,
        base_file: Reader,
        out: impl Write + Seek,
    ) -> Result<(), Error> {
        changes.sort_by_key(|change| match change.role {
            Role::Existing { entry, .. } => entry.offset,
            Role::New { .. } => u64::MAX,
        });
        let mut names = Vec::new();
        let mut least_size = 0;
        for change in &changes {
            if let Role::New { name, .. } = &change.role {
                let name = mitama_arc::Name::from_bytes(name).map_err(Error::of_arc);
                names.extend(self.attempt(name.at(change.file.path().display())));
                let shrinks_by =
                    if change.is_stored_raw() { 1 } else { mitama_arc::lzss::MAX_EXPANSION };
                least_size += change.size / shrinks_by as u64;
            }
        }
        u32::try_from(least_size).map_err(|_| Error::of_arc(mitama_arc::Error::TooLarge))?;
        self.stop_on_errors()?;

        let mut writer = Writer::over(base, base_file, out, names.len()).map_err(Error::of_arc)?;
        let mut names = names.into_iter();
        for batch in batches(&changes) {
            let payloads = self.each(batch, |change| {
                let Prepared { data, warnings } = change.prepare(self.base, self.as_they_are)?;
                Ok((
                    data.map(if change.is_stored_raw() { Payload::raw } else { Payload::pack }),
                    warnings,
                ))
            });
            for (change, outcome) in batch.iter().zip(payloads) {
                let Some(payload) = self.take(change, outcome) else { continue };
                match change.role {
                    Role::Existing { entry, .. } => writer.replace(entry.index, &payload),
                    Role::New { .. } => {
                        names.next().map_or(Ok(()), |name| writer.add(name, &payload))
                    }
                }
                .map_err(Error::of_arc)?;
            }
        }
        self.stop_on_errors()?;
        writer.finish().map(drop).map_err(Error::of_arc)
    }

    fn pak(
        &mut self,
        changes: &Changes<'_>,
        mut builder: Builder,
        base_file: Reader,
        out: impl Write,
    ) -> Result<(), Error> {
        let name = |bytes, path: &std::path::Path| {
            pak::Name::from_bytes(bytes).map_err(Error::of_pak).at(path.display())
        };
        for folder in &changes.folders {
            let name = self.attempt(name(&folder.name, &folder.path)).unwrap_or_default();
            builder.add_folder(folder.parent, name).map_err(Error::of_pak)?;
        }
        // The tables come first and need every size, so conversions run again rather than pile up.
        let mut by_index = HashMap::new();
        for batch in batches(&changes.files) {
            let sizes = self.each(batch, |change| self.measure(change));
            for (change, outcome) in batch.iter().zip(sizes) {
                let Some(size) = self.take(change, outcome) else { continue };
                let index = match &change.role {
                    Role::Existing { entry, .. } => {
                        builder.replace(entry.index, size).map(|()| entry.index)
                    }
                    Role::New { folder, name: bytes, .. } => {
                        let name =
                            self.attempt(name(bytes, change.file.path())).unwrap_or_default();
                        builder.add_file(*folder, name, size)
                    }
                };
                by_index.insert(index.map_err(Error::of_pak)?, change);
            }
        }
        self.stop_on_errors()?;

        let open = |change: &Incoming<'_>| -> Result<Box<dyn Read>, Error> {
            if is_streamed(change) {
                return Ok(Box::new(change.file.open()?));
            }
            let data = change.prepare(self.base, self.as_they_are)?.data;
            Ok(Box::new(Cursor::new(data.unwrap_or_default())))
        };
        let written =
            builder.write(base_file, out, |index| open(by_index[&index]).map_err(io::Error::other));
        written.map_err(Error::of_pak)
    }

    /// The size that a file has in a `.pak`, unless the base holds it already.
    fn measure(&self, change: &Incoming<'_>) -> Outcome<u64> {
        const ENOUGH_TO_TELL_ITS_KIND: u64 = 64;
        if !is_streamed(change) {
            let Prepared { data, warnings } = change.prepare(self.base, self.as_they_are)?;
            return Ok((data.map(|data| data.len() as u64), warnings));
        }
        let place = change.file.path().display();
        let file = change.file.open()?;
        if let (Role::Existing { entry, .. }, Some(base)) = (&change.role, self.base) {
            let is_same = mitama_files::same_content(file, base.stream(entry)?).at(place)?;
            return Ok(((!is_same).then_some(change.size), Vec::new()));
        }
        let mut first_bytes = Vec::new();
        file.take(ENOUGH_TO_TELL_ITS_KIND).read_to_end(&mut first_bytes).at(place)?;
        Ok((Some(change.size), change.inspect(&first_bytes)))
    }

    fn each<T: Send>(
        &self,
        batch: &[Incoming<'_>],
        work: impl Fn(&Incoming<'_>) -> Outcome<T> + Sync,
    ) -> Vec<Outcome<T>> {
        let counted = |change| {
            let outcome = work(change);
            (self.progress)(self.done.fetch_add(1, Ordering::Relaxed) + 1, self.total);
            outcome
        };
        batch.par_iter().with_max_len(1).map(counted).collect()
    }

    /// Notes what became of a file, and gives what is to be stored for it.
    fn take<T>(&mut self, change: &Incoming<'_>, outcome: Outcome<T>) -> Option<T> {
        let (stored, warnings) = self.attempt(outcome)?;
        self.packed.warnings.extend(warnings);
        let Some(stored) = stored else {
            self.packed.unchanged.push(change.file.path().into());
            return None;
        };
        let Role::Existing { entry, .. } = change.role else {
            self.packed.added += 1;
            return Some(stored);
        };
        if let Some(other) = self.replaced.insert(entry.index, change.file.clone()) {
            self.errors.push(Error::Refused(format!(
                "{} and {} both change the same entry; remove one",
                other.path().display(),
                change.file.path().display()
            )));
        }
        Some(stored)
    }

    fn attempt<T>(&mut self, outcome: Result<T, Error>) -> Option<T> {
        outcome.map_err(|error| self.errors.push(error)).ok()
    }

    fn stop_on_errors(&mut self) -> Result<(), Error> {
        if self.errors.is_empty() {
            Ok(())
        } else {
            Err(Error::Several(std::mem::take(&mut self.errors)))
        }
    }
}

/// What to store for a file, unless the base holds it already, and what to say about it.
type Outcome<T> = Result<(Option<T>, Vec<crate::Warning>), Error>;

/// A `.pak` stores files as they are, so one that needs no converting need not fit in memory.
fn is_streamed(change: &Incoming<'_>) -> bool {
    match change.role {
        Role::New { .. } => true,
        Role::Existing { is_for_editors, .. } => !is_for_editors && change.size > MAX_IN_MEMORY,
    }
}

/// Runs of files that keep every core busy and little in memory.
fn batches<'c, 'a>(changes: &'c [Incoming<'a>]) -> impl Iterator<Item = &'c [Incoming<'a>]> {
    let cores = rayon::current_num_threads() as u64;
    let mut work = 0;
    let mut bytes = 0;
    changes.split_inclusive(move |change| {
        let size = match change.role {
            Role::Existing { entry, .. } => change.size.max(entry.size),
            Role::New { .. } => change.size,
        };
        work += size.min(BATCH_PER_CORE);
        bytes += size;
        let is_full = work >= cores * BATCH_PER_CORE || bytes >= LARGEST_BATCH;
        if is_full {
            (work, bytes) = (0, 0);
        }
        is_full
    })
}
