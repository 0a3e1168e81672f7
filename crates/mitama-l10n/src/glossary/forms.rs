//! Tells whether a translation has a term, in whatever form its grammar asks for.

use crate::text::has_no_spaces;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The languages in Latin letters that change the end of a name. In the others, `Kaeda` is a slip.
const DECLINE_NAMES: [&str; 15] =
    ["bs", "cs", "et", "fi", "ga", "hr", "hu", "is", "lt", "lv", "pl", "ro", "sk", "sl", "sr"];

/// The most letters that an ending adds to a word.
const LONGEST_ENDING: usize = 5;

/// A word of this length is found inside a compound too.
const SHORTEST_PART: usize = 5;

/// How a language changes its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grammar {
    /// It has few endings, so `wind` need not pass for `window`.
    English,
    DeclinesNames,
    Other,
}

impl Grammar {
    pub fn of(language: Option<&str>) -> Self {
        match &*language.and_then(|tag| tag.split('-').next()).unwrap_or_default().to_lowercase() {
            "en" => Self::English,
            first if DECLINE_NAMES.contains(&first) => Self::DeclinesNames,
            _ => Self::Other,
        }
    }
}

/// Both are in lower case.
fn is_english_form(word: &str, term: &str) -> bool {
    const BEFORE_A_VOWEL: [&str; 9] = ["ed", "er", "ers", "est", "ing", "ings", "ish", "y", "al"];
    let has = |stem: Option<&str>, endings: &[&str]| {
        stem.and_then(|stem| word.strip_prefix(stem))
            .is_some_and(|ending| endings.contains(&ending))
    };
    let doubled = String::from_iter(term.chars().chain(term.chars().last()));
    has(Some(term), &["", "s", "es", "n", "en", "ren", "ly", "ful", "less", "ness"])
        || [Some(term), Some(&doubled), term.strip_suffix('e')]
            .into_iter()
            .any(|stem| has(stem, &BEFORE_A_VOWEL))
        || has(term.strip_suffix('y'), &["ies", "ied", "ier", "iest", "ily", "iness"])
        || has(term.strip_suffix("fe").or(term.strip_suffix('f')), &["ves"])
        || has(term.strip_suffix("man"), &["men"])
        || has(term.strip_suffix('s'), &[""])
}

fn words(text: &str) -> Vec<String> {
    let plain = String::from_iter(text.replace('\u{AD}', "").nfkc());
    let words = plain.split(|letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter));
    words.filter(|word| !word.is_empty()).map(Into::into).collect()
}

fn bare(word: &str) -> Vec<char> {
    word.to_lowercase().nfd().filter(|&letter| !is_combining_mark(letter)).collect()
}

/// A translation, ready to be searched for terms.
pub(super) struct Wording<'t> {
    text: &'t str,
    words: Vec<String>,
    grammar: Grammar,
}

impl<'t> Wording<'t> {
    pub fn new(text: &'t str, grammar: Grammar) -> Self {
        Self { text, words: words(text), grammar }
    }

    /// Whether it has each word of a term, in any order. Articles and the like may be missing.
    pub fn has_form_of(&self, term: &str) -> bool {
        if self.has_letters_of(term) {
            return true;
        }
        let wanted = words(term);
        let is_minor =
            |word: &str| word.chars().count() <= 3 && word.starts_with(char::is_lowercase);
        let is_phrase = term.contains(' ') && !wanted.iter().all(|word| is_minor(word));
        let mut needed = wanted.iter().filter(|word| !(is_phrase && is_minor(word)));
        !wanted.is_empty()
            && needed.all(|wanted| self.words.iter().any(|word| self.is_form(word, wanted)))
    }

    /// For a term that is not made of words with spaces between them.
    fn has_letters_of(&self, term: &str) -> bool {
        let is_wordless = term.contains(has_no_spaces) || !term.contains(char::is_alphanumeric);
        is_wordless && self.text.replace('\n', "").contains(term)
    }

