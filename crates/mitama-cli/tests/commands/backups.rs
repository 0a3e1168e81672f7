//! No plain command line destroys work.

use crate::Desk;

#[test]
fn an_input_is_refused_through_a_folder_that_does_not_exist_yet() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/text.arc s");
    desk.run("arc-extract @/game/bgm.arc s");
    desk.run("scrdump @/tropical/Scenario.dat -o a.tsa");
    desk.run("mitama play @/tropical --route 1 --globals g.sav");
    desk.write("work/yr1_00.json", "mine");
    for (line, word) in [
        ("mitama patch @/game @/english -o new/../@/game", "never overwritten"),
        ("scrdump s/yr1_00.txt -o new/../s/yr1_00.txt", "never overwritten"),
        ("scrasm a.tsa -o new/../a.tsa", "never overwritten"),
        ("xa2wav s/S001.xa -o new/../s/S001.xa", "never overwritten"),
        ("arc-pack s new/../@/game/text.arc --base @/game/text.arc", "never overwritten"),
        ("mitama export @/game new/../work --format json", "may hold work"),
        ("mitama play @/tropical --save new/../g.sav", "saved state"),
    ] {
        desk.refuses(line, &[word]);
    }
    assert!(!desk.path("new").exists());
    desk.run("mitama play @/tropical --route 2 --globals new/../g.sav");
    assert!(desk.run("mitama sav g.sav").contains("g_berry = 1"));
}

#[test]
fn converting_back_and_forth_keeps_the_original() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/bgm.arc v");
    let original = desk.read("v/S001.xa");
    desk.run("xa2wav v");
    assert!(!desk.exits(0, "xa2wav v").err.contains("backup"), "nothing differs");
    assert!(desk.exits(0, "wav2xa v --bits 4").err.contains("S001.xa.~1~"));
    desk.run("xa2wav v/S001.xa v/S001.xa.~1~");
    desk.run("wav2xa v --best --no-backup");
    assert_eq!(desk.list("v"), ["S001.wav", "S001.wav.~1~", "S001.xa", "S001.xa.~1~"]);
    assert!(desk.read("v/S001.xa.~1~") == original);
}

#[test]
fn edited_scripts_and_listings_are_kept_and_backups_are_not_packed() {
    let desk = Desk::new();
    for (line, file) in [
        ("arc-extract @/game/text.arc s", "s/yr1_00.txt"),
        ("scrdump @/tropical/Scenario.dat -o a.tsa", "a.tsa"),
    ] {
        for (number, edit) in [(1, "first"), (2, "second")] {
            desk.write(file, edit);
            let backup = format!("{file}.~{number}~");
            assert!(desk.exits(0, line).err.contains(&backup["s/".len()..]));
            assert_eq!(desk.read(&backup), edit.as_bytes());
        }
    }
    assert!(
        desk.exits(0, "arc-pack s new.arc --base @/game/text.arc")
            .err
            .contains("passed over 2 files")
    );
    assert!(desk.read("new.arc") == desk.read("docs/sample/game/text.arc"));
}

#[test]
fn an_archive_is_kept_once_and_whenever_it_would_lose_entries() {
    let desk = Desk::new();
    let original = desk.read("docs/sample/game/text.arc");
    desk.write("g/text.arc", &original);
    for edit in ["1", "2", "3"] {
        desk.write("mod/yr1_00.txt", edit);
        desk.run("arc-pack mod g/text.arc --base @/game/text.arc");
    }
    assert_eq!(desk.list("g"), ["text.arc", "text.arc.~1~"]);
    let modded = desk.read("g/text.arc");
    desk.run("arc-pack mod g/text.arc");
    assert!(desk.read("g/text.arc.~1~") == original && desk.read("g/text.arc.~2~") == modded);
}

#[test]
fn writing_a_games_file_back_unchanged_does_not_cost_it_its_backup() {
    let desk = Desk::new();
    let original = desk.read("docs/sample/game/text.arc");
    desk.run("arc-extract @/game/text.arc mod/scripts");
    desk.run("arc-pack mod/scripts copy/text.arc --base @/game/text.arc");
    desk.write("packed/text.arc", &original);
    desk.run("arc-pack mod/scripts packed/text.arc --base @/game/text.arc");
    desk.write("patched/text.arc", &original);
    desk.run("mitama patch @/game mod -o patched");
    desk.run("mitama patch @/game mod -o fresh");
    desk.write_script("mod/scripts/yr1_04.txt", "あ");
    for folder in ["copy", "packed", "patched", "fresh"] {
        desk.run(&format!("mitama patch @/game mod -o {folder}"));
        assert!(desk.read(&format!("{folder}/text.arc.~1~")) == original, "{folder}");
    }
}

#[test]
fn nor_does_copying_an_unchanged_build_over_it() {
    let desk = Desk::new();
    let original = desk.read("docs/sample/tropical/Scenario.dat");
    desk.run("scrdump --exact @/tropical/Scenario.dat -o a.tsa");
    desk.run("scrasm a.tsa -o built.dat");
    desk.write("game/Kiss.EXE", "MZ");
    std::fs::rename(desk.path("built.dat"), desk.path("game/Scenario.dat")).unwrap();
    let listing = String::from_utf8(desk.read("a.tsa")).unwrap();
    for mark in ["！", "？"] {
        desk.write("a.tsa", listing.replacen('。', mark, 1));
        desk.run("scrasm a.tsa -o game/Scenario.dat");
    }
    assert_eq!(desk.list("game"), ["Kiss.EXE", "Scenario.dat", "Scenario.dat.~1~"]);
    assert!(desk.read("game/Scenario.dat.~1~") == original);
}

#[test]
fn saves_edited_at_once_lose_no_update_and_a_typo_is_named() {
    let desk = Desk::new();
    desk.run("mitama play @/tropical --route 1 --globals s/g.sav");
    let start = |number| {
        let mut command = desk.command(&format!("mitama sav s/g.sav g_{number}=1"));
        command
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in (0..12).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(desk.run("mitama sav s/g.sav").lines().count(), 14);
    assert_eq!(desk.list("s"), ["g.sav"]);
    assert!(desk.exits(0, "mitama sav s/g.sav g_bery=1").err.contains("did you mean `g_berry`"));
}

#[test]
fn patching_again_keeps_an_archive_that_has_gained_entries() {
    let desk = Desk::new();
    desk.run("mitama export @/game work --format json");
    desk.write("out/text.arc", "first");
    desk.run("mitama patch @/game work -o out");
    desk.write("mod/extra.txt", "extra");
    desk.run("arc-pack mod out/text.arc --base @/game/text.arc --no-backup");
    let modded = desk.read("out/text.arc");
    desk.run("mitama patch @/game work -o out");
    assert!(desk.read("out/text.arc.~2~") == modded);
}
