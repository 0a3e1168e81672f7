//! Has a model draft lines in the background.
//!
//! It works on a reading of its own, as another program would, so that typing never waits for it.

use crate::STACK_BYTES;
use mitama_project::{Drafted, Error, Project, Server, Settings, Source, ToDraft};
use serde::Serialize;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// How many of the lines that failed a page is told of.
const MOST_FAILURES: usize = 20;

/// The latest run, until a page closes it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drafting(Arc<Mutex<Option<Run>>>);

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "DraftRun"))]
pub(crate) struct Run {
    progress: Drafted,
    failed: usize,
    is_over: bool,
    is_stopped: bool,
    error: Option<String>,
}

impl Drafting {
    /// `project` has no translation yet.
    pub fn start(
        &self,
        mut project: Project,
        folder: PathBuf,
        wanted: ToDraft,
        server: Server,
    ) -> Result<(), String> {
        let mut latest = self.lock();
        if latest.as_ref().is_some_and(|run| !run.is_over) {
            return Err("a draft is under way already: wait for it, or stop it".into());
        }
        let drafting = self.clone();
        let job = move || {
            let watch = |progress: &Drafted| {
                drafting.change(|run| {
                    (run.progress, run.failed) = (progress.clone(), progress.failures.len());
                    run.progress.failures.truncate(MOST_FAILURES);
                    if run.is_stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                })
            };
            let draft = || -> Result<Drafted, Error> {
                project.read_translation(&Source::folder(folder), Settings::default())?;
                project.draft(&wanted, &server, watch)
            };
            let error = draft().err().map(|error| error.to_string());
            drafting.change(|run| (run.is_over, run.error) = (true, error));
        };
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(job)
            .map_err(|error| error.to_string())?;
        *latest = Some(Run::default());
        Ok(())
    }

    pub fn latest(&self) -> Option<Run> {
        self.lock().clone()
    }

    /// Stops a run that is under way, or forgets one that is over.
    pub fn close(&self) {
        let mut latest = self.lock();
        latest.take_if(|run| run.is_over);
        latest.iter_mut().for_each(|run| run.is_stopped = true);
    }

    fn change<T>(&self, change: impl FnOnce(&mut Run) -> T) -> T {
        change(self.lock().get_or_insert_default())
    }

    fn lock(&self) -> MutexGuard<'_, Option<Run>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
