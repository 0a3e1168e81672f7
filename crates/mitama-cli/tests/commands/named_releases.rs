//! What a release says that it is, and what the applier says of it.

use crate::Desk;
use crate::teams::{exported, translate};
use std::io::{Cursor, Read};

fn release(desk: &Desk, zip: &str, settings: &str) {
    translate(desk, "work/yr1_00.json", &[zip]);
    desk.write("work/mitama.toml", settings.replace(';', "\n"));
    desk.run(&format!("mitama release game work -o {zip}.zip"));
}

#[test]
fn the_applier_says_what_is_installed_and_what_it_will_become() {
    let desk = exported("あ");
    release(&desk, "plain", "");
    release(
        &desk,
        "nine",
        r#"name = "Faro";release = "1.9";language = "en";authors = ["Ana", "Bo"]"#,
    );
    release(&desk, "ten", r#"name = "Faro";release = "1.10";language = "en";authors = "Bo""#);
    release(&desk, "other", r#"name = "Beacon";release = "3""#);
    for (zip, words) in [
        ("plain", "The patch is installed"),
        ("nine", "The game has a patch without a name, with the fingerprint"),
        (
            "ten",
            "The game has Faro 1.9 (en), by Ana and Bo.\nThis will update it to Faro 1.10 (en), by Bo.",
        ),
        ("ten", "This patch is Faro 1.10 (en), by Bo.\nThe game has this patch already"),
        ("nine", "GO BACK to an older release: Faro 1.9"),
        (
            "other",
            "The game has Faro 1.9 (en), by Ana and Bo.\nA game holds one patch, so this will replace",
        ),
    ] {
        let said = desk.run(&format!("mitama-apply {zip}.zip game"));
        assert!(said.contains(words), "{said}");
    }
    desk.write_script("game/yr1_00.txt", "あ");
    assert!(!desk.run("mitama-apply ten.zip game").contains("Beacon"));
}

#[test]
fn the_note_starts_with_the_teams_own_words() {
    let desk = exported("あ");
    desk.write("work/léeme.txt", "\u{FEFF}¡Hola!\nGracias.\n");
    release(&desk, "one", r#"name = "Faro";readme = "léeme.txt""#);
    let said = desk.exits(0, "mitama release game work -o one.zip --release 2.0").err;
    assert!(!said.contains("not read"), "{said}");
    let (mut zip, mut note) =
        (zip::ZipArchive::new(Cursor::new(desk.read("one.zip"))).unwrap(), String::new());
    zip.by_name("translation-readme.txt").unwrap().read_to_string(&mut note).unwrap();
    assert!(note.starts_with("\u{FEFF}Faro 2.0\r\n\r\n¡Hola!\r\nGracias.\r\n"), "{note}");
}

#[test]
fn settings_that_would_mislead_or_leak_are_refused() {
    let desk = exported("あ");
    desk.write("diary.txt", "Private");
    for (settings, words) in [
        ("release = 1.10", "in quotes"),
        ("readme = \"../diary.txt\"", "inside this folder"),
        ("readme = \"absent.txt\"", "absent.txt"),
        ("name = \"Faro\\nThe patch is removed.\"", "one line"),
    ] {
        desk.write("work/mitama.toml", settings);
        desk.refuses("mitama release game work -o one.zip", &[words]);
    }
}
