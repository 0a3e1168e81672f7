//! Starting a translation, and changing its settings.

use super::Result;
use crate::session::{Folder, Session};
use mitama_project::{Error, Format};
use serde::Deserialize;
use std::path::{Component, Path};

/// Keys with their new values. `None` takes a key out.
pub(super) type NewSettings = Vec<(String, Option<String>)>;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct NewTranslation {
    extension: String,
    settings: NewSettings,
}

pub(super) fn start(
    session: &Session,
    NewTranslation { extension, settings }: NewTranslation,
) -> Result<()> {
    let format = Format::from_extension(&extension).ok_or("there is no such format")?;
    let mut desk = session.write();
    if desk.folder == Folder::Translation {
        return Ok(());
    }
    desk.project.start_translation(&session.places.translation, format)?;
    desk.folder = Folder::Translation;
    drop(desk);
    configure(session, settings)
}

pub(super) fn configure(session: &Session, settings: NewSettings) -> Result<()> {
    let mut desk = session.write();
    let change = |(key, value): &(String, Option<String>)| -> Result<()> {
        if matches!(&**key, "map" | "assets" | "dictionary" | "readme")
            && !value.as_deref().is_none_or(stays_inside)
        {
            return Err(format!("`{key}` must lie inside the translation's folder").into());
        }
        desk.project.change_setting(key, value.as_deref()).map_err(|error| match error {
            Error::Settings { message, .. } => message.into(),
            other => other.into(),
        })
    };
    let outcome = settings.iter().try_for_each(change);
    desk.take_in_everything();
    outcome
}

/// No request may lead the studio to a file outside the folders that it was started on.
fn stays_inside(path: &str) -> bool {
    let is_name = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    !path.contains(':') && Path::new(&path.replace('\\', "/")).components().all(is_name)
}
