//! What keeps a model's text for a line from being saved.

use super::briefing::Briefing;
use crate::workspace::Styled;
use crate::{Code, Problem};
use mitama_l10n::{Entry, EntryKind};

const PAGE_MARK: char = '￥';

/// A model's own words, in lower case. The translation's own rules know the plainer refusals.
#[rustfmt::skip]
const CHATTER: [&str; 18] = [
    "<think", "</think", "```", "(note:", "[note:", "\nnote:", "translator's note", "translation note",
    "tl note", "translation:", "here is the translat", "here's the translat", "as an ai",
    "sorry, but i can't help with", "sorry, i can't help with", "(tn:", "[tn:", "[content ",
];

/// What stands where a model has left a line out.
const PLACEHOLDERS: [&str; 3] = ["(empty)", "null", "undefined"];

/// The marks that open and close a quotation. A plain `'` is as likely to be an apostrophe.
const QUOTES: [(char, char); 7] =
    [('"', '"'), ('“', '”'), ('„', '“'), ('«', '»'), ('`', '`'), ('「', '」'), ('『', '』')];

/// What models call a line, in lower case.
const LABELS: [&str; 6] = ["narrator", "narration", "speaker", "line", "text", "option"];

/// What a model has put before or around a text, where the source has nothing of the kind.
fn dressing(source: &str, text: &str, is_a_name: impl Fn(&str) -> bool) -> Option<String> {
    let is_quoted = |&(open, close): &(char, char)| {
        text.strip_prefix(open).is_some_and(|rest| rest.trim_end_matches('.').ends_with(close))
    };
    if QUOTES.iter().any(is_quoted) && !source.contains(['「', '『', '“', '〝', '"', '（']) {
        return Some("it had quotation marks around it".into());
    }
    let label_before = |end: &str| {
        let label = text.split_once(end)?.0.split(" (").next()?;
        Some(label.trim_matches(|c: char| !c.is_alphabetic()))
    };
    let is_a_models_own = |label: &&str| LABELS.contains(&&*label.to_lowercase());
    let speaker = label_before(":").filter(|label| label.len() == 1 || is_a_name(label));
    let quoted_speaker = QUOTES
        .iter()
        .filter(|&&(_, close)| text.ends_with(close))
        .find_map(|(open, _)| label_before(&open.to_string()).filter(|label| is_a_name(label)));
    let label = speaker
        .or(quoted_speaker)
        .or([":", "]", ")", " - "].into_iter().filter_map(label_before).find(is_a_models_own))?;
    (!source.contains([':', '：', '「', '（']))
        .then(|| format!("it began with the label `{label}`"))
}

/// Why the texts of an answer seem to have slipped onto their neighbours' keys, if they do.
pub(super) fn slippage(entries: &[&Entry], texts: &[String]) -> Option<String> {
    let ([.., one, other], [.., before, last]) = (entries, texts) else {
        return None;
    };
    let is_too_long = |(entry, text): (&&Entry, &String)| {
        entry.kind != EntryKind::Message && text.contains(PAGE_MARK)
    };
    let sign = if texts.iter().any(String::is_empty) {
        "a translation was empty"
    } else if entries.iter().zip(texts).any(is_too_long) {
        "an option or a title had pages"
    } else if before == last && texts[0] != *last && one.source != other.source {
        "the last two translations were the same"
    } else {
        return None;
    };
    Some(format!("{sign}, so the answer may have been out of step"))
}

impl Briefing {
    /// `styled` has stand-ins for the text's letters, if the settings allow any.
    pub fn fault(&self, entry: &Entry, text: &str, styled: &Styled) -> Option<String> {
        let (lower, pages) = (text.to_lowercase().replace('’', "'"), |text: &str| {
            1 + text.matches(PAGE_MARK).count()
        });
        let is_new = |letter: char| letter.is_alphabetic() && self.language.is_foreign(letter);
        if text.is_empty() || PLACEHOLDERS.contains(&&*lower) {
            return Some("the translation was empty".into());
        }
        if let Some(words) =
            CHATTER.iter().find(|words| lower.contains(**words) && !entry.source.contains('訳'))
        {
            return Some(format!(
                "it had words that are no part of the translation: `{}`",
                words.trim()
            ));
        }
        let is_a_name = |label: &str| {
            let mut names = self.game.catalog().names().iter();
            names.any(|name| self.translation.get(&name.id) == Some(label))
        };
        if let Some(fault) =
            dressing(&entry.source, text, is_a_name).filter(|_| entry.kind == EntryKind::Message)
        {
            return Some(fault);
        }
        if let Some(letter) = text.chars().find(|&letter| is_new(letter)) {
            return Some(format!(
                "it had `{letter}`, which is no letter of {}",
                self.language.name()
            ));
        }
        if entry.source.contains(char::is_alphabetic)
            && !text.contains(char::is_alphanumeric)
            && entry.source.chars().count() > 8
        {
            return Some("it had no words".into());
        }
        if !entry.voices.is_empty() && pages(text) != pages(&entry.source) {
            return Some(format!(
                "this line is voiced, so it must keep its {} pages, with `{PAGE_MARK}` between them",
                pages(&entry.source)
            ));
        }
        let script = self.game.syntax_of(entry);
        let (_, problems) =
            self.translation.preview(&entry.id, text, &styled.style, styled.measured, script)?;
        let is_unfit = |problem: &Problem| match problem.code {
            Code::Length => text.len() > entry.source.len(),
            Code::Blank | Code::Failed | Code::JapaneseLeft | Code::NotDrawn | Code::Overflow => {
                true
            }
            Code::RepeatedName | Code::TooLong => true,
            _ => problem.is_error(),
        };
        let mut own = problems.into_iter().filter(|problem| problem.id.as_ref() == Some(&entry.id));
        own.find(is_unfit).map(|problem| problem.message).or_else(|| {
            let terms = self.binding_terms.check(&self.translation, entry, text);
            terms.into_iter().find_map(|(_, fault)| fault)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::dressing;

    #[test]
    fn a_label_or_quotation_marks_that_the_source_lacks_are_found() {
        let is_dressed = |source, text| dressing(source, text, |name| name == "Mio").is_some();
        for text in [
            "X: It rained.",
            "Mio (worried): Hm.",
            "Mio \"Hm.\"",
            "Mio「Hm.」",
            "**Narrator:** So.",
            "[Narrator] So.",
            "(Narration) So.",
            "narrator - So.",
            "Line 2: So.",
            "\"It rained\".",
            "«Llovió.»",
            "`So.`",
        ] {
            assert!(is_dressed("雨が降った", text), "{text}");
        }
        for text in [
            "Look: it rains.",
            "Mio said: go.",
            "Mio said \"go\"",
            "It was 3:00.",
            "\"Rain,\" I said.",
            "'Twas rainin'",
            "(Rain again)",
            "I - I ran.",
            "Mio - wait!",
            "Mio (my sister) ran.",
        ] {
            assert!(!is_dressed("雨が降った", text), "{text}");
        }
        assert!(!is_dressed("『雨』", "\"Rain\"") && !is_dressed("澪：雨", "Mio: rain"));
    }
}
