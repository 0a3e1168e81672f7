use crate::{json, scenario, script};
use mitama_script::{Encoding, Script};
use std::path::Path;
use tssystem::listing::{self, Detail};
use tssystem::save::GlobalSave;
use tssystem::scenario::Scenario;

/// A file that can be printed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Document {
    /// A script of Mitama.
    Script(Script),
    /// The `Scenario.dat` of Tropical Kiss.
    Scenario(Scenario),
    /// Its `global.sav`.
    Save(GlobalSave),
}

/// A way to print a [`Document`]. One that does not apply gives [`View::Text`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// A script's text, a scenario's listing, or a save's variables.
    Text,
    /// A listing that assembles to the very same bytes.
    ExactText,
    /// The syntax tree.
    Tree,
    /// The tokens.
    Tokens,
    /// JSON.
    Json,
}

/// Why a file cannot be printed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A scenario or a save is damaged.
    #[error(transparent)]
    Malformed(tssystem::Error),
    /// The file is an archive, whose entries can be printed once they are unpacked.
    #[error("this is an archive")]
    Archive,
    /// It is something else.
    #[error("not a script, a Scenario.dat or a global.sav")]
    Unknown,
}

impl Document {
    /// Parses a file. Its kind is told from its name or, for a renamed copy, from its content.
    /// `encoding` is that of a script without a byte-order mark, if it is not CP932.
    ///
    /// # Errors
    /// If it is of no known kind, or is damaged. A script never is: it has diagnostics instead.
    pub fn parse(
        name: impl AsRef<Path>,
        bytes: Vec<u8>,
        encoding: Option<Encoding>,
    ) -> Result<Self, Error> {
        let scenario = |bytes| Scenario::parse(bytes).map(Self::Scenario).map_err(Error::Malformed);
        let save = |bytes| GlobalSave::parse(bytes).map(Self::Save).map_err(Error::Malformed);
        let extension = name.as_ref().extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("txt") => {}
            Some("sav") => return save(&bytes),
            Some("dat") => return scenario(&bytes),
            Some("arc" | "pak") => return Err(Error::Archive),
            // No text parses as either of these.
            _ => match scenario(&bytes).or_else(|_| save(&bytes)) {
                Ok(document) => return Ok(document),
                Err(_) if encoding.is_none() && is_binary(&bytes) => return Err(Error::Unknown),
                Err(_) => {}
            },
        }
        Ok(Self::Script(match encoding {
            Some(encoding) => Script::parse_as(bytes, encoding),
            None => Script::parse(bytes),
        }))
    }

    /// Prints it.
    pub fn print(&self, view: View) -> String {
        match (self, view) {
            (Self::Script(script), View::Json) => json::script(script),
            (Self::Script(script), View::Tree) => script::tree(script),
            (Self::Script(script), View::Tokens) => script::tokens(script),
            (Self::Script(script), _) => script::text(script),
            (Self::Scenario(scenario), View::Json) => json::scenario(scenario),
            (Self::Scenario(scenario), View::Tree) => scenario::trees(scenario),
            (Self::Scenario(scenario), View::Tokens) => scenario::tokens(scenario),
            (Self::Scenario(scenario), View::ExactText) => listing::print(scenario, Detail::Exact),
            (Self::Scenario(scenario), View::Text) => listing::print(scenario, Detail::Readable),
            (Self::Save(save), View::Json) => json::save(save),
            (Self::Save(save), _) => {
                let shown = |name: &str| name.replace(char::is_control, "\u{FFFD}");
                save.iter().map(|(name, value)| format!("{} = {value}\n", shown(&name))).collect()
            }
        }
    }
}

fn is_binary(bytes: &[u8]) -> bool {
    encoding_rs::SHIFT_JIS.decode(bytes).0.trim_end_matches(['\0', '\x1A']).contains('\0')
}
