//! Whatever assembles lists again to the same bytes, and every error is on a real line.
#![no_main]

use tssystem::listing::{self, Detail};

libfuzzer_sys::fuzz_target!(|text: &str| {
    match listing::assemble(text, &Default::default()) {
        Ok(scenario) => {
            let again =
                listing::assemble(&listing::print(&scenario, Detail::Exact), &Default::default());
            assert_eq!(again.unwrap().to_bytes(), scenario.to_bytes());
            assert_eq!(
                tssystem::scenario::Scenario::parse(&scenario.to_bytes()).unwrap().to_bytes(),
                scenario.to_bytes()
            );
        }
        Err(errors) => {
            assert!(errors.iter().all(|error| (1..=text.lines().count()).contains(&error.line)))
        }
    }
});
