//! Keeps several workers busy, and saves what they bring.

use super::batches::{Batch, Jobs, Number, entry};
use super::briefing::Briefing;
use super::server::{Server, Signals};
use super::worker::{Event, Worker};
use super::{Drafted, Estimate, ToDraft};
use crate::workspace::Workspace;
use crate::{Code, Error, Save};
use rayon::prelude::*;
use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const WORKERS: usize = 4;

/// The longest time between two calls of the watcher.
const HEARTBEAT: Duration = Duration::from_millis(100);

/// A model that has failed so many lines in a row would only cost more.
const HOPELESS: usize = 100;

type Watch<'w> = &'w mut dyn FnMut(&Drafted) -> ControlFlow<()>;

impl Workspace {
    pub fn estimate_draft(&self, wanted: &ToDraft) -> Result<Estimate, Error> {
        let (briefing, jobs) = (Briefing::new(self)?, Jobs::new(self, wanted)?);
        let batches = Vec::from_iter(jobs.names.iter().chain(jobs.scripts.iter().flatten()));
        let text = |batch: &&Batch| {
            let request = briefing.request(batch, &HashMap::new());
            format!("{}\n\n{}", request.instructions, request.lines)
        };
        let length = |line: Number| briefing.entry(line).source.chars().count();
        let twins = jobs.heirs.iter().map(|(&line, heirs)| (heirs.len() - 1) * length(line));
        let scene = batches.get(jobs.names.len()).filter(|_| !jobs.names.is_empty());
        Ok(Estimate {
            repeated: jobs.repeats.len(),
            drafted: jobs.len(),
            requests: batches.len(),
            characters: batches.par_iter().map(|batch| text(batch).chars().count()).sum(),
            characters_saved: twins.chain(jobs.copies.iter().map(|&(line, _)| length(line))).sum(),
            first_request: batches.first().map(text),
            first_scene: scene.map(|batch| briefing.request(batch, &HashMap::new()).lines),
        })
    }

    pub fn draft(
        &mut self,
        wanted: &ToDraft,
        server: &Server,
        watch: Watch<'_>,
    ) -> Result<Drafted, Error> {
        // What would stop the run must do so before anything is written.
        Briefing::new(self)?;
        let jobs = Jobs::new(self, wanted)?;
        let drafted = Drafted { left: jobs.len(), ..Drafted::default() };
        let Jobs { repeats, copies, heirs, names, scripts } = jobs;
        let mut run = Run {
            workspace: self,
            server,
            watch,
            heirs,
            drafted,
            signals: Arc::default(),
            failed_in_a_row: 0,
        };
        let outcome = run.all(
            &repeats,
            copies,
            [Vec::from_iter(names.into_iter().map(|batch| vec![batch])), scripts],
        );
        run.signals.stop();
        run.drafted.waiting = None;
        _ = (run.watch)(&run.drafted);
        outcome.map(|()| run.drafted)
    }
}

struct Run<'r, 'w> {
    workspace: &'r mut Workspace,
    server: &'r Server,
    watch: Watch<'w>,
    heirs: HashMap<Number, Vec<Number>>,
    signals: Arc<Signals>,
    drafted: Drafted,
    /// How many lines that were asked for have been given up since the last that was not.
    failed_in_a_row: usize,
}

