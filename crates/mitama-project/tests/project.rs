//! Whole jobs, from memory and through the façade alone.

use mitama_project::{
    Asked, Decision, Encoding, Error, Format, Happening, Options, Project, Source, Start, Stop,
};
use std::sync::Arc;

/// `;` stands for a line end.
fn mitama(text: &str) -> Project {
    let script = Encoding::CP932.encode(&text.replace(';', "\r\n")).unwrap();
    Project::from_source(Source::memory([("yr1_00.txt", script)]), Options::default()).unwrap()
}

fn tropical(listing: &str) -> Project {
    let listing = listing.replace(';', "\n").replace('\'', "\"");
    let scenario = tssystem::listing::assemble(&listing, &Default::default()).unwrap();
    let files = Source::memory([("Scenario.dat", scenario.to_bytes())]);
    Project::from_source(files, Options::default()).unwrap()
}

/// The source of the entry behind each page, title and option, until play stops.
fn sources_said(project: &Project) -> Vec<String> {
    let mut play = project.play(Start::default()).unwrap();
    let mut ids = Vec::new();
    loop {
        match play.next_event().what {
            Happening::Say { id, .. } | Happening::Title { id, .. } => ids.push(id),
            Happening::End {
                stop: Stop::Question { question: Asked::Menu { ids: options, .. } },
                ..
            } => {
                break ids.extend(options);
            }
            Happening::End { .. } => break,
            _ => {}
        }
    }
    ids.into_iter()
        .map(|id| id.map_or("-".into(), |id| project.entry(&id).unwrap().source))
        .collect()
}

#[test]
fn check_play_and_export_count_the_same_messages() {
    for project in [
        mitama("澪「」;澪「（V1）」;澪「あい」"),
        tropical("scene 'a'; text ''; return; text 'あ'; voice 'v'; text 'い'; return; exit"),
    ] {
        assert_eq!(project.check().unwrap().summary.messages, 1);
        assert_eq!(project.export(Format::Po, &[]).unwrap().entries, 1);
        assert_eq!(sources_said(&project), ["あい"]);
    }
}

#[test]
fn what_is_said_carries_the_id_of_its_entry() {
    let scripts = mitama("□STS 港;「あ￥い」;□SLT;「」 a;//c;「う」 a;□a");
    assert_eq!(sources_said(&scripts), ["港", "あ￥\nい", "あ￥\nい", "-", "う"]);
    let scenario = tropical(
        "scene 'a'; text ''; title '港'; text 'あ'; choose '\\x2'; meta ''; select 'a'; meta 'う'; select 'a'",
    );
    assert_eq!(sources_said(&scenario), ["港", "あ", "-", "う"]);
}

#[test]
fn an_entry_is_set_by_id_and_patched() {
    let mut project = mitama("澪「あ」;澪「い」");
    let id = project.entries().nth(1).unwrap().id;
    project.set_entry(&id, Some("café")).unwrap();
    assert!(matches!(project.patch(), Err(Error::Translation(_))));
    project.set_entry(&id, Some("coffee")).unwrap();
    project.set_entry("v1-speaker:澪", Some("Mio")).unwrap();
    assert!(matches!(project.set_entry("v1-speaker:楓", None), Err(Error::Id(_))));

    let line = project.line(&id).unwrap();
    assert_eq!((line.name.unwrap(), line.work.tl.unwrap()), ("Mio".into(), "coffee".into()));
    let files = project.patch().unwrap().files;
    let expected = Encoding::CP932.encode("Mio「あ」\r\nMio「coffee」").unwrap();
    assert_eq!(Vec::from_iter(files), [("yr1_00.txt".into(), expected)]);
}

#[test]
fn playing_to_a_line_gives_its_true_state_and_goes_on() {
    let project = mitama(
        "□MUS m;□SLT;「1」 a;「2」 b;□b;□INC 3 7;□BMP sea;□UPD クロス;□a;□FCK 3 c;□END;□c;here;□RND 1 2;□END;dead",
    );
    let play_at = |target: &str| {
        let mut start = mitama_project::Start::default();
        start.at = Some(target.into());
        project.play(start)
    };
    let mut play = play_at("yr1_00:13").unwrap();
    assert_eq!(
        serde_json::to_string(&play.state()).unwrap(),
        r#"{"script":"yr1_00","line":13,"variables":{"flag3":7},"backgrounds":["sea"],"stands":{},"music":"m","party":[],"title":null}"#
    );
    play.decide(Decision::Roll(1));
    let events = [(); 3].map(|()| play.next_event());
    assert_eq!(events.each_ref().map(|event| event.event), ["say", "roll", "end"]);
    assert_eq!(serde_json::to_value(&events[2]).unwrap()["route"], "r1");
    assert!(matches!(play_at("yr1_00:16"), Err(Error::NotReached { .. })));
}

#[test]
fn a_project_lives_in_a_struct_and_serves_several_threads() {
    let project = Arc::new(mitama("□SLT;「1」 a;「2」 b;□a;□END;□b;あ"));
    let ask = |target: &'static str| {
        let project = Arc::clone(&project);
        std::thread::spawn(move || project.solve(target).unwrap().way.unwrap().route.to_string())
    };
    assert_eq!([ask("yr1_00#a"), ask("yr1_00#b")].map(|job| job.join().unwrap()), ["1", "2"]);
}
