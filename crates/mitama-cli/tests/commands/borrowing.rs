//! A zip holds only what its makers wrote or drew. All else is copied from the player's game.

use crate::Desk;
use crate::mods::{edit, game};
use crate::teams::pages;
use mitama_project::Picture;
use serde_json::{Value, json};
use std::io::{Cursor, Read};

fn member(zip: &[u8], name: &str) -> Vec<u8> {
    let (mut zip, mut bytes) = (zip::ZipArchive::new(Cursor::new(zip)).unwrap(), Vec::new());
    zip.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

fn data_of(desk: &Desk) -> Vec<u8> {
    member(&member(&desk.read("mod.zip"), "translation.mitama-patch"), "data.bin")
}

pub fn spells_out(desk: &Desk, text: &str) -> bool {
    let wanted = tssystem::encode_text(text).unwrap();
    data_of(desk).windows(wanted.len()).any(|bytes| bytes == wanted)
}

/// A square part of an endless picture. The sample's flat colours would shrink to nothing anyway.
pub fn noise(seed: u32, left: u32, top: u32, size: u32) -> Picture {
    let pixel = |x: u32, y: u32| {
        let hash = (seed << 20 | (x + left) << 10 | (y + top)).wrapping_mul(0x9E37_79B9);
        let [r, g, b, _] = (hash ^ hash >> 15).wrapping_mul(0x85EB_CA6B).to_be_bytes();
        [r, g, b]
    };
    Picture::from_fn(size, size, pixel).unwrap()
}

#[test]
fn the_zip_has_only_what_the_modder_wrote() {
    let secret = "これは出版社が書いた長い文章です";
    let desk = game(&[("yr1_00", "はじまり;□LOD a"), ("a", secret), ("b", "ほかの場面")]);
    desk.run("arc-extract game/text.arc mod/scripts");
    edit(&desk, "b", "ほかの場面");
    edit(&desk, "yr1_00", "はじまり;□LOD new");
    edit(&desk, "new", &format!("自作の行;{secret};□LOD a"));
    desk.run("mitama release game mod -o mod.zip");
    let patch = member(&desk.read("mod.zip"), "translation.mitama-patch");
    let manifest: Value = serde_json::from_slice(&member(&patch, "manifest.json")).unwrap();
    let entries = &manifest["files"][0]["change"]["entries"];
    assert_eq!(
        (entries["replaced"].as_object().unwrap().len(), &entries["added"][0][0]),
        (1, &json!("new.txt"))
    );
    assert!(spells_out(&desk, "自作の行") && !spells_out(&desk, "出版社"));
}

#[test]
fn the_games_own_picture_is_not_given_away_under_another_name() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/mitama.arc out --convert");
    desk.write("docs/sample/mod/assets/mitama.arc/CG01 - Copy.png", desk.read("out/CG01.png"));
    assert!(desk.exits(0, "mitama release @/game @/mod -o mod.zip").err.contains("left out"));
    let patch = member(&desk.read("mod.zip"), "translation.mitama-patch");
    assert!(!String::from_utf8(member(&patch, "manifest.json")).unwrap().contains("Copy"));

    desk.write("docs/sample/mod/assets/mitama.arc/CG02.png", desk.read("out/CG01.png"));
    desk.write("docs/sample/mod/assets/mitama.arc/bg001.png", desk.read("out/CG01.png"));
    desk.run("mitama release @/game @/mod -o other.zip");
    let patch = member(&desk.read("other.zip"), "translation.mitama-patch");
    assert!(member(&patch, "data.bin").len() < 1000);
    desk.run("mitama-apply other.zip @/game");
    desk.run("arc-extract @/game/mitama.arc after");
    assert!(
        ["CG02", "bg001"]
            .iter()
            .all(|name| desk.read(&format!("after/{name}.bmp")) == desk.read("after/CG01.bmp"))
    );
}

#[test]
fn a_picture_that_is_painted_over_under_a_new_name_travels_as_its_changes() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/mitama.arc out");
    let mut painted = desk.read("out/CG01.bmp");
    painted[200_000..200_300].iter_mut().for_each(|byte| *byte ^= 0x55);
    desk.write("docs/sample/mod/assets/mitama.arc/CG03.bmp", &painted);
    std::fs::remove_file(desk.path("docs/sample/mod/assets/mitama.arc/CG02.png")).unwrap();
    desk.write("docs/sample/mod/assets/mitama.arc/CG02.bmp", &painted);
    desk.run("mitama release @/game @/mod -o mod.zip");
    assert!(data_of(&desk).len() < 2000);
    desk.run("mitama-apply mod.zip @/game");
    desk.run("arc-extract @/game/mitama.arc after");
    assert!(desk.read("after/CG02.bmp") == painted);
}

