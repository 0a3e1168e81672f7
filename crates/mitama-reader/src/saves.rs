//! Saves, in and out as the files that `mitama play` has.

use crate::{Answer, Host, Result, Visit};
use mitama_project::saves::GlobalSave;
use mitama_project::{Bookmark, Error, Mark, Project, Resumed, Snapshot};
use serde::Deserialize;
use std::collections::BTreeMap;

/// A place that a page has kept.
#[derive(Debug, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS), ts(rename = "SavedPlace"))]
pub struct Saved {
    bookmark: Bookmark,
    place: Mark,
    /// The globals that have changed since.
    globals: BTreeMap<String, i32>,
}

impl Saved {
    pub(crate) fn find_in(&self, project: &Project) -> std::result::Result<Resumed, Error> {
        project.resume(&self.bookmark, &self.place, self.globals.clone())
    }
}

pub(crate) fn state_file(host: &impl Host, saved: Saved) -> Result<Answer> {
    let snapshot = host.with(|project| project.snapshot(&saved.find_in(project)?.bookmark))?;
    Ok(Answer::file("application/json", snapshot.to_json().into()))
}

pub(crate) fn read_state(host: &impl Host, json: String) -> Result<Visit> {
    let bookmark = Bookmark::of_state(Snapshot::from_json(&json)?);
    let scene = host.with(|project| project.scene(&bookmark));
    let scene = scene.map_err(|error| {
        format!("it is from another game, or another version of this one ({error})")
    })?;
    Ok(Visit { scene, doubt: None })
}

#[derive(Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
pub(crate) struct Globals {
    values: BTreeMap<String, i32>,
    /// The file that they first came from. All else in it stays as it is.
    file: Option<Vec<u8>>,
}

pub(crate) fn globals_file(_: &impl Host, Globals { values, file }: Globals) -> Result<Answer> {
    let mut save = file.as_deref().map(GlobalSave::parse).transpose()?.unwrap_or_default();
    values.iter().try_for_each(|(name, &value)| save.set(name, value))?;
    Ok(Answer::file("application/octet-stream", save.to_bytes()))
}

pub(crate) fn read_globals(_: &impl Host, file: Vec<u8>) -> Result<BTreeMap<String, i32>> {
    let save = GlobalSave::parse(&file)
        .map_err(|error| format!("it is no `global.sav`, or is damaged {error}"))?;
    Ok(save.iter().map(|(name, value)| (name.into(), value)).collect())
}
