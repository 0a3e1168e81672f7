//! Opens a game from memory, translates its first message, checks it, and gets the patched archive.
//!
//!     cargo run --example translate_one_line -- docs/sample/game/text.arc
#![allow(clippy::print_stdout, reason = "an example prints")]

use mitama_project::{Options, Project, Source};
use std::error::Error;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of a text.arc")?;
    let files = Source::memory([("text.arc", std::fs::read(path)?)]);
    let mut project = Project::from_source(files, Options::default())?;

    let first = project.entries().find(|entry| entry.kind == "message").ok_or("no message")?;
    println!("{}:{} says {}", first.script, first.line, first.source);
    project.set_entry(&first.id, Some("Night fell."))?;

    let report = project.check()?;
    let summary = report.summary;
    println!("{} of {} messages can be reached", summary.reached, summary.messages);
    for finding in &report.findings {
        println!("{}:{}: {}", finding.script, finding.line, finding.message);
    }

    let patch = project.patch()?;
    let archive: &[u8] = &patch.files[Path::new("text.arc")];
    println!("the patched text.arc has {} bytes", archive.len());
    Ok(())
}
