//! A mod's saves, read marks and reports, from one of its releases to the next.

use crate::{Folder, after, files, open, pages, scenario, script, scripts};
use mitama_project::{
    Beat, File, Format, LineReport, Move, Output, Project, Scene, Settings, Source,
};
use std::collections::BTreeMap;

/// One release of a mod, as its maker and as a player have it.
struct Release {
    studio: Project,
    reader: Project,
}

/// `word` is put before each line as its translation, unless it is empty.
fn release_of(game: &Folder, (name, bytes): (&str, Vec<u8>), toml: &str, word: &str) -> Release {
    let desk = tempfile::tempdir().unwrap();
    let (mut studio, work, zip) = (open(game), desk.path().join("mod"), desk.path().join("a.zip"));
    studio.export(Format::Json, &[]).unwrap().write(&work).unwrap();
    std::fs::create_dir(work.join("scripts")).unwrap();
    std::fs::write(work.join("scripts").join(name), bytes).unwrap();
    std::fs::write(work.join("mitama.toml"), toml).unwrap();
    studio.read_translation(&Source::folder(&work), Settings::default()).unwrap();
    for entry in Vec::from_iter(studio.entries()).into_iter().filter(|_| !word.is_empty()) {
        studio.set_entry(&entry.id, Some(&format!("{word} {}", entry.source))).unwrap();
    }
    studio.write_release(&studio.patch().unwrap(), &zip, &Output::without_backups()).unwrap();
    let zip = File::in_memory("a.zip", std::fs::read(zip).unwrap());
    Release { studio, reader: Project::open_to_read(&files(game), Some(&zip)).unwrap().0 }
}

fn release(text: &str, word: &str) -> Release {
    let game = scripts(&[("yr1_00", "一")]);
    release_of(&game, ("yr1_00.txt", script(text)), "name = 'Cats'", word)
}

fn scene_after(project: &Project, moves: &[Move]) -> Scene {
    project.scene(&after(project, moves)).unwrap()
}

/// The line of the script at which a save opens, and whether that is without a notice.
fn load(project: &Project, saved: &Scene) -> (u32, bool) {
    let resumed = project.resume(&saved.bookmark, &saved.place, BTreeMap::new()).unwrap();
    (project.scene(&resumed.bookmark).unwrap().line, resumed.is_sure)
}

fn reported(release: &Release, moves: &[Move]) -> LineReport {
    let report = release.reader.report(&after(&release.reader, moves)).unwrap();
    report.to_string().parse().unwrap()
}

const FIRST: &str = "□SLT;「左」 l;「右」 r;□l;左;□END;□r;一;はい;二;はい;四";
const TO_THE_SECOND_YES: [Move; 2] = [Move::Choose(1), Move::Next(3)];

#[test]
fn a_save_follows_its_line_and_its_options() {
    let saved = scene_after(&release(FIRST, "old").reader, &TO_THE_SECOND_YES);
    let changes = [
        ("", "", (11, true)),
        ("一;", "零;一;□WAIT 1;", (13, true)),
        ("一;", "はい;一;", (12, true)),
        ("二;", "二;零;", (12, true)),
        ("一;", "二;はい;零;一;", (14, true)),
        ("一;はい;二;はい;四", "はい", (8, false)),
        ("「左」 l;「右」 r", "「みぎ」 r;「左」 l", (11, false)),
        // Their option is gone, so they choose again.
        ("「右」 r", "「上」 l", (1, false)),
        ("「左」 l;「右」 r", "「左」 r", (1, false)),
        ("「左」 l;「右」 r", "「左」 r;「右」 l", (1, false)),
        // A new roll is made for them, before their option or after it.
        ("□SLT;", "□RND 8 2;□SLT;", (12, false)),
        ("一;", "一;□RND 8 2;", (12, false)),
        ("「左」 l;「右」 r", "「右」 r;「左」 l", (11, true)),
        ("「左」 l;", "「上」 l;「左」 l;", (12, true)),
        ("「右」", "「みぎ」", (11, false)),
        ("一;はい;二;はい", "一;ええ;二;ええ", (11, false)),
        // With the menu gone, the line is still found.
        ("□SLT;「左」 l;「右」 r;□l;左;□END;", "", (5, false)),
    ];
    for (old, new, expected) in changes {
        for word in ["", "new"] {
            let later = release(&FIRST.replacen(old, new, 1), word).reader;
            assert_eq!(load(&later, &saved), expected, "{new} {word}");
        }
    }
}

#[test]
fn a_save_whose_route_has_a_new_menu_opens_at_that_menu() {
    let saved = scene_after(&release(FIRST, "").reader, &TO_THE_SECOND_YES);
    let later =
        release(&format!("前;□SLT;「甲」 a;「乙」 b;□b;別;別二;□END;□a;{FIRST}"), "").reader;
    let resumed = later.resume(&saved.bookmark, &saved.place, BTreeMap::new()).unwrap();
    let scene = later.scene(&resumed.bookmark).unwrap();
    assert!(matches!(scene.beat, Beat::Menu { .. }) && !resumed.is_sure, "{scene:?}");
    assert_eq!(scene.line, 2);
}

