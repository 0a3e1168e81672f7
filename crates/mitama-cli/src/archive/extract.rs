use crate::console::{self, Console, count, printable};
use crate::options::Backups;
use crate::{Command, desktop};
use anyhow::Result;
use mitama_files::File;
use mitama_pack::{Archive, Listing, Pattern};
use std::path::PathBuf;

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
    #[arg(long, value_name = "GLOB")]
    only: Vec<Pattern>,
    /// Write .bmp and .hse as .png, and .xa as .wav
    #[arg(long)]
    convert: bool,
    #[command(flatten)]
    backups: Backups,
}

impl Command for ArcExtract {
    fn run(self, console: &Console) -> Result<()> {
        let archive = Archive::open(File::on_disk(&self.archive))?;
        let selection = archive.select(&self.only);
        for pattern in selection.unmatched() {
            let message = format!("{}: no entry matches `{pattern}`", self.archive.display());
            if selection.is_empty() { console.error(message) } else { console.warn(message) }
        }
        if self.list {
            console.errors(selection.damage());
            return self.print(&selection.list());
        }

        let folder =
            self.dir.unwrap_or_else(|| self.archive.file_stem().unwrap_or_default().into());
        let extracted = self.backups.write(console, |output| {
            Ok(selection.extract(&folder, self.convert, output, &console.progress())?)
        })?;
        super::warn(console, &extracted.warnings);
        console.errors(extracted.errors);
        let replacing = match extracted.replaced {
            0 => String::new(),
            files => format!(", replacing {files} that were there"),
        };
        let written = count(extracted.written, "file");
        console.say(format_args!("wrote {written} to {}{replacing}", folder.display()));
        Ok(())
    }

    fn open(dropped: &[PathBuf], console: &Console) -> Result<()> {
        if dropped.is_empty() {
            return desktop::explain::<Self>(
                "Drop archives on this program to unpack them beside themselves.",
            );
        }
        // A shortcut may well name an archive and the folder to write to.
        if dropped.iter().any(|path| path.is_dir()) {
            return desktop::run::<Self>(dropped, console);
        }
        for archive in dropped {
            console.attempt(desktop::run::<Self>(&[archive, &archive.with_extension("")], console));
        }
        Ok(())
    }
}

impl ArcExtract {
    fn print(&self, listing: &Listing) -> Result<()> {
        if self.json {
            return console::print_json(listing);
        }
        console::print(|out| {
            writeln!(out, "{:>10} {:>10}  name", "size", "stored")?;
            for entry in &listing.entries {
                writeln!(
                    out,
                    "{:>10} {:>10}  {}",
                    entry.size,
                    entry.stored_size,
                    printable(&entry.name)
                )?;
            }
            Ok(())
        })
    }
}
