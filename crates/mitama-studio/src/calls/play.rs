//! Going to a line, and reading on from there.

use super::Result;
use super::translate::Known;
use crate::analysis::Analysis;
use crate::session::Session;
use mitama_project::{Bookmark, LineReport, Proof, Reported, Verdict, Way};
use mitama_reader::{Destination, Visit};
use serde::Deserialize;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum Goal {
    Opening,
    /// A `script`, `script:line` or `script#label`, or the line that an entry is shown at.
    Place {
        target: String,
        line: Option<Known>,
        /// A play-through to keep to, if it passes there. The game may have been edited since.
        along: Option<Bookmark>,
    },
    /// The index of a finding of `check`.
    Finding(usize),
    /// The code of a line that a reader has reported.
    Report(String),
    /// A line of a proofreading.
    Proof(Proof),
    #[serde(untagged)]
    AsInReader(Destination),
}

pub(super) fn visit(session: &Session, goal: Goal) -> Result<Visit> {
    let analysis = session.read().analysis().clone();
    let target = match goal {
        Goal::Opening => {
            let opening = session.read().project.opening()?;
            return show(session, opening);
        }
        Goal::AsInReader(destination) => return go(session, destination),
        Goal::Report(code) => return reported(session, &code.parse()?),
        Goal::Proof(proof) => {
            let desk = session.read();
            let (found, target) =
                (desk.project.bookmark_of(&proof), desk.project.target_of(&proof.id)?);
            drop(desk);
            match found {
                Some(bookmark) => return show(session, bookmark),
                None => target,
            }
        }
        Goal::Finding(index) => {
            let findings = &analysis.wait()?.report.findings;
            let finding = findings.get(index).ok_or("the game has changed since it was checked")?;
            let target = format!("{}:{}", finding.script, finding.line);
            match &finding.way {
                Some(way) => return arrive(session, &target, Some(way)),
                None => target,
            }
        }
        Goal::Place { target, line, along } => {
            let desk = session.read();
            let id = line.and_then(|line| line.id_in(&desk.project).ok());
            let target = id.map_or(Ok(target), |id| desk.project.target_of(&id))?;
            let found = along.and_then(|along| {
                // If its line is gone, the route still tells best where the user was.
                let is_gone = || desk.project.bookmark(&target, None).is_err();
                desk.project.find_again(&along, &target).or_else(|| is_gone().then_some(along))
            });
            drop(desk);
            match found {
                Some(bookmark) => return show(session, bookmark),
                None => target,
            }
        }
    };
    let way = analysis.result().and_then(|result| result.ok()?.project.way_to(&target).ok()?);
    arrive(session, &target, way.as_ref())
}

fn arrive(session: &Session, target: &str, way: Option<&Way>) -> Result<Visit> {
    let bookmark = session.read().project.bookmark(target, way)?;
    show(session, bookmark)
}

fn reported(session: &Session, report: &LineReport) -> Result<Visit> {
    let desk = session.read();
    let Reported { target, is_sure, bookmark: found, .. } = desk
        .project
        .reported(report)
        .ok_or("this code is for another game, or for a line that the mod no longer has")?;
    let solver = desk.project.untranslated();
    drop(desk);
    let (visit, route) = match found {
        Some(bookmark) => (show(session, bookmark)?, "This is the reader's own route."),
        None => (
            arrive(session, &target, solver.way_to(&target)?.as_ref())?,
            "The reader's route is not known.",
        ),
    };
    let release = report.release.as_ref().map(|release| format!(" in release {release}"));
    let line =
        if is_sure { "This line" } else { "The mod has changed, but this may be the line that" };
    let doubt = format!("{line} was reported{}. {route}", release.unwrap_or_default());
    Ok(Visit { doubt: Some(doubt), ..visit })
}

fn show(session: &Session, bookmark: Bookmark) -> Result<Visit> {
    go(session, Destination::Bookmark(bookmark))
}

fn go(session: &Session, destination: Destination) -> Result<Visit> {
    let visit = mitama_reader::visit(session, destination)?;
    let analysis = session.read().analysis().clone();
    let sketch = visit.scene.bookmark.sketch.as_ref();
    let guess = sketch.map(|target| {
        format!("{}. The stage and the variables are a guess.", doubt(&analysis, target))
    });
    Ok(Visit { doubt: guess.or(visit.doubt), ..visit })
}

fn doubt(analysis: &Analysis, target: &str) -> String {
    let solution = match analysis.result() {
        None => return "The way here is still being worked out".into(),
        Some(Err(error)) => return format!("The game could not be analysed: {error}"),
        Some(Ok(analysed)) => analysed.project.solve(target).ok(),
    };
    match solution.map(|solution| (solution.verdict, solution.because)) {
        Some((Verdict::Unreachable, Some(because))) => {
            format!("No player sees {target}: {because}")
        }
        Some((_, Some(because))) => format!("No way to {target} is known: {because}"),
        _ => format!("Play leapt to {target} without a route"),
    }
}
