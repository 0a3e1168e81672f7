//! Decrypting and parsing at two sizes, beside a plain reader.
#![allow(missing_docs, reason = "criterion's macros make public items")]

#[path = "../tests/reference/mod.rs"]
mod reference;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use tssystem::scenario::Scenario;

fn parse(criterion: &mut Criterion) {
    for megabytes in [2, 20] {
        let file = reference::generated(megabytes * 1_000_000);
        let mut group = criterion.benchmark_group(format!("{megabytes} MB"));
        group.throughput(Throughput::Bytes(file.len() as u64)).sample_size(10);
        group.bench_function("parse", |b| b.iter(|| Scenario::parse(&file).unwrap()));
        group.bench_function("parse, plain", |b| b.iter(|| reference::instructions(&file)));
    }
}

criterion_group!(benches, parse);
criterion_main!(benches);
