//! Replaces some words throughout a translation.

use crate::entry::{Entry, EntryKind};
use crate::revise::Save;
use crate::text::{MARK, capitalised, has_no_spaces};
use crate::translation::Translation;
use crate::work::Column;
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use unicode_normalization::char::is_combining_mark;

/// What to [replace](Translation::replacements), and where.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Replace {
    /// Plain text. A space in it also stands for a line break.
    pub find: String,
    /// What takes its place.
    pub with: String,
    /// `cat` is not found in `cathedral`.
    pub whole_words: bool,
    /// It is found in any letter case, and `Cat` and `CAT` become `Dog` and `DOG`. Otherwise only the
    /// very same letters are found.
    pub keeps_case: bool,
    /// Only the lines of the speaker with this name, as the script has it.
    pub speaker: Option<String>,
    /// Only the lines of this script.
    pub script: Option<String>,
}

impl Replace {
    /// Whole words in the whole game, with their case kept.
    pub fn new(find: &str, with: &str) -> Self {
        let (find, with) = (find.into(), with.into());
        Self { find, with, whole_words: true, keeps_case: true, speaker: None, script: None }
    }

    fn pattern(&self) -> Option<Regex> {
        let pattern = Vec::from_iter(self.find.split(' ').map(regex::escape)).join("[ \n]");
        let pattern = pattern.replace('’', "'").replace('\'', "['’]");
        let mut builder = RegexBuilder::new(&pattern);
        builder.case_insensitive(self.keeps_case).build().ok().filter(|_| !self.find.is_empty())
    }

    fn covers(&self, entry: &Entry) -> bool {
        let bare = |name: &str| name.trim_start_matches(MARK).to_owned();
        let is_in_script = |script: &String| {
            entry.kind != EntryKind::Name && entry.script == script.to_lowercase()
        };
        self.script.as_ref().is_none_or(is_in_script)
            && self
                .speaker
                .as_deref()
                .is_none_or(|wanted| entry.speaker.as_deref().map(bare) == Some(bare(wanted)))
    }

    fn applied(&self, pattern: &Regex, text: &str) -> Option<String> {
        let is_in_word =
            |c: char| (c.is_alphanumeric() || is_combining_mark(c)) && !has_no_spaces(c);
        let (mut out, mut done, mut from) = (String::new(), 0, 0);
        while let Some(found) = pattern.find_at(text, from) {
            let runs_on = found.as_str().starts_with(is_in_word)
                && text[..found.start()].ends_with(is_in_word)
                || found.as_str().ends_with(is_in_word)
                    && text[found.end()..].starts_with(is_in_word);
            if self.whole_words && runs_on {
                from = found.start() + found.as_str().chars().next()?.len_utf8();
                continue;
            }
            let new = self.in_case_of(found.as_str(), starts_sentence(&text[..found.start()]));
            out.extend([&text[done..found.start()], &new]);
            (done, from) = (found.end(), found.end());
        }
        (done > 0).then(|| out + &text[done..]).filter(|new| new != text)
    }

    fn in_case_of(&self, found: &str, starts_sentence: bool) -> String {
        let is_shouted = |text: &str| {
            text.matches(char::is_uppercase).count() > 1 && !text.contains(char::is_lowercase)
        };
        let [starts_high, was_typed_high] =
            [found, &self.find].map(|text| text.starts_with(char::is_uppercase));
        let mends_case = self.find.to_lowercase() == self.with.to_lowercase();
        match () {
            () if is_shouted(found) && !is_shouted(&self.find) => self.with.to_uppercase(),
            () if starts_high
                && (!was_typed_high || starts_sentence && self.keeps_case && !mends_case) =>
            {
                capitalised(&self.with)
            }
            () if !starts_high && was_typed_high && !mends_case => self.with.to_lowercase(),
            () => self.with.clone(),
        }
    }
}

/// Whether a sentence starts after some text.
fn starts_sentence(before: &str) -> bool {
    let before = before.trim_end_matches(|c: char| c.is_whitespace() || "\"'“‘«「(¿¡".contains(c));
    before.is_empty() || before.ends_with(['.', '!', '?', '￥']) && !before.ends_with("..")
}

impl Translation {
    /// The saves that make a replacement in the speakers' names and in the text that counts on each
    /// line. Earlier columns stay as they were, and a draft stays a draft.
    pub fn replacements(&self, replace: &Replace) -> Vec<Save> {
        let Some(pattern) = replace.pattern() else { return Vec::new() };
        let replaced = |index: usize| {
            let (entry, work) = (&self.catalog[index], self.work_at(index));
            let new =
                |column: Column| Some((column, replace.applied(&pattern, work[column].as_ref()?)?));
            let columns = work.column(&entry.source).into_iter().chain([Column::Name]);
            let texts = Vec::from_iter(columns.filter_map(new));
            (!texts.is_empty()).then(|| {
                self.save_of(index, |mine| {
                    for (column, text) in texts {
                        match column {
                            Column::Tl if mine.is_machine() => mine.draft(text),
                            _ => mine[column] = Some(text),
                        }
                    }
                })
            })
        };
        let entries = (0..self.catalog.lines().end).into_par_iter();
        entries.filter(|&index| replace.covers(&self.catalog[index])).filter_map(replaced).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_are_replaced_in_their_own_case() {
        for (find, with, text, wanted) in [
            ("cat", "dog", "Cat, CAT, cat's cathedral", "Dog, DOG, dog's cathedral"),
            ("Shrine", "Temple", "Shrine shrine", "Temple temple"),
            ("kaede", "Kaede", "kaede KAEDE Kaede", "Kaede KAEDE Kaede"),
            ("río", "mar", "Río frío río", "Mar frío mar"),
            ("old man", "elder", "An old\nman.", "An elder."),
            ("Grandpa", "old man", "Grandpa is in. Ask Grandpa.", "Old man is in. Ask old man."),
            ("Let’s", "We'll", "Let's go.", "We'll go."),
            ("a a", "b", "ba a a", "ba b"),
            ("神社", "寺", "去神社吧", "去寺吧"),
            ("$1.", "$2", "It is $1. Or $1!", "It is $2 Or $1!"),
        ] {
            let replace = Replace::new(find, with);
            assert_eq!(replace.applied(&replace.pattern().unwrap(), text).as_deref(), Some(wanted));
        }
    }
}
