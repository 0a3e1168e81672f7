//! What a language model is told, and what becomes of its answers.

use crate::Desk;
use crate::model_server::{Asked, ModelServer, completion, english};
use crate::teams::{entries, exported, pages, translate};
use serde_json::{Value, json};
use std::io::{Cursor, Read};
use std::sync::{Barrier, Mutex, mpsc};

/// `repeated`, `drafted` and `failed`.
pub fn counts(json: &str) -> [u64; 3] {
    let counts: Value = serde_json::from_str(json).unwrap();
    ["repeated", "drafted", "failed"].map(|key| counts[key].as_u64().unwrap())
}

pub fn messages(desk: &Desk) -> Vec<String> {
    let all = entries(desk, "work/yr1_00.json");
    all.as_array().unwrap().iter().map(|entry| entry["message"].as_str().unwrap().into()).collect()
}

#[test]
fn the_model_sees_what_a_player_has_just_read() {
    let desk = exported(
        "□PARTY IN 八;はじまり;□SLT;「海へ」 sea;「山へ」 hill;□SEND;□sea;波の音;□END;□hill;八「神社だ」",
    );
    translate(&desk, "work/yr1_00.json", &["It begins."]);
    desk.write(
        "work/glossary.csv",
        "Source,Translation,Note\n神社,shrine,never temple\n刀,sword,\n",
    );
    desk.write("work/style.md", "\u{FEFF}Keep honorifics.\r\n");
    desk.write("work/mitama.toml", "language = \"ru\"");
    let server = ModelServer::new(|asked| asked.answer(|text| format!("shrine {}", english(text))));
    assert_eq!(counts(&desk.run(&(server.draft() + " --json"))), [0, 5, 0]);

    let log = server.log();
    assert_eq!(log[0].texts(), ["八尋"]);
    let hill = log.iter().find(|asked| asked.texts() == ["神社だ"]).unwrap();
    let (lines, name) = (hill.lines(), format!("八尋 (shrine {})", english("八尋")));
    assert_eq!(
        Vec::from_iter(lines.iter().map(|line| &line["text"])),
        ["はじまり", "海へ", "山へ", "神社だ"]
    );
    assert_eq!(lines[0]["translation"], "It begins.");
    assert_eq!(lines[2]["translation"], format!("shrine {}", english("山へ")));
    assert_eq!((&lines[3]["speaker"], &hill.scene()["party"]), (&json!(name), &json!([name])));
    assert_eq!(hill.scene()["option_that_led_here"], "「山へ」");
    assert_eq!(
        hill.scene()["glossary"],
        json!([{"term": "神社", "translation": "shrine", "note": "never temple"}])
    );
    let instructions = hill.body["messages"][0]["content"].as_str().unwrap();
    assert!(instructions.contains("into Russian") && instructions.ends_with("\nKeep honorifics."));
    assert!(
        hill.head.starts_with("post /v1/chat/completions ") && !hill.head.contains("authorization")
    );
}

#[test]
fn a_passage_is_sent_once_and_a_dry_run_tells_the_cost() {
    let desk = exported("あ;いい;う;え;あ;いい;う;お;か;き;く;か;き;く;け");
    let mut all = entries(&desk, "work/yr1_00.json");
    all[9]["message"] = json!("Ki");
    desk.write("work/yr1_00.json", all.to_string());
    let (server, before) = (ModelServer::translating(), desk.read("work/yr1_00.json"));
    let estimate: Value =
        serde_json::from_str(&desk.run(&(server.draft() + " --dry-run --json"))).unwrap();
    assert!(server.log().is_empty() && desk.read("work/yr1_00.json") == before);
    assert_eq!(
        (counts(&estimate.to_string()), &estimate["characters_saved"]),
        ([1, 13, 0], &json!(2))
    );

    assert_eq!(counts(&desk.run(&(server.draft() + " --json"))), [1, 13, 0]);
    let log = server.log();
    assert_eq!(log[0].texts().concat(), "あいいうえあうおかくかくけ");
    assert_eq!(estimate["requests"], log.len());
    let messages = messages(&desk);
    assert_eq!(
        [&messages[1], &messages[5], &messages[12]],
        [&english("いい"), &english("いい"), "Ki"]
    );
    assert_eq!(counts(&desk.run(&(server.draft() + " --json"))), [0, 0, 0]);
    assert_eq!(server.log().len(), 1);
}

