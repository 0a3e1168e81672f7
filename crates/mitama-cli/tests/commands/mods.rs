//! A team's folder with `scripts/` in it.

use crate::Desk;
use crate::teams::{pages, translate};
use serde_json::Value;

/// A game in `game/text.arc`. In these scripts, `;` stands for a line end.
pub fn game(scripts: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    for (name, text) in scripts {
        desk.write_script(&format!("source/{name}.txt"), &(text.replace(';', "\r\n") + "\r\n"));
    }
    desk.run("arc-pack source game/text.arc");
    desk
}

pub fn edit(desk: &Desk, name: &str, text: &str) {
    desk.write(&format!("mod/scripts/{name}.txt"), text.replace(';', "\n"));
}

fn checked(desk: &Desk, status: i32) -> (Vec<String>, Vec<String>) {
    let report: Value =
        serde_json::from_str(&desk.exits(status, "mitama check game --mod mod --json").out)
            .unwrap();
    let list = |key: &str, what: &str| {
        let spelt = |one: &Value| {
            format!("{} {}:{}", one[what], one["script"], one["line"]).replace('"', "")
        };
        report[key].as_array().unwrap().iter().map(spelt).collect()
    };
    (list("findings", "code"), list("lost", "kind"))
}

#[test]
fn the_samples_mod_installs_and_undoes_with_its_picture_converted() {
    let desk = Desk::new();
    let original = desk.read("docs/sample/game/text.arc");
    desk.run("mitama patch @/game @/mod -o patched");
    desk.run("mitama release @/game @/mod -o mod.zip");
    assert!(desk.run("mitama-apply mod.zip @/game").contains("The Cat at Dawn 1.0"));
    assert_eq!(desk.read("docs/sample/game/text.arc"), desk.read("patched/text.arc"));
    assert!(pages(&desk, "@/game --route 2,r0,2").last().unwrap().contains("猫の鳴き声"));
    desk.run("mitama check @/game");
    desk.run("arc-extract @/game/mitama.arc out");
    let png =
        mitama_stage::Picture::from_png(&desk.read("docs/sample/mod/assets/mitama.arc/CG02.png"));
    assert_eq!(mitama_stage::Picture::from_bmp(&desk.read("out/CG02.bmp")), png);
    desk.run("mitama-apply @/game --undo");
    assert_eq!(desk.read("docs/sample/game/text.arc"), original);
}

#[test]
fn a_new_sound_is_converted_too() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/se.arc out --convert");
    desk.write("mod/assets/se.arc/NEW.wav", desk.read("out/SE001.wav"));
    assert!(!desk.exits(0, "mitama patch @/game mod -o patched").err.contains("warning"));
    desk.run("arc-extract patched/se.arc again");
    assert!(desk.read("again/NEW.xa").starts_with(b"KWD1"));
}

#[test]
fn untouched_lines_keep_their_bytes_however_the_script_is_saved() {
    // CP932 has this kanji in two places, and an encoder picks the other.
    let (first, last) = (b"\xED\x40\x81\x60\r\n", b"\x82\xA4\r\n");
    let text = "纊〜\nい改\nう";
    let utf_16 =
        Vec::from_iter(format!("\u{FEFF}{text}\r\n").encode_utf16().flat_map(u16::to_le_bytes));
    let cp932 = tssystem::encode_text(&text.replace('〜', "～")).unwrap();
    for saved in
        [text.into(), format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(), utf_16, cp932]
    {
        let desk = Desk::new();
        desk.write("game/yr1_00.txt", [&first[..], b"\x82\xA2\r\n", last].concat());
        desk.write("mod/Scripts/YR1_00.TXT", saved);
        desk.run("mitama patch game mod -o patched");
        assert_eq!(
            desk.read("patched/yr1_00.txt"),
            [&first[..], b"\x82\xA2\x89\xFC\r\n", last].concat()
        );
    }
}

#[test]
fn what_the_game_cannot_read_is_a_located_error() {
    let desk = game(&[("yr1_00", "あ")]);
    edit(&desk, "yr1_00", "あ;café ñ;い;😀");
    desk.refuses("mitama check game --mod mod", &["yr1_00.txt:2", "`é`", "`ñ`", "yr1_00.txt:4"]);
    edit(&desk, "yr1_00", "// mine;?BMP BG001;??????");
    desk.refuses("mitama check game --mod mod", &["yr1_00.txt:2", "question marks"]);
    desk.write("mod/scripts/yr1_00.txt", b"ok\n\x82\xA0\xFF\xFF");
    desk.refuses("mitama release game mod -o mod.zip", &["yr1_00.txt:2", "neither UTF-8"]);
    edit(&desk, "yr1_00", "い");
    desk.write("mod/scripts/yr1_00 - Copy.txt", "う");
    desk.write("mod/scripts/art.png", "");
    let said = desk.exits(0, "mitama check game --mod mod").err;
    assert!(said.contains("Copy.txt: this is not read") && said.contains("art.png"), "{said}");
}

