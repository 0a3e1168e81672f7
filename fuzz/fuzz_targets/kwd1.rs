//! The decoder agrees with the plain one in any buffer size, and the encoder never overflows.
#![no_main]

#[path = "../../crates/mitama-xa/tests/reference/mod.rs"]
mod reference;

use mitama_xa::{Decoder, EncodeOptions, Overflow};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(decoder) = Decoder::new(file) else { return };
    // The header's padding is free to steer the test.
    let (clamp, mut buffer) = (file[28] & 1 == 1, vec![0; 1 + usize::from(file[29])]);
    let mut decoder = decoder.with_overflow(if clamp { Overflow::Clamp } else { Overflow::Wrap });
    let mut samples = Vec::new();
    loop {
        match decoder.read(&mut buffer) {
            Ok(0) => break,
            Ok(count) => samples.extend_from_slice(&buffer[..count]),
            Err(_) => return assert!(Decoder::new(file).unwrap().read_to_end().is_err()),
        }
    }
    let mut plain = vec![0; samples.len()];
    assert_eq!(reference::decode_into(file, clamp, &mut plain), decoder.overflows());
    assert_eq!(samples, plain);

    // A buffer that is large enough for the vector lanes.
    let overflow = if clamp { Overflow::Clamp } else { Overflow::Wrap };
    let pcm = Decoder::new(file).unwrap().with_overflow(overflow).read_to_end().unwrap();
    assert_eq!(pcm.samples, plain);

    let mut options = EncodeOptions::default();
    options.bits = decoder.header().bits();
    let encoded = mitama_xa::encode(&pcm, &options).unwrap();
    assert_eq!(reference::decode_into(&encoded, false, &mut plain), 0);
});
