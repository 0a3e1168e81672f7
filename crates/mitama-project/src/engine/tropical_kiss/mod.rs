//! TSSystem: one compiled `Scenario.dat`, whose scenes count as scripts.

mod assumptions;
mod modding;
mod vocabulary;

use super::Engine;
use crate::Error;
use crate::survey::Survey;
use crate::survey::files::Oddities;
use mitama_cp932::Census;
use mitama_files::File;
use mitama_game::Origin;
use mitama_l10n::{Catalog, Entry, Problem, Style, Translation};
use mitama_script::Encoding;
use mitama_stage::{HEIGHT, Picture, WIDTH};
use mitama_vm::{Op, Place, Program, TextOp};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use tssystem::listing::{self, Detail};
use tssystem::scenario::{Scenario, Scene};

#[derive(Debug)]
pub(super) struct TropicalKiss {
    scenario: Arc<Scenario>,
    path: PathBuf,
    scenes: OnceLock<Vec<Scene>>,
}

impl TropicalKiss {
    pub fn new(scenario: Arc<Scenario>, path: PathBuf) -> Self {
        Self { scenario, path, scenes: OnceLock::new() }
    }

    /// `None` if it was damaged, and an empty one stands in for it.
    fn readable(&self) -> Option<&Scenario> {
        Some(&*self.scenario).filter(|scenario| **scenario != Scenario::default())
    }
}

impl Engine for TropicalKiss {
    fn title(&self) -> &'static str {
        "Tropical Kiss"
    }

    fn catalog(&self) -> Catalog {
        Catalog::of_scenario(&self.scenario)
    }

    fn loose_files(&self) -> Vec<PathBuf> {
        vec![self.path.clone()]
    }

    fn lines(&self, script: usize) -> Vec<String> {
        let scene = &self.scenes.get_or_init(|| self.scenario.scenes())[script];
        let instructions =
            scene.instructions.clone().filter_map(|at| self.scenario.instruction(at));
        instructions.map(|instruction| mitama_dump::instruction_line(&instruction)).collect()
    }

    fn take_census(&self, census: &mut Census) {
        self.scenario.instructions().for_each(|instruction| census.add_game(instruction.argument));
    }

    fn write_in(
        &self,
        translation: &Translation,
        style: &Style,
        problems: &mut Vec<Problem>,
    ) -> Vec<(Origin, Vec<u8>)> {
        let Some(scenario) = self.readable() else { return Vec::new() };
        let patched = translation.patch_scenario(scenario, style);
        problems.extend(patched.problems);
        Vec::from_iter(patched.result.map(|new| (Origin::Loose(self.path.clone()), new.to_bytes())))
    }

    fn modded(
        &self,
        game: &mitama_game::Game,
        files: &[File],
        _: Encoding,
    ) -> Result<Option<mitama_game::Game>, Error> {
        let scenario = modding::changed_scenario(&self.scenario, files)?;
        Ok(scenario.map(|scenario| game.with_scenario(scenario)).transpose()?)
    }

    fn unread<'f>(&self, files: &'f [File]) -> Vec<&'f File> {
        modding::listings_and_notes(files).1
    }

    fn round_trips(&self) -> Vec<(&str, bool)> {
        Vec::from_iter(self.readable().map(|scenario| {
            let text = listing::print(scenario, Detail::Exact);
            let again = listing::assemble(&text, &Default::default());
            ("the scenario", again.is_ok_and(|again| again.to_bytes() == scenario.to_bytes()))
        }))
    }

    fn describe(&self, program: &Program, oddities: &Oddities, survey: &mut Survey) {
        survey.engine = "tropical-kiss";
        if let Some(scenario) = self.readable() {
            (survey.commands, survey.tokens) = vocabulary::of_scenario(scenario);
            survey.assumptions = assumptions::of_scenario(program, scenario, oddities);
        }
    }

    /// Without the readings of its ruby.
    fn running_text(&self, program: &Program, entry: &Entry) -> Option<String> {
        let message = program.message_at(Place { script: &entry.script, line: entry.line })?;
        let runs = program.ops()[program.messages()[message].clone()].iter().map(|op| match op {
            Op::Text(TextOp::Append(text)) => text,
            _ => "",
        });
        Some(runs.collect())
    }

    fn for_stage(&self, picture: Picture) -> Option<Picture> {
        fit_to_stage(picture)
    }
}

/// Shrinks a picture that was made for a larger screen.
fn fit_to_stage(picture: Picture) -> Option<Picture> {
    let (width, height) = (picture.width(), picture.height());
    let scale =
        f64::max(f64::from(width) / f64::from(WIDTH), f64::from(height) / f64::from(HEIGHT));
    if scale <= 1.0 {
        return Some(picture);
    }
    let shrunk = |length: u32| ((f64::from(length) / scale).round() as u32).max(1);
    let source = |at: u32, length: u32| ((f64::from(at) * scale) as u32).min(length - 1) as usize;
    let pixel = |x, y| picture.pixels()[source(y, height) * width as usize + source(x, width)];
    Picture::from_fn(shrunk(width), shrunk(height), pixel).ok()
}
