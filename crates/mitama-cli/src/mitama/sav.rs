use crate::console::{self, Console};
use crate::options::name_and_value;
use anyhow::Result;
use mitama_dump::{Document, View};
use mitama_project::saves;
use std::path::PathBuf;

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
        let save = saves::read_globals(&self.file)?;
        for doubt in self.values.iter().flat_map(|(name, _)| saves::doubts_about(name, &save)) {
            console.warn(doubt);
        }
        let save = saves::set_globals(&self.file, &self.values)?;
        let dump = Document::Save(save).print(if self.json { View::Json } else { View::Text });
        console::print(|out| out.write_all(dump.as_bytes()))
    }
}
