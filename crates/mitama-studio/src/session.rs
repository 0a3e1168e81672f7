//! The open game and translation, kept in step with the disk.

use crate::analysis::Analysis;
use crate::places::Places;
use mitama_project::{Error, Options, Project, Settings, Source};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

#[derive(Debug)]
pub(crate) struct Session {
    pub places: Places,
    options: Options,
    desk: RwLock<Desk>,
}

#[derive(Debug)]
pub(crate) struct Desk {
    pub project: Project,
    pub analysis: Analysis,
    pub folder: Folder,
    /// Why what is on disk now could not be taken in.
    pub trouble: Option<String>,
    /// How often files have been read, and how often a line has been saved. Pages watch these.
    pub loads: u64,
    pub saves: u64,
}

/// What there is in the translation's folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Folder {
    /// The user has not asked for it, so it is not looked at.
    Unasked,
    Absent,
    Empty,
    Translation,
}

impl Session {
    pub fn open(places: Places, options: Options, wants_translation: bool) -> Result<Self, Error> {
        let mut desk = Desk {
            project: Project::open(&places.game, options.clone())?,
            analysis: Analysis::start(places.game.clone(), options.clone()),
            folder: Folder::Unasked,
            trouble: None,
            loads: 0,
            saves: 0,
        };
        if wants_translation {
            desk.folder = read_translation(&mut desk.project, &places)?;
        }
        Ok(Self { places, options, desk: desk.into() })
    }

    /// Works out what a page asks for first, while the browser is still starting.
    pub fn warm_up(&self) {
        let project = &self.read().project;
        project.text_box();
        project.progress();
    }

    pub fn read(&self) -> RwLockReadGuard<'_, Desk> {
        self.desk.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, Desk> {
        self.desk.write().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in whatever has changed on disk. What cannot be read leaves the old state in place.
    pub fn refresh(&self) {
        if !self.is_behind(&self.read()) {
            return;
        }
        let mut desk = self.write();
        if self.is_behind(&desk) {
            desk.trouble = self.reload(&mut desk).err().map(|error| error.to_string());
        }
    }

    fn is_behind(&self, desk: &Desk) -> bool {
        desk.trouble.is_some()
            || desk.project.game_has_changed()
            || desk.project.translation_has_changed()
            || desk.folder == Folder::Absent && self.places.translation.exists()
    }

    fn reload(&self, desk: &mut Desk) -> Result<(), Error> {
        let open = || Project::open(&self.places.game, self.options.clone());
        let mut reopened = desk.project.game_has_changed().then(open).transpose()?;
        if desk.folder != Folder::Unasked {
            let project = reopened.as_mut().unwrap_or(&mut desk.project);
            desk.folder = read_translation(project, &self.places)?;
        }
        if let Some(project) = reopened {
            desk.project = project;
            desk.analysis = Analysis::start(self.places.game.clone(), self.options.clone());
        }
        desk.loads += 1;
        Ok(())
    }
}

fn read_translation(project: &mut Project, places: &Places) -> Result<Folder, Error> {
    // A folder that was read and is gone now is an error, and no invitation to start anew.
    if !places.translation.exists() && !project.translation_has_changed() {
        return Ok(Folder::Absent);
    }
    project.read_translation(&Source::folder(&places.translation), Settings::default())?;
    match project.reading_errors().find(|problem| problem.code == "no-translation") {
        None => Ok(Folder::Translation),
        Some(_) if places.translation.is_dir() => Ok(Folder::Empty),
        Some(problem) => Err(Error::Translation(vec![problem.clone()])),
    }
}