#[test]
fn a_picture_that_is_too_large_and_an_archive_that_is_cut_short_are_named() {
    let desk = Desk::new();
    let wide = mitama_project::Picture::from_fn(641, 2, |_, _| [9; 3]).unwrap();
    desk.write("docs/sample/mod/assets/mitama.arc/CG02.png", wide.to_png());
    assert!(desk.exits(0, "mitama release @/game @/mod -o mod.zip").err.contains("641 × 2 pixels"));
    desk.write("docs/sample/game/mitama.arc", &desk.read("docs/sample/game/mitama.arc")[..150_000]);
    assert!(desk.exits(0, "mitama check @/game").err.contains("past the end of the file"));
    desk.refuses("mitama release @/game @/mod -o cut.zip", &["past the end of the file"]);
}

#[test]
fn slips_in_new_lines_are_named_by_check_and_by_a_build() {
    let desk = game(&[("yr1_00", "あ")]);
    edit(
        &desk,
        "yr1_00",
        &format!("あ;ＢＭＰ　ＢＧ００２;説「END」;{};□JMP nowhere", "長".repeat(31)),
    );
    let findings = checked(&desk, 1).0;
    assert_eq!(findings[findings.len() - 2..], ["missing-mark yr1_00:2", "overflow yr1_00:4"]);
    let said = desk.exits(0, "mitama patch game mod -o patched").err;
    assert!(said.contains("62 cells") && said.contains("`nowhere`"), "{said}");
}

#[test]
fn a_translation_lies_over_the_mod() {
    let desk = game(&[("yr1_00", "あ")]);
    edit(&desk, "yr1_00", "あ;い");
    desk.run("mitama export game mod --format json");
    translate(&desk, "mod/yr1_00.json", &["A", "B"]);
    assert_eq!(pages(&desk, "game --mod mod"), ["A", "B"]);
    assert!(desk.run("mitama find game --mod mod い").starts_with("yr1_00:2"));
    desk.run("mitama patch game mod -o patched");
    assert_eq!(pages(&desk, "patched"), ["A", "B"]);
    assert!(
        desk.exits(0, "mitama export game po --format po --from mod").err.contains("no scripts")
    );
    assert!(
        desk.text("po/yr1_00.po").contains("msgstr \"B\"") && !desk.path("po/_aside.po").exists()
    );
}

#[test]
fn only_what_is_new_is_reported() {
    let start = "あ;□SLT;「左」 l;「右」 r;「迷」 nowhere;□SEND;□l;□LOD a;□r;い;□END;死";
    let desk = game(&[("yr1_00", start), ("a", "う;え;□END")]);
    let none = Vec::<String>::new;
    edit(&desk, "yr1_00", &format!("新;新;{}", start.replace(";い;", ";いいえ;")));
    assert_eq!(checked(&desk, 0), (none(), none()));
    desk.run("mitama release game mod -o mod.zip");

    edit(&desk, "yr1_00", &format!("新;{}", start.replace("□LOD a", "□END").replace(";い;", ";")));
    edit(&desk, "orphan", "お;□END");
    let (findings, lost) = checked(&desk, 0);
    assert_eq!(findings, ["unreachable a:1", "unreachable orphan:1"]);
    assert_eq!(lost, ["message a:1", "message a:2", "ending a:3", "message yr1_00:10"]);
    let said = desk.run("mitama check game --mod mod");
    assert!(
        said.contains("lost: 2 messages at a:1-2") && said.contains("why: the mod removes it"),
        "{said}"
    );
    desk.run("mitama graph game --mod mod -o story.dot");
    assert!(
        ["changed, 1 lost", "3 lost", "new"]
            .iter()
            .all(|words| desk.text("story.dot").contains(words))
    );

    edit(&desk, "yr1_00", start);
    edit(&desk, "a", "う;え;□LOD missing");
    std::fs::remove_file(desk.path("mod/scripts/orphan.txt")).unwrap();
    assert_eq!(checked(&desk, 1), (vec!["missing-script a:3".into()], vec!["ending a:3".into()]));
    desk.refuses(
        "mitama release game mod -o broken.zip",
        &["a:3", "`missing`", "nothing was written"],
    );
    assert!(!desk.path("broken.zip").exists());
}

#[test]
fn a_message_that_moves_to_a_new_script_is_not_lost() {
    let desk = game(&[("yr1_00", "あ;い;う")]);
    edit(&desk, "yr1_00", "あ;□LOD b");
    edit(&desk, "b", "い;う");
    assert_eq!(checked(&desk, 0).1, ["ending yr1_00:3"]);
}

