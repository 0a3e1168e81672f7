//! What Windows does differently. Most of it can be tried on any system.

use crate::Desk;
use mitama_arc::{Name, Payload, Writer};
use std::io::Cursor;

#[test]
fn wildcards_work_without_a_shell() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/bgm.arc bgm");
    for name in ["声 [1].XA", "声 1.xa", "other.xa", "._声 [2].xa"] {
        desk.write(&format!("音 [a]/{name}"), desk.read("bgm/S001.xa"));
    }
    desk.run(r#"xa2wav "音 [a]/声 [?].xa" -o one"#);
    assert_eq!(desk.list("one"), ["声 [1].wav"]);
    desk.run(r#"xa2wav "音 [a]/*.xa" -o all"#);
    assert_eq!(desk.list("all"), ["other.wav", "声 1.wav", "声 [1].wav"]);
    desk.run("wav2xa all/o*");
    assert!(desk.path("all/other.xa").is_file());
    desk.refuses("xa2wav *.xa", &["no file matches"]);
}

#[test]
fn names_that_windows_reserves_come_out_and_go_back_in() {
    let (desk, names) = (Desk::new(), ["CON", "nul.txt", "Com1.xa", "a:b", "dot."]);
    let mut writer = Writer::new(Cursor::new(Vec::new()), names.len()).unwrap();
    for name in names {
        writer.add(Name::new(name).unwrap(), &Payload::raw(name.into())).unwrap();
    }
    desk.write("古い 箱.arc", writer.finish().unwrap().into_inner());
    desk.run(r#"arc-extract "古い 箱.arc""#);
    let read = |file: &String| desk.text(&format!("古い 箱/{file}"));
    let mut contents = Vec::from_iter(desk.list("古い 箱").iter().map(read));
    contents.sort();
    assert_eq!(contents, ["CON", "Com1.xa", "a:b", "dot.", "nul.txt"]);
    desk.run(r#"arc-pack "古い 箱" new.arc --base "古い 箱.arc""#);
    assert_eq!(desk.read("new.arc"), desk.read("古い 箱.arc"));
}

#[cfg(windows)]
#[test]
fn a_file_that_another_program_has_open_is_named_and_left_alone() {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ: u32 = 1;

    let desk = Desk::new();
    desk.run("arc-extract @/game/text.arc text");
    desk.write("out/text.arc", "old");
    let mut options = std::fs::File::options();
    let open = options.read(true).share_mode(SHARE_READ).open(desk.path("out/text.arc")).unwrap();
    desk.refuses("arc-pack text out/text.arc", &["text.arc", "another program"]);
    assert_eq!(
        (desk.list("out"), desk.text("out/text.arc")),
        (vec!["text.arc".into()], "old".into())
    );
    drop(open);
    desk.run("arc-pack text out/text.arc");
}
