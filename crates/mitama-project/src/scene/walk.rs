//! Plays from the start of a bookmark, from one beat to the next. Playing again is so quick that
//! nothing has to be kept between two looks at a game.

use super::{Bookmark, Load, Mark, Taken};
use crate::Error;
use crate::edition::Edition;
use crate::player::{Page, Player, Step};
use mitama_vm::{Decision, Effect, Machine, Op, Program, Route, Stage};
use std::collections::BTreeMap;

/// How many decisions have been taken, and how many pages have been read since.
pub(super) type Position = (usize, usize);

/// Something that waits for the player.
#[derive(Clone, Debug)]
pub(super) enum Halt<'p> {
    Page(Page<'p>),
    /// The machine stands at a question or an ending.
    Question {
        address: usize,
    },
    Fault(String),
}

pub(super) struct Walk<'p> {
    edition: Edition<'p>,
    bookmark: &'p Bookmark,
    pub player: Player<'p>,
    pub position: Position,
    /// The address of each decision taken.
    pub turns: Vec<(usize, Decision)>,
    /// What has happened since the beat before, and each stage that this has shown.
    pub effects: Vec<&'p Effect>,
    pub stages: Vec<Stage<'p>>,
    /// An address to look out for after the last decision, and whether play has come by it.
    pub goal: Option<usize>,
    pub has_met_goal: bool,
    /// In an engine without transitions, the latest picture.
    pub backdrop: Option<&'p Effect>,
    /// The bookmark's loads that play has not come to, and those at the latest beat.
    later_loads: Vec<&'p Load>,
    pub loads: Vec<&'p Load>,
}

impl<'p> Walk<'p> {
    pub fn new(edition: Edition<'p>, bookmark: &'p Bookmark) -> Result<Self, Error> {
        let program = edition.game.program();
        let machine = match &bookmark.state {
            Some(state) => Machine::resume(program, state)?,
            None => Machine::new(program, edition.game.script(&bookmark.start)?),
        };
        let latest = machine.pending_stage().backgrounds().last().copied();
        let mut walk = Self {
            edition,
            bookmark,
            player: Player::new(edition, machine),
            position: (0, 0),
            turns: Vec::new(),
            effects: Vec::new(),
            stages: Vec::new(),
            goal: None,
            has_met_goal: false,
            backdrop: None,
            later_loads: bookmark.loads.iter().collect(),
            loads: Vec::new(),
        };
        set_globals(program, &mut walk.player.machine, &bookmark.globals);
        if let Some(backdrop) = latest.and_then(|latest| effect_that_shows(program, latest)) {
            walk.note_backdrop(backdrop);
        }
        if let Some(target) = &bookmark.sketch {
            walk.sketch(edition.game.locate(target)?);
        }
        walk.renew_budget();
        Ok(walk)
    }

    /// Starts after the last decision, for a caller that looks at nothing before it. A route that no
    /// longer fits the game starts at the top, since it will end at a page that has to be counted.
    pub fn from_last_decision(edition: Edition<'p>, bookmark: &'p Bookmark) -> Result<Self, Error> {
        let mut walk = Self::new(edition, bookmark)?;
        while walk.position.0 < bookmark.route.0.len() {
            // A load is at a page, and skimming knows none.
            if walk.later_loads.iter().any(|load| load.decisions == walk.position.0) {
                let halt = walk.next_halt();
                if walk.pass(&halt) {
                    continue;
                }
                return Self::new(edition, bookmark);
            }
            let address = walk.player.machine.address();
            match walk.player.skim() {
                Ok(Step::Nothing | Step::Page(_)) => {}
                Ok(Step::Effect(effect)) => walk.note_backdrop(effect),
                Ok(Step::Question) if walk.pass(&Halt::Question { address }) => {}
                Ok(Step::Question) | Err(_) => return Self::new(edition, bookmark),
            }
        }
        Ok(walk)
    }

    /// Sets the stage as everything above an address in its script would, whatever the branches.
    fn sketch(&mut self, address: usize) {
        let program = self.edition.game.program();
        for above in program.scripts()[program.sources()[address].script].ops.start..address {
            if matches!(program.ops()[above], Op::Effect(_) | Op::Text(_)) {
                self.player.machine.jump(above);
                _ = self.player.machine.step();
            }
            if let Op::Effect(effect) = &program.ops()[above] {
                self.note_backdrop(effect);
            }
        }
        self.player.machine.jump(address);
    }

