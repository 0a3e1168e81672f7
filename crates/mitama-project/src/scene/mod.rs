//! What a player sees and hears at any beat, in the game's own words and in the translation's.

mod bookmark;
mod mark;
mod moments;
mod numbers;
mod rerouting;
mod saving;
mod travel;
mod walk;

pub use bookmark::{Bookmark, Load, Move};
pub use mark::Mark;
pub use moments::Moment;
pub(crate) use numbers::{Numbered, numbers_by_text};
pub use numbers::{Surroundings, Taken};
pub use saving::Resumed;

use crate::edition::Edition;
use crate::player::Page;
use crate::solve::step;
use crate::{Cue, CueKind, Error, Reading, State, Step};
use mitama_l10n::Id;
use mitama_stage::{Picture, Renderer};
use mitama_vm::{AssetKind, Choice, Decision, Effect, Op, Stage};
use serde::Serialize;
use std::collections::{BTreeMap, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use walk::{Halt, Walk};

/// How many pages a scene looks ahead.
const PAGES_AHEAD: usize = 16;

/// Everything at one [`Bookmark`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Scene {
    /// Where it is.
    pub bookmark: Bookmark,
    /// The script or scene.
    pub script: String,
    /// The line.
    pub line: u32,
    /// Names the beat in any translation.
    pub place: Mark,
    /// All that a reader comes across here: the page or the ending, the pictures and the music.
    pub marks: Vec<Mark>,
    /// The same for each of the next few pages, up to a question.
    pub ahead: Vec<Vec<Mark>>,
    /// What waits for the player.
    pub beat: Beat,
    /// The title of the chapter or place.
    pub title: Option<Wording>,
    /// The pictures since the beat before, in order. The last stays, and there is always one.
    pub cuts: Vec<Cut>,
    /// What happens since the beat before.
    pub moments: Vec<Moment>,
    /// The track that is playing after that.
    pub music: Option<Cue>,
    /// What should be seen but cannot be drawn, by name.
    pub missing: Vec<String>,
    /// The variables, and the rest of the state.
    pub state: State,
    /// The variables that outlive a play-through, and are not 0.
    pub globals: BTreeMap<String, i32>,
    /// The decisions so far.
    pub route: Vec<Step>,
}

/// Something that waits for the player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's description covers its fields")]
pub enum Beat {
    /// A page, with its speaker's own and translated name.
    #[non_exhaustive]
    Page {
        speaker: Option<String>,
        name: Option<String>,
        text: Wording,
        ruby: Vec<Reading>,
        voices: Vec<Cue>,
    },
    /// A menu.
    #[non_exhaustive]
    Menu { options: Vec<Wording> },
    /// A roll from 0 to `sides - 1`. In a backlog, it has its `value`.
    #[non_exhaustive]
    Roll { sides: i32, value: Option<i32> },
    /// A battle. In a backlog, it says who won.
    #[non_exhaustive]
    Battle { party: String, is_won: Option<bool> },
    /// The play-through is over.
    Ending,
    /// The game cannot go on.
    #[non_exhaustive]
    Fault { message: String },
}

/// Some text in both languages.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Wording {
    /// The id of its entry.
    pub id: Option<Id>,
    /// The game's own text.
    pub source: String,
    /// The pages that a patch puts in its place, if it is translated.
    pub pages: Option<Vec<String>>,
}

/// One change of picture.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Cut {
    /// How it comes in, such as `cross-fade`. `None` is at once.
    pub transition: Option<String>,
    /// The same for any two cuts that have the same [picture](crate::Project::picture).
    pub key: String,
}

