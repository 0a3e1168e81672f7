//! Any archive rewrites to itself, and replacing one entry leaves the others as they were.
#![no_main]

#[path = "../../crates/mitama-arc/tests/reference/mod.rs"]
mod reference;

use mitama_arc::{Archive, Entry, Payload, Writer};
use std::io::Cursor;

fn read(file: &[u8], entry: &Entry) -> Option<Vec<u8>> {
    let data = entry.read(Cursor::new(file)).ok();
    if entry.is_compressed() && entry.check().is_ok() {
        let stored = &file[entry.offset() as usize..][..entry.stored_size() as usize];
        let mut plain = vec![0; entry.size() as usize];
        assert_eq!(data, reference::decode(stored, &mut plain).map(|()| plain));
    }
    data
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(archive) = Archive::open(Cursor::new(file)) else { return };
    let rewrite = |change: Option<usize>| {
        let mut writer = Writer::over(&archive, Cursor::new(file), Cursor::new(Vec::new()), 0)?;
        change.map_or(Ok(()), |index| writer.replace(index, &Payload::raw(b"new".to_vec())))?;
        writer.finish().map(Cursor::into_inner)
    };
    assert_eq!(rewrite(None).unwrap(), file);

    let changed = archive.entries().len() / 2;
    let Ok(new_file) = rewrite(Some(changed)) else { return };
    for (old, new) in
        archive.entries().iter().zip(Archive::open(Cursor::new(&new_file)).unwrap().entries())
    {
        let expected = if old.index() == changed { Some(b"new".to_vec()) } else { read(file, old) };
        assert!(expected.is_none() || read(&new_file, new) == expected);
    }
});