    /// Plays until `stop` is content with a beat, or the route does not go on.
    pub fn until(&mut self, mut stop: impl FnMut(&Self, &Halt<'p>) -> bool) -> Halt<'p> {
        loop {
            let halt = self.next_halt();
            if stop(self, &halt) || !self.pass(&halt) {
                return halt;
            }
        }
    }

    /// The variables that outlive a play-through, and are not 0.
    pub fn globals(&self) -> BTreeMap<String, i32> {
        let program = self.edition.game.program();
        let all = program.variables().iter().zip(self.player.machine.variables()).enumerate();
        let kept = all.filter(|&(variable, (_, &value))| value != 0 && program.is_global(variable));
        kept.map(|(_, (name, &value))| (name.clone(), value)).collect()
    }

    pub fn is_at_bookmark(&self) -> bool {
        self.position >= (self.bookmark.route.0.len(), self.bookmark.page)
    }

    pub fn bookmark_at(&self, (taken, page): Position) -> Bookmark {
        let route = Route(self.bookmark.route.0[..taken].into());
        Bookmark { route, page, ..self.bookmark.clone() }
    }

    fn renew_budget(&mut self) {
        let usual = Machine::default_budget(self.edition.game.program());
        self.player.machine.set_budget(usual.saturating_add(self.bookmark.max_steps.unwrap_or(0)));
    }

    /// What [`Bookmark::options`] has for the decisions so far.
    pub fn options(&self) -> Vec<Taken> {
        let (game, program) = (self.edition.game, self.edition.game.program());
        let taken =
            |&(address, decision): &(usize, Decision)| match (&program.ops()[address], decision) {
                (Op::Menu(options), Decision::Choose(number)) => {
                    Taken::all(program, options).get(number).copied()
                }
                _ => None,
            };
        let turns = self.turns.iter().filter(|_| game.is_marked_by_text);
        turns.filter_map(taken).collect()
    }

    pub fn place_of(&self, halt: &Halt<'_>) -> Mark {
        let (game, address) = (self.edition.game, self.player.machine.address());
        let page = match halt {
            Halt::Page(page) => page.pieces.iter().find_map(|&piece| Mark::of_page(game, piece)),
            _ => None,
        };
        page.unwrap_or_else(|| Mark::of_stop(game, address))
    }

    /// Says whether the route goes on past a beat.
    pub fn pass(&mut self, halt: &Halt<'p>) -> bool {
        self.pass_with(halt, self.bookmark.route.0.get(self.position.0).copied())
    }

    /// The same, with a decision of the caller's if the beat is a question.
    pub fn pass_with(&mut self, halt: &Halt<'p>, decision: Option<Decision>) -> bool {
        let (taken, page) = self.position;
        self.position = match (halt, decision) {
            (Halt::Page(_), _) => (taken, page + 1),
            (&Halt::Question { address }, Some(decision))
                if self.player.machine.answer(decision).is_ok() =>
            {
                self.turns.push((address, decision));
                self.renew_budget();
                (taken + 1, 0)
            }
            _ => return false,
        };
        self.effects.clear();
        self.stages.clear();
        true
    }

    pub fn next_halt(&mut self) -> Halt<'p> {
        let halt = self.play_to_halt();
        let is_here = |load: &&Load| {
            load.decisions == self.position.0
                && load.place.statement() == self.place_of(&halt).statement()
        };
        (self.loads, self.later_loads) = self.later_loads.iter().copied().partition(is_here);
        for load in &self.loads {
            set_globals(self.edition.game.program(), &mut self.player.machine, &load.globals);
        }
        halt
    }

    fn play_to_halt(&mut self) -> Halt<'p> {
        let is_last_stretch = self.position.0 == self.bookmark.route.0.len();
        loop {
            let address = self.player.machine.address();
            self.has_met_goal |= is_last_stretch && self.goal == Some(address);
            match self.player.step() {
                Ok(Step::Nothing) => {}
                Ok(Step::Effect(effect)) => self.note(effect),
                Ok(Step::Page(page)) => return Halt::Page(page),
                Ok(Step::Question) => return Halt::Question { address },
                Err(error) => return Halt::Fault(error.to_string()),
            }
        }
    }

    fn note_backdrop(&mut self, effect: &'p Effect) {
        if !self.edition.game.program().dialect().has_transitions
            && matches!(effect, Effect::Image { .. })
        {
            self.backdrop = Some(effect);
        }
    }

    fn note(&mut self, effect: &'p Effect) {
        /// A loop without a page could pile them up for a million steps.
        const MOST_EFFECTS: usize = 256;
        self.note_backdrop(effect);
        if self.effects.len() < MOST_EFFECTS {
            self.effects.push(effect);
            let is_cut = matches!(effect, Effect::Transition(_)) && self.is_at_bookmark();
            self.stages.extend(is_cut.then(|| self.player.machine.stage().clone()));
        }
    }
}

fn effect_that_shows<'p>(program: &'p Program, picture: &str) -> Option<&'p Effect> {
    program.ops().iter().find_map(|op| match op {
        Op::Effect(effect @ Effect::Image { name, .. }) if name == picture => Some(effect),
        _ => None,
    })
}

pub(super) fn set_globals(
    program: &Program,
    machine: &mut Machine<'_>,
    values: &BTreeMap<String, i32>,
) {
    for (variable, name) in program.variables().iter().enumerate() {
        if let Some(&value) = values.get(name).filter(|_| program.is_global(variable)) {
            machine.variables_mut()[variable] = value;
        }
    }
}
