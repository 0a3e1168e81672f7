//! Any scenario survives writing, an empty edit and an exact listing.
#![no_main]

#[path = "../../crates/tssystem/tests/reference/mod.rs"]
mod reference;

use tssystem::listing::{self, Detail};
use tssystem::scenario::{Opcode, Scenario};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(scenario) = Scenario::parse(file) else { return };
    assert_eq!(scenario.to_bytes(), file);
    assert_eq!(scenario.edit().finish().unwrap(), scenario);
    let again = |detail| {
        listing::assemble(&listing::print(&scenario, detail), &Default::default()).unwrap()
    };
    assert_eq!(again(Detail::Exact).to_bytes(), file);

    let owned = |scenario: &Scenario| {
        scenario.instructions().map(|i| (i.opcode.0, i.argument.to_vec())).collect::<Vec<_>>()
    };
    assert_eq!(owned(&again(Detail::Readable)).len(), owned(&scenario).len());
    let mut edit = scenario.edit();
    edit.insert(0, Opcode::BEGIN, Vec::new());
    let edited = edit.finish().unwrap();
    let encrypted_elsewhere = reference::file(&[0; 8], &owned(&edited), &[]);
    assert_eq!(owned(&Scenario::parse(&encrypted_elsewhere).unwrap())[1..], owned(&scenario));
});
