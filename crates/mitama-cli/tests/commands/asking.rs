//! `find`, `walkthrough`, `survey`, and playing from any line.

use crate::{Desk, repository};
use serde_json::{Value, json};

fn lines(json: &str) -> Vec<Value> {
    json.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each hit as `line kind`.
fn hits(desk: &Desk, arguments: &str) -> Vec<String> {
    let hits = lines(&desk.run(&format!("mitama find {arguments} --json")));
    hits.iter().map(|hit| format!("{} {}", hit["line"], hit["kind"].as_str().unwrap())).collect()
}

fn script(desk: &Desk, name: &str, text: &str) {
    desk.write_script(name, &text.replace(';', "\n"));
}

#[test]
fn text_is_found_across_breaks_in_any_case_and_width() {
    let desk = Desk::new();
    script(
        &desk,
        "a.txt",
        "澪「Ｌｉｇｈｔ;ho￥;use ガス」;八・澪「x」;□STS lighthouse;□SLT;「LIGHTHOUSE」 a;□a",
    );
    assert_eq!(hits(&desk, "a.txt lightHouse"), ["1 message", "5 title", "7 option"]);
    assert_eq!(hits(&desk, "a.txt ｶﾞｽ"), ["1 message"]);
    assert_eq!(hits(&desk, "a.txt カス"), [""; 0]);
    assert_eq!(hits(&desk, "a.txt --speaker 澪"), ["1 message", "4 message"]);
    assert_eq!(hits(&desk, "a.txt x --speaker 澪"), ["4 message"]);

    let ruby =
        r#"scene "a";text "見て";meta "<RB \"うみ\">";text "海";meta "</rb>";text "だよ";return"#;
    desk.write("a.tsa", ruby.replace(';', "\n"));
    desk.run("scrasm a.tsa -o Scenario.dat");
    assert_eq!(hits(&desk, "Scenario.dat て海だ"), ["2 message"]);
}

#[test]
fn hidden_uses_of_variables_and_assets_are_found() {
    let desk = Desk::new();
    script(
        &desk,
        "g/a.txt",
        "□BATTLE sea cats;□INC 20;□EQUF 3 20;□FCK 4 x;□x;澪「（Ｖ１）x」;□BMP SEA 消去",
    );
    assert_eq!(hits(&desk, "g --variable flag20"), ["1 write", "2 write", "3 read"]);
    assert_eq!(hits(&desk, "g --asset Sea.bmp"), ["1 asset", "7 asset"]);
    assert_eq!(hits(&desk, "g --asset v1"), ["6 asset"]);

    ["SEA.bmp", "sky.bmp", "notes.txt"]
        .iter()
        .for_each(|name| desk.write(&format!("art/{name}"), "x"));
    desk.exits(0, "arc-pack art g/pictures.pak");
    assert_eq!(hits(&desk, "g --unused"), ["3 write", "4 read", "null asset"]);
    assert!(desk.run("mitama find g --unused").contains("pictures.pak/sky.bmp"));
    for (query, near) in
        [("--variable 21", "`flag20`"), ("--asset cat", "`cats`"), ("--speaker 澪子", "`澪`")]
    {
        assert!(desk.exits(0, &format!("mitama find g {query}")).err.contains(near), "{query}");
    }
}

#[test]
fn a_damaged_part_is_named_and_the_rest_is_searched_and_surveyed() {
    let desk = Desk::new();
    let mut archive = desk.read("docs/sample/game/text.arc");
    archive.truncate(archive.len() - 40);
    desk.write("docs/sample/game/text.arc", archive);
    desk.write("docs/sample/game/se.arc", "junk");
    let found = desk.exits(1, "mitama find @/game 灯台");
    assert!(found.out.contains("yr1_00:6") && found.err.contains("yr1_04"), "{}", found.err);
    assert!(desk.exits(1, "mitama find @/game --unused").err.contains("se.arc"));

    let printed = desk.exits(1, "mitama survey @/game --json").out;
    let survey: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(survey["scripts"], json!({ "count": 5, "read": 4, "round_trip": 4 }));
    assert!(printed.contains("se.arc: its table") && !printed.contains("sample"), "{printed}");
    desk.refuses("mitama check @/game", &["yr1_04"]);
}

#[test]
fn a_survey_counts_what_reads_and_round_trips() {
    let desk = Desk::new();
    let survey = |status| -> Value {
        serde_json::from_str(&desk.exits(status, "mitama survey @/game --json").out).unwrap()
    };
    assert_eq!(
        survey(0)["archives"]["mitama.arc"],
        json!({ "count": 4, "read": 4, "round_trip": 4 })
    );
    desk.write("docs/sample/game/broken.xa", "KWD1");
    assert_eq!(survey(1)["sounds"], json!({ "count": 4, "read": 3, "round_trip": 3 }));
}

#[test]
fn a_survey_answers_every_assumption_and_holds_none_of_the_game() {
    let desk = Desk::new();
    let page = std::fs::read_to_string(repository().join("docs/assumptions.md")).unwrap();
    let documented =
        page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0));
    let survey = |game| -> Value {
        serde_json::from_str(&desk.run(&format!("mitama survey {game} --json"))).unwrap()
    };
    let surveys = ["@/game", "@/tropical"].map(survey);
    let rows = surveys.iter().flat_map(|survey| survey["assumptions"].as_array().unwrap());
    assert_eq!(
        Vec::from_iter(rows.map(|row| row["name"].as_str().unwrap())),
        Vec::from_iter(documented)
    );

    script(
        &desk,
        "g/secret.txt",
        "□QUAKE secret 1;□秘密 秘密;秘密「secret;秘密です」;□SHA;□SHAEND;secret;□SHAEND;□FCK 7 secret;□secret;□STS 秘密;□UPD 秘密",
    );
    let (survey, printed) = (survey("g"), desk.run("mitama survey g"));
    assert!(
        ![survey.to_string(), printed]
            .iter()
            .any(|text| text.contains("secret") || text.contains('秘'))
    );
    assert_eq!(
        survey["commands"][1],
        json!({ "name": "QUAKE", "known": false, "count": 1, "shapes": { "name number": 1 } })
    );
    assert_eq!(
        [&survey["page_widths"], &survey["page_heights"]],
        [&json!({ "6": 1, "8": 1 }), &json!({ "1": 1, "2": 1 })]
    );
    let evidence = |row: usize, what: &str| survey["assumptions"][row]["evidence"][what].clone();
    let shakes =
        ["SHAEND lines outside a menu", "of those, after a SHA", "of those, with text after them"];
    assert_eq!(shakes.map(|what| evidence(9, what)), [2, 1, 1]);
    assert_eq!(evidence(11, "reads of flag7, which is never written"), 1);
}

