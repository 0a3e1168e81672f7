use super::translation::report;
use crate::console::{Console, count};
use anyhow::Result;
use mitama_project::Code;
use std::path::PathBuf;

/// Join two people's changes to a translation, by entry and by field; exits 1 if any conflict
#[derive(clap::Args, Debug)]
#[command(after_help = r#"Examples:
  mitama merge last-week/ mine/ theirs/
  git config merge.mitama.driver "mitama merge %O %A %B""#)]
pub(super) struct Merge {
    /// The version that both started from: a translation file, a glossary or a folder
    base: PathBuf,
    /// Your version, which the result replaces
    ours: PathBuf,
    /// The other person's version
    theirs: PathBuf,
}

impl Merge {
    pub fn run(self, console: &Console) -> Result<()> {
        let warnings = mitama_project::merge(&self.base, &self.ours, &self.theirs)
            .map_err(|error| anyhow::anyhow!("{error}; nothing was merged"))?;
        report(console, &warnings);
        let conflicts = warnings.iter().filter(|warning| warning.code == Code::Disputed).count();
        if conflicts > 0 {
            console.error(format_args!(
                "{} left; all else is merged. The studio lists any lines among them under “In conflict”, and any terms in its glossary",
                count(conflicts, "conflict")
            ));
        }
        Ok(())
    }
}
