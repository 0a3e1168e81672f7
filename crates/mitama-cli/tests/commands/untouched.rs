//! A zip fits a player's game, whatever its maker has left in their own, and has none of their drafts.

use crate::Desk;
use crate::borrowing::{noise, spells_out};
use crate::mods::{edit, game};
use crate::teams::{pages, translate};

/// As `cp` does, this drops the file's time.
fn copy(desk: &Desk, from: &str, to: &str) {
    desk.write(to, desk.read(from));
}

#[test]
fn a_trial_build_that_was_copied_over_the_game_stops_a_release() {
    let desk = game(&[("yr1_00", "あ")]);
    copy(&desk, "game/text.arc", "untouched.arc");
    // The later builds start from the earlier ones, and the last gives the game's own file back.
    for (word, status) in [("い", 1), ("う", 1), ("あ", 0)] {
        edit(&desk, "yr1_00", word);
        desk.run("mitama patch game mod -o patched");
        copy(&desk, "patched/text.arc", "game/text.arc");
        edit(&desk, "yr1_00", "え");
        let checked = desk.exits(0, "mitama check game --mod mod").err;
        let released = desk.exits(status, "mitama release game mod -o mod.zip").err;
        for said in [checked, released] {
            assert_eq!(said.contains("text.arc: this is a trial build"), status == 1, "{said}");
        }
    }
    assert!(desk.read("game/text.arc") == desk.read("untouched.arc"));
}

#[test]
fn so_does_a_build_of_a_scenario_of_a_picture_or_of_a_translation() {
    let desk = Desk::new();
    desk.run("scrdump --exact @/tropical/Scenario.dat -o kiss/scripts/Scenario.tsa");
    let listing = String::from_utf8(desk.read("kiss/scripts/Scenario.tsa")).unwrap();
    desk.write("kiss/scripts/Scenario.tsa", listing.replacen('。', "！", 1));
    desk.write("art/assets/mitama.arc/NEW.bmp", noise(1, 0, 0, 9).to_bmp());
    for (game, folder, file) in [
        ("tropical", "kiss", "Scenario.dat"),
        ("game", "art", "mitama.arc"),
        ("game", "@/english", "text.arc"),
    ] {
        let (release, own) = (
            format!("mitama release @/{game} {folder} -o mod.zip"),
            format!("docs/sample/{game}/{file}"),
        );
        desk.run(&format!("mitama patch @/{game} {folder} -o patched"));
        copy(&desk, &own, "untouched");
        copy(&desk, &format!("patched/{file}"), &own);
        desk.refuses(&release, &["untouched copy"]);
        copy(&desk, "untouched", &own);
        desk.run(&release);
    }
    assert!(!desk.path("docs/sample/english/mitama-history").exists());
}

/// As a copy on Windows does, this keeps the file's time.
fn bring(desk: &Desk, name: &str) {
    let to = desk.path(&format!("docs/sample/game/{name}"));
    std::fs::rename(desk.path(&format!("patched/{name}")), to).unwrap();
}

#[test]
fn so_does_the_build_of_another_folder_if_it_has_kept_its_time() {
    let (desk, release) = (Desk::new(), "mitama release @/game mod -o mod.zip");
    let picture = noise(1, 0, 0, 9).to_bmp();
    desk.write("art/assets/mitama.arc/NEW.bmp", &picture);
    desk.run("mitama patch @/game art -o patched");
    // This build's `text.arc` is the game's own.
    bring(&desk, "text.arc");
    edit(&desk, "yr1_04", "あ;□END");
    desk.run(release);

    // The script now needs a picture that only this copy of the game has.
    bring(&desk, "mitama.arc");
    edit(&desk, "yr1_04", "□BMP NEW;あ;□END");
    let cause = "mitama.arc: this is a trial build";
    desk.refuses(release, &[cause]);
    desk.write("mod/assets/mitama.arc/NEW.bmp", &picture);
    desk.refuses(release, &[cause]);
    assert!(desk.exits(0, "mitama check @/game --mod mod").err.contains(cause));
    // A translation of the text fits any pictures.
    desk.run("mitama release @/game @/english -o english.zip");
}

