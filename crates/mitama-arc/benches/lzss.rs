//! Both directions of LZSS, each beside its plain reference.
#![allow(missing_docs, reason = "criterion's macros make public items")]

#[path = "../tests/reference/mod.rs"]
mod reference;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mitama_arc::lzss;

fn codec(criterion: &mut Criterion) {
    let inputs = [
        ("picture", reference::picture(1)),
        ("text", reference::text(1 << 20)),
        ("run", vec![7; 1 << 20]),
    ];
    for (name, data) in inputs {
        let (stored, mut output) = (lzss::encode(&data), data.clone());
        let mut group = criterion.benchmark_group(name);
        group.throughput(Throughput::Bytes(data.len() as u64));
        group.bench_function("decode", |b| b.iter(|| lzss::decode(&stored, &mut output)));
        group
            .bench_function("decode, ring", |b| b.iter(|| reference::decode(&stored, &mut output)));
        group.bench_function("encode", |b| b.iter(|| lzss::encode(&data)));
        group.bench_function("encode, greedy", |b| b.iter(|| reference::encode_greedy(&data)));
        group.finish();
    }
}

criterion_group!(benches, codec);
criterion_main!(benches);
