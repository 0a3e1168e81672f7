//! The codec against worked examples and the plain references.

mod reference;

use mitama_arc::lzss;
use proptest::collection::vec;
use proptest::prelude::*;

fn unpack(stored: &[u8], size: usize) -> Option<Vec<u8>> {
    let (mut fast, mut plain) = (vec![0xAA; size], vec![0x55; size]);
    let fast = lzss::decode(stored, &mut fast).ok().map(|()| fast);
    assert!(fast == reference::decode(stored, &mut plain).map(|()| plain));
    fast
}

#[test]
fn copies_read_the_initial_zeros_and_stop_at_the_size() {
    assert_eq!(unpack(&[0x02, 0x00, 0x01, 0x78], 5).unwrap(), b"\0\0\0\0x");
    assert_eq!(unpack(b"\x07abc\xEE\xF3 left over", 7).unwrap(), b"abcabca");
}

#[test]
fn input_that_runs_out_says_how_far_it_got() {
    assert_eq!(lzss::decode(b"\x07abc\xEE", &mut [0; 9]).unwrap_err().decoded, 3);
}

#[test]
fn encoding_is_shortest_beyond_one_window() {
    for data in [&reference::text(6000), &reference::picture(3)[9000..15000]] {
        let stored = lzss::encode(data);
        assert_eq!(stored.len(), reference::shortest_len(data));
        assert!(stored.len() <= reference::encode_greedy(data).len());
        assert_eq!(unpack(&stored, data.len()).unwrap(), data);
    }
}

#[test]
fn encoding_is_shortest_where_every_chain_is_long() {
    for values in [2, 3, 5] {
        let data = reference::static_noise(7000, values);
        let stored = lzss::encode(&data);
        assert_eq!(stored.len(), reference::shortest_len(&data));
        assert_eq!(unpack(&stored, data.len()).unwrap(), data);
    }
}

proptest! {
    #[test]
    fn any_stream_decodes_as_the_ring_does(
        stored in vec(any::<u8>(), 0..3000),
        size in 0..9000_usize,
    ) {
        unpack(&stored, size);
    }

    #[test]
    fn encoding_is_shortest_and_reads_back(
        runs in vec((0..4_u8, 1..4_usize, any::<bool>()), 0..60),
    ) {
        let run =
            |(byte, length, long)| vec![byte; if long && byte < 2 { length * 8 } else { length }];
        let data: Vec<u8> = runs.into_iter().flat_map(run).collect();
        let stored = lzss::encode(&data);
        prop_assert_eq!(stored.len(), reference::shortest_len(&data));
        prop_assert_eq!(unpack(&stored, data.len()), Some(data));
    }
}
