//! Faults that would not stop a patch, but that a reader would notice.

use crate::entry::{Entry, EntryKind, Medium};
use crate::layout::Layout;
use crate::measure::TextBox;
use crate::problem::{Place, Problem};
use crate::style::Style;
use crate::text::{is_han, is_kana};
use crate::translation::Translation;
use mitama_diagnostic::Code;
use std::collections::HashMap;
use std::num::NonZeroUsize;

/// Marks that come in pairs, in their half-width forms.
const PAIRS: [[char; 2]; 6] =
    [['(', ')'], ['[', ']'], ['「', '」'], ['『', '』'], ['【', '】'], ['«', '»']];

/// What a source may have that no wording replaces.
const KEPT_MARKS: [&str; 7] = ["♪", "♥", "♡", "☆", "★", "%s", "%d"];

impl Translation {
    /// Warns of Japanese that is left, overflows, lost and unbalanced marks, and odd lengths in one
    /// script. `measured` is what [`Catalog::measure`](crate::Catalog::measure) gives.
    pub fn lint_script(&self, script: &str, style: &Style, measured: TextBox) -> Vec<Problem> {
        let mut problems = Vec::new();
        for index in self.catalog.range_of(script) {
            let layout = self.layout_of(index, self.text(index), style, &mut Vec::new());
            self.lint(index, self.text(index), &layout, style, measured, &mut problems);
        }
        problems
    }

    /// Warns of each option that is translated otherwise than the first of its equals.
    pub fn lint_options(&self) -> Vec<Problem> {
        let mut first_ways = HashMap::new();
        let entries = self.catalog.lines().zip(self.catalog.entries());
        let differs = |(index, entry): (usize, &Entry)| {
            let (text, place) = self.text(index)?;
            let source = &self.catalog[index].source;
            let (first, position) = first_ways.entry(source).or_insert((text, entry.position()));
            two_ways(source, (text, place), (first, position))
        };
        entries.filter(|(_, entry)| entry.kind == EntryKind::Option).filter_map(differs).collect()
    }

