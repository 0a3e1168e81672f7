//! What translators and their tools type by mistake, and what they mean by it.

use crate::problem::{Place, Problem};
use crate::slips::{BREAK_TAGS, PAGE_MARK, is_blank, why_not_a_translation};
use html_escape::decode_html_entities;
use mitama_diagnostic::Code;
use std::borrow::Cow;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

/// Ways of writing a line break or a quote that mean nothing to the games. Each starts with `\`
/// or `_`, which lets [`tidy`] pass over most text in one scan. One that holds another comes first.
const ESCAPES: [(&str, &str); 8] = [
    (r"\\r\\n", "\n"),
    (r"\\n", "\n"),
    (r"\r\n", "\n"),
    (r"\n", "\n"),
    ("_x000D_\n", "\n"),
    ("_x000D_", "\n"),
    (r#"\\""#, "\""),
    (r#"\""#, "\""),
];

/// What Unicode counts as a line break too. Word writes the first for Shift+Enter.
pub(crate) const LINE_BREAKS: [char; 4] = ['\u{B}', '\u{85}', '\u{2028}', '\u{2029}'];

/// How tools put the speaker's name before a line.
const NAME_TAGS: [(&str, &str); 7] =
    [("**", ":**"), ("**", "**"), ("【", "】"), ("[", "]"), ("", ":"), ("", "："), ("", "")];

/// Where some text will be shown.
#[derive(Clone, Copy)]
pub(crate) struct Setting<'a> {
    pub source: &'a str,
    /// It is a message, which alone can have several lines.
    pub has_lines: bool,
    /// The script puts `「」` around it.
    pub is_quoted: bool,
    /// All that its speaker is called.
    pub names: &'a [&'a str],
}

impl<'a> Setting<'a> {
    /// A name, a title, or another single line without quotes.
    pub fn plain(source: &'a str) -> Self {
        Self { source, has_lines: false, is_quoted: false, names: &[] }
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
    let unescaped = without_entities(typed, source);
    if unescaped != typed {
        warn(
            Code::TypedEscape,
            "HTML's escapes, such as `&#39;`, are taken as what they stand for",
        );
    }
    let mut text = compose(&unescaped);
    if text.contains(LINE_BREAKS) {
        text = text.replace(LINE_BREAKS, "\n");
    }

    if text.contains(['\\', '_', '<']) && !is_path(&text) {
        for (typed, meant) in ESCAPES.into_iter().chain(BREAK_TAGS.map(|tag| (tag, "\n"))) {
            if text.contains(typed) && !source.contains(typed) {
                text = text.replace(typed, meant);
                let meaning = if meant == "\n" { "a line break" } else { "a quote" };
                warn(Code::TypedEscape, &format!("`{}` is taken as {meaning}", typed.trim_end()));
            }
        }
    }
    text = without_edge_breaks(&text, source).into();
    if let Some(bare) = without_name_tags(&text, setting) {
        text = bare;
        warn(Code::RepeatedName, "the speaker's name is left out, as the game shows it already");
    }
    if let Some(bare) = without_surplus_brackets(&text, setting) {
        text = without_edge_breaks(&bare, source).into();
        warn(Code::DoubledBrackets, "the outer `「」` are left out, as the game has its own there");
    }
    if !setting.has_lines && text.contains('\n') && !source.contains('\n') {
        let lines: Vec<&str> =
            text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        text = lines.join(" ");
        warn(
            Code::LineBreak,
            "only a message can have a line break, so this one is taken as a space",
        );
    }
    Some(text)
}

/// `C:\new` is one, and `He said:\nGo` is not.
fn is_path(text: &str) -> bool {
    text.match_indices(":\\").any(|(at, mark)| {
        let is_drive = text[..at]
            .rsplit(|c: char| !c.is_alphabetic())
            .next()
            .is_some_and(|word| word.len() == 1);
        match text[at + mark.len()..].trim_start_matches('\\').strip_prefix('n') {
            Some(rest) => is_drive && rest.starts_with(|c: char| c.is_ascii_lowercase()),
            None => true,
        }
    })
}

/// `R&D` has none. Text that has been through two tools may be escaped twice.
pub(crate) fn without_entities<'t>(text: &'t str, source: &str) -> Cow<'t, str> {
    if !text.contains('&') || decode_html_entities(source) != source {
        return text.into();
    }
    decode_html_entities(&decode_html_entities(text)).into_owned().into()
}

/// Joins each letter with its marks, as in NFC: a Mac stores `が` as two characters, and a Vietnamese
/// keyboard types `ệ` as `ê` and a dot. NFC on all of the text would change some kanji of CP932.
pub(crate) fn compose(text: &str) -> String {
    if text.is_ascii() || is_nfc_quick(text.chars()) == IsNormalized::Yes {
        return text.into();
    }
    let is_hangul_tail = |c: char| matches!(c, '\u{1160}'..='\u{11FF}');
    let characters = Vec::from_iter(text.chars());
    let mut composed = String::new();
    for cluster in characters.chunk_by(|_, &next| is_combining_mark(next) || is_hangul_tail(next)) {
        match cluster {
            [alone] => composed.push(*alone),
            _ => composed.extend(cluster.iter().copied().nfc()),
        }
    }
    composed
}

/// The text without the name that starts it, on each page, as in `【Mio】「…」` and `Mio: …`.
fn without_name_tags(text: &str, Setting { source, names, .. }: Setting<'_>) -> Option<String> {
    let untagged = |page| after_name_tag(page, names);
    untagged(text.split(PAGE_MARK).next()?)?;
    if untagged(source).is_some() || source.starts_with('【') {
        return None;
    }
    let pages = text.split(PAGE_MARK).map(|page| untagged(page).unwrap_or(page));
    Some(Vec::from_iter(pages).join("￥"))
}

fn after_name_tag<'t>(page: &'t str, names: &[&str]) -> Option<&'t str> {
    let page = page.trim_start();
    let after = |name: &str, (open, close): (&str, &str)| {
        let (own, rest) = page.get(open.len()..)?.split_at_checked(name.len())?;
        let is_named = own.eq_ignore_ascii_case(name) && page.starts_with(open);
        let rest = is_named.then(|| rest.strip_prefix(close))??;
        (!close.is_empty() || rest.starts_with('「')).then_some(rest)
    };
    let known = names.iter().find_map(|name| NAME_TAGS.iter().find_map(|&tag| after(name, tag)));
    // A machine spells a name its own way, but nothing else stands in `【】` before a quote.
    let unknown = || {
        let (_, rest) = page.strip_prefix('【')?.split_once('】')?;
        (!names.is_empty() && rest.trim_start().starts_with(['「', '"', '“'])).then_some(rest)
    };
    let rest = known.or_else(unknown)?.trim_start_matches([':', '：']).trim_start();
    (!rest.is_empty()).then_some(rest)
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
