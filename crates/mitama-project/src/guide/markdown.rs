//! Writes a guide for people. Runs that begin alike share their opening through a save.

use super::{Guide, Missed, Question, Run, Sight, Step};
use mitama_routes::Cover;
use mitama_vm::Decision;
use std::collections::BTreeMap;
use std::fmt;

/// A run, as it goes on from what earlier runs have played.
struct Leg {
    /// How many of its steps need not be played again.
    shared: usize,
    /// The run that played the last of those.
    origin: Option<usize>,
    steps: Vec<Step>,
    /// The numbers of the saves to make, by the step before which to make each.
    saves: BTreeMap<usize, usize>,
}

/// The guide as Markdown.
impl fmt::Display for Guide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = match self.cover {
            Cover::Endings => "ending",
            Cover::Pictures => "picture",
            _ => "message",
        };
        let shown: usize = self.runs.iter().map(|run| run.shows).sum();
        writeln!(f, "# A walkthrough to every {noun}\n")?;
        writeln!(f, "In {}, you see {}.", count(self.runs.len(), "run"), count(shown, noun))?;
        let legs = self.legs();
        let starts_over = self.carries_over && legs.iter().skip(1).any(|leg| leg.origin.is_none());
        for (applies, advice) in [
            (!legs.is_empty(), "Follow the steps in **bold**. The others may go any way."),
            (
                self.is_from_a_save,
                "This starts from the given `global.sav`. What that has locked may be open without it.",
            ),
            (
                starts_over,
                "**Copy `global.sav` now**, since some runs need it as it is before you begin.",
            ),
        ] {
            if applies {
                writeln!(f, "{advice}")?;
            }
        }
        for (number, (run, leg)) in (1..).zip(self.runs.iter().zip(&legs)) {
            let title = match run.sights.last() {
                Some((_, Sight::Ending { chapter, place })) => {
                    format!("the ending in {}", whereabouts(chapter.as_deref(), place))
                }
                _ => count(run.shows, &format!("new {noun}")),
            };
            writeln!(f, "\n## Run {number}: {title}\n")?;
            match leg.origin {
                Some(origin) if self.carries_over => {
                    writeln!(f, "Go on from the end of run {}.", origin + 1)?
                }
                Some(origin) => writeln!(
                    f,
                    "Load save {}, from run {}.",
                    legs[origin].saves[&leg.shared],
                    origin + 1
                )?,
                None if self.carries_over && number > 1 => writeln!(
                    f,
                    "Put `global.sav` back as it was before run 1, and start a new game at {}.",
                    Name(&run.way.start)
                )?,
                None => writeln!(f, "Start a new game at {}.", Name(&run.way.start))?,
            }
            write_steps(f, run, leg)?;
        }
        write_missed(f, &self.missed)
    }
}

impl Guide {
    fn legs(&self) -> Vec<Leg> {
        let mut legs: Vec<Leg> = Vec::new();
        for (index, run) in self.runs.iter().enumerate() {
            // The runs are sorted, so the one before has the most in common.
            let before =
                self.runs[..index].last().filter(|before| before.way.start == run.way.start);
            let pairs =
                before.iter().flat_map(|before| before.way.route.0.iter().zip(&run.way.route.0));
            let mut shared = pairs.take_while(|(a, b)| a == b).count();
            // Loading a save does not undo what has been unlocked since.
            let goes_on = before.is_some_and(|before| before.steps.len() == shared)
                && run.way.route.0.get(shared) == Some(&Decision::New);
            if self.carries_over && !goes_on {
                shared = 0;
            }
            let mut origin = None;
            let mut unplaced = shared;
            for (earlier, leg) in legs.iter_mut().enumerate().rev() {
                if unplaced == 0 && !(goes_on && origin.is_none()) {
                    break;
                }
                if leg.shared < unplaced || self.carries_over {
                    origin.get_or_insert(earlier);
                }
                for step in leg.shared..unplaced {
                    leg.steps[step].also_serve(&run.steps[step]);
                }
                unplaced = unplaced.min(leg.shared);
            }
            if let Some(origin) = origin.filter(|_| !self.carries_over) {
                legs[origin].saves.insert(shared, 0);
            }
            legs.push(Leg { shared, origin, steps: run.steps.clone(), saves: BTreeMap::new() });
        }
        for (number, save) in (1..).zip(legs.iter_mut().flat_map(|leg| leg.saves.values_mut())) {
            *save = number;
        }
        legs
    }
}

impl Step {
    /// A shared step has to suit every run that goes on from it.
    fn also_serve(&mut self, other: &Self) {
        self.matters |= other.matters;
        if let (Question::Roll { good, .. }, Question::Roll { good: theirs, .. }) =
            (&mut self.question, &other.question)
        {
            *good = *good.start().max(theirs.start())..=*good.end().min(theirs.end());
        }
    }

