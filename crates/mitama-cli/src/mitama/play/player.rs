//! Who decides: the route, then the seed or the person at the terminal.

use crate::console::printable;
use mitama_vm::{Decision, Question, Route};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Write};

/// Any fixed stream would do. A seed must give the same route in every release.
const STREAM: u64 = 932;

pub(super) struct Player {
    route: std::vec::IntoIter<Decision>,
    dice: Pcg32,
    seeded: bool,
    at_terminal: bool,
    reads_pages: bool,
    /// The reader asked to go on to the next question.
    skipping: bool,
    told_keys: bool,
}

impl Player {
    pub fn new(route: Route, seed: Option<u64>, reading: bool) -> Self {
        let at_terminal = seed.is_none() && io::stdin().is_terminal() && io::stderr().is_terminal();
        Self {
            route: route.0.into_iter(),
            dice: Pcg32::new(seed.unwrap_or_else(|| RandomState::new().hash_one(0)), STREAM),
            seeded: seed.is_some(),
            at_terminal,
            reads_pages: reading && at_terminal && io::stdout().is_terminal(),
            skipping: false,
            told_keys: false,
        }
    }

    /// Whether the next decision comes from a supply that ends, unlike the dice.
    pub fn is_deliberate(&self) -> bool {
        self.route.len() > 0 || !self.seeded
    }

    pub fn turns_pages(&self) -> bool {
        self.reads_pages && self.route.len() == 0 && !self.skipping
    }

    /// Waits for the reader, and says whether to go on.
    pub fn turn_page(&mut self) -> io::Result<bool> {
        let keys = if std::mem::replace(&mut self.told_keys, true) {
            ""
        } else {
            "(Enter: next page, s: skip to a question, q: quit) "
        };
        let typed = ask(keys)?;
        self.skipping = typed.as_deref() == Some("s");
        Ok(typed.is_some())
    }

    /// The answer to a question, or to an ending if there is no question. `None` stops the run.
    pub fn decide(&mut self, question: Option<Question<'_>>) -> io::Result<Option<Decision>> {
        self.skipping = false;
        match (self.route.next(), question) {
            (None, Some(question)) if self.seeded => Ok(Some(self.at_random(question))),
            (None, Some(question)) if self.at_terminal => self.ask_person(question),
            (decision, _) => Ok(decision),
        }
    }

    fn at_random(&mut self, question: Question<'_>) -> Decision {
        let mut below = |bound: u64| (u64::from(self.dice.next_u32()) * bound) >> 32;
        match question {
            Question::Menu(choices) => Decision::Choose(below(choices.len() as u64) as usize),
            Question::Roll { sides } => Decision::Roll(below(sides as u64) as i32),
            _ => [Decision::Lose, Decision::Win][below(2) as usize],
        }
    }

    fn ask_person(&mut self, question: Question<'_>) -> io::Result<Option<Decision>> {
        let prompt = match question {
            Question::Menu(choices) if self.reads_pages => {
                format!("Choose 1 to {} (q quits): ", choices.len())
            }
            Question::Menu(choices) => {
                (1..)
                    .zip(choices)
                    .map(|(number, choice)| format!("  {number}. {}\n", printable(&choice.text)))
                    .collect::<String>()
                    + "Choose: "
            }
            Question::Roll { sides } => {
                format!("Type a roll from 0 to {}, or press Enter to roll: ", sides - 1)
            }
            _ => "Do you win or lose? (w/l): ".into(),
        };
        while let Some(typed) = ask(&prompt)? {
            let number = typed.trim_start_matches('r').parse::<i32>();
            return Ok(Some(match (question, typed.as_str(), number) {
                (Question::Menu(choices), _, Ok(number @ 1..))
                    if number as usize <= choices.len() =>
                {
                    Decision::Choose(number as usize - 1)
                }
                (Question::Roll { .. }, "", _) => self.at_random(question),
                (Question::Roll { sides }, _, Ok(number @ 0..)) if number < sides => {
                    Decision::Roll(number)
                }
                (Question::Battle { .. }, "w" | "win", _) => Decision::Win,
                (Question::Battle { .. }, "l" | "lose", _) => Decision::Lose,
                _ => continue,
            }));
        }
        Ok(None)
    }
}

/// A line from the terminal, or `None` to quit. A Japanese keyboard types full-width digits.
fn ask(prompt: &str) -> io::Result<Option<String>> {
    io::stderr().write_all(prompt.as_bytes())?;
    let typed = io::stdin().lines().next().transpose()?;
    Ok(typed
        .map(|typed| mitama_script::narrow(&typed).trim().to_lowercase())
        .filter(|typed| typed != "q"))
}