#[test]
fn drafts_reach_the_game_and_the_players_note_only_with_the_setting() {
    for format in ["json", "po", "xlsx"] {
        let desk = Desk::new();
        desk.write_script("game/yr1_00.txt", "澪「あ」\r\nい");
        desk.run(&format!("mitama export game work --format {format}"));
        desk.run(&ModelServer::translating().draft());
        assert_eq!(pages(&desk, "game --translation work"), ["あ", "い"]);
        let found = desk.run("mitama find game --translation work En");
        assert_eq!(found.matches("[machine draft]").count(), 2, "{found}");

        let note = |flag: &str| {
            desk.run(&format!("mitama release game work -o out.zip {flag}"));
            let (mut zip, mut note) =
                (zip::ZipArchive::new(Cursor::new(desk.read("out.zip"))).unwrap(), String::new());
            zip.by_name("translation-readme.txt").unwrap().read_to_string(&mut note).unwrap();
            note
        };
        assert!(!note("").contains("machine"));
        assert!(note("--drafts").contains("A machine translated 2 of the game's 2 lines (100%)"));
        desk.write("work/mitama.toml", "drafts = true");
        desk.run("mitama patch game work -o patched");
        let script = String::from_utf8_lossy(&desk.read("patched/yr1_00.txt")).into_owned();
        assert!(script.contains(&english("澪")), "{script}");
        assert_eq!(pages(&desk, "game --translation work"), [english("あ"), english("い")]);
    }
}

#[test]
fn an_unfit_text_is_asked_for_again_with_the_reason_and_then_named() {
    let long = "Long ".repeat(30);
    for (script, bad, reason) in [
        ("いい天気だ", "Nice 天気 today", "`天`"),
        ("いい天気だ", "Nice ですね", "`で`"),
        ("いい天気だ", "Хорошо", "no letter of English"),
        ("いい天気だ", "Très bien", "U+00E8"),
        ("いい天気だ", "", "empty"),
        ("いい天気だ", "(empty)", "empty"),
        ("いい天気だ", "Nice [TN: a pun]", "[tn:"),
        ("いい天気だ", "I cannot translate this.", "refusal"),
        ("いい天気だ", "<think>Hm</think>Nice", "<think"),
        ("いい天気だ", "Nice. (Note: it means fine)", "(note:"),
        ("いい天気だ", &long, "far longer"),
        ("神社だ", "A temple", "`shrine`"),
        ("□SLT;「いい天気だ」 a;□SEND;□a", &long, "cells wide"),
        ("説「（V001）あ￥;い」", "One page", "2 pages"),
    ] {
        let (desk, bad) = (exported(&format!("よし;{script}")), bad.to_owned());
        desk.write("work/glossary.csv", "Source,Translation\n神社,shrine\n");
        let before = messages(&desk);
        let server = ModelServer::new(move |asked| {
            asked.answer(|text| if text == "よし" { "Good".into() } else { bad.clone() })
        });
        let said = desk.exits(0, &server.draft()).err;
        assert!(said.contains("yr1_00:") && said.contains(reason), "{script}: {said}");
        assert_eq!(messages(&desk), ["Good", &before[1]]);
        let log = server.log();
        let told = log[log.len() - 1].lines().pop().unwrap();
        assert!(told["rejected_because"].as_str().unwrap().contains(reason), "{told}");
        assert_eq!(log.iter().filter(|asked| asked.texts() != ["よし"]).count(), 3);
    }
}

