//! The way to a line, and the picture of all ways.

use crate::Error;
use crate::game::Game;
use crate::saves::GlobalSave;
use mitama_routes::{Graph, Turn, Verdict, Walkthrough, Way, locate};
use mitama_vm::{Decision, Op, Program};
use serde::{Serialize, Serializer};
use std::fmt::Display;

pub(crate) const NOT_REPLAYED: &str = "no route to it could be replayed";

/// Whether a player can reach a target, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The target, as it was given.
    pub target: String,
    /// What is known.
    #[serde(serialize_with = "by_name")]
    pub verdict: Verdict,
    /// The way there, if it is reached.
    #[serde(flatten)]
    pub way: Option<Way>,
    /// Why it is not reached, if it is not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub because: Option<String>,
    /// The same way for people. It leaves out the rolls and battles that may go any way.
    #[serde(skip)]
    pub steps: Vec<Step>,
}

/// One thing for a player to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Step {
    /// The script or scene.
    pub script: String,
    /// The line.
    pub line: u32,
    /// What to do there, in words.
    pub action: String,
    /// How many times in a row.
    pub times: usize,
}

/// The formats that a graph is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drawing {
    /// A picture.
    Svg,
    /// A description for Graphviz.
    Dot,
}

impl Game {
    pub fn solve(&self, target: &str) -> Result<Solution, Error> {
        let program = self.program();
        let (verdict, walkthrough, because) =
            self.find_way(self.locate(target)?, &GlobalSave::default())?;
        let turns = walkthrough.iter().flat_map(|walkthrough| &walkthrough.turns);
        let turns: Vec<&Turn> = turns.filter(|turn| turn.matters).collect();
        let steps = turns
            .chunk_by(|a, b| a == b)
            .map(|same| step(program, same[0].address, same[0].decision, same.len()));
        Ok(Solution {
            target: target.into(),
            verdict,
            way: walkthrough.as_ref().map(|walkthrough| Way::of(program, walkthrough)),
            because,
            steps: steps.collect(),
        })
    }

    pub fn way_to(&self, target: &str) -> Result<Option<Way>, Error> {
        let address = self.locate(target)?;
        let walkthrough = self.with_analysis(|analysis| analysis.any_walkthrough(address))?;
        Ok(walkthrough.map(|walkthrough| Way::of(self.program(), &walkthrough)))
    }

    pub fn graph(&self, script: Option<&str>, format: Drawing) -> Result<String, Error> {
        let script = script.map(|name| self.script(name)).transpose()?;
        let mut graph = self.with_analysis(|analysis| {
            analysis.look_for_traps();
            match script {
                Some(script) => Graph::of_script(analysis, script),
                None => Graph::of_story(analysis),
            }
        })?;
        if script.is_none() {
            self.remark_on_mod(&mut graph)?;
        }
        Ok(match format {
            Drawing::Svg => graph.to_svg()?,
            Drawing::Dot => graph.to_dot(),
        })
    }

    fn remark_on_mod(&self, graph: &mut Graph) -> Result<(), Error> {
        let Some(original) = &self.original else { return Ok(()) };
        for (index, script) in self.program().scripts().iter().enumerate() {
            if self.differences().has(&script.name) {
                let is_new = original.program().script(&script.name).is_none();
                graph.remark(index, if is_new { "new" } else { "changed" });
            }
        }
        for lost in self.lost(&[])?.chunk_by(|a, b| a.script == b.script) {
            self.program()
                .script(&lost[0].script)
                .inspect(|&index| graph.remark(index, &format!("{} lost", lost.len())));
        }
        Ok(())
    }

    pub fn locate(&self, target: &str) -> Result<usize, Error> {
        locate(self.program(), target)
            .map_err(|error| Error::Target { target: target.into(), error })
    }

    /// The verdict on an address, and the way there or why there is none.
    pub fn find_way(
        &self,
        address: usize,
        globals: &GlobalSave,
    ) -> Result<(Verdict, Option<Walkthrough>, Option<String>), Error> {
        self.with_analysis_from(globals, |analysis, real_start| {
            match (analysis.verdict(address), analysis.walkthrough(address)) {
                (verdict, Some(mut walkthrough)) => {
                    walkthrough.start = real_start(walkthrough.start);
                    (verdict, Some(walkthrough), None)
                }
                // What could not be replayed is not claimed.
                (Verdict::Reached, None) => (Verdict::Undecided, None, Some(NOT_REPLAYED.into())),
                (verdict, None) => (verdict, None, analysis.because(address)),
            }
        })
    }
}

pub(crate) fn step(program: &Program, address: usize, decision: Decision, times: usize) -> Step {
    let action = match (decision, &program.ops()[address]) {
        (Decision::Choose(index), Op::Menu(choices)) => {
            format!("choose {decision}: {}", choices[index].text)
        }
        (Decision::Roll(value), Op::Roll { sides, .. }) => {
            format!("roll {value} (of 0 to {})", sides - 1)
        }
        (_, Op::Battle { party, .. }) => format!("{decision} the battle against {party}"),
        _ => "after this ending, start a new game".into(),
    };
    let place = program.place(address);
    Step { script: place.script.into(), line: place.line, action, times }
}

pub(crate) fn as_text<S: Serializer>(
    value: &impl Display,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn by_name<S: Serializer>(verdict: &Verdict, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(verdict.name())
}
