//! Asks for batches, and again for what was unfit.

use super::answer;
use super::batches::{Batch, CONTEXT, Number};
use super::briefing::Briefing;
use super::checks::slippage;
use super::protocol::Failure;
use super::server::{Server, Signals};
use crate::workspace::Styled;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;

/// How many lines are asked for at once in the second try, and in the last.
const RETRY_SIZES: [usize; 2] = [5, 1];

pub(super) enum Event {
    /// What one answer has settled: for each line its text, or why it is given up.
    Settled(Vec<(Number, Result<String, String>)>),
    /// The run cannot go on, for this reason.
    Fatal(String),
}

pub(super) struct Worker {
    pub briefing: Arc<Briefing>,
    pub server: Server,
    pub signals: Arc<Signals>,
    pub events: Sender<Event>,
    /// It grows with the letters that answers bring.
    pub styled: Styled,
}

impl Worker {
    /// `None` if the run is over.
    pub fn draft(&mut self, batch: &Batch) -> Option<()> {
        self.attempt(batch, &RETRY_SIZES, &HashMap::new())
    }

    fn attempt(
        &mut self,
        batch: &Batch,
        sizes: &[usize],
        earlier: &HashMap<Number, String>,
    ) -> Option<()> {
        let request = self.briefing.request(batch, earlier);
        let texts = match self.server.ask(&request, &self.signals) {
            Ok(content) => answer::texts(&content, &request.keys),
            Err(Failure::TooLong) if batch.lines.len() > 1 => {
                let context = batch.asked[0] / 2;
                let mut halves = batch.asked.chunks(batch.asked.len().div_ceil(2));
                return halves
                    .try_for_each(|half| self.attempt(&batch.part(half, context), sizes, earlier));
            }
            Err(Failure::TooLong) => Err("it is too long for the model's context".into()),
            Err(Failure::Unanswered(reason)) => Err(reason),
            Err(Failure::Stopped) => return None,
            Err(Failure::Fatal(reason)) => {
                _ = self.events.send(Event::Fatal(reason));
                return None;
            }
        };
        let is_refused = texts.is_err();
        let entries = Vec::from_iter(batch.asked_lines().map(|line| self.briefing.entry(line)));
        let in_step = |texts: Vec<String>| slippage(&entries, &texts).map_or(Ok(texts), Err);
        let outcomes = match texts.and_then(in_step) {
            Ok(texts) => self.checked(batch, texts, &request.keys),
            Err(reason) => vec![Err(reason); batch.asked.len()],
        };

        let (mut settled, mut again, mut faults) = (Vec::new(), Vec::new(), HashMap::new());
        for (&at, outcome) in batch.asked.iter().zip(outcomes) {
            match outcome.map_err(|fault| self.server.without_key(&fault)) {
                Err(fault) if !sizes.is_empty() => {
                    again.push(at);
                    faults.insert(batch.lines[at], fault);
                }
                outcome => settled.push((batch.lines[at], outcome)),
            }
        }
        self.events.send(Event::Settled(settled)).ok()?;
        let Some((&size, smaller)) = sizes.split_first() else { return Some(()) };
        // What a server's filter minds may be a line of the context.
        let context = if is_refused && smaller.is_empty() { 0 } else { CONTEXT };
        again
            .chunks(size)
            .try_for_each(|part| self.attempt(&batch.part(part, context), smaller, &faults))
    }

    fn checked(
        &mut self,
        batch: &Batch,
        texts: Vec<String>,
        keys: &[String],
    ) -> Vec<Result<String, String>> {
        if let Some(grown) = self.styled.grown_for(&texts.concat(), &self.briefing.game) {
            self.styled = grown;
        }
        let check = |(line, text): (Number, String)| {
            let entry = self.briefing.entry(line);
            if self.server.is_key_in(&text) || keys.iter().any(|key| text.contains(key)) {
                return Err("it had words that are no part of the translation".into());
            }
            // The game may need this mark, which a model is not shown.
            let mark = if line >= self.briefing.game.catalog().entries().len()
                && entry.source.starts_with('→')
            {
                "→"
            } else {
                ""
            };
            self.briefing.fault(entry, &text, &self.styled).map_or(Ok(()), Err)?;
            Ok(self.briefing.drafts[line].get_or_init(|| format!("{mark}{text}")).clone())
        };
        batch.asked_lines().zip(texts).map(check).collect()
    }
}
