//! Any snapshot that resumes can be stored again, and both copies play alike.
#![no_main]

use mitama_vm::{Decision, Machine, Program, Snapshot};
use std::sync::LazyLock;
use tssystem::scenario::Scenario;

static PROGRAM: LazyLock<Program> = LazyLock::new(|| {
    Program::from_scenario(
        &Scenario::parse(include_bytes!("../../docs/sample/tropical/Scenario.dat")).unwrap(),
    )
});

libfuzzer_sys::fuzz_target!(|json: &str| {
    let Ok(snapshot) = Snapshot::from_json(json) else { return };
    assert_eq!(Snapshot::from_json(&snapshot.to_json()).unwrap(), snapshot);
    let Ok(mut first) = Machine::resume(&PROGRAM, &snapshot) else { return };
    let mut second = Machine::resume(&PROGRAM, &first.snapshot()).unwrap();
    for decision in [Decision::Choose(1), Decision::New].repeat(10) {
        assert_eq!(first.next_event(), second.next_event());
        assert_eq!(first.answer(decision), second.answer(decision));
    }
});
