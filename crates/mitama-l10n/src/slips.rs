//! Text that was not meant as a translation.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use html_escape::decode_html_entities;
use mitama_cp932::narrow;
use mitama_diagnostic::Code;
use std::sync::LazyLock;

/// Starts a new page in Mitama.
pub(crate) const PAGE_MARK: char = '￥';

/// What editors and translation sites leave in text unseen. The first is a soft hyphen.
pub(crate) const INVISIBLE: [char; 8] =
    ['\u{AD}', '\u{200B}', '\u{200E}', '\u{200F}', '\u{2060}', '\u{FE0E}', '\u{FE0F}', '\u{FEFF}'];

/// HTML's line break, as people write it.
pub(crate) const BREAK_TAGS: [&str; 7] =
    ["<br>", "<BR>", "<br/>", "<BR/>", "<br />", "<BR />", "</br>"];

/// Whether some text, given with its source, is of one kind.
type Test = fn(&str, &str) -> bool;

/// Each kind of text that is no translation, with its problem's code and cause.
const RULES: [(Test, Code, &str); 8] = [
    (is_only_blanks, Code::Blank, "text that is only blanks does not count as a translation"),
    (
        is_nearly_an_approval,
        Code::Blank,
        "this does not count; to approve the text before it, type one half-width `.`",
    ),
    (is_formula_error, Code::Failed, "this is a spreadsheet's error, so it does not count"),
    (
        is_marked_failed,
        Code::Failed,
        "a translation tool marked this as failed, so it does not count",
    ),
    (
        is_refusal,
        Code::Failed,
        "this reads as a machine's refusal, so it does not count; if you mean it, word it another way",
    ),
    (
        is_chatter,
        Code::Failed,
        "a machine has put words of its own around this, so it does not count until you cut them",
    ),
    (
        is_garbled,
        Code::Failed,
        "this was read in the wrong encoding, so it does not count until you type it again",
    ),
    (is_conflict, Code::Failed, "gettext has put two rival translations here: keep one of them"),
];

/// What machine-translation tools put before a line that they gave up on.
const FAILURE_MARKS: [&str; 5] =
    ["(failed)", "[failed]", "(翻译失败)", "(翻譯失敗)", "failed translation"];

/// How a model starts an answer that has more in it than the translation.
const CHATTER: [&str; 5] =
    ["<think>", "```", "here is the translation:", "here's the translation:", "translation:\n"];

/// What spreadsheets show for a formula that fails. It turns into text when it is pasted or exported.
const FORMULA_ERRORS: [&str; 12] = [
    "#VALUE!",
    "#REF!",
    "#NAME?",
    "#N/A",
    "#DIV/0!",
    "#NUM!",
    "#NULL!",
    "#ERROR!",
    "#SPILL!",
    "#CALC!",
    "#BUSY!",
    "#GETTING_DATA",
];

/// A model that refuses says one of these, and then one of the [`TASKS`].
#[rustfmt::skip]
const CANNOT: [&str; 9] = [
    "I can't", "I cannot", "I can not", "I won't", "I will not",
    "I'm unable to", "I am unable to", "I'm not able to", "I am not able to",
];
#[rustfmt::skip]
const TASKS: [&str; 11] = [
    "translate", "provide a translation", "help translate", "help with translating",
    "assist with th", "help with this request", "help with that request", "fulfill this request",
    "fulfill that request", "comply with this request", "comply with that request",
];
const OTHER_REFUSALS: [&str; 6] = [
    "as an AI language model",
    "无法翻译",
    "無法翻譯",
    "不能翻译",
    "无法提供翻译",
    "翻訳できません",
];

/// A character whose line has one of these may well say the same as a model that refuses.
const TALK_OF_TASKS: [&str; 13] = [
    "英語",
    "お断り",
    "翻訳",
    "通訳",
    "訳せ",
    "訳す",
    "訳し",
    "解読",
    "読め",
    "手伝",
    "協力",
    "頼",
    "願",
];

pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || INVISIBLE.contains(&character)
}