    fn action(&self) -> String {
        match (&self.question, self.matters) {
            (Question::Menu { chosen }, true) => {
                format!("**Choose {}:** {}", self.decision, Text(chosen))
            }
            (Question::Menu { chosen }, false) => {
                format!("Choose any option, such as {}", Text(chosen))
            }
            (Question::Battle { party }, matters) => {
                let outcome = match (matters, self.decision) {
                    (false, _) => "Win or lose",
                    (true, Decision::Win) => "**Win**",
                    (true, _) => "**Lose**",
                };
                format!("{outcome} the battle against {}", Name(party))
            }
            (Question::Roll { .. }, false) => "The game rolls a die, and any result will do".into(),
            (Question::Roll { sides, good }, true) => {
                let (low, high) = (good.start(), good.end());
                let results =
                    if low == high { low.to_string() } else { format!("{low} to {high}") };
                format!(
                    "**Luck:** the game must roll {results}, a chance of {} in {sides}. Save before this, \
                     and load again if the story takes another turn",
                    high - low + 1
                )
            }
            (Question::Ending, _) => "**Start a new game** after the ending".into(),
        }
    }
}

fn write_steps(f: &mut fmt::Formatter<'_>, run: &Run, leg: &Leg) -> fmt::Result {
    let mut lines = Vec::new();
    let mut sights = run.sights.chunk_by(|a, b| a.0 == b.0).peekable();
    for index in leg.shared..=leg.steps.len() {
        while let Some(seen) = sights.next_if(|seen| seen[0].0 <= index) {
            let names = seen.iter().filter_map(|(_, sight)| match sight {
                Sight::Picture(name) => Some(Name(name).to_string()),
                Sight::Ending { .. } => None,
            });
            let names = Vec::from_iter(names).join(", ");
            lines.extend((!names.is_empty()).then(|| format!("You see {names}")));
        }
        lines.extend(
            leg.saves
                .get(&index)
                .map(|save| format!("**Make save {save}** before the next decision")),
        );
        let line = |step: &Step| {
            format!("{}: {}", whereabouts(step.chapter.as_deref(), &step.place), step.action())
        };
        lines.extend(leg.steps.get(index).map(|step| format!("In {}", line(step))));
    }
    lines.push(match run.sights.last() {
        Some((_, Sight::Ending { .. })) => "Read on to the ending".into(),
        _ => "Read on to the next decision or ending, and stop there".into(),
    });
    writeln!(f)?;
    for (number, alike) in (1..).zip(lines.chunk_by(|a, b| a == b)) {
        let times = (alike.len() > 1).then(|| format!(" ({} times)", alike.len()));
        writeln!(f, "{number}. {}{}", alike[0], times.unwrap_or_default())?;
    }
    Ok(())
}

fn write_missed(f: &mut fmt::Formatter<'_>, missed: &[Missed]) -> fmt::Result {
    if !missed.is_empty() {
        writeln!(f, "\n## What no run shows\n")?;
    }
    for alike in missed.chunk_by(|a, b| (&a.script, &a.because) == (&b.script, &b.because)) {
        let place = |Missed { script, line, picture, .. }: &Missed| {
            let place = Name(&format!("{script}:{line}")).to_string();
            picture
                .as_ref()
                .map_or(place.clone(), |picture| format!("{} at {place}", Name(picture)))
        };
        let places = Vec::from_iter(alike.iter().map(place)).join(", ");
        // The sentence has backticks of its own around names, which may hold anything.
        writeln!(
            f,
            "- {places} ({}): {}",
            alike[0].verdict,
            Text(&alike[0].because.replace('`', ""))
        )?;
    }
    Ok(())
}

fn whereabouts(chapter: Option<&str>, place: &str) -> String {
    chapter.map_or(Name(place).to_string(), |title| format!("{} ({})", Text(title), Name(place)))
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The game's text, which stays text in the middle of a line.
struct Text<'a>(&'a str);

/// A name, which is shown as code if nothing in it could end that.
struct Name<'a>(&'a str);

impl fmt::Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (at, character) in self.0.char_indices() {
            let starts_link = self.0[at..].starts_with("://")
                || character == '.' && self.0[..at].ends_with("www");
            match character {
                _ if character.is_control() || matches!(character, '\u{2028}' | '\u{2029}') => {
                    f.write_str(" ")
                }
                _ if starts_link || r"\`*_[]<>&|~#!$@".contains(character) => {
                    write!(f, "\\{character}")
                }
                _ => write!(f, "{character}"),
            }?;
        }
        Ok(())
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |character: char| character.is_alphanumeric() || "_-:.".contains(character);
        if !self.0.is_empty() && self.0.chars().all(is_plain) {
            write!(f, "`{}`", self.0)
        } else {
            Text(self.0).fmt(f)
        }
    }
}