#[test]
fn so_does_another_folders_build_of_the_very_same_scripts() {
    let desk = Desk::new();
    edit(&desk, "yr1_04", "あ;□END");
    desk.run("mitama patch @/game mod -o patched");
    bring(&desk, "text.arc");
    std::fs::remove_dir_all(desk.path("mod/mitama-history")).unwrap();
    desk.write("mod/assets/mitama.arc/NEW.bmp", noise(1, 0, 0, 9).to_bmp());
    desk.refuses("mitama release @/game mod -o mod.zip", &["text.arc: this is a trial build"]);

    // Without its time, nothing tells it from the game's own.
    copy(&desk, "docs/sample/game/text.arc", "docs/sample/game/text.arc");
    let said = desk.exits(0, "mitama release @/game mod -o mod.zip").err;
    assert!(said.contains("no script differs"), "{said}");
}

#[test]
fn so_does_a_file_that_was_packed_over_the_games_own() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/text.arc mod/scripts");
    desk.run("scrdump --exact @/tropical/Scenario.dat -o kiss/scripts/Scenario.tsa");
    let listing = String::from_utf8(desk.read("kiss/scripts/Scenario.tsa")).unwrap();
    desk.write("kiss/scripts/Scenario.tsa", listing.replacen('。', "！", 1));
    desk.write_script("mod/scripts/yr1_04.txt", "あ\r\n□END\r\n");
    for (pack, game, folder, file) in [
        ("arc-pack mod/scripts", "game", "mod", "text.arc"),
        ("scrasm kiss/scripts/Scenario.tsa -o", "tropical", "kiss", "Scenario.dat"),
    ] {
        let release = format!("mitama release @/{game} {folder} -o mod.zip");
        let own = format!("docs/sample/{game}/{file}");
        copy(&desk, &own, "untouched");
        for flag in ["--no-backup", ""] {
            // The second time, it replaces a file of the toolkit's.
            for _ in 0..2 {
                desk.run(&format!("{pack} @/{game}/{file} {flag}"));
                desk.refuses(&release, &[&format!("{file}: this is a trial build")]);
            }
            copy(&desk, "untouched", &own);
            desk.run(&release);
        }
    }
}

#[test]
fn a_backup_tells_a_build_that_has_lost_its_time_and_clears_one_that_undoes_every_edit() {
    let (desk, release) = (Desk::new(), "mitama release @/tropical kiss -o mod.zip");
    desk.run("scrdump --exact @/tropical/Scenario.dat -o untouched.tsa");
    let listing = String::from_utf8(desk.read("untouched.tsa")).unwrap();
    desk.write("kiss/scripts/Scenario.tsa", listing.replacen('。', "、もっと長く。", 1));
    desk.run("scrasm kiss/scripts/Scenario.tsa -o @/tropical/Scenario.dat");
    copy(&desk, "docs/sample/tropical/Scenario.dat", "docs/sample/tropical/Scenario.dat");
    desk.refuses(release, &["trial build", "kept as `Scenario.dat.~1~`"]);
    desk.run("scrasm untouched.tsa -o @/tropical/Scenario.dat");
    desk.run(release);
}

#[test]
fn each_archive_that_was_packed_over_a_base_with_changes_stops_a_release() {
    let (desk, release) = (Desk::new(), "mitama release @/game mod -o mod.zip");
    let repack = || {
        for (folder, name) in [("scripts", "text.arc"), ("assets/mitama.arc", "mitama.arc")] {
            desk.run(&format!("arc-pack mod/{folder} patched/{name} --base @/game/{name}"));
            bring(&desk, name);
        }
    };
    desk.run("arc-extract @/game/text.arc mod/scripts");
    desk.run("arc-extract @/game/mitama.arc mod/assets/mitama.arc");
    repack();
    let said = desk.exits(0, release).err;
    assert!(!said.contains("toolkit wrote"), "{said}");

    desk.write_script("mod/scripts/yr1_04.txt", "あ\r\n□END\r\n");
    desk.write("mod/assets/mitama.arc/NEW.bmp", noise(1, 0, 0, 9).to_bmp());
    // The second time, nothing differs from the base.
    for _ in 0..2 {
        repack();
        desk.refuses(release, &["mitama.arc: this is a trial", "text.arc: this is a trial"]);
    }
}