impl Edition<'_> {
    pub fn scene(self, bookmark: &Bookmark) -> Result<Scene, Error> {
        let program = self.game.program();
        let mut walk = Walk::from_last_decision(self, bookmark)?;
        let halt = walk.until(|walk, _| walk.is_at_bookmark());
        let place = match &halt {
            Halt::Page(page) => page.place,
            _ => program.place(walk.player.machine.address()),
        };
        let backdrop = self.backdrop(&halt);
        let stages = stages(&walk, backdrop.as_ref());
        let mut transitions = walk.effects.iter().filter_map(|effect| match effect {
            Effect::Transition(transition) => Some(transition.name().into()),
            _ => None,
        });
        let cut = |stage| Cut { transition: transitions.next(), key: key_of(stage) };
        let cuts = Vec::from_iter(stages.iter().map(cut));
        let machine = &walk.player.machine;
        let undrawn = stages.last().into_iter().flat_map(|stage| self.draw(stage).1);
        let unshown = walk.effects.iter().filter_map(|effect| unshown(effect));
        let turns = walk.turns.chunk_by(|a, b| a == b);
        let mark = walk.place_of(&halt);
        let (options, around) = (walk.options(), mark.surroundings(self.game));
        let mut scene = Scene {
            bookmark: Bookmark { options, around, ..walk.bookmark_at(walk.position) },
            script: place.script.into(),
            line: place.line,
            place: mark,
            marks: self.marks(&walk, &halt),
            ahead: Vec::new(),
            beat: self.beat(halt.clone(), &walk.effects),
            title: machine.title().map(|title| self.wording(self.game.title_id(title), title)),
            moments: moments::of(&walk.effects, cuts.len()),
            cuts,
            music: machine.music().map(|name| Cue { name: name.into(), kind: CueKind::Music }),
            missing: undrawn.chain(unshown).collect(),
            state: self.state_of(machine),
            globals: walk.globals(),
            route: turns.map(|same| step(program, same[0].0, same[0].1, same.len())).collect(),
        };
        if matches!(halt, Halt::Page(_)) && walk.pass(&halt) {
            walk.until(|walk, halt| {
                scene.ahead.extend(matches!(halt, Halt::Page(_)).then(|| self.marks(walk, halt)));
                scene.ahead.len() == PAGES_AHEAD
            });
        }
        Ok(scene)
    }

    fn marks(self, walk: &Walk<'_>, halt: &Halt<'_>) -> Vec<Mark> {
        let machine = &walk.player.machine;
        let mut marks = match halt {
            Halt::Page(page) => {
                page.pieces.iter().filter_map(|&piece| Mark::of_page(self.game, piece)).collect()
            }
            Halt::Question { .. } if machine.is_at_end() => vec![walk.place_of(halt)],
            _ => Vec::new(),
        };
        let named = walk.effects.iter().copied().chain(walk.backdrop).filter_map(Effect::asset);
        let in_front = machine.stage().backgrounds().last().map(|&name| (AssetKind::Image, name));
        let music = machine.music().map(|name| (AssetKind::Music, name));
        marks.extend(named.chain(in_front).chain(music).filter_map(Mark::of_asset));
        marks.sort();
        marks.dedup();
        marks
    }

    pub fn picture(self, bookmark: &Bookmark, cut: usize) -> Result<Picture, Error> {
        let mut walk = Walk::from_last_decision(self, bookmark)?;
        let backdrop = self.backdrop(&walk.until(|walk, _| walk.is_at_bookmark()));
        let stages = stages(&walk, backdrop.as_ref());
        Ok(self.draw(&stages[cut.min(stages.len() - 1)]).0)
    }

    pub fn backlog(self, bookmark: &Bookmark, most: usize) -> Result<Vec<Beat>, Error> {
        self.beats_before(bookmark, most, |_| true)
    }

    /// The menus, rolls, battles and endings on the way to a bookmark.
    pub(crate) fn decisions(self, bookmark: &Bookmark) -> Result<Vec<Beat>, Error> {
        self.beats_before(bookmark, usize::MAX, |halt| matches!(halt, Halt::Question { .. }))
    }

    fn beats_before(
        self,
        bookmark: &Bookmark,
        most: usize,
        is_wanted: impl Fn(&Halt<'_>) -> bool,
    ) -> Result<Vec<Beat>, Error> {
        let mut halts = VecDeque::new();
        let mut walk = Walk::new(self, bookmark)?;
        loop {
            let halt = walk.next_halt();
            let (taken, effects) = (walk.position.0, std::mem::take(&mut walk.effects));
            if walk.is_at_bookmark() || !walk.pass(&halt) {
                break;
            }
            halts.extend(is_wanted(&halt).then_some((halt, effects, taken)));
            halts.drain(..halts.len().saturating_sub(most));
        }
        let describe = |(halt, effects, taken): (Halt<'_>, Vec<&Effect>, usize)| match (
            self.beat(halt, &effects),
            bookmark.route.0.get(taken),
        ) {
            (Beat::Menu { mut options }, Some(&Decision::Choose(chosen))) => {
                Beat::Menu { options: vec![options.swap_remove(chosen)] }
            }
            (Beat::Roll { sides, .. }, Some(&Decision::Roll(value))) => {
                Beat::Roll { sides, value: Some(value) }
            }
            (Beat::Battle { party, .. }, Some(&outcome)) => {
                Beat::Battle { party, is_won: Some(outcome == Decision::Win) }
            }
            (beat, _) => beat,
        };
        Ok(halts.into_iter().map(describe).collect())
    }

    fn beat(self, halt: Halt<'_>, effects: &[&Effect]) -> Beat {
        let address = match halt {
            Halt::Page(page) => {
                let (name, pages) = self.translated(&page);
                let Page { id, speaker, source, ruby, .. } = page;
                let entry = id.as_deref().and_then(|id| self.game.catalog().entry(id));
                let speaker = entry.and_then(|entry| entry.full_name.clone()).or(speaker);
                let cues = effects.iter().filter_map(|effect| moments::cue(effect));
                let voices = cues.filter(|cue| cue.kind == CueKind::Voice).collect();
                return Beat::Page {
                    speaker,
                    name,
                    text: Wording { id, source, pages },
                    ruby,
                    voices,
                };
            }
            Halt::Fault(message) => return Beat::Fault { message },
            Halt::Question { address } => address,
        };
        match &self.game.program().ops()[address] {
            Op::Menu(choices) => {
                let ids = self.option_ids(choices, self.game.program().place(address));
                let option = |(choice, id): (&Choice, _)| self.wording(id, &choice.text);
                Beat::Menu { options: choices.iter().zip(ids).map(option).collect() }
            }
            &Op::Roll { sides, .. } => Beat::Roll { sides, value: None },
            Op::Battle { party, .. } => Beat::Battle { party: party.clone(), is_won: None },
            _ => Beat::Ending,
        }
    }

    pub(crate) fn wording(self, id: Option<Id>, source: &str) -> Wording {
        let pages =
            id.as_deref().and_then(|id| self.layout(id)).map(|layout| layout.pages.concat());
        Wording { id, source: source.into(), pages: pages.filter(|pages| !pages.is_empty()) }
    }

    /// A battle is fought before a background of its own.
    fn backdrop(self, halt: &Halt<'_>) -> Option<Effect> {
        let &Halt::Question { address } = halt else { return None };
        let Op::Battle { background, .. } = &self.game.program().ops()[address] else {
            return None;
        };
        Some(Effect::Image { name: background.clone(), slot: None })
    }

    /// Also names the stands, and the topmost background, if they could not be drawn.
    fn draw(self, stage: &Stage<'_>) -> (Picture, Vec<String>) {
        let mut failed = Vec::new();
        let load = |name: &str| {
            let picture = self.load_picture(name).ok().flatten();
            failed.extend(picture.is_none().then(|| name.to_owned()));
            picture
        };
        let picture = Renderer::new(load).render(stage);
        let stands = stage.stands().map(|(_, stand)| stand.image());
        let in_front = Vec::from_iter(stands.chain(stage.backgrounds().last().copied()));
        failed.retain(|name| in_front.contains(&name.as_str()));
        (picture, failed)
    }
}

/// One for each cut.
fn stages<'s>(walk: &Walk<'s>, backdrop: Option<&'s Effect>) -> Vec<Stage<'s>> {
    let mut last = walk.player.machine.stage().clone();
    backdrop.or(walk.backdrop).inspect(|backdrop| last.apply(backdrop));
    let mut stages = walk.stages.clone();
    stages.extend((stages.last() != Some(&last)).then_some(last));
    stages
}

fn key_of(stage: &Stage<'_>) -> String {
    let stands =
        stage.stands().map(|(slot, stand)| (slot as u8, stand.image(), stand.pushed_since()));
    let parts = (stage.backgrounds(), Vec::from_iter(stands));
    format!("{:x}", BuildHasherDefault::<DefaultHasher>::new().hash_one(parts))
}

/// Films are not played, and nobody knows where Tropical Kiss puts its characters.
fn unshown(effect: &Effect) -> Option<String> {
    match effect {
        Effect::Video { name } | Effect::Character { argument: name, .. } => Some(name.clone()),
        _ => None,
    }
}
