//! Converts a replacement to what the original was, or names the difference.

use super::Kind;
use super::traits::{traits, unusual_bmp_layout};
use crate::{Code, Error};
use mitama_stage::{Appearance, Picture};
use mitama_xa::{Decoder, EncodeOptions, Header, wav};

/// A file on its way into an archive.
pub(crate) struct Replacement<'a> {
    /// What the entry holds now. It is empty if the entry is new, or cannot be read.
    pub original: &'a [u8],
    pub entry_name: &'a str,
    /// The file has the name that conversion for editors gives, so converting it is no news.
    pub is_for_editors: bool,
    pub warnings: Vec<(Code, String)>,
}

impl Replacement<'_> {
    /// What to store, or `None` if the file looks or sounds exactly like the original.
    pub fn fit(&mut self, data: Vec<u8>) -> Result<Option<Vec<u8>>, Error> {
        let Some(wanted) = self.wanted() else { return Ok(Some(data)) };
        let fitted = match self.convert(&data, wanted) {
            Ok(Conversion::Same) => return Ok(None),
            Ok(Conversion::Needless) => data,
            Ok(Conversion::Done(converted, from)) => {
                if !self.is_for_editors {
                    let what =
                        format!("this is {from}, so it is converted to a plain {wanted} file");
                    self.warnings.push((Code::Converted, what));
                }
                converted
            }
            Err(error) if self.is_for_editors => return Err(error),
            Err(error) => {
                self.warn(format!("{error}; it is stored as it is"));
                return Ok(Some(data));
            }
        };
        self.compare(&fitted);
        Ok(Some(fitted))
    }

    /// Looks at a file that replaces nothing, and so is stored as it is.
    pub fn inspect(&mut self, data: &[u8]) {
        if let (Some(wanted), Some(found)) = (self.wanted(), Kind::by_content(data))
            && found != wanted
        {
            self.warn(format!("{}; it is stored as it is", mismatch(Some(found), wanted)));
        }
    }

    fn wanted(&self) -> Option<Kind> {
        let by_name = || Kind::by_name(self.entry_name);
        // A sound original that is no picture or sound says more than its name does.
        let trusts_name = self.original.is_empty() || self.is_for_editors;
        Kind::by_content(self.original).or_else(|| by_name().filter(|_| trusts_name))
    }

    fn convert(&mut self, data: &[u8], wanted: Kind) -> Result<Conversion, Error> {
        let found = Kind::by_content(data);
        let from = |found| format!("a {found} file");
        Ok(match (found, wanted) {
            (Some(Kind::Png), Kind::Bmp) => {
                self.to_bmp(&Picture::from_png(data).map_err(Error::of_picture)?, from(Kind::Png))
            }
            (Some(Kind::Bmp), Kind::Bmp) => {
                let picture = Picture::from_bmp(data).map_err(Error::of_picture)?;
                match (unusual_bmp_layout(data), unusual_bmp_layout(self.original)) {
                    (Some(layout), None) => {
                        self.to_bmp(&picture, format!("a BMP file with {layout}"))
                    }
                    _ => Conversion::Needless,
                }
            }
            (Some(Kind::Bmp), Kind::Png) => {
                let picture = Picture::from_bmp(data).map_err(Error::of_picture)?;
                match Picture::from_png(self.original) {
                    Ok(original) if original == picture => Conversion::Same,
                    _ => Conversion::Done(picture.to_png(), from(Kind::Bmp)),
                }
            }
            // An editor that only opens and saves a picture changes all its bytes.
            (Some(Kind::Png), Kind::Png) => match [data, self.original].map(Appearance::of_png) {
                [Ok(picture), Ok(original)] if picture == original => Conversion::Same,
                _ => Conversion::Needless,
            },
            (Some(Kind::Wav), Kind::Xa) => match self.to_xa(data)? {
                Some(encoded) => Conversion::Done(encoded, from(Kind::Wav)),
                None => Conversion::Same,
            },
            (Some(Kind::Xa), Kind::Wav) => {
                let mut decoded = Vec::new();
                let outcome =
                    Decoder::new(data).and_then(|mut xa| wav::stream(&mut xa, &mut decoded));
                outcome.map_err(Error::of_sound)?;
                Conversion::Done(decoded, from(Kind::Xa))
            }
            _ if found == Some(wanted) => Conversion::Needless,
            _ => return Err(Error::Malformed(mismatch(found, wanted))),
        })
    }

    fn to_bmp(&self, picture: &Picture, from: String) -> Conversion {
        if Picture::from_bmp(self.original).as_ref() == Ok(picture) {
            return Conversion::Same;
        }
        Conversion::Done(picture.to_bmp(), from)
    }

    /// `None` if the WAV has the original's samples and loop.
    fn to_xa(&self, data: &[u8]) -> Result<Option<Vec<u8>>, Error> {
        let pcm = wav::read(data).map_err(Error::of_sound)?;
        let own_loop = wav::loop_start(data);
        let mut options = EncodeOptions::default();
        options.loop_start = own_loop;
        if let Ok(mut original) = Decoder::new(self.original) {
            let header = original.header().clone();
            let same_loop = own_loop.is_none_or(|start| start == header.loop_start().unwrap_or(0));
            if same_loop && original.read_to_end().is_ok_and(|heard| heard == pcm) {
                return Ok(None);
            }
            options.bits = header.bits();
            options.loop_start = own_loop.or(loop_in_time(&header, pcm.sample_rate));
        }
        match mitama_xa::encode(&pcm, &options) {
            Err(error @ mitama_xa::Error::LoopPastEnd { .. }) if own_loop.is_none() => {
                Err(Error::Refused(format!(
                    "the original's loop point does not fit: {error}; save a loop in the WAV, or \
                     pack an .xa"
                )))
            }
            encoded => encoded.map(Some).map_err(Error::of_sound),
        }
    }

    fn compare(&mut self, data: &[u8]) {
        let pairs =
            traits(data).into_iter().flatten().zip(traits(self.original).into_iter().flatten());
        for (new, old) in pairs.filter(|(new, old)| new != old) {
            self.warn(format!("this has {new}, but the original has {old}"));
        }
        let loop_of = |data| Decoder::new(data).ok().map(|xa| xa.header().loop_start());
        if let (Some(None), Some(Some(start))) = (loop_of(data), loop_of(self.original)) {
            self.warn(format!("this has no loop point, but the original loops from frame {start}"));
        }
    }

    fn warn(&mut self, what: String) {
        self.warnings.push((Code::Unlike, what));
    }
}

enum Conversion {
    /// The file holds what the original does.
    Same,
    /// It is in the original's format already.
    Needless,
    /// The converted file, and what it was before.
    Done(Vec<u8>, String),
}

fn mismatch(found: Option<Kind>, wanted: Kind) -> String {
    match found {
        Some(found) => format!("this is a {found} file, but the game expects {wanted}"),
        None => format!("this is not a {wanted} file, which the game expects"),
    }
}

/// The loop keeps its place in time, even if the audio was resampled.
fn loop_in_time(header: &Header, sample_rate: u32) -> Option<u32> {
    let frame = u64::from(header.loop_start()?) * u64::from(sample_rate);
    Some((frame / u64::from(header.sample_rate())).try_into().unwrap_or(u32::MAX))
}
