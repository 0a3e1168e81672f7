use crate::Desk;
use std::process::Stdio;

#[test]
fn a_folder_of_audio_converts_around_a_bad_file() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/kunoichi.arc in");
    desk.write("in/cut.xa", &desk.read("in/YR1_00_0001.XA")[..100]);
    desk.write("out/cut.wav", "old");
    desk.refuses("xa2wav in -o out", &["cut.xa", "offset 100"]);
    assert_eq!(
        (desk.list("out"), desk.read("out/cut.wav")),
        (vec!["YR1_00_0001.wav".into(), "cut.wav".into()], b"old".to_vec())
    );
    desk.refuses("xa2wav in/cut.xa -o in/cut.xa", &["never overwritten"]);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/bgm.arc .");
    for line in [
        "xa2wav S001.xa -o -",
        "scrdump @/tropical/Scenario.dat",
        "mitama play @/game --seed 1 --json",
        "mitama check @/game",
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()),
            (Some(0), ""),
            "{line}"
        );
    }
}

#[test]
fn diagnostics_point_at_the_source() {
    let desk = Desk::new();
    desk.write_script("a.txt", "「あ」\r\n□ＷＡＩＴ　すこし\r\n");
    desk.refuses("scrdump a.txt", &["a.txt:2:7", "2 | □ＷＡＩＴ　すこし\n  |            ^^^^^^\n"]);
    desk.write("b.txt", "「あ」");
    desk.refuses("scrdump b.txt", &["UTF-8", "--encoding"]);
    assert_eq!(desk.run("scrdump b.txt --encoding utf-8"), "「あ」\n");
    desk.write("c.png", b"\x89PNG\0\0\0\x0DIHDR");
    desk.refuses("scrdump c.png", &["not a script"]);
}

#[test]
fn an_unknown_operator_needs_a_number_and_a_listing_passes_it_on() {
    let desk = Desk::new();
    desk.write("a.tsa", "scene \"a\"\nif \"x < 1\"\nexit");
    desk.refuses("scrasm a.tsa -o a.dat", &["a.tsa:2", "`<`", "--type"]);
    desk.run("scrasm a.tsa -o a.dat --type <=13");
    desk.run("scrdump a.dat -o b.tsa");
    desk.run("scrasm b.tsa -o b.dat");
    assert_eq!(desk.read("a.dat"), desk.read("b.dat"));
    assert_eq!(&desk.run("mitama expr encode x<1 --types-from a.dat")[40..50], "0d0000003c");
}

#[test]
fn a_damaged_save_is_never_overwritten() {
    let desk = Desk::new();
    desk.write("global.sav", b"\x02\0\0\0\x01\0\0\0a\0\0\0\0");
    for line in [
        "mitama sav global.sav g_a=1",
        "mitama play @/tropical --route 1 --globals global.sav",
        "mitama play @/tropical --save global.sav",
    ] {
        desk.refuses(line, &["global.sav"]);
    }
    assert_eq!(desk.read("global.sav").len(), 13);
}

#[test]
fn the_deepest_expression_fits_the_stack() {
    let desk = Desk::new();
    desk.write("a.tsa", format!("scene \"a\"\nif \"{}x\"\nexit", "- ".repeat(1023)));
    desk.run("scrasm a.tsa -o a.dat --type=-=3");
    assert_eq!(desk.run("scrdump --json a.dat").matches("negate").count(), 1023);
    assert!(desk.run("mitama check a.dat").contains("1 script"));
}
