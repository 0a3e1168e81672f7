use super::convert::Conversion;
use super::source::{Item, Named, Source};
use crate::console::{self, Console, count, printable};
use crate::files::{self, Draft};
use crate::{Command, audio};
use anyhow::{Context, Result, ensure};
use globset::{GlobBuilder, GlobMatcher};
use mitama_stage::Picture;
use mitama_xa::Decoder;
use rayon::prelude::*;
use serde_json::json;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

/// Unpack an .arc or .pak archive
#[derive(clap::Parser, Debug)]
#[command(
    name = "arc-extract",
    version,
    after_help = "Examples:
  arc-extract text.arc out/
  arc-extract mitama.arc pictures/ --only \"CG*\" --convert
  arc-extract bgm.arc --list"
)]
pub struct ArcExtract {
    /// The archive
    archive: PathBuf,
    /// Where to write [default: a folder named after the archive]
    dir: Option<PathBuf>,
    /// List the entries and write nothing
    #[arg(long)]
    list: bool,
    /// List as JSON
    #[arg(long, requires = "list")]
    json: bool,
    /// Take only the entries that match, in any letter case; may be repeated
    #[arg(long, value_name = "GLOB", value_parser = glob)]
    only: Vec<GlobMatcher>,
    /// Write .bmp and .hse as .png, and .xa as .wav
    #[arg(long)]
    convert: bool,
}

fn glob(pattern: &str) -> Result<GlobMatcher, globset::Error> {
    // globset folds only ASCII, so both sides are folded beforehand.
    Ok(GlobBuilder::new(&pattern.to_lowercase().replace('\\', "/")).build()?.compile_matcher())
}

fn matches(glob: &GlobMatcher, item: &Item) -> bool {
    let path = item.name.in_archive.to_lowercase();
    [&path, path.rsplit('/').next().unwrap_or_default(), &item.name.on_disk.to_lowercase()]
        .iter()
        .any(|name| glob.is_match(name))
}

impl Command for ArcExtract {
    fn run(self, console: &Console) -> Result<()> {
        let source = Source::open(&self.archive)?;
        let wanted =
            |item: &&Item| self.only.is_empty() || self.only.iter().any(|glob| matches(glob, item));
        let items: Vec<&Item> = source.items.iter().filter(wanted).collect();
        for glob in self.only.iter().filter(|glob| !items.iter().any(|item| matches(glob, item))) {
            let message = format!("{}: no entry matches `{}`", self.archive.display(), glob.glob());
            if items.is_empty() { console.error(message) } else { console.warn(message) }
        }
        if self.list {
            items.iter().for_each(|item| _ = console.attempt(source.check(item)));
            return self.print_list(&items);
        }

        let root =
            self.dir.clone().unwrap_or_else(|| self.archive.file_stem().unwrap_or_default().into());
        let job = Extraction {
            source: &source,
            root: &root,
            console,
            convert: self.convert,
            replaced: AtomicUsize::new(0),
        };
        let usable = job.make_folders(&items, self.only.is_empty())?;
        let progress = console.progress(items.len());
        let extract = |item: &&&Item| {
            progress.inc(1);
            usable[item.folder] && console.attempt(job.extract(item)).is_some()
        };
        let written = items.par_iter().with_max_len(8).filter(extract).count();
        drop(progress);
        let replacing = match job.replaced.into_inner() {
            0 => String::new(),
            files => format!(", replacing {files} that were there"),
        };
        console.say(format_args!(
            "wrote {} to {}{replacing}",
            count(written, "file"),
            root.display()
        ));
        Ok(())
    }
}

impl ArcExtract {
    fn print_list(&self, items: &[&Item]) -> Result<()> {
        if self.json {
            let entry = |item: &&Item| {
                json!({
                    "name": item.name.in_archive,
                    "size": item.size,
                    "stored_size": item.stored_size,
                    "offset": item.offset,
                    "file": item.name.on_disk,
                })
            };
            return console::print_json(
                &json!({"entries": items.iter().map(entry).collect::<Vec<_>>()}),
            );
        }
        console::print(|out| {
            writeln!(out, "{:>10} {:>10}  name", "size", "stored")?;
            items.iter().try_for_each(|item| {
                writeln!(
                    out,
                    "{:>10} {:>10}  {}",
                    item.size,
                    item.stored_size,
                    printable(&item.name.in_archive)
                )
            })
        })
    }
}

