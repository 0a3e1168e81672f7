//! Standard error for messages and progress, and standard output for results.

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};

/// Reports from any thread, and remembers whether the command has failed.
#[derive(Debug, Default)]
pub struct Console {
    failed: AtomicBool,
    bars: MultiProgress,
}

impl Console {
    pub(crate) fn error(&self, message: impl Display) {
        self.fail();
        self.labelled("error", AnsiColor::Red, message);
    }

    pub(crate) fn warn(&self, message: impl Display) {
        self.labelled("warning", AnsiColor::Yellow, message);
    }

    pub(crate) fn note(&self, message: impl Display) {
        self.labelled("note", AnsiColor::Cyan, message);
    }

    /// Prints a line as it is, with colour only on a terminal.
    pub(crate) fn say(&self, line: impl Display) {
        let line = format!("{line}\n");
        // With standard error gone, there is nowhere left to report that.
        self.bars.suspend(|| drop(anstream::stderr().write_all(line.as_bytes())));
    }

    /// Gives the value, or reports the error so that a batch can go on.
    pub(crate) fn attempt<T>(&self, result: anyhow::Result<T>) -> Option<T> {
        result.map_err(|error| self.error(error)).ok()
    }

    pub(crate) fn fail(&self) {
        self.failed.store(true, Ordering::Relaxed);
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.failed.load(Ordering::Relaxed)
    }

    /// A bar that shows only on a terminal, and goes away when it is dropped.
    pub(crate) fn progress(&self, items: usize) -> ProgressBar {
        let style =
            ProgressStyle::with_template("{wide_bar} {pos}/{len} {eta}").expect("a fixed template");
        self.bars.add(
            ProgressBar::new(items as u64).with_style(style).with_finish(ProgressFinish::AndClear),
        )
    }

    fn labelled(&self, label: &str, colour: AnsiColor, message: impl Display) {
        let style = Style::new().fg_color(Some(colour.into())).bold();
        self.say(format_args!("{style}{label}{style:#}: {}", printable(&format!("{message:#}"))));
    }
}

/// Text from a file, made unable to drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{FFFD}")
}

/// What errors call standard output.
pub(crate) const OUTPUT: &str = "standard output";

/// Standard output, which names itself when it fails.
pub(crate) struct Output<W>(W);

impl<W: Write> Write for Output<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(name_output)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(name_output)
    }
}

fn name_output(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{OUTPUT}: {error}"))
}

pub(crate) fn output() -> BufWriter<Output<io::Stdout>> {
    BufWriter::new(Output(io::stdout()))
}

/// For text with colours, which are dropped unless it goes to a terminal.
pub(crate) fn styled_output() -> BufWriter<Output<anstream::Stdout>> {
    BufWriter::new(Output(anstream::stdout()))
}

/// Runs `write` on buffered standard output.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = output();
    write(&mut out)?;
    Ok(out.flush()?)
}

pub(crate) fn print_json(value: &serde_json::Value) -> anyhow::Result<()> {
    print(|out| writeln!(out, "{value:#}"))
}

/// `1 file`, `2 files`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
