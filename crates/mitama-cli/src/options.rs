//! Arguments that several commands take.

use crate::files::{self, InFile};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use tssystem::expr::TypeNumbers;
use tssystem::scenario::Scenario;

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

    pub fn keep_input(&self, output: &Path) -> Result<()> {
        files::Inputs::new(&self.types_from).keep(output)
    }

    pub fn numbers(&self) -> Result<TypeNumbers> {
        let mut numbers = match &self.types_from {
            Some(path) => Scenario::parse(&files::read(path)?).in_file(path)?.type_numbers(),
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
