//! How a team wants its translation patched in, as `mitama.toml` or the flags say.

use crate::error::Error;
use mitama_cp932::Scheme;
use mitama_files::File;
use mitama_l10n::git_conflict;
use mitama_routes::nearest;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use toml::Value;

/// The settings' file in a translation's folder.
pub(crate) const FILE_NAME: &str = "mitama.toml";

const VERSION: i64 = 1;
const KEYS: [&str; 8] =
    ["version", "wrap", "lines", "map", "full-width", "keep-speakers", "characters", "assets"];

/// How a translation is patched in. What is `None` is left to `mitama.toml`, and else is off.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// Breaks lines to this many cells. A half-width letter takes 1, and any other 2.
    pub wrap: Option<Size>,
    /// Turns a page that has more lines than this into several.
    pub lines: Option<Size>,
    /// A JSON table of replacements.
    pub map: Option<PathBuf>,
    /// Writes Latin text in full-width.
    pub full_width: Option<bool>,
    /// Leaves the speakers' names as they are.
    pub keep_speakers: Option<bool>,
    /// How to write the characters that CP932 lacks.
    pub characters: Option<Scheme>,
    /// Edited pictures and sounds, in a subfolder for each archive.
    pub assets: Option<PathBuf>,
}

/// The width or the height of the text box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// What the game's own pages take.
    Auto,
    /// This many cells or lines.
    Fixed(NonZeroUsize),
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.eq_ignore_ascii_case("auto") {
            true => Ok(Self::Auto),
            false => {
                text.parse().map(Self::Fixed).map_err(|_| "expected a number from 1, or \"auto\"")
            }
        }
    }
}

impl Settings {
    pub(crate) fn read(file: &File) -> Result<Self, Error> {
        let bad = |message| Error::Settings { path: file.path().into(), message };
        let bytes = file.read()?;
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(bad("this is not UTF-8: save the file as UTF-8".into()));
        }
        parse(&text, file.path().parent().unwrap_or(Path::new(""))).map_err(bad)
    }

    /// These settings, with the stored ones for what they leave open.
    pub(crate) fn over(self, stored: Self) -> Self {
        Self {
            wrap: self.wrap.or(stored.wrap),
            lines: self.lines.or(stored.lines),
            map: self.map.or(stored.map),
            full_width: self.full_width.or(stored.full_width),
            keep_speakers: self.keep_speakers.or(stored.keep_speakers),
            characters: self.characters.or(stored.characters),
            assets: self.assets.or(stored.assets),
        }
    }
}

/// The file that a new translation starts with.
pub(crate) fn starter(characters: Option<Scheme>) -> String {
    let characters = match characters {
        Some(Scheme::Substitute) => r#"characters = "substitute""#,
        Some(_) => r#"characters = "tunnel""#,
        None => r#"# characters = "substitute"   # for letters such as é, 한 or 们"#,
    };
    format!("version = {VERSION}\nwrap = \"auto\"\nlines = \"auto\"\n{characters}\n")
}

/// Paths start from `folder`.
fn parse(text: &str, folder: &Path) -> Result<Settings, String> {
    let table = toml::Table::from_str(text).map_err(|error| {
        let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
        let advice = "text goes in quotes, and a path takes `/`";
        git_conflict(text).unwrap_or_else(|| format!("line {line}: {}; {advice}", error.message()))
    })?;
    match table.get("version") {
        None | Some(Value::Integer(VERSION)) => {}
        Some(&Value::Integer(later)) if later > VERSION => {
            return Err(format!(
                "version {later} is from a newer release, and this one reads version {VERSION}"
            ));
        }
        Some(_) => return Err(format!("`version`: expected {VERSION}")),
    }
    let mut settings = Settings::default();
    for (key, value) in &table {
        let expected = |what: &str| format!("`{key}`: expected {what}");
        let size = || {
            let text = value.as_integer().map(|number| number.to_string());
            let text = text.as_deref().or(value.as_str()).unwrap_or_default();
            text.parse::<Size>().map_err(|error| format!("`{key}`: {error}"))
        };
        let switch = || value.as_bool().ok_or_else(|| expected("true or false"));
        let path = || {
            let path = value.as_str().ok_or_else(|| expected("a path in quotes"));
            path.map(|path| folder.join(path.replace('\\', "/")))
        };
        match key.replace('_', "-").as_str() {
            "version" => {}
            "wrap" => settings.wrap = Some(size()?),
            "lines" => settings.lines = Some(size()?),
            "map" => settings.map = Some(path()?),
            "full-width" => settings.full_width = Some(switch()?),
            "keep-speakers" => settings.keep_speakers = Some(switch()?),
            "assets" => settings.assets = Some(path()?),
            "characters" => {
                let scheme = value.as_str().and_then(Scheme::from_name);
                settings.characters =
                    Some(scheme.ok_or_else(|| expected("\"substitute\" or \"tunnel\""))?);
            }
            _ => {
                let hint = match nearest(key, KEYS.into_iter()) {
                    Some(known) => format!("did you mean `{known}`?"),
                    None => format!("the keys are {}", KEYS.join(", ")),
                };
                return Err(format!("`{key}` is not a setting; {hint}"));
            }
        }
    }
    Ok(settings)
}