#[test]
fn a_picture_that_is_cut_out_of_several_of_the_games_travels_as_copies() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/mitama.arc out");
    (1..4)
        .for_each(|seed| desk.write(&format!("out/EV{seed}.bmp"), noise(seed, 0, 0, 400).to_bmp()));
    desk.run("arc-pack out full.arc");
    desk.write("docs/sample/game/mitama.arc", desk.read("full.arc"));
    let [large, small] = [noise(2, 31, 77, 201), noise(3, 5, 9, 201)];
    let pixel = |x: u32, y: u32| {
        if x < 90 && y < 90 { &small } else { &large }.pixels()[(201 * y + x) as usize]
    };
    let collage = Picture::from_fn(201, 201, pixel).unwrap();
    desk.write("docs/sample/mod/assets/mitama.arc/CG02.png", collage.to_png());
    desk.run("mitama release @/game @/mod -o mod.zip");
    assert!(data_of(&desk).len() < 201 * 201 * 3 / 20);
    desk.run("mitama-apply mod.zip @/game");
    desk.run("arc-extract @/game/mitama.arc after");
    let picture = Picture::from_bmp(&desk.read("after/CG02.bmp")).unwrap();
    assert!(picture.pixels() == collage.pixels());
}

#[test]
fn lines_that_are_copied_into_another_script_are_not_spelt_out() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/text.arc my/scripts");
    let (lent, own) = (desk.read("my/scripts/yr1_00.txt"), desk.read("my/scripts/yr1_04.txt"));
    let is_speech = |line: &&[u8]| line.ends_with(b"\x81\x76\r\n");
    let lent = Vec::from_iter(lent.split_inclusive(|&byte| byte == b'\n').filter(is_speech));
    let script = [lent.concat(), own].concat();
    desk.write("my/scripts/yr1_04.txt", &script);
    desk.run("mitama release @/game my -o mod.zip");
    let data = member(&member(&desk.read("mod.zip"), "translation.mitama-patch"), "data.bin");
    assert!(lent.len() > 1);
    for run in lent.iter().flat_map(|line| line.windows(8)) {
        assert!(!data.windows(8).any(|spelt| spelt == run));
    }
    desk.run("mitama-apply mod.zip @/game");
    desk.run("arc-extract @/game/text.arc after");
    assert!(desk.read("after/yr1_04.txt") == script);
}

#[test]
fn what_is_pasted_from_another_archive_is_copied_from_there_and_never_from_a_backup() {
    let desk = Desk::new();
    let (mine, pasted) = (noise(1, 0, 0, 300), noise(2, 31, 77, 300));
    let pixel =
        |x: u32, y: u32| if x < 120 { &mine } else { &pasted }.pixels()[(300 * y + x) as usize];
    let collage = Picture::from_fn(300, 300, pixel).unwrap();
    desk.write("docs/sample/mod/assets/mitama.arc/CG02.png", collage.to_png());
    for (archive, picture) in [("sprite", &noise(2, 0, 0, 400)), ("backup", &collage)] {
        desk.write(&format!("{archive}/A.bmp"), picture.to_bmp());
        desk.run(&format!("arc-pack {archive} @/game/{archive}.arc"));
    }
    assert!(
        desk.exits(0, "mitama release @/game @/mod -o mod.zip")
            .err
            .contains("from `sprite.arc` is")
    );
    assert!((120 * 300 * 3..130 * 300 * 3).contains(&data_of(&desk).len()));

    // The lender may have another patch in it.
    desk.write("other/assets/sprite.arc/A.bmp", noise(3, 0, 0, 400).to_bmp());
    desk.run("mitama release @/game other -o other.zip");
    std::fs::remove_file(desk.path("docs/sample/game/backup.arc")).unwrap();
    for zip in ["other", "mod", "mod"] {
        desk.run(&format!("mitama-apply {zip}.zip @/game"));
    }
    desk.run("arc-extract @/game/mitama.arc after");
    assert!(Picture::from_bmp(&desk.read("after/CG02.bmp")).unwrap().pixels() == collage.pixels());
    desk.run("mitama-apply @/game --undo");
    std::fs::remove_file(desk.path("docs/sample/game/sprite.arc")).unwrap();
    desk.refuses("mitama-apply mod.zip @/game", &["has no sprite.arc"]);
}

#[test]
fn a_new_bmp_with_32_bits_borrows_like_any_other() {
    let desk = Desk::new();
    let (picture, mut bmp) = (noise(1, 0, 0, 100), noise(1, 0, 0, 100).to_bmp());
    desk.write("sprite/A.bmp", &bmp);
    desk.run("arc-pack sprite @/game/sprite.arc");
    let pixels = bmp.split_off(54);
    bmp[28] = 32;
    bmp.extend(pixels.chunks_exact(3).flat_map(|bgr| [bgr[0], bgr[1], bgr[2], 255]));
    assert!(Picture::from_bmp(&bmp).unwrap() == picture);
    desk.write("mod/assets/mitama.arc/NEW.bmp", bmp);
    desk.run("mitama release @/game mod -o mod.zip");
    assert!(data_of(&desk).len() < 100);
}

