mod scenario;
mod script;

use crate::Command;
use crate::console::Console;
use crate::files::{self, InFile};
use crate::mitama::sav;
use anyhow::{Result, bail};
use mitama_script::{Encoding, Script};
use std::path::PathBuf;
use tssystem::save::GlobalSave;
use tssystem::scenario::Scenario;

/// Print a Mitama script, a Scenario.dat or a global.sav
#[derive(clap::Parser, Debug)]
#[command(
    name = "scrdump",
    version,
    after_help = "Examples:
  scrdump --ast yr1_00.txt
  scrdump --exact Scenario.dat -o Scenario.tsa"
)]
pub struct ScrDump {
    /// The file
    file: PathBuf,
    /// Print the syntax tree
    #[arg(long, group = "view")]
    ast: bool,
    /// Print the tokens
    #[arg(long, group = "view")]
    tokens: bool,
    /// Print JSON
    #[arg(long, group = "view")]
    json: bool,
    /// Add to a listing whatever scrasm needs to rebuild the very same bytes
    #[arg(long)]
    exact: bool,
    /// A script's encoding, if it has no byte-order mark [default: cp932]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
    /// Write to a file, which is safer than redirecting in shells that change encodings
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Command for ScrDump {
    fn run(self, console: &Console) -> Result<()> {
        let (path, bytes) = (&self.file, files::read(&self.file)?);
        let dump = match files::extension(path).as_str() {
            "txt" => self.script(console, bytes),
            "sav" => sav::dump(&GlobalSave::parse(&bytes).in_file(path)?, self.json),
            "dat" => scenario::dump(&self, console, &Scenario::parse(&bytes).in_file(path)?),
            "arc" | "pak" => {
                bail!("{}: this is an archive; unpack it with `arc-extract` first", path.display())
            }
            // A renamed copy, such as `Scenario.dat.bak`. No text parses as either of these.
            _ => match (Scenario::parse(&bytes), GlobalSave::parse(&bytes)) {
                (Ok(scenario), _) => scenario::dump(&self, console, &scenario),
                (_, Ok(save)) => sav::dump(&save, self.json),
                _ if encoding_rs::SHIFT_JIS
                    .decode(&bytes)
                    .0
                    .trim_end_matches(['\0', '\x1A'])
                    .contains('\0')
                    && self.encoding.is_none() =>
                {
                    bail!("{}: not a script, a Scenario.dat or a global.sav", path.display())
                }
                _ => self.script(console, bytes),
            },
        };
        match &self.output {
            Some(output) => {
                files::keep_input(path, output).and_then(|()| files::write(output, dump.as_bytes()))
            }
            None => crate::console::print(|out| out.write_all(dump.as_bytes())),
        }
    }
}

impl ScrDump {
    fn script(&self, console: &Console, bytes: Vec<u8>) -> String {
        let script = match self.encoding {
            Some(encoding) => Script::parse_as(bytes, encoding),
            None => Script::parse(bytes),
        };
        script::report(console, &self.file.display().to_string(), &script);
        match self {
            Self { ast: true, .. } => script::tree(&script),
            Self { tokens: true, .. } => script::tokens(&script),
            Self { json: true, .. } => script::json(&script),
            _ => script
                .text()
                .trim_end_matches(['\0', '\x1A'])
                .lines()
                .flat_map(|line| [line, "\n"])
                .collect(),
        }
    }
}

/// A JSON object of arrays with one item to a line, made without holding a tree of them all.
fn json_lists(lists: Vec<(&str, &mut dyn Iterator<Item = serde_json::Value>)>) -> String {
    let list = |(key, items): (&str, &mut dyn Iterator<Item = serde_json::Value>)| {
        format!(
            "\n  \"{key}\": [{}\n  ]",
            items.map(|item| format!("\n    {item}")).collect::<Vec<_>>().join(",")
        )
    };
    format!("{{{}\n}}\n", lists.into_iter().map(list).collect::<Vec<_>>().join(","))
}
