//! What a patch may write. It comes from a stranger, so this is a list of what is allowed.

use crate::Error;
use mitama_cp932::Scheme;
use mitama_files::safe_name;
use std::path::Path;

/// The most that a patch may carry, and the most that it may build.
pub(crate) const MAX_TOTAL: u64 = 1 << 30;
/// The most for one file or entry.
pub(crate) const MAX_ONE: u64 = 256 << 20;
pub(crate) const MAX_JSON: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Archive,
    Scenario,
    /// A loose script or battle file.
    Plain,
    /// The characters that a DLL is to draw.
    Table,
}

impl Kind {
    pub fn of(name: &str) -> Result<Self, Error> {
        let is_table = |scheme: &Scheme| name.eq_ignore_ascii_case(scheme.file_name());
        let is_path = name.contains(|c: char| matches!(c, '/' | '\\' | ':') || c.is_control());
        match mitama_files::extension(Path::new(name)).as_str() {
            _ if [Scheme::Substitute, Scheme::Tunnel].iter().any(is_table) => Ok(Self::Table),
            "arc" | "pak" if !is_path => Ok(Self::Archive),
            "dat" if !is_path => Ok(Self::Scenario),
            _ if is_text(name) && !is_path => Ok(Self::Plain),
            _ => Err(Error::NotGameData { name: name.into() }),
        }
    }
}

/// Whether a file or an entry is a script or a battle file.
pub(crate) fn is_text(name: &str) -> bool {
    matches!(mitama_files::extension(Path::new(name)).as_str(), "txt" | "pty" | "chr")
}

/// Whether a patch may create a script of this name. Windows takes some names for devices.
pub(crate) fn may_be_added(name: &str) -> bool {
    mitama_files::extension(Path::new(name)) == "txt" && safe_name::escape_text(name) == name
}

/// Refuses a Windows program, whatever it is called.
pub(crate) fn check_content(name: &str, bytes: &[u8]) -> Result<(), Error> {
    let header = || bytes.get(u32::from_le_bytes(*bytes.get(0x3C..)?.first_chunk()?) as usize..);
    if bytes.starts_with(b"MZ") && header().is_some_and(|header| header.starts_with(b"PE\0\0")) {
        return Err(Error::NotGameData { name: name.into() });
    }
    Ok(())
}

pub(crate) fn check_size(what: &str, size: u64, limit: u64) -> Result<(), Error> {
    if size > limit {
        return Err(Error::OverLimit { what: what.into(), limit });
    }
    Ok(())
}
