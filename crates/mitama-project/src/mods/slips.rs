//! Slips in a modder's own messages, which the game would show as they are.

use crate::game::Game;
use crate::{Code, Finding};
use mitama_l10n::{Entry, TextBox};
use mitama_routes::InStory;
use mitama_script::{Keyword, narrow};
use std::collections::HashSet;

impl Game {
    pub(super) fn slips(&self, original: &Self) -> Vec<Finding> {
        let changed =
            self.program().scripts().iter().filter(|own| self.differences().has(&own.name));
        let mut findings = Vec::new();
        for script in changed {
            let old = original.messages(&script.name);
            let old = HashSet::<_>::from_iter(old.iter().map(|entry| &entry.source));
            for entry in self.messages(&script.name) {
                if old.contains(&entry.source) {
                    continue;
                }
                let slip = self.lost_mark(entry).or_else(|| overflow(entry, original.text_box()));
                let mut at = InStory::default();
                (at.script, at.line) = (entry.script.clone(), entry.line);
                findings.extend(slip.map(|(code, message)| Finding::warning(code, at, message)));
            }
        }
        findings
    }

    fn lost_mark(&self, entry: &Entry) -> Option<(Code, String)> {
        let source = narrow(&entry.source);
        let mut words = source.lines().filter_map(|line| line.split_whitespace().next());
        let word =
            words.find(|word| Keyword::find(word).is_some_and(|known| known.name() == *word))?;
        let first_line = self.syntax_of(entry)?.text().lines().nth(entry.line as usize - 1)?;
        if first_line.contains('「') {
            return None;
        }
        let message = format!("`{word}` is shown as text; if it is a command, put `□` before it");
        Some((Code::MissingMark, message))
    }
}

fn overflow(entry: &Entry, TextBox { cells, lines, .. }: TextBox) -> Option<(Code, String)> {
    let width = |line: &str| line.chars().map(mitama_cp932::cells).sum::<usize>();
    let widest = entry.pages().flat_map(str::lines).map(width).max()?;
    let tallest = entry.pages().map(|page| page.lines().count()).max()?;
    let excess = if widest > cells.get() {
        format!("a line of {widest} cells")
    } else if tallest > lines.get() {
        format!("a page of {tallest} lines")
    } else {
        return None;
    };
    let message = format!(
        "this has {excess}, and the game's own fit {lines} lines of {cells} cells; break it yourself"
    );
    Some((Code::Overflow, message))
}