struct Extraction<'a> {
    source: &'a Source,
    root: &'a Path,
    console: &'a Console,
    convert: bool,
    replaced: AtomicUsize,
}

impl Extraction<'_> {
    /// Makes the folders that are needed, and says which can be written to.
    fn make_folders(&self, items: &[&Item], all: bool) -> Result<Vec<bool>> {
        files::make_folder(self.root)?;
        let mut needed = vec![all; self.source.folders.len()];
        items.iter().for_each(|item| needed[item.folder] = true);
        let make = |folder: &Named| {
            let mut path = self.root.to_owned();
            for part in folder.on_disk.split_terminator('/') {
                path.push(part);
                ensure!(
                    !path.is_symlink(),
                    "{}: this link could lead outside the output folder, so nothing is written \
                     through it",
                    path.display()
                );
                files::make_folder(&path)?;
            }
            self.report_renaming(folder, &folder.on_disk, false);
            Ok(())
        };
        Ok(self
            .source
            .folders
            .iter()
            .zip(needed)
            .map(|(folder, needed)| needed && self.console.attempt(make(folder)).is_some())
            .collect())
    }

    fn extract(&self, item: &Item) -> Result<()> {
        self.source.check(item)?;
        let (archive, name) = (self.source.path.display(), &item.name.in_archive);
        let failure = |relative: &str| {
            format!("{archive}: cannot extract `{name}` to {}", self.root.join(relative).display())
        };
        if let Some((conversion, relative)) = item.converted.as_ref().filter(|_| self.convert) {
            let place = format!("{archive}: entry `{name}` at offset {}", item.offset);
            let mut draft = self.draft(relative)?;
            match self.write_converted(item, *conversion, draft.file(), &place) {
                Ok(()) => return self.commit(draft, item, relative),
                Err(error) if files::io_cause(&error).is_some() => {
                    return Err(error.context(failure(relative)));
                }
                Err(error) => {
                    self.console.error(format_args!("{place}: {error:#}; it is left unconverted"));
                }
            }
        }
        let relative = &item.name.on_disk;
        let mut draft = self.draft(relative)?;
        self.source.copy_to(item, draft.file()).with_context(|| failure(relative))?;
        self.commit(draft, item, relative)
    }

    fn draft(&self, relative: &str) -> Result<Draft> {
        let draft = Draft::new(self.root.join(relative))?;
        if draft.replaces() {
            files::keep_input(&self.source.path, &self.root.join(relative))?;
        }
        Ok(draft)
    }

    fn commit(&self, draft: Draft, item: &Item, relative: &str) -> Result<()> {
        let replaces = draft.replaces();
        draft.close().commit()?;
        self.replaced.fetch_add(replaces.into(), Ordering::Relaxed);
        self.report_renaming(&item.name, relative, crate::names::marks_duplicate(relative));
        Ok(())
    }

    fn write_converted(
        &self,
        item: &Item,
        conversion: Conversion,
        file: &mut fs::File,
        place: &str,
    ) -> Result<()> {
        match conversion {
            Conversion::Hse => self.source.copy_to(item, file),
            Conversion::Bmp => {
                Ok(file.write_all(&Picture::from_bmp(&self.source.read(item)?)?.to_png())?)
            }
            Conversion::Xa => {
                let mut decoder = Decoder::new(self.source.audio(item)?)?;
                // The same bytes as `wav::write`, which takes half as long again.
                mitama_xa::wav::stream(&mut decoder, file)?;
                audio::report_oddities(self.console, place, &decoder);
                Ok(())
            }
        }
    }

    fn report_renaming(&self, name: &Named, written: &str, collided: bool) {
        if name.renamed || collided {
            let reason = "Windows forbids the name, or it is taken; `arc-pack --base` restores it";
            self.console
                .warn(format_args!("`{}` is written as `{written}`: {reason}", name.in_archive));
        }
    }
}
