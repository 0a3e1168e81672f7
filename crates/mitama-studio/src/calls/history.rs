//! Getting back texts that the files once had.

use super::Result;
use super::changes::Applied;
use super::translate::Known;
use crate::session::Session;
use mitama_project::{Column, HistoryEvent, Id, Missing, Project};
use serde::Deserialize;

pub(super) fn history(session: &Session, line: Known) -> Result<Vec<HistoryEvent>> {
    let project = &session.read().project;
    Ok(project.history(&line.id_in(project)?))
}

pub(super) fn missing(session: &Session, (): ()) -> Result<Vec<Missing>> {
    Ok(session.read().project.missing().into())
}

/// Which of the missing texts, and who decides about them.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Choice {
    /// The id and the column of its event. `None` stands for all.
    one: Option<(Id, Column)>,
    who: Option<String>,
}

pub(super) fn restore(session: &Session, Choice { one, who }: Choice) -> Result<Applied> {
    session.change(who, |project| {
        let saved = project.restore(&chosen(project, one))?;
        Ok(Applied::of(project, saved.passed_over.len(), saved.undo))
    })
}

pub(super) fn dismiss(session: &Session, Choice { one, who }: Choice) -> Result<()> {
    session.change(who, |project| Ok(project.dismiss(&chosen(project, one))?))
}

fn chosen(project: &Project, one: Option<(Id, Column)>) -> Vec<Missing> {
    let is_chosen = |Missing { event, .. }: &&Missing| {
        one.as_ref().is_none_or(|(id, column)| event.id == *id && event.column == *column)
    };
    project.missing().iter().filter(is_chosen).cloned().collect()
}
