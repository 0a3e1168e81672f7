//! The JSON of each kind of document. Other programs rely on these keys.

mod scenario;
mod script;

pub(crate) use scenario::scenario;
pub(crate) use script::script;

use serde::Serialize;
use serde_json::{Map, Value};
use tssystem::save::GlobalSave;

pub(crate) fn save(save: &GlobalSave) -> String {
    #[derive(Serialize)]
    struct Save {
        variables: Map<String, Value>,
    }
    let variables = save.iter().map(|(name, value)| (name.into_owned(), value.into())).collect();
    serde_json::to_string_pretty(&Save { variables }).expect("every key is a string") + "\n"
}

/// An object of arrays with one item to a line, made without holding a tree of them all.
#[derive(Default)]
struct Lists(String);

impl Lists {
    fn with(mut self, key: &str, items: impl Iterator<Item = impl Serialize>) -> Self {
        self.0.extend([if self.0.is_empty() { "{" } else { "," }, "\n  \"", key, "\": ["]);
        for (index, item) in items.enumerate() {
            let item = serde_json::to_string(&item).expect("every key is a string");
            self.0.extend([if index == 0 { "\n    " } else { ",\n    " }, &item]);
        }
        self.0.push_str("\n  ]");
        self
    }

    fn finish(self) -> String {
        self.0 + "\n}\n"
    }
}
