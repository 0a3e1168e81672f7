//! Saves one entry into the team's files, while others may be changing them too.

use super::export::file_name;
use super::lines::source_of;
use super::read::Shelved;
use crate::{Error, Project};
use mitama_files::{Keep, Output};
use mitama_l10n::{Draft, ReviseError, RevisedFile, Revision};
use std::path::{Path, PathBuf};

impl Project {
    /// Saves what somebody has made of an entry or a name into the files that the translation was
    /// [read](Self::read_translation) from, and gives the entry as it is then. Nothing else in
    /// those files changes.
    ///
    /// `base` is the draft that they started from. Their changes to its text, its mark and its notes
    /// are each joined with what others have saved since.
    ///
    /// # Errors
    /// [`Error::Conflict`] if somebody else changed the same part. Also if a file is open in a
    /// spreadsheet, or the system refuses. The files are then as they were.
    pub fn save_line(&mut self, id: &str, base: &Draft, mine: &Draft) -> Result<Draft, Error> {
        let home = self.shelved.as_ref().and_then(|shelved| shelved.source.home());
        let folder = home.filter(|home| home.is_dir()).map(PathBuf::from);
        let folder = folder.ok_or_else(|| not_saved("the translation's folder is not there"))?;
        let _lock = mitama_files::lock(&folder.join("translation"))?;
        if self.translation_has_changed() {
            self.read_again()?;
        }
        // A file can change without a change in its size or time.
        let revision = match self.revision(id, base, mine)? {
            Err(ReviseError::Changed(_)) => {
                self.read_again()?;
                self.revision(id, base, mine)?
            }
            outcome => outcome,
        };
        let revision = revision.map_err(|error| match error {
            ReviseError::Id(unknown) => unknown.into(),
            other => not_saved(other),
        })?;

        let locate = |file: &RevisedFile| match &file.label {
            Some(label) => label.into(),
            None => folder.join(file_name(&file.stem, file.format)),
        };
        let files =
            Vec::from_iter(revision.files.iter().map(|file| (locate(file), &file.bytes[..])));
        for ((path, _), file) in files.iter().zip(&revision.files) {
            check_writable(path, file.label.is_none())?;
        }
        Output::without_backups().write_all(&files, Keep::Every)?;
        for (path, _) in &files {
            self.shelved.iter_mut().for_each(|shelved| shelved.stamps.renew(path));
        }
        self.take_in(id, revision)?;
        Ok(self.translation().draft(id).unwrap_or_default())
    }

    fn revision(
        &self,
        id: &str,
        base: &Draft,
        mine: &Draft,
    ) -> Result<Result<Revision, ReviseError>, Error> {
        let theirs = self.translation().draft(id).unwrap_or_default();
        let merged = match self.entry_for(id) {
            Some(entry) => merge(base, mine, &theirs, source_of(id, entry)),
            None => Some(mine.clone()),
        };
        let contents = |label: &str| mitama_files::read(Path::new(label)).ok();
        Ok(self.translation().revise(id, &merged.ok_or(Error::Conflict { theirs })?, contents))
    }

    fn take_in(&mut self, id: &str, revision: Revision) -> Result<(), Error> {
        if !self.translation.get_mut().is_some_and(|translation| translation.accept(revision)) {
            return self.read_again();
        }
        self.problems.retain(|problem| problem.id.as_deref() != Some(id));
        // Making the style anew would mean counting every character of the game again.
        let text = self.translation().get(id).unwrap_or_default();
        if let Some(grown) = self.styled.get().and_then(|styled| styled.grown_for(text, self)) {
            self.styled = grown.into();
        }
        Ok(())
    }

    fn read_again(&mut self) -> Result<(), Error> {
        let Some(Shelved { source, given, .. }) = self.shelved.clone() else { return Ok(()) };
        self.read_translation(&source, given).map(drop)
    }
}

fn not_saved(message: impl ToString) -> Error {
    Error::NotSaved { message: message.to_string() }
}

/// A three-way merge of each part. `None` if both sides changed one differently.
fn merge(base: &Draft, mine: &Draft, theirs: &Draft, source: &str) -> Option<Draft> {
    let text =
        |draft: &Draft| draft.text.clone().filter(|text| !text.trim().is_empty() && text != source);
    let notes = |draft: &Draft| Vec::from_iter(draft.notes.lines().map(String::from));
    let mut merged = theirs.clone();
    if mine.text != base.text {
        [text(base), text(mine)].contains(&text(theirs)).then_some(())?;
        merged.text.clone_from(&mine.text);
    }
    if mine.notes != base.notes {
        [notes(base), notes(mine)].contains(&notes(theirs)).then_some(())?;
        merged.notes.clone_from(&mine.notes);
    }
    if mine.fuzzy != base.fuzzy {
        merged.fuzzy = mine.fuzzy;
    }
    Some(merged)
}

/// A spreadsheet that has a file open would later save its own copy over ours.
fn check_writable(path: &Path, is_new: bool) -> Result<(), Error> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut marks = [format!("~${name}"), format!(".~lock.{name}#")].into_iter();
    let fault = match (marks.find(|mark| path.with_file_name(mark).exists()), path.metadata()) {
        (Some(mark), _) => format!(
            "is open in Excel or LibreOffice: close it there or, if it is closed, delete `{mark}`"
        ),
        (_, Ok(_)) if is_new => "holds other entries, and is in the way of this script's".into(),
        (_, Ok(about)) if about.permissions().readonly() => "is read-only".into(),
        _ => return Ok(()),
    };
    Err(not_saved(format!("{} {fault}", path.display())))
}
