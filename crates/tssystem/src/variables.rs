use std::collections::BTreeMap;

/// Named integers. Those that start with `g_` outlive a play-through, and unset ones read 0.
///
/// ```
/// let mut variables = tssystem::Variables::default();
/// variables.extend([("love", 3), ("g_clear", 1)]);
/// variables.new_play_through();
/// assert_eq!((variables.get("love"), variables.get("g_clear")), (0, 1));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variables {
    globals: BTreeMap<String, i32>,
    locals: BTreeMap<String, i32>,
}

impl Variables {
    /// Whether a variable of this name outlives a play-through.
    pub fn is_global(name: &str) -> bool {
        name.starts_with("g_")
    }

    /// A variable's value.
    pub fn get(&self, name: &str) -> i32 {
        let store = if Self::is_global(name) { &self.globals } else { &self.locals };
        store.get(name).copied().unwrap_or(0)
    }

    /// Sets a variable.
    pub fn set(&mut self, name: &str, value: i32) {
        let store = if Self::is_global(name) { &mut self.globals } else { &mut self.locals };
        store.insert(name.into(), value);
    }

    /// The `g_` variables that have been set, by name.
    pub fn globals(&self) -> impl Iterator<Item = (&str, i32)> {
        self.globals.iter().map(|(name, &value)| (name.as_str(), value))
    }

    /// The play-through's own variables that have been set, by name.
    pub fn locals(&self) -> impl Iterator<Item = (&str, i32)> {
        self.locals.iter().map(|(name, &value)| (name.as_str(), value))
    }

    /// Forgets all but the `g_` variables.
    pub fn new_play_through(&mut self) {
        self.locals.clear();
    }
}

impl<S: AsRef<str>> Extend<(S, i32)> for Variables {
    fn extend<I: IntoIterator<Item = (S, i32)>>(&mut self, values: I) {
        values.into_iter().for_each(|(name, value)| self.set(name.as_ref(), value));
    }
}
