//! Finds the words that neither a Hunspell dictionary nor the team knows.

use super::lists::{List, with_lines, without_lines};
use super::reading::Workspace;
use crate::Code;
use crate::error::Error;
use mitama_l10n::{Entry, Id, Problem};
use rayon::prelude::*;
use serde::Serialize;
use spellbook::Dictionary;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use unicode_normalization::char::is_combining_mark;
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// How many of a word's places its warning names.
const MOST_PLACES: usize = 5;

const APOSTROPHES: [char; 2] = ['\'', '’'];

/// A word that may be misspelt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct UnknownWord {
    /// As it is first written. It stands for itself in any letter case.
    pub word: String,
    /// How often it is written.
    pub count: usize,
    /// The lines that have it, each with its `script:line`.
    pub places: Vec<(Id, String)>,
}

impl Workspace {
    /// The commonest comes first.
    pub fn unknown_words(&self) -> Result<Vec<UnknownWord>, Error> {
        let Some(path) = &self.settings().dictionary else { return Ok(Vec::new()) };
        let unusable =
            |message: &String| Error::Settings { path: path.clone(), message: message.clone() };
        let (dictionary, written) = rayon::join(
            || self.reading.dictionary.get_or_init(|| read(path)),
            || self.written_words(),
        );
        let (dictionary, known) = (dictionary.as_ref().map_err(unusable)?, self.own_words()?);
        let is_unknown = |word: &str| {
            let word = spelt_plainly(word);
            let lower = word.to_lowercase();
            let is_known = |part: &str| known.contains(part) || dictionary.check(part);
            // `Kaede's` and `d'Akira` are made of a known word and a particle.
            let is_of_known_parts = lower.split('\'').any(|part| known.contains(part))
                && lower.split('\'').all(|part| part.chars().count() <= 2 || is_known(part));
            !(known.contains(&lower) || is_of_known_parts || dictionary.check(&word))
        };
        let mut unknown =
            Vec::from_par_iter(written.into_par_iter().filter(|(word, _)| is_unknown(word)));
        unknown.sort_by_key(|(word, lines)| (lines[0], *word));
        Ok(gathered(unknown, self.game.catalog().entries()))
    }

    pub fn spelling_findings(&self) -> Vec<Problem> {
        let finding = |UnknownWord { word, count, places }: UnknownWord| {
            let named = Vec::from_iter(places.iter().take(MOST_PLACES).map(|(_, place)| &**place))
                .join(", ");
            let times = if count == 1 { "once".into() } else { format!("{count} times") };
            let more = if places.len() > MOST_PLACES { " and elsewhere" } else { "" };
            let message = format!("`{word}` is not in the dictionary: {times}, at {named}{more}");
            self.finding_at(&places[0].0, Code::Spelling, message)
        };
        match self.unknown_words() {
            Ok(words) => words.into_iter().map(finding).collect(),
            Err(error) => {
                vec![Problem::warning(Code::NotRead, "spelling is not checked", error.to_string())]
            }
        }
    }

    pub fn add_word(&mut self, word: &str) -> Result<(), Error> {
        self.change_list(List::Words, |list| match words(word).count() {
            1 => Ok(with_lines(list, [word.trim()])),
            _ => Err(format!("`{word}` is not one word")),
        })
    }

    pub fn remove_word(&mut self, word: &str) -> Result<(), Error> {
        self.change_list(List::Words, |list| Ok(without_lines(&list, |line| line == word)))
    }

    /// Each word of the texts that go into the game, with the index of its line each time.
    fn written_words(&self) -> HashMap<&str, Vec<u32>> {
        let (translation, entries) = (self.translation(), self.game.catalog().entries());
        let texts = Vec::from_par_iter(entries.par_iter().map(|entry| translation.get(&entry.id)));
        let mut written = HashMap::<_, Vec<_>>::new();
        for (line, text) in (0..).zip(texts) {
            words(text.unwrap_or_default())
                .for_each(|word| written.entry(word).or_default().push(line));
        }
        written
    }

    /// Those of the glossary, the speakers' names and `words.txt`, in lower case.
    fn own_words(&self) -> Result<HashSet<String>, Error> {
        let (listed, translation) = (self.list(List::Words)?, self.translation());
        let names =
            translation.catalog().names().iter().filter_map(|name| translation.get(&name.id));
        let terms = self.glossary().terms().map(|term| term.translation.as_str());
        let all = terms.chain(names).chain([listed.as_str()]).flat_map(words);
        let all = all.map(|word| spelt_plainly(word).to_lowercase());
        Ok(all.flat_map(|word| [format!("{word}s"), word]).collect())
    }
}

fn read(words: &Path) -> Result<Dictionary, String> {
    let [affixes, words] =
        ["aff", "dic"].map(|extension| mitama_files::read(&words.with_extension(extension)));
    let (affixes, words) =
        (affixes.map_err(|error| error.to_string())?, words.map_err(|error| error.to_string())?);
    let mut lines = affixes.split(|&byte| byte == b'\n');
    let named = lines.find_map(|line| line.strip_prefix(b"SET ")).unwrap_or(b"UTF-8").trim_ascii();
    let label = named.strip_prefix(b"microsoft-").unwrap_or(named);
    let unknown = || format!("its encoding `{}` is not known", String::from_utf8_lossy(named));
    let encoding = encoding_rs::Encoding::for_label(label).ok_or_else(unknown)?;
    Dictionary::new(&encoding.decode(&affixes).0, &encoding.decode(&words).0)
        .map_err(|error| format!("this is no Hunspell dictionary: {error}"))
}

/// Single letters, as in `W-what`, and what has digits or Japanese in it, are not checked.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |c: char| {
        c.is_alphanumeric() || APOSTROPHES.contains(&c) || c == '\u{AD}' || is_combining_mark(c)
    };
    let is_checked = |word: &&str| {
        word.chars().nth(1).is_some()
            && !word.contains(|c: char| c.is_numeric() || ('\u{3000}'..'\u{A000}').contains(&c))
    };
    let runs = text.split("\\n").flat_map(move |line| line.split(move |c| !is_in_word(c)));
    runs.map(|word| word.trim_matches(APOSTROPHES)).filter(is_checked)
}

fn spelt_plainly(word: &str) -> Cow<'_, str> {
    if word.is_ascii()
        || is_nfc(word) && !word.contains(['’', '\u{AD}']) && !word.contains(|c| c > '\u{FF00}')
    {
        return word.into();
    }
    word.replace('’', "'").replace('\u{AD}', "").nfkc().collect::<String>().into()
}

/// Joins the spellings of each word that differ only in letter case.
fn gathered(unknown: Vec<(&str, Vec<u32>)>, entries: &[Entry]) -> Vec<UnknownWord> {
    let mut by_word = HashMap::<String, (&str, Vec<u32>)>::new();
    for (word, mut lines) in unknown {
        by_word.entry(word.to_lowercase()).or_insert((word, Vec::new())).1.append(&mut lines);
    }
    let describe = |(word, mut lines): (&str, Vec<u32>)| {
        let count = lines.len();
        lines.sort_unstable();
        lines.dedup();
        let places = lines.into_iter().map(|line| &entries[line as usize]);
        UnknownWord {
            word: word.into(),
            count,
            places: places.map(|entry| (entry.id.clone(), entry.position())).collect(),
        }
    };
    let mut words = Vec::from_iter(by_word.into_values().map(describe));
    words.sort_by(|a, b| (Reverse(a.count), &a.word).cmp(&(Reverse(b.count), &b.word)));
    words
}
