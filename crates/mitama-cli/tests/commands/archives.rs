use crate::Desk;
use mitama_arc::{Archive, Name, Payload, Writer};
use mitama_stage::Picture;
use std::io::Cursor;

pub fn archive(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = Writer::new(Cursor::new(Vec::new()), entries.len()).unwrap();
    for (name, data) in entries {
        writer.add(Name::new(name).unwrap(), &Payload::raw(data.to_vec())).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn entry(file: &[u8], name: &str) -> Vec<u8> {
    Archive::open(Cursor::new(file)).unwrap().find(name).unwrap().read(Cursor::new(file)).unwrap()
}

#[test]
fn awkward_names_stay_inside_and_are_restored() {
    let desk = Desk::new();
    let entries = |second: &'static [u8]| {
        archive(&[("z", b"1"), ("../up", b"2"), ("Z", second), ("NUL", b"4")])
    };
    desk.write("a.arc", entries(b"3"));
    assert_eq!(desk.exits(0, "arc-extract a.arc out").err.matches("is written as").count(), 3);
    assert_eq!(desk.list("out"), ["%4EUL", "..%2Fup", "Z%~2", "z"]);
    desk.write("out/Z%~2", "new");
    desk.run("arc-pack out b.arc --base a.arc");
    assert_eq!(desk.read("b.arc"), entries(b"new"));
}

#[test]
fn a_bad_entry_spares_the_others_and_the_archive_spares_itself() {
    let (desk, file) = (
        Desk::new(),
        archive(&[("good", b"1"), ("a.arc", b"2"), ("bad.xa", b"3"), ("cut", b"444")]),
    );
    desk.write("here/a.arc", &file[..file.len() - 1]);
    desk.refuses(
        "arc-extract here/a.arc here --convert",
        &["a.arc: entry `cut` at offset 151", "never overwritten", "`bad.xa`"],
    );
    assert_eq!(desk.list("here"), ["a.arc", "bad.xa", "good"]);
    assert_eq!(desk.read("here/a.arc").len(), file.len() - 1);
}

#[test]
fn only_matches_in_any_case() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/mitama.arc out --only cg* --only *_1.BMP --convert");
    assert_eq!(desk.list("out"), ["CG01.png", "t01_1.png"]);
    desk.refuses("arc-extract @/game/mitama.arc out --only nothing", &["no entry matches"]);
}

#[test]
fn an_edited_png_goes_back_as_the_bmp_that_it_stands_for() {
    let (desk, picture) =
        (Desk::new(), Picture::from_fn(3, 2, |x, y| [x as u8, y as u8, 9]).unwrap());
    desk.write("in/cg01.PNG", picture.to_png());
    desk.run("arc-pack in new.arc --base @/game/mitama.arc");
    assert_eq!(entry(&desk.read("new.arc"), "CG01.bmp"), picture.to_bmp());
    desk.write("in/CG01.bmp", "another");
    desk.refuses("arc-pack in new.arc --base @/game/mitama.arc", &["both change the same entry"]);
}

#[test]
fn a_resampled_wav_keeps_its_loop_in_time() {
    let desk = Desk::new();
    let audio = |rate, loop_start| {
        let mut options = mitama_xa::EncodeOptions::default();
        (options.bits, options.loop_start) = (mitama_xa::Bits::Four, loop_start);
        mitama_xa::encode(&mitama_xa::Pcm::new(rate, 1, vec![0; 500]), &options).unwrap()
    };
    desk.write("a.arc", archive(&[("a.xa", &audio(8000, Some(100)))]));
    desk.write("a.xa", audio(16000, None));
    desk.run("xa2wav a.xa -o in/");
    desk.run("arc-pack in b.arc --base a.arc");
    assert_eq!(entry(&desk.read("b.arc"), "a.xa"), audio(16000, Some(200)));
}

#[test]
fn what_cannot_be_packed_leaves_the_output_alone() {
    let desk = Desk::new();
    ["in/é", "in/sub/a", "in/a_name_of_twenty_five_byt", "old.arc"]
        .into_iter()
        .for_each(|file| desk.write(file, "old"));
    desk.refuses("arc-pack in old.arc", &["é", "CP932", "subfolder", "the limit is 24"]);
    assert_eq!(
        (desk.read("old.arc"), desk.list("")),
        (b"old".to_vec(), vec!["docs".into(), "in".into(), "old.arc".into()])
    );
    desk.exits(2, "arc-pack in old.zip");
}

#[test]
fn a_pak_keeps_its_folders_and_encodes_hse() {
    let desk = Desk::new();
    desk.write("in/bg/a.HSE", b"\x89PNG");
    std::fs::create_dir(desk.path("in/empty")).unwrap();
    desk.run("arc-pack in a.pak");
    assert!(desk.read("a.pak").ends_with(b"\x77\xB0\xB2\xB9"));
    desk.run("arc-extract a.pak out --convert");
    assert_eq!(
        (desk.list("out"), desk.read("out/bg/a.png")),
        (vec!["bg".into(), "empty".into()], b"\x89PNG".to_vec())
    );
}

#[cfg(unix)]
#[test]
fn links_in_the_output_folder_are_not_followed() {
    let desk = Desk::new();
    ["in/bg/a", "in/b", "outside/b", "out/c"].into_iter().for_each(|file| desk.write(file, file));
    desk.run("arc-pack in a.pak");
    std::os::unix::fs::symlink("../outside", desk.path("out/bg")).unwrap();
    std::os::unix::fs::symlink("../outside/b", desk.path("out/b")).unwrap();
    desk.refuses("arc-extract a.pak out", &["link"]);
    assert_eq!(
        (desk.list("outside"), desk.read("outside/b"), desk.read("out/b")),
        (vec!["b".into()], b"outside/b".to_vec(), b"in/b".to_vec())
    );
}
