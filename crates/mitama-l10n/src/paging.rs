//! Turns a page that has too many lines into several.

use crate::wrap::{self, Letter, text_of};
use std::ops::Range;

/// Words whose full stop ends no sentence.
const ABBREVIATIONS: [&str; 14] =
    ["mr", "mrs", "ms", "dr", "st", "prof", "sr", "sra", "srta", "mme", "mlle", "vs", "lt", "capt"];

/// Wraps text to `cells`, and gives it as pages of at most `most_lines`.
pub(crate) fn pages(mut letters: &[Letter], cells: usize, most_lines: usize) -> Vec<String> {
    let text = |letters: &[Letter], lines: &[Range<usize>]| {
        Vec::from_iter(lines.iter().map(|line| text_of(&letters[line.clone()]))).join("\n")
    };
    let mut pages = Vec::new();
    loop {
        let lines = Vec::from_iter(wrap::lines(letters, cells).take(most_lines.saturating_add(1)));
        let Some(overflow) = lines.get(most_lines) else {
            pages.push(text(letters, &lines));
            return pages;
        };
        // A page that is nearly empty looks worse than a sentence that runs on.
        let end = (overflow.start / 3 + 1..=overflow.start)
            .rev()
            .find(|&at| starts_sentence(letters, at))
            .unwrap_or(overflow.start);
        let shown = letters[..end].iter().rposition(|letter| !is_blank(letter));
        if let Some(page) = shown.map(|last| &letters[..=last]) {
            let lines = lines.iter().filter(|line| line.start < page.len());
            pages.push(text(
                page,
                &Vec::from_iter(lines.map(|line| line.start..line.end.min(page.len()))),
            ));
        }
        letters = &letters[end..];
        letters = &letters[letters.iter().take_while(|letter| is_blank(letter)).count()..];
        if letters.is_empty() && !pages.is_empty() {
            return pages;
        }
    }
}

fn is_blank(letter: &Letter) -> bool {
    letter.character.is_whitespace()
}

fn starts_sentence(letters: &[Letter], at: usize) -> bool {
    let Some(first) = letters.get(at) else { return false };
    let may_start = first.may_start_line || letters[at - 1].character == '\n';
    if !may_start
        || is_blank(first)
        || first.character.is_lowercase()
        || wrap::reads_as_script(&letters[at..])
    {
        return false;
    }
    let is_closing = |c: &char| c.is_whitespace() || "\"')]」』】》»”’".contains(*c);
    let before = letters[..at].iter().rev().map(|letter| mitama_cp932::narrow(letter.character));
    let mut before = before.skip_while(is_closing);
    match before.next() {
        Some('.') => {
            let mut word = Vec::from_iter(before.take_while(|c| c.is_alphabetic()).take(5));
            word.reverse();
            let is_initial = matches!(word[..], [only] if only.is_uppercase());
            !is_initial && !ABBREVIATIONS.contains(&String::from_iter(word).to_lowercase().as_str())
        }
        last => last.is_some_and(|last| "!?…。｡♪".contains(last)),
    }
}
