//! What the page asks for again and again, to learn of changes.

use super::Result;
use crate::book::Key;
use crate::drafting::Run;
use crate::session::{Desk, Folder, Session};
use mitama_project::{Problem, Settings, TextBox};
use serde::Serialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

const MOST_DOUBTS: usize = 50;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct News {
    overview: Overview,
    /// `None` if the page has it all.
    book: Option<NewSheets>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Overview {
    game: String,
    translation: String,
    has_translation: bool,
    is_mod: bool,
    is_analysed: bool,
    text_box: TextBox,
    settings: BTreeMap<String, String>,
    plain_languages: Vec<&'static str>,
    /// What keeps files from being read.
    troubles: Vec<String>,
    /// What may make the checks mislead.
    doubts: Vec<String>,
    damaged_archives: Vec<String>,
    /// How many texts the files have lost.
    missing: usize,
    loads: u64,
    draft: Option<Run>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct NewSheets {
    revision: u64,
    /// Of every sheet.
    names: Vec<String>,
    #[cfg_attr(test, ts(as = "Vec<crate::book::SheetOfLines<'static>>"))]
    changed: Vec<Box<RawValue>>,
}

/// `known` is the revision of the book that the page has.
pub(super) fn news(session: &Session, known: u64) -> Result<News> {
    // A run that is said to be over has all its drafts in the book.
    let draft = session.drafting.latest();
    session.refresh();
    let desk = session.read();
    let (overview, book) = (overview(session, &desk, draft), desk.book());
    let changed = book.sheets.iter().filter(|sheet| sheet.revision > known);
    let book = (book.revision > known).then(|| NewSheets {
        revision: book.revision,
        names: book.sheets.iter().map(|sheet| sheet.name.clone()).collect(),
        changed: changed.map(|sheet| sheet.json.clone()).collect(),
    });
    Ok(News { overview, book })
}

fn overview(Session { places, .. }: &Session, desk: &Desk, draft: Option<Run>) -> Overview {
    let (project, has_translation) = (&desk.project, desk.folder == Folder::Translation);
    let errors = project.reading_errors().chain(project.asset_errors()).filter(|_| has_translation);
    let trouble = desk
        .trouble
        .as_ref()
        .map(|cause| format!("{cause}. You see the files as they were before."));
    Overview {
        game: places.game.display().to_string(),
        translation: places.translation.display().to_string(),
        has_translation,
        is_mod: project.is_mod(),
        is_analysed: desk.is_analysed(),
        text_box: project.text_box(),
        // If they cannot be read, that is among the troubles.
        settings: project.stored_settings().unwrap_or_default(),
        plain_languages: Settings::PLAIN_LANGUAGES.into(),
        troubles: trouble.into_iter().chain(errors.map(ToString::to_string)).collect(),
        doubts: project.doubts_about_mod().take(MOST_DOUBTS).map(ToString::to_string).collect(),
        damaged_archives: project.damaged_archives().unwrap_or_default(),
        missing: project.missing().len(),
        loads: desk.loads,
        draft,
    }
}

/// The worst problem of each line that has one. A save may come between two sheets.
pub(super) fn flags(session: &Session, (): ()) -> Result<Vec<(Key, Problem)>> {
    let sheets = session.read().book().sheets.clone();
    Ok(sheets.iter().flat_map(|sheet| sheet.flags(&session.read().project)).cloned().collect())
}