#[test]
fn an_answer_that_is_out_of_step_is_never_used() {
    let faults: [fn(&Asked) -> String; 5] = [
        |asked| completion(json!(json!(vec!["Wrong"; asked.texts().len()]).to_string()), "stop"),
        |asked| {
            let shifted = asked.object(|_| "Wrong".into()).into_iter().skip(1);
            completion(json!(Value::from_iter(shifted).to_string()), "stop")
        },
        |asked| completion(json!(json!(asked.object(|_| "Wrong".into())).to_string()), "length"),
        |_| completion(Value::Null, "stop"),
        |_| completion(json!("I'm sorry, but I can't."), "stop"),
    ];
    let sources = ["あ", "い", "う", "え", "お", "か", "き"];
    for fault in faults {
        let desk = exported(&sources.join(";"));
        let server = ModelServer::new(move |asked| {
            if asked.texts().len() > 2 { fault(asked) } else { asked.answer(english) }
        });
        desk.run(&server.draft());
        assert_eq!(messages(&desk), sources.map(english));
        assert_eq!(
            Vec::from_iter(server.log().iter().map(|asked| asked.texts().len())),
            [7, 5, 1, 1, 1, 1, 1, 2]
        );
    }
}

#[test]
fn texts_that_have_slipped_by_a_line_are_not_kept() {
    let sources = ["あ", "い", "う"];
    for last in [String::new(), english("う")] {
        let desk = exported(&sources.join(";"));
        let server = ModelServer::new(move |asked| {
            let texts = asked.texts();
            asked.answer(|text| match texts.iter().skip_while(|other| **other != text).nth(1) {
                _ if texts.len() == 1 => english(text),
                Some(next) => english(next),
                None => last.clone(),
            })
        });
        desk.run(&server.draft());
        assert_eq!(messages(&desk), sources.map(english));
    }
}

#[test]
fn a_line_that_the_model_refuses_takes_no_other_with_it() {
    let desk = exported("あ;猫;う");
    let server =
        ModelServer::new(|asked| match asked.lines().iter().any(|line| line["text"] == "猫") {
            true => completion(json!("I'm sorry, but I can't."), "stop"),
            false => asked.answer(english),
        });
    assert!(desk.exits(0, &server.draft()).err.contains("began with `I'm sorry"));
    assert_eq!(messages(&desk), [english("あ"), "猫".into(), english("う")]);
}

#[test]
fn what_a_person_types_meanwhile_stays() {
    let desk = exported("あ;い");
    let file = desk.path("work/yr1_00.json");
    let server = ModelServer::new(move |asked| {
        let typed = std::fs::read_to_string(&file)
            .unwrap()
            .replace("\"message\": \"い", "\"message\": \"Mine");
        std::fs::write(&file, typed).unwrap();
        asked.answer(english)
    });
    assert_eq!(counts(&desk.run(&(server.draft() + " --json"))), [0, 1, 0]);
    assert_eq!(messages(&desk), [&english("あ"), "Mine"]);
}

#[test]
fn a_run_that_is_killed_goes_on_where_it_stopped() {
    let sources = Vec::from_iter(
        (0..50).map(|number| format!("あ{}", "い".repeat(number % 7) + &"う".repeat(number / 7))),
    );
    let desk = exported(&sources.join(";"));
    let (_release, held) = mpsc::channel::<()>();
    let held = Mutex::new(held);
    let server = ModelServer::new(move |asked| {
        if asked.number == 1 {
            _ = held.lock().unwrap().recv();
        }
        asked.answer(english)
    });
    let mut run = desk.command(&server.draft()).spawn().unwrap();
    // On Windows the file has another name for a moment, while it is replaced.
    let saved = || std::fs::read_to_string(desk.path("work/yr1_00.json")).unwrap_or_default();
    while server.log().len() < 2 || !saved().contains("machine") {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!(counts(&desk.run(&(server.draft() + " --json"))), [0, 30, 0]);
    assert_eq!(messages(&desk), Vec::from_iter(sources.iter().map(|source| english(source))));
    assert_eq!(server.log()[2].lines()[7]["translation"], english(&sources[19]));
}

#[test]
fn several_scripts_are_asked_for_at_once() {
    let desk = Desk::new();
    for (script, text) in [("yr1_00", "あ\r\n□LOD b"), ("b", "い\r\n□LOD c"), ("c", "う")] {
        desk.write_script(&format!("game/{script}.txt"), text);
    }
    desk.run("mitama export game work --format po");
    let both = Barrier::new(2);
    let server = ModelServer::new(move |asked| {
        if asked.number > 0 {
            both.wait();
        }
        asked.answer(english)
    });
    assert!(desk.exits(0, &server.draft()).err.contains("3 requests and 30 tokens"));
}
