//! The pictures that have text to translate.

use super::assets::FOLDER;
use super::folder::PICTURES;
use super::lists::{List, with_lines, without_lines};
use super::reading::Workspace;
use crate::{Code, Error, Problem};
use mitama_files::{Replacement, make_folder, replace_all};
use mitama_pack::Archive;
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// How far the pictures with text have come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Pictures {
    /// Those that the team has [marked](crate::Project::mark_picture).
    pub marked: usize,
    /// Those of them that it has edited.
    pub translated: usize,
}

/// The same however a person spells the path.
pub(crate) fn picture_key(path: &str) -> String {
    path.trim().replace('\\', "/").to_lowercase()
}

impl Workspace {
    /// Their [keys](picture_key).
    pub fn marked_pictures(&self) -> Result<BTreeSet<String>, Error> {
        Ok(self
            .list(List::Pictures)?
            .lines()
            .map(picture_key)
            .filter(|key| !key.is_empty())
            .collect())
    }

    pub fn mark_picture(&mut self, path: &str, is_marked: bool) -> Result<(), Error> {
        if is_marked && !self.game.assets()?.paths().any(|own| own == path) {
            return Err(missing(path));
        }
        self.change_list(List::Pictures, |list| {
            let others = without_lines(&list, |line| picture_key(line) == picture_key(path));
            Ok(with_lines(others, is_marked.then_some(path)))
        })
    }

    /// The count, and a warning for each mark that is on no picture.
    pub fn pictures(&self) -> Result<(Pictures, Vec<Problem>), Error> {
        let (mut marks, mut count) = match self.marked_pictures() {
            Ok(marks) if marks.is_empty() => return Ok(Default::default()),
            Ok(marks) => (marks, Pictures::default()),
            Err(error) => {
                return Ok((
                    Pictures::default(),
                    vec![Problem::warning(Code::NotRead, PICTURES, error.to_string())],
                ));
            }
        };
        let edition = self.edition();
        for asset in edition
            .asset_list()?
            .into_iter()
            .filter(|asset| marks.remove(&picture_key(&asset.path)))
        {
            count.marked += 1;
            count.translated += usize::from(asset.edit.is_some());
        }
        let unknown = |path| {
            Problem::warning(Code::NotRead, PICTURES, format!("the game has no picture `{path}`"))
        };
        Ok((count, marks.into_iter().map(unknown).collect()))
    }

    pub fn copy_picture(&mut self, path: &str) -> Result<PathBuf, Error> {
        let fault = |message: String| Error::Media { name: path.into(), message };
        let (name, inner) = path
            .split_once('/')
            .ok_or_else(|| fault("it is in no archive, so a patch cannot replace it".into()))?;
        let files = self.game.files.source().list()?;
        let archive = Archive::open(files.get(name).ok_or_else(|| missing(path))?.clone())?;
        let index = archive.paths().position(|own| own == inner).ok_or_else(|| missing(path))?;
        let (relative, png) = archive.picture_for_editors(index)?;

        let (home, _lock) = self.lock()?;
        let assets = self.assets_folder().unwrap_or_else(|| home.join(FOLDER));
        let subfolders =
            mitama_files::children(&assets).map(|found| found.content).unwrap_or_default();
        let is_its =
            |folder: &PathBuf| folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        let copy =
            subfolders.into_iter().find(is_its).unwrap_or_else(|| assets.join(name)).join(relative);
        let stem = |path: &PathBuf| path.file_stem().map(|stem| stem.to_ascii_lowercase());
        let beside = copy
            .parent()
            .and_then(|folder| mitama_files::children(folder).ok())
            .unwrap_or_default();
        if let Some(earlier) = beside.content.iter().find(|other| stem(other) == stem(&copy)) {
            return Ok(earlier.clone());
        }
        copy.parent().map(make_folder).transpose()?;
        replace_all(&[Replacement { path: &copy, old: None, new: &png }])?;
        self.read_again()?;
        Ok(copy)
    }
}

fn missing(path: &str) -> Error {
    Error::Media { name: path.into(), message: "the game has no such file".into() }
}
