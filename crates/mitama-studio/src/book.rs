//! Every line of the game, as the page holds it. With all of them at hand, it never has to ask which
//! line comes next.

use mitama_project::{
    EntryKind, Id, Outdated, Problem, Project, Row, Severity, Stamp, Standing, Work,
};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

/// The sheet that has the speakers' names. No script is called this.
const NAMES: &str = "";

/// Names one line for as long as the studio runs. An id does not, since a change of its script may
/// pass it to an equal line.
pub(crate) type Key = u32;

#[derive(Debug, Default)]
pub(crate) struct Book {
    /// Rises with each change, so that a page can ask for what is newer than it has.
    pub revision: u64,
    pub sheets: Vec<Arc<Sheet>>,
    next_key: Key,
}

/// One script's lines.
#[derive(Debug)]
pub(crate) struct Sheet {
    pub name: String,
    /// The book's, when `json` last changed.
    pub revision: u64,
    /// A [`SheetOfLines`].
    pub json: Box<RawValue>,
    lines: Vec<(Key, Id, Option<Stamp>)>,
    flags: OnceLock<Vec<(Key, Problem)>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(crate) struct SheetOfLines<'p> {
    name: &'p str,
    lines: Vec<Cells<'p>>,
}

/// A line's key, id, stamp, script if it is a name, number, kind, speaker, full name, source, standing
/// and work, its outdated translation, whether it is checked, edited and in conflict, and a machine's
/// mark. With names for these, a whole game would take twice as long to send.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Cells<'p>(
    Key,
    &'p Id,
    Option<Stamp>,
    Option<&'p str>,
    u32,
    EntryKind,
    Option<&'p str>,
    Option<&'p str>,
    &'p str,
    Standing,
    [Option<&'p str>; 5],
    bool,
    Option<&'p Outdated>,
    [bool; 3],
    Option<&'p str>,
);

impl Book {
    pub fn of(project: &Project) -> Self {
        let mut book = Self::default();
        book.renew(project, |_| true);
        book
    }

    /// Takes in a save into one script. The speakers' names may follow from their lines.
    pub fn take_in_save(&mut self, project: &Project, script: &str) {
        self.renew(project, |name| [script, NAMES].contains(&name));
    }

    /// Makes anew the sheets that may have changed.
    pub fn renew(&mut self, project: &Project, may_differ: impl Fn(&str) -> bool + Sync) {
        self.revision += 1;
        let old = std::mem::take(&mut self.sheets);
        let old = HashMap::<_, _>::from_iter(old.iter().map(|sheet| (&*sheet.name, sheet)));
        let rows_of = |name| {
            let rows = || if name == NAMES { project.name_rows() } else { project.rows(name) };
            (name, (may_differ(name) || !old.contains_key(name)).then(rows))
        };
        let names = Vec::from_iter([NAMES].into_iter().chain(project.scripts()));
        let all = Vec::from_par_iter(names.into_par_iter().map(rows_of));
        let keys = all.iter().map(|(name, rows)| {
            self.keys_for(project, rows.as_deref().unwrap_or_default(), old.get(name).copied())
        });
        let keys = Vec::from_iter(keys);
        let sheet = |((name, rows), keys): ((&str, Option<Vec<Row<'_>>>), Vec<Key>)| match rows {
            Some(rows) => {
                Arc::new(Sheet::new(name, &rows, &keys, self.revision, old.get(name).copied()))
            }
            None => old[name].clone(),
        };
        self.sheets = all.into_par_iter().zip(keys).map(sheet).collect();
    }

    fn keys_for(
        &mut self,
        project: &Project,
        rows: &[Row<'_>],
        old: Option<&Arc<Sheet>>,
    ) -> Vec<Key> {
        let old = old.map_or(&[][..], |sheet| &sheet.lines).iter();
        let now = rows.iter().map(|row| (&row.entry.id, row.entry.stamp));
        if rows.is_empty() || old.clone().map(|(_, id, stamp)| (id, *stamp)).eq(now) {
            return old.map(|&(key, ..)| key).collect();
        }
        let mut follow = project.follower();
        let kept = old.filter_map(|(key, id, stamp)| Some((follow(id, *stamp)?, *key)));
        let kept = HashMap::<_, _>::from_iter(kept);
        let key_of = |row: &Row<'_>| {
            kept.get(&row.entry.id).copied().unwrap_or_else(|| {
                self.next_key += 1;
                self.next_key
            })
        };
        rows.iter().map(key_of).collect()
    }
}

impl Sheet {
    fn new(
        name: &str,
        rows: &[Row<'_>],
        keys: &[Key],
        revision: u64,
        old: Option<&Arc<Self>>,
    ) -> Self {
        let keyed = || keys.iter().copied().zip(rows);
        let json = to_raw_value(&SheetOfLines { name, lines: keyed().map(cells).collect() });
        let json = json.expect("the lines are plain data");
        Self {
            name: name.into(),
            revision: old
                .filter(|old| old.json.get() == json.get())
                .map_or(revision, |old| old.revision),
            json,
            lines: keyed().map(|(key, row)| (key, row.entry.id.clone(), row.entry.stamp)).collect(),
            flags: OnceLock::new(),
        }
    }

    /// The worst problem of each line that has one.
    pub fn flags(&self, project: &Project) -> &[(Key, Problem)] {
        let worst = |(key, id, _): &(Key, Id, _)| {
            let problems = project.line(id)?.problems.into_iter();
            Some((*key, problems.min_by_key(|problem| problem.severity != Severity::Error)?))
        };
        self.flags.get_or_init(|| self.lines.iter().filter_map(worst).collect())
    }
}

fn cells<'p>((key, row): (Key, &'p Row<'p>)) -> Cells<'p> {
    let (entry, Work { tl, tlc, edit, name, notes, fuzzy, machine, .. }) = (row.entry, &*row.work);
    Cells(
        key,
        &entry.id,
        entry.stamp,
        (entry.kind == EntryKind::Name).then_some(&entry.script),
        entry.line,
        entry.kind,
        entry.speaker.as_deref(),
        entry.full_name.as_deref(),
        &entry.source,
        row.standing,
        [tl, tlc, edit, name, notes].map(Option::as_deref),
        *fuzzy,
        row.outdated,
        [row.reviewed.checked, row.reviewed.edited, !row.work.rivals().is_empty()],
        machine.as_deref(),
    )
}
