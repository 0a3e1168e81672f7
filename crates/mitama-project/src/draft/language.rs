//! What a model and the checks must know of the language to translate into.

#[rustfmt::skip]
const NAMES: [(&str, &str); 38] = [
    ("ar", "Arabic"), ("bg", "Bulgarian"), ("ca", "Catalan"), ("cs", "Czech"), ("da", "Danish"),
    ("de", "German"), ("el", "Greek"), ("en", "English"), ("es", "Spanish"), ("fi", "Finnish"),
    ("fr", "French"), ("hr", "Croatian"), ("hu", "Hungarian"), ("id", "Indonesian"), ("it", "Italian"),
    ("ko", "Korean"), ("ms", "Malay"), ("nb", "Norwegian"), ("nl", "Dutch"), ("pl", "Polish"),
    ("pt", "Portuguese"), ("pt-br", "Brazilian Portuguese"), ("ro", "Romanian"), ("ru", "Russian"),
    ("sk", "Slovak"), ("sr", "Serbian"), ("sv", "Swedish"), ("sw", "Swahili"), ("th", "Thai"),
    ("tl", "Tagalog"), ("tr", "Turkish"), ("uk", "Ukrainian"), ("vi", "Vietnamese"), ("zh", "Chinese"),
    ("zh-cn", "Simplified Chinese"), ("zh-hans", "Simplified Chinese"),
    ("zh-hant", "Traditional Chinese"), ("zh-tw", "Traditional Chinese"),
];

const IN_CYRILLIC: [&str; 10] = ["be", "bg", "kk", "ky", "mk", "mn", "ru", "sr", "tg", "uk"];

/// A tag of BCP 47.
#[derive(Clone, Debug)]
pub(super) struct Language(String);

impl Language {
    /// English, unless the settings name another.
    pub fn new(tag: Option<&str>) -> Self {
        Self(tag.unwrap_or("en").into())
    }

    pub fn primary(&self) -> String {
        self.0.split('-').next().unwrap_or_default().to_lowercase()
    }

    pub fn name(&self) -> String {
        let named = |tag: &str| NAMES.iter().find(|(own, _)| own.eq_ignore_ascii_case(tag));
        match (named(&self.0), named(&self.primary())) {
            (Some((_, name)), _) => (*name).into(),
            (None, Some((_, name))) => format!("{name} ({})", self.0),
            (None, None) => format!("the language with the tag `{}`", self.0),
        }
    }

    /// Whether a letter is of an alphabet that models slip into, and that this language does not use.
    pub fn is_foreign(&self, letter: char) -> bool {
        let own: &[&str] = match letter {
            'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ｦ'..='ｯ' | 'ｱ'..='ﾝ' => &["ja"],
            '一'..='鿿' => &["ja", "ko", "zh"],
            '가'..='힣' => &["ko"],
            'Ѐ'..='ӿ' => &IN_CYRILLIC,
            _ => return false,
        };
        !own.contains(&&*self.primary())
    }
}
