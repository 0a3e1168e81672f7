//! The downloads: the programs, the reader, the licences, the manual and the sample.

use crate::{licences, reader, workspace};
use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};
use mitama_patch::READER;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

const NAME: &str = concat!("mitama-", env!("CARGO_PKG_VERSION"));
const LARGEST_ZIP: u64 = 20_000_000;
const LARGEST_APPLIER: u64 = 3_000_000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum System {
    Linux,
    Windows,
}

struct Member {
    path: String,
    bytes: Vec<u8>,
    is_program: bool,
}

pub fn run(only: Option<System>) -> Result<()> {
    let folder = crate::target_folder()?.join("dist");
    let reader = reader::write()?;
    if only != Some(System::Windows) {
        let members =
            members(Command::new(env!("CARGO")), "x86_64-unknown-linux-gnu", "", &reader)?;
        let path = folder.join(format!("{NAME}-linux.tar.gz"));
        write_tarball(&path, &members)?;
        println!("{}: {} bytes", path.display(), path.metadata()?.len());
    }
    if only != Some(System::Linux) {
        let cargo =
            if cfg!(windows) { env!("CARGO").into() } else { workspace().join(".ci/cross-cargo") };
        let members = members(Command::new(cargo), "x86_64-pc-windows-gnu", ".exe", &reader)?;
        let path = folder.join(format!("{NAME}-windows.zip"));
        write_zip(&path, &members)?;
        let applier = members.iter().find(|member| member.path == "mitama-apply.exe");
        let (size, applier) = (path.metadata()?.len(), applier.context("no applier")?.bytes.len());
        println!("{}: {size} bytes, with an applier of {applier}", path.display());
        ensure!(size < LARGEST_ZIP, "the zip must be under {LARGEST_ZIP} bytes");
        ensure!(
            (applier as u64) < LARGEST_APPLIER,
            "the applier must be under {LARGEST_APPLIER} bytes"
        );
    }
    Ok(())
}

fn members(mut cargo: Command, target: &str, suffix: &str, reader: &[u8]) -> Result<Vec<Member>> {
    cargo.args([
        "build",
        "--locked",
        "--profile",
        "dist",
        "--package",
        "mitama-cli",
        "--target",
        target,
    ]);
    ensure!(cargo.current_dir(workspace()).status()?.success(), "the programs do not build");
    let built = crate::target_folder()?.join(target).join("dist");

    let mut members = Vec::new();
    for source in files_in("crates/mitama-cli/src/bin")? {
        let name = Path::new(&source).file_stem().unwrap_or_default().display();
        let path = format!("{name}{suffix}");
        members.push(Member { bytes: fs::read(built.join(&path))?, path, is_program: true });
    }
    for path in ["README.md".into(), "LICENSE".into()].into_iter().chain(files_in("docs")?) {
        members.push(Member { bytes: fs::read(workspace().join(&path))?, path, is_program: false });
    }
    members.push(Member { path: READER.into(), bytes: reader.into(), is_program: false });
    let bytes = licences::of_dependencies("mitama-cli", target)?.into();
    members.push(Member { path: "THIRD-PARTY-LICENSES.md".into(), bytes, is_program: false });
    Ok(members)
}

/// Every file under a folder of the workspace, in order of name.
fn files_in(folder: &str) -> Result<Vec<String>> {
    let mut files = Vec::new();
    for child in mitama_files::children(&workspace().join(folder))?.content {
        let path = format!("{folder}/{}", child.file_name().unwrap_or_default().display());
        files.extend(if child.is_dir() { files_in(&path)? } else { vec![path] });
    }
    Ok(files)
}

fn write_zip(path: &Path, members: &[Member]) -> Result<()> {
    let mut zip = ZipWriter::new(fs::File::create(path)?);
    let options = SimpleFileOptions::DEFAULT.compression_level(Some(9));
    for member in members {
        zip.start_file(format!("{NAME}/{}", member.path), options)?;
        zip.write_all(&member.bytes)?;
    }
    zip.finish()?;
    Ok(())
}

fn write_tarball(path: &Path, members: &[Member]) -> Result<()> {
    let mut tar = tar::Builder::new(GzEncoder::new(fs::File::create(path)?, Compression::best()));
    for member in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(member.bytes.len() as u64);
        header.set_mode(if member.is_program { 0o755 } else { 0o644 });
        header.set_mtime(tar::DETERMINISTIC_TIMESTAMP);
        tar.append_data(&mut header, format!("{NAME}/{}", member.path), &member.bytes[..])?;
    }
    tar.into_inner()?.finish()?;
    Ok(())
}
