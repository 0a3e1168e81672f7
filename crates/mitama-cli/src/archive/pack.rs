use crate::console::{Console, count};
use crate::options::Backups;
use crate::{Command, Usage};
use anyhow::{Result, bail};
use mitama_files::File;
use mitama_pack::{Archive, Error, pack};
use std::path::PathBuf;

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
    /// Start from this archive: files replace or join its entries, a picture or a sound is
    /// converted to what its entry was, and everything else stays as stored
    #[arg(long, value_name = "ORIGINAL")]
    base: Option<PathBuf>,
    #[command(flatten)]
    backups: Backups,
}

impl Command for ArcPack {
    fn run(self, console: &Console) -> Result<()> {
        let base = self.base.map(|path| Archive::open(File::on_disk(path))).transpose()?;
        let packed = self.backups.write(console, |output| {
            let outcome =
                pack(&self.dir, &self.archive, base.as_ref(), output, &console.progress());
            match outcome {
                Err(error @ Error::UnknownFormat) => bail!(Usage(error.to_string())),
                Err(Error::Several(errors)) => {
                    console.errors(errors);
                    bail!("{} was not written", self.archive.display())
                }
                outcome => Ok(outcome?),
            }
        })?;
        console.litter(&packed.litter);
        super::warn(console, &packed.warnings);
        console.say(format_args!(
            "wrote {}: {} added, {} replaced, {} kept as stored",
            self.archive.display(),
            count(packed.added, "file"),
            packed.replaced,
            packed.kept
        ));
        Ok(())
    }
}
