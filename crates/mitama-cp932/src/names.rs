//! One name has several spellings, and this is the rule that compares them.
//!
//! Windows ignores letter case. A Mac stores `ゲ` as `ケ` and a mark, and types `〜` where CP932 has
//! `～`. A script's commands are read narrowed, so `朝～夜` arrives as `朝~夜`. Two names are the same
//! if they differ only in these ways.
//!
//! ```
//! use mitama_cp932::names::NameMap;
//!
//! let names: NameMap<_> = [("ゲーム～.txt", 1), ("Ａ", 2), ("a", 3)].into_iter().collect();
//! assert_eq!(names.get("ケ\u{3099}ーム\u{301C}.TXT"), Some(&1));
//! assert_eq!((names.get("ａ"), names.get("A")), (Some(&2), Some(&3)));
//! ```

use crate::{encode, narrow, twin};
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// A form that is equal for all spellings of a name.
pub fn key(name: &str) -> String {
    if name.is_ascii() {
        return name.to_ascii_lowercase();
    }
    name.nfc().map(twin).map(narrow).flat_map(char::to_lowercase).collect()
}

/// The spelling of a name that CP932 can hold, or the name as it is if there is none.
pub fn respell(name: &str) -> String {
    if name.is_ascii() || encode(name).is_ok() {
        return name.into();
    }
    let respelt: String = name.nfc().map(twin).collect();
    if encode(&respelt).is_ok() { respelt } else { name.into() }
}

/// A form that is equal for two names that would be one file on Windows, once both are CP932.
/// Unlike [`key`], it tells `Ａ` from `a`.
pub fn identity(name: &str) -> String {
    respell(name).to_lowercase()
}

/// Values by name, in any spelling.
///
/// A game may hold both `Ａ.txt` and `a.txt`, so a name that differs only in letter case is found
/// before one that differs in another way.
#[derive(Clone, Debug)]
pub struct NameMap<T> {
    by_lower_case: HashMap<String, T>,
    /// For each name whose [`key`] is more than its lower case, that lower case.
    by_key: HashMap<String, String>,
}

impl<T> NameMap<T> {
    /// Adds a name, unless it is there already in some letter case: the first stays.
    pub fn insert(&mut self, name: &str, value: T) {
        let lower_case = name.to_lowercase();
        if let Some(key) = (!name.is_ascii()).then(|| key(name)).filter(|key| *key != lower_case) {
            self.by_key.entry(key).or_insert_with(|| lower_case.clone());
        }
        self.by_lower_case.entry(lower_case).or_insert(value);
    }

    /// The value of the nearest spelling of `name`.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.by_lower_case.get(&name.to_lowercase()).or_else(|| {
            let respelt = self.by_lower_case.get(&identity(name));
            let key = key(name);
            respelt.or_else(|| self.by_lower_case.get(self.by_key.get(&key).unwrap_or(&key)))
        })
    }
}

impl<T> Default for NameMap<T> {
    fn default() -> Self {
        Self { by_lower_case: HashMap::new(), by_key: HashMap::new() }
    }
}

impl<N: AsRef<str>, T> FromIterator<(N, T)> for NameMap<T> {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(pairs: I) -> Self {
        let mut map = Self::default();
        for (name, value) in pairs {
            map.insert(name.as_ref(), value);
        }
        map
    }
}

#[test]
fn every_spelling_finds_every_other() {
    let spellings = ["朝～ガ.txt", "朝~ガ.TXT", "朝\u{301C}カ\u{3099}.txt", "朝～ガ．ＴＸＴ"];
    for stored in spellings {
        let map: NameMap<()> = [(stored, ())].into_iter().collect();
        assert!(spellings.iter().all(|asked| map.get(asked).is_some()), "{stored}");
        assert_eq!(map.get("朝～カ.txt"), None);
    }
    assert_eq!(respell(spellings[2]), spellings[0]);
    assert_eq!(respell("\u{FA19}"), "\u{FA19}", "CP932 has this form, which NFC would change");
}
