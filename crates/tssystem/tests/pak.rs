//! Archives laid out by hand, and rewrites of them.

use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::BTreeMap;
use std::io::Cursor;
use tssystem::Error;
use tssystem::pak::{Builder, MAX_DEPTH, Name, Pak, ROOT};

fn list(records: &[(&str, u32, u32)]) -> Vec<u8> {
    let record = |(name, a, b): &(&str, u32, u32)| {
        name.bytes()
            .chain([0; 32])
            .take(32)
            .chain(a.to_le_bytes())
            .chain(b.to_le_bytes())
            .collect::<Vec<_>>()
    };
    (records.len() as u32)
        .to_le_bytes()
        .into_iter()
        .chain(records.iter().flat_map(record))
        .collect()
}

/// The root's table and data, a gap, and then a folder's table and data, which two files share.
fn interleaved() -> Vec<u8> {
    let root = [list(&[("bg", 99, 187)]), list(&[("a\0junk", 0, 2)])].concat();
    let folder = [list(&[]), list(&[("b.HSE", 0, 2), ("c", 1, 1)])].concat();
    [&b"PACK\x60\0\0\0"[..], &root, b"AA-", &folder, &[255, 254], b"-"].concat()
}

fn contents(file: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let pak = Pak::open(Cursor::new(file)).unwrap();
    pak.entries()
        .iter()
        .map(|entry| (pak.path(entry), entry.read(Cursor::new(file)).unwrap()))
        .collect()
}

#[test]
fn tables_may_lie_among_the_data() {
    let expected =
        [("a".into(), b"AA".to_vec()), ("bg/b.HSE".into(), vec![1, 2]), ("bg/c".into(), vec![254])];
    assert_eq!(contents(&interleaved()), expected.into());
}

#[test]
fn a_new_archive_has_its_tables_first() {
    let mut builder = Builder::new();
    let folder = builder.add_folder(ROOT, Name::new("bg").unwrap()).unwrap();
    builder.add_file(folder, Name::new("b").unwrap(), 1).unwrap();
    builder.add_file(ROOT, Name::new("a").unwrap(), 2).unwrap();
    let mut file = Vec::new();
    builder.write(std::io::empty(), &mut file, |index| Ok([&b"B"[..], b"AA"][index])).unwrap();
    let tables = [list(&[("bg", 96, 146)]), list(&[("a", 0, 2)]), list(&[]), list(&[("b", 0, 1)])];
    assert_eq!(file, [&b"PACK\x90\0\0\0"[..], &tables.concat(), b"AAB"].concat());
}

#[test]
fn cycles_and_absurd_nesting_are_refused() {
    let nested = |next: fn(u32) -> u32| {
        let tables = (0..=MAX_DEPTH as u32 + 1)
            .flat_map(|level| [list(&[("a", next(level), 0)]), list(&[])].concat());
        Pak::open(Cursor::new(b"PACK\0\0\0\0".iter().copied().chain(tables).collect::<Vec<_>>()))
    };
    assert!(matches!(nested(|_| 56), Err(Error::Malformed { offset: 56, .. })));
    assert!(matches!(nested(|level| 56 + 48 * level), Err(Error::OverLimit { .. })));
}

#[test]
fn new_data_never_completes_a_truncated_entry() {
    let base = &interleaved()[..188];
    let mut builder = Builder::over(&Pak::open(Cursor::new(base)).unwrap());
    builder.add_file(ROOT, Name::new("new").unwrap(), 4).unwrap();
    let written = builder.write(Cursor::new(base), Vec::new(), |_| Ok(&b"data"[..]));
    assert!(matches!(written, Err(Error::BadEntry { entry, .. }) if entry == "b.HSE"));
}

proptest! {
    #[test]
    fn rewriting_changes_only_what_was_asked(
        changes in vec(prop::option::of(vec(any::<u8>(), 0..5)), 5),
    ) {
        let base = interleaved();
        let (mut builder, mut expected) =
            (Builder::over(&Pak::open(Cursor::new(&base))?), contents(&base));
        let mut data = BTreeMap::new();
        for (index, (path, change)) in
            ["a", "bg/b.HSE", "bg/c", "d.hse", "bg/new/e"].into_iter().zip(&changes).enumerate()
        {
            let Some(change) = change else { continue };
            let size = change.len() as u64;
            let index = match index {
                0..3 => builder.replace(index, size).map(|()| index)?,
                3 => builder.add_file(ROOT, Name::new(path)?, size)?,
                _ => builder
                    .add_folder(1, Name::new("new")?)
                    .and_then(|folder| builder.add_file(folder, Name::new("e")?, size))?,
            };
            data.insert(index, change.as_slice());
            expected.insert(path.into(), change.clone());
        }
        let mut file = Vec::new();
        builder.write(Cursor::new(&base), &mut file, |index| Ok(data[&index]))?;
        prop_assert_eq!(contents(&file), expected);
        prop_assert!(!data.is_empty() || file == base);
    }
}
