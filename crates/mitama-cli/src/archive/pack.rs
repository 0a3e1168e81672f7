use super::inputs::{Input, Inputs, Role, Scanner};
use super::source::{Source, Tables};
use crate::console::{Console, count};
use crate::files::{self, Draft, InFile};
use crate::{Command, Usage};
use anyhow::{Result, bail, ensure};
use mitama_arc::{Archive, Payload, Writer};
use rayon::prelude::*;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use tssystem::pak::{self, Builder};

/// How many bytes of input each core is given at a time.
const BATCH_PER_CORE: u64 = 4 << 20;

/// Build an .arc or .pak archive from a folder
#[derive(clap::Parser, Debug)]
#[command(
    name = "arc-pack",
    version,
    after_help = "Examples:
  arc-pack scripts/ text.arc
  arc-pack edited/ new/mitama.arc --base mitama.arc"
)]
pub struct ArcPack {
    /// The files to pack
    dir: PathBuf,
    /// The archive to write; its extension picks the format
    archive: PathBuf,
    /// Start from this archive: files replace or join its entries, a .png or .wav that stands
    /// for one is converted back, and everything else stays as stored
    #[arg(long, value_name = "ORIGINAL")]
    base: Option<PathBuf>,
}

trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

impl Command for ArcPack {
    fn run(self, console: &Console) -> Result<()> {
        let is_arc = match files::extension(&self.archive).as_str() {
            "arc" => true,
            "pak" => false,
            _ => bail!(Usage("the archive's name must end in .arc or .pak")),
        };
        self.base.iter().try_for_each(|base| files::keep_input(base, &self.archive))?;
        let base = self.base.as_deref().map(Source::open).transpose()?;
        let inputs = Scanner::new(console, &self.archive, base.as_ref()).scan(&self.dir)?;
        let base_file: Box<dyn ReadSeek> = match &self.base {
            Some(path) => Box::new(File::open(path).in_file(path)?),
            None => Box::new(io::empty()),
        };

        let mut draft = Draft::for_output(&self.archive)?;
        let mut job = Packing { console, base: base.as_ref(), changed: HashMap::new(), added: 0 };
        match (is_arc, base.as_ref().map(|base| &base.tables)) {
            (true, None) => job.arc(inputs, &Archive::default(), base_file, draft.file()),
            (true, Some(Tables::Arc(archive))) => job.arc(inputs, archive, base_file, draft.file()),
            (false, None) => job.pak(&inputs, Builder::new(), base_file, draft.file()),
            (false, Some(Tables::Pak(pak))) => {
                job.pak(&inputs, Builder::over(pak), base_file, draft.file())
            }
            _ => Err(anyhow::anyhow!("the base is an archive of the other format")),
        }
        .in_file(&self.archive)?;
        ensure!(!console.has_failed(), "{} was not written", self.archive.display());
        draft.sync()?.commit()?;

        let kept = base.as_ref().map_or(0, |base| base.items.len()) - job.changed.len();
        let summary = format!(
            "{} added, {} replaced, {kept} kept as stored",
            count(job.added, "file"),
            job.changed.len()
        );
        console.say(format_args!("wrote {}: {summary}", self.archive.display()));
        Ok(())
    }
}

struct Packing<'a> {
    console: &'a Console,
    base: Option<&'a Source>,
    /// The file that replaces each changed entry.
    changed: HashMap<usize, PathBuf>,
    added: usize,
}

