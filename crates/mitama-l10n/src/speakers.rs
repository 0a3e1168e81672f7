//! The translations of speakers' names.

use crate::record::Written;
use std::collections::HashMap;

/// What joins the names of people who speak together.
pub(crate) const JOINER: &str = "・";

/// Some speakers of Mitama start with this. Nobody knows what it means, but it is no part of a name.
pub(crate) const MARK: char = '→';

/// Each speaker's usual name, which serves wherever an entry has none of its own.
#[derive(Clone, Debug, Default)]
pub(crate) struct Speakers(pub HashMap<String, Written>);

impl Speakers {
    /// A speaker's name. `→八` and `楓・篝` need none of their own once the people in them have one.
    pub fn name(&self, speaker: &str) -> Option<Written> {
        self.single(speaker).or_else(|| {
            let parts = speaker.split(JOINER).map(|part| self.single(part));
            let parts = parts.collect::<Option<Vec<_>>>()?;
            let names: Vec<&str> = parts.iter().map(|part| part.text.trim()).collect();
            Some(Written { text: names.join(JOINER), place: parts[0].place.clone() })
        })
    }

    fn single(&self, speaker: &str) -> Option<Written> {
        self.0.get(speaker).cloned().or_else(|| {
            let (other, mark) = match speaker.strip_prefix(MARK) {
                Some(bare) => (self.0.get(bare)?, MARK.to_string()),
                None => (self.0.get(&format!("{MARK}{speaker}"))?, String::new()),
            };
            let bare = other.text.trim().trim_start_matches(MARK);
            (!bare.is_empty()).then(|| Written { text: mark + bare, place: other.place.clone() })
        })
    }
}
