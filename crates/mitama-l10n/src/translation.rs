use crate::id::{self, Subject};
use crate::lint::is_kana;
use crate::problem::Place;
use crate::record::{Written, unix_lines};
use crate::revise::{Shelf, Spot};
use crate::speakers::Speakers;
use crate::work::{Draft, Work};
use crate::{Catalog, Problem};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};

/// What translators have made of a [`Catalog`].
#[derive(Clone, Debug)]
pub struct Translation<'c> {
    pub(crate) catalog: Cow<'c, Catalog>,
    /// By entry.
    pub(crate) slots: Vec<Slot>,
    pub(crate) speakers: Speakers,
    /// What `_speakers.po` has about each speaker, fuzzy names and notes included.
    pub(crate) speaker_work: BTreeMap<String, Work>,
    /// Each speaker, with every other translation that has been reported.
    pub(crate) other_names: HashSet<(String, String)>,
    pub(crate) stale: Vec<Stale>,
    /// The header of each PO file, by its stem.
    pub(crate) headers: HashMap<String, String>,
    /// Warnings about what the files hold that no export can.
    pub(crate) left_out: Vec<Problem>,
    pub(crate) shelf: Shelf,
}

/// What there is for one entry.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slot {
    pub work: Work,
    /// `None` until a file or a caller has had something to say about the entry.
    pub place: Option<Place>,
    /// The name on this very line.
    pub name: Option<Written>,
    /// Everywhere that the files have the entry.
    pub spots: Vec<Spot>,
}

/// An entry of a file whose source has changed or gone.
#[derive(Clone, Debug)]
pub(crate) struct Stale {
    pub script: String,
    pub id: Option<String>,
    pub line: u32,
    pub source: Option<String>,
    pub work: Work,
    pub name: Option<String>,
    pub place: Place,
    /// The nearest entry before it in the file that is still in the game.
    pub after: Option<usize>,
    /// It was set aside by an export, and is no news.
    pub is_aside: bool,
}

/// How far one script has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// Entries with new text.
    pub translated: usize,
    /// Entries without, and those whose text is fuzzy.
    pub untranslated: usize,
    /// Entries in the files whose source has changed or gone.
    pub stale: usize,
}

/// The game has no entry or speaker with this id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game has no entry with the id `{0}`")]
pub struct UnknownId(pub(crate) String);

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
            slots: vec![Slot::default(); catalog.entries.len()],
            catalog,
            speakers: Speakers::default(),
            speaker_work: BTreeMap::new(),
            other_names: HashSet::new(),
            stale: Vec::new(),
            headers: HashMap::new(),
            left_out: Vec::new(),
            shelf: Shelf::default(),
        }
    }

    /// The same catalog, with nothing translated.
    #[doc(hidden)]
    pub fn emptied(self) -> Self {
        Self::of(self.catalog)
    }

    /// The text that is being translated.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The translation of the entry with this id, as it was typed.
    pub fn get(&self, id: &str) -> Option<&str> {
        self.text(self.catalog.index_of(id)?).map(|(text, _)| text)
    }

    /// Whether the entry with this id needs no more work. It has a translation or, like `……`, it
    /// has no kana and somebody has repeated it.
    pub fn is_done(&self, id: &str) -> bool {
        self.catalog.index_of(id).is_some_and(|entry| self.is_entry_done(entry))
    }

    fn is_entry_done(&self, entry: usize) -> bool {
        let (work, source) = (&self.slots[entry].work, &self.catalog.entries[entry].text);
        let is_repeated =
            || work.text() == Some(source) && !work.is_fuzzy && !work.is_cleared(source);
        self.text(entry).is_some() || is_repeated() && !source.contains(is_kana)
    }

    /// The state of the entry or the speaker with this id, whether or not its text counts.
    pub fn draft(&self, id: &str) -> Option<Draft> {
        let Subject::Speaker(speaker) = id::subject(id)? else {
            let index = self.catalog.index_of(id)?;
            return Some(self.slots[index].work.draft(&self.catalog.entries[index].text));
        };
        Some(Draft { text: self.speakers.name(speaker).map(|name| name.text), ..Draft::default() })
    }

    /// The label of the file that holds the entry with this id.
    pub fn file_of(&self, id: &str) -> Option<&str> {
        self.slots[self.catalog.index_of(id)?].place.as_ref()?.file.as_deref()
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
        let written =
            text.map(|text| Written { text: unix_lines(text.into()), place: Place::of_id(id) });
        let entries = &self.catalog.entries;
        if let Some(index) = self.catalog.index_of(id) {
            let Slot { work, place, .. } = &mut self.slots[index];
            match written {
                Some(written) => work.set_text(Some(written.text)),
                None => work.columns = Default::default(),
            }
            work.is_fuzzy = false;
            *place = Some(Place::of_id(id));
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
        for (entry, Slot { name, .. }) in entries.iter().zip(&mut self.slots) {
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
        for stale in self.stale.iter().filter(|stale| !stale.is_aside) {
            all.entry(&stale.script).or_default().stale += 1;
        }
        for (script, range) in &self.catalog.scripts {
            let progress = all.entry(script).or_default();
            progress.translated = range.clone().filter(|&entry| self.is_entry_done(entry)).count();
            progress.untranslated = range.len() - progress.translated;
        }
        all
    }

    /// The text that goes into the game, and where it was written.
    pub(crate) fn text(&self, entry: usize) -> Option<(&str, &Place)> {
        let Slot { work, place, .. } = &self.slots[entry];
        work.translation(&self.catalog.entries[entry].text).zip(place.as_ref())
    }

    /// The name on a line, if that is not its speaker's usual one.
    pub(crate) fn own_name(&self, entry: usize) -> Option<&Written> {
        let own = self.slots[entry].name.as_ref()?;
        let usual = self.speakers.name(self.catalog.entries[entry].speaker.as_deref()?);
        usual.is_none_or(|usual| usual.text != own.text).then_some(own)
    }

    /// The name to show with an entry, if it is translated.
    pub(crate) fn name(&self, entry: usize) -> Option<Written> {
        let usual = || self.speakers.name(self.catalog.entries[entry].speaker.as_deref()?);
        self.slots[entry].name.clone().or_else(usual)
    }
}
