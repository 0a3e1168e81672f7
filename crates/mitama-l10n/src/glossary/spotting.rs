//! Finds the terms in a line, and holds its translation to them.

use super::forms::{Grammar, Wording};
use super::{Glossary, Term};
use crate::entry::{Entry, EntryKind};
use crate::id::Id;
use crate::problem::{Place, Problem};
use crate::text::{JOINER, MARK, is_han};
use crate::translation::Translation;
use aho_corasick::{AhoCorasick, Match};
use mitama_diagnostic::Code;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::HashMap;
use unicode_normalization::UnicodeNormalization;

/// Kanji that follow a name without making another word of it, as in `楓様`.
const AFTER_NAMES: &str = "様殿君達先姉兄嬢氏";

/// The terms of a [`Glossary`] and the speakers' names, ready to be found in lines.
#[derive(Clone, Debug)]
pub struct Terms {
    /// By pattern. A glossary's terms come before the names.
    by_source: Vec<Vec<Term>>,
    finder: AhoCorasick,
    grammar: Grammar,
}

impl Term {
    /// Each translation that it allows.
    pub fn translations(&self) -> impl Iterator<Item = &str> {
        listed(&self.translation, &['|', ';', '\n'])
    }

    pub(super) fn speakers(&self) -> impl Iterator<Item = &str> {
        listed(&self.speaker, &['|', ';', ',', '、'])
    }

    fn avoided(&self) -> impl Iterator<Item = &str> {
        listed(&self.avoid, &['|', ';', '\n', ',', '、'])
    }
}

fn listed<'t>(text: &'t str, separators: &[char]) -> impl Iterator<Item = &'t str> {
    text.split(separators).map(str::trim).filter(|one| !one.is_empty())
}

/// The same in any width, and wherever its lines break.
fn plain(source: &str) -> String {
    let letters = source.chars().filter(|&letter| !letter.is_whitespace() && letter != '￥');
    let text = String::from_iter(letters.map(mitama_cp932::narrow));
    if text.contains(|letter| matches!(letter, '｡'..='ﾟ' | '\u{3099}' | '\u{309A}')) {
        return text.nfkc().collect();
    }
    text
}

impl Terms {
    /// `language` is the translation's tag of BCP 47, which tells how names may change.
    pub fn new(glossary: &Glossary, translation: &Translation, language: Option<&str>) -> Self {
        let mut by_source = HashMap::<String, Vec<Term>>::new();
        for term in glossary.terms().cloned().chain(names(translation)) {
            by_source.entry(plain(&term.source)).or_default().push(term);
        }
        by_source.remove("");
        let (sources, by_source): (Vec<_>, Vec<_>) = by_source.into_iter().unzip();
        let finder =
            AhoCorasick::new(sources).expect("a glossary's limit is far below the finder's");
        Self { by_source, finder, grammar: Grammar::of(language) }
    }

    /// Every term and name.
    pub fn all(&self) -> impl Iterator<Item = &Term> {
        self.by_source.iter().flatten()
    }

    /// The terms in an entry's source, in order and each once. Where two overlap, the longer wins.
    pub fn of(&self, translation: &Translation, entry: &Entry) -> Vec<&Term> {
        let source = plain(&entry.source);
        let in_force = |found: Match| {
            let terms = self.by_source[found.pattern()].iter();
            let terms = terms.filter(|term| is_for(term, translation, entry));
            let term = terms.min_by_key(|term| term.speaker.is_empty())?;
            stands_alone(&source, found, term).then_some((found.range(), term))
        };
        let mut found =
            Vec::from_iter(self.finder.find_overlapping_iter(&source).filter_map(in_force));
        found.sort_by_key(|(span, _)| (Reverse(source[span.clone()].chars().count()), span.start));
        let mut is_taken = vec![false; if found.is_empty() { 0 } else { source.len() }];
        found.retain(|(span, _)| {
            let is_free = !is_taken[span.clone()].contains(&true);
            is_taken[span.clone()].iter_mut().for_each(|taken| *taken |= is_free);
            is_free
        });
        found.sort_by_key(|(span, _)| span.start);
        let mut terms = Vec::new();
        for (_, term) in found {
            if !terms.contains(&term) {
                terms.push(term);
            }
        }
        terms
    }

    /// What a text for an entry does wrong with each of its terms, if anything.
    pub fn check(
        &self,
        translation: &Translation,
        entry: &Entry,
        text: &str,
    ) -> Vec<(&Term, Option<String>)> {
        let terms = self.of(translation, entry);
        if terms.is_empty() || text.trim().is_empty() || text == entry.source {
            return terms.into_iter().map(|term| (term, None)).collect();
        }
        let (wording, work) =
            (Wording::new(text, self.grammar), translation.work(&entry.id).unwrap_or_default());
        let fault = |term: &Term| fault(term, &wording).filter(|_| !work.waives(&term.source));
        terms.into_iter().map(|term| (term, fault(term))).collect()
    }

