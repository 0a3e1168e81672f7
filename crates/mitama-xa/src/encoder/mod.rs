//! Each block is coded against the decoder's real history, so errors never build up.

mod beam;
mod profile;
mod survey;

use crate::block::{self, FRAMES, History};
use crate::{Bits, Decoder, Error, Header, Pcm};
use profile::{Coded, Profile};

/// How hard the encoder searches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// Picks the best filter and shift for each block, and the nearest code for each sample.
    #[default]
    Normal,
    /// Also searches among sequences of codes: slightly cleaner, and far slower.
    Best,
}

/// Settings for [`encode`]. Start from the default and set what you need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EncodeOptions {
    /// The width of the codes.
    pub bits: Bits,
    /// How hard to search.
    pub effort: Effort,
    /// The frame that a looping player returns to. The format cannot tell 0 from none.
    pub loop_start: Option<u32>,
}

/// Encodes a whole `.xa` file, in which no sample overflows.
pub fn encode(pcm: &Pcm, options: &EncodeOptions) -> Result<Vec<u8>, Error> {
    let mut header = header_for(pcm, options)?;
    let channels = usize::from(header.channels);
    let mut file = Vec::with_capacity(Header::LEN + header.data_len as usize);
    file.extend(header.to_bytes());

    let mut histories = [History::default(); 2];
    for group in pcm.samples.chunks(FRAMES * channels) {
        for (channel, history) in histories[..channels].iter_mut().enumerate() {
            let mut targets = [0; FRAMES];
            for (target, frame) in targets.iter_mut().zip(group.chunks(channels)) {
                *target = frame[channel].into();
            }
            let coded = code_block(&targets, group.len() / channels, *history, options);
            file.push(coded.profile.byte());
            block::pack(options.bits, &coded.codes, &mut file);
            *history = coded.history;
        }
    }

    if header.loop_start != 0 {
        let decoded = Decoder::new(file.as_slice())?.read_to_end()?.samples;
        let before_loop = decoded[..header.loop_start as usize * channels].rchunks(channels);
        for (frame, age) in before_loop.zip([1, 0]) {
            for (history, &sample) in header.loop_history.iter_mut().zip(frame) {
                history[age] = sample;
            }
        }
        file[..Header::LEN].copy_from_slice(&header.to_bytes());
    }
    Ok(file)
}

fn header_for(pcm: &Pcm, options: &EncodeOptions) -> Result<Header, Error> {
    let channels @ (1 | 2) = usize::from(pcm.channels) else {
        return Err(Error::Channels(pcm.channels));
    };
    let Ok(sample_rate @ 1..) = u16::try_from(pcm.sample_rate) else {
        return Err(Error::SampleRate(pcm.sample_rate));
    };
    if !pcm.samples.len().is_multiple_of(channels) {
        return Err(Error::PartialFrame);
    }
    let field = |value: usize| u32::try_from(value).map_err(|_| Error::TooLong);
    let frames = pcm.samples.len() / channels;
    let header = Header {
        data_len: field(frames.div_ceil(FRAMES) * channels * options.bits.block_len())?,
        declared_frames: field(frames)?,
        sample_rate,
        bits: options.bits,
        channels: channels as u8,
        loop_start: options.loop_start.unwrap_or(0),
        loop_history: [[0; 2]; 2],
    };
    match header.loop_start() {
        Some(start) if start >= header.declared_frames => {
            Err(Error::LoopPastEnd { start, frames: header.declared_frames })
        }
        _ => Ok(header),
    }
}

/// Codes a block, of which the first `audible` samples count and the rest are padding.
fn code_block(
    targets: &[i32; FRAMES],
    audible: usize,
    history: History,
    options: &EncodeOptions,
) -> Coded {
    /// How many of the most promising profiles the slow search tries.
    const SEARCHED: usize = 4;

    let mut ranking = survey::rank(&targets[..audible], history, options.bits);
    let nearest = ranking
        .clone()
        // Filter 0 predicts nothing, so it can always keep in range.
        .chain([Profile::new(0, 0, options.bits)])
        .find_map(|profile| profile.code(targets, audible, history))
        .expect("filter 0 cannot overflow");
    match options.effort {
        Effort::Normal => nearest,
        Effort::Best => (ranking.by_ref().take(SEARCHED))
            .filter_map(|profile| beam::search(profile, targets, audible, history))
            .fold(nearest, |best, coded| if coded.error < best.error { coded } else { best }),
    }
}
