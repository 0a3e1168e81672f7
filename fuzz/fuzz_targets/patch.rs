//! Any patch that is read can be written again, and both copies change a game alike.
#![no_main]

use mitama_files::{File, Source};
use mitama_patch::Package;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

const GAME: [(&str, &[u8]); 2] = [
    ("text.arc", include_bytes!("../../docs/sample/game/text.arc")),
    ("Scenario.dat", include_bytes!("../../docs/sample/tropical/Scenario.dat")),
];

/// Checksums would keep most inputs out, so a manifest, a zero byte and data are zipped here too.
fn zipped(input: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in
        ["manifest.json", "data.bin"].iter().zip(input.splitn(2, |&byte| byte == 0))
    {
        zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    for bytes in [input.into(), zipped(input)] {
        let Ok(first) = Package::read(&File::in_memory("patch", bytes)) else { continue };
        let second = Package::read(&File::in_memory("patch", first.to_zip(None).unwrap())).unwrap();
        assert_eq!(first.table(), second.table());
        let game = Source::memory(GAME).list().unwrap();
        let changes = |package: &Package| {
            Vec::from_iter(package.changes_to(&game).map(|change| Some(change.ok()?.1)))
        };
        assert_eq!(changes(&first), changes(&second));
    }
});
