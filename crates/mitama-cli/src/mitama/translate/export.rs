use super::{catalog, read_folder};
use crate::console::{Console, count};
use crate::files::{self};
use crate::mitama::game::GameOptions;
use crate::names::{self, Namer};
use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mitama_l10n::{Format, Translation};
use std::path::PathBuf;

/// Write a game's text out for translation
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama export game/ work/ --format po
  mitama export game/ work2/ --format xlsx --from work/")]
pub(crate) struct Export {
    #[command(flatten)]
    game: GameOptions,
    /// Where to write; a file there that differs is never replaced
    dir: PathBuf,
    /// The kind of files
    #[arg(long, value_parser = formats())]
    format: Format,
    /// Fill in the translations from an earlier folder, of any format
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["json", "po", "xlsx"])
        .try_map(|name| Format::from_extension(&name).ok_or("unknown"))
}

impl Export {
    pub fn run(self, console: &Console) -> Result<()> {
        let catalog = catalog(&self.game.open()?);
        ensure!(!catalog.entries().is_empty(), "the game has no text to export");
        let translation = match &self.from {
            Some(folder) => read_folder(console, &catalog, folder, None)?,
            None => Translation::new(&catalog),
        };
        let (mut namer, extension) = (Namer::default(), self.format.extension());
        let name = |file: mitama_l10n::ExportedFile| {
            (
                self.dir.join(
                    namer.unique(0, format!("{}.{extension}", names::escape_text(&file.stem))),
                ),
                file.bytes,
            )
        };
        let outputs: Vec<(PathBuf, Vec<u8>)> =
            translation.export(self.format)?.into_iter().map(name).collect();

        let differs = |(path, bytes): &&(PathBuf, Vec<u8>)| {
            path.exists() && !files::read(path).is_ok_and(|existing| existing == *bytes)
        };
        if let Some((path, _)) = outputs.iter().find(differs) {
            anyhow::bail!(
                "{} already exists and may hold work, so nothing was written; to bring that work \
                 up to date, export to a new folder with `--from {}`",
                path.display(),
                self.dir.display()
            );
        }
        ensure!(!console.has_failed(), "nothing was written");
        files::write_all(&outputs)?;
        console.say(format_args!(
            "wrote {} entries to {} in {}",
            catalog.entries().len(),
            count(outputs.len(), "file"),
            self.dir.display()
        ));
        Ok(())
    }
}
