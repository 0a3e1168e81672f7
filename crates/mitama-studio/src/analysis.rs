//! Checks a game in the background. It shares the game but not the translation, so that saving never
//! waits for it.

use crate::STACK_BYTES;
use mitama_project::{Error, Lost, ModReport, Project, Report};
use std::sync::{Arc, OnceLock};

#[derive(Debug)]
pub(crate) struct Analysed {
    pub project: Project,
    /// Of a mod, it has only what is new.
    pub report: Report,
    pub lost: Vec<Lost>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Analysis(Arc<OnceLock<Result<Analysed, String>>>);

impl Analysis {
    pub fn start(project: &Project) -> Self {
        let analysis = Self::default();
        let slot = analysis.0.clone();
        let project = project.without_text();
        let analyse = || -> Result<Analysed, Error> {
            if !project.is_mod() {
                return Ok(Analysed { report: project.check()?, lost: Vec::new(), project });
            }
            let ModReport { report, lost, .. } = project.check_mod()?;
            Ok(Analysed { project, report, lost })
        };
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
