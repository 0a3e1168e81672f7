//! Arguments that several commands take.

use crate::console::{Console, Level};
use anyhow::{Context, Result};
use mitama_files::Output;
use mitama_script::Encoding;
use std::path::{Path, PathBuf};
use tssystem::expr::TypeNumbers;
use tssystem::scenario::Scenario;

/// Puts a file's name before an error.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E> InFile<T> for Result<T, E>
where
    Self: Context<T, E>,
{
    fn in_file(self, path: &Path) -> Result<T> {
        self.with_context(|| path.display().to_string())
    }
}

/// What to add when a script is not in the encoding that it was read in.
pub(crate) fn encoding_hint(given: Option<Encoding>) -> &'static str {
    if given.is_some() {
        "; leave `--encoding` out"
    } else {
        ", or read it with `--encoding utf-8`"
    }
}

#[derive(clap::Args, Debug)]
pub(crate) struct Backups {
    /// Replace files without keeping the old ones as name.~1~, name.~2~ and so on
    #[arg(long)]
    no_backup: bool,
}

impl Backups {
    /// Runs a job that writes files, and then says which old ones were kept.
    pub fn write<T>(&self, console: &Console, job: impl FnOnce(&Output) -> Result<T>) -> Result<T> {
        let output = if self.no_backup { Output::without_backups() } else { Output::new() };
        let outcome = job(&output);
        console.report(output.backups().into_iter().map(|backup| {
            let message = format!(
                "kept the old {} as the backup {}",
                backup.replaced.display(),
                backup.kept_as.display()
            );
            ((), Level::Note, message)
        }));
        outcome
    }
}

#[derive(clap::Args, Debug)]
pub(crate) struct TypeOptions {
    /// The type number of an operator whose number is unknown, such as "<=13" for `<`
    #[arg(long = "type", value_name = "OPERATOR=NUMBER", value_parser = operator_type)]
    #[arg(allow_hyphen_values = true)]
    types: Vec<(String, u32)>,
    /// Take such numbers from a scenario that uses the operators
    #[arg(long, value_name = "Scenario.dat")]
    types_from: Option<PathBuf>,
}

impl TypeOptions {
    pub const HINT: &str =
        "give it with `--type \"OPERATOR=NUMBER\"` or `--types-from Scenario.dat`";

    pub fn protect(&self, output: &Output) {
        self.types_from.as_deref().inspect(|path| output.protect(path));
    }

    pub fn numbers(&self) -> Result<TypeNumbers> {
        let mut numbers = match &self.types_from {
            Some(path) => Scenario::parse(&mitama_files::read(path)?).in_file(path)?.type_numbers(),
            None => TypeNumbers::default(),
        };
        self.types.iter().try_for_each(|(symbol, number)| numbers.set(symbol, *number))?;
        Ok(numbers)
    }
}

fn operator_type(text: &str) -> Result<(String, u32)> {
    let (symbol, number) = text.rsplit_once('=').context("expected OPERATOR=NUMBER")?;
    let number = number
        .strip_prefix("0x")
        .map_or_else(|| number.parse(), |digits| u32::from_str_radix(digits, 16))?;
    TypeNumbers::default().set(symbol, number)?;
    Ok((symbol.into(), number))
}

#[cfg(feature = "games")]
pub(crate) fn name_and_value(text: &str) -> Result<(String, i32)> {
    let (name, value) = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().is_empty())
        .context("expected NAME=VALUE")?;
    Ok((
        name.trim().into(),
        value.trim().parse().context("the value must be a whole number that fits in 32 bits")?,
    ))
}
