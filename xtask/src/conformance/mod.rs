//! The built commands against answers that come from outside the project.

mod archives;
mod asking;
mod audio;
mod hard;
mod languages;
mod play;
mod release;
mod routes;
mod scripts;
mod teams;
mod translation;

pub use languages::french;
pub use translation::{latin, pseudo_translate};

use crate::commands::Commands;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::fmt::Debug;
use std::path::{Path, PathBuf};

type Check = (&'static str, fn(&Case<'_>) -> Result<()>);

/// What one check works with.
struct Case<'a> {
    commands: &'a Commands,
    data: &'a Path,
    scratch: tempfile::TempDir,
}

impl Case<'_> {
    fn data(&self, relative: &str) -> PathBuf {
        self.data.join(relative)
    }

    fn scratch(&self, relative: &str) -> PathBuf {
        self.scratch.path().join(relative)
    }

    fn answers(&self, relative: &str) -> Result<Value> {
        Ok(serde_json::from_slice(&read(self.data(relative))?)?)
    }

    /// Extracts an archive of the data into a new folder.
    fn extract(&self, archive: &str, folder: &str) -> Result<PathBuf> {
        self.commands.run("arc-extract", &[&self.data(archive), &self.scratch(folder)])?;
        Ok(self.scratch(folder))
    }
}

pub fn run(data: &Path) -> Result<()> {
    let commands = Commands::build()?;
    let checks = [
        archives::CHECKS,
        audio::CHECKS,
        scripts::CHECKS,
        play::CHECKS,
        routes::CHECKS,
        hard::CHECKS,
        asking::CHECKS,
        translation::CHECKS,
        teams::CHECKS,
        languages::CHECKS,
        release::CHECKS,
    ]
    .concat();
    let mut failed = 0;
    for (name, check) in &checks {
        match check(&Case { commands: &commands, data, scratch: tempfile::tempdir()? }) {
            Ok(()) => println!("ok      {name}"),
            Err(error) => {
                failed += 1;
                println!("FAILED  {name}: {error:#}");
            }
        }
    }
    println!("conformance: {} passed, {failed} failed", checks.len() - failed);
    ensure!(failed == 0, "the conformance run failed");
    Ok(())
}

fn read(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    std::fs::read(&path).with_context(|| path.as_ref().display().to_string())
}

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

fn same<T: PartialEq + Debug>(found: T, expected: T) -> Result<()> {
    let brief = |value: &T| format!("{value:?}").chars().take(600).collect::<String>();
    ensure!(found == expected, "found {}, expected {}", brief(&found), brief(&expected));
    Ok(())
}

fn same_file(found: impl AsRef<Path>, expected: impl AsRef<Path>) -> Result<()> {
    ensure!(
        read(&found)? == read(&expected)?,
        "{} differs from {}",
        found.as_ref().display(),
        expected.as_ref().display()
    );
    Ok(())
}

/// The items of an array, which must have some: a check over nothing could not fail.
fn items(value: &Value) -> Result<&[Value]> {
    value.as_array().map(Vec::as_slice).filter(|items| !items.is_empty()).context("expected a list")
}

fn fields(value: &Value) -> Result<&serde_json::Map<String, Value>> {
    value.as_object().filter(|fields| !fields.is_empty()).context("expected an object")
}

fn text(value: &Value) -> Result<&str> {
    value.as_str().context("expected a string")
}

fn json_lines(output: &str) -> Result<Vec<Value>> {
    Ok(output.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

/// Every file under a folder, by its path from there.
fn tree(root: &Path) -> Result<Vec<PathBuf>> {
    let (mut files, mut pending) = (Vec::new(), vec![root.to_owned()]);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(
                std::fs::read_dir(path)?
                    .map(|entry| entry.map(|entry| entry.path()))
                    .collect::<Result<Vec<_>, _>>()?,
            );
        } else {
            files.push(path.strip_prefix(root)?.to_owned());
        }
    }
    files.sort();
    Ok(files)
}

fn pixels(png_file: impl AsRef<Path>) -> Result<(u32, u32, Vec<u8>)> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(read(png_file)?));
    decoder.set_transformations(png::Transformations::ALPHA);
    let mut reader = decoder.read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().context("too large")?];
    let frame = reader.next_frame(&mut pixels)?;
    Ok((frame.width, frame.height, pixels))
}
