//! What every kind of search gives.

use mitama_l10n::Id;
use mitama_routes::nearest;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

/// How many near matches are offered for a name that the game lacks.
const MOST_SUGGESTED: usize = 3;

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Found {
    /// In order of script and line. Unused assets come last.
    pub hits: Vec<Hit>,
    /// For a name that the game lacks, a sentence with the nearest that it has.
    pub doubts: Vec<String>,
    /// Why some archives could not be searched.
    pub damaged: Vec<String>,
}

/// One place that a search found. `script:line` is a target to [solve](crate::Project::solve) or to play from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Hit {
    /// The script or scene. An unused asset has none.
    pub script: Option<String>,
    /// The statement's first line.
    pub line: Option<u32>,
    /// `message`, `option`, `title`, `battle`, `read`, `write` or `asset`.
    pub kind: &'static str,
    /// The text, the statement that uses the variable, or the asset's name.
    pub text: String,
    /// The game's own text, where `text` is its translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// `text` is a translation that needs work, and is not patched in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub fuzzy: bool,
    /// `text` is a machine's draft that nobody has reviewed. The setting `drafts` patches it in.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub machine: bool,
    /// Who says it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speaker: Option<String>,
    /// The id of the text's entry in a translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Id>,
    /// The variable that is read or written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
    /// Where an unused asset is stored, such as `mitama.arc/BG001.bmp`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

impl Hit {
    pub(super) fn new(place: Option<(&str, u32)>, kind: &'static str, text: &str) -> Self {
        Self {
            script: place.map(|(script, _)| script.into()),
            line: place.map(|(_, line)| line),
            kind,
            text: text.into(),
            source: None,
            fuzzy: false,
            machine: false,
            speaker: None,
            id: None,
            variable: None,
            file: None,
        }
    }
}

/// Says that the game has no such name, and which it has that are like it.
pub(super) fn doubt<'a>(sort: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let mut known = Vec::from_iter(known);
    known.sort_unstable();
    known.dedup();
    let folded = fold(name);
    let next_best = || {
        let containing = || known.iter().copied().find(|known| fold(known).contains(&folded));
        let best = nearest(name, known.iter().copied()).or_else(containing)?;
        known.retain(|other| !other.eq_ignore_ascii_case(best));
        Some(format!("`{best}`"))
    };
    let near = Vec::from_iter(std::iter::from_fn(next_best).take(MOST_SUGGESTED));
    let hint = (!near.is_empty()).then(|| format!("; did you mean {}?", near.join(" or ")));
    format!("the game has no {sort} `{name}`{}", hint.unwrap_or_default())
}

/// A form of some text that is the same in any letter case and width, with any accents, and wherever its lines break.
pub(super) fn fold(text: &str) -> String {
    let letters = text.chars().filter(|&letter| !letter.is_whitespace() && letter != '￥');
    let letters = letters.map(mitama_cp932::twin).map(mitama_cp932::narrow);
    let mut folded = String::with_capacity(text.len());
    for letter in letters {
        match letter {
            '｡'..='ﾟ' => folded.extend(letter.nfkc()),
            'ぁ'..='龿' => folded.push(letter),
            'ς' => folded.push('σ'),
            _ if letter.is_ascii() => folded.push(letter.to_ascii_lowercase()),
            // Latin, Greek and Cyrillic.
            ..'\u{530}' | '\u{1E00}'..'\u{2000}' => {
                let parts = letter.to_lowercase().nfd();
                folded.extend(parts.filter(|part| !('\u{300}'..='\u{36F}').contains(part)));
            }
            _ => folded.extend(letter.to_lowercase()),
        }
    }
    // Composing is slow, and only kana with a separate voicing mark need it.
    if folded.contains(['\u{3099}', '\u{309A}']) { folded.nfc().collect() } else { folded }
}
