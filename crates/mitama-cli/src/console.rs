//! Standard error for messages and progress, and standard output for results.

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

/// How many messages of one kind are printed before the rest are only counted.
const MOST_OF_A_KIND: usize = 50;

#[derive(Clone, Copy)]
pub(crate) enum Level {
    Error,
    Warning,
    Note,
}

/// Reports from any thread, and remembers whether the command has failed.
#[derive(Debug, Default)]
pub struct Console {
    failed: AtomicBool,
    bars: MultiProgress,
}

impl Console {
    pub(crate) fn error(&self, message: impl Display) {
        self.labelled(Level::Error, message);
    }

    pub(crate) fn warn(&self, message: impl Display) {
        self.labelled(Level::Warning, message);
    }

    pub(crate) fn note(&self, message: impl Display) {
        self.labelled(Level::Note, message);
    }

    /// Prints messages in order, and sums up a kind that repeats too often.
    pub(crate) fn report<K: Hash + Eq>(
        &self,
        messages: impl IntoIterator<Item = (K, Level, impl Display)>,
    ) {
        let mut counts = HashMap::new();
        let mut first_unprinted = Vec::new();
        let mut totals = Vec::new();
        for (kind, level, message) in messages {
            let index = *counts.entry(kind).or_insert_with(|| {
                totals.push(0);
                totals.len() - 1
            });
            totals[index] += 1;
            match totals[index] {
                ..=MOST_OF_A_KIND => self.labelled(level, message),
                total if total == MOST_OF_A_KIND + 1 => {
                    first_unprinted.push((index, level, message))
                }
                _ => {}
            }
        }
        for (index, level, message) in first_unprinted {
            let left = totals[index] - MOST_OF_A_KIND;
            self.labelled(level, format_args!("and {left} more, such as {message:#}"));
        }
    }

    pub(crate) fn errors(&self, errors: impl IntoIterator<Item = impl Display>) {
        self.report(errors.into_iter().map(|error| ((), Level::Error, error)));
    }

    pub(crate) fn litter(&self, litter: &[PathBuf]) {
        if let Some(first) = litter.first() {
            self.note(format_args!(
                "passed over {} left by a system, an editor or a backup, such as {}",
                count(litter.len(), "file"),
                first.display()
            ));
        }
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

    /// Moves a [bar](Self::bar) to so many jobs of so many.
    pub(crate) fn progress(&self) -> impl Fn(usize, usize) + Sync {
        let bar = self.bar();
        move |done, total| {
            if bar.length().is_none() {
                bar.set_length(total as u64);
            }
            bar.set_position(done as u64);
        }
    }

    /// A bar that shows only on a terminal, and goes away when it is dropped.
    pub(crate) fn bar(&self) -> ProgressBar {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {eta} {msg}")
            .expect("a fixed template");
        self.bars
            .add(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
    }

    fn labelled(&self, level: Level, message: impl Display) {
        let (label, colour) = match level {
            Level::Error => ("error", AnsiColor::Red),
            Level::Warning => ("warning", AnsiColor::Yellow),
            Level::Note => ("note", AnsiColor::Cyan),
        };
        if matches!(level, Level::Error) {
            self.fail();
        }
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
pub(crate) struct Named<W>(W);

impl<W: Write> Write for Named<W> {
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

pub(crate) fn output() -> BufWriter<Named<io::Stdout>> {
    BufWriter::new(Named(io::stdout()))
}

/// For text with colours, which are dropped unless it goes to a terminal.
#[cfg(feature = "games")]
pub(crate) fn styled_output() -> BufWriter<Named<anstream::Stdout>> {
    BufWriter::new(Named(anstream::stdout()))
}

/// Runs `write` on buffered standard output.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = output();
    write(&mut out)?;
    Ok(out.flush()?)
}

pub(crate) fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

#[cfg(feature = "games")]
pub(crate) fn write_json_line(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)
}

/// `1 file`, `2 files`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