impl Packing<'_> {
    fn arc(
        &mut self,
        Inputs { mut files, .. }: Inputs<'_>,
        base: &Archive,
        base_file: impl ReadSeek,
        out: &mut File,
    ) -> Result<()> {
        files.sort_by_key(|input| match input.role {
            Role::Existing(item, _) => item.offset,
            Role::New(..) => u64::MAX,
        });
        let new_name = |input: &Input<'_>| match &input.role {
            Role::New(_, name) => {
                self.console.attempt(mitama_arc::Name::from_bytes(name).in_file(&input.path))
            }
            Role::Existing(..) => None,
        };
        let names: Vec<_> = files.iter().filter_map(new_name).collect();
        let least_size = |input: &Input<'_>| {
            if is_audio(input) {
                input.size
            } else {
                input.size / mitama_arc::lzss::MAX_EXPANSION as u64
            }
        };
        let new = files.iter().filter(|input| matches!(input.role, Role::New(..)));
        ensure!(
            u32::try_from(new.map(least_size).sum::<u64>()).is_ok(),
            mitama_arc::Error::TooLarge
        );
        if self.console.has_failed() {
            return Ok(());
        }

        self.added = names.len();
        let mut writer = Writer::over(base, base_file, BufWriter::new(out), names.len())?;
        let (progress, mut names) = (self.console.progress(files.len()), names.into_iter());
        for batch in batches(&files) {
            let payload = |input: &Input<'_>| {
                let data = self.console.attempt(input.changed_data(self.base)).flatten();
                data.iter().for_each(|data| warn_if_unusable(self.console, input, data));
                progress.inc(1);
                data.map(if is_audio(input) { Payload::raw } else { Payload::pack })
            };
            for (input, payload) in
                batch.iter().zip(batch.par_iter().with_max_len(1).map(payload).collect::<Vec<_>>())
            {
                match (&input.role, payload) {
                    (Role::Existing(item, _), Some(payload)) => {
                        self.note_change(item.index, &input.path);
                        writer.replace(item.index, &payload)?;
                    }
                    (Role::New(..), Some(payload)) => {
                        names.next().map_or(Ok(()), |name| writer.add(name, &payload))?
                    }
                    (_, None) => {}
                }
            }
        }
        if !self.console.has_failed() {
            writer.finish()?;
        }
        Ok(())
    }

    fn pak(
        &mut self,
        inputs: &Inputs<'_>,
        mut builder: Builder,
        base_file: impl ReadSeek,
        out: &mut File,
    ) -> Result<()> {
        let name = |bytes: &[u8], path: &Path| {
            self.console.attempt(pak::Name::from_bytes(bytes).in_file(path)).unwrap_or_default()
        };
        for (path, parent, bytes) in &inputs.folders {
            builder.add_folder(*parent, name(bytes, path))?;
        }
        let progress = self.console.progress(inputs.files.len());
        let new_size = |input: &Input<'_>| {
            progress.inc(1);
            match input.role {
                Role::New(..) => Some(input.size),
                Role::Existing(..) => self
                    .console
                    .attempt(input.changed_data(self.base))?
                    .map(|data| data.len() as u64),
            }
        };
        let sizes: Vec<Option<u64>> = inputs.files.par_iter().map(new_size).collect();
        let (mut sources, mut replaced) = (HashMap::new(), Vec::new());
        for (input, size) in inputs.files.iter().zip(sizes) {
            let index = match (&input.role, size) {
                (Role::New(folder, bytes), Some(size)) => {
                    builder.add_file(*folder, name(bytes, &input.path), size)?
                }
                (Role::Existing(item, _), Some(size)) => {
                    replaced.push((item.index, &input.path));
                    builder.replace(item.index, size).map(|()| item.index)?
                }
                (_, None) => continue,
            };
            sources.insert(index, input);
        }
        self.added = sources.len().saturating_sub(replaced.len());
        replaced.into_iter().for_each(|(index, path)| self.note_change(index, path));
        if self.console.has_failed() {
            return Ok(());
        }

        // The tables come first and need every size, so conversions run again rather than pile up.
        let open = |input: &Input<'_>| -> Result<Box<dyn Read>> {
            Ok(match input.role {
                Role::Existing(_, Some(_)) => {
                    Box::new(Cursor::new(input.changed_data(self.base)?.unwrap_or_default()))
                }
                _ => Box::new(File::open(&input.path).in_file(&input.path)?),
            })
        };
        Ok(builder.write(base_file, BufWriter::new(out), |index| {
            open(sources[&index]).map_err(|error| io::Error::other(format!("{error:#}")))
        })?)
    }

    fn note_change(&mut self, index: usize, path: &Path) {
        if let Some(other) = self.changed.insert(index, path.into()) {
            self.console.error(format_args!(
                "{} and {} both change the same entry; remove one",
                other.display(),
                path.display()
            ));
        }
    }
}

fn warn_if_unusable(console: &Console, input: &Input<'_>, data: &[u8]) {
    let reason = match (files::extension(&input.path).as_str(), &input.role) {
        ("png", Role::New(..)) => {
            "is stored as it is: a .png is converted only where it stands for a .bmp of the \
             `--base`"
        }
        ("wav", Role::New(..)) => {
            "is stored as it is: a .wav is converted only where it stands for an .xa of the \
             `--base`"
        }
        ("txt", _) if !data.is_ascii() && str::from_utf8(data).is_ok() => {
            "is UTF-8, but the game reads scripts as CP932 (Shift JIS)"
        }
        _ => return,
    };
    console.warn(format_args!("{} {reason}", input.path.display()));
}

/// The game expects `.xa` entries raw.
fn is_audio(input: &Input<'_>) -> bool {
    match input.role {
        Role::Existing(item, _) => files::extension(&item.name.on_disk) == "xa",
        Role::New(..) => files::extension(&input.path) == "xa",
    }
}

/// Runs of files that keep every core busy and little in memory.
fn batches<'i, 'a>(files: &'i [Input<'a>]) -> impl Iterator<Item = &'i [Input<'a>]> {
    let (cores, mut weight) = (rayon::current_num_threads() as u64, 0);
    files.split_inclusive(move |input| {
        let unpacked = if let Role::Existing(item, _) = input.role { item.size } else { 0 };
        weight += input.size.max(unpacked).min(BATCH_PER_CORE);
        let full = weight >= cores * BATCH_PER_CORE;
        weight *= u64::from(!full);
        full
    })
}
