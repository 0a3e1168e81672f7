//! An array of entries for each script.

mod keys;
mod read;
mod write;

use super::text_file::{decode, git_conflict, rewrite};
use crate::document::{Document, Edit, Sheet};
use std::sync::Arc;

pub(super) const BLANK: &str = "[\n]\n";

#[derive(Debug)]
pub(super) struct Json {
    bytes: Vec<u8>,
    sheet: [Arc<Sheet>; 1],
}

impl Json {
    pub fn read(bytes: Vec<u8>) -> Result<Self, String> {
        let text = decode(&bytes)?;
        let sheet = read::sheet(&text).map_err(|fault| git_conflict(&text).unwrap_or(fault))?;
        Ok(Self { sheet: [sheet.into()], bytes })
    }
}

impl Document for Json {
    fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    fn sheets(&self) -> &[Arc<Sheet>] {
        &self.sheet
    }

    fn write(&self, edits: &[Edit<'_>]) -> Result<Vec<u8>, String> {
        rewrite(&self.bytes, |text, newline| write::edited(text, newline, edits))
    }

    fn read_again(&self, bytes: Vec<u8>) -> Result<Arc<dyn Document>, String> {
        Ok(Arc::new(Self::read(bytes)?))
    }

    fn without(&self, _: &[usize]) -> Result<Option<Vec<u8>>, String> {
        Ok(None)
    }
}