#[test]
fn tropical_kiss_is_modded_through_its_listing() {
    let desk = Desk::new();
    desk.run("scrdump @/tropical/Scenario.dat -o mod/scripts/Scenario.tsa");
    assert!(
        desk.exits(0, "mitama check @/tropical --mod mod")
            .err
            .contains("no script of this folder differs")
    );
    let listing = desk.text("mod/scripts/Scenario.tsa");
    desk.write(
        "mod/scripts/Scenario.tsa",
        listing.replace("\"g_lemon = 1\"", "\"g_lemon = 2\"").replace("いらっしゃい。", "まいど。"),
    );
    assert!(desk.run("mitama check @/tropical --mod mod").contains("lost: 1 ending at secret:"));
    desk.write("mod/scripts/plans.txt", "More lemons");
    assert!(desk.exits(0, "mitama release @/tropical mod -o mod.zip").err.contains("plans.txt"));
    desk.run("mitama-apply mod.zip @/tropical");
    assert!(pages(&desk, "@/tropical --route 1")[0].starts_with("まいど。"));
    desk.run("mitama-apply @/tropical --undo");

    desk.write("mod/scripts/Scenario.tsa", listing + "jump \"nowhere\"\n");
    desk.refuses("mitama play @/tropical --mod mod", &["Scenario.tsa:", "`nowhere`"]);
}

#[test]
fn a_file_that_a_merge_or_an_editor_has_spoilt_is_refused() {
    let cases = [
        (
            "yr1_00",
            "あ;<<<<<<< HEAD;い;=======;う;>>>>>>> bob",
            "yr1_00.txt:2: this marks a conflict",
        ),
        // Python's `cp932` codec makes this of `□END` in UTF-8.
        ("yr1_00", "あ;笆｡END", "yr1_00.txt:2: this file was UTF-8"),
        ("yr1_00.txt", "あ;□END", "ends in .txt twice"),
    ];
    for (name, text, cause) in cases {
        let desk = game(&[("yr1_00", "あ;□END")]);
        edit(&desk, name, text);
        desk.refuses("mitama release game mod -o mod.zip", &[cause]);
    }
    let desk = game(&[("yr1_00", "あ;□END")]);
    // `□ＥＮＤ` after `あいう`, as iconv writes them in GBK.
    let gbk = b"\xA4\xA2\xA4\xA4\xA4\xA6\n\xA1\xF5\xA3\xC5\xA3\xCE\xA3\xC4\n";
    desk.write("mod/scripts/yr1_00.txt", gbk);
    desk.refuses(
        "mitama release game mod -o mod.zip",
        &["yr1_00.txt: this is in another encoding"],
    );
}

#[test]
fn a_name_that_is_pasted_from_a_command_is_one_that_the_engine_finds() {
    let desk = Desk::new();
    edit(&desk, "yr1_04", "□ＬＯＤ　ＮＥＷ");
    edit(&desk, "ＮＥＷ", "□ＢＭＰ　ＣＧ０２;あ;□ＥＮＤ");
    desk.run("mitama patch @/game mod -o patched");
    assert!(desk.run("arc-extract patched/text.arc --list").contains("new.txt"));
    let picture = desk.read("docs/sample/mod/assets/mitama.arc/CG02.png");
    desk.write("mod/assets/mitama.arc/ＣＧ０２.png", picture);
    desk.refuses("mitama patch @/game mod -o patched", &["will look for `CG02.bmp`"]);
}

#[test]
fn a_battle_file_may_be_saved_as_a_script_may() {
    let desk = Desk::new();
    desk.write("mod/assets/battle.arc/cat.pty", "\u{FEFF}\"黒猫\"\n");
    desk.write("mod/assets/battle.arc/dog.chr", "\"犬\"\n");
    assert!(!desk.exits(0, "mitama patch @/game mod -o patched").err.contains("wrap"));
    desk.run("arc-extract patched/battle.arc out");
    let files = ["out/cat.pty", "out/dog.chr"].map(|path| desk.read(path));
    assert_eq!(files, [&b"\"\x8D\x95\x94L\"\r\n"[..], b"\"\x8C\xA2\"\r\n"]);
    desk.write("mod/assets/battle.arc/dog.chr", "\"犬\"\n\"é\"");
    desk.refuses("mitama patch @/game mod -o patched", &["dog.chr:2", "`é`"]);
}

#[test]
fn an_empty_patch_is_not_said_to_be_installed() {
    let desk = game(&[("yr1_00", "あ")]);
    edit(&desk, "yr1_00", "あ");
    assert!(desk.exits(0, "mitama release game mod -o mod.zip").err.contains("no script differs"));
    assert!(desk.run("mitama-apply mod.zip game").contains("has no changes"));
}