#[test]
fn playing_until_a_line_and_from_it_makes_one_run() {
    let desk = Desk::new();
    let events = |arguments: &str| {
        let mut events = lines(&desk.run(&format!("mitama play @/game --json {arguments}")));
        (events.pop().unwrap(), events)
    };
    desk.write("route.txt", "\u{FEFF}1, win\r\nr0\r\n");
    let (_, whole) = events("--route-file route.txt");
    let (stop, before) = events("--route 1,win,r0 --until yr1_03:6 --save here.json");
    let (_, after) = events("--at yr1_03:6 --frames frames");
    assert_eq!([&stop["reason"], &stop["line"]], [&json!("target"), &json!(6)]);
    assert_eq!([before, after.clone()].concat(), whole);
    assert_eq!(events("--load here.json").1, after);

    events("--at yr1_03:6 --until yr1_03:6 --save there.json");
    assert_eq!(desk.read("there.json"), desk.read("here.json"));
    events("--route 1,win,r0 --frames all");
    assert_eq!(desk.read("frames/0001.png"), desk.read("all/0004.png"));

    desk.refuses("mitama play @/game --at yr1_03:10", &["is unreachable", "needs flag 1"]);
    desk.refuses("mitama play @/game --at yr1_3:6", &["did you mean `yr1_03`"]);
    desk.refuses(
        "mitama play @/game --route 2,r70 --until yr1_03:6",
        &["without coming to yr1_03:6"],
    );
    desk.write("route.txt", "1,won");
    desk.refuses("mitama play @/game --route-file route.txt", &["route.txt: decision 2"]);
}

#[test]
fn a_walkthrough_shares_an_opening_and_keeps_text_as_text() {
    let desk = Desk::new();
    script(
        &desk,
        "a.txt",
        "□STS <b>*1*;□SLT;「tea」 x;「[coffee](http://x)」 y;□y;□FLG 1 ON;□x;□SLT;「left」 m;「right」 m;□m;□BATTLE a b;\
         □SLT;「stay」 s;「go」 g;□s;□END;□g;□FCK 1 OFF s;□SLT;「one」 e;「two」 f;□e;□END;□f;□END",
    );
    let guide = desk.run("mitama walkthrough a.txt");
    for (words, times) in [
        (r"In \<b\>\*1\* (`a:2`): **Choose 2:** \[coffee\](http\://x)", 1),
        ("Choose any option, such as tea", 1),
        ("Choose any option, such as left", 2),
        ("Win or lose the battle", 2),
        ("**Make save 1**", 1),
        ("Load save 1, from run 2.", 1),
    ] {
        assert_eq!(guide.matches(words).count(), times, "{words}\n{guide}");
    }
}

#[test]
fn a_save_shortens_the_way_to_what_it_unlocks() {
    let desk = Desk::new();
    let routes = |arguments: &str| {
        let guide: Value = serde_json::from_str(
            &desk.run(&format!("mitama walkthrough @/tropical --json {arguments}")),
        )
        .unwrap();
        Vec::from_iter(guide["runs"].as_array().unwrap().iter().map(|run| run["route"].clone()))
    };
    assert_eq!(routes(""), ["1", "1,new,2", "1,new,2,new"]);
    desk.run("mitama play @/tropical --route 1 --globals global.sav");
    assert_eq!(
        routes("--globals global.sav").last().unwrap().as_str().unwrap().matches("2,new").count(),
        1
    );
    desk.run("mitama play @/tropical --at secret --globals global.sav");
    assert_eq!(routes("--globals global.sav"), [""]);
}
