use crate::Error;
use mitama_cp932::{CharacterTable, Scheme};
use mitama_files::{File, Listing};

/// The table that a translated game's hook would draw its text through.
pub(crate) fn beside(files: &Listing) -> Result<CharacterTable, Error> {
    let [config, tunnel] =
        [Scheme::Substitute, Scheme::Tunnel].map(|scheme| files.get(scheme.file_name()));
    let damaged = |file: Option<&File>, message| Error::Characters {
        path: file.map(|file| file.path().into()).unwrap_or_default(),
        message,
    };
    let sjis_ext = tunnel.map(File::read).transpose()?.unwrap_or_default();
    if sjis_ext.len() % 2 == 1 {
        return Err(damaged(tunnel, "it is cut short, in the middle of a character".into()));
    }
    CharacterTable::from_files(config.map(File::read).transpose()?.as_deref(), &sjis_ext)
        .map_err(|error| damaged(config, format!("it is damaged: {error}")))
}
