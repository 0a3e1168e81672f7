//! How a team wants its translation patched in, as `mitama.toml` or the flags say.

use crate::error::Error;
use mitama_cp932::Scheme;
use mitama_files::{File, resolve};
use mitama_l10n::git_conflict;
use mitama_routes::nearest;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use toml_edit::Document;

/// The settings' file in a translation's folder.
pub(super) const FILE_NAME: &str = "mitama.toml";

const VERSION: i64 = 1;
const KEYS: [&str; 15] = [
    "version",
    "language",
    "wrap",
    "lines",
    "map",
    "full-width",
    "keep-speakers",
    "characters",
    "assets",
    "dictionary",
    "drafts",
    "name",
    "release",
    "authors",
    "readme",
];

/// How a translation is patched in. What is `None` is left to `mitama.toml`, and else to the default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Settings {
    /// The language of the translation, as a tag of BCP 47 such as `es` or `pt-BR`.
    #[serde(deserialize_with = "language")]
    pub language: Option<String>,
    /// Breaks lines to this many cells. A half-width letter takes 1, and any other 2. By default it is
    /// [`Size::Auto`], and so is `lines`.
    pub wrap: Option<Size>,
    /// Turns a page that has more lines than this into several.
    pub lines: Option<Size>,
    /// A JSON table of replacements.
    pub map: Option<PathBuf>,
    /// Writes Latin text in full-width.
    #[serde(alias = "full_width")]
    pub full_width: Option<bool>,
    /// Leaves the speakers' names as they are. By default, only those that are codes are left.
    #[serde(alias = "keep_speakers")]
    pub keep_speakers: Option<bool>,
    /// How to write the characters that CP932 lacks.
    #[serde(deserialize_with = "scheme")]
    pub characters: Option<Scheme>,
    /// Edited pictures and sounds, in a subfolder for each archive. By default that is `assets`.
    pub assets: Option<PathBuf>,
    /// The `.dic` of a Hunspell dictionary, with its `.aff` beside it.
    pub dictionary: Option<PathBuf>,
    /// Plays, patches and releases with the machine drafts that nobody has reviewed.
    pub drafts: Option<bool>,
    /// The title that players are told.
    #[serde(deserialize_with = "label")]
    pub name: Option<String>,
    /// The version that they are told, such as `1.1`.
    #[serde(deserialize_with = "label")]
    pub release: Option<String>,
    /// Who made it.
    #[serde(deserialize_with = "labels")]
    pub authors: Option<Vec<String>>,
    /// The team's own note for players, in UTF-8.
    pub readme: Option<PathBuf>,
}

/// The width or the height of the text box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// What the game's own pages take.
    Auto,
    /// This many cells or lines.
    Fixed(NonZeroUsize),
    /// Any size: the text stays as it was typed.
    None,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::None),
            number => number.parse().map(Self::Fixed).map_err(|_| EXPECTED_SIZE),
        }
    }
}

const EXPECTED_SIZE: &str = r#"expected a number from 1, "auto" or "none""#;

impl<'de> Deserialize<'de> for Size {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged)]
        enum Written {
            Number(NonZeroUsize),
            Word(String),
        }
        match Written::deserialize(deserializer).map_err(|_| D::Error::custom(EXPECTED_SIZE))? {
            Written::Number(number) => Ok(Self::Fixed(number)),
            Written::Word(word) => word.parse().map_err(D::Error::custom),
        }
    }
}

