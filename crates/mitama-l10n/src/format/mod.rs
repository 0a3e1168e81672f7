//! The files that translators' tools read.

mod json;
mod po;
#[cfg(feature = "xlsx")]
mod xlsx;

use crate::export::Part;
use crate::record::Sheet;
use crate::revise::Edit;
use crate::{Catalog, Problem, Translation};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use std::borrow::Cow;

pub(crate) use po::SPEAKERS;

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

    pub(crate) fn read(
        self,
        catalog: &Catalog,
        label: &str,
        stem: &str,
        bytes: &[u8],
        problems: &mut Vec<Problem>,
    ) -> Vec<Sheet> {
        let sheet = |(records, header)| {
            vec![Sheet {
                place: label.into(),
                script: stem.into(),
                records,
                header,
                ..Sheet::default()
            }]
        };
        let sheets = match self {
            Self::Json => decode(bytes)
                .and_then(|text| {
                    json::read(label, &text, catalog.range_of(stem).is_some(), problems)
                })
                .map(|records| sheet((records, None))),
            Self::Po => decode(bytes).map(|text| sheet(po::read(label, &text, problems))),
            #[cfg(feature = "xlsx")]
            Self::Xlsx => xlsx::read(catalog, label, bytes, problems),
        };
        let report = |message| problems.push(Problem::error("unreadable", label, message));
        sheets.map_err(report).unwrap_or_default()
    }

    pub(crate) fn write(
        self,
        translation: &Translation<'_>,
        parts: &[Part<'_>],
    ) -> Result<Vec<ExportedFile>, ExportError> {
        let file =
            |stem: &str, text: String| ExportedFile { stem: stem.into(), bytes: text.into_bytes() };
        Ok(match self {
            Self::Json => {
                parts.iter().map(|part| file(part.name, json::write(&part.rows))).collect()
            }
            Self::Po => {
                let names = po::write_speakers(translation).map(|text| file(po::SPEAKERS, text));
                let scripts =
                    parts.iter().map(|part| file(part.name, po::write(translation, part)));
                scripts.chain(names).collect()
            }
            #[cfg(feature = "xlsx")]
            Self::Xlsx => vec![ExportedFile {
                stem: "translation".into(),
                bytes: xlsx::write(&translation.catalog, parts).map_err(ExportError)?,
            }],
        })
    }

    /// Makes edits in a file that has been read, and leaves the rest of it as it is.
    pub(crate) fn edit(self, bytes: &[u8], edits: &[Edit<'_>]) -> Result<Vec<u8>, String> {
        match self {
            Self::Json => edit_text(bytes, |text, newline| json::edit(text, newline, edits)),
            Self::Po => edit_text(bytes, |text, newline| Ok(po::edit(text, newline, edits))),
            #[cfg(feature = "xlsx")]
            Self::Xlsx => xlsx::edit(bytes, edits),
        }
    }
}

/// Keeps the file's encoding and its byte-order mark. `job` also gets the file's line break.
fn edit_text(
    bytes: &[u8],
    job: impl FnOnce(&str, &str) -> Result<String, String>,
) -> Result<Vec<u8>, String> {
    let text = decode(bytes)?;
    let edited = job(&text, if text.contains("\r\n") { "\r\n" } else { "\n" })?;
    let (encoding, mark_len) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let mut out = bytes[..mark_len].to_vec();
    match encoding {
        _ if encoding == UTF_8 => out.extend(edited.bytes()),
        _ if encoding == UTF_16LE => out.extend(edited.encode_utf16().flat_map(u16::to_le_bytes)),
        _ => out.extend(edited.encode_utf16().flat_map(u16::to_be_bytes)),
    }
    Ok(out)
}

/// The name for a key or a column that somebody added, which must not be taken for one of ours.
fn apart_from<'k>(key: &'k str, mut ours: impl Iterator<Item = &'static str>) -> Cow<'k, str> {
    match ours.any(|own| own.eq_ignore_ascii_case(key.trim())) {
        true => format!("{key} (other)").into(),
        false => key.into(),
    }
}

/// UTF-8, or whatever a byte-order mark says.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    let (text, _, malformed) = UTF_8.decode(bytes);
    match text.lines().position(|line| malformed && line.contains('\u{FFFD}')) {
        Some(index) => Err(format!("line {} is not UTF-8: save the file as UTF-8", index + 1)),
        None => Ok(text),
    }
}
