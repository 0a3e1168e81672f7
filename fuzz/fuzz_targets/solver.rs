//! On arbitrary programs, the solver agrees with an exhaustive search on the machine.
#![no_main]

#[path = "../../crates/mitama-routes/tests/reference/mod.rs"]
mod reference;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((dialect, genes)) = bytes.split_first() else { return };
    let genes = &genes.as_chunks().0[..(genes.len() / 4).min(40)];
    let program = if dialect % 2 == 0 {
        reference::random_scripts(genes)
    } else {
        reference::random_scenario(genes)
    };
    reference::compare(&program, 0.05);
});
