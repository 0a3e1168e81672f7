//! The person at the terminal, who turns pages and decides once the route runs out.

use crate::console::printable;
use mitama_project::{Asked, Decision};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Write};

pub(super) struct Reader {
    /// The text goes to the terminal too, and not into a file.
    sees_pages: bool,
    /// The reader asked to go on to the next question.
    skipping: bool,
    told_keys: bool,
}

impl Reader {
    /// `None` if nobody is there.
    pub fn at_terminal(is_text: bool) -> Option<Self> {
        let sees_pages = is_text && io::stdout().is_terminal();
        (io::stdin().is_terminal() && io::stderr().is_terminal()).then_some(Self {
            sees_pages,
            skipping: false,
            told_keys: false,
        })
    }

    pub fn turns_pages(&self) -> bool {
        self.sees_pages && !self.skipping
    }

    /// Waits for the reader, and says whether to go on.
    pub fn turn_page(&mut self) -> io::Result<bool> {
        let keys = "(Enter: next page, s: skip to a question, q: quit) ";
        let typed = ask(if self.told_keys { "" } else { keys })?;
        self.told_keys = true;
        self.skipping = typed.as_deref() == Some("s");
        Ok(typed.is_some())
    }

    /// `None` stops the run.
    pub fn decide(&mut self, question: &Asked) -> io::Result<Option<Decision>> {
        self.skipping = false;
        let prompt = match question {
            Asked::Menu { options, .. } if self.sees_pages => {
                format!("Choose 1 to {} (q quits): ", options.len())
            }
            Asked::Menu { options, .. } => {
                let line =
                    |(number, text): (usize, &String)| format!("  {number}. {}\n", printable(text));
                (1..).zip(options).map(line).collect::<String>() + "Choose: "
            }
            Asked::Roll { sides, .. } => {
                format!("Type a roll from 0 to {}, or press Enter to roll: ", sides - 1)
            }
            _ => "Do you win or lose? (w/l): ".into(),
        };
        while let Some(typed) = ask(&prompt)? {
            let number = typed.trim_start_matches('r').parse::<i32>();
            return Ok(Some(match (question, typed.as_str(), number) {
                (Asked::Menu { options, .. }, _, Ok(number @ 1..))
                    if number as usize <= options.len() =>
                {
                    Decision::Choose(number as usize - 1)
                }
                (&Asked::Roll { sides, .. }, "", _) => {
                    Decision::Roll((RandomState::new().hash_one(0) % sides as u64) as i32)
                }
                (&Asked::Roll { sides, .. }, _, Ok(number @ 0..)) if number < sides => {
                    Decision::Roll(number)
                }
                (Asked::Battle { .. }, "w" | "win", _) => Decision::Win,
                (Asked::Battle { .. }, "l" | "lose", _) => Decision::Lose,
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
