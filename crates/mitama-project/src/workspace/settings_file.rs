//! Changes `mitama.toml` in place, and keeps what people have written around its keys.

use super::reading::Workspace;
use super::settings::{FILE_NAME, decode, parse, starter};
use crate::error::Error;
use mitama_files::{Replacement, Source, replace_all};
use mitama_l10n::Style;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use toml_edit::{DocumentMut, Item, RawString, Value};

struct SettingsFile {
    path: PathBuf,
    bytes: Option<Vec<u8>>,
    document: DocumentMut,
}

impl Workspace {
    pub fn stored_settings(&self) -> Result<BTreeMap<String, String>, Error> {
        let Some(home) = self.home() else { return Ok(BTreeMap::new()) };
        let as_text = |(key, item): (&str, &Item)| {
            let bare = item.as_value()?.clone().decorated("", "").to_string();
            let listed = item
                .as_array()
                .map(|all| Vec::from_iter(all.iter().filter_map(Value::as_str)).join(", "));
            Some((key.replace('_', "-"), item.as_str().map(Into::into).or(listed).unwrap_or(bare)))
        };
        Ok(SettingsFile::read(home)?.document.iter().filter_map(as_text).collect())
    }

    pub fn change_setting(&mut self, key: &str, value: Option<&str>) -> Result<(), Error> {
        let (home, _lock) = self.lock()?;
        let SettingsFile { path, bytes, mut document } = SettingsFile::read(&home)?;
        let spelt = document.iter().map(|(own, _)| own).find(|own| own.replace('_', "-") == key);
        let spelt = spelt.unwrap_or(key).to_owned();
        match value {
            Some(value) => set(&mut document, &spelt, value),
            None => remove(&mut document, &spelt),
        }
        let mut text = document.to_string();
        check(&text, &home).map_err(|message| Error::Settings { path: path.clone(), message })?;
        if bytes.iter().any(|old| old.contains(&b'\r')) {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        replace_all(&[Replacement { path: &path, old: bytes.as_deref(), new: text.as_bytes() }])?;
        self.read_again()
    }
}

impl SettingsFile {
    fn read(home: &Path) -> Result<Self, Error> {
        let listing = Source::folder(home).list()?;
        let file = listing.get(FILE_NAME);
        let path = file.map_or_else(|| home.join(FILE_NAME), |file| file.path().into());
        let bytes = file.map(|file| file.read()).transpose()?;
        let text = bytes.as_deref().map_or_else(|| Ok(starter()), decode);
        let document = text.and_then(|text| text.parse().map_err(|error| format!("{error}")));
        let document =
            document.map_err(|message| Error::Settings { path: path.clone(), message })?;
        Ok(Self { path, bytes, document })
    }
}

fn set(document: &mut DocumentMut, key: &str, text: &str) {
    let mut value = match (key, text.parse::<i64>(), text.parse::<bool>()) {
        ("map" | "assets" | "dictionary" | "name" | "release" | "readme", ..) => Value::from(text),
        ("authors", ..) => {
            text.split([',', '、']).map(str::trim).filter(|name| !name.is_empty()).collect()
        }
        (_, Ok(number), _) => number.into(),
        (_, _, Ok(switch)) => switch.into(),
        _ => text.into(),
    };
    if let Some(old) = document.get(key).and_then(Item::as_value) {
        value.decor_mut().clone_from(old.decor());
    }
    document[key] = value.into();
}

/// The key's comments go to the end of the file.
fn remove(document: &mut DocumentMut, key: &str) {
    let Some((key, item)) = document.remove_entry(key) else { return };
    let beside = item.as_value().and_then(|value| value.decor().suffix());
    let parts = [key.leaf_decor().prefix(), beside, Some(document.trailing())];
    let lines = parts.into_iter().flatten().filter_map(RawString::as_str).flat_map(str::lines);
    let comments = lines.map(str::trim).filter(|line| !line.is_empty());
    let trailing = String::from_iter(comments.flat_map(|comment| [comment, "\n"]));
    document.set_trailing(trailing);
}

/// Settings that cannot be used would keep the folder from opening.
fn check(text: &str, home: &Path) -> Result<(), String> {
    let Some(map) = parse(text, home)?.map else { return Ok(()) };
    if !map.is_file() {
        return Err(format!("`map`: there is no file {}", map.display()));
    }
    let json = mitama_files::read(&map).map_err(|error| format!("`map`: {error}"))?;
    Style::default().set_map(&json).map_err(|error| format!("`map`: {error}"))
}
