use crate::console::{self, Console, printable};
use crate::files::{self, InFile};
use crate::options::name_and_value;
use anyhow::Result;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use tssystem::Variables;
use tssystem::save::GlobalSave;

/// List or edit the global.sav of Tropical Kiss
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  mitama sav global.sav
  mitama sav global.sav g_hanabi_clear=1")]
pub(super) struct Sav {
    /// The save
    file: PathBuf,
    /// Variables to set, in place
    #[arg(value_name = "NAME=VALUE", value_parser = name_and_value)]
    values: Vec<(String, i32)>,
    /// List as JSON
    #[arg(long)]
    json: bool,
}

impl Sav {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut save = read(&self.file)?;
        for (name, value) in &self.values {
            if save.get(name).is_none()
                && !(Variables::is_global(name) && name.len() <= tssystem::expr::MAX_TOKEN_LEN)
            {
                console.warn(format_args!(
                    "the game keeps only names that start with `g_` and have at most 15 bytes, \
                     unlike `{name}`"
                ));
            }
            save.set(name, *value).in_file(&self.file)?;
        }
        if !self.values.is_empty() {
            files::write(&self.file, &save.to_bytes())?;
        }
        console::print(|out| out.write_all(dump(&save, self.json).as_bytes()))
    }
}

pub(super) fn read(path: &Path) -> Result<GlobalSave> {
    GlobalSave::parse(&files::read(path)?)
        .map_err(|error| anyhow::anyhow!("{}: the save is damaged {error}", path.display()))
}

pub(crate) fn dump(save: &GlobalSave, as_json: bool) -> String {
    if as_json {
        return format!("{:#}\n", json!({"variables": Value::from_iter(save.iter())}));
    }
    save.iter().map(|(name, value)| format!("{} = {value}\n", printable(&name))).collect()
}
