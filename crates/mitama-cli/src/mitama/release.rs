use super::translation::{Outcome, Team};
use crate::console::Console;
use crate::options::Backups;
use anyhow::{Result, ensure};
use clap::builder::{PathBufValueParser, TypedValueParser};
use mitama_project::Settings;
use std::path::PathBuf;

/// Make a zip for players, which has the translation and none of the game's own text
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  mitama release game/ work/ -o mitama-en-1.0.zip")]
pub(super) struct Release {
    /// The zip to write
    #[arg(short, long, value_name = "NAME.zip", value_parser = PathBufValueParser::new().try_map(zip))]
    output: PathBuf,
    #[command(flatten)]
    backups: Backups,
    #[command(flatten)]
    outcome: Outcome,
    #[command(flatten)]
    work: Team,
    /// The title that players are told
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// The version that they are told, such as 1.1
    #[arg(long, value_name = "VERSION")]
    release: Option<String>,
    /// Who made it, with commas between
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    authors: Option<Vec<String>>,
    /// Your own note for players, in UTF-8
    #[arg(long, value_name = "FILE")]
    readme: Option<PathBuf>,
}

fn zip(path: PathBuf) -> Result<PathBuf> {
    ensure!(mitama_files::extension(&path) == "zip", "the name must end in .zip");
    Ok(path)
}

impl Release {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut settings = Settings::default();
        (settings.name, settings.release, settings.readme) = (self.name, self.release, self.readme);
        settings.authors =
            self.authors.map(|names| names.iter().map(|name| name.trim().into()).collect());
        let project = self.work.open(console, &self.outcome, settings)?;
        let patch = self.outcome.unless_refused(console, project.patch())?;
        patch.notes.iter().for_each(|note| console.note(note));
        let write = |output: &_| {
            self.outcome
                .unless_refused(console, project.write_release(&patch, &self.output, output))
        };
        self.backups.write(console, write)?.iter().for_each(|note| console.note(note));
        self.outcome.tell(console, [self.output.clone()], &patch.problems)?;
        let zip = self.output.display();
        console.say(format_args!("wrote {zip}, and checked it against what `mitama patch` builds"));
        self.outcome.tell_progress(project, &patch.progress)
    }
}
