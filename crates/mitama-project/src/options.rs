use mitama_script::Encoding;

/// How to read a game, where its players start, and who works on it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The encoding of scripts that have no byte-order mark, if it is not CP932.
    pub encoding: Option<Encoding>,
    /// The scripts that checking, solving and drawing start from. If there are none, they start from
    /// the game's openings and, in Mitama, from every script that no other loads.
    pub starts: Vec<String>,
    /// Multiplies the solver's budget. It is 1 by default.
    pub effort: u16,
    /// Opens a game even if some of its text cannot be read, as if that were absent. See
    /// [`Project::damaged_text`](crate::Project::damaged_text).
    pub salvage: bool,
    /// The name that the history gives for who saved a text. It is the system's user by default.
    pub author: String,
}

impl Default for Options {
    fn default() -> Self {
        let user = ["USERNAME", "USER"].into_iter().find_map(|name| std::env::var(name).ok());
        let author = user.unwrap_or_else(|| "somebody".into());
        Self { encoding: None, starts: Vec::new(), effort: 1, salvage: false, author }
    }
}
