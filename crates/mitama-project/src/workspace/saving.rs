//! Changes a team's files, while others may be changing them too.

use super::folder::{file_name, label};
use super::reading::{Derived, Reading, Workspace};
use crate::error::Error;
use crate::game::Game;
use mitama_files::{Lock, Replacement, replace_all};
use mitama_l10n::{
    Column, Format, Id, Manner, Missing, Revision, Save, Signature, Translation, Work,
};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

/// A file that has lost entries is taken for half written until it has been left alone this long.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// How often to start over when files keep changing under us.
const TRIES: usize = 4;

const BUSY: &str = "another program keeps writing to the translation's files";

/// What came of [saving many entries](crate::Project::save_lines).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Saved {
    /// For each entry that was saved, the save that takes that back.
    pub undo: Vec<Save>,
    /// The entries that somebody had changed meanwhile, or that are gone. They are as they were.
    pub passed_over: Vec<Id>,
}

impl Workspace {
    pub fn set(&mut self, id: &str, text: Option<&str>) -> Result<(), Error> {
        self.reading.translation.set(id, text)?;
        self.derived = Derived::default();
        Ok(())
    }

    /// Takes in what has changed on disk, and says whether the assets have.
    pub fn refresh(&mut self) -> Result<bool, Error> {
        if !self.has_changed() {
            return Ok(false);
        }
        // A folder that cannot be locked cannot be saved into either.
        let (_lock, assets) = (self.lock().ok(), self.reading.asset_times.clone());
        self.read_again()?;
        Ok(assets != self.reading.asset_times)
    }

    /// Reads the same folder for a game that has changed.
    pub fn move_to(&mut self, game: Arc<Game>) -> Result<(), Error> {
        match &self.origin {
            Some((source, given)) => {
                self.reading =
                    Reading::of(&game, source, given.clone(), self.translation())?.with_map()?;
            }
            None => {
                self.reading.translation =
                    self.history().translation(game.catalog(), Vec::new(), self.translation())
            }
        }
        (self.game, self.derived) = (game, Derived::default());
        self.assets.take();
        Ok(())
    }

    pub fn save(&mut self, saves: &[Save]) -> Result<(), Error> {
        self.save_with(Manner::Typed, |_| saves.into())
    }

    /// Makes the saves that still fit, and passes over the others.
    pub fn save_all(&mut self, saves: &[Save]) -> Result<Saved, Error> {
        let mut saved = Saved::default();
        self.save_with(Manner::InBulk, |translation| {
            saved = Saved::default();
            let mut fitting = Vec::new();
            for Save { id, base, mine } in saves {
                let is_as_seen =
                    |work: &Work| Column::STAGES.iter().all(|&stage| work[stage] == base[stage]);
                let before = translation.work(id).filter(|work| is_as_seen(work));
                match before.and_then(|before| Some((before.changed(base, mine)?, before))) {
                    Some((after, before)) => {
                        let (id, before) = (id.clone(), before.into_owned());
                        saved.undo.push(Save {
                            id: id.clone(),
                            base: after.clone(),
                            mine: before.clone(),
                        });
                        fitting.push(Save { id, base: before, mine: after });
                    }
                    None => saved.passed_over.push(id.clone()),
                }
            }
            fitting
        })?;
        Ok(saved)
    }

    /// An empty column gets a lone `.`, and the history notes that a filled one is to stay.
    pub fn approve(&mut self, id: &str, seen: &Work, stage: Column) -> Result<(), Error> {
        if !matches!(stage, Column::Tlc | Column::Edit) {
            return Err(not_saved("only TLC and Edit can approve a text"));
        }
        let mut mine = seen.clone();
        mine[stage].get_or_insert_with(|| ".".into());
        mine.fuzzy &= !seen.rivals().is_empty();
        self.save(&[Save { id: id.into(), base: seen.clone(), mine: mine.clone() }])?;
        let work = self.translation().work(id).unwrap_or_default();
        if Column::STAGES.iter().any(|&stage| work[stage] != mine[stage]) {
            return Err(Error::Conflict { theirs: work.into_owned().into() });
        }
        if seen[stage].is_some() { self.note_approved(id, stage, true) } else { Ok(()) }
    }

