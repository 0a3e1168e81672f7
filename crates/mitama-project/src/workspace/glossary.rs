//! The team's glossary, in `glossary.csv` or in a sheet of their workbook, and their guide to style.

use super::folder::{Loaded, label};
use super::reading::Workspace;
use super::settings::decode;
use crate::error::Error;
use mitama_l10n::{Glossary, Save, Term, Terms};
use std::path::PathBuf;

/// It goes with every request.
const MAX_GUIDE_BYTES: usize = 32 << 10;

impl Workspace {
    /// The text of `style.md`.
    pub fn guide(&self) -> Result<Option<String>, Error> {
        let Some(Loaded { path, bytes }) = &self.reading.contents.guide else { return Ok(None) };
        let text = match () {
            // Whoever shares the folder must not be able to have another file sent.
            () if path.is_symlink() => Err("this is a link, and only a file is sent".into()),
            () if bytes.len() > MAX_GUIDE_BYTES => {
                Err(format!("the guide is over the limit of {} KiB", MAX_GUIDE_BYTES >> 10))
            }
            () => decode(bytes),
        };
        let text = text.map_err(|message| Error::Settings { path: path.clone(), message })?;
        Ok(Some(text.trim().replace("\r\n", "\n")).filter(|text| !text.is_empty()))
    }

    pub fn glossary(&self) -> &Glossary {
        self.derived.glossary.get_or_init(|| {
            let file = self
                .reading
                .contents
                .glossary
                .as_ref()
                .map(|file| (label(&file.path), &*file.bytes));
            Glossary::read(
                file.as_ref().map(|(label, bytes)| (&**label, *bytes)),
                self.translation(),
            )
        })
    }

    pub fn terms(&self) -> &Terms {
        let language = self.settings().language.as_deref();
        self.derived.terms.get_or_init(|| Terms::new(self.glossary(), self.translation(), language))
    }

    pub fn terms_of(&self, id: &str, text: &str) -> Vec<(&Term, Option<String>)> {
        let entry = self.game.catalog().entry(id);
        entry.map(|entry| self.terms().check(self.translation(), entry, text)).unwrap_or_default()
    }

    pub fn save_term(&mut self, old: Option<&Term>, new: Option<&Term>) -> Result<(), Error> {
        self.rewrite(|workspace, home| {
            let change = workspace.glossary().change(old, new)?;
            let (known, bytes) = change.old.unzip();
            let path = known.map_or_else(|| home.join(Glossary::FILE_NAME), PathBuf::from);
            Ok((path, bytes, change.new))
        })
    }

    pub fn waive_term(&mut self, id: &str, source: &str) -> Result<(), Error> {
        let base = self.translation().work(id).unwrap_or_default().into_owned();
        let mut mine = base.clone();
        mine.waive(source);
        self.save(&[Save { id: id.into(), base, mine }])
    }
}