impl Run<'_, '_> {
    /// The names come first, so that the lines can use them.
    fn all(
        &mut self,
        repeats: &[Save],
        copies: Vec<(Number, String)>,
        phases: [Vec<Vec<Batch>>; 2],
    ) -> Result<(), Error> {
        self.drafted.repeated = self.workspace.save_all(repeats)?.undo.len();
        self.save(copies)?;
        for chains in phases.into_iter().filter(|chains| !chains.is_empty()) {
            if self.work_through(chains)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The workers are not waited for, since a request cannot be called back. They end after it.
    fn work_through(&mut self, chains: Vec<Vec<Batch>>) -> Result<ControlFlow<()>, Error> {
        let briefing = Arc::new(Briefing::new(self.workspace)?);
        let (chains, (sender, events)) = (Arc::new(Mutex::new(chains.into_iter())), channel());
        let (server, signals) = (self.server, self.signals.clone());
        let start_worker = |events: &Sender<Event>| {
            let (briefing, chains) = (briefing.clone(), chains.clone());
            let (server, signals, events) = (server.clone(), signals.clone(), events.clone());
            let mut worker =
                Worker { styled: briefing.styled.clone(), briefing, server, signals, events };
            let batches = std::iter::from_fn(move || chains.lock().ok()?.next()).flatten();
            let work = move || { batches }.try_for_each(|batch| worker.draft(&batch));
            let started = std::thread::Builder::new().spawn(work);
            started.map(drop).map_err(|error| Error::Draft(error.to_string()))
        };
        start_worker(&sender)?;
        // One request goes alone, so that a wrong key or a locked file costs no more than that.
        let mut spare = Some(sender);
        loop {
            let first = match events.recv_timeout(HEARTBEAT) {
                Err(RecvTimeoutError::Disconnected) => return Ok(ControlFlow::Continue(())),
                first => first.ok(),
            };
            let has_news = first.is_some();
            self.take_in(first.into_iter().chain(events.try_iter()).collect())?;
            if (self.watch)(&self.drafted).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            if let Some(sender) = spare.take_if(|_| has_news) {
                (1..WORKERS).try_for_each(|_| start_worker(&sender))?;
            }
        }
    }

    /// All that has arrived during the last save goes into one write.
    fn take_in(&mut self, events: Vec<Event>) -> Result<(), Error> {
        let (mut texts, mut fatal) = (Vec::new(), None);
        for event in events {
            match event {
                Event::Fatal(reason) => fatal = fatal.or(Some(reason)),
                Event::Settled(lines) => {
                    for (line, outcome) in lines {
                        let heirs = self.heirs.remove(&line).unwrap_or_default();
                        self.failed_in_a_row =
                            if outcome.is_ok() { 0 } else { self.failed_in_a_row + 1 };
                        match outcome {
                            Ok(text) => {
                                texts.extend(heirs.into_iter().map(|line| (line, text.clone())))
                            }
                            Err(fault) => self.give_up(&heirs, &fault),
                        }
                    }
                }
            }
        }
        (self.drafted.requests, self.drafted.tokens, self.drafted.waiting) = self.signals.tally();
        self.save(texts)?;
        let hopeless = (self.failed_in_a_row >= HOPELESS).then(|| {
            format!("the model has failed {HOPELESS} lines in a row, so the run is stopped: try another model")
        });
        fatal.or(hopeless).map_or(Ok(()), |reason| Err(Error::Draft(reason)))
    }

    fn give_up(&mut self, lines: &[Number], fault: &str) {
        let catalog = self.workspace.game.catalog();
        let warning = |&line: &Number| {
            let message = format!("this is left untranslated: {fault}");
            self.workspace.finding_at(&entry(catalog, line).id, Code::NotDrafted, message)
        };
        self.drafted.failures.extend(lines.iter().map(warning));
        self.drafted.left -= lines.len();
    }

    fn save(&mut self, texts: Vec<(Number, String)>) -> Result<(), Error> {
        if texts.is_empty() {
            return Ok(());
        }
        if self.workspace.game.has_changed() {
            return Err(Error::Draft(
                "the game's files have changed: run this again to go on".into(),
            ));
        }
        self.drafted.left -= texts.len();
        let (catalog, translation) = (self.workspace.game.catalog(), self.workspace.translation());
        let save = |(line, text): (Number, String)| {
            let id = entry(catalog, line).id.clone();
            let base = translation
                .work(&id)
                .filter(|work| !work.has_text() || work.is_machine())?
                .into_owned();
            let mut mine = base.clone();
            mine.draft(text);
            Some(Save { id, base, mine })
        };
        let saves = Vec::from_iter(texts.into_iter().filter_map(save));
        self.drafted.drafted += self.workspace.save_all(&saves)?.undo.len();
        Ok(())
    }
}
