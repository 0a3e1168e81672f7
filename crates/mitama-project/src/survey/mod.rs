//! What a game's files are like, in counts and shapes.
//!
//! A [`Survey`] holds none of the game's text, pictures or sound, so its owner can publish it. The only
//! names in it are those of archives, of damaged files, and of command words.

mod assumptions;
mod data;
mod files;
mod report;
mod vocabulary;

pub use data::{Assumption, Counts, Survey, Tally, Usage};

use crate::{Error, Project};
use mitama_cp932::cells;
use mitama_game::Content;
use mitama_vm::{Op, Program, TextOp};

impl Project {
    /// Reads all of a game's files, and counts what is in them.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn survey(&self) -> Result<Survey, Error> {
        let mut survey = Survey { version: 1, ..Survey::default() };
        let oddities = files::survey(self, &mut survey)?;
        let is_scenario = |error: &_| matches!(error, mitama_game::Error::Scenario { .. });
        survey.engine = "tropical-kiss";
        match self.game.files.content() {
            Content::Scenario(scenario, _) => {
                (survey.commands, survey.tokens) = vocabulary::of_scenario(scenario);
                survey.assumptions = assumptions::of_scenario(self, scenario, &oddities);
            }
            Content::Scripts(_) if self.game.damage.iter().any(is_scenario) => {}
            Content::Scripts(files) => {
                survey.engine = "mitama";
                (survey.commands, survey.tokens) = vocabulary::of_scripts(files);
                survey.assumptions = assumptions::of_scripts(self, files, &oddities);
            }
        }
        for page in pages(self.game.program()) {
            let width = page.lines().map(|line| line.chars().map(cells).sum()).max();
            *survey.page_widths.entry(width.unwrap_or(0)).or_default() += 1;
            *survey.page_heights.entry(page.lines().count()).or_default() += 1;
        }
        Ok(survey)
    }
}

/// The text of every page that has any, in the order that they are written in.
fn pages(program: &Program) -> impl Iterator<Item = String> {
    let mut text_box = String::new();
    let page = move |op: &Op| match op {
        Op::Say { text, .. } => Some(text.clone()),
        Op::Text(TextOp::Append(text)) => {
            text_box += text;
            None
        }
        Op::Text(TextOp::Clear) | Op::Menu(_) | Op::Jump(_) | Op::Return | Op::End => {
            Some(std::mem::take(&mut text_box))
        }
        _ => None,
    };
    program.ops().iter().filter_map(page).filter(|page| !page.is_empty())
}
