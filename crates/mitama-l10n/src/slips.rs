//! Text that was not meant as a translation.

use mitama_cp932::narrow;

/// Starts a new page in Mitama.
pub(crate) const PAGE_MARK: char = '￥';

/// What machine-translation tools put before a line that they gave up on.
const FAILURE_MARKS: [&str; 5] =
    ["(failed)", "[failed]", "(翻译失败)", "(翻譯失敗)", "failed translation"];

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

pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200B}' | '\u{FEFF}')
}

/// A code and a cause, if some text was not meant as a translation. The empty text was.
pub(crate) fn why_not_a_translation(
    text: &str,
    source: &str,
) -> Option<(&'static str, &'static str)> {
    let is_nothing = |c| is_blank(c) || matches!(c, PAGE_MARK | '「' | '」');
    // Nearly all text is cleared by its first letter, without a search for `\n`.
    let has_words = text.contains(|c| !is_nothing(c) && !matches!(c, '\\' | 'n'));
    let only_blanks = || text.split("\\n").all(|part| part.chars().all(is_nothing));
    let has_pair = || text.matches('「').count() == text.matches('」').count();
    if !text.is_empty() && !has_words && only_blanks() && has_pair() {
        return Some(("blank", "text that is only blanks does not count as a translation"));
    }
    let is_error_code =
        |code: &str| code.len() == 3 && code.bytes().all(|byte| byte.is_ascii_digit());
    if FORMULA_ERRORS.contains(&text.trim())
        || text.trim().strip_prefix("Err:").is_some_and(is_error_code)
    {
        return Some(("failed", "this is a spreadsheet's error, so it does not count"));
    }
    let starts_with = |mark: &&str| {
        let mut plain = text.trim_start().chars().map(|c| narrow(c).to_ascii_lowercase());
        mark.chars().all(|c| plain.next() == Some(c))
    };
    // `（失敗）` is rightly translated as `(Failed)`.
    let could_be_meant =
        || source.starts_with(['(', '（', '[', '［', '【']) && !text.contains(source);
    (FAILURE_MARKS.iter().any(starts_with) && !could_be_meant())
        .then_some(("failed", "a translation tool marked this as failed, so it does not count"))
}
