use crate::console::{self, Console};
use crate::options::{Backups, TypeOptions, name_and_value};
use anyhow::{Context, Result};
use mitama_files::Keep;
use mitama_project::saves;
use std::path::PathBuf;
use tssystem::Variables;
use tssystem::expr::{self, ErrorKind, ExprError, Formula, Record, Token};

/// Encode, decode or evaluate an expression of Tropical Kiss
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:\n  mitama expr eval \"love >= 4 && met == 1\" love=5 met=1")]
pub(super) struct ExprCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand, Debug)]
enum Action {
    /// Print an expression's records in hex
    #[command(
        after_help = "Examples:\n  mitama expr encode \"love = love + 1\"\n  mitama expr encode \"love < 4\" --type \"<=13\""
    )]
    Encode {
        /// The expression
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Write the bytes to a file instead
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        #[command(flatten)]
        expected: Expected,
        #[command(flatten)]
        types: TypeOptions,
        #[command(flatten)]
        backups: Backups,
    },
    /// Print the expression that records spell
    #[command(
        after_help = "Example:\n  mitama expr decode 0000000078000000000000000000000000000000"
    )]
    Decode {
        /// The records in hex; spaces are ignored
        #[arg(required_unless_present = "file")]
        hex: Vec<String>,
        /// Read the bytes from a file instead
        #[arg(long, conflicts_with = "hex")]
        file: Option<PathBuf>,
        /// Also print each record's type number and padding
        #[arg(long)]
        records: bool,
        #[command(flatten)]
        expected: Expected,
    },
    /// Print a condition's value, or the value that an assignment stores
    #[command(after_help = "Example:\n  mitama expr eval \"love += 2\" love=5")]
    Eval {
        /// The expression
        #[arg(allow_hyphen_values = true)]
        text: String,
        /// Variables; any other reads 0
        #[arg(value_name = "NAME=VALUE", value_parser = name_and_value)]
        values: Vec<(String, i32)>,
        /// Read the g_ variables from a save
        #[arg(long, value_name = "global.sav")]
        globals: Option<PathBuf>,
        #[command(flatten)]
        expected: Expected,
    },
}

#[derive(clap::Args, Debug)]
struct Expected {
    /// Accept only what this instruction takes
    #[arg(long = "as", value_parser = ["if", "set"])]
    instruction: Option<String>,
}

impl Expected {
    fn parse(&self, tokens: &[Token]) -> Result<Formula, ExprError> {
        match self.instruction.as_deref() {
            Some("if") => Formula::condition(tokens).map(Formula::Condition),
            Some(_) => Formula::assignment(tokens).map(Formula::Assignment),
            None => Formula::from_tokens(tokens),
        }
    }
}

impl ExprCommand {
    pub fn run(self, console: &Console) -> Result<()> {
        let result = match self.action {
            Action::Encode { text, output, expected, types, backups } => {
                expected.parse(&expr::tokenize(&text)?)?;
                let bytes =
                    expr::encode(&text, &types.numbers()?).map_err(|error| match error.kind {
                        ErrorKind::UnknownType(_) => {
                            anyhow::anyhow!("{error}: {}", TypeOptions::HINT)
                        }
                        _ => error.into(),
                    })?;
                let Some(path) = output else { return print(&hex::encode(bytes)) };
                return backups.write(console, |output| {
                    types.protect(output);
                    Ok(output.write(&path, &bytes, Keep::Every)?)
                });
            }
            Action::Decode { hex, file, records, expected } => {
                let digits = hex.concat().replace(char::is_whitespace, "");
                let bytes = file.map_or_else(
                    || hex::decode(digits).context("expected pairs of hex digits"),
                    |path| Ok(mitama_files::read(&path)?),
                )?;
                let tokens = expr::decode(&bytes)?;
                expected.parse(&tokens)?;
                let detail = |(record, token): (Record, &Token)| {
                    format!(
                        "\ntype {:#04x}  {}  {}",
                        record.type_number,
                        hex::encode(record.field),
                        token.text()
                    )
                };
                let details = Record::read_all(&bytes)?
                    .into_iter()
                    .zip(&tokens)
                    .filter(|_| records)
                    .map(detail);
                expr::to_text(&tokens) + &details.collect::<String>()
            }
            Action::Eval { text, values, globals, expected } => {
                let mut variables = Variables::default();
                if let Some(path) = globals {
                    variables.extend(saves::read_globals(&path)?.iter());
                }
                let tokens = expr::tokenize(&text)?;
                for (name, _) in &values {
                    if tokens.iter().all(|token| token.text() != name) {
                        console.warn(format_args!("the expression has no variable `{name}`"));
                    }
                }
                variables.extend(values);
                expected
                    .parse(&tokens)?
                    .run(&mut variables)
                    .with_context(|| format!("in `{text}`"))?
                    .to_string()
            }
        };
        print(&result)
    }
}

fn print(result: &str) -> Result<()> {
    console::print(|out| writeln!(out, "{result}"))
}
