//! The codec against measured examples and the plain references.

mod reference;

use mitama_xa::{Bits, Decoder, Effort, EncodeOptions, Error, Overflow, Pcm, encode};
use proptest::collection::vec;
use proptest::prelude::*;

const WIDTHS: [Bits; 3] = [Bits::Four, Bits::Six, Bits::Eight];

fn file(bits: u8, channels: u8, frames: u32, blocks: &[u8]) -> Vec<u8> {
    let lengths = [blocks.len() as u32, frames].map(u32::to_le_bytes);
    [b"KWD1", lengths.as_flattened(), &[0x22, 0x56, bits, channels], &[0; 16], blocks].concat()
}

fn decode(file: &[u8]) -> Result<Vec<i16>, Error> {
    Ok(Decoder::new(file)?.read_to_end()?.samples)
}

fn options(bits: Bits, effort: Effort) -> EncodeOptions {
    let mut options = EncodeOptions::default();
    (options.bits, options.effort) = (bits, effort);
    options
}

#[test]
fn overflow_wraps_as_in_the_original_decoder() {
    let block = [&[0x20][..], &[0x7F; 32]].concat();
    assert_eq!(decode(&file(8, 1, 5, &block)).unwrap(), [32512, 25396, -13807, -12931, 20495]);
}

#[test]
fn the_blocks_bound_the_frame_count() {
    assert_eq!(decode(&file(4, 1, u32::MAX, &[0; 17 + 5])).unwrap().len(), 32);
    assert_eq!(decode(&file(4, 2, 0, &[])).unwrap(), []);
}

#[test]
fn damage_is_located() {
    let message = |file: &[u8]| decode(file).unwrap_err().to_string();
    let mut blocks = [0; 4 * 17];
    let whole = file(4, 2, 1, &blocks);
    assert_eq!(
        message(&whole[..90]),
        "truncated: the audio ends at offset 90, but should run to 100"
    );
    blocks[3 * 17] = 0x50;
    assert_eq!(
        message(&file(4, 2, 64, &blocks)),
        "block 3 at offset 83 uses filter 5, but the filters are 0 to 4"
    );
    assert_eq!(
        message(&file(5, 1, 0, &[])),
        "not KWD1 audio: expected 4, 6 or 8 bits at offset 14"
    );
}

#[test]
fn quality_matches_an_exhaustive_search_and_best_beats_it() {
    let pcm = Pcm::new(22050, 1, reference::voice(8000));
    for bits in WIDTHS {
        let snr = |effort| {
            let file = encode(&pcm, &options(bits, effort)).unwrap();
            reference::snr(&pcm.samples, &decode(&file).unwrap())
        };
        let exhaustive = reference::encode_exhaustively(&pcm.samples, bits as u32);
        let exhaustive = reference::snr(&pcm.samples, &exhaustive);
        assert!(snr(Effort::Normal) > exhaustive - 0.05, "{bits:?}");
        assert!(snr(Effort::Best) > exhaustive + 0.1, "{bits:?}");
    }
}

#[test]
fn the_header_holds_the_samples_before_the_loop() {
    let pcm = Pcm::new(22050, 2, reference::voice(4000));
    let mut options = EncodeOptions::default();
    assert_eq!(encode(&pcm, &options).unwrap()[16..32], [0; 16]);
    options.loop_start = Some(1000);
    let file = encode(&pcm, &options).unwrap();
    let heard = decode(&file).unwrap();
    assert_eq!(file[16..20], 1000_u32.to_le_bytes());
    assert_eq!(
        &file[20..28],
        [1996, 1998, 1997, 1999].map(|i| heard[i].to_le_bytes()).as_flattened()
    );
    options.loop_start = Some(2000);
    assert!(matches!(encode(&pcm, &options), Err(Error::LoopPastEnd { .. })));
}

#[test]
fn audio_that_the_header_cannot_describe_is_refused() {
    let refusal =
        |rate, channels| encode(&Pcm::new(rate, channels, vec![0; 3]), &EncodeOptions::default());
    assert!(matches!(refusal(96000, 1), Err(Error::SampleRate(96000))));
    assert!(matches!(refusal(44100, 3), Err(Error::Channels(3))));
    assert!(matches!(refusal(44100, 2), Err(Error::PartialFrame)));
}

proptest! {
    #[test]
    fn any_blocks_decode_as_the_reference_does_in_any_buffer(
        mut blocks in vec(any::<u8>(), 0..700),
        bits in prop::sample::select(&[4_u8, 6, 8]),
        channels in 1..=2_u8,
        frames in 0..700_u32,
        clamp: bool,
        buffer in 1..300_usize,
    ) {
        blocks.iter_mut().step_by(1 + 4 * usize::from(bits)).for_each(|profile| *profile %= 0x50);
        let file = file(bits, channels, frames, &blocks);
        let overflow = if clamp { Overflow::Clamp } else { Overflow::Wrap };
        let mut decoder = Decoder::new(file.as_slice())?.with_overflow(overflow);
        let mut expected = vec![0; decoder.remaining() as usize];
        let overflows = reference::decode_into(&file, clamp, &mut expected);

        let (mut samples, mut buffer) = (Vec::new(), vec![0; buffer]);
        while let count @ 1.. = decoder.read(&mut buffer)? {
            samples.extend_from_slice(&buffer[..count]);
        }
        prop_assert_eq!((samples, decoder.overflows()), (expected, overflows));
    }

    /// Long enough for the vector lanes. `loudest` moves it from all overflow to none.
    #[test]
    fn long_files_decode_as_the_reference_does(
        pattern in vec(any::<u8>(), 1..400),
        loudest in 0..12_u8,
        bits in prop::sample::select(&[4_u8, 6, 8]),
        channels in 1..=2_u8,
        frames in 4000..6000_u32,
        clamp: bool,
    ) {
        let block_len = 1 + 4 * usize::from(bits);
        let length = block_len * usize::from(channels) * frames.div_ceil(32) as usize;
        let mut blocks: Vec<u8> = pattern.into_iter().cycle().take(length).collect();
        for profile in blocks.iter_mut().step_by(block_len) {
            *profile = (*profile % 0x50) & 0xF0 | (*profile & 15).max(loudest);
        }
        let file = file(bits, channels, frames, &blocks);
        let overflow = if clamp { Overflow::Clamp } else { Overflow::Wrap };
        let mut decoder = Decoder::new(file.as_slice())?.with_overflow(overflow);
        let mut expected = vec![0; decoder.remaining() as usize];
        let overflows = reference::decode_into(&file, clamp, &mut expected);
        prop_assert_eq!(
            (decoder.read_to_end()?.samples, decoder.overflows()),
            (expected, overflows)
        );
    }

    #[test]
    fn even_clipped_audio_never_overflows(
        samples in vec(prop_oneof![Just(i16::MIN), Just(i16::MAX), Just(i16::MAX), any::<i16>()], 0..100),
        bits in prop::sample::select(&WIDTHS),
        effort in prop::sample::select(&[Effort::Normal, Effort::Best]),
    ) {
        let mut with_padding = vec![0; samples.len().next_multiple_of(32)];
        let file = encode(&Pcm::new(8000, 1, samples), &options(bits, effort))?;
        prop_assert_eq!(reference::decode_into(&file, false, &mut with_padding), 0);
    }
}
