use super::{Stop, View};
use crate::console::{self, Output, printable};
use clap::builder::styling::{AnsiColor, Style};
use mitama_vm::{Decision, Effect, Event, EventKind, Page, Place, Question, Route};
use std::io::{self, BufWriter, IsTerminal, Write};

const SPEAKER: Style = AnsiColor::Cyan.on_default().bold();
const TITLE: Style = Style::new().bold();
const ASIDE: Style = Style::new().dimmed();

pub(super) struct TextView {
    out: BufWriter<Output<anstream::Stdout>>,
}

impl TextView {
    pub fn new() -> Self {
        Self { out: console::styled_output() }
    }

    fn page(&mut self, page: Page<'_>) -> io::Result<()> {
        if let Some(speaker) = page.speaker {
            writeln!(self.out, "{SPEAKER}{}{SPEAKER:#}", printable(speaker))?;
        }
        let mut text = page.text.to_owned();
        for ruby in page.ruby.iter().rev() {
            text.insert_str(ruby.base.end, &format!("《{}》", ruby.reading));
        }
        printable(&text).lines().try_for_each(|line| writeln!(self.out, "  {line}"))?;
        // On a terminal, the reader's Enter makes the gap.
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            Ok(())
        } else {
            writeln!(self.out)
        }
    }
}

impl View for TextView {
    fn event(&mut self, event: &Event<'_>) -> io::Result<()> {
        match event.kind {
            EventKind::Say(page) if !page.text.is_empty() => self.page(page),
            EventKind::Effect(Effect::Title { text }) => {
                writeln!(self.out, "{TITLE}== {} =={TITLE:#}\n", printable(text))
            }
            EventKind::Ask(Question::Menu(choices)) => {
                (1..).zip(choices).try_for_each(|(number, choice)| {
                    writeln!(self.out, "  {TITLE}{number}.{TITLE:#} {}", printable(&choice.text))
                })
            }
            EventKind::Ask(Question::Battle { party, .. }) => {
                writeln!(self.out, "{ASIDE}[battle against {}]{ASIDE:#}", printable(party))
            }
            EventKind::Ask(Question::Roll { sides }) => {
                writeln!(self.out, "{ASIDE}[roll from 0 to {}]{ASIDE:#}", sides - 1)
            }
            EventKind::End => writeln!(
                self.out,
                "{TITLE}== The end =={TITLE:#} {ASIDE}({}){ASIDE:#}",
                event.place
            ),
            _ => Ok(()),
        }
    }

    fn decision(
        &mut self,
        _: Place<'_>,
        _: Option<Question<'_>>,
        decision: Decision,
    ) -> io::Result<()> {
        writeln!(self.out, "{ASIDE}> {decision}{ASIDE:#}\n")
    }

    fn stop(&mut self, place: Place<'_>, stop: &Stop<'_>, route: &Route) -> io::Result<()> {
        if matches!(stop, Stop::Question(_) | Stop::Quit) {
            writeln!(self.out, "Stopped at {place}.")?;
        }
        if route.0.is_empty() {
            Ok(())
        } else {
            writeln!(self.out, "To repeat this run from the same start: --route {route}")
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
