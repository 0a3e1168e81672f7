//! Finds what a script names, and gives it in a form that any browser or player opens.

use crate::library::{Asset, PICTURE, SOUND, key};
use crate::{Error, Project};
use mitama_stage::{HEIGHT, Picture, WIDTH};
use mitama_vm::AssetKind;
use serde::{Deserialize, Serialize};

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

impl Project {
    /// Every picture, sound, film and battle party. [`Project::media`] takes an index into this.
    ///
    /// # Errors
    /// If the game's folder cannot be read.
    pub fn asset_list(&self) -> Result<&[Asset], Error> {
        Ok(&self.game.library()?.assets)
    }

    /// The asset with this index in [`Project::asset_list`], or the translation's edit of it.
    ///
    /// # Errors
    /// If it cannot be read, or is no picture or sound of a known format.
    pub fn media(&self, index: usize) -> Result<Media, Error> {
        let library = self.game.library()?;
        let asset = library.assets.get(index).ok_or_else(|| fault("this asset", MISSING))?;
        let bytes = match self.workspace().edited_asset(&(asset.kind, key(&asset.path))) {
            Some(file) => file.read()?,
            None => library.read(index)?,
        };
        Media::of(bytes).map_err(|message| fault(&asset.path, &message))
    }

    /// The sound that the game plays for a cue.
    ///
    /// # Errors
    /// If it is missing or damaged, or of an unknown format.
    pub fn sound(&self, Cue { name, kind }: &Cue) -> Result<Media, Error> {
        let kind = if *kind == CueKind::Music { AssetKind::Music } else { AssetKind::Sound };
        let bytes = self.read_asset(kind, name)?.ok_or_else(|| fault(name, MISSING))?;
        Media::of(bytes).map_err(|message| fault(name, &message))
    }

    pub(crate) fn load_picture(&self, name: &str) -> Option<Picture> {
        let bytes = self.read_asset(AssetKind::Image, name).ok()??;
        let picture = Picture::from_bmp(&bytes).or_else(|_| Picture::from_png(&bytes)).ok()?;
        if self.game.assets().ok()?.is_some() { Some(picture) } else { fit_to_stage(picture) }
    }

    /// Nobody knows how Tropical Kiss finds its files, so any of the right name will do there.
    fn read_asset(&self, kind: AssetKind, name: &str) -> Result<Option<Vec<u8>>, Error> {
        let library = self.game.library()?;
        let wanted = (if kind == AssetKind::Image { PICTURE } else { SOUND }, key(name));
        match (self.workspace().edited_asset(&wanted), self.game.assets()?) {
            (Some(file), _) => Ok(Some(file.read()?)),
            (None, Some(assets)) => Ok(assets.read(kind, name)?),
            (None, None) => {
                library.by_name.get(&wanted).map(|&index| library.read(index)).transpose()
            }
        }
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

/// Shrinks a picture that was made for a larger screen.
fn fit_to_stage(picture: Picture) -> Option<Picture> {
    let (width, height) = (picture.width(), picture.height());
    let scale =
        f64::max(f64::from(width) / f64::from(WIDTH), f64::from(height) / f64::from(HEIGHT));
    if scale <= 1.0 {
        return Some(picture);
    }
    let shrunk = |length: u32| ((f64::from(length) / scale).round() as u32).max(1);
    let source = |at: u32, length: u32| ((f64::from(at) * scale) as u32).min(length - 1) as usize;
    let pixel = |x, y| picture.pixels()[source(y, height) * width as usize + source(x, width)];
    Picture::from_fn(shrunk(width), shrunk(height), pixel).ok()
}