fn scheme<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Scheme>, D::Error> {
    let scheme = Scheme::from_name(&String::deserialize(deserializer)?);
    scheme.map(Some).ok_or_else(|| D::Error::custom(r#"expected "substitute" or "tunnel""#))
}

/// As a number, `1.10` would be `1.1`.
fn label<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let text = String::deserialize(deserializer)
        .map_err(|_| D::Error::custom(r#"expected text in quotes, such as "1.1""#))?;
    Ok(Some(text.trim().to_owned()).filter(|text| !text.is_empty()))
}

fn labels<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<String>>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Written {
        One(String),
        Several(Vec<String>),
    }
    match Written::deserialize(deserializer) {
        Ok(Written::One(name)) => Ok(Some(vec![name])),
        Ok(Written::Several(names)) => Ok(Some(names)),
        Err(_) => Err(D::Error::custom(r#"expected names in quotes, such as ["Ana", "Bo"]"#)),
    }
}

fn language<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let tag = String::deserialize(deserializer)?;
    let is_part = |part: &str| {
        (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
    };
    let first = tag.split('-').next().unwrap_or_default();
    if !tag.split('-').all(is_part) || !(2..=3).contains(&first.len()) {
        return Err(D::Error::custom(r#"expected a language's tag, such as "es" or "pt-BR""#));
    }
    Ok(Some(tag))
}

impl Settings {
    /// The languages that CP932 has all the letters of. Any other needs [`characters`](Self::characters).
    pub const PLAIN_LANGUAGES: [&str; 7] = ["en", "ja", "ru", "bg", "id", "ms", "sw"];

    pub(crate) fn read(file: &File) -> Result<Self, Error> {
        let bad = |message| Error::Settings { path: file.path().into(), message };
        let text = decode(&file.read()?).map_err(bad)?;
        parse(&text, file.path().parent().unwrap_or(Path::new(""))).map_err(bad)
    }

    /// The files whose changes call for a new reading.
    pub(crate) fn named_files(&self) -> impl Iterator<Item = PathBuf> {
        let [affixes, words] =
            ["aff", "dic"].map(|part| Some(self.dictionary.as_ref()?.with_extension(part)));
        [self.map.clone(), words, affixes].into_iter().flatten()
    }

    /// These settings, with the stored ones for what they leave open.
    pub(crate) fn over(self, stored: Self) -> Self {
        Self {
            language: self.language.or(stored.language),
            wrap: self.wrap.or(stored.wrap),
            lines: self.lines.or(stored.lines),
            map: self.map.or(stored.map),
            full_width: self.full_width.or(stored.full_width),
            keep_speakers: self.keep_speakers.or(stored.keep_speakers),
            characters: self.characters.or(stored.characters),
            assets: self.assets.or(stored.assets),
            dictionary: self.dictionary.or(stored.dictionary),
            drafts: self.drafts.or(stored.drafts),
            name: self.name.or(stored.name),
            release: self.release.or(stored.release),
            authors: self.authors.or(stored.authors),
            readme: self.readme.or(stored.readme),
        }
    }
}

/// The file that a new translation starts with.
pub(super) fn starter() -> String {
    format!("version = {VERSION}\n")
}

pub(crate) fn decode(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text.into()),
        _ => Err("this is not UTF-8: save the file as UTF-8".into()),
    }
}

/// Paths start from `folder`.
pub(super) fn parse(text: &str, folder: &Path) -> Result<Settings, String> {
    let document = Document::parse(text).map_err(|error| {
        let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
        let advice = r#"a word goes in quotes, as in `wrap = "none"`, and a path takes `/`"#;
        git_conflict(text).unwrap_or_else(|| format!("line {line}: {}; {advice}", error.message()))
    })?;
    match document.get("version").map_or(Some(VERSION), |version| version.as_integer()) {
        Some(VERSION) => {}
        Some(later) if later > VERSION => {
            return Err(format!(
                "version {later} is from a newer release, and this one reads version {VERSION}"
            ));
        }
        _ => return Err(format!("`version`: expected {VERSION}")),
    }
    if let Some((key, _)) =
        document.iter().find(|(key, _)| !KEYS.contains(&&*key.replace('_', "-")))
    {
        let hint = match nearest(key, KEYS.into_iter()) {
            Some(known) => format!("did you mean `{known}`?"),
            None => format!("the keys are {}", KEYS.join(", ")),
        };
        return Err(format!("`{key}` is not a setting; {hint}"));
    }
    let mut settings = Settings::deserialize(toml_edit::de::Deserializer::from(document.clone()))
        .map_err(|error| {
        let key = document.iter().find(|(_, value)| value.span() == error.span());
        format!(
            "{}{}",
            key.map(|(key, _)| format!("`{key}`: ")).unwrap_or_default(),
            error.message()
        )
    })?;
    for path in
        [&mut settings.map, &mut settings.assets, &mut settings.dictionary, &mut settings.readme]
            .into_iter()
            .flatten()
    {
        *path = folder.join(path.to_string_lossy().replace('\\', "/"));
    }
    // Whoever shares the folder must not be able to have another file published.
    if settings
        .readme
        .as_ref()
        .is_some_and(|path| !resolve(path).starts_with(resolve(&folder.join("."))))
    {
        return Err("`readme`: the file must lie inside this folder".into());
    }
    Ok(settings)
}
