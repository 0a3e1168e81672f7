//! Any save writes back to itself, and an edit changes one variable.
#![no_main]

use tssystem::save::GlobalSave;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(save) = GlobalSave::parse(file) else { return };
    assert_eq!(save.to_bytes(), file);

    let mut edited = save.clone();
    edited.set("g_a", 5).unwrap();
    let edited = GlobalSave::parse(&edited.to_bytes()).unwrap();
    assert_eq!(edited.get("g_a"), Some(5));
    assert!(
        edited
            .iter()
            .filter(|(name, _)| name != "g_a")
            .eq(save.iter().filter(|(name, _)| name != "g_a"))
    );
});
