//! The arguments that name a translation, and reporting on it.

use super::project::{GameOptions, never_freed};
use crate::console::{self, Console, Level, printable};
use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use mitama_project::Code;
use mitama_project::{Error, Problem, Progress, Project, Scheme, Settings, Size, Source, Written};
use std::path::{Path, PathBuf};

/// A game, its translation, and how to patch that in.
#[derive(clap::Args, Debug)]
pub(super) struct Team {
    #[command(flatten)]
    game: GameOptions,
    /// The team's folder: translated .json, .po or .xlsx files, scripts/, assets/ and mitama.toml
    dir: PathBuf,
    #[command(flatten)]
    flags: Flags,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Settings, which override DIR/mitama.toml")]
struct Flags {
    /// Break lines between words at this width; half-width letters take 1 cell, and others 2 [default: auto]
    #[arg(long, value_name = "CELLS|auto|none")]
    wrap: Option<Size>,
    /// Turn a page with more lines than this into several [default: auto]
    #[arg(long, value_name = "N|auto|none")]
    lines: Option<Size>,
    /// Write characters that CP932 lacks, and the table that a DLL draws them from
    #[arg(long, value_name = "SCHEME", value_parser = schemes())]
    characters: Option<Scheme>,
    /// A JSON table of replacements, such as {"é": "e"}; the longest match wins
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Write Latin text in full-width
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    full_width: Option<bool>,
    /// Leave the speakers' names in Japanese [default: only those that are codes of the engine]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    keep_speakers: Option<bool>,
    /// Edited pictures and sounds, in a subfolder for each archive, as in mitama.arc/BG001.png
    /// [default: DIR/assets]
    #[arg(long, value_name = "FOLDER")]
    assets: Option<PathBuf>,
    /// Also patch in the machine drafts that nobody has reviewed
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    drafts: Option<bool>,
}

fn schemes() -> impl TypedValueParser<Value = Scheme> {
    PossibleValuesParser::new(["substitute", "tunnel"])
        .try_map(|name| Scheme::from_name(&name).ok_or("unknown"))
}

impl Team {
    /// The flags are added to `settings`.
    pub fn open(
        self,
        console: &Console,
        outcome: &Outcome,
        mut settings: Settings,
    ) -> Result<&'static mut Project> {
        Flags {
            wrap: settings.wrap,
            lines: settings.lines,
            characters: settings.characters,
            map: settings.map,
            full_width: settings.full_width,
            keep_speakers: settings.keep_speakers,
            assets: settings.assets,
            drafts: settings.drafts,
        } = self.flags;
        let mut project = self.game.open(console)?;
        let litter = project.read_translation(&Source::folder(self.dir), settings);
        console.litter(&outcome.unless_refused(console, litter)?);
        Ok(never_freed(project))
    }
}

#[derive(clap::Args, Debug)]
pub(super) struct Shown {
    /// Lay a team's folder over the game: its scripts, its assets and its translation
    #[arg(long, visible_alias = "mod", value_name = "DIR")]
    pub translation: Option<PathBuf>,
}

impl Shown {
    pub fn apply(&self, console: &Console, mut project: Project) -> Result<Project> {
        if let Some(folder) = &self.translation {
            read_whole(console, &mut project, folder)?;
        }
        Ok(project)
    }
}

pub(super) fn read_whole(console: &Console, project: &mut Project, folder: &Path) -> Result<()> {
    match project.read_translation(&Source::folder(folder), Settings::default()) {
        Err(Error::Translation(problems)) => {
            report(console, &problems);
            bail!("the mod cannot be read whole, so it is not used");
        }
        litter => console.litter(&litter?),
    }
    if project.reading_errors().next().is_some() {
        console.errors(project.reading_errors());
        bail!("the translation cannot be read whole, so it is not used");
    }
    Ok(())
}

pub(super) fn report(console: &Console, problems: &[Problem]) {
    let describe = |problem: Problem| {
        let level = if problem.is_error() { Level::Error } else { Level::Warning };
        ((problem.code, problem.is_error()), level, problem)
    };
    console.report(mitama_project::sum_up(problems).into_iter().map(describe));
    let hints = [
        (
            Code::MissingCharacter,
            "`--characters substitute` can show most characters; or change the text, or give replacements with `--map`, such as {\"é\": \"e\"}",
        ),
        (Code::NoRoom, "try the other scheme, or replace the rarest characters with `--map`"),
        (Code::InvalidBytes, "if the scripts are in another encoding, name it with `--encoding`"),
        (Code::WrongEncoding, "leave `--encoding` out, or give the one that the export had"),
    ];
    let applies = |code: Code| problems.iter().any(|problem| problem.code == code);
    hints.into_iter().filter(|(code, _)| applies(*code)).for_each(|(_, hint)| console.note(hint));
}

pub(super) fn print_progress(scripts: &[Progress]) -> Result<()> {
    console::print(|out| {
        writeln!(out, "translated  untranslated  fuzzy  stale  source characters done  script")?;
        for progress in scripts.iter().chain([&scripts.iter().sum()]) {
            let Progress { translated, untranslated, fuzzy, stale, characters, .. } = progress;
            let done = progress.translated_characters;
            let percent = (100 * done).checked_div(*characters).unwrap_or(0);
            let share = format!("{done} of {characters} {percent:>3}%");
            let script = printable(progress.script.as_deref().unwrap_or("(all)"));
            writeln!(
                out,
                "{translated:>10}  {untranslated:>12}  {fuzzy:>5}  {stale:>5}  {share:>22}  {script}"
            )?;
        }
        Ok(())
    })
}

/// How a job that writes files tells what came of it.
#[derive(clap::Args, Debug, Default)]
pub(super) struct Outcome {
    /// Print JSON: the files that were written, and every finding
    #[arg(long)]
    json: bool,
}

impl Outcome {
    /// Gives a job's result, or else tells of the errors in the translation that stopped it.
    pub fn unless_refused<T>(&self, console: &Console, result: Result<T, Error>) -> Result<T> {
        if let Err(Error::Translation(problems)) = &result {
            self.tell(console, [], problems)?;
            bail!("nothing was written");
        }
        Ok(result?)
    }

    pub fn tell(
        &self,
        console: &Console,
        files: impl IntoIterator<Item = PathBuf>,
        findings: &[Problem],
    ) -> Result<()> {
        if self.json {
            return console::print_json(&Written::new(files, findings.into()));
        }
        report(console, findings);
        Ok(())
    }

    /// JSON stands alone in the output, and a mod need not be translated.
    pub fn tell_progress(&self, project: &Project, scripts: &[Progress]) -> Result<()> {
        if self.json || !project.has_translation() { Ok(()) } else { print_progress(scripts) }
    }
}
