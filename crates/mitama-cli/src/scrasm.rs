use crate::Command;
use crate::console::{Console, count};
use crate::excerpt::Excerpt;
use crate::files;
use crate::options::TypeOptions;
use anyhow::{Result, bail};
use std::path::PathBuf;

/// Assemble a listing into a Scenario.dat for Tropical Kiss
#[derive(clap::Parser, Debug)]
#[command(
    name = "scrasm",
    version,
    after_help = "Examples:
  scrasm Scenario.tsa -o Scenario.dat
  scrasm old.tsa -o new/Scenario.dat --types-from Scenario.dat"
)]
pub struct ScrAsm {
    /// A listing from scrdump or from ts-system-tools
    listing: PathBuf,
    /// The scenario to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    types: TypeOptions,
}

impl Command for ScrAsm {
    fn run(self, console: &Console) -> Result<()> {
        files::keep_input(&self.listing, &self.output)?;
        self.types.keep_input(&self.output)?;
        // Windows PowerShell saves redirected output as UTF-16, with a mark.
        let bytes = files::read(&self.listing)?;
        let (listing, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
        let path = self.listing.display().to_string();
        if let Some(line) =
            malformed.then(|| listing.lines().position(|line| line.contains('\u{FFFD}'))).flatten()
        {
            bail!("{path}: line {} is not UTF-8: save the listing as UTF-8", line + 1);
        }
        anyhow::ensure!(!listing.trim().is_empty(), "{path}: the listing is empty");
        let errors = match tssystem::listing::assemble(&listing, &self.types.numbers()?) {
            Ok(scenario) => return files::write(&self.output, &scenario.to_bytes()),
            Err(errors) => errors,
        };
        let lines: Vec<&str> = listing.lines().collect();
        for error in &errors {
            let text = lines[error.line - 1].trim();
            let help = Vec::from_iter(
                error.message.contains("type number").then(|| TypeOptions::HINT.into()),
            );
            let (message, line) = (&error.message, error.line);
            console.say(
                Excerpt {
                    is_error: true,
                    code: "listing",
                    message,
                    path: &path,
                    line,
                    text,
                    span: 0..text.len(),
                    help,
                }
                .render(),
            );
        }
        bail!(
            "{} in {path}, so {} was not written",
            count(errors.len(), "error"),
            self.output.display()
        )
    }
}