/// Whole seconds leave a seal as it is.
fn write_a_minute_later(desk: &Desk, path: &str) {
    let file = std::fs::File::options().write(true).open(desk.path(path)).unwrap();
    let time = file.metadata().unwrap().modified().unwrap();
    file.set_modified(time + std::time::Duration::from_secs(60)).unwrap();
}

#[test]
fn so_does_a_file_that_the_toolkit_wrote_after_the_mod_was_begun() {
    let (desk, release) = (game(&[("yr1_00", "あ")]), "mitama release game mod -o mod.zip");
    edit(&desk, "yr1_00", "い");
    let said = desk.exits(0, release).err;
    assert!(said.contains("this toolkit wrote the game's `text.arc`"), "{said}");
    write_a_minute_later(&desk, "game/text.arc");
    desk.refuses(release, &["text.arc: this is a trial build"]);
}

#[test]
fn so_does_a_new_script_that_was_left_in_a_game_of_loose_ones() {
    let (desk, release) = (Desk::new(), "mitama release game mod -o mod.zip");
    desk.write_script("game/yr1_00.txt", "あ\r\n");
    desk.write_script("game/cut.txt", "い\r\n");
    edit(&desk, "yr1_00", "あ;□LOD cut");
    edit(&desk, "cut", "い");
    write_a_minute_later(&desk, "game/yr1_00.txt");
    desk.run(release);
    write_a_minute_later(&desk, "game/cut.txt");
    desk.refuses(release, &["cut.txt: this is a trial build", "remove it"]);
}

#[test]
fn a_release_names_the_pictures_that_the_game_has_already() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/mitama.arc mod/assets/mitama.arc");
    desk.write("mod/assets/mitama.arc/NEW.bmp", noise(1, 0, 0, 9).to_bmp());
    let released = desk.exits(0, "mitama release @/game mod -o mod.zip");
    let note = released.err.lines().find(|line| line.contains("the game has the same")).unwrap();
    assert!(note.contains("`bg001.bmp`") && !note.contains("NEW"), "{note}");
    assert_eq!(released.out, "", "there is no translation to count");
}

#[test]
fn so_does_an_installed_release_that_the_next_would_not_touch() {
    let desk = Desk::new();
    desk.write("mod/assets/mitama.arc/NEW.bmp", noise(1, 0, 0, 9).to_bmp());
    desk.run("mitama release @/game mod -o mod.zip");
    desk.run("mitama-apply mod.zip @/game");
    edit(&desk, "yr1_04", "□BMP NEW;あ;□END");
    desk.refuses("mitama release @/game mod -o mod.zip", &["has a patch installed"]);
    desk.run("mitama-apply @/game --undo");
    desk.run("mitama release @/game mod -o mod.zip");
}

#[test]
fn stamps_of_version_1_count_and_a_build_does_without_them() {
    let desk = Desk::new();
    // The CRC-32 of these digits is the standard's own example.
    desk.write("game/YR1_00.txt", "123456789");
    edit(&desk, "yr1_00", "あ");
    desk.write("mod/mitama-history/builds-v1/built_yr1_00.txt_9_cbf43926", "");
    desk.refuses("mitama release game mod -o mod.zip", &["YR1_00.txt", "trial build"]);
    desk.write("game/YR1_00.txt", "987654321");
    desk.run("mitama release game mod -o mod.zip");

    std::fs::remove_dir_all(desk.path("mod/mitama-history/builds-v1")).unwrap();
    desk.write("mod/mitama-history/builds-v1", "in the way");
    assert!(desk.exits(0, "mitama patch game mod -o patched").err.contains("cannot tell"));
}

#[test]
fn an_older_draft_beside_the_archive_is_neither_changed_nor_borrowed_from() {
    let (draft, release) = ("下書きに書いた長い一文", "mitama release game mod -o mod.zip");
    for name in ["b", "yr1_00"] {
        let desk = game(&[("yr1_00", "あ;□LOD b"), ("b", "い")]);
        desk.write_script("game/b.txt", draft);
        edit(&desk, name, &format!("{draft};清書;□END"));
        let checked = desk.exits(0, "mitama check game --mod mod").err;
        assert!(checked.contains("b.txt: this is taken for a part of the game"), "{checked}");
        desk.refuses(release, &["would need the b.txt"]);
        std::fs::remove_file(desk.path("game/b.txt")).unwrap();
        desk.run(release);
    }
}

