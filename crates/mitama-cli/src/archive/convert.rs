//! Between the games' formats and those that editors open.

use anyhow::{Context, Result, ensure};
use mitama_stage::Picture;
use mitama_xa::{Decoder, EncodeOptions};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conversion {
    Bmp,
    /// Already a PNG, once the archive has decoded it.
    Hse,
    Xa,
}

impl Conversion {
    /// The conversion for an entry, and the name of its result.
    pub fn of(file_name: &str) -> Option<(Self, String)> {
        let (stem, extension) = file_name.rsplit_once('.')?;
        let (conversion, extension) = match extension.to_ascii_lowercase().as_str() {
            "bmp" => (Self::Bmp, "png"),
            "hse" => (Self::Hse, "png"),
            "xa" => (Self::Xa, "wav"),
            _ => return None,
        };
        Some((conversion, format!("{stem}.{extension}")))
    }

    /// Converts a file back, unless it still looks or sounds exactly like the original entry.
    pub fn back(self, file: Vec<u8>, original: &[u8]) -> Result<Option<Vec<u8>>> {
        match self {
            Self::Bmp => {
                let picture = Picture::from_png(&file)?;
                Ok((Picture::from_bmp(original).as_ref() != Ok(&picture)).then(|| picture.to_bmp()))
            }
            Self::Hse if file == original => Ok(None),
            Self::Hse => {
                ensure!(file.starts_with(b"\x89PNG"), "not a PNG file");
                Ok(Some(file))
            }
            Self::Xa => {
                let (pcm, mut options) = (mitama_xa::wav::read(&file)?, EncodeOptions::default());
                if let Ok(mut decoder) = Decoder::new(original) {
                    if decoder.read_to_end().is_ok_and(|heard| heard == pcm) {
                        return Ok(None);
                    }
                    // The loop keeps its place in time, even if the audio was resampled.
                    let header = decoder.header();
                    let resampled = |frame| {
                        (u64::from(frame) * u64::from(pcm.sample_rate)
                            / u64::from(header.sample_rate()))
                        .try_into()
                        .unwrap_or(u32::MAX)
                    };
                    (options.bits, options.loop_start) =
                        (header.bits(), header.loop_start().map(resampled));
                }
                match mitama_xa::encode(&pcm, &options) {
                    Err(error @ mitama_xa::Error::LoopPastEnd { .. }) => Err(error).context(
                        "the original's loop point does not fit; make the .xa with `wav2xa` and \
                         pack that",
                    ),
                    encoded => Ok(Some(encoded?)),
                }
            }
        }
    }
}
