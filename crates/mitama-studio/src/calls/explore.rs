//! Searching, the graph, the findings and the archives.

use super::{Answer, Result};
use crate::analysis::Analysed;
use crate::session::Session;
use mitama_project::{Asset, Drawing, Finding, Found, Lost, Query, Report};
use serde::{Deserialize, Serialize};

const MOST_LOST: usize = 200;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum Search {
    Text { text: String, speaker: Option<String> },
    Variable(String),
    Asset(String),
    Unused,
}

pub(super) fn find(session: &Session, search: Search) -> Result<Found> {
    let query = match &search {
        Search::Text { text, speaker } => Query::Text { text, speaker: speaker.as_deref() },
        Search::Variable(name) => Query::Variable(name),
        Search::Asset(name) => Query::Asset(name),
        Search::Unused => Query::Unused,
    };
    Ok(session.read().project.find(query)?)
}

/// The page has styles of its own for the picture, as its policy forbids those inside one.
pub(super) fn graph(session: &Session, script: Option<String>) -> Result<String> {
    let analysis = session.read().analysis().clone();
    let svg = analysis.wait()?.project.graph(script.as_deref(), Drawing::Svg)?;
    Ok(svg.split_inclusive('\n').filter(|line| !line.starts_with("<style>")).collect())
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Checked {
    report: Report,
    /// The line of each finding.
    quotes: Vec<String>,
    /// The first of what a mod has cut off, with the endings ahead.
    lost: Vec<Lost>,
    all_lost: usize,
}

pub(super) fn check(session: &Session, (): ()) -> Result<Checked> {
    let analysis = session.read().analysis().clone();
    let Analysed { project, report, lost } = analysis.wait()?;
    let mut quotes = Vec::new();
    for findings in report.findings.chunk_by(|a, b| a.script == b.script) {
        let lines = project.lines(&findings[0].script);
        let quote = |finding: &Finding| lines.get(finding.line as usize - 1).cloned();
        quotes.extend(findings.iter().map(|finding| quote(finding).unwrap_or_default()));
    }
    let [endings, messages] =
        [true, false].map(|wanted| lost.iter().filter(move |one| (one.kind == "ending") == wanted));
    let shown = endings.chain(messages).take(MOST_LOST).cloned().collect();
    Ok(Checked { report: report.clone(), quotes, lost: shown, all_lost: lost.len() })
}

pub(super) fn assets(session: &Session, (): ()) -> Result<Vec<Asset>> {
    Ok(session.read().project.asset_list()?)
}

pub(super) fn mark_picture(session: &Session, (path, is_marked): (String, bool)) -> Result<()> {
    session.change(None, |project| Ok(project.mark_picture(&path, is_marked)?))
}

/// Gives where the copy is.
pub(super) fn copy_picture(session: &Session, path: String) -> Result<String> {
    session.change(None, |project| Ok(project.copy_picture(&path)?.display().to_string()))
}

/// A script's text, or a scene's instructions.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct ScriptText {
    lines: Vec<String>,
    /// The numbers of those that a mod has changed.
    changed: Vec<u32>,
}

pub(super) fn script(session: &Session, name: String) -> Result<ScriptText> {
    let project = &session.read().project;
    Ok(ScriptText { lines: project.lines(&name), changed: project.changed_lines(&name).into() })
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct AssetVersion {
    path: String,
    /// The game's own, even if the translation replaces it.
    is_original: bool,
}

pub(super) fn asset(
    session: &Session,
    AssetVersion { path, is_original }: AssetVersion,
) -> Result<Answer> {
    let project = &session.read().project;
    Ok(if is_original { project.untranslated().media(&path) } else { project.media(&path) }?.into())
}
