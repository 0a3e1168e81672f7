use super::project::{GameOptions, never_freed};
use super::translation::Outcome;
use crate::console::{Console, count};
use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mitama_project::{Error, Format, Source};
use std::path::PathBuf;

/// Write a game's text out for translation
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama export game/ work/ --format po
  mitama export game/ work2/ --format xlsx --from one/ --from two/")]
pub(super) struct Export {
    #[command(flatten)]
    game: GameOptions,
    /// Where to write; a file there that differs is never replaced
    dir: PathBuf,
    /// The kind of files
    #[arg(long, value_parser = formats())]
    format: Format,
    /// Merge in the work in a folder, of any format; may be repeated. Of two texts for one line, the
    /// first wins, unless the history shows that the other has replaced it
    #[arg(long, value_name = "DIR")]
    from: Vec<PathBuf>,
    #[command(flatten)]
    outcome: Outcome,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["json", "po", "xlsx"])
        .try_map(|name| Format::from_extension(&name).ok_or("unknown"))
}

impl Export {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut project = self.game.open(console)?;
        self.outcome.unless_refused(console, project.read_mod(&Source::folder(&self.dir)))?;
        let project = never_freed(project);
        let from = Vec::from_iter(self.from.into_iter().map(Source::folder));
        let export = self.outcome.unless_refused(console, project.export(self.format, &from))?;
        console.litter(&export.litter);
        let folder = self.dir.display();
        match export.write(&self.dir) {
            Err(error @ Error::WouldReplace { .. }) => {
                bail!(
                    "{error}; to bring that work up to date, export to a new folder with `--from {folder}`"
                )
            }
            outcome => outcome?,
        }
        self.outcome.tell(
            console,
            export.files.keys().map(|name| self.dir.join(name)),
            &export.problems,
        )?;
        let entries = if export.entries == 1 { "entry" } else { "entries" };
        let files = count(export.files.len(), "file");
        console.say(format_args!("wrote {} {entries} to {files} in {folder}", export.entries));
        Ok(())
    }
}
