//! Patches written by hand from the format's page, as a stranger might write them.

use mitama_files::{File, Source};
use mitama_patch::{Change, Error, Package, undo};
use serde_json::{Value, json};
use std::fs;
use std::io::{Cursor, Write};
use zip::write::SimpleFileOptions;

/// The SHA-256 of `abc`, from FIPS 180.
const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
/// `xy`, and then two bytes from the second of the original.
const STEPS: &[u8] = b"\x02xy\x02\x01";

fn manifest(name: &str) -> Value {
    let change = json!({"whole": {"size": 4, "steps": {"start": 0, "end": 5}}});
    json!({"version": 1, "files": [{"name": name, "sha256": ABC, "change": change}], "table": null})
}

fn zip(manifest: &Value, data: &[u8]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("manifest.json", manifest.to_string().as_bytes()), ("data.bin", data)] {
        zip.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read(manifest: &Value, data: &[u8]) -> Result<Package, Error> {
    Package::read(&File::in_memory("patch", zip(manifest, data)))
}

fn game() -> tempfile::TempDir {
    let game = tempfile::tempdir().unwrap();
    fs::write(game.path().join("A.TXT"), "abc").unwrap();
    game
}

#[test]
fn a_patch_of_version_1_applies_in_any_letter_case() {
    let (game, mut manifest) = (game(), manifest("a.txt"));
    manifest["table"] = json!({"tunnel": "e900"});
    let outcome = read(&manifest, STEPS).unwrap().apply(game.path()).unwrap();
    assert_eq!(outcome.written, ["A.TXT", "sjis_ext.bin"]);
    assert_eq!(fs::read(game.path().join("A.TXT")).unwrap(), b"xybc");
    assert_eq!(fs::read(game.path().join("sjis_ext.bin")).unwrap(), b"\xE9\0");
}

#[test]
fn a_loan_is_copied_from_the_untouched_file_and_from_no_other() {
    let borrowing = |name: &str| {
        let mut manifest = manifest("a.txt");
        manifest["files"][0]["change"]["whole"]["loans"] = json!([{"name": name, "sha256": ABC}]);
        // `xy`, and then the last byte of the original and the first of the loan.
        read(&manifest, b"\x02xy\x02\x02")
    };
    let (game, package) = (game(), borrowing("b.txt").unwrap());
    assert!(
        matches!(package.apply(game.path()), Err(Error::Missing { name, .. }) if name == "b.txt")
    );
    fs::write(game.path().join("B.txt"), "abd").unwrap();
    assert!(package.apply(game.path()).unwrap_err().to_string().contains("B.txt is not the file"));
    assert_eq!(fs::read(game.path().join("A.TXT")).unwrap(), b"abc");

    fs::write(game.path().join("B.txt"), "abc").unwrap();
    read(&manifest("b.txt"), STEPS).unwrap().apply(game.path()).unwrap();
    package.apply(game.path()).unwrap();
    let texts = ["A.TXT", "B.txt"].map(|name| fs::read(game.path().join(name)).unwrap());
    assert_eq!(texts, [&b"xyca"[..], b"abc"]);
    for name in ["../b.txt", "game.exe", "text.arc"] {
        assert!(matches!(borrowing(name), Err(Error::NotGameData { .. })), "{name}");
    }
}

#[test]
fn a_record_of_version_1_is_undone() {
    let game = game();
    let originals = game.path().join("mitama-originals");
    fs::create_dir(&originals).unwrap();
    fs::rename(game.path().join("A.TXT"), originals.join("A.TXT")).unwrap();
    let record =
        |name| json!({"version": 1, "files": [{"name": name, "original": ABC, "patched": []}]});

    fs::write(originals.join("state.json"), record("../A.TXT").to_string()).unwrap();
    assert!(matches!(undo(game.path()), Err(Error::NotGameData { .. })));
    fs::write(originals.join("state.json"), record("A.TXT").to_string()).unwrap();
    assert_eq!(undo(game.path()).unwrap().restored, ["A.TXT"]);
    assert_eq!(fs::read(game.path().join("A.TXT")).unwrap(), b"abc");
}

#[test]
fn only_game_data_in_the_folder_may_be_named() {
    let paths = ["../a.txt", r"..\a.txt", "/a.txt", "C:a.txt", "game.exe:a.txt", "sub/a.txt", ""];
    let programs = ["game.exe", "winmm.DLL", "a.bat", "a.txt.lnk", "game.exe.", "game.exe\0.txt"];
    for name in paths.into_iter().chain(programs).chain(["mitama.ini", "uif_config.json"]) {
        assert!(matches!(read(&manifest(name), STEPS), Err(Error::NotGameData { .. })), "{name}");
    }
    for name in ["new.txt", "con.txt"] {
        let outcome = read(&manifest(name), STEPS).unwrap().apply(game().path());
        assert!(matches!(outcome, Err(Error::Missing { .. })), "{name}");
    }
}

#[test]
fn a_program_is_refused_under_any_name() {
    let program = [&b"MZ"[..], &[0; 0x3A], b"\x40\0\0\0PE\0\0"].concat();
    let (game, mut package) = (game(), Package::default());
    package.add(&File::in_memory("a.txt", "abc"), &Change::Bytes(program)).unwrap();
    assert!(matches!(package.apply(game.path()), Err(Error::NotGameData { .. })));
    assert_eq!(fs::read_dir(game.path()).unwrap().count(), 1);
}

#[test]
fn sizes_are_refused_before_they_are_believed() {
    for pointer in ["/files/0/change/whole/size", "/files/0/change/whole/steps/end"] {
        let mut manifest = manifest("a.txt");
        *manifest.pointer_mut(pointer).unwrap() = json!(u32::MAX);
        assert!(matches!(read(&manifest, STEPS), Err(Error::OverLimit { .. })), "{pointer}");
    }
    assert!(matches!(read(&manifest("a.txt"), &[0; 1 << 20]), Err(Error::Damaged(_))));
}

#[test]
fn a_later_version_is_told_from_damage() {
    let later = read(&json!({"version": 2, "files": "anything"}), b"");
    assert!(matches!(later, Err(Error::Newer { version: 2, .. })));
}

#[test]
fn no_damaged_byte_gives_another_result() {
    let whole = zip(&manifest("a.txt"), STEPS);
    let game = Source::memory([("a.txt", "abc")]).list().unwrap();
    for at in 0..whole.len() {
        let mut flipped = whole.clone();
        flipped[at] ^= 1 << (at % 8);
        for bytes in [flipped, whole[..at].into()] {
            if let Ok(package) = Package::read(&File::in_memory("patch", bytes)) {
                let changes = package.changes_to(&game).map(|change| change.unwrap().1);
                assert_eq!(Vec::from_iter(changes), [Change::Bytes("xybc".into())]);
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn links_are_not_followed_out_of_the_game() {
    for link in ["b.txt", "mitama-originals"] {
        let (game, outside) = (game(), game());
        let (target, name) = if link == "b.txt" { ("A.TXT", link) } else { ("", "a.txt") };
        std::os::unix::fs::symlink(outside.path().join(target), game.path().join(link)).unwrap();
        let refusal =
            read(&manifest(name), STEPS).unwrap().apply(game.path()).unwrap_err().to_string();
        assert!(refusal.starts_with(&*game.path().join(link).to_string_lossy()), "{refusal}");
        assert_eq!(fs::read(outside.path().join("A.TXT")).unwrap(), b"abc");
        assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_new_script_needs_a_plain_name_and_what_was_in_its_way_comes_back() {
    /// The SHA-256 of no bytes, from NIST's test vectors.
    const EMPTY: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
    let adding = |name: &str| {
        let change = json!({"new": {"size": 2, "steps": {"start": 0, "end": 5}}});
        let file = json!({"name": name, "sha256": EMPTY, "change": change});
        read(&json!({"version": 1, "files": [file], "table": null}), b"\x02xy\x00\x00")
    };
    for name in ["con.txt", "NUL.a.txt", "a?.txt", "../a.txt", "a.chr", "a.arc", "a.dll"] {
        assert!(matches!(adding(name), Err(Error::NotGameData { .. })), "{name}");
    }
    for (name, written) in [("b.txt", "b.txt"), ("a.txt", "A.TXT")] {
        let game = game();
        adding(name).unwrap().apply(game.path()).unwrap();
        assert_eq!(fs::read(game.path().join(written)).unwrap(), b"xy");
        undo(game.path()).unwrap();
        assert_eq!(fs::read(game.path().join("A.TXT")).unwrap(), b"abc");
        assert_eq!(fs::read_dir(game.path()).unwrap().count(), 1);
    }
}
