//! The files that go into an archive, and the data that each is stored as.

use crate::archive::{Archive, Entry};
use crate::error::{At, Error};
use crate::media::{Kind, Replacement};
use crate::{Code, Warning};
use mitama_files::File;
use std::path::PathBuf;

#[derive(Default)]
pub(super) struct Changes<'a> {
    pub files: Vec<Incoming<'a>>,
    /// New folders are numbered on from the base's, in this order.
    pub folders: Vec<NewFolder>,
    /// The data comes from a program, which wants it neither converted nor judged.
    pub as_they_are: bool,
}

pub(super) struct NewFolder {
    pub path: PathBuf,
    pub parent: usize,
    pub name: Vec<u8>,
}

#[derive(Clone)]
pub(super) struct Incoming<'a> {
    pub file: File,
    pub size: u64,
    pub role: Role<'a>,
}

#[derive(Clone)]
pub(super) enum Role<'a> {
    /// A new entry with this CP932 name, which gives it this path in the archive.
    New { folder: usize, name: Vec<u8>, path: String, is_converted: bool },
    /// An entry of the base. It can be there twice: as it is, and converted for editors.
    Existing { entry: &'a Entry, is_for_editors: bool },
}

#[derive(Default)]
pub(super) struct Prepared {
    /// `None` if the base holds it already.
    pub data: Option<Vec<u8>>,
    pub warnings: Vec<Warning>,
}

impl Incoming<'_> {
    pub fn entry_name(&self) -> &str {
        match &self.role {
            Role::New { path, .. } => path,
            Role::Existing { entry, .. } => &entry.name.in_archive,
        }
    }

    /// Has a new file become what is `usual` for its sort, and then gives the place of its warnings.
    pub fn adopt_format(&mut self, usual: &[(&[&str], Option<&str>)]) -> Option<String> {
        let Role::New { name, path, is_converted, .. } = &mut self.role else { return None };
        let own = mitama_files::extension(&*path);
        let wanted = usual.iter().find(|(sort, _)| sort.contains(&&*own))?.1?;
        if wanted == own {
            // Editors save a BMP with 32 bits or a palette, too.
            *is_converted = own == "bmp";
            return None;
        }
        name.splice(name.len() - own.len().., wanted.bytes());
        path.replace_range(path.len() - own.len().., wanted);
        *is_converted = true;
        Some(self.file.path().display().to_string())
    }

    /// The game expects `.xa` entries raw.
    pub fn is_stored_raw(&self) -> bool {
        Kind::by_name(self.entry_name()) == Some(Kind::Xa)
    }

    pub fn prepare(&self, base: Option<&Archive>, as_it_is: bool) -> Result<Prepared, Error> {
        let data = self.file.read()?;
        let (original, is_for_editors) = match (&self.role, base) {
            // An entry that cannot be read is one that this file mends.
            (&Role::Existing { entry, is_for_editors }, Some(base)) => {
                (base.read_entry(entry).ok(), is_for_editors)
            }
            (&Role::New { is_converted, .. }, _) => (None, is_converted),
            _ => (None, false),
        };
        if original.as_ref() == Some(&data) {
            return Ok(Prepared::default());
        }
        if as_it_is {
            return Ok(Prepared { data: Some(data), warnings: Vec::new() });
        }

        let mut replacement = self.replacement(original.as_deref().unwrap_or_default());
        replacement.is_for_editors = is_for_editors;
        if mitama_files::extension(self.entry_name()) == "txt" && !is_cp932(&data) {
            let what = "this is UTF-8 or UTF-16, but the game reads scripts as CP932 (Shift JIS)";
            replacement.warnings.push((Code::WrongEncoding, what.into()));
        }
        let data = match self.role {
            Role::Existing { .. } | Role::New { is_converted: true, .. } => {
                replacement.fit(data).at(self.file.path().display())?
            }
            Role::New { .. } => {
                replacement.inspect(&data);
                Some(data)
            }
        };
        Ok(Prepared { data, warnings: self.warnings(replacement) })
    }

    /// What the first bytes of a new file show, for a file that is not read whole.
    pub fn inspect(&self, first_bytes: &[u8]) -> Vec<Warning> {
        let mut replacement = self.replacement(&[]);
        replacement.inspect(first_bytes);
        self.warnings(replacement)
    }

    fn replacement<'r>(&'r self, original: &'r [u8]) -> Replacement<'r> {
        let entry_name = self.entry_name();
        Replacement { original, entry_name, is_for_editors: false, warnings: Vec::new() }
    }

    fn warnings(&self, replacement: Replacement<'_>) -> Vec<Warning> {
        let located =
            |(kind, what)| Warning::warning(kind, self.file.path().display().to_string(), what);
        replacement.warnings.into_iter().map(located).collect()
    }
}

fn is_cp932(text: &[u8]) -> bool {
    let is_utf_16 = matches!(text, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    !is_utf_16 && (text.is_ascii() || str::from_utf8(text).is_err())
}