    /// A warning for each term that a translated line lacks, or has in a form to avoid.
    pub fn findings(&self, translation: &Translation) -> Vec<Problem> {
        let of_line = |index: usize| {
            let entry = &translation.catalog[index];
            let text = translation.get(&entry.id).unwrap_or_default();
            self.warnings(translation, entry, text, translation.place(index))
        };
        (0..translation.catalog.lines().end).into_par_iter().flat_map_iter(of_line).collect()
    }

    /// The same for a text that is not saved yet.
    pub fn findings_on(
        &self,
        translation: &Translation,
        entry: &Entry,
        text: &str,
    ) -> Vec<Problem> {
        self.warnings(translation, entry, text, Place::default().at(entry))
    }

    fn warnings(
        &self,
        translation: &Translation,
        entry: &Entry,
        text: &str,
        place: Place<'_>,
    ) -> Vec<Problem> {
        if text.is_empty() {
            return Vec::new();
        }
        let faults =
            self.check(translation, entry, text).into_iter().filter_map(|(_, fault)| fault);
        faults.map(|message| place.warning(Code::Glossary, message)).collect()
    }
}

fn fault(term: &Term, wording: &Wording<'_>) -> Option<String> {
    let (right, source) = (Vec::from_iter(term.translations()), &term.source);
    let advice = Vec::from_iter(right.iter().map(|one| format!("`{one}`"))).join(" or ");
    if let Some(form) = term.avoided().find(|form| wording.has_exactly(form, &right)) {
        let advice = if right.is_empty() { advice } else { format!(": write {advice}") };
        return Some(format!("`{form}` is to be avoided for `{source}`{advice}"));
    }
    let is_lacking = !right.is_empty() && !right.iter().any(|one| wording.has_form_of(one));
    is_lacking.then(|| format!("`{source}` is {advice}, which this translation lacks"))
}

/// The speakers who have a translated name. `？？？` and those who speak together are no terms.
fn names(translation: &Translation) -> impl Iterator<Item = Term> {
    translation.catalog.names().iter().filter_map(|entry| {
        let source = entry.full_name.as_ref().unwrap_or(&entry.source).trim_start_matches(MARK);
        let name = translation.get(&entry.id)?.trim().trim_start_matches(MARK);
        let is_term = source.chars().all(char::is_alphabetic) && name.contains(char::is_alphabetic);
        (is_term && name != source).then(|| Term {
            source: source.into(),
            translation: name.into(),
            is_name: true,
            ..Term::default()
        })
    })
}

fn is_for(term: &Term, translation: &Translation, entry: &Entry) -> bool {
    if term.speaker.is_empty() {
        return !(term.is_name && entry.kind == EntryKind::Name);
    }
    let names = entry.speaker.iter().flat_map(|speaker| names_of(translation, entry, speaker));
    { names }.any(|name| term.speakers().any(|wanted| folded(wanted) == name))
}

/// All that the speaker of an entry is called, [folded].
pub(super) fn names_of<'a>(
    translation: &'a Translation,
    entry: &'a Entry,
    speaker: &'a str,
) -> impl Iterator<Item = String> {
    let usual = translation.get(&Id::of_speaker(speaker));
    let names = [Some(speaker), entry.full_name.as_deref(), usual].into_iter().flatten();
    names.flat_map(|name| name.split(JOINER).chain([name])).map(folded)
}

pub(super) fn folded(name: &str) -> String {
    plain(name).trim_start_matches(MARK).to_lowercase()
}

/// `リン` is not in `リンゴ`, nor the name `篝` in `篝火`.
fn stands_alone(source: &str, found: Match, term: &Term) -> bool {
    let word = &source[found.range()];
    let (before, after) =
        (source[..found.start()].chars().next_back(), source[found.end()..].chars().next());
    let runs_on = |is_alike: fn(char) -> bool| {
        word.starts_with(is_alike) && before.is_some_and(is_alike)
            || word.ends_with(is_alike)
                && after.is_some_and(|next| is_alike(next) && !AFTER_NAMES.contains(next))
    };
    let is_short_name = term.is_name && word.chars().count() == 1;
    !(runs_on(|letter| matches!(letter, 'ァ'..='ヺ'))
        || runs_on(|letter| letter.is_ascii_alphanumeric())
        || is_short_name && runs_on(is_han))
}
