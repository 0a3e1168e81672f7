//! Whatever reads as WAV and fits KWD1 keeps its shape through both formats.
#![no_main]

use mitama_xa::{Decoder, EncodeOptions, wav};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(pcm) = wav::read(file) else { return };
    let Ok(encoded) = mitama_xa::encode(&pcm, &EncodeOptions::default()) else { return };
    let mut written = Vec::new();
    wav::stream(&mut Decoder::new(encoded.as_slice()).unwrap(), &mut written).unwrap();
    let heard = wav::read(&written).unwrap();
    assert_eq!(heard, Decoder::new(encoded.as_slice()).unwrap().read_to_end().unwrap());
    assert_eq!(
        (heard.sample_rate, heard.channels, heard.samples.len()),
        (pcm.sample_rate, pcm.channels, pcm.samples.len())
    );
});
