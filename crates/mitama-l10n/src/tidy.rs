//! What translators and their tools type by mistake, and what they mean by it.

use crate::problem::{Place, Problem};
use crate::slips::{PAGE_MARK, is_blank, why_not_a_translation};

/// Ways of writing a line break or a quote that mean nothing to the games. Each starts with `\`
/// or `<`, which lets [`tidy`] pass over most text in one scan.
const ESCAPES: [(&str, &str); 7] = [
    ("\\r\\n", "\n"),
    ("\\n", "\n"),
    ("<br>", "\n"),
    ("<BR>", "\n"),
    ("<br/>", "\n"),
    ("<br />", "\n"),
    ("\\\"", "\""),
];

/// Where some text will be shown.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub source: &'a str,
    /// It is a message, which alone can have several lines.
    pub has_lines: bool,
    /// The script puts `「」` around it.
    pub is_quoted: bool,
}

impl<'a> Setting<'a> {
    /// A name, a title, or another single line without quotes.
    pub fn plain(source: &'a str) -> Self {
        Self { source, has_lines: false, is_quoted: false }
    }
}

/// Puts right the slips whose meaning is plain. What the source does too is no slip.
///
/// `None` if the text was not meant as a translation.
pub(crate) fn tidy(
    typed: &str,
    place: Place<'_>,
    setting: Setting<'_>,
    problems: &mut Vec<Problem>,
) -> Option<String> {
    let source = setting.source;
    let mut warn = |code, message: &str| problems.push(place.warning(code, message));
    if let Some((code, cause)) = why_not_a_translation(typed, source) {
        warn(code, cause);
        return None;
    }
    let mut text = compose(typed);

    let is_path = |text: &str| text.contains(":\\") && !text.contains(":\\n");
    if text.contains(['\\', '<']) && !is_path(&text) {
        for (typed, meant) in ESCAPES {
            if text.contains(typed) && !source.contains(typed) {
                text = text.replace(typed, meant);
                let meaning = if meant == "\n" { "a line break" } else { "a quote" };
                warn("typed-escape", &format!("`{typed}` is taken as {meaning}"));
            }
        }
    }
    text = without_edge_breaks(&text, source).into();
    if let Some(bare) = without_surplus_brackets(&text, setting) {
        text = without_edge_breaks(&bare, source).into();
        warn("doubled-brackets", "the outer `「」` are left out, as the game has its own there");
    }
    if !setting.has_lines && text.contains('\n') && !source.contains('\n') {
        let lines: Vec<&str> =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        text = lines.join(" ");
        warn("line-break", "only a message can have a line break, so this one is taken as a space");
    }
    Some(text)
}

/// A Mac may store `が` as `か` and a mark.
pub(crate) fn compose(text: &str) -> String {
    if !text.contains(|c| matches!(c, '\u{300}'..='\u{36F}' | '\u{3099}' | '\u{309A}')) {
        return text.into();
    }
    let mut composed = String::new();
    for character in text.chars() {
        let last = composed.chars().next_back();
        let joined = last.and_then(|last| unicode_normalization::char::compose(last, character));
        if joined.is_some() {
            composed.pop();
        }
        composed.push(joined.unwrap_or(character));
    }
    composed
}

/// Spaces at an edge may be meant, as when one piece of text follows another. Line breaks are not.
fn without_edge_breaks<'t>(mut text: &'t str, source: &str) -> &'t str {
    let start = text.len() - text.trim_start_matches(is_blank).len();
    if let Some(last_break) = text[..start].rfind('\n').filter(|_| !source.starts_with('\n')) {
        text = text[last_break + 1..].trim_start_matches([' ', '\t']);
    }
    let body = text.trim_end_matches(is_blank);
    if text[body.len()..].contains('\n') && !source.ends_with('\n') { body } else { text }
}

fn without_surplus_brackets(text: &str, setting: Setting<'_>) -> Option<String> {
    let pairs_around =
        |text| std::iter::successors(inside_brackets(text), |text| inside_brackets(text)).count();
    if !text.contains('「') {
        return None;
    }
    let allowed = pairs_around(setting.source).max(usize::from(!setting.is_quoted));
    let has_surplus = |text| pairs_around(text) > allowed;
    if has_surplus(text) {
        return inside_brackets(text).map(Into::into);
    }
    let pages = || text.split(PAGE_MARK);
    let source_has_none = !setting.source.contains('「');
    (setting.is_quoted && source_has_none && pages().all(has_surplus))
        .then(|| pages().filter_map(inside_brackets).collect::<Vec<_>>().join("￥\n"))
}

/// What is inside, if one pair of brackets encloses all of the text.
fn inside_brackets(text: &str) -> Option<&str> {
    let inside = text.trim_matches(is_blank).strip_prefix('「')?.strip_suffix('」')?;
    quotes_balance(inside.chars()).then_some(inside)
}

/// Whether each `「` has its own `」` after it.
pub(crate) fn quotes_balance(mut characters: impl Iterator<Item = char>) -> bool {
    let depth = characters.try_fold(0_usize, |depth, character| match character {
        '「' => Some(depth + 1),
        '」' => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}
