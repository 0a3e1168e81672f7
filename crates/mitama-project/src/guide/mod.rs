//! A guide that a player can follow to every ending, picture or message.

mod markdown;

pub(crate) use markdown::count;

use crate::edition::Edition;
use crate::saves::GlobalSave;
use crate::solve::NOT_REPLAYED;
use crate::{Error, Way};
use mitama_routes::{Analysis, Cover, Turn};
use mitama_vm::{Decision, Effect, Machine, Op};
use serde::Serialize;
use std::ops::RangeInclusive;

/// What [`Project::walkthrough`](crate::Project::walkthrough) worked out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Guide {
    /// The machine has played each of them, from its start and with the save that was given.
    pub runs: Vec<Run>,
    /// What no run shows, in order of script and line.
    pub missed: Vec<Missed>,
    #[serde(skip)]
    cover: Cover,
    /// One play-through can affect the next.
    #[serde(skip)]
    carries_over: bool,
    #[serde(skip)]
    is_from_a_save: bool,
}

/// One run of a [`Guide`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Run {
    /// Its start and its decisions.
    #[serde(flatten)]
    pub way: Way,
    /// How many endings, pictures or messages it is the first to show.
    pub shows: usize,
    #[serde(skip)]
    steps: Vec<Step>,
    /// Its endings or pictures, each with the number of steps before it.
    #[serde(skip)]
    sights: Vec<(usize, Sight)>,
}

/// An ending, a picture or a message that no run shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Missed {
    /// The script or scene.
    pub script: String,
    /// The line. For a picture, that is the first to name it.
    pub line: u32,
    /// `unreachable` or `undecided`.
    pub verdict: &'static str,
    /// Why, as a sentence.
    pub because: String,
    /// The picture's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub picture: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Step {
    place: String,
    /// The latest title.
    chapter: Option<String>,
    decision: Decision,
    question: Question,
    matters: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Question {
    Menu { chosen: String },
    Roll { sides: i32, good: RangeInclusive<i32> },
    Battle { party: String },
    Ending,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Sight {
    Ending { place: String, chapter: Option<String> },
    Picture(String),
}

impl Edition<'_> {
    pub fn walkthrough(self, cover: Cover, globals: &GlobalSave) -> Result<Guide, Error> {
        self.game.with_analysis_from(globals, |analysis, real_start| {
            let tour = analysis.tour(cover);
            let describe = |mut run: mitama_routes::Run| {
                run.walkthrough.start = real_start(run.walkthrough.start);
                describe(self, self.game.machine(run.walkthrough.start, globals), &run, cover)
            };
            Guide {
                runs: tour.runs.into_iter().map(describe).collect(),
                missed: tour.missed.into_iter().map(|at| missed(analysis, at, cover)).collect(),
                cover,
                is_from_a_save: self.game.saved_values(globals).any(|(_, value)| value != 0),
                carries_over: tour.carries_over,
            }
        })
    }
}

fn describe(
    edition: Edition<'_>,
    mut machine: Machine<'_>,
    run: &mitama_routes::Run,
    cover: Cover,
) -> Run {
    let (program, turns) = (edition.game.program(), &run.walkthrough.turns);
    let (mut steps, mut sights) = (Vec::new(), Vec::new());
    let mut ahead = run.sights.iter().filter(|_| cover != Cover::Messages).peekable();
    run.walkthrough.watch(&mut machine, |taken, machine| {
        let (address, place) = (machine.address(), program.place(machine.address()));
        let chapter = || machine.title().map(|title| edition.title(title));
        let asks = machine.question().is_some() || machine.is_at_end();
        if ahead
            .next_if(|&&sight| sight == (taken, address) && (asks || cover != Cover::Endings))
            .is_some()
        {
            let ending = || Sight::Ending { place: place.to_string(), chapter: chapter() };
            sights.push((
                taken,
                picture(&program.ops()[address]).map_or_else(ending, Sight::Picture),
            ));
        }
        let Some(&Turn { decision, matters, .. }) = turns.get(taken).filter(|_| asks) else {
            return;
        };
        let question = match (&program.ops()[address], decision) {
            (Op::Menu(choices), Decision::Choose(index)) => {
                let ids = edition.workspace.map(|_| edition.option_ids(choices, place));
                let id = ids.as_ref().and_then(|ids| ids[index].as_deref());
                Question::Menu { chosen: edition.label(id, &choices[index].text) }
            }
            (&Op::Roll { sides, .. }, _) => Question::Roll {
                sides,
                good: run.luck.get(&taken).cloned().unwrap_or(0..=sides - 1),
            },
            (Op::Battle { party, .. }, _) => Question::Battle { party: party.clone() },
            _ => Question::Ending,
        };
        steps.push(Step {
            place: place.to_string(),
            chapter: chapter(),
            decision,
            question,
            matters,
        });
    });
    Run { way: Way::of(program, &run.walkthrough), shows: run.sights.len(), steps, sights }
}

fn missed(analysis: &Analysis<'_>, address: usize, cover: Cover) -> Missed {
    let (program, because) = (analysis.program(), analysis.because(address));
    let place = program.place(address);
    Missed {
        script: place.script.into(),
        line: place.line,
        verdict: if because.is_some() { analysis.verdict(address).name() } else { "undecided" },
        because: because.unwrap_or(NOT_REPLAYED.into()),
        picture: picture(&program.ops()[address]).filter(|_| cover == Cover::Pictures),
    }
}

fn picture(op: &Op) -> Option<String> {
    match op {
        Op::Effect(Effect::Image { name, .. } | Effect::Character { argument: name, .. }) => {
            Some(name.clone())
        }
        _ => None,
    }
}
