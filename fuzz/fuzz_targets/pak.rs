//! Any archive rewrites to itself, and a change leaves the other entries as they were.
#![no_main]

use std::io::Cursor;
use tssystem::pak::{Builder, Name, Pak, ROOT};

fn contents(file: &[u8]) -> Vec<(String, Option<Vec<u8>>)> {
    let pak = Pak::open(Cursor::new(file)).unwrap();
    pak.entries()
        .iter()
        .map(|entry| (pak.path(entry), entry.read(Cursor::new(file)).ok()))
        .collect()
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(pak) = Pak::open(Cursor::new(file)) else { return };
    let write = |builder: &Builder| {
        let mut out = Vec::new();
        builder.write(Cursor::new(file), &mut out, |_| Ok(&b"new"[..])).map(|()| out)
    };
    let mut builder = Builder::over(&pak);
    assert!(
        write(&builder)
            .map_or(pak.entries().iter().any(|entry| entry.offset() > u32::MAX.into()), |out| out
                == file)
    );

    let (mut expected, changed) = (contents(file), pak.entries().len() / 2);
    if builder.replace(changed, 3).is_ok() {
        expected[changed].1 = Some(b"new".to_vec());
    }
    let folder = builder.add_folder(ROOT, Name::new("f").unwrap()).unwrap();
    builder.add_file(folder, Name::new("a.hse").unwrap(), 3).unwrap();
    expected.push(("f/a.hse".into(), Some(b"new".to_vec())));
    let Ok(new_file) = write(&builder) else { return };
    for (new, old) in contents(&new_file).into_iter().zip(expected) {
        assert!(old.1.is_none() || new == old);
    }
});
