//! Both directions of KWD1, each beside its plain reference.
#![allow(missing_docs, reason = "criterion's macros make public items")]

#[path = "../tests/reference/mod.rs"]
mod reference;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mitama_xa::{Bits, Decoder, Effort, EncodeOptions, Pcm, encode};

fn codec(criterion: &mut Criterion) {
    let stereo =
        Pcm::new(22050, 2, reference::voice(1 << 16).iter().flat_map(|&s| [s, -s]).collect());
    for bits in [Bits::Four, Bits::Six, Bits::Eight] {
        let mut options = EncodeOptions::default();
        options.bits = bits;
        let (file, mut samples) = (encode(&stereo, &options).unwrap(), stereo.samples.clone());
        let mut group = criterion.benchmark_group(format!("{} bits", bits as u8));
        group.throughput(Throughput::Elements(samples.len() as u64)).sample_size(10);
        group.bench_function("decode", |b| {
            b.iter(|| {
                let mut decoder = Decoder::new(file.as_slice()).unwrap();
                while decoder.read(&mut samples).unwrap() > 0 {}
            });
        });
        group.bench_function("decode, plain", |b| {
            b.iter(|| reference::decode_into(&file, false, &mut samples))
        });
        group.bench_function("encode", |b| b.iter(|| encode(&stereo, &options)));
        options.effort = Effort::Best;
        group.bench_function("encode, best", |b| b.iter(|| encode(&stereo, &options)));
        group.bench_function("encode, exhaustive", |b| {
            b.iter(|| reference::encode_exhaustively(&stereo.samples, bits as u32))
        });
        group.finish();
    }
}

criterion_group!(benches, codec);
criterion_main!(benches);
