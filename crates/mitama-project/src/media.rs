//! Finds what a script names, and gives it in a form that any browser or player opens.

use crate::edition::Edition;
use crate::workspace::picture_key;
use crate::{Error, Problem};
use mitama_game::Assets;
use mitama_game::assets::sort_of;
use mitama_stage::Picture;
use mitama_vm::AssetKind;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

/// A file that scripts can name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Asset {
    /// Where it is stored, such as `mitama.arc/BG001.bmp`.
    pub path: String,
    /// `picture`, `sound` or `other`.
    pub kind: &'static str,
    /// `replaced` or `added`, if it is the translation's.
    pub edit: Option<&'static str>,
    /// The team has [marked](crate::Project::mark_picture) it as having text to translate.
    pub is_marked: bool,
}

/// A sound that a script names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Cue {
    /// Its name in the script.
    pub name: String,
    /// What it is.
    pub kind: CueKind,
}

/// The sorts of [`Cue`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "_typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CueKind {
    /// A track, which loops.
    Music,
    /// A voice, which ends the one before it.
    Voice,
    /// A sound effect.
    Effect,
}

/// A picture or a sound in a common format.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Media {
    /// Its format, such as `audio/wav`.
    pub mime: &'static str,
    /// The file.
    pub bytes: Vec<u8>,
    /// Where music goes on after its end, in seconds.
    pub loop_start: f64,
}

impl<'p> Edition<'p> {
    pub fn asset_list(self) -> Result<Vec<Asset>, Error> {
        let assets = self.assets()?;
        let own = HashSet::<_>::from_iter(self.game.assets()?.paths());
        let marks = self.workspace.and_then(|own| own.marked_pictures().ok()).unwrap_or_default();
        let asset = |(index, path): (usize, String)| {
            let edit = assets
                .is_edited(index)
                .then(|| if own.contains(&path) { "replaced" } else { "added" });
            let is_marked = !marks.is_empty() && marks.contains(&picture_key(&path));
            Some(Asset { kind: sort_of(&path)?, edit, is_marked, path })
        };
        Ok(assets.paths().enumerate().filter_map(asset).collect())
    }

    pub fn media(self, path: &str) -> Result<Media, Error> {
        let assets = self.assets()?;
        let index = assets.paths().position(|other| other == path);
        let bytes = index.map(|index| assets.read(index)).transpose()?.flatten();
        Media::of(bytes.ok_or_else(|| fault(path, MISSING))?)
            .map_err(|message| fault(path, &message))
    }

    pub fn sound(self, Cue { name, kind }: &Cue) -> Result<Media, Error> {
        let kind = if *kind == CueKind::Music { AssetKind::Music } else { AssetKind::Sound };
        let bytes = self.read_asset(kind, name)?.ok_or_else(|| fault(name, MISSING))?;
        Media::of(bytes).map_err(|message| fault(name, &message))
    }

    pub fn exhibit(self, name: &str) -> Result<Picture, Error> {
        self.load_picture(name)?.ok_or_else(|| fault(name, MISSING))
    }

    pub fn asset_errors(self) -> impl Iterator<Item = &'p Problem> {
        let problems = self.workspace.into_iter().flat_map(|own| &own.edited_assets().problems);
        problems.filter(|problem| problem.is_error())
    }

    /// The game's assets as a patch would leave them.
    pub(crate) fn assets(self) -> Result<&'p Assets, Error> {
        let edited = self.workspace.and_then(|own| own.edited_assets().lookup.as_ref());
        let edited = edited.or(self.patched.map(|patched| &patched.assets));
        edited.map_or_else(|| self.game.assets(), Ok)
    }

    /// `None` if there is no such picture.
    pub(crate) fn load_picture(self, name: &str) -> Result<Option<Picture>, Error> {
        let Some(bytes) = self.read_asset(AssetKind::Image, name)? else { return Ok(None) };
        let decode = if bytes.starts_with(b"\x89PNG") && !self.assets()?.is_routed() {
            Picture::from_png
        } else {
            Picture::from_bmp
        };
        let picture = decode(&bytes)
            .map_err(|error| fault(&format!("the image `{name}`"), &error.to_string()))?;
        Ok(self.game.engine.for_stage(picture))
    }

    fn read_asset(self, kind: AssetKind, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let assets = self.assets()?;
        Ok(assets.find(kind, name).map(|index| assets.read(index)).transpose()?.flatten())
    }
}

const MISSING: &str = "the game has no such file";

fn fault(name: &str, message: &str) -> Error {
    Error::Media { name: name.into(), message: message.into() }
}

impl Media {
    fn of(bytes: Vec<u8>) -> Result<Self, String> {
        let mime = match bytes[..] {
            [b'K', b'W', b'D', b'1', ..] => {
                return decode_xa(&bytes).map_err(|error| error.to_string());
            }
            [b'B', b'M', ..] => "image/bmp",
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xFF, 0xD8, ..] => "image/jpeg",
            [b'R', b'I', b'F', b'F', ..] => "audio/wav",
            [b'O', b'g', b'g', b'S', ..] => "audio/ogg",
            [b'I', b'D', b'3', ..] | [0xFF, 0xE0..=0xFF, ..] => "audio/mpeg",
            _ => return Err("its format is unknown".into()),
        };
        Ok(Self { mime, bytes, loop_start: 0.0 })
    }
}

fn decode_xa(xa: &[u8]) -> Result<Media, mitama_xa::Error> {
    let mut decoder = mitama_xa::Decoder::new(xa)?;
    let header = decoder.header();
    let loop_start = f64::from(header.loop_start().unwrap_or(0)) / f64::from(header.sample_rate());
    let mut bytes = Vec::new();
    mitama_xa::wav::stream(&mut decoder, &mut bytes)?;
    Ok(Media { mime: "audio/wav", bytes, loop_start })
}
