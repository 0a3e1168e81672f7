//! Drafts by a language model. The page names the server, and never sees the key.

use super::Result;
use super::translate::Known;
use crate::session::Session;
use mitama_project::{Error, Estimate, Project, Server, Settings, Source, ToDraft};
use serde::Deserialize;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(super) enum DraftScope {
    Line(Known),
    Script(String),
    Game,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct DraftOrder {
    scope: DraftScope,
    server: String,
    model: String,
}

impl DraftScope {
    fn within(self, project: &Project) -> Result<ToDraft> {
        Ok(match self {
            Self::Line(line) => ToDraft::Line(line.id_in(project)?),
            Self::Script(script) => ToDraft::Scripts(vec![script]),
            Self::Game => ToDraft::Scripts(Vec::new()),
        })
    }
}

pub(super) fn estimate(session: &Session, scope: DraftScope) -> Result<Estimate> {
    // Finding the routes takes seconds, during which no save must wait.
    let (wanted, mut own) = {
        let project = &session.read().project;
        (scope.within(project)?, project.untranslated())
    };
    own.read_translation(&Source::folder(&session.places.translation), Settings::default())?;
    Ok(own.estimate_draft(&wanted)?)
}

pub(super) fn draft(
    session: &Session,
    DraftOrder { scope, server, model }: DraftOrder,
) -> Result<()> {
    session.refresh();
    let project = &session.read().project;
    if let Some(problem) = project.reading_errors().next() {
        return Err(Error::Translation(vec![problem.clone()]).into());
    }
    let (wanted, server) = (scope.within(project)?, Server::new(&server, &model)?);
    let folder = session.places.translation.clone();
    Ok(session.drafting.start(project.untranslated(), folder, wanted, server)?)
}

pub(super) fn close_draft(session: &Session, (): ()) -> Result<()> {
    session.drafting.close();
    Ok(())
}
