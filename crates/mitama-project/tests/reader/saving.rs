//! Saved places, saved states, and the codes of reported lines.

use crate::games::{self, Dice};
use crate::{after, open, pages, reader, release, scenario, scripts};
use mitama_project::{Beat, Bookmark, Happening, LineReport, Move, Project, Start};
use std::collections::BTreeMap;

#[test]
fn a_place_is_found_again_in_a_release_with_other_pages() {
    let game = scripts(&[("yr1_00", "「一￥二」;□SLT;「あ」 a;□a;「三￥四」;五;六")]);
    let long = release(&game, "wrap = 4\nlines = 1", |source| {
        Some(source.replace(|c| c != '￥', "aaa bbb ccc"))
    });
    let short = release(&game, "", |source| (source != "五").then(|| "x".into()));
    let editions = [
        reader(&game, None),
        reader(&game, Some(&long.zip)),
        reader(&game, Some(&short.zip)),
        reader(&long.patched, None),
        reader(&short.patched, None),
    ];
    let fifth = |project: &Project| project.reach().unwrap().lines[2].clone();
    let saved_in = |project: &Project| {
        let (way, place) =
            (project.way_to_any(&[fifth(project)]).unwrap().unwrap(), fifth(project));
        (project.hint(&way).unwrap().unwrap().bookmark, place)
    };
    let saves = editions.each_ref().map(saved_in);
    assert_eq!(saves.each_ref().map(|(bookmark, _)| bookmark.page), [2, 2, 1, 9, 1]);
    for (bookmark, place) in &saves {
        for (project, (own, _)) in editions.iter().zip(&saves) {
            let resumed = project.resume(bookmark, place, BTreeMap::new()).unwrap();
            assert_eq!((&resumed.bookmark, resumed.is_sure), (own, true));
        }
    }
    let [long, short] = [&editions[3], &editions[4]];
    let added =
        long.scene(&after(long, &[Move::Next(99), Move::Choose(0), Move::Next(7)])).unwrap();
    assert_eq!(
        short.resume(&added.bookmark, &added.place, BTreeMap::new()).unwrap().bookmark.page,
        0
    );
    let other = reader(&scripts(&[("yr1_00", "一")]), None);
    assert!(!other.resume(&saves[0].0, &saves[0].1, BTreeMap::new()).unwrap().is_sure);
}

#[test]
fn a_state_of_any_page_goes_on_with_that_page_in_play_and_in_the_reader() {
    for seed in 0..10 {
        let dice = &mut Dice::new(seed);
        let project =
            open(&if seed % 2 == 0 { games::mitama(dice) } else { games::tropical_kiss(dice) });
        let mut bookmark = project.opening().unwrap();
        loop {
            let (scene, state) =
                (project.scene(&bookmark).unwrap(), project.snapshot(&bookmark).unwrap());
            let again = project.scene(&Bookmark::of_state(state.clone())).unwrap();
            assert_eq!((&again.place, &again.state), (&scene.place, &scene.state), "seed {seed}");
            let step = match scene.beat {
                Beat::Page { text, .. } => {
                    let mut start = Start::default();
                    start.state = Some(state);
                    let mut play = project.play(start).unwrap();
                    let said =
                        std::iter::repeat_with(|| play.next_event().what).find_map(
                            |what| match what {
                                Happening::Say { text, .. } => Some(text),
                                Happening::End { .. } => panic!("seed {seed}"),
                                _ => None,
                            },
                        );
                    assert_eq!(said, Some(text.source));
                    Move::Next(1)
                }
                Beat::Ending => break,
                _ => Move::Choose(dice.below(2)),
            };
            bookmark = project.after(&bookmark, step).unwrap();
        }
    }
}

#[test]
fn a_load_takes_in_the_globals_of_other_play_throughs_and_counts_nothing_twice() {
    let listing = r#"scene "a";bg "sea";set "g_n = g_n + 1";begin;text "一";return;if "g_won == 1";jump "b";exit;scene "b";begin;text "二";return"#;
    let project = open(&scenario(listing));
    let saved = project.scene(&after(&project, &[])).unwrap();
    let changed = BTreeMap::from([("g_won".into(), 1), ("g_n".into(), 5)]);
    let loaded = project.resume(&saved.bookmark, &saved.place, changed.clone()).unwrap().bookmark;
    let scene = project.scene(&loaded).unwrap();
    assert_eq!((scene.globals, scene.cuts), (changed, saved.cuts));
    let next = project.after(&loaded, Move::Next(1)).unwrap();
    assert_eq!(
        (pages(&project, &next), project.backlog(&next, 9).unwrap().len()),
        (vec!["二".into()], 1)
    );
    let report: LineReport = project.report(&next).unwrap().to_string().parse().unwrap();
    assert_eq!(report.bookmark, Some(next));
}

#[test]
fn a_load_shows_the_saved_page_even_if_other_globals_would_have_led_past_it() {
    let listing = r#"scene "a";if "g_won == 1";jump "b";begin;text "一";return;choose "\x1";meta "あ";select "c";
        scene "b";begin;text "秘密";return;exit;scene "c";if "g_won == 1";jump "b";exit"#;
    let project = open(&scenario(listing));
    let saved = project.scene(&after(&project, &[])).unwrap();
    let loaded = project
        .resume(&saved.bookmark, &saved.place, [("g_won".into(), 1)].into())
        .unwrap()
        .bookmark;
    for loaded in [Bookmark::of_state(project.snapshot(&loaded).unwrap()), loaded] {
        assert_eq!(pages(&project, &loaded), ["一"]);
        let menu = project.after(&loaded, Move::Next(1)).unwrap();
        assert_eq!(pages(&project, &project.after(&menu, Move::Choose(0)).unwrap()), ["秘密"]);
    }
}

#[test]
fn a_code_names_the_release_and_the_route_and_is_refused_if_it_is_cut_short() {
    let game = scripts(&[("yr1_00", "□SLT;「あ」 a;「い」 a;□a;一;二")]);
    let project = reader(&game, Some(&release(&game, "", |_| Some("x".into())).zip));
    let bookmark = after(&project, &[Move::Choose(1), Move::Next(1)]);
    let code = project.report(&bookmark).unwrap().to_string();
    assert!(code.len() < 80, "{code}");
    let report: LineReport = format!(" {} ", code.to_uppercase()).parse().unwrap();
    assert_eq!(
        (report.release, report.bookmark),
        (project.contents().unwrap().release, Some(bookmark))
    );
    assert_eq!(open(&game).target_of_mark(&report.place).as_deref(), Some("yr1_00:6"));
    assert!((0..code.len()).all(|length| code[..length].parse::<LineReport>().is_err()));
}

#[test]
fn saves_are_shared_only_between_scenarios_whose_pages_have_the_same_numbers() {
    let game = scenario(r#"scene "a";begin;text "一";return;begin;text "二";return"#);
    let long = release(&game, "wrap = 4\nlines = 1", |_| Some("aaa bbb".into()));
    let short = release(&game, "", |_| Some("x".into()));
    let key = |project: Project| project.contents().unwrap().key;
    let original = key(reader(&game, None));
    assert_eq!(key(reader(&game, Some(&long.zip))), original);
    assert_eq!(key(reader(&short.patched, None)), original);
    assert_ne!(key(reader(&long.patched, None)), original);
}
