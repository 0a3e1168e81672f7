//! Translation as a team does it: any alphabet, settings, status, merging, battle text and assets.

use crate::Desk;
use serde_json::{Value, json};

/// A game in `game/` with one script, in which `;` stands for a line end, exported to `work/`.
pub fn exported(script: &str) -> Desk {
    let desk = Desk::new();
    desk.write_script("game/yr1_00.txt", &script.replace(';', "\r\n"));
    desk.run("mitama export game work --format json");
    desk
}

pub fn entries(desk: &Desk, file: &str) -> Value {
    serde_json::from_slice(&desk.read(file)).unwrap()
}

/// Sets the first messages of a JSON file.
pub fn translate(desk: &Desk, file: &str, texts: &[&str]) {
    let mut all = entries(desk, file);
    texts.iter().enumerate().for_each(|(index, text)| all[index]["message"] = json!(text));
    desk.write(file, all.to_string());
}

/// The text of each page that `play` shows.
pub fn pages(desk: &Desk, arguments: &str) -> Vec<String> {
    let events = desk.run(&format!("mitama play {arguments} --json"));
    let events = events.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    events
        .filter(|event| event["event"] == "say")
        .map(|event| event["text"].as_str().unwrap().into())
        .collect()
}

pub fn codes(status: &str) -> Vec<String> {
    let status: Value = serde_json::from_str(status).unwrap();
    status["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["code"].as_str().unwrap().into())
        .collect()
}

#[test]
fn a_patched_game_reads_back_through_either_table() {
    let desk = exported("澪「ｱ夏」");
    translate(&desk, "work/yr1_00.json", &["été 여름"]);
    desk.refuses("mitama patch game work -o plain", &["`é`", "--characters"]);
    desk.write("substitute/UIF_config.json", r#"{"font_manager": {"enable": true}}"#);
    for scheme in ["substitute", "tunnel"] {
        desk.run(&format!("mitama patch game work -o {scheme} --characters {scheme}"));
        assert_eq!(pages(&desk, scheme), ["été 여름"]);
        assert!(desk.run(&format!("mitama find {scheme}/yr1_00.txt ÉTÉ")).contains("été"));
    }
    let config = entries(&desk, "substitute/UIF_config.json");
    assert_eq!(config["font_manager"]["enable"], true);
    // `ｱ` is the game's own, so the next one-cell stand-in is taken.
    assert!(
        config["character_substitution"]["source_characters"].as_str().unwrap().starts_with('ｲ')
    );
    assert_eq!(desk.read("tunnel/sjis_ext.bin")[..2], [0xE9, 0]);

    let warned = desk.exits(0, "mitama patch game work -o substitute --characters tunnel").err;
    assert!(warned.contains("UIF_config.json: this is no part of the patch"), "{warned}");
    desk.write("tunnel/uif_config.json", "{");
    desk.refuses("mitama play tunnel", &["uif_config.json", "damaged"]);
}

#[test]
fn a_full_scheme_says_how_many_characters_are_too_many() {
    let desk = exported("あ");
    translate(&desk, "work/yr1_00.json", &[&String::from_iter(('가'..).take(3000))]);
    // 59 leads, and 58 trails less 9 risky ones.
    desk.refuses(
        "mitama patch game work -o out --characters tunnel",
        &["room for 2891", "109 too few"],
    );
}

#[test]
fn showing_a_translation_gives_the_pages_that_its_patch_has() {
    let desk = exported("□STS 港;澪「（V1）あ￥（V2）い」;「う￥え」;お;□SLT;「海」 a;□a;か");
    let texts = ["Port", "One two. Three four five.￥Six", "Merged", "A￥B", "Sea"];
    translate(&desk, "work/yr1_00.json", &texts);
    desk.run("mitama export @/tropical tk --format json");
    translate(&desk, "tk/stall.json", &["Ice", "Welcome in. Which syrup will it be?"]);
    for (game, work, expected) in [
        ("game", "work", &["One two.", "Three four", "five.", "Six", "Merged", "A", "B", "か"][..]),
        ("@/tropical", "tk", &["Welcome in.", "Which syrup", "will it be?", "頭がきんと痛んだ。"]),
    ] {
        desk.write(
            &format!("{work}/mitama.toml"),
            "\u{FEFF}version = 1\r\nwrap = 12\r\nlines = 1\r\n",
        );
        desk.run(&format!("mitama patch {game} {work} -o out-{work}"));
        assert_eq!(pages(&desk, &format!("out-{work} --route 1")), expected);
        assert_eq!(pages(&desk, &format!("{game} --translation {work} --route 1")), expected);
    }
    assert!(desk.run("mitama walkthrough @/game --translation @/english").contains("Look for oil"));
    let hit = desk.run("mitama find @/game --translation @/english --speaker mio hurry");
    assert_eq!(hit, "yr1_00:19  Mio: Hurry. The wind is getting up.\n");
}

#[test]
fn a_flag_overrides_the_settings_and_a_slip_in_them_is_named() {
    let desk = exported("あ");
    translate(&desk, "work/yr1_00.json", &["ab cd"]);
    desk.write("work/mitama.toml", "version = 1\nwrap = 4\nfull-width = true\nmap = 'map.json'");
    desk.write("work/map.json", r#"{"a": "x"}"#);
    desk.run("mitama patch game work -o one");
    assert_eq!(pages(&desk, "one"), ["ｘｂ\nｃｄ"]);
    desk.run("mitama patch game work -o two --wrap 9 --full-width=false");
    assert_eq!(pages(&desk, "two"), ["xb cd"]);
    for (settings, words) in [
        ("warp = 4", "did you mean `wrap`"),
        ("version = 2", "newer release"),
        ("\nwrap = auto", "line 2"),
        ("lines = 0", "from 1"),
    ] {
        desk.write("work/mitama.toml", settings);
        desk.refuses("mitama status game work", &["mitama.toml", words]);
    }
}

#[test]
fn status_counts_and_lints_and_writes_nothing() {
    let desk = exported("あい;うえ（お）;かき;くけ;□END;こ");
    translate(&desk, "work/yr1_00.json", &["A plain line.", "Left (open", "Still かき"]);
    let before = desk.list("");
    let status = desk.run("mitama status game work --json");
    assert_eq!(codes(&status), ["unbalanced", "japanese-left", "unreachable"]);
    assert_eq!(
        serde_json::from_str::<Value>(&status).unwrap()["total"],
        json!({"translated": 3, "checked": 0, "edited": 0, "untranslated": 2, "fuzzy": 0, "machine": 0, "stale": 0, "characters": 12, "translated_characters": 9})
    );
    translate(&desk, "work/yr1_00.json", &["é"]);
    assert_eq!(codes(&desk.exits(1, "mitama status game work --json").out)[0], "missing-character");
    assert_eq!(desk.list(""), before);
}

#[test]
fn merging_keeps_the_loser_and_carries_a_changed_line_over() {
    let desk = exported("あしたは晴れるかな;いい天気;消える行");
    desk.run("mitama export game other --format json");
    translate(&desk, "work/yr1_00.json", &["Sunny?", "Fine", "Gone"]);
    translate(&desk, "other/yr1_00.json", &["Sunny?", "Nice"]);
    desk.write_script("game/yr1_00.txt", "あしたは晴れるかなあ\r\nいい天気");
    let warned =
        desk.exits(0, "mitama export game book --format xlsx --from work --from other").err;
    assert!(warned.contains("`Nice` is kept as a note"), "{warned}");
    desk.run("mitama export game po --format po --from book");
    let po = desk.text("po/yr1_00.po");
    for part in [
        "#, fuzzy\n#| msgid \"あしたは晴れるかな\"",
        "msgstr \"Sunny?\"",
        "# other TL: Nice",
        "msgstr \"Fine\"",
    ] {
        assert!(po.contains(part), "{part}\n{po}");
    }
    assert!(desk.text("po/_aside.po").contains("msgstr \"Gone\""));
}

#[test]
fn an_export_tells_the_order_and_the_choice() {
    let desk = Desk::new();
    desk.write_script("game/yr1_00.txt", "□SLT\n「海」 a\n「山」 b\n□a\n□FLG 1 ON\n□b\nあ\n□LOD z");
    desk.write_script("game/z.txt", "□FCK 1 c\n□LOD m\n□c\nい\n□LOD m");
    desk.write_script("game/m.txt", "う");
    desk.run("mitama export game work --format json");
    assert_eq!(entries(&desk, "work/z.json")[0]["reached_by"], "「海」 at yr1_00:2");
    assert_eq!(entries(&desk, "work/m.json")[0]["reached_by"], Value::Null);
    let status = desk.run("mitama status game work");
    let order = status.lines().skip(1).take_while(|row| !row.is_empty());
    let order = order.filter_map(|row| row.split(' ').next_back());
    assert_eq!(Vec::from_iter(order), ["yr1_00", "z", "m", "(all)"]);
}

#[test]
fn battle_text_and_pictures_go_into_their_archives() {
    let desk = Desk::with("docs/sample/game", "game");
    desk.write_script(
        "battle/boss.pty",
        "\"山賊\" // \"名\"\r\n\"絵.bmp\",1\r\n:win\r\n\t\"表\"\r\n",
    );
    desk.run("arc-pack battle game/battle.arc --no-backup");
    desk.run("mitama export game work --format json");
    translate(&desk, "work/boss.pty.json", &["Bandits", "Ha!"]);
    desk.run("arc-extract game/mitama.arc art/mitama.arc --convert --only bg002*");
    std::fs::rename(desk.path("art/mitama.arc/bg002.png"), desk.path("art/mitama.arc/BG001.png"))
        .unwrap();
    desk.run("mitama patch game work -o out --assets art");
    assert_eq!(desk.list("out"), ["battle.arc", "mitama.arc", "text.arc"]);
    desk.run("arc-extract out/battle.arc new");
    desk.run("arc-extract out/mitama.arc new");
    let expected = "\"Bandits\" // \"名\"\r\n\"絵.bmp\",1\r\n:win\r\n\t\"Ha!\"\r\n";
    assert_eq!(desk.read("new/boss.pty"), tssystem::encode_text(expected).unwrap());
    assert!(desk.read("new/bg001.bmp") == desk.read("new/bg002.bmp"));

    desk.write("art/mitama.arc/layers.psd", "8BPS");
    assert!(desk.exits(0, "mitama status game work --assets art").err.contains("working file"));
    desk.write("art/mitama.ark/a.png", "");
    desk.refuses("mitama patch game work -o out --assets art", &["did you mean `mitama.arc`"]);
    translate(&desk, "work/boss.pty.json", &["The \"Boss\""]);
    desk.refuses("mitama patch game work -o out", &["boss.pty", "cannot hold"]);
}

#[test]
fn a_line_that_comes_back_is_not_fuzzy_and_a_repeated_one_is_done() {
    let desk = exported("ありがとう;……;東京大へ");
    translate(&desk, "work/yr1_00.json", &["Merci", "……", "도쿄대(東京大)로 가는 길이었다고 한다"]);
    desk.write_script("short/yr1_00.txt", "……\n東京大へ");
    desk.run("mitama export short without --format po --from work");
    desk.run("mitama export game with --format po --from without");
    let po = desk.text("with/yr1_00.po").replace("\"……\"\nmsgstr \"\"", "\"……\"\nmsgstr \"……\"");
    desk.write("with/yr1_00.po", po);
    let status = desk.run("mitama status game with --characters tunnel --json");
    assert_eq!(serde_json::from_str::<Value>(&status).unwrap()["total"]["translated"], 3);
    assert_eq!(codes(&status), [""; 0]);
}

#[test]
fn a_date_in_a_teams_own_column_is_merged_as_a_date() {
    use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

    let (desk, mut workbook) = (exported("あ"), Workbook::new());
    let id = entries(&desk, "work/yr1_00.json")[0]["id"].as_str().unwrap().to_owned();
    let sheet = workbook.add_worksheet().set_name("yr1_00").unwrap();
    sheet.write_row(0, 0, ["Id", "Translated speaker", "TL", "TLC", "Edit", "Checked"]).unwrap();
    sheet.write_row(1, 0, [&id, "", "Ah"]).unwrap();
    let date = ExcelDateTime::from_ymd(2026, 3, 9).unwrap();
    sheet.write_with_format(1, 5, date, &Format::new().set_num_format("d mmm yy")).unwrap();
    desk.write("book/translation.xlsx", workbook.save_to_buffer().unwrap());
    desk.run("mitama export game merged --format json --from book");
    assert_eq!(entries(&desk, "merged/yr1_00.json")[0]["Checked"], "2026-03-09");
}

#[test]
fn a_review_that_status_has_counted_comes_back_when_the_text_changes() {
    let desk = exported("あ");
    desk.run("mitama status game work");
    assert_eq!(desk.list("work"), ["yr1_00.json"]);
    let mut all = entries(&desk, "work/yr1_00.json");
    let mut checked = |tl: &str, tlc: Option<&str>| {
        all[0]["message"] = json!(tl);
        all[0]["drafts"] = tlc.map_or(json!({}), |tlc| json!({"TLC": tlc}));
        desk.write("work/yr1_00.json", all.to_string());
        let status: Value =
            serde_json::from_str(&desk.run("mitama status game work --json")).unwrap();
        status["total"]["checked"].as_u64().unwrap()
    };
    let typed = [("Old", Some(".")), ("New", Some(".")), ("New", None), ("New", Some("."))];
    assert_eq!(typed.map(|(tl, tlc)| checked(tl, tlc)), [1, 0, 0, 1]);
}
