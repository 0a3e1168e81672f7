//! The files that translators' tools read.

mod json;
mod po;
#[cfg(feature = "xlsx")]
mod xlsx;

use crate::{Catalog, Problem, Translation};
use std::borrow::Cow;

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

/// A file for translators.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExportedFile {
    /// Its name without the extension. Mostly a script's name, so not safe to use as a path as is.
    pub stem: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// Some text does not fit the format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ExportError(String);

/// The entries of one script, as a file has them.
pub(crate) struct Sheet {
    pub place: String,
    pub script: String,
    pub records: Vec<Record>,
}

#[derive(Default)]
pub(crate) struct Record {
    pub place: String,
    pub id: Option<String>,
    /// The original text, where the file must be held to it.
    pub source: Option<String>,
    /// What a row shows as the original of its id. It may have been translated in place.
    pub beside_id: Option<String>,
    pub text: Option<String>,
    pub name: Option<String>,
}

impl Format {
    const ALL: &[Self] = &[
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

    pub(crate) fn read(
        self,
        catalog: &Catalog,
        label: &str,
        stem: &str,
        bytes: &[u8],
        problems: &mut Vec<Problem>,
    ) -> Vec<Sheet> {
        let sheet = |records| vec![Sheet { place: label.into(), script: stem.into(), records }];
        let sheets = match self {
            Self::Json => decode(bytes)
                .and_then(|text| {
                    json::read(label, &text, catalog.range_of(stem).is_some(), problems)
                })
                .map(sheet),
            Self::Po => decode(bytes).map(|text| sheet(po::read(label, &text, problems))),
            #[cfg(feature = "xlsx")]
            Self::Xlsx => xlsx::read(catalog, label, bytes, problems),
        };
        sheets.map_err(|message| problems.push(Problem::error(label, message))).unwrap_or_default()
    }
}

impl Translation<'_> {
    /// Writes every entry out, with whatever is translated so far filled in.
    pub fn export(&self, format: Format) -> Result<Vec<ExportedFile>, ExportError> {
        let file =
            |stem: &str, text: String| ExportedFile { stem: stem.into(), bytes: text.into_bytes() };
        let scripts = self.catalog.scripts.iter();
        Ok(match format {
            Format::Json => {
                scripts.map(|(name, range)| file(name, json::write(self, range.clone()))).collect()
            }
            Format::Po => {
                let speakers = po::write_speakers(self).map(|text| file("_speakers", text));
                scripts
                    .map(|(name, range)| file(name, po::write(self, range.clone())))
                    .chain(speakers)
                    .collect()
            }
            #[cfg(feature = "xlsx")]
            Format::Xlsx => vec![ExportedFile {
                stem: "translation".into(),
                bytes: xlsx::write(self).map_err(ExportError)?,
            }],
        })
    }
}

/// UTF-8, or whatever a byte-order mark says.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    match text.lines().position(|line| malformed && line.contains('\u{FFFD}')) {
        Some(index) => Err(format!("line {} is not UTF-8: save the file as UTF-8", index + 1)),
        None => Ok(text),
    }
}
