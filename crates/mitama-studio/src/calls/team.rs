//! The glossary, spelling, and review.

use super::Result;
use super::translate::Known;
use crate::session::Session;
use mitama_project::{
    Column, EndingProgress, Problem, Progress, Proof, Share, Term, Unique, UnknownWord, Work,
};
use serde::{Deserialize, Serialize};

/// The page lists this many of a word's places.
const MOST_PLACES: usize = 20;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Glossary {
    terms: Vec<Term>,
    problems: Vec<Problem>,
}

pub(super) fn glossary(session: &Session, (): ()) -> Result<Glossary> {
    let project = &session.read().project;
    Ok(Glossary {
        terms: project.glossary().cloned().collect(),
        problems: project.glossary_problems().into(),
    })
}

/// The term as it was and as it is to be.
pub(super) fn save_term(session: &Session, (old, new): (Option<Term>, Option<Term>)) -> Result<()> {
    session.change(None, |project| Ok(project.save_term(old.as_ref(), new.as_ref())?))
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Waiver {
    line: Known,
    source: String,
    who: Option<String>,
}

pub(super) fn waive(session: &Session, Waiver { line, source, who }: Waiver) -> Result<()> {
    session.change(who, |project| Ok(project.waive_term(&line.id_in(project)?, &source)?))
}

pub(super) fn spelling(session: &Session, (): ()) -> Result<Vec<UnknownWord>> {
    let mut words = session.read().project.unknown_words()?;
    words.iter_mut().for_each(|word| word.places.truncate(MOST_PLACES));
    Ok(words)
}

pub(super) fn add_word(session: &Session, word: String) -> Result<()> {
    session.change(None, |project| Ok(project.add_word(&word)?))
}

pub(super) fn remove_word(session: &Session, word: String) -> Result<()> {
    session.change(None, |project| Ok(project.remove_word(&word)?))
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Approval {
    line: Known,
    seen: Work,
    stage: Column,
    /// `false` takes it back.
    stands: bool,
    who: Option<String>,
}

pub(super) fn approve(
    session: &Session,
    Approval { line, seen, stage, stands, who }: Approval,
) -> Result<()> {
    session.change(who, |project| {
        let id = line.id_in(project)?;
        Ok(if stands { project.approve(&id, &seen, stage) } else { project.unapprove(&id, stage) }?)
    })
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Stages {
    total: Progress,
    unique: Unique,
    people: Vec<Share>,
}

pub(super) fn stages(session: &Session, (): ()) -> Result<Stages> {
    let project = &session.read().project;
    let total = project.progress().iter().sum();
    Ok(Stages { total, unique: project.unique(), people: project.progress_by_person() })
}

/// The routes belong to the game, so they are found first without the translation, and no save waits.
pub(super) fn endings(session: &Session, (): ()) -> Result<Vec<EndingProgress>> {
    let game = session.read().project.untranslated();
    game.progress_by_ending()?;
    Ok(session.read().project.progress_by_ending()?)
}

pub(super) fn proofreading(session: &Session, stage: Column) -> Result<Vec<Proof>> {
    let game = session.read().project.untranslated();
    game.proofreading(stage)?;
    Ok(session.read().project.proofreading(stage)?)
}