/// A code and a cause, if some text was not meant as a translation. The empty text was.
pub(crate) fn why_not_a_translation(text: &str, source: &str) -> Option<(Code, &'static str)> {
    RULES.iter().find(|(test, ..)| test(text, source)).map(|&(_, code, cause)| (code, cause))
}

fn is_only_blanks(text: &str, source: &str) -> bool {
    let is_escaped = text.trim_start().starts_with(['<', '&']) && !source.contains(['<', '&']);
    if !is_escaped {
        return has_only_blanks(text);
    }
    let decoded = decode_html_entities(text).into_owned();
    has_only_blanks(&BREAK_TAGS.iter().fold(decoded, |text, tag| text.replace(tag, " ")))
}

fn has_only_blanks(text: &str) -> bool {
    let is_nothing = |c| is_blank(c) || matches!(c, PAGE_MARK | '「' | '」');
    // Nearly all text is cleared by its first letter, without a search for `\n`.
    let has_words = text.contains(|c| !is_nothing(c) && !matches!(c, '\\' | 'n'));
    let only_blanks = || text.split("\\n").all(|part| part.chars().all(is_nothing));
    let has_pair = || text.matches('「').count() == text.matches('」').count();
    !text.is_empty() && !has_words && only_blanks() && has_pair()
}

/// A Japanese keyboard gives the first two.
fn is_nearly_an_approval(text: &str, source: &str) -> bool {
    matches!(text.trim(), "。" | "．" | "｡" | "..") && source.contains(char::is_alphabetic)
}

fn is_formula_error(text: &str, _source: &str) -> bool {
    let is_number = |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
    FORMULA_ERRORS.contains(&text.trim()) || text.trim().strip_prefix("Err:").is_some_and(is_number)
}

/// In any letter case and width.
fn starts_with_any(text: &str, marks: &[&str]) -> bool {
    let text = text.trim_start();
    marks.iter().any(|mark| {
        let mut plain = text.chars().map(|c| narrow(c).to_ascii_lowercase());
        mark.chars().all(|c| plain.next() == Some(c))
    })
}

fn is_marked_failed(text: &str, source: &str) -> bool {
    // `（失敗）` is rightly translated as `(Failed)`.
    let could_be_meant = || {
        (source.starts_with(['(', '（', '[', '［', '【']) || source.contains("失敗"))
            && !text.contains(source)
    };
    starts_with_any(text, &FAILURE_MARKS) && !could_be_meant()
}

fn is_refusal(text: &str, source: &str) -> bool {
    static REFUSALS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let sentences =
            CANNOT.iter().flat_map(|cannot| TASKS.map(|task| format!("{cannot} {task}")));
        let sentences = sentences.flat_map(|plain| [plain.replace('\'', "’"), plain]);
        let all = sentences.chain(OTHER_REFUSALS.map(String::from));
        let mut builder = AhoCorasick::builder();
        // Every line goes through it several times, so the fastest kind repays its building.
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA));
        builder.build(all).expect("the list is short")
    });
    REFUSALS.is_match(text) && !TALK_OF_TASKS.iter().any(|word| source.contains(word))
}

fn is_chatter(text: &str, source: &str) -> bool {
    starts_with_any(text, &CHATTER) && !source.contains('訳')
}

/// UTF-8 that was read as Windows-1252 has `â€™` for `’`, and `Ã©` for `é`. `«IRMÃ»` is a word.
fn is_garbled(text: &str, source: &str) -> bool {
    let is_half_a_letter = |(at, lead): (usize, &str)| {
        text[at + lead.len()..].starts_with(|next| ('\u{A0}'..='¿').contains(&next))
            && !text[..at].ends_with(char::is_uppercase)
    };
    !text.is_ascii()
        && (text.contains("â€")
            || text.match_indices('Ã').any(is_half_a_letter)
            || text.contains(char::REPLACEMENT_CHARACTER)
                && !source.contains(char::REPLACEMENT_CHARACTER))
}

/// What `msgcat` writes where two files differ.
fn is_conflict(text: &str, _source: &str) -> bool {
    text.contains("#-#-#-#-#")
}
