//! A save overwrites nothing that changed meanwhile.

use crate::{FORMATS, Team, main_file};
use mitama_project::{Act, Column, Error, Format};
use std::fs::{self, File};
use std::io::Write;
use std::time::Duration;

#[test]
fn a_newcomer_with_the_same_size_and_time_is_not_overwritten() {
    let mut team = Team::new("あ;い", Format::Po);
    team.translate(0, "Mine");
    let path = team.folder.join("a.po");
    let time = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, team.text("a.po").replace("Mine", "Hers")).unwrap();
    File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    team.translate(1, "Next");
    assert_eq!(team.patched(), "Hers;Next");
}

#[test]
fn a_file_that_is_replaced_during_a_save_keeps_its_newcomer() {
    let script = Vec::from_iter((0..400).map(|line| format!("文{line}"))).join(";");
    let mut other = Team::new(&script, Format::Xlsx);
    other.translate(0, "Hers");
    for delay in 0..12 {
        let mut team = Team::new(&script, Format::Xlsx);
        let [part, path] = ["sync.tmp", "translation.xlsx"].map(|name| team.folder.join(name));
        fs::write(&part, other.read("translation.xlsx")).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| {
                std::thread::sleep(Duration::from_millis(4 * delay));
                fs::rename(&part, &path).unwrap();
            });
            team.translate(1, "Mine");
        });
        team.restart();
        team.restore_all();
        assert!(team.patched().starts_with("Hers;Mine;"), "after {delay}");
    }
}

#[test]
fn a_save_waits_for_a_program_that_is_rewriting_the_file() {
    let mut team = Team::new("あ;い;う", Format::Po);
    team.translate(0, "A");
    team.translate(2, "U");
    let whole = team.text("a.po");
    let half = whole.rfind("\n\n").unwrap();
    let mut rewritten = File::create(team.folder.join("a.po")).unwrap();
    rewritten.write_all(&whole.as_bytes()[..half]).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_millis(100));
            rewritten.write_all(&whole.as_bytes()[half..]).unwrap();
            drop(rewritten);
        });
        team.translate(1, "I");
    });
    assert_eq!(team.patched(), "A;I;U");
    assert!(team.project.history(&team.id(2)).iter().all(|event| event.what == Act::Saved));
}

#[test]
fn a_file_that_is_empty_or_cut_short_is_never_written() {
    for format in FORMATS {
        let mut team = Team::new("あ;い", format);
        team.translate(0, "Saved before");
        let base = team.project.line(&team.id(0)).unwrap().work;
        let mut mine = base.clone();
        mine.tl = Some("A".into());
        let (name, whole) = (main_file(format), team.read(&main_file(format)));
        for length in [0, whole.len() - 12] {
            team.write(&name, &whole[..length]);
            let outcome = team.project.save_line(&team.id(0), &base, &mine);
            assert!(matches!(outcome, Err(Error::NotSaved { .. })), "{format:?}: {outcome:?}");
            assert_eq!(team.read(&name), whole[..length]);
        }
    }
}

#[test]
fn a_rename_changes_all_of_its_files_or_none() {
    let mut team = Team::new("澪「あ」", Format::Json);
    team.edit("a.json", |json| json.replace('澪', "Mio"));
    team.write("~$a.json", "");
    let refusal = team.try_typing("v1-speaker:澪", Column::Tl, "Myo").unwrap_err().to_string();
    assert!(refusal.contains("a.json is open"), "{refusal}");
    assert!(!team.folder.join("_speakers.json").exists());
    assert_eq!(team.patched(), "Mio「あ」");
}

#[test]
fn a_line_of_a_script_that_has_no_file_gets_one_in_the_usual_format() {
    for format in [Format::Json, Format::Po] {
        let mut team = Team::new("澪「あ」;い", format);
        team.rename("澪", "Mio");
        fs::remove_file(team.folder.join(main_file(format))).unwrap();
        team.restart();
        team.translate(1, "I");
        assert!(team.text(&main_file(format)).contains('あ'));
        assert_eq!(team.patched(), "Mio「あ」;I");
    }
}
