//! Changes to many lines, which the page shows first and then saves as one step.

use super::Result;
use super::translate::{GONE, Known};
use crate::session::Session;
use mitama_project::{Column, Project, Replace, Save, Suggestion, Work};
use serde::{Deserialize, Serialize};

/// A save, with what the page shows of its line.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Change {
    line: Known,
    position: String,
    source: String,
    base: Work,
    mine: Work,
}

fn described(project: &Project, saves: Vec<Save>) -> Vec<Change> {
    let describe = |Save { id, base, mine }| {
        let entry = project.entry(&id)?;
        let (line, position) = (Known { id, stamp: entry.stamp }, entry.position());
        Some(Change { line, position, source: entry.source, base, mine })
    };
    saves.into_iter().filter_map(describe).collect()
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum Proposal {
    Replace(Replace),
    Repeats,
    Corrections(Known),
}

pub(super) fn propose(session: &Session, proposal: Proposal) -> Result<Vec<Change>> {
    let project = &session.read().project;
    let saves = match proposal {
        Proposal::Replace(replace) => project.replacements(&replace),
        Proposal::Repeats => project.repeats(&[])?,
        Proposal::Corrections(line) => project.corrections(&line.id_in(project)?),
    };
    Ok(described(project, saves))
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Changes {
    changes: Vec<Change>,
    who: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Applied {
    undo: Vec<Change>,
    /// How many lines had changed meanwhile, and were left alone.
    passed_over: usize,
}

impl Applied {
    pub fn of(project: &Project, passed_over: usize, undo: Vec<Save>) -> Self {
        Self { undo: described(project, undo), passed_over }
    }
}

pub(super) fn apply(session: &Session, Changes { changes, who }: Changes) -> Result<Applied> {
    let asked = changes.len();
    session.change(who, |project| {
        let mut follow = project.follower();
        let save = |Change { line, base, mine, .. }| {
            Some(Save { id: follow(&line.id, line.stamp)?.clone(), base, mine })
        };
        let saves = Vec::from_iter(changes.into_iter().filter_map(save));
        drop(follow);
        let undo = project.save_lines(&saves)?.undo;
        Ok(Applied::of(project, asked - undo.len(), undo))
    })
}

/// What other lines and other people have to say about a line.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Advice {
    suggestions: Vec<Suggestion>,
    /// How many of its copies still have an earlier text of it.
    uncorrected: usize,
    rivals: Vec<Rival>,
}

/// The other text of a conflict, and the line's work without it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Rival {
    column: Column,
    text: Option<String>,
    settled: Work,
    /// For a speaker's name, which many lines show: the changes that keep it, and those that take the other.
    everywhere: Option<[Vec<Change>; 2]>,
}

pub(super) fn advice(session: &Session, line: Known) -> Result<Advice> {
    let project = &session.read().project;
    let id = line.id_in(project)?;
    let work = project.line(&id).ok_or(GONE)?.work;
    let rival = |rival: (Column, _)| Rival {
        settled: work.without(&rival),
        everywhere: (rival.0 == Column::Name)
            .then(|| project.name_settlements(&id, &rival.1))
            .flatten()
            .map(|both| both.map(|saves| described(project, saves))),
        column: rival.0,
        text: rival.1,
    };
    Ok(Advice {
        suggestions: project.suggestions(&id),
        uncorrected: project.corrections(&id).len(),
        rivals: work.rivals().into_iter().map(rival).collect(),
    })
}
