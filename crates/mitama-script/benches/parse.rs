//! Decoding and parsing a script, beside a reader that only finds its messages.
#![allow(missing_docs, reason = "criterion's macros make public items")]

#[path = "../tests/reference/mod.rs"]
mod reference;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use mitama_script::{Encoding, Script};

fn parse(criterion: &mut Criterion) {
    let bytes = Encoding::CP932.encode(&reference::sample()).unwrap();
    let mut group = criterion.benchmark_group("script");
    group.throughput(Throughput::Bytes(bytes.len() as u64));
    group.bench_function("parse", |b| b.iter(|| Script::parse(bytes.as_slice())));
    group.bench_function("messages, plain", |b| {
        b.iter(|| reference::messages(&encoding_rs::SHIFT_JIS.decode(&bytes).0))
    });
}

criterion_group!(benches, parse);
criterion_main!(benches);
