//! Drives the machine, between the player and the view.

use super::frames::Frames;
use super::player::Player;
use super::{Stop, View};
use crate::console::Console;
use anyhow::Result;
use mitama_game::Assets;
use mitama_vm::{AssetKind, Effect, ErrorKind, EventKind, Machine, Place, Program, Route};
use std::collections::HashSet;

pub(super) struct Run<'a> {
    pub console: &'a Console,
    pub program: &'a Program,
    pub assets: Option<&'a Assets>,
    /// The assets, and the kinds of them, that have been looked for.
    pub reported: HashSet<(AssetKind, String)>,
    pub frames: Option<Frames<'a>>,
    pub player: Player,
    pub taken: Route,
    pub budget: u64,
}

impl<'a> Run<'a> {
    pub fn play(&mut self, machine: &mut Machine<'a>, view: &mut dyn View) -> Result<Stop<'a>> {
        machine.set_budget(self.budget);
        loop {
            let event = match machine.next_event() {
                Ok(event) => event,
                Err(error) if error.kind == ErrorKind::OutOfSteps => {
                    return Ok(Stop::Budget(format!(
                        "{error} (the budget is {} steps; see `--max-steps`)",
                        self.budget
                    )));
                }
                Err(error) => return Ok(Stop::Error(error.to_string())),
            };
            view.event(&event)?;
            let stop = match event.kind {
                EventKind::Say(_) if self.player.turns_pages() => {
                    view.flush()?;
                    machine.set_budget(self.budget);
                    (!self.player.turn_page()?).then_some(Stop::Quit)
                }
                EventKind::Effect(effect) => {
                    self.look_for(effect.asset(), event.place);
                    match (&mut self.frames, effect) {
                        (Some(frames), Effect::Transition(_)) => {
                            frames.write(&event)?.err().map(Stop::Budget)
                        }
                        _ => None,
                    }
                }
                EventKind::Ask(_) | EventKind::End => self.decide(machine, view)?,
                _ => None,
            };
            if let Some(stop) = stop {
                return Ok(stop);
            }
        }
    }

    fn decide(
        &mut self,
        machine: &mut Machine<'a>,
        view: &mut dyn View,
    ) -> Result<Option<Stop<'a>>> {
        let (place, question) = (self.program.place(machine.address()), machine.question());
        self.look_for(self.program.ops()[machine.address()].asset(), place);
        if self.player.is_deliberate() {
            machine.set_budget(self.budget);
        }
        view.flush()?;
        let Some(decision) = self.player.decide(question)? else {
            return Ok(Some(question.map_or(Stop::Ending, Stop::Question)));
        };
        let answer = machine.answer(decision);
        if !answer
            .as_ref()
            .is_err_and(|error| matches!(error.kind, ErrorKind::WrongDecision { .. }))
        {
            self.taken.0.push(decision);
            view.decision(place, question, decision)?;
        }
        Ok(answer.err().map(|error| Stop::Error(error.to_string())))
    }

    fn look_for(&mut self, asset: Option<(AssetKind, &str)>, place: Place<'_>) {
        let (Some((kind, name)), Some(assets)) = (asset, self.assets) else { return };
        if !self.reported.insert((kind, name.into())) || assets.contains(kind, name) {
            return;
        }
        match assets.absent_archives(kind) {
            None => self.console.warn(format_args!("{place}: the {kind} `{name}` is missing")),
            Some(archives) if self.reported.insert((kind, String::new())) => {
                self.console.warn(format_args!(
                    "{place}: the {kind} `{name}` is missing because there is no {}; others like \
                     it are not reported",
                    archives.join(" or ")
                ));
            }
            Some(_) => {}
        }
    }
}
