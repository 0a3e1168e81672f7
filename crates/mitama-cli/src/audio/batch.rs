//! Which files a converter reads, and where each result goes.

use crate::console::Console;
use crate::options::{Backups, InFile};
use crate::{Command, Usage, archive, desktop};
use anyhow::{Result, anyhow, bail, ensure};
use globset::{GlobBuilder, GlobMatcher};
use mitama_files::{Keep, children, extension, is_litter, resolve};
use mitama_pack::Warning;
use rayon::prelude::*;
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf, is_separator};
use std::sync::atomic::{AtomicUsize, Ordering};

/// If any input is larger, they are converted one at a time, so that cores do not multiply memory.
const LARGEST_IN_PARALLEL: u64 = 64 << 20;

pub(super) fn convert_dropped<C: Command>(dropped: &[PathBuf], console: &Console) -> Result<()> {
    if dropped.is_empty() {
        return desktop::explain::<C>(
            "Drop sounds on this program to convert them beside themselves.",
        );
    }
    desktop::run::<C>(dropped, console)?;
    if !console.has_failed() {
        console.say("Done. Each new file is beside the one that it was made from.");
    }
    Ok(())
}

/// Replaces each folder by the files in it that have the extension, and each wildcard by its matches.
pub(super) fn expand(console: &Console, paths: &[PathBuf], wanted: &str) -> Vec<PathBuf> {
    let mut litter = Vec::new();
    let mut inside = |path: &PathBuf| {
        // Several names are most likely a shell's wildcard, which takes in backups too.
        if paths.len() > 1 && is_litter(path) && path.is_file() {
            litter.push(path.clone());
            return Ok(Vec::new());
        }
        if let Some(pattern) = wildcard(path) {
            let folder = path.parent().unwrap_or(path);
            let found = children(if folder == Path::new("") { Path::new(".") } else { folder })?;
            let matching = |file: &PathBuf| {
                let name = file.file_name().filter(|name| pattern.is_match(name) && file.is_file());
                name.map(|name| folder.join(name))
            };
            litter.extend(found.litter.iter().filter_map(matching));
            let files = Vec::from_iter(found.content.iter().filter_map(matching));
            ensure!(!files.is_empty(), "{}: no file matches this", path.display());
            return Ok(files);
        }
        if !path.is_dir() {
            return Ok(vec![path.clone()]);
        }
        let mut found = children(path)?;
        litter.append(&mut found.litter);
        found.content.retain(|path| extension(path) == wanted);
        ensure!(
            !found.content.is_empty(),
            "{}: there is no .{wanted} file in this folder",
            path.display()
        );
        Ok(found.content)
    };
    let inputs = paths.iter().filter_map(|path| console.attempt(inside(path))).flatten().collect();
    console.litter(&litter);
    inputs
}

/// Windows' shells leave `*` and `?` to the program. Brackets are common in names, and stay plain.
fn wildcard(path: &Path) -> Option<GlobMatcher> {
    let name =
        path.file_name()?.to_str().filter(|name| name.contains(['*', '?']) && !path.exists())?;
    let pattern = globset::escape(name).replace("[*]", "*").replace("[?]", "?");
    Some(GlobBuilder::new(&pattern).case_insensitive(true).build().ok()?.compile_matcher())
}

pub(super) struct Batch<'a> {
    /// The files and folders as the user gave them.
    pub arguments: &'a [PathBuf],
    pub inputs: &'a [PathBuf],
    pub output: Option<&'a Path>,
    pub extension: &'a str,
    pub backups: &'a Backups,
}

impl Batch<'_> {
    /// Calls `convert` with each input, its output, and a draft of that.
    pub fn run(
        &self,
        console: &Console,
        convert: impl Fn(&Path, &Path, &mut File) -> Result<Vec<Warning>> + Sync,
    ) -> Result<()> {
        let mut jobs = Vec::new();
        let mut taken = HashMap::new();
        for input in self.inputs {
            let target = self.destination(input)?;
            let first =
                *taken.entry(resolve(&target).to_string_lossy().to_lowercase()).or_insert(input);
            jobs.push((input, target, first));
        }
        let is_large =
            |input: &PathBuf| input.metadata().is_ok_and(|file| file.len() > LARGEST_IN_PARALLEL);
        let per_thread = if self.inputs.iter().any(is_large) { jobs.len() } else { 1 };

        self.backups.write(console, |output| {
            for input in self.inputs {
                output.protect(input);
            }
            let progress = console.progress();
            let done = AtomicUsize::new(0);
            let job = |(input, target, first): &(&PathBuf, PathBuf, &PathBuf)| {
                progress(done.fetch_add(1, Ordering::Relaxed), jobs.len());
                if first != input {
                    let [input, target, first] = [input, target, first].map(|path| path.display());
                    return Err(anyhow!("{input}: {target} is already the output of {first}"));
                }
                input.metadata().in_file(input)?;
                let mut draft = output.draft(target)?;
                let warnings = convert(input, target, draft.file())?;
                output.commit(draft, Keep::Every)?;
                Ok(warnings)
            };
            let outcomes = jobs.par_iter().with_min_len(per_thread).with_max_len(8).map(job);
            let (warnings, errors): (Vec<_>, Vec<_>) =
                outcomes.partition_map(|outcome| match outcome {
                    Ok(warnings) => rayon::iter::Either::Left(warnings),
                    Err(error) => rayon::iter::Either::Right(error),
                });
            archive::warn(console, &warnings.concat());
            console.errors(errors);
            Ok(())
        })
    }

    fn destination(&self, input: &Path) -> Result<PathBuf> {
        let several = !matches!(self.arguments, [one] if !one.is_dir() && wildcard(one).is_none());
        let is_folder =
            |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(is_separator);
        match self.output {
            None => Ok(input.with_extension(self.extension)),
            Some(pipe) if pipe == Path::new("-") => {
                bail!(Usage("only `xa2wav` with one input can write to standard output".into()))
            }
            Some(file) if several && !is_folder(file) && extension(file) == self.extension => {
                bail!(Usage("several inputs need a folder for `-o`".into()))
            }
            Some(folder) if several || is_folder(folder) => Ok(folder
                .join(input.file_name().unwrap_or_default())
                .with_extension(self.extension)),
            Some(file) => Ok(file.into()),
        }
    }
}
