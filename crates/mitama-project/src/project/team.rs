//! What keeps a team's work consistent: the glossary, repeats, replacing, review and spelling.
//!
//! The jobs that change many lines only give their saves, so that those can be shown first.

use super::Project;
use crate::{
    Bookmark, Column, EndingProgress, Error, Problem, Proof, Replace, Save, Saved, Share,
    Suggestion, Term, Unique, UnknownWord, Work,
};

impl Project {
    /// The terms of the team's `glossary.csv`, and of any sheet `Glossary`.
    pub fn glossary(&self) -> impl Iterator<Item = &Term> {
        self.workspace().glossary().terms()
    }

    /// What is wrong with those files.
    pub fn glossary_problems(&self) -> &[Problem] {
        self.workspace().glossary().problems()
    }

    /// The terms and the speakers' names in the source of the entry with this id. Each comes with what
    /// `text` would do wrong with it, if anything.
    pub fn terms_of(&self, id: &str, text: &str) -> Vec<(&Term, Option<String>)> {
        self.workspace().terms_of(id, text)
    }

    /// Puts `new` in place of `old` in the glossary. One `None` adds a term, or removes one.
    ///
    /// # Errors
    /// If `old` is no longer there, `new` is there already, or the file cannot be written.
    pub fn save_term(&mut self, old: Option<&Term>, new: Option<&Term>) -> Result<(), Error> {
        self.workspace_mut().save_term(old, new)
    }

    /// Dismisses the glossary's finding about the term with this source, for one line. Its notes say so.
    ///
    /// # Errors
    /// As for [`save_line`](Self::save_line).
    pub fn waive_term(&mut self, id: &str, source: &str) -> Result<(), Error> {
        self.workspace_mut().waive_term(id, source)
    }

    /// The translations of the lines that are most like the one with this id, the best first.
    pub fn suggestions(&self, id: &str) -> Vec<Suggestion> {
        self.translation().suggestions(id)
    }

    /// The saves that give a line's text to its copies which still have an earlier text of it.
    pub fn corrections(&self, id: &str) -> Vec<Save> {
        self.workspace().corrections(id)
    }

    /// The saves that fill the lines without text from translated lines with the same source, in these
    /// scripts or else in all. A text is fuzzy unless the speaker and the lines around it match too.
    ///
    /// # Errors
    /// If a name names no script.
    pub fn repeats(&self, scripts: &[String]) -> Result<Vec<Save>, Error> {
        self.workspace().repeats(scripts)
    }

    /// The saves that settle a line's conflict about its speaker's name everywhere: first those that
    /// keep the name, and then those that take the `rival`. `None` if the line has a name of its own.
    pub fn name_settlements(&self, id: &str, rival: &Option<String>) -> Option<[Vec<Save>; 2]> {
        self.translation().name_settlements(id, rival)
    }

    /// What is left to translate once repeats are set aside.
    pub fn unique(&self) -> Unique {
        self.translation().unique()
    }

    /// The saves that replace some words in the names, and in the text that counts on each line.
    pub fn replacements(&self, replace: &Replace) -> Vec<Save> {
        self.translation().replacements(replace)
    }

    /// Saves many entries in one write. One whose texts are no longer those of its `base` is passed over.
    ///
    /// # Errors
    /// If a file is damaged or open in a spreadsheet, or the system refuses. No file changes then.
    pub fn save_lines(&mut self, saves: &[Save]) -> Result<Saved, Error> {
        self.workspace_mut().save_all(saves)
    }

    /// Approves the work that a reviewer has `seen` on an entry. `stage` is their column: TLC or Edit.
    ///
    /// # Errors
    /// [`Error::Conflict`] if the entry has other texts now. Also as for [`save_line`](Self::save_line).
    pub fn approve(&mut self, id: &str, seen: &Work, stage: Column) -> Result<(), Error> {
        self.workspace_mut().approve(id, seen, stage)
    }

    /// Has an entry await the reviewer of a filled column again, whose text stays.
    ///
    /// # Errors
    /// If the history cannot be written.
    pub fn unapprove(&mut self, id: &str, stage: Column) -> Result<(), Error> {
        self.workspace_mut().note_approved(id, stage, false)
    }

    /// Writes into the history which texts the reviews from other programs are of, so that a line comes
    /// back for review if those change. Saving and [refreshing](Self::refresh) do that too.
    ///
    /// # Errors
    /// If the history cannot be written. The next save then tries again.
    pub fn note_reviews(&mut self) -> Result<(), Error> {
        self.workspace_mut().note_reviews();
        self.workspace_mut().record_held()
    }

    /// Whose work the finished lines are, as far as the history tells.
    pub fn progress_by_person(&self) -> Vec<Share> {
        self.workspace().shares()
    }

    /// How far the lines on one way to each ending have come.
    ///
    /// # Errors
    /// If a start names no script.
    pub fn progress_by_ending(&self) -> Result<Vec<EndingProgress>, Error> {
        self.workspace().progress_by_ending()
    }

    /// Every line that a player can reach and that awaits the reviewer of this column, once and in
    /// the order of play. A few lines lead in to each that follows a gap.
    ///
    /// # Errors
    /// If a start names no script.
    pub fn proofreading(&self, stage: Column) -> Result<Vec<Proof>, Error> {
        self.workspace().proofreading(stage)
    }

    /// The beat at which a line of a proofreading is shown, unless the game has changed since.
    pub fn bookmark_of(&self, proof: &Proof) -> Option<Bookmark> {
        self.edition().bookmark_of(proof)
    }

    /// Each word that the settings' dictionary, the glossary and `words.txt` lack, the commonest
    /// first. There are none without a dictionary.
    ///
    /// # Errors
    /// If the dictionary or the list of words cannot be read.
    pub fn unknown_words(&self) -> Result<Vec<UnknownWord>, Error> {
        self.workspace().unknown_words()
    }

    /// Marks the picture with this path in the [list](Self::asset_list) as having text to translate, in the
    /// team's `pictures.txt`, or takes that mark off.
    ///
    /// # Errors
    /// If the game has no such picture, or the file cannot be written.
    pub fn mark_picture(&mut self, path: &str, is_marked: bool) -> Result<(), Error> {
        self.workspace_mut().mark_picture(path, is_marked)
    }

    /// Puts a PNG of the game's own picture among the team's assets, unless they have that picture
    /// already, and gives its path. It is patched in only once it is edited.
    ///
    /// # Errors
    /// If the game has no such picture in an archive, or the file cannot be written.
    pub fn copy_picture(&mut self, path: &str) -> Result<std::path::PathBuf, Error> {
        self.workspace_mut().copy_picture(path)
    }

    /// Adds a word to the team's `words.txt`.
    ///
    /// # Errors
    /// If it is not one word, or the file cannot be written.
    pub fn add_word(&mut self, word: &str) -> Result<(), Error> {
        self.workspace_mut().add_word(word)
    }

    /// Takes a word out of it again.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn remove_word(&mut self, word: &str) -> Result<(), Error> {
        self.workspace_mut().remove_word(word)
    }
}