    pub(crate) fn lint(
        &self,
        index: usize,
        text: Option<(&str, Place<'_>)>,
        layout: &Layout,
        style: &Style,
        measured: TextBox,
        problems: &mut Vec<Problem>,
    ) {
        let entry = &self.catalog[index];
        let text_box = measured.under(style);
        // With a width to wrap to, laying out has reported what is too long.
        let label_cells = Some(text_box.cells).filter(|_| style.wrap.is_none());
        if let (Some(shown), Some(speaker)) = (&layout.name, &entry.speaker)
            && let Some(name) = self.name(index)
        {
            problems.extend(lint_name(name, shown, speaker, style, label_cells));
        }
        let Some((text, place)) = text.filter(|_| !layout.pages.is_empty()) else { return };
        let overflow = match entry.kind {
            EntryKind::Message => overflow(entry, layout, style, text_box),
            kind => {
                let shown = &layout.pages[0][0];
                problems.extend(style.too_long(
                    kind.name(),
                    shown,
                    &entry.source,
                    label_cells,
                    place,
                ));
                None
            }
        };
        let findings = [
            (Code::JapaneseLeft, japanese_left(text, &entry.source)),
            (Code::Overflow, overflow),
            (Code::Unbalanced, unbalanced(text).filter(|_| unbalanced(&entry.source).is_none())),
            (Code::LostMark, lost_mark(text, entry, layout)),
            (Code::Length, odd_length(text, &entry.source)),
        ];
        let found = findings.into_iter().filter_map(|(code, message)| Some((code, message?)));
        problems.extend(found.map(|(code, message)| place.warning(code, message)));
    }
}

pub(crate) fn two_ways(
    source: &str,
    (text, place): (&str, Place<'_>),
    (other, position): (&str, &str),
) -> Option<Problem> {
    (other.trim() != text.trim()).then(|| {
        let message =
            format!("the option `{source}` is `{text}` here, but `{other}` at {position}");
        place.warning(Code::TwoWays, message)
    })
}

pub(crate) fn lint_name(
    (name, place): (&str, Place<'_>),
    shown: &str,
    speaker: &str,
    style: &Style,
    cells: Option<NonZeroUsize>,
) -> impl Iterator<Item = Problem> + use<> {
    let left = japanese_left(name, speaker).filter(|_| name != speaker);
    let left = left.map(|message| place.warning(Code::JapaneseLeft, message));
    style.too_long("name", shown, speaker, cells, place).into_iter().chain(left)
}

/// Chinese has kanji too, so those count only if they are the source's and stand among other letters.
/// In brackets, they are a gloss.
fn japanese_left(text: &str, source: &str) -> Option<String> {
    let mut runs = text.split(|c| !is_kana(c) && !is_han(c)).filter(|run| !run.is_empty());
    let is_foreign = || {
        let letters = text.chars().filter(|c| c.is_alphabetic());
        letters.clone().count() > 3 * letters.filter(|&c| is_han(c)).count()
    };
    let is_gloss =
        |run: &str| text.contains(&format!("({run})")) || text.contains(&format!("（{run}）"));
    let left = match text.contains(is_kana) {
        true => runs.find(|run| run.contains(is_kana)),
        false => runs.find(|run| !is_gloss(run)).filter(|run| source.contains(run) && is_foreign()),
    }?;
    Some(format!("Japanese is left in this translation: `{left}`"))
}

/// A line that is too wide is taken to run on in the next. The source is taken to fit.
fn overflow(entry: &Entry, layout: &Layout, style: &Style, text_box: TextBox) -> Option<String> {
    let TextBox { cells, lines, .. } = text_box;
    let height = |page: &str| -> usize {
        page.lines().map(|line| style.width(line).div_ceil(cells.get()).max(1)).sum()
    };
    let tallest = layout.pages.iter().flatten().map(|page| height(page)).max()?;
    let is_reported =
        style.lines.is_some() && entry.medium == (Medium::Scenario { can_add_pages: false });
    let is_too_tall = tallest > lines.get() && entry.pages().all(|page| tallest > height(page));
    (is_too_tall && !is_reported).then(|| {
        let remedy = match (style.wrap, style.lines) {
            (None, None) => "`wrap` and `lines`",
            (None, Some(_)) => "`wrap`",
            (Some(_), _) => "`lines`",
        };
        format!(
            "a page takes {tallest} lines of {cells} cells, and the box has {lines}: shorten it, \
             or turn {remedy} on"
        )
    })
}

fn unbalanced(text: &str) -> Option<String> {
    let mut depths = [0_isize; PAIRS.len()];
    let (mut straight, mut curly) = (0, 0);
    let mut before = [' '; 2];
    for mark in text.chars().map(mitama_cp932::narrow) {
        match mark {
            // Inches, a smiley, or the number of an item.
            '"' if before[1].is_ascii_digit() && straight % 2 == 0 => {}
            '(' if matches!(before[1], ':' | ';') => {}
            ')' if depths[0] == 0
                && (":;-".contains(before[1])
                    || before[0].is_whitespace() && before[1].is_alphanumeric()) => {}
            '"' => straight += 1,
            '“' | '”' | '„' => curly += 1,
            _ if mark.is_ascii_alphanumeric() || mark == ' ' => {}
            _ => {
                for (depth, [open, close]) in depths.iter_mut().zip(PAIRS) {
                    *depth += isize::from(mark == open) - isize::from(mark == close);
                }
            }
        }
        before = [before[1], mark];
    }
    let bracket = depths.iter().zip(PAIRS).find(|(depth, _)| **depth != 0);
    let quote =
        ((straight + curly) % 2 == 1).then_some(if straight % 2 == 1 { '"' } else { '“' });
    let mark = bracket.map(|(&depth, pair)| pair[usize::from(depth < 0)]).or(quote)?;
    Some(format!("a `{mark}` has no partner"))
}

fn lost_mark(text: &str, entry: &Entry, layout: &Layout) -> Option<String> {
    let (had, has) = (entry.pages().count(), layout.pages.len());
    if has < had && !text.is_empty() {
        return Some(format!("the source has {had} pages and this has {has}: a `￥` is lost"));
    }
    let lost =
        KEPT_MARKS.iter().find(|mark| entry.source.contains(**mark) && !text.contains(**mark))?;
    Some(format!("the source has `{lost}`, and this does not"))
}

fn odd_length(text: &str, source: &str) -> Option<String> {
    // A letter of an alphabet says about half as much as a kana, a kanji or a Hangul syllable.
    let weight = |text: &str| -> usize {
        let is_letter = |&c: &char| is_kana(c) || is_han(c) || c.is_alphanumeric();
        let letters = text.chars().map(mitama_cp932::narrow).filter(is_letter);
        letters.map(|letter| if letter < '\u{2E80}' { 1 } else { 2 }).sum()
    };
    let (new, old) = (weight(text), weight(source));
    let how = match () {
        () if new > 4 * old + 40 => "longer",
        () if old > 5 * new + 20 => "shorter",
        () => return None,
    };
    let [new, old] = [text, source].map(|text| text.chars().count());
    Some(format!("this is far {how} than its source: its length is {new}, against {old}"))
}