    pub fn note_approved(&mut self, id: &str, stage: Column, stands: bool) -> Result<(), Error> {
        let _lock = self.lock()?;
        let lines =
            self.history().note_approved(self.translation(), id, stage, stands, self.signature());
        self.derived = Derived::default();
        self.record(&lines)
    }

    /// Replaces one small file of the folder. `change` gives its path, what it held and what it is to hold.
    pub(super) fn rewrite(
        &mut self,
        change: impl Fn(&Self, &Path) -> Result<(PathBuf, Option<Vec<u8>>, Vec<u8>), String>,
    ) -> Result<(), Error> {
        let (home, _lock) = self.lock()?;
        if self.has_changed() {
            self.read_again()?;
        }
        let (path, old, new) = change(self, &home).map_err(not_saved)?;
        let file = Replacement { path: &path, old: old.as_deref(), new: &new };
        check_writable(&file, path.exists())?;
        replace_all(&[file])?;
        self.read_again()
    }

    /// `saves_for` is asked again whenever the files turn out to have changed.
    fn save_with(
        &mut self,
        manner: Manner,
        mut saves_for: impl FnMut(&Translation) -> Vec<Save>,
    ) -> Result<(), Error> {
        let (home, _lock) = self.lock()?;
        if self.has_changed() {
            self.read_again()?;
        }
        self.note_reviews();
        let label_for = |stem: &str, format: Format| label(&home.join(file_name(stem, format)));
        for _ in 0..TRIES {
            let saves = saves_for(self.translation());
            let revision = self.translation().revise(&saves, label_for)?;
            match self.commit(&saves, revision, manner) {
                Err(Error::File(mitama_files::Error::Changed { .. })) => self.read_again()?,
                outcome => return outcome,
            }
        }
        Err(not_saved(BUSY))
    }

    pub fn restore(&mut self, missing: &[Missing]) -> Result<Saved, Error> {
        self.save_all(&Missing::restoring(missing, self.translation()))
    }

    pub fn dismiss(&mut self, missing: &[Missing]) -> Result<(), Error> {
        let _lock = self.lock()?;
        let lines = self.history().note_accepted(self.translation(), missing, self.signature());
        self.derived = Derived::default();
        self.record(&lines)
    }

    /// Keeps the toolkit's other programs out of the folder.
    pub(super) fn lock(&self) -> Result<(PathBuf, Lock), Error> {
        let home = self.home().ok_or_else(|| not_saved("the translation's folder is not there"))?;
        Ok((home.into(), mitama_files::lock(&home.join("translation"))?))
    }

    pub(super) fn read_again(&mut self) -> Result<(), Error> {
        let Some(later) = self.settled_reading()? else { return Ok(()) };
        let earlier = std::mem::replace(&mut self.reading, later);
        self.readings += 1;
        self.reading.history.read("", self.journal.pending.as_bytes());
        if earlier.asset_times != self.reading.asset_times {
            self.assets.take();
        }
        self.derived = Derived::default();
        let vanished = self.history().note_vanished(
            &earlier.translation,
            self.translation(),
            self.signature(),
        );
        self.record_or_hold(&vanished);
        self.note_reviews();
        Ok(())
    }

    /// Once is enough for a reading, since our own saves note their reviews.
    pub fn note_reviews(&mut self) {
        if !std::mem::replace(&mut self.reading.are_reviews_noted, true) {
            self.record_or_hold(&self.history().note_reviews(self.translation(), self.signature()));
        }
    }

    /// Writes the lines that had to be held.
    pub fn record_held(&mut self) -> Result<(), Error> {
        self.record("")
    }

