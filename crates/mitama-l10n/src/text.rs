//! Small questions about a piece of text.

/// What joins the names of people who speak together.
pub(crate) const JOINER: &str = "・";

/// Some speakers of Mitama start with this. Nobody knows what it means, but it is no part of a name.
pub(crate) const MARK: char = '→';

pub(crate) fn unix_lines(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

pub(crate) fn is_kana(character: char) -> bool {
    matches!(character, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ｦ'..='ｯ' | 'ｱ'..='ﾝ')
}

/// What is left of a text after any wrapping, widening or tidying.
pub(crate) fn gist(text: &str) -> String {
    text.chars().map(mitama_cp932::narrow).filter(|c| c.is_alphanumeric()).collect()
}

pub(crate) fn is_han(character: char) -> bool {
    matches!(character, '一'..='鿿') && character != '円'
}

/// Whether a letter is of a script in which a word may follow another without a space.
pub(crate) fn has_no_spaces(letter: char) -> bool {
    matches!(letter, '\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17FF}' | '\u{3040}'..='\u{D7AF}')
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// How alike two texts are, from 0 to 1: twice the letters in common, in order, over the sum of
/// the lengths.
pub(crate) fn similarity(one: &str, other: &str) -> f64 {
    /// Comparing takes the product of the lengths, so only the start of a long text is compared.
    const COMPARED: usize = 200;
    let [one, other] = [one, other].map(|text| Vec::from_iter(text.chars().take(COMPARED)));
    let common = one.len().max(other.len()) - strsim::generic_levenshtein(&one, &other);
    2.0 * common as f64 / (one.len() + other.len()) as f64
}
