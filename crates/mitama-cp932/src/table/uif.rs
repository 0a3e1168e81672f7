//! `uif_config.json`, which holds the stand-ins among other settings.

use super::{CharacterTable, Scheme};
use serde_json::{Map, Value, json};

const SECTION: &str = "character_substitution";
const STAND_INS: &str = "source_characters";
const DRAWN: &str = "target_characters";

/// A `uif_config.json` cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadConfig(String);

impl CharacterTable {
    /// Reads the contents of a `uif_config.json`, if there is one, and of a `sjis_ext.bin`.
    ///
    /// # Errors
    /// If the first is no JSON object, or its two lists of characters do not pair up.
    pub fn from_files(uif_config: Option<&[u8]>, sjis_ext: &[u8]) -> Result<Self, BadConfig> {
        let config = Value::Object(uif_config.map(parse).transpose()?.unwrap_or_default());
        let is_on = config[SECTION]["enable"] == true && config["injector"]["enable"] != false;
        let list = |key: &str| config[SECTION][key].as_str().filter(|_| is_on).unwrap_or_default();
        let [stand_ins, drawn] = [STAND_INS, DRAWN].map(|key| Vec::from_iter(list(key).chars()));
        if stand_ins.len() != drawn.len() {
            return Err(BadConfig(format!(
                "`{STAND_INS}` has {} characters and `{DRAWN}` has {}, but they must pair up",
                stand_ins.len(),
                drawn.len()
            )));
        }
        Ok(Self::new(stand_ins.into_iter().zip(drawn), sjis_ext))
    }

    /// The contents of a scheme's [file](Scheme::file_name). If the `old` one is a
    /// `uif_config.json`, its other settings stay, in their order.
    ///
    /// # Errors
    /// If that is no JSON object.
    pub fn to_file(&self, scheme: Scheme, old: Option<&[u8]>) -> Result<Vec<u8>, BadConfig> {
        if scheme == Scheme::Tunnel {
            return Ok(self.sjis_ext());
        }
        let (stand_ins, drawn): (String, String) = self.stand_ins().iter().copied().unzip();
        let sections = [
            ("injector", json!({"enable": true})),
            (SECTION, json!({"enable": true, STAND_INS: stand_ins, DRAWN: drawn})),
        ];
        let mut config = old.map(parse).transpose()?.unwrap_or_default();
        for (name, section) in sections {
            match (config.entry(name).or_insert(Value::Null), section) {
                (Value::Object(old), Value::Object(new)) => old.extend(new),
                (old, new) => *old = new,
            }
        }
        Ok(format!("{:#}\n", Value::from(config)).into_bytes())
    }
}

fn parse(file: &[u8]) -> Result<Map<String, Value>, BadConfig> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
    if is_malformed {
        return Err(BadConfig("this is not UTF-8: save the file as UTF-8".into()));
    }
    serde_json::from_str(&text)
        .map_err(|error| BadConfig(format!("expected a JSON object: {error}")))
}
