//! Finds each line's text in what a model wrote.

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use std::fmt;

const QUOTED_WORDS: usize = 10;
const LONGEST_WORD: usize = 40;

/// The texts in the order of `keys`, or why the answer as a whole cannot be trusted.
///
/// A model that drops or adds a key has often merged two lines, and moved the others along.
pub(super) fn texts(content: &str, keys: &[String]) -> Result<Vec<String>, String> {
    let pairs = last_object(content).ok_or_else(|| {
        // A whole word or none of it, so that a key in it can still be found and hidden.
        let words = content.split_whitespace().filter(|word| word.len() <= LONGEST_WORD);
        let start = Vec::from_iter(words.take(QUOTED_WORDS)).join(" ");
        format!("the answer was not a JSON object, and began with `{start}`")
    })?;
    let text_of = |key: &String| {
        let mut found = pairs.iter().filter(|(own, _)| own == key).map(|(_, value)| value);
        match (found.next(), found.next()) {
            (Some(Value::String(text)), None) => Ok(text.trim().replace("\r\n", "\n")),
            (Some(_), None) => Err(format!("the value of `{key}` was not a string")),
            (Some(_), Some(_)) => Err(format!("the answer had `{key}` twice")),
            (None, _) => Err(format!("the answer lacked `{key}`")),
        }
    };
    let texts = keys.iter().map(text_of).collect::<Result<Vec<_>, _>>()?;
    if pairs.len() > keys.len() {
        return Err("the answer had keys that were not asked for".into());
    }
    Ok(texts)
}

/// Reasoning, a code fence and remarks may stand around the object, and the reasoning may try one out.
fn last_object(content: &str) -> Option<Vec<(String, Value)>> {
    /// Each failed try may read to the end of the text.
    const MOST_TRIES: usize = 64;
    let (mut rest, mut last) = (content, None);
    for _ in 0..MOST_TRIES {
        let Some(start) = rest.find('{') else { break };
        let mut objects = serde_json::Deserializer::from_str(&rest[start..]).into_iter();
        let length = match objects.next() {
            Some(Ok(Pairs(pairs))) => {
                last = Some(pairs);
                objects.byte_offset()
            }
            _ => 1,
        };
        rest = &rest[start + length..];
    }
    let is_only_reasoning =
        rest.contains("</think>") || content.contains("<think>") && !content.contains("</think>");
    last.filter(|_| !is_only_reasoning)
}

/// An object, with any key that it repeats.
struct Pairs(Vec<(String, Value)>);

impl<'de> Deserialize<'de> for Pairs {
    fn deserialize<D: Deserializer<'de>>(parser: D) -> Result<Self, D::Error> {
        parser.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Pairs {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_answer_by_key_is_taken() {
        let keys = ["a".to_owned(), "b".into()];
        for content in [
            r#"{"b": "Two", "a": " One"}"#,
            "Sure {thing}!\n```json\n{\"a\": \"One\", \"b\": \"Two\"}\n```\nEnjoy :}",
            r#"<think>Maybe {"a": "1", "b": "2"}?</think>{"a": "One", "b": "Two"}"#,
        ] {
            assert_eq!(texts(content, &keys).unwrap(), ["One", "Two"], "{content}");
        }
        for content in [
            r#"["One", "Two"]"#,
            r#"{"1": "One", "2": "Two"}"#,
            r#"{"a": "One Two"}"#,
            r#"{"a": "One", "b": null}"#,
            r#"{"a": "One", "a": "Two", "b": "Three"}"#,
            r#"{"a": "One", "b": "Two", "c": "Three"}"#,
            r#"{"a": "One", "b": "Tw"#,
            r#"<think>Maybe {"a": "1", "b": "2"}?</think>I cannot."#,
            r#"<think>Maybe {"a": "1", "b": "2"}"#,
        ] {
            assert!(texts(content, &keys).is_err(), "{content}");
        }
    }
}
