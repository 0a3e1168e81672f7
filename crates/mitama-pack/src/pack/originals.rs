//! Finds the game's own pictures and sounds among a team's files, when an editor has saved them anew.

use super::Edits;
use crate::archive::Archive;
use crate::media::Kind;
use mitama_stage::Appearance;
use mitama_xa::{Decoder, EncodeOptions, Header};
use rayon::prelude::*;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

impl Edits {
    /// Gives each compressed picture or sound the bytes of the entry in `archives` that it is an unedited
    /// copy of. Saving changes all its bytes, so that a patch could not tell it from the team's own work.
    pub fn take_originals(&mut self, archives: &[Archive]) {
        let added = self.added.iter_mut().map(|(_, data)| data);
        let mut edits = Vec::from_iter(self.replaced.values_mut().chain(added));
        let mut by_shape = HashMap::<_, Vec<_>>::new();
        for (at, data) in edits.iter().enumerate() {
            if let Some(shape) = Shape::of(data) {
                by_shape.entry(shape).or_default().push((at, looks(data)));
            }
        }
        let copies_of = |(archive, index): (&Archive, usize)| {
            let alike = by_shape.get(&Shape::of(&archive.start_of(index)?)?)?;
            let original = archive.read(index).ok()?;
            let its_looks = looks(&original);
            let is_copy = |&&(at, looks): &&(usize, Option<u64>)| match looks {
                Some(_) => looks == its_looks,
                None => encoded_like(edits[at], &original).as_ref() == Some(edits[at]),
            };
            Some(Vec::from_iter(
                alike.iter().filter(is_copy).map(|&(at, _)| (at, original.clone())),
            ))
        };
        let entries = archives.iter().filter(|_| !by_shape.is_empty()).flat_map(|archive| {
            let kinds = archive.paths().map(|path| Kind::by_name(&path)).enumerate();
            let compressed = kinds.filter(|(_, kind)| matches!(kind, Some(Kind::Png | Kind::Xa)));
            compressed.map(move |(index, _)| (archive, index))
        });
        let copies: Vec<_> =
            Vec::from_iter(entries).into_par_iter().filter_map(copies_of).collect();
        for (at, original) in copies.into_iter().flatten() {
            *edits[at] = original;
        }
    }
}

/// What a copy has in common with its original, and the first bytes of a file show.
#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Picture { size: [u8; 8] },
    Sound { frames: u32, channels: u16, loop_start: Option<u32> },
}

impl Shape {
    fn of(data: &[u8]) -> Option<Self> {
        if Kind::by_content(data)? == Kind::Png {
            return Some(Self::Picture { size: *data.get(16..)?.first_chunk()? });
        }
        let header = header_of(data)?;
        let (frames, channels) = (header.frames(), header.channels());
        Some(Self::Sound { frames, channels, loop_start: header.loop_start() })
    }
}

fn header_of(xa: &[u8]) -> Option<Header> {
    Some(Decoder::new(xa).ok()?.header().clone())
}

/// A hash, since a team's pictures may not fit in memory once they are decoded.
fn looks(png: &[u8]) -> Option<u64> {
    Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(Appearance::of_png(png).ok()?))
}

/// What becomes of an original that is converted to a WAV, and packed as `model` was.
fn encoded_like(model: &[u8], original: &[u8]) -> Option<Vec<u8>> {
    let (header, mut options) = (header_of(model)?, EncodeOptions::default());
    (options.bits, options.loop_start) = (header.bits(), header.loop_start());
    mitama_xa::encode(&Decoder::new(original).ok()?.read_to_end().ok()?, &options).ok()
}
