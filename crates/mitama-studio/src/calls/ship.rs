//! Building what leaves the studio.

use super::Result;
use crate::session::Session;
use mitama_project::{Error, Output, Problem};
use serde::Serialize;
use std::path::Path;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Outcome {
    /// The files. There are none if a problem is an error.
    written: Vec<String>,
    problems: Vec<Problem>,
    notes: Vec<String>,
}

pub(super) fn patch(session: &Session, (): ()) -> Result<Outcome> {
    session.refresh();
    let (project, folder) = (&session.read().project, &session.places.patched);
    report(project.patch().and_then(|patch| {
        let output = Output::new();
        let left_over = project.write_patch(&patch, folder, &output)?;
        let backups = output.backups().into_iter();
        let backups =
            backups.map(|one| format!("the old file is kept as {}", one.kept_as.display()));
        Ok(Outcome {
            written: patch
                .names()
                .map(|name: &Path| folder.join(name).display().to_string())
                .collect(),
            problems: [patch.problems, left_over].concat(),
            notes: patch.notes.into_iter().chain(backups).collect(),
        })
    }))
}

fn report(outcome: std::result::Result<Outcome, Error>) -> Result<Outcome> {
    let outcome = match outcome {
        Err(Error::Translation(problems)) => Outcome { problems, ..Outcome::default() },
        other => other?,
    };
    Ok(Outcome { problems: Problem::sum_up(&outcome.problems), ..outcome })
}
