//! Reading, writing and rewriting, against archives laid out by hand.

mod reference;

use mitama_arc::{Archive, Error, Name, Payload, Writer};
use proptest::collection::vec;
use proptest::prelude::*;
use std::io::Cursor;

/// Lays out records of (name, size, stored size, offset from the table's end) and a body.
fn by_hand(records: &[(&[u8], u32, u32, u32)], body: &[u8]) -> Vec<u8> {
    let mut table = Vec::new();
    for &(name, size, stored, offset) in records {
        table.extend(name.iter().chain(&[0; 24]).take(24));
        let offset = offset + 4 + 36 * records.len() as u32;
        table.extend([size, stored, offset].into_iter().flat_map(u32::to_le_bytes));
    }
    let table = table.iter().zip(b"arcana".iter().cycle()).map(|(a, b)| a.wrapping_sub(*b));
    [&(records.len() as u32).to_le_bytes(), &*table.collect::<Vec<u8>>(), body].concat()
}

fn contents(file: &[u8]) -> Vec<Result<Vec<u8>, String>> {
    let archive = Archive::open(Cursor::new(file)).unwrap();
    let read = |entry: &mitama_arc::Entry| entry.read(Cursor::new(file)).map_err(|e| e.to_string());
    archive.entries().iter().map(read).collect()
}

fn rewrite(base: &[u8], changes: &[(usize, Vec<u8>)], added: &[Vec<u8>]) -> Vec<u8> {
    let archive = Archive::open(Cursor::new(base)).unwrap();
    let out = Cursor::new(Vec::new());
    let mut writer = Writer::over(&archive, Cursor::new(base), out, added.len()).unwrap();
    for (index, data) in changes {
        writer.replace(*index, &Payload::pack(data.clone())).unwrap();
    }
    for data in added {
        writer.add(Name::new("new").unwrap(), &Payload::pack(data.clone())).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn writes_the_documented_layout() {
    let added = [b"abcabcabc".to_vec(), b"xyz".to_vec()];
    let expected = by_hand(&[(b"new", 9, 6, 0), (b"new", 3, 3, 6)], b"\x07abc\xEE\xF3xyz");
    assert_eq!(rewrite(&[0; 4], &[], &added), expected);
}

#[test]
fn case_is_folded_by_character_and_the_first_name_wins() {
    // ア and ヂ differ only by the case of their trail bytes, `A` and `a`.
    let records: [(&[u8], _, _, _); 4] =
        [(b"\x83A", 0, 0, 0), (b"\x83a", 0, 0, 0), (b"a.XA", 0, 0, 0), (b"A.xa", 0, 0, 0)];
    let archive = Archive::open(Cursor::new(by_hand(&records, b""))).unwrap();
    let found = ["ア", "ヂ", "A.xa", "b"].map(|name| archive.find(name).map(|e| e.index()));
    assert_eq!(found, [Some(0), Some(1), Some(2), None]);
}

#[test]
fn a_bad_entry_is_located_and_spares_the_others() {
    let records: [(&[u8], _, _, _); 4] =
        [(b"huge", u32::MAX, 2, 0), (b"ok", 2, 2, 0), (b"cut", 9, 9, 1), (b"dry", 9, 2, 0)];
    let expected = [
        Err("entry `huge` at offset 148: 2 stored bytes cannot unpack to 4294967295".into()),
        Ok(b"\xFFa".to_vec()),
        Err("entry `cut` at offset 149: its 9 bytes run past the end of the file, at 150".into()),
        Err("entry `dry` at offset 148: the data runs out after 1 of 9 bytes".into()),
    ];
    assert_eq!(contents(&by_hand(&records, b"\xFFa")), expected);
}

#[test]
fn foreign_files_are_refused() {
    for file in
        [&b"ab"[..], b"\x89PNG\r\n\x1a\n", &[0; 64], &[&[1, 0, 0, 0][..], &[7; 60]].concat()]
    {
        assert!(matches!(Archive::open(Cursor::new(file)), Err(Error::NotAnArchive { .. })));
    }
}

#[test]
fn names_must_read_back() {
    assert_eq!(Name::new("ソ.txt").unwrap().as_bytes(), b"\x83\\.txt");
    assert!(Name::new(&"a".repeat(24)).is_ok());
    assert!(matches!(Name::new(&"あ".repeat(13)), Err(Error::NameTooLong { length: 26, .. })));
    for name in ["é", "¥", "a\0"] {
        assert!(matches!(Name::new(name), Err(Error::NameNotCp932 { .. })), "{name}");
    }
}

#[test]
fn entries_larger_than_the_stream_buffers_read_back() {
    let added = [reference::picture(1), reference::text(400_000), vec![9; 300_000]];
    assert!(contents(&rewrite(&[0; 4], &[], &added)) == added.map(Ok));
}

#[test]
fn a_replacement_takes_the_old_payloads_place_between_the_gaps() {
    let base = by_hand(&[(b"b\0junk", 1, 1, 4), (b"a", 2, 2, 1)], b"-AA-B-");
    let expected = by_hand(&[(b"b\0junk", 1, 1, 5), (b"a", 3, 3, 1)], b"-xyz-B-");
    assert_eq!(rewrite(&base, &[(1, b"xyz".to_vec())], &[]), expected);
}

#[test]
fn new_data_never_completes_a_truncated_entry() {
    let base = by_hand(&[(b"cut", 9, 9, 0)], b"abc");
    let archive = Archive::open(Cursor::new(&base)).unwrap();
    let mut writer =
        Writer::over(&archive, Cursor::new(&base), Cursor::new(Vec::new()), 1).unwrap();
    writer.add(Name::new("new").unwrap(), &Payload::raw(vec![0; 20])).unwrap();
    assert!(matches!(writer.finish(), Err(Error::BadEntry { entry, .. }) if entry == "cut"));
    assert_eq!(
        contents(&rewrite(&base, &[(0, b"mended".to_vec())], &[])),
        [Ok(b"mended".to_vec())]
    );
}

proptest! {
    #[test]
    fn rewriting_any_layout_changes_only_what_was_asked(
        extents in vec((0..40_u32, 0..12_u32), 1..6),
        changes in vec((0..6_usize, vec(0..3_u8, 0..40)), 0..4),
        added in vec(vec(0..3_u8, 0..40), 0..3),
    ) {
        let records: Vec<_> = extents.iter().map(|&(at, len)| (&b"a"[..], len, len, at)).collect();
        let base = by_hand(&records, &(0..51).collect::<Vec<u8>>());
        prop_assert_eq!(&rewrite(&base, &[], &[]), &base);

        let changes: Vec<_> =
            changes.into_iter().map(|(i, data)| (i % extents.len(), data)).collect();
        let mut expected = contents(&base);
        changes.iter().for_each(|(index, data)| expected[*index] = Ok(data.clone()));
        expected.extend(added.iter().cloned().map(Ok));
        prop_assert_eq!(contents(&rewrite(&base, &changes, &added)), expected);
    }
}
