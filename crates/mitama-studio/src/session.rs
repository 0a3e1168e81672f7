//! The open game and translation, kept in step with the disk.

use crate::analysis::Analysis;
use crate::book::Book;
use crate::drafting::Drafting;
use crate::places::Places;
use mitama_project::{Code, Error, Options, Project, Settings, Source};
use mitama_reader::Host;
use std::sync::{OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

#[derive(Debug)]
pub(crate) struct Session {
    pub places: Places,
    pub drafting: Drafting,
    desk: RwLock<Desk>,
}

#[derive(Debug)]
pub(crate) struct Desk {
    pub project: Project,
    pub folder: Folder,
    /// Why what is on disk now could not be taken in.
    pub trouble: Option<String>,
    /// How often files have been read, after which any picture or sound may differ.
    pub loads: u64,
    /// It is made while the browser starts.
    book: OnceLock<Book>,
    /// It starts when a page first asks for a scene, so as not to hold up the book.
    analysis: OnceLock<Analysis>,
}

/// What there is in the translation's folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Folder {
    Absent,
    Empty,
    Translation,
}

impl Session {
    pub fn open(places: Places, options: Options) -> Result<Self, Error> {
        let mut project = Project::open(&places.game, options)?;
        let folder = read_translation(&mut project, &places)?;
        let desk = Desk {
            project,
            analysis: OnceLock::new(),
            folder,
            trouble: None,
            loads: 0,
            book: OnceLock::new(),
        };
        Ok(Self { places, drafting: Drafting::default(), desk: desk.into() })
    }

    /// Works out what a page asks for first.
    pub fn warm_up(&self) {
        let desk = self.read();
        desk.book();
        desk.project.text_box();
        desk.project.entries().next().map(|first| desk.project.suggestions(&first.id));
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

    /// Runs a job that may change any of the team's files, under somebody's name.
    pub fn change<T>(&self, who: Option<String>, job: impl FnOnce(&mut Project) -> T) -> T {
        self.refresh();
        let mut desk = self.write();
        desk.project.sign_as(who);
        let outcome = job(&mut desk.project);
        desk.take_in_everything();
        outcome
    }

    fn is_behind(&self, desk: &Desk) -> bool {
        desk.trouble.is_some()
            || desk.project.game_has_changed()
            || desk.project.translation_has_changed()
            || desk.folder == Folder::Absent && self.places.translation.exists()
    }

    fn reload(&self, desk: &mut Desk) -> Result<(), Error> {
        if desk.project.refresh()? {
            desk.analysis.take();
        }
        desk.folder = match desk.folder {
            Folder::Absent => {
                let folder = read_translation(&mut desk.project, &self.places)?;
                if desk.project.is_mod() {
                    desk.analysis.take();
                }
                folder
            }
            Folder::Empty | Folder::Translation => what_was_read(&desk.project, &self.places)?,
        };
        desk.take_in_everything();
        Ok(())
    }
}

impl Host for Session {
    fn with<T>(&self, job: impl FnOnce(&Project) -> T) -> T {
        job(&self.read().project)
    }
}

impl Desk {
    pub fn book(&self) -> &Book {
        self.book.get_or_init(|| Book::of(&self.project))
    }

    pub fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::start(&self.project))
    }

    pub fn is_analysed(&self) -> bool {
        self.analysis.get().is_some_and(|analysis| analysis.result().is_some())
    }

    pub fn take_in_everything(&mut self) {
        self.loads += 1;
        if let Some(book) = self.book.get_mut() {
            book.renew(&self.project, |_| true);
        }
    }

    pub fn take_in_save(&mut self, script: &str) {
        if let Some(book) = self.book.get_mut() {
            book.take_in_save(&self.project, script);
        }
    }
}

fn read_translation(project: &mut Project, places: &Places) -> Result<Folder, Error> {
    if !places.translation.exists() {
        return Ok(Folder::Absent);
    }
    project.read_translation(&Source::folder(&places.translation), Settings::default())?;
    // A folder that cannot be written to can still be read, and the first save says why.
    _ = project.note_reviews();
    what_was_read(project, places)
}

fn what_was_read(project: &Project, places: &Places) -> Result<Folder, Error> {
    match project.reading_errors().find(|problem| problem.code == Code::NoTranslation) {
        None => Ok(Folder::Translation),
        Some(_) if places.translation.is_dir() => Ok(Folder::Empty),
        Some(problem) => Err(Error::Translation(vec![problem.clone()])),
    }
}
