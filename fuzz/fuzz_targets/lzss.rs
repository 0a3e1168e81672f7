//! The decoder agrees with the ring buffer, and the encoder with a brute-force search.
#![no_main]

#[path = "../../crates/mitama-arc/tests/reference/mod.rs"]
mod reference;

use mitama_arc::lzss;

libfuzzer_sys::fuzz_target!(|input: (u16, &[u8])| {
    let (size, data) = (usize::from(input.0) / 4, input.1);
    let (mut fast, mut plain) = (vec![1; size], vec![2; size]);
    let decoded = lzss::decode(data, &mut fast).is_ok();
    assert_eq!(decoded, reference::decode(data, &mut plain).is_some());
    assert!(!decoded || fast == plain);

    let (stored, mut again) = (lzss::encode(data), vec![0; data.len()]);
    reference::decode(&stored, &mut again).unwrap();
    assert_eq!(again, data);
    assert!(data.len() > 200 || stored.len() == reference::shortest_len(data));
});