    fn is_form(&self, word: &str, term: &str) -> bool {
        if word == term {
            return true;
        }
        let is_latin_name =
            term.starts_with(|first: char| first.is_uppercase() && first < '\u{250}');
        if is_latin_name && self.grammar != Grammar::DeclinesNames {
            let (word, term) = (word.to_lowercase(), term.to_lowercase());
            let plural = term.strip_suffix('y').map(|stem| format!("{stem}ies"));
            let ending = word.strip_prefix(&term);
            return plural.as_ref() == Some(&word)
                || ending
                    .is_some_and(|ending| ["", "s", "es", "e", "n", "en", "ns"].contains(&ending));
        }
        let (word, term) = (bare(word), bare(term));
        let ends_in_vowel = term.last().is_some_and(|last| "aeiouyаеиоуыэюяь".contains(*last));
        let stem = match term.len() {
            length @ ..=2 => length,
            3 => 3 - usize::from(ends_in_vowel && (is_latin_name || !term[0].is_ascii())),
            4 => 3,
            length => length - 2,
        };
        let is_inflected = match self.grammar {
            Grammar::English => {
                is_english_form(&String::from_iter(&word), &String::from_iter(&term))
            }
            _ => {
                word.starts_with(&term[..stem])
                    && word.len() <= term.len() + LONGEST_ENDING.min(term.len())
            }
        };
        is_inflected
            || term.len() >= SHORTEST_PART && word.windows(term.len()).any(|part| part == term)
    }

    /// Whether it has just this form or its plural, other than as a part of one of the `right` ones.
    pub fn has_exactly(&self, form: &str, right: &[&str]) -> bool {
        if self.has_letters_of(form) {
            let longer = right.iter().filter(|right| right.contains(form));
            return longer
                .fold(self.text.to_owned(), |text, right| text.replace(right, " "))
                .contains(form);
        }
        let minds_case = right.iter().any(|right| right.to_lowercase() == form.to_lowercase());
        let spans = |phrase: &str| {
            let wanted = words(phrase);
            let is_same = |(word, wanted): (&String, &String)| match minds_case {
                true => word == wanted,
                false => matches!(
                    word.to_lowercase().strip_prefix(&wanted.to_lowercase()),
                    Some("" | "s")
                ),
            };
            let runs = self.words.windows(wanted.len().max(1)).enumerate();
            let runs =
                runs.filter(|(_, run)| !wanted.is_empty() && run.iter().zip(&wanted).all(is_same));
            Vec::from_iter(runs.map(|(at, run)| at..at + run.len()))
        };
        let allowed = Vec::from_iter(right.iter().flat_map(|right| spans(right)));
        let is_allowed = |span: &std::ops::Range<usize>| {
            allowed.iter().any(|right| right.start <= span.start && span.end <= right.end)
        };
        !spans(form).iter().all(is_allowed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn grammar_raises_no_alarm_and_slips_do() {
        for (language, term, text, is_there) in [
            ("en", "Kaede", "It's KAEDE's.", true),
            ("en", "Kaede", "Ｋａｅｄｅ", true),
            ("en", "Kaede", "Kaeda came.", false),
            ("en", "Ryū", "Ryu came.", false),
            ("en", "Mio", "Mionel came.", false),
            ("en", "Mio-san", "Mio came.", false),
            ("en", "shrine maiden", "Shrine\nmaidens!", true),
            ("en", "shrine maiden", "A maiden.", false),
            ("en", "wolf", "Wolves.", true),
            ("en", "city", "Two cities.", true),
            ("en", "cat", "A category.", false),
            ("en", "window", "The wind.", false),
            ("en", "wine", "The wind.", false),
            ("en", "shrink", "The shrine.", false),
            ("en", "knit", "Knitting knives.", true),
            ("en", "purify", "It is purified.", true),
            ("en", "seal", "He sealed it.", true),
            ("en", "fisherman", "Two fishermen.", true),
            ("en", "river", "A stream.", false),
            ("es", "canción", "Dos canciones.", true),
            ("es", "el santuario", "Vamos al santuario.", true),
            ("de", "schrein", "Am Bergschrein.", true),
            ("pl", "Hana", "Widzę Hanę.", true),
            ("ru", "река", "Идём к реке.", true),
            ("ru", "Яхиро", "Привет, Мио.", false),
            ("ko", "카에데", "카에데가 왔다.", true),
            ("zh", "神社", "去神\n社吧", true),
        ] {
            let wording = Wording::new(text, Grammar::of(Some(language)));
            assert_eq!(wording.has_form_of(term), is_there, "{term} in {text}");
        }
    }

    #[test]
    fn a_form_to_avoid_is_a_whole_word_outside_the_right_translation() {
        for (form, right, text, is_there) in [
            ("temple", "shrine", "Two Temples.", true),
            ("temple", "shrine", "Contemplex.", false),
            ("Mio", "Mio-san", "Hello, Mio-san.", false),
            ("Mio", "Mio-san", "Mio-san? Mio!", true),
            ("kaede", "Kaede", "Kaede.", false),
            ("kaede", "Kaede", "Hi, kaede.", true),
            ("社", "神社", "神社", false),
        ] {
            assert_eq!(
                Wording::new(text, Grammar::Other).has_exactly(form, &[right]),
                is_there,
                "{text}"
            );
        }
    }
}
