//! Shows a run, to a person or to a program.

use crate::console::{self, Named, printable};
use clap::builder::styling::{AnsiColor, Style};
use mitama_project::{Asked, Event, Happening, Reading, Stop};
use std::io::{self, BufWriter, IsTerminal, Write};

const SPEAKER: Style = AnsiColor::Cyan.on_default().bold();
const TITLE: Style = Style::new().bold();
const ASIDE: Style = Style::new().dimmed();

pub(super) enum View {
    Json(BufWriter<Named<io::Stdout>>),
    /// The flag says that the open question has been shown already.
    Text(BufWriter<Named<anstream::Stdout>>, bool),
}

impl View {
    pub fn new(json: bool) -> Self {
        if json {
            Self::Json(console::output())
        } else {
            Self::Text(console::styled_output(), false)
        }
    }

    pub fn event(&mut self, event: &Event) -> io::Result<()> {
        match self {
            Self::Json(out) => console::write_json_line(out, event),
            Self::Text(out, was_asked) => describe(out, event, std::mem::take(was_asked)),
        }
    }

    /// Shows a question before a person answers it.
    pub fn question(&mut self, asked: &Asked) -> io::Result<()> {
        if let Self::Text(out, was_asked) = self {
            *was_asked = true;
            question(out, asked)?;
        }
        self.flush()
    }

    pub fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Json(out) => out.flush(),
            Self::Text(out, _) => out.flush(),
        }
    }
}

fn describe(out: &mut impl Write, event: &Event, was_asked: bool) -> io::Result<()> {
    let place = || printable(&format!("{}:{}", event.script, event.line));
    match &event.what {
        Happening::Decided { asked: None, .. } | Happening::End { stop: Stop::Ending, .. } => {
            writeln!(out, "{TITLE}== The end =={TITLE:#} {ASIDE}({}){ASIDE:#}", place())?;
        }
        Happening::Decided { asked: Some(asked), .. }
        | Happening::End { stop: Stop::Question { question: asked }, .. }
            if !was_asked =>
        {
            question(out, asked)?;
        }
        _ => {}
    }
    match &event.what {
        Happening::Say { speaker, text, ruby, .. } if !text.is_empty() => {
            page(out, speaker.as_deref(), text, ruby)
        }
        Happening::Title { text, .. } => {
            writeln!(out, "{TITLE}== {} =={TITLE:#}\n", printable(text))
        }
        Happening::Decided { decision, .. } => writeln!(out, "{ASIDE}> {decision}{ASIDE:#}\n"),
        Happening::End { stop, route, .. } => {
            if matches!(stop, Stop::Question { .. } | Stop::Quit | Stop::Target) {
                writeln!(out, "Stopped at {}.", place())?;
            }
            if !route.0.is_empty() {
                writeln!(out, "To repeat this run from the same start: --route {route}")?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn page(
    out: &mut impl Write,
    speaker: Option<&str>,
    text: &str,
    ruby: &[Reading],
) -> io::Result<()> {
    if let Some(speaker) = speaker {
        writeln!(out, "{SPEAKER}{}{SPEAKER:#}", printable(speaker))?;
    }
    let mut text = text.to_owned();
    for ruby in ruby.iter().rev() {
        text.insert_str(ruby.start + ruby.text.len(), &format!("《{}》", ruby.reading));
    }
    printable(&text).lines().try_for_each(|line| writeln!(out, "  {line}"))?;
    // On a terminal, the reader's Enter makes the gap.
    if io::stdin().is_terminal() && io::stdout().is_terminal() { Ok(()) } else { writeln!(out) }
}

fn question(out: &mut impl Write, asked: &Asked) -> io::Result<()> {
    match asked {
        Asked::Menu { options, .. } => (1..).zip(options).try_for_each(|(number, text)| {
            writeln!(out, "  {TITLE}{number}.{TITLE:#} {}", printable(text))
        }),
        Asked::Battle { party, .. } => {
            writeln!(out, "{ASIDE}[battle against {}]{ASIDE:#}", printable(party))
        }
        Asked::Roll { sides, .. } => {
            writeln!(out, "{ASIDE}[roll from 0 to {}]{ASIDE:#}", sides - 1)
        }
        _ => Ok(()),
    }
}