#[test]
fn a_backup_of_a_pak_neither_lends_nor_keeps_its_original_from_lending() {
    let desk = Desk::new();
    let picture = noise(1, 0, 0, 60).to_png();
    for (folder, name) in [("ev", "a"), ("bg", "b")] {
        desk.write(&format!("{folder}/{name}.png"), if name == "a" { &picture[..] } else { b"" });
        desk.run(&format!("arc-pack {folder} @/tropical/{folder}.pak"));
    }
    desk.write("docs/sample/tropical/backup.pak", desk.read("docs/sample/tropical/ev.pak"));
    desk.write("mod/assets/bg.pak/c.png", &picture);
    let said = desk.exits(0, "mitama release @/tropical mod -o mod.zip").err;
    assert!(said.contains("from `ev.pak` is") && data_of(&desk).len() < 100, "{said}");
}

#[test]
fn the_games_own_sound_is_not_given_away_after_a_trip_through_an_editor() {
    let desk = Desk::new();
    desk.run("arc-extract @/game/bgm.arc out --convert");
    desk.run("arc-extract @/game/bgm.arc before");
    let mut music = desk.read("out/S001.wav");
    desk.write("mod/assets/bgm.arc/S001b.wav", &music);
    desk.write("mod/assets/se.arc/SE001.wav", &music);
    desk.run("mitama release @/game mod -o mod.zip");
    assert!(data_of(&desk).len() < 100);

    let middle = music.len() / 2;
    music[middle..][..64].fill(0x55);
    desk.write("mod/assets/bgm.arc/S002.wav", music);
    desk.run("mitama release @/game mod -o mod.zip");
    desk.run("mitama patch @/game mod -o patched");
    desk.run("mitama-apply mod.zip @/game");
    assert!(desk.read("patched/bgm.arc") == desk.read("docs/sample/game/bgm.arc"));
    desk.run("arc-extract @/game/bgm.arc after");
    assert!(desk.read("after/S001b.xa") == desk.read("before/S001.xa"));
    assert!(desk.read("after/S002.xa") != desk.read("before/S001.xa"));
}

/// Black dots on nothing, as a button's text is.
fn dotted(step: usize, compression: png::Compression) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 99, 99);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(compression);
    let pixels = (0..99 * 99).flat_map(|at| [0, 0, 0, if at * at % step < 9 { 255 } else { 0 }]);
    encoder.write_header().unwrap().write_image_data(&Vec::from_iter(pixels)).unwrap();
    file
}

#[test]
fn a_png_that_was_only_saved_anew_is_the_games_but_one_with_other_transparency_is_not() {
    let desk = Desk::new();
    let original = dotted(101, png::Compression::Balanced);
    desk.write("ui/a.png", &original);
    desk.run("arc-pack ui @/tropical/ui.pak");
    desk.write("mod/assets/ui.pak/b.png", dotted(101, png::Compression::NoCompression));
    desk.run("mitama release @/tropical mod -o mod.zip");
    assert!(data_of(&desk).len() < 20);

    let edited = dotted(103, png::Compression::Balanced);
    desk.write("mod/assets/ui.pak/a.png", &edited);
    desk.run("mitama release @/tropical mod -o mod.zip");
    desk.run("mitama-apply mod.zip @/tropical");
    desk.run("arc-extract @/tropical/ui.pak after");
    assert!(desk.read("after/a.png") == edited && desk.read("after/b.png") == original);
}

#[test]
fn loose_scripts_borrow_from_one_another_and_a_new_one_installs_updates_and_undoes() {
    let (desk, secret) = (Desk::new(), "遠くで鐘が鳴っている");
    for (name, text) in [("yr1_00", "あ\r\n□LOD b"), ("b", secret), ("c", "ほかの場面")] {
        desk.write_script(&format!("game/{name}.txt"), text);
    }
    desk.write_script("game/a - Copy.txt", "自分で書いた新しい文");
    let files = || std::fs::read_dir(desk.path("game")).unwrap().count();
    for name in ["new", "newer"] {
        edit(&desk, "yr1_00", &format!("{secret};□LOD {name}"));
        edit(&desk, name, &format!("自分で書いた新しい文;{secret};□LOD b"));
        let said = desk.exits(0, &format!("mitama release game mod -o {name}.zip")).err;
        assert!(said.contains("from `b.txt` is"), "{said}");
        std::fs::remove_file(desk.path(&format!("mod/scripts/{name}.txt"))).unwrap();
    }
    desk.write("mod.zip", desk.read("new.zip"));
    assert!(spells_out(&desk, "新しい文") && !spells_out(&desk, "鐘が鳴"));
    for name in ["new", "newer"] {
        desk.run(&format!("mitama-apply {name}.zip game"));
        assert_eq!(pages(&desk, "game"), [secret, "自分で書いた新しい文", secret, secret]);
        assert!(desk.path(&format!("game/{name}.txt")).exists() && files() == 6);
    }
    desk.run("mitama-apply game --undo");
    assert_eq!((pages(&desk, "game").len(), files()), (2, 4));
}
