use crate::id::{self, Subject};
use crate::record::{Row, Written, unix_lines};
use crate::speakers::Speakers;
use crate::{Catalog, ExportError, ExportedFile, Format};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};

/// What translators have made of a [`Catalog`].
#[derive(Clone, Debug)]
pub struct Translation<'c> {
    pub(crate) catalog: Cow<'c, Catalog>,
    /// By entry.
    pub(crate) texts: Vec<Option<Written>>,
    pub(crate) names: Vec<Option<Written>>,
    pub(crate) speakers: Speakers,
    /// Each speaker, with every other translation that has been reported.
    pub(crate) other_names: HashSet<(String, String)>,
    pub(crate) stale: Vec<Stale>,
    /// How many entries of the files were found in the game.
    pub(crate) matched: usize,
}

/// An entry of a file whose source has changed or gone.
#[derive(Clone, Debug)]
pub(crate) struct Stale {
    pub script: String,
    pub text: Option<String>,
    pub name: Option<String>,
}

/// How far one script has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// Entries with new text.
    pub translated: usize,
    /// Entries without.
    pub untranslated: usize,
    /// Entries in the files whose source has changed or gone.
    pub stale: usize,
}

/// The game has no entry or speaker with this id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game has no entry with the id `{0}`")]
pub struct UnknownId(String);

impl Translation<'static> {
    /// Starts with nothing translated, and keeps the catalog, so that it borrows nothing.
    pub fn owning(catalog: Catalog) -> Self {
        Self::of(Cow::Owned(catalog))
    }
}

impl<'c> Translation<'c> {
    /// Starts with nothing translated.
    pub fn new(catalog: &'c Catalog) -> Self {
        Self::of(Cow::Borrowed(catalog))
    }

    fn of(catalog: Cow<'c, Catalog>) -> Self {
        Self {
            texts: vec![None; catalog.entries.len()],
            names: vec![None; catalog.entries.len()],
            catalog,
            speakers: Speakers::default(),
            other_names: HashSet::new(),
            stale: Vec::new(),
            matched: 0,
        }
    }

    /// The text that is being translated.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The translation of the entry with this id, as it was typed.
    pub fn get(&self, id: &str) -> Option<&str> {
        self.text(self.catalog.index_of(id)?).map(|written| written.text.as_str())
    }

    /// The translated name of the speaker of the entry with this id.
    pub fn speaker_of(&self, id: &str) -> Option<String> {
        self.name(self.catalog.index_of(id)?).map(|written| written.text)
    }

    /// Translates the entry with this id or, with `None`, takes its translation away. The id
    /// `v1-speaker:楓` stands for that speaker's name.
    ///
    /// # Errors
    /// If the game has no such entry. What is wrong with the text shows when it is patched.
    pub fn set(&mut self, id: &str, text: Option<&str>) -> Result<(), UnknownId> {
        let written = text.map(|text| Written { text: unix_lines(text.into()), place: id.into() });
        let entries = &self.catalog.entries;
        if let Some(index) = self.catalog.index_of(id) {
            self.texts[index] = written.filter(|written| written.text != entries[index].text);
            return Ok(());
        }
        let speaks =
            |speaker| entries.iter().any(|entry| entry.speaker.as_deref() == Some(speaker));
        let speaker = match id::subject(id) {
            Some(Subject::Speaker(speaker)) if speaks(speaker) => speaker,
            _ => return Err(UnknownId(id.into())),
        };
        // Lines that have the usual name follow it. Those with a name of their own keep that.
        let usual = self.speakers.0.remove(speaker);
        for (entry, name) in entries.iter().zip(&mut self.names) {
            let is_usual =
                |name: &mut Written| usual.as_ref().is_some_and(|usual| usual.text == name.text);
            name.take_if(|name| entry.speaker.as_deref() == Some(speaker) && is_usual(name));
        }
        self.speakers.0.extend(written.map(|written| (speaker.into(), written)));
        Ok(())
    }

    /// Each script's progress, by name.
    pub fn progress(&self) -> BTreeMap<&str, Progress> {
        let mut all = BTreeMap::<&str, Progress>::new();
        for stale in &self.stale {
            all.entry(&stale.script).or_default().stale += 1;
        }
        for (script, range) in &self.catalog.scripts {
            let progress = all.entry(script).or_default();
            progress.translated = self.texts[range.clone()].iter().flatten().count();
            progress.untranslated = range.len() - progress.translated;
        }
        all
    }

    /// Writes every entry out, with whatever is translated so far filled in.
    ///
    /// # Errors
    /// If some text does not fit the format.
    pub fn export(&self, format: Format) -> Result<Vec<ExportedFile>, ExportError> {
        let row = |index: usize| Row {
            entry: &self.catalog.entries[index],
            text: self.text(index).map(|written| written.text.as_str()),
            name: self.name(index).map(|written| written.text),
        };
        let rows: Vec<Row<'_>> = (0..self.texts.len()).map(row).collect();
        format.write(&self.catalog, &rows, &self.speakers)
    }

    pub(crate) fn text(&self, entry: usize) -> Option<&Written> {
        self.texts[entry].as_ref()
    }

    /// The name to show with an entry, if it is translated.
    pub(crate) fn name(&self, entry: usize) -> Option<Written> {
        let usual = || self.speakers.name(self.catalog.entries[entry].speaker.as_deref()?);
        self.names[entry].clone().or_else(usual)
    }
}
