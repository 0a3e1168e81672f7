//! gettext PO. The `polib` crate panics on a line that lacks its quotes and gives no line numbers,
//! and translators edit these files by hand, so it serves only as the tests' oracle.

mod comments;
mod read;
mod syntax;
mod write;

use super::text_file::{decode, git_conflict, rewrite};
use crate::document::{Document, Edit, Sheet};
use std::sync::Arc;

pub(super) const BLANK: &str = r#"msgid ""
msgstr ""
"Project-Id-Version: translation\n"
"PO-Revision-Date: \n"
"Last-Translator: \n"
"Language-Team: \n"
"Language: \n"
"MIME-Version: 1.0\n"
"Content-Type: text/plain; charset=UTF-8\n"
"Content-Transfer-Encoding: 8bit\n"
"X-Source-Language: ja\n"
"#;

#[derive(Debug)]
pub(super) struct Po {
    bytes: Vec<u8>,
    sheet: [Arc<Sheet>; 1],
    /// As it stands, with its comments.
    header: Option<String>,
}

impl Po {
    pub fn read(bytes: Vec<u8>) -> Result<Self, String> {
        let text = decode(&bytes)?;
        let outcome = read::sheet(&text);
        let is_sound = outcome.as_ref().is_ok_and(|(sheet, _)| sheet.faults.is_empty());
        if !is_sound && let Some(cause) = git_conflict(&text) {
            return Err(cause);
        }
        let (sheet, header) = outcome?;
        Ok(Self { sheet: [sheet.into()], header, bytes })
    }
}

impl Document for Po {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn sheets(&self) -> &[Arc<Sheet>] {
        &self.sheet
    }

    fn write(&self, edits: &[Edit<'_>]) -> Result<Vec<u8>, String> {
        rewrite(&self.bytes, |text, newline| Ok(write::edited(text, newline, edits)))
    }

    fn read_again(&self, bytes: Vec<u8>) -> Result<Arc<dyn Document>, String> {
        Ok(Arc::new(Self::read(bytes)?))
    }

    fn without(&self, _: &[usize]) -> Result<Option<Vec<u8>>, String> {
        // Whatever this file is in, the new one is in UTF-8.
        let is_utf_8 = |header: &&String| header.to_lowercase().contains("charset=utf-8");
        Ok(self.header.as_ref().filter(is_utf_8).map(|header| format!("{header}\n").into()))
    }
}