    fn settled_reading(&self) -> Result<Option<Reading>, Error> {
        let Some((source, given)) = &self.origin else { return Ok(None) };
        for _ in 0..TRIES {
            let later =
                Reading::of(&self.game, source, given.clone(), self.translation())?.with_map()?;
            if !later.translation.has_shrunk_from(self.translation()) {
                return Ok(Some(later));
            }
            std::thread::sleep(
                SETTLING_TIME.saturating_sub(later.times.quiet_since(&self.reading.times)),
            );
            if !self.differs_from(&later) {
                return Ok(Some(later));
            }
        }
        Err(not_saved(BUSY))
    }

    /// The history has a text before the files lose it.
    fn commit(&mut self, saves: &[Save], revision: Revision, manner: Manner) -> Result<(), Error> {
        let known = self
            .reading
            .contents
            .files
            .iter()
            .map(|(file, _)| (label(file.path()), file.path().into()));
        let known: HashMap<String, PathBuf> = known.collect();
        let path_of = |label: &str| known.get(label).cloned().unwrap_or_else(|| label.into());
        let paths = Vec::from_iter(revision.files().map(|file| path_of(file.label)));
        let files = revision.files().zip(&paths).map(|(file, path)| Replacement {
            path,
            old: file.old,
            new: file.new,
        });
        let files = Vec::from_iter(files);
        files
            .iter()
            .try_for_each(|file| check_writable(file, known.contains_key(&label(file.path))))?;

        self.record(&self.history().note_replaced(
            self.translation(),
            &revision,
            self.signature(),
        ))?;
        let written = replace_all(&files)?;
        for (path, about) in paths.iter().zip(&written) {
            self.reading.times.set(path.clone(), Some(about));
        }
        let saved =
            self.history().note_saved(self.translation(), &revision, manner, self.signature());
        self.record_or_hold(&saved);
        self.reading.translation.accept(revision);

        // Making the style anew would mean counting every character of the game again.
        let works = saves.iter().filter_map(|save| self.translation().work(&save.id));
        let text = String::from_iter(
            works.flat_map(|work| Column::ALL.map(|column| work[column].clone())).flatten(),
        );
        let styled = std::mem::take(&mut self.derived).styled.into_inner();
        if let Some(styled) = styled {
            self.derived.styled = styled.grown_for(&text, &self.game).unwrap_or(styled).into();
        }
        Ok(())
    }

    fn signature(&self) -> Signature<'_> {
        Signature::new(self.author.as_ref().unwrap_or(&self.game.options.author), SystemTime::now())
    }

    fn record(&mut self, lines: &str) -> Result<(), Error> {
        let Some(home) = self.home().map(PathBuf::from) else { return Ok(()) };
        if let Some((path, about)) = self.journal.append(&home, lines)? {
            self.reading.times.set(path, Some(&about));
        }
        self.reading.history.read("", lines.as_bytes());
        Ok(())
    }

    /// For what has happened already. It is written with the next lines if it cannot be now.
    fn record_or_hold(&mut self, lines: &str) {
        if self.record(lines).is_err() {
            self.journal.pending += lines;
            self.reading.history.read("", lines.as_bytes());
        }
    }
}

fn not_saved(message: impl Into<String>) -> Error {
    Error::NotSaved { message: message.into() }
}

/// A spreadsheet that has a file open would later save its own copy over ours.
pub(super) fn check_writable(
    &Replacement { path, old, .. }: &Replacement<'_>,
    is_known: bool,
) -> Result<(), Error> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut marks = [format!("~${name}"), format!(".~lock.{name}#")].into_iter();
    let fault = match (marks.find(|mark| path.with_file_name(mark).exists()), path.metadata()) {
        (Some(mark), _) => {
            format!(
                "is open in Excel or LibreOffice: close it there or, if it is closed, delete `{mark}`"
            )
        }
        _ if old.is_none() && is_known => "cannot be read, or holds other entries".into(),
        (_, Ok(about)) if about.permissions().readonly() => "is read-only".into(),
        _ => return Ok(()),
    };
    Err(not_saved(format!("{} {fault}", path.display())))
}