#[test]
fn a_loose_script_that_the_archive_cannot_do_without_is_the_games() {
    let secret = "公式の長い一文がここにある";
    let desk = game(&[("yr1_00", "あ;□LOD b")]);
    desk.write_script("game/b.txt", secret);
    edit(&desk, "yr1_00", &format!("{secret};□LOD b"));
    edit(&desk, "b", &format!("{secret};う"));
    desk.run("mitama release game mod -o mod.zip");
    assert!(!spells_out(&desk, "長い一文"));
    desk.run("mitama-apply mod.zip game");
    assert_eq!(pages(&desk, "game"), [secret, secret, "う"]);
}

#[test]
fn a_script_that_was_tried_in_the_demo_is_not_taken_for_the_demos() {
    let desk = Desk::new();
    desk.write("game/mitama.ini", "mitamademo");
    desk.write_script("game/mitamademo.txt", "あ\r\n□END\r\n");
    desk.write_script("game/new.txt", "い\r\n□END\r\n");
    edit(&desk, "mitamademo", "あ;□LOD new");
    edit(&desk, "new", "い;□END");
    desk.refuses("mitama release game mod -o mod.zip", &["new.txt", "passes for"]);
    desk.write("game/mitama.ini", "new");
    desk.refuses("mitama release game mod -o mod.zip", &["mitama.ini: this names `new`"]);
}

#[test]
fn working_files_among_the_assets_stay_private() {
    let desk = Desk::new();
    let private = ["CG02.psd", "notes.txt", "bg001.jpg", "CG02_old.bmp", "Backup-CG02.bmp"];
    for name in private.into_iter().chain(["CG02s.bmp"]) {
        desk.write(
            &format!("docs/sample/mod/assets/mitama.arc/{name}"),
            noise(1, 0, 0, 9).to_bmp(),
        );
    }
    desk.write("docs/sample/mod/assets/todo.txt", "Redraw the cat");
    let released = desk.exits(0, "mitama release @/game @/mod -o mod.zip").err;
    assert!(!released.contains("added beside") && !released.contains("stored as"), "{released}");
    assert!(released.contains("adds `CG02s.bmp`, which no script"), "{released}");
    for said in [desk.exits(0, "mitama check @/game --mod @/mod").err, released] {
        assert!(
            private.iter().all(|name| said.contains(&format!("`{name}` is left out"))),
            "{said}"
        );
    }
    let before = desk.run("arc-extract @/game/mitama.arc --list").lines().count();
    desk.run("mitama-apply mod.zip @/game");
    assert_eq!(desk.run("arc-extract @/game/mitama.arc --list").lines().count(), before + 2);
}

#[test]
fn a_backup_among_the_scripts_stays_private_unless_it_is_loaded() {
    let desk = game(&[("yr1_00", "あ;い;う;□END")]);
    edit(&desk, "yr1_00", "あ;い;う;□LOD new");
    edit(&desk, "new", "か;き;く;□LOD new_b");
    edit(&desk, "new_b", "か;き;く;□END");
    edit(&desk, "YR1_00_old", "あ;い;う;没にした文;□LOD old_new");
    edit(&desk, "old_new", "か;き;く;没にした文;□LOD old_new");
    let said = desk.exits(0, "mitama release game mod -o mod.zip").err;
    for part in ["YR1_00_old.txt: this is not", "old_new.txt: this is not"] {
        assert!(said.contains(part), "{said}");
    }
    assert!(!spells_out(&desk, "没にした"));
    desk.run("mitama-apply mod.zip game");
    assert_eq!(pages(&desk, "game").concat(), "あいうかきくかきく");
}

