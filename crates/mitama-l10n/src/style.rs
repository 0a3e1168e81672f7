//! What is done to a translator's text on its way into the game.

use aho_corasick::{AhoCorasick, MatchKind};
use mitama_script::Encoding;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use textwrap::core::Fragment;

/// Punctuation that stays with its neighbour when text without spaces is wrapped.
const NEVER_FIRST: &[char] = &['。', '、', '，', '．', '！', '？', '」', '』', '）'];
const NEVER_LAST: &[char] = &['「', '『', '（'];

/// How to shape translated text. Untranslated text is never touched.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Style {
    /// Breaks the lines of messages to this many cells. Half-width letters take 1, and others 2.
    pub wrap: Option<NonZeroUsize>,
    /// Writes Latin text in full-width.
    pub full_width: bool,
    map: Option<(AhoCorasick, Vec<String>)>,
}

/// A table of replacements cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a JSON object of replacements, such as {{\"é\": \"e\"}}: {0}")]
pub struct BadMap(String);

impl Style {
    /// Sets the table of replacements from a JSON file. The longest match wins, and what a
    /// replacement writes is not replaced again.
    pub fn set_map(&mut self, json: &[u8]) -> Result<(), BadMap> {
        let text = crate::format::decode(json).map_err(BadMap)?;
        let table: BTreeMap<String, String> =
            serde_json::from_str(&text).map_err(|error| BadMap(error.to_string()))?;
        if table.contains_key("") {
            return Err(BadMap("a key is empty".into()));
        }
        let matcher =
            AhoCorasick::builder().match_kind(MatchKind::LeftmostLongest).build(table.keys());
        self.map = Some((
            matcher.map_err(|error| BadMap(error.to_string()))?,
            table.into_values().collect(),
        ));
        Ok(())
    }

    /// Applies the table, swaps look-alikes for their CP932 twins, and widens.
    pub(crate) fn spell(&self, text: &str, encoding: Encoding) -> String {
        let mapped = self
            .map
            .as_ref()
            .map(|(matcher, replacements)| matcher.replace_all(text, replacements));
        let spelt = mapped
            .as_deref()
            .unwrap_or(text)
            .chars()
            .map(|c| if encoding == Encoding::CP932 { twin(c) } else { c });
        spelt.map(|c| if self.full_width { widen(c) } else { c }).collect()
    }

    pub(crate) fn wrapped(&self, text: &str) -> String {
        let Some(cells) = self.wrap else { return text.into() };
        let wrap_line = |line: &str| {
            let words = words(line, cells.get());
            let lines = textwrap::wrap_algorithms::wrap_first_fit(&words, &[cells.get() as f64]);
            let join = |words: &[Word<'_>]| {
                words.iter().flat_map(|word| [word.text, word.space]).collect::<String>()
            };
            let mut lines: Vec<String> = lines.into_iter().map(join).collect();
            lines
                .iter_mut()
                .rev()
                .skip(1)
                .for_each(|line| line.truncate(line.trim_end_matches(is_space).len()));
            lines.join("\n")
        };
        text.split('\n').map(wrap_line).collect::<Vec<_>>().join("\n")
    }
}

/// Says what in `text` the game cannot hold, if anything.
pub(crate) fn unwritable(text: &str, encoding: Encoding) -> Option<String> {
    let is_control = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    if !text.contains(is_control) && encoding.encode(text).is_ok() {
        return None;
    }
    let bad: BTreeSet<char> = text
        .chars()
        .filter(|&c| is_control(c) || encoding.encode(&c.to_string()).is_err())
        .collect();
    let list: Vec<String> =
        bad.iter().map(|&c| format!("`{c}` (U+{:04X})", u32::from(c))).collect();
    let advice = if bad.contains(&'¥') {
        "a yen sign would become a backslash, and in Mitama its full-width form is a page break, \
         so write `yen` or `円`"
    } else {
        "change the text, or give a replacement with `--map`"
    };
    Some(format!("{} cannot be written in {encoding}: {advice}", list.join(", ")))
}

/// Other tables of Shift JIS map these characters where CP932 has their twins.
fn twin(character: char) -> char {
    match character {
        '\u{301C}' => '～',
        '\u{2014}' => '―',
        '\u{2212}' => '－',
        '\u{2016}' => '∥',
        '\u{203E}' => '￣',
        '¢' => '￠',
        '£' => '￡',
        '¬' => '￢',
        '\u{A0}' | '\u{202F}' => ' ',
        other => other,
    }
}

fn widen(character: char) -> char {
    match character {
        ' ' => '\u{3000}',
        '!'..='~' => char::from_u32(u32::from(character) + 0xFEE0).unwrap_or(character),
        other => other,
    }
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\u{3000}')
}

fn cells(character: char) -> usize {
    if character.is_ascii() || ('｡'..='ﾟ').contains(&character) { 1 } else { 2 }
}

#[derive(Debug)]
struct Word<'a> {
    text: &'a str,
    space: &'a str,
}

impl Fragment for Word<'_> {
    fn width(&self) -> f64 {
        self.text.chars().map(cells).sum::<usize>() as f64
    }

    fn whitespace_width(&self) -> f64 {
        self.space.chars().map(cells).sum::<usize>() as f64
    }

    fn penalty_width(&self) -> f64 {
        0.0
    }
}

/// Splits after spaces, and inside words that are wider than a line.
fn words(line: &str, most_cells: usize) -> Vec<Word<'_>> {
    let width_of = |text: &str| text.chars().map(cells).sum::<usize>();
    let (mut words, mut start, mut end, mut width, mut last_chance) = (Vec::new(), 0, 0, 0, 0);
    for (at, character) in line.char_indices().filter(|&(_, character)| !is_space(character)) {
        let (before, after, next) = (&line[..end], &line[at..], at + character.len_utf8());
        // At the start of a line, these would be read as script.
        let sticks = ["□", "■", "//", "／／"].iter().any(|mark| after.starts_with(mark));
        if at == end && !sticks && !after.starts_with(NEVER_FIRST) && !before.ends_with(NEVER_LAST)
        {
            last_chance = at;
        }
        width += width_of(&line[end..next]);
        let may_break = end > start && !sticks;
        let gap = match (at > end, width > most_cells) {
            (false, true) if last_chance > start => Some(last_chance..last_chance),
            (true, _) | (_, true) => may_break.then_some(end..at),
            (false, false) => None,
        };
        if let Some(gap) = gap {
            words.push(Word { text: &line[start..gap.start], space: &line[gap.clone()] });
            (start, width) = (gap.end, width_of(&line[gap.end..next]));
        }
        end = next;
    }
    words.push(Word { text: &line[start..end], space: &line[end..] });
    words
}
