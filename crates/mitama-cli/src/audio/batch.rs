//! Which files a converter reads, and where each result goes.

use crate::Usage;
use crate::console::Console;
use crate::files::{self, Draft, InFile};
use anyhow::{Result, bail};
use rayon::prelude::*;
use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf, is_separator};

/// Replaces each folder by the files in it that have the extension.
pub(super) fn expand(console: &Console, paths: &[PathBuf], extension: &str) -> Vec<PathBuf> {
    let inside = |folder: &Path| {
        let mut found = files::list(folder)?;
        found.retain(|path| files::extension(path) == extension);
        anyhow::ensure!(
            !found.is_empty(),
            "{}: there is no .{extension} file in this folder",
            folder.display()
        );
        Ok(found)
    };
    paths
        .iter()
        .flat_map(|path| {
            if path.is_dir() {
                console.attempt(inside(path)).unwrap_or_default()
            } else {
                vec![path.clone()]
            }
        })
        .collect()
}

/// Calls `convert` with each input, its output, and a draft of that.
pub(super) fn convert_all(
    console: &Console,
    arguments: &[PathBuf],
    inputs: &[PathBuf],
    output: Option<&Path>,
    extension: &str,
    convert: impl Fn(&Path, &Path, &mut File) -> Result<()> + Sync,
) -> Result<()> {
    let several = arguments.len() > 1 || arguments[0].is_dir();
    let is_folder = |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(is_separator);
    let destination = |input: &Path| match output {
        None => Ok(input.with_extension(extension)),
        Some(pipe) if pipe == Path::new("-") => {
            bail!(Usage("only `xa2wav` with one input can write to standard output"))
        }
        Some(file) if several && !is_folder(file) && files::extension(file) == extension => {
            bail!(Usage("several inputs need a folder for `-o`"))
        }
        Some(folder) if several || is_folder(folder) => {
            Ok(folder.join(input.file_name().unwrap_or_default()).with_extension(extension))
        }
        Some(file) => Ok(file.into()),
    };

    let protected = files::Inputs::new(inputs);
    let (mut jobs, mut taken) = (Vec::new(), HashMap::new());
    for input in inputs {
        let output = destination(input)?;
        let first = *taken.entry(output.to_string_lossy().to_lowercase()).or_insert(input);
        if let Err(error) = protected.keep(&output) {
            console.error(error);
        } else if first != input {
            console.error(format_args!(
                "{}: {} is already the output of {}",
                input.display(),
                output.display(),
                first.display()
            ));
        } else {
            jobs.push((input, output));
        }
    }
    let progress = console.progress(jobs.len());
    jobs.par_iter().with_max_len(8).for_each(|(input, output)| {
        let draft = input.metadata().in_file(input).and_then(|_| Draft::for_output(output));
        console.attempt(draft.and_then(|mut draft| {
            convert(input, output, draft.file()).and_then(|()| draft.close().commit())
        }));
        progress.inc(1);
    });
    Ok(())
}