#[test]
fn a_save_passes_over_its_answer_to_a_menu_that_is_gone() {
    let first = release(&format!("□SLT;「甲」 a;「乙」 b;□b;□END;□a;{FIRST}"), "").reader;
    let saved = scene_after(&first, &[Move::Choose(0), Move::Choose(1), Move::Next(3)]);
    assert_eq!(load(&release(FIRST, "").reader, &saved), (11, false));
}

#[test]
fn a_save_does_not_pass_over_a_visit_to_a_menu_that_has_lost_its_option() {
    let hub = "□h;□SLT;「赤」 a;「青」 b;「緑」 c;□a;赤だ;□JMP h;□b;青だ;□JMP h;□c;終";
    let visits = [0, 1, 0].map(|option| [Move::Choose(option), Move::Next(1)]).concat();
    let saved = scene_after(&release(hub, "").reader, &[&visits[..], &[Move::Choose(2)]].concat());
    let later = release(&hub.replace("「青」 b;", ""), "").reader;
    let resumed = later.resume(&saved.bookmark, &saved.place, BTreeMap::new()).unwrap();
    assert_eq!((resumed.bookmark.route.0.len(), resumed.is_sure), (1, false));
}

#[test]
fn only_new_lines_are_unread_whatever_the_translation() {
    let read = release(FIRST, "old").reader.reach().unwrap().lines;
    let later = release(&FIRST.replace("一;", "零;一;"), "new").reader;
    let unread = later.reach().unwrap().lines.into_iter().filter(|mark| !read.contains(mark));
    let unread = unread.map(|mark| later.target_of_mark(&mark).unwrap());
    assert_eq!(Vec::from_iter(unread), ["yr1_00:8"]);
    assert_eq!(pages(&later, &after(&later, &[Move::Choose(0)])), ["new 左"]);
    assert!(later.contents().unwrap().has_both_languages);
}

#[test]
fn a_report_names_its_line_after_the_mod_and_its_translation_have_changed() {
    let report = reported(&release(FIRST, "old"), &TO_THE_SECOND_YES);
    let found = |old: &str, new: &str| {
        let found = release(&FIRST.replace(old, new), "new").studio.reported(&report)?;
        Some((found.target, found.is_sure, found.bookmark.is_some()))
    };
    assert_eq!(found("一;", "二;はい;零;一;"), Some(("yr1_00:14".into(), true, true)));
    assert_eq!(found("「右」", "「上」"), Some(("yr1_00:11".into(), true, false)));
    assert_eq!(found("二;はい;", ""), Some(("yr1_00:9".into(), false, false)));
    assert_eq!(found("はい", "ええ"), Some(("yr1_00:11".into(), false, false)));
    assert_eq!(found("はい;二;はい;", ""), None);
}

#[test]
fn a_report_names_its_line_when_a_translation_adds_pages_to_a_modded_scenario() {
    let listing =
        r#"scene "a";begin;text "一";return;begin;text "二";return;begin;text "三";return"#;
    let game = scenario(r#"scene "a";begin;text "一";return"#);
    let file = ("Scenario.txt", listing.replace(';', "\n").into());
    let long = release_of(&game, file, "wrap = 4\nlines = 1", "aaa bbb");
    let report = reported(&long, &[Move::Next(1)]);
    let target = long.studio.reported(&report).unwrap().target;
    let scene = long.studio.scene(&long.studio.bookmark(&target, None).unwrap()).unwrap();
    assert!(matches!(&scene.beat, Beat::Page { text, .. } if text.source == "二"), "{scene:?}");
}

#[test]
fn saves_are_kept_by_a_mods_name_and_never_with_the_games_own() {
    let game = scripts(&[("yr1_00", "一")]);
    let key = |toml: &str, text: &str, word: &str| {
        release_of(&game, ("yr1_00.txt", script(text)), toml, word).reader.contents().unwrap().key
    };
    let cats = key("name = 'Cats'", "猫", "");
    assert_eq!(key("name = 'Cats'", "猫;猫二", "new"), cats);
    let original = Project::open_to_read(&files(&game), None).unwrap().0.contents().unwrap().key;
    let mut keys = vec![original, cats, key("name = 'Dogs'", "猫", ""), key("", "猫", "new")];
    keys.sort();
    keys.dedup();
    assert_eq!(keys.len(), 4);
}

#[test]
fn an_installed_release_is_known_without_its_zip() {
    let (desk, mut package) = (tempfile::tempdir().unwrap(), mitama_patch::Package::of_a_mod());
    let path = desk.path().join("yr1_00.txt");
    std::fs::write(&path, "Old").unwrap();
    package.add(&File::on_disk(&path), &mitama_patch::Change::Bytes("New".into())).unwrap();
    package.apply(desk.path()).unwrap();
    let names = ["yr1_00.txt", "mitama-originals/yr1_00.txt", "mitama-originals/state.json"];
    let files = names.map(|name| File::on_disk(desk.path().join(name)));
    let (reader, _) = Project::open_to_read(&files, None).unwrap();
    assert_eq!(reader.contents().unwrap().release, Some(package.fingerprint()));
}

#[test]
fn a_new_script_for_a_game_of_loose_ones_is_played() {
    let game = scripts(&[("yr1_00", "一;□LOD extra")]);
    for (word, expected) in [("", "二"), ("two", "two 二")] {
        let release = release_of(&game, ("extra.txt", script("二")), "name = 'Cats'", word);
        assert_eq!(pages(&release.reader, &after(&release.reader, &[Move::Next(1)])), [expected]);
    }
}
