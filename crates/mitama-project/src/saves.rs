//! The files of play: routes, the toolkit's saved states, and the `global.sav` of Tropical Kiss.

use crate::Error;
use mitama_files::{Keep, Lock, Output, resolve};
use mitama_routes::nearest;
use mitama_vm::{Route, Snapshot, SnapshotError};
use std::path::Path;
use tssystem::Variables;
use tssystem::expr::MAX_TOKEN_LEN;
pub use tssystem::save::GlobalSave;

/// Reads a route, whose decisions may have commas, spaces or line breaks between them.
///
/// # Errors
/// If the file cannot be read, or holds anything else.
pub fn read_route(path: &Path) -> Result<Route, Error> {
    let bytes = mitama_files::read(path)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let decision = |(word, number): (&str, usize)| {
        // The wrong file may be one endless word.
        let word: String = word.chars().take(40).collect();
        word.parse().map_err(|error| Error::Route { path: path.into(), number, error })
    };
    words.zip(1..).map(decision).collect::<Result<_, _>>().map(Route)
}

/// Reads a saved state.
///
/// # Errors
/// If the file cannot be read, or holds no state.
pub fn read_state(path: &Path) -> Result<Snapshot, Error> {
    let not_text = |_| SnapshotError::Malformed("it is not UTF-8 text".into());
    let json = String::from_utf8(mitama_files::read(path)?).map_err(not_text)?;
    Ok(Snapshot::from_json(&json)?)
}

/// Checks that a state could be written to `path`, before the play that leads to it.
///
/// # Errors
/// If a file is there that is no saved state, such as the game's own save.
pub fn check_state_path(path: &Path) -> Result<(), Error> {
    let file = resolve(path);
    let is_empty = || file.metadata().is_ok_and(|file| file.len() == 0);
    if file.is_file() && !is_empty() && read_state(&file).is_err() {
        return Err(Error::NotAState { path: path.into() });
    }
    Ok(())
}

/// Writes a saved state.
///
/// # Errors
/// If it cannot be written, or would replace [something else](check_state_path).
pub fn write_state(path: &Path, state: &Snapshot) -> Result<(), Error> {
    check_state_path(path)?;
    Ok(Output::without_backups().write(path, state.to_json().as_bytes(), Keep::Every)?)
}

/// Reads a `global.sav`.
///
/// # Errors
/// If the file is missing or damaged.
pub fn read_globals(path: &Path) -> Result<GlobalSave, Error> {
    let _lock = lock_to_read(path);
    read_locked(path)
}

/// On Windows, a file may be absent for a moment while another process replaces it.
fn lock_to_read(path: &Path) -> Option<Lock> {
    resolve(path).parent().filter(|folder| folder.is_dir())?;
    mitama_files::lock(path).ok()
}

fn read_locked(path: &Path) -> Result<GlobalSave, Error> {
    let resolved = resolve(path);
    let bytes = mitama_files::read(if resolved.exists() { &resolved } else { path })?;
    GlobalSave::parse(&bytes).map_err(|error| Error::DamagedSave { path: path.into(), error })
}

/// The same, except that a missing file is an empty save.
///
/// # Errors
/// If the file is damaged.
pub fn read_globals_or_default(path: &Path) -> Result<GlobalSave, Error> {
    let _lock = lock_to_read(path);
    read_locked_or_default(path)
}

fn read_locked_or_default(path: &Path) -> Result<GlobalSave, Error> {
    if resolve(path).exists() { read_locked(path) } else { Ok(GlobalSave::default()) }
}

/// Sets variables in a `global.sav`, which is made if it is missing, and gives the new save.
/// Whatever another process sets at the same time is kept too.
///
/// # Errors
/// If the file is damaged or cannot be written, or a name cannot be saved.
pub fn set_globals(path: &Path, values: &[(String, i32)]) -> Result<GlobalSave, Error> {
    update_globals(path, |_| values.into())
}

/// The same, with values that depend on what the save holds.
pub(crate) fn update_globals(
    path: &Path,
    values_for: impl FnOnce(&GlobalSave) -> Vec<(String, i32)>,
) -> Result<GlobalSave, Error> {
    // A folder that cannot be locked cannot be written either, which matters only if there is a change.
    let lock = mitama_files::lock(path);
    let mut save = read_locked_or_default(path)?;
    let values = values_for(&save);
    if values.is_empty() && resolve(path).exists() {
        return Ok(save);
    }
    let _lock = lock?;
    for (name, value) in values {
        save.set(&name, value).map_err(|error| Error::BadVariable { path: path.into(), error })?;
    }
    Output::without_backups().write(path, &save.to_bytes(), Keep::Every)?;
    Ok(save)
}

/// Why adding a variable of this name to a save is probably a mistake, if it is.
pub fn doubts_about(name: &str, save: &GlobalSave) -> Vec<String> {
    if save.get(name).is_some() {
        return Vec::new();
    }
    let known: Vec<_> = save.iter().map(|(name, _)| name).collect();
    let typo = nearest(name, known.iter().map(AsRef::as_ref))
        .map(|meant| format!("`{name}` is added as a new variable; did you mean `{meant}`?"));
    let is_kept = Variables::is_global(name) && name.len() <= MAX_TOKEN_LEN;
    let ignored = (!is_kept).then(|| {
        format!(
            "the game keeps only names that start with `g_` and have at most {MAX_TOKEN_LEN} bytes, \
             unlike `{name}`"
        )
    });
    typo.into_iter().chain(ignored).collect()
}
