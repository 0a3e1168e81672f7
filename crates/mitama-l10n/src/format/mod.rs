//! The files that translators' tools read.

pub(crate) mod csv;
mod json;
mod po;
pub(crate) mod text_file;
#[cfg(feature = "xlsx")]
mod xlsx;

use crate::document::Document;
use std::sync::Arc;

/// The name of the file or the sheet for the speakers' names.
pub(crate) const SPEAKERS: &str = "_speakers";

/// The name of the file or the sheet for translations whose lines are gone.
pub(crate) const ASIDE: &str = "_aside";

/// A kind of translation file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An array for each script, as VNTextPatch, GalTransl and msg-tool have them.
    Json,
    /// A gettext file for each script, and one for the speakers' names.
    Po,
    /// One workbook with a sheet for each script, in the columns of VNTextPatch.
    #[cfg(feature = "xlsx")]
    Xlsx,
}

/// One file of a translation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TranslationFile {
    /// What messages call it.
    pub label: String,
    /// Its name without the extension. That is mostly a script's name, so it is not safe to use as
    /// a path. It says whose entries the file holds if they have lost their ids.
    pub stem: String,
    /// Its format.
    pub format: Format,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl TranslationFile {
    /// A file to be read.
    pub fn new(label: String, stem: String, format: Format, bytes: Vec<u8>) -> Self {
        Self { label, stem, format, bytes }
    }

    pub(crate) fn named(stem: &str, format: Format, bytes: Vec<u8>) -> Self {
        Self::new(format!("{stem}.{}", format.extension()), stem.into(), format, bytes)
    }
}

impl Format {
    pub(crate) const ALL: &[Self] = &[
        Self::Json,
        Self::Po,
        #[cfg(feature = "xlsx")]
        Self::Xlsx,
    ];

    /// The format with this extension, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|format| format.extension().eq_ignore_ascii_case(extension))
    }

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        ["json", "po", "xlsx"][self as usize]
    }

    /// Whether one file holds all the scripts.
    pub(crate) fn is_workbook(self) -> bool {
        !matches!(self, Self::Json | Self::Po)
    }

    pub(crate) fn read(self, bytes: Vec<u8>) -> Result<Arc<dyn Document>, String> {
        Ok(match self {
            Self::Json => Arc::new(json::Json::read(bytes)?),
            Self::Po => Arc::new(po::Po::read(bytes)?),
            #[cfg(feature = "xlsx")]
            Self::Xlsx => Arc::new(xlsx::Workbook::read(bytes, None)?),
        })
    }

    /// A document without rows.
    pub(crate) fn blank(self) -> Result<Arc<dyn Document>, String> {
        self.read(match self {
            Self::Json => json::BLANK.into(),
            Self::Po => po::BLANK.into(),
            #[cfg(feature = "xlsx")]
            Self::Xlsx => xlsx::blank()?,
        })
    }
}

/// The name of the sheet for the script with this number. Excel allows 31 characters, and not all.
pub(crate) fn tab_for(script: &str, number: usize) -> String {
    let is_allowed = |c: char| !c.is_control() && !"[]:*?/\\'#".contains(c);
    let fits = script.encode_utf16().count() <= 31 && script.chars().all(is_allowed);
    if fits && !matches!(script, "" | "history") {
        return script.into();
    }
    let start = script.chars().filter(|&c| is_allowed(c) && c.len_utf16() == 1).take(22);
    format!("{}#{number}", String::from_iter(start))
}
