//! Merges two people's files or folders, given the version that both started from.

use super::folder::label;
use super::lists::{List, with_lines, without_lines};
use super::settings::decode;
use crate::Code;
use crate::error::Error;
use crate::file_times::files_below;
use mitama_files::{Replacement, extension, make_folder, read, replace_all};
use mitama_l10n::{Format, Glossary, Problem, Version, merge_three};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

/// Merges the changes that lead from `base` to `theirs` into `ours`, and gives warnings. Those with
/// the code `disputed` are conflicts. It needs no game.
///
/// The three are translation files of one format or glossaries, whatever their names, or they are
/// a team's folders. A conflict in an entry keeps both texts, and makes the entry fuzzy.
///
/// # Errors
/// If a file is damaged or of another format, or the system refuses. Nothing is written then.
pub fn merge(base: &Path, ours: &Path, theirs: &Path) -> Result<Vec<Problem>, Error> {
    let sides = [base, ours, theirs];
    if let Some(odd) = sides.iter().find(|path| path.exists() && path.is_dir() != ours.is_dir()) {
        let message = "give three files or three folders";
        return Err(Error::Translation(vec![Problem::error(
            Code::Unreadable,
            label(odd),
            message,
        )]));
    }
    if !ours.is_dir() {
        let bytes = [read(base)?, read(ours)?, read(theirs)?].map(Some);
        return write(vec![Trio { paths: sides.map(PathBuf::from), bytes }.merged(Sort::Entries)?]);
    }
    sides.iter().try_for_each(|folder| mitama_files::children(folder).map(drop))?;
    let _lock = mitama_files::lock(&ours.join("translation"))?;
    let names = [base, theirs].into_iter().flat_map(|folder| {
        files_below(folder)
            .into_iter()
            .filter_map(move |path| Some(path.strip_prefix(folder).ok()?.into()))
    });
    let merge_one = |name: PathBuf| {
        let paths = sides.map(|folder| folder.join(&name));
        let [base, ours, theirs] =
            paths.each_ref().map(|path| path.exists().then(|| read(path)).transpose());
        Trio { paths, bytes: [base?, ours?, theirs?] }.merged(Sort::of(&name))
    };
    write(
        BTreeSet::<PathBuf>::from_iter(names)
            .into_par_iter()
            .map(merge_one)
            .collect::<Result<_, _>>()?,
    )
}

/// How a file is merged.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Entries,
    /// A list of words or pictures, or a file of the history.
    Lines,
    Whole,
}

impl Sort {
    fn of(name: &Path) -> Self {
        let is_on_top = name.iter().count() == 1;
        let is = |wanted: &str| name.as_os_str().eq_ignore_ascii_case(wanted);
        match Format::from_extension(&extension(name)) {
            Some(_) if is_on_top => Self::Entries,
            _ if is(Glossary::FILE_NAME) => Self::Entries,
            _ if List::ALL.iter().any(|list| is(list.file_name()))
                || name.starts_with(super::journal::FOLDER) =>
            {
                Self::Lines
            }
            _ => Self::Whole,
        }
    }
}

/// The base's, our and their version of one file. In a folder, any may be absent.
struct Trio {
    paths: [PathBuf; 3],
    bytes: [Option<Vec<u8>>; 3],
}

/// What our file held, and what it is to hold.
struct Outcome {
    path: PathBuf,
    old: Option<Vec<u8>>,
    new: Option<Vec<u8>>,
    conflicts: Vec<Problem>,
}

impl Trio {
    fn merged(self, sort: Sort) -> Result<Outcome, Error> {
        let labels = self.paths.each_ref().map(|path| label(path));
        let kept = |message| vec![Problem::warning(Code::Disputed, &labels[1], message)];
        let [base, ours, theirs] = self.bytes.each_ref().map(Option::as_deref);
        let version = |side: usize| Version {
            label: &labels[side],
            bytes: self.bytes[side].as_deref().unwrap_or_default(),
        };
        // A table of replacements is JSON too.
        let is_table =
            |bytes: &[u8]| decode(bytes).is_ok_and(|text| text.trim_start().starts_with('{'));
        let (new, conflicts) = match (ours, theirs) {
            _ if theirs == base || theirs == ours => (ours.map(Vec::from), Vec::new()),
            (Some(own), Some(_)) if sort == Sort::Entries && !is_table(own) => {
                let merged = merge_three(version(0), version(1), version(2));
                let merged = merged.map_err(|problem| Error::Translation(vec![*problem]))?;
                (Some(merged.bytes), merged.conflicts)
            }
            (Some(own), None) if sort == Sort::Lines => (Some(own.into()), Vec::new()),
            _ if ours == base => (theirs.map(Vec::from), Vec::new()),
            (Some(_), Some(_)) if sort == Sort::Lines => (Some(self.lines()?), Vec::new()),
            (Some(own), Some(_)) => (
                Some(own.into()),
                kept("both changed this file, and ours stays: add their changes by hand"),
            ),
            _ => (
                ours.or(theirs).map(Vec::from),
                kept("one side removed this file and the other changed it, so it is kept"),
            ),
        };
        let ([_, path, _], [_, old, _]) = (self.paths, self.bytes);
        Ok(Outcome { path, old, new, conflicts })
    }

    fn lines(&self) -> Result<Vec<u8>, Error> {
        let [base, ours, theirs] = [0, 1, 2].map(|side| {
            let text = decode(self.bytes[side].as_deref().unwrap_or_default());
            text.map_err(|message| Error::Settings { path: self.paths[side].clone(), message })
        });
        let (base, theirs) = (base?, theirs?);
        let old = HashSet::<_>::from_iter(base.lines());
        let kept = HashSet::<_>::from_iter(theirs.lines());
        let ours = without_lines(&ours?, |line| old.contains(line) && !kept.contains(line));
        Ok(with_lines(ours, theirs.lines().filter(|line| !old.contains(line))).into())
    }
}

fn write(outcomes: Vec<Outcome>) -> Result<Vec<Problem>, Error> {
    let changed = || outcomes.iter().filter(|outcome| outcome.new != outcome.old);
    let files = Vec::from_iter(changed().filter_map(|Outcome { path, old, new, .. }| {
        Some(Replacement { path, old: old.as_deref(), new: new.as_ref()? })
    }));
    for file in &files {
        super::saving::check_writable(file, false)?;
        file.path.parent().filter(|_| file.old.is_none()).map(make_folder).transpose()?;
    }
    replace_all(&files)?;
    for Outcome { path, .. } in changed().filter(|outcome| outcome.new.is_none()) {
        std::fs::remove_file(path).map_err(mitama_files::Error::io(path))?;
    }
    Ok(outcomes.into_iter().flat_map(|outcome| outcome.conflicts).collect())
}
