//! The team's files that have one item to a line.

use super::folder::{Loaded, PICTURES, WORDS};
use super::reading::Workspace;
use super::settings::decode;
use crate::error::Error;
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub(super) enum List {
    Words,
    Pictures,
}

impl List {
    pub const ALL: [Self; 2] = [Self::Words, Self::Pictures];

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Words => WORDS,
            Self::Pictures => PICTURES,
        }
    }
}

impl Workspace {
    fn file_of(&self, list: List) -> Option<&Loaded> {
        match list {
            List::Words => self.reading.contents.words.as_ref(),
            List::Pictures => self.reading.contents.pictures.as_ref(),
        }
    }

    pub(super) fn list(&self, list: List) -> Result<String, Error> {
        let Some(Loaded { path, bytes }) = self.file_of(list) else { return Ok(String::new()) };
        decode(bytes).map_err(|message| Error::Settings { path: path.clone(), message })
    }

    pub(super) fn change_list(
        &mut self,
        list: List,
        change: impl Fn(String) -> Result<String, String>,
    ) -> Result<(), Error> {
        self.rewrite(|workspace, home| {
            let file = workspace.file_of(list);
            let path = file.map_or_else(|| home.join(list.file_name()), |file| file.path.clone());
            let text = workspace.list(list).map_err(|error| error.to_string())?;
            Ok((path, file.map(|file| file.bytes.clone()), change(text)?.into()))
        })
    }
}

/// A list with the lines that it lacks added.
pub(super) fn with_lines<'a>(mut list: String, lines: impl IntoIterator<Item = &'a str>) -> String {
    let newline = if list.contains("\r\n") { "\r\n" } else { "\n" };
    let mut known = HashSet::<String>::from_iter(list.lines().map(|line| line.trim().into()));
    for line in lines.into_iter().filter(|line| !line.is_empty() && known.insert((*line).into())) {
        let gap = if list.is_empty() || list.ends_with('\n') { "" } else { newline };
        list.extend([gap, line, newline]);
    }
    list
}

pub(super) fn without_lines(list: &str, is_out: impl Fn(&str) -> bool) -> String {
    list.split_inclusive('\n').filter(|line| !is_out(line.trim())).collect()
}
