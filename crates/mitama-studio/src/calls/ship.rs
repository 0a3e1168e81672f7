//! Building what leaves the studio.

use super::Result;
use crate::session::Session;
use mitama_project::{Code, Error, Output, Patch, Problem, Project};
use serde::Serialize;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Outcome {
    /// The files. There are none if a problem is an error.
    written: Vec<String>,
    problems: Vec<Problem>,
    notes: Vec<String>,
}

pub(super) fn patch(session: &Session, (): ()) -> Result<Outcome> {
    let folder = &session.places.patched;
    build(session, |project, patch, output| {
        Ok(Outcome {
            problems: project.write_patch(patch, folder, output)?,
            written: patch.names().map(|name| folder.join(name).display().to_string()).collect(),
            notes: Vec::new(),
        })
    })
}

pub(super) fn release(session: &Session, (): ()) -> Result<Outcome> {
    let zip = &session.places.release;
    build(session, |project, patch, output| {
        Ok(Outcome {
            notes: project.write_release(patch, zip, output)?,
            written: vec![zip.display().to_string()],
            problems: Vec::new(),
        })
    })
}

fn build(
    session: &Session,
    write: impl FnOnce(&Project, &Patch, &Output) -> std::result::Result<Outcome, Error>,
) -> Result<Outcome> {
    session.refresh();
    let (desk, output) = (session.read(), Output::new());
    // The project still has the files as they were before.
    if let Some(trouble) = &desk.trouble {
        let problems = vec![Problem::error(Code::Unreadable, "the latest save", trouble)];
        return Ok(Outcome { problems, ..Outcome::default() });
    }
    let project = &desk.project;
    let built = project.patch().and_then(|patch| Ok((write(project, &patch, &output)?, patch)));
    let (Outcome { written, problems, notes }, patch) = match built {
        Err(Error::Translation(problems)) => {
            return Ok(Outcome {
                problems: mitama_project::sum_up(&problems),
                ..Outcome::default()
            });
        }
        other => other?,
    };
    let backups = output.backups().into_iter();
    let backups = backups.map(|one| format!("the old file is kept as {}", one.kept_as.display()));
    Ok(Outcome {
        written,
        problems: mitama_project::sum_up(&[patch.problems, problems].concat()),
        notes: patch.notes.into_iter().chain(notes).chain(backups).collect(),
    })
}
