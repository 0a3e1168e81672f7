//! Trying a text, and saving it.

use super::Result;
use crate::session::{Folder, Session};
use mitama_project::{Error, Id, Preview, Problem, Project, Reviewed, Stamp, Standing, Term, Work};
use serde::{Deserialize, Serialize};

pub(super) const GONE: &str =
    "the script has changed, and the line that this was typed for is gone";

/// An entry as the page knew it. The script may have changed since.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Known {
    pub id: Id,
    pub stamp: Option<Stamp>,
}

impl Known {
    pub fn id_in(&self, project: &Project) -> Result<Id> {
        Ok(project.follow(&self.id, self.stamp).ok_or(GONE)?)
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Trial {
    line: Known,
    text: String,
}

/// What is shown of the selected line, beside what the book has.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Tried {
    preview: Preview,
    voices: Vec<String>,
    reached_by: Option<String>,
    /// Each with what the text does wrong with it.
    terms: Vec<(Term, Option<String>)>,
}

pub(super) fn preview(session: &Session, Trial { line, text }: Trial) -> Result<Tried> {
    let project = &session.read().project;
    let id = line.id_in(project)?;
    let (line, mut preview) = project.line(&id).zip(project.preview(&id, &text)).ok_or(GONE)?;
    let is_about_the_file = |problem: &Problem| problem.file != problem.place;
    preview.problems.extend(line.problems.into_iter().filter(is_about_the_file));
    let terms = project.terms_of(&id, &text).into_iter().map(|(term, fault)| (term.clone(), fault));
    let terms = terms.collect();
    Ok(Tried { preview, voices: line.entry.voices, reached_by: line.reached_by, terms })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Revision {
    line: Known,
    base: Work,
    mine: Work,
    who: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Saved {
    /// What the files hold now.
    work: Work,
    standing: Standing,
    reviewed: Reviewed,
    /// That of the book which has this work.
    revision: u64,
    /// Somebody else changed the same column, so nothing was written.
    is_conflict: bool,
}

pub(super) fn save(
    session: &Session,
    Revision { line, base, mine, who }: Revision,
) -> Result<Saved> {
    session.refresh();
    let mut desk = session.write();
    if desk.folder != Folder::Translation {
        return Err("there is no translation to save into".into());
    }
    let id = line.id_in(&desk.project)?;
    desk.project.sign_as(who);
    let readings = desk.project.readings();
    let outcome = desk.project.save_line(&id, &base, &mine);
    let line = desk.project.line(&id).ok_or(GONE)?;
    match &outcome {
        // Saving reads the files again if somebody has just changed them.
        _ if desk.project.readings() != readings => desk.take_in_everything(),
        Ok(_) => desk.take_in_save(&line.script),
        Err(_) => {}
    }
    let is_conflict = match outcome {
        Ok(_) => false,
        Err(Error::Conflict { .. }) => true,
        Err(error) => return Err(error.into()),
    };
    Ok(Saved {
        work: line.work,
        standing: line.standing,
        reviewed: line.reviewed,
        revision: desk.book().revision,
        is_conflict,
    })
}