#[test]
fn what_only_a_draft_loads_is_private_too_but_a_replay_is_the_games() {
    let desk = Desk::new();
    let (old, new) = ("始まりの場面\r\n続きの場面\r\n", "自分で書いた新しい文");
    for name in ["game/yr1_00", "game/e01", "clean/yr1_00", "clean/e01"] {
        desk.write_script(&format!("{name}.txt"), old);
    }
    desk.write_script("game/draft.txt", &format!("{old}□LOD more"));
    desk.write_script("game/more.txt", new);
    edit(&desk, "e01", &format!("{old}{new}"));
    desk.run("mitama release game mod -o mod.zip");
    desk.run("mitama-apply mod.zip clean");
    assert_eq!(pages(&desk, "clean --start e01")[2], new);
}

#[test]
fn a_draft_among_loose_scripts_is_neither_patched_nor_borrowed_from() {
    let desk = Desk::new();
    let (old, new) = ("始まりの場面\r\n続きの場面\r\n", "自分で書いた新しい文");
    for folder in ["game", "clean"] {
        desk.write_script(&format!("{folder}/yr1_00.txt"), old);
    }
    desk.write_script("game/draft.txt", &format!("{old}{new}"));
    edit(&desk, "yr1_00", &format!("{old}{new}"));
    desk.run("mitama export game mod --format json");
    translate(&desk, "mod/draft.json", &["Draft"]);
    assert!(
        desk.exits(0, "mitama release game mod -o mod.zip").err.contains("draft.txt is left out")
    );
    desk.run("mitama-apply mod.zip clean");
    assert_eq!(pages(&desk, "clean")[2], new);
}

#[test]
fn a_script_that_was_tried_in_the_games_folder_is_not_taken_for_the_game() {
    let desk = game(&[("yr1_00", "あ")]);
    edit(&desk, "yr1_00", "い;□LOD new");
    edit(&desk, "new", "う;□END");
    for (name, text) in [("yr1_00", "い\r\n□LOD new\r\n"), ("new", "え\r\n□END\r\n")] {
        let copy = format!("game/{name}.txt");
        desk.write_script(&copy, text);
        desk.refuses("mitama release game mod -o mod.zip", &[&format!("{name}.txt"), "passes for"]);
        std::fs::remove_file(desk.path(&copy)).unwrap();
    }
}

#[test]
fn a_trial_build_of_a_pak_does_not_lend() {
    let desk = Desk::new();
    desk.write("scenery/a.png", noise(1, 0, 0, 60).to_png());
    desk.run("arc-pack scenery @/tropical/scenery.pak");
    desk.write("mod/assets/scenery.pak/mine.png", noise(2, 0, 0, 60).to_png());
    desk.run("mitama patch @/tropical mod -o patched");
    let trial = desk.path("docs/sample/tropical/try.pak");
    std::fs::rename(desk.path("patched/scenery.pak"), &trial).unwrap();
    desk.run("mitama release @/tropical mod -o mod.zip");
    std::fs::remove_file(trial).unwrap();
    desk.run("mitama-apply mod.zip @/tropical");
}

#[test]
fn a_mod_cannot_rely_on_what_lies_loose_in_its_makers_game() {
    let desk = game(&[("yr1_00", "□BMP OLD;あ")]);
    desk.write("pictures/A.bmp", noise(1, 0, 0, 9).to_bmp());
    desk.run("arc-pack pictures game/mitama.arc");
    ["A", "OLD", "MINE"].iter().for_each(|name| {
        desk.write(&format!("game/{name}.bmp"), noise(2, 0, 0, 9).to_bmp());
    });
    desk.write_script("game/draft.txt", "い\r\n□END\r\n");
    for (line, file) in [("□LOD draft", "`draft.txt`"), ("□BMP mine", "`MINE.bmp`")] {
        edit(&desk, "yr1_00", &format!("□BMP OLD;あ;{line}"));
        desk.exits(1, "mitama check game --mod mod");
        desk.refuses("mitama release game mod -o mod.zip", &["yr1_00:3", file, "lies loose"]);
    }
    edit(&desk, "yr1_00", "□BMP OLD;あ;□BMP A;□BMP OLD");
    desk.run("mitama release game mod -o mod.zip");
}

