//! Checks a game in the background. It shares the game but not the translation, so that saving never
//! waits for it.

use crate::STACK_BYTES;
use mitama_project::{Error, Project, Report};
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub(crate) struct Analysed {
    pub project: Project,
    pub report: Report,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Analysis(Arc<OnceLock<Result<Analysed, String>>>);

impl Analysis {
    pub fn start(project: &Project) -> Self {
        let analysis = Self::default();
        let slot = analysis.0.clone();
        let project = project.untranslated();
        let analyse =
            || -> Result<Analysed, Error> { Ok(Analysed { report: project.check()?, project }) };
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        if let Err(error) =
            thread.spawn(move || slot.set(analyse().map_err(|e| e.to_string())).is_ok())
        {
            _ = analysis.0.set(Err(error.to_string()));
        }
        analysis
    }

    /// `None` until it has finished.
    pub fn result(&self) -> Option<Result<&Analysed, &str>> {
        Some(self.0.get()?.as_ref().map_err(String::as_str))
    }

    pub fn wait(&self) -> Result<&Analysed, &str> {
        self.0.wait().as_ref().map_err(String::as_str)
    }
}
