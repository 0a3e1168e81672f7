//! Assembles a modder's listing over the game's own scenario.

use crate::Error;
use mitama_files::File;
use mitama_l10n::{Code, Problem};
use std::collections::HashMap;
use tssystem::listing::{self, Detail, ListingError};
use tssystem::scenario::Scenario;

const DIRECTIVE: &str = "#@ ";
const VARIABLE: &str = "#@ variable ";

/// `None` if the listing says what the game's own does.
pub(super) fn changed_scenario(own: &Scenario, files: &[File]) -> Result<Option<Scenario>, Error> {
    let refused = |file: &File, message: String| {
        Error::Translation(vec![Problem::error(
            Code::Mod,
            file.path().display().to_string(),
            message,
        )])
    };
    let file = match listings_and_notes(files).0[..] {
        [] => return Ok(None),
        [file] => file,
        [first, second, ..] => {
            return Err(refused(
                second,
                format!(
                    "a mod of this game is one listing, and `{}` is there too: move one of them out",
                    first.name()
                ),
            ));
        }
    };
    let bytes = file.read()?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if let Some(line) = text.lines().position(|line| is_malformed && line.contains('\u{FFFD}')) {
        return Err(refused(
            file,
            format!("line {} is not UTF-8: save the listing as UTF-8", line + 1),
        ));
    }
    if text.trim().is_empty() {
        return Err(refused(file, "the listing is empty".into()));
    }
    let located = |error: ListingError| {
        Problem::error(
            Code::Listing,
            format!("{}:{}", file.path().display(), error.line),
            error.message,
        )
    };
    let scenario = listing::assemble(&made_exact(&text, own), &own.type_numbers())
        .map_err(|errors| Error::Translation(errors.into_iter().map(located).collect()))?;
    let is_same = own
        .instructions()
        .map(|one| (one.opcode, one.argument))
        .eq(scenario.instructions().map(|one| (one.opcode, one.argument)));
    Ok((!is_same).then_some(scenario))
}

/// A listing may end in `.txt`, but beside one that is named as a listing, such a file is a note.
pub(super) fn listings_and_notes(files: &[File]) -> (Vec<&File>, Vec<&File>) {
    let is_listing = |file: &File| file.name().to_lowercase().contains(".tsa");
    let has_listing = files.iter().any(is_listing);
    files.iter().partition(|file| is_listing(file) || !has_listing)
}

/// Adds what a listing that is not exact leaves out: the bytes of each formula that the game has too,
/// and the order of its variables. No line moves.
fn made_exact(text: &str, own: &Scenario) -> String {
    if text.contains(&format!("\" {DIRECTIVE}")) {
        return text.into();
    }
    let exact = listing::print(own, Detail::Exact);
    let mut records = HashMap::<_, Vec<_>>::new();
    for (line, bytes) in
        exact.lines().rev().filter_map(|line| line.rsplit_once(&format!(" {DIRECTIVE}")))
    {
        records.entry(instruction(line)).or_default().push(bytes);
    }
    let mut out = String::with_capacity(exact.len());
    for line in text.lines() {
        out += line;
        if let Some(bytes) = records.get_mut(&instruction(line)).and_then(Vec::pop) {
            out.extend([" ", DIRECTIVE, bytes]);
        }
        out.push('\n');
    }
    let variables = exact.lines().filter(|line| line.starts_with(VARIABLE));
    if !text.contains(VARIABLE) {
        out.extend(variables.flat_map(|line| [line, "\n"]));
    }
    out
}

/// The words of a line, without its offset.
fn instruction(line: &str) -> Vec<&str> {
    line.split_whitespace().skip_while(|word| word.starts_with('(')).collect()
}