#[test]
fn notes_among_the_scripts_stay_private() {
    let desk = game(&[("yr1_00", "あ")]);
    edit(&desk, "yr1_00", "い;□LOD plain");
    edit(&desk, "plain", "命令のない場面");
    edit(&desk, "ideas", "■ Title screen needs Bo;■ Map of town;□ end credits");
    edit(&desk, "notes", "Ask Bo for money");
    edit(&desk, "todo", "Meet at the café;□ BMP to be redrawn");
    let said = desk.exits(0, "mitama release game mod -o mod.zip").err;
    assert!(said.contains("notes.txt") && said.contains("todo.txt"), "{said}");
    assert!(!spells_out(&desk, "Bo"));
    desk.run("mitama-apply mod.zip game");
    assert_eq!(pages(&desk, "game"), ["い", "命令のない場面"]);
}

#[test]
fn a_new_script_that_nothing_loads_is_in_a_trial_build_and_never_in_a_release() {
    let desk = game(&[("yr1_00", "澪「あ」;□LOD b"), ("b", "か;き;く;□END")]);
    let private = [
        ("plan", "1. Ask Bo;2. End with;□ＥＮＤ"),
        ("ネタ帳", "・Boに連絡;・背景;澪「あ」;□ＥＮＤ"),
        ("feedback", "Bo would reword;か;き;く;□JMP nowhere"),
        ("next", "澪「Bo」;□LOD sequel"),
        ("sequel", "澪「Bo」;□LOD next"),
    ];
    edit(&desk, "plan", private[0].1);
    let release = "mitama release game mod -o mod.zip";
    desk.refuses(release, &["plan.txt: no script loads this", "would change nothing"]);

    edit(&desk, "yr1_00", "な;□LOD new");
    edit(&desk, "new", "に;□LOD b");
    private.iter().for_each(|(name, text)| edit(&desk, name, text));
    // With a translation, the zip also has the mod without it.
    desk.run("mitama export game mod --format json");
    translate(&desk, "mod/b.json", &["Ka"]);
    let said = desk.exits(0, release).err;
    assert!(
        private.iter().all(|(name, _)| said.contains(&format!("{name}.txt: no script loads"))),
        "{said}"
    );
    assert!(!spells_out(&desk, "Bo"));

    desk.run("mitama patch game mod -o patched");
    desk.run("mitama-apply mod.zip game");
    let count = |folder| desk.run(&format!("arc-extract {folder}/text.arc --list")).lines().count();
    assert_eq!(count("patched") - count("game"), private.len());
    assert_eq!(pages(&desk, "game").concat(), "なにKaきく");
}

#[test]
fn a_script_that_was_only_extracted_does_not_undo_the_loose_one_that_hides_it() {
    let desk = game(&[("yr1_00", "あ;□LOD b"), ("b", "誤字")]);
    desk.write_script("game/b.txt", "修正");
    edit(&desk, "b", "誤字");
    edit(&desk, "yr1_00", "い;□LOD b");
    assert_eq!(pages(&desk, "game --mod mod"), ["い", "修正"]);
    desk.run("mitama release game mod -o mod.zip");
    std::fs::remove_file(desk.path("game/b.txt")).unwrap();
    desk.run("mitama-apply mod.zip game");
}

#[test]
fn a_picture_that_a_battle_file_names_is_no_backup() {
    let desk = Desk::new();
    desk.write("mod/assets/battle.arc/cat.pty", "\"猫\"\n\"Cat_Old.bmp\",1\n");
    desk.write("mod/assets/mitama.arc/cat_old.png", noise(1, 0, 0, 9).to_png());
    assert!(!desk.exits(0, "mitama release @/game mod -o mod.zip").err.contains("no script"));
    desk.run("mitama-apply mod.zip @/game");
    assert!(desk.run("arc-extract @/game/mitama.arc --list").contains("cat_old.bmp"));
}

#[test]
fn a_refusal_names_the_files_that_were_left_out() {
    let (desk, release) = (Desk::new(), "mitama release @/game mod -o mod.zip");
    desk.write("mod/assets/mitama.arc/NEW.jpg", b"\xFF\xD8\xFF");
    desk.refuses(release, &["save it as PNG", "would change nothing"]);
    edit(&desk, "yr1_04", "□BMP NEW;あ;□END");
    desk.refuses(release, &["save it as PNG", "`NEW` does not exist"]);
}
