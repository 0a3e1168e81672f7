//! What a game's files are like, in counts and shapes.
//!
//! A [`Survey`] holds none of the game's text, pictures or sound, so its owner can publish it. The only
//! names in it are those of archives, of damaged files, and of command words.

mod assumptions;
mod files;
mod report;
mod vocabulary;

use crate::{Error, Project};
use mitama_cp932::cells;
use mitama_game::Content;
use mitama_vm::{Op, Program, TextOp};
use serde::Serialize;
use std::collections::BTreeMap;

/// How often each thing occurs.
pub type Counts<K> = BTreeMap<K, usize>;

/// What [`Project::survey`] found. It displays as a report in plain text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Survey {
    /// The version of this format, which is 1.
    pub version: u32,
    /// `mitama` or `tropical-kiss`.
    pub engine: &'static str,
    /// The parts that cannot be read, or that do not come back the same.
    pub damaged: Vec<String>,
    /// Each archive's entries. They round-trip if packing the archive again gives the same bytes.
    pub archives: BTreeMap<String, Tally>,
    /// The scripts, or the one scenario. A script round-trips if its tokens spell out all of it, and a
    /// scenario if its listing assembles to the same bytes.
    pub scripts: Tally,
    /// The `.xa` sounds. They round-trip if their WAV reads back as the same samples.
    pub sounds: Tally,
    /// The sounds by bits, channels and rate.
    pub sound_formats: Counts<String>,
    /// The command words or opcodes, the unknown ones first.
    pub commands: Vec<Usage>,
    /// The sorts of token, the unknown ones first. In Tropical Kiss, their shapes are type numbers.
    pub tokens: Vec<Usage>,
    /// The pages by their widest line, in cells. A half-width letter takes 1, and any other 2.
    pub page_widths: Counts<usize>,
    /// The pages by their number of lines.
    pub page_heights: Counts<usize>,
    /// Each thing that the toolkit assumes about this engine.
    pub assumptions: Vec<Assumption>,
}

/// How some files fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// How many there are.
    pub count: usize,
    /// How many can be read.
    pub read: usize,
    /// How many can be written back unchanged.
    pub round_trip: usize,
}

/// How a command, an opcode or a sort of token is used.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// Its name.
    pub name: String,
    /// Whether the toolkit knows it.
    pub known: bool,
    /// How often it occurs.
    pub count: usize,
    /// The same by the shape of its arguments, such as `name L`.
    pub shapes: Counts<String>,
}

/// What a game's files say about one assumption.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Assumption {
    /// Its name in the manual's page of assumptions.
    pub name: &'static str,
    /// Whether it makes any difference to this game.
    pub met: bool,
    /// Counts that bear on it, by what they count.
    pub evidence: Counts<String>,
}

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
