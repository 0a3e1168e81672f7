//! Small games in both dialects, played, saved and resumed.

use mitama_script::{Encoding, Script};
use mitama_vm::{
    Decision, ErrorKind, EventKind, Machine, Program, Question, Route, Snapshot, SnapshotError,
};
use proptest::prelude::*;
use tssystem::expr::TypeNumbers;

/// Scripts `a`, `b` and so on, with `;` between lines.
fn mitama(texts: &[&str]) -> Program {
    let scripts: Vec<_> = texts
        .iter()
        .map(|text| Script::parse_as(text.replace(';', "\n"), Encoding::UTF_8))
        .collect();
    Program::from_scripts(["a", "b"].into_iter().zip(&scripts))
}

fn tropical(listing: &str) -> Program {
    let mut types = TypeNumbers::default();
    types.set("/", 9).unwrap();
    Program::from_scenario(
        &tssystem::listing::assemble(&listing.replace(';', "\n").replace('\'', "\""), &types)
            .unwrap(),
    )
}

/// What is said, and then the error if there is one.
fn read(mut machine: Machine<'_>, route: &str) -> String {
    let (mut route, mut said) = (route.parse::<Route>().unwrap().0.into_iter(), Vec::new());
    let error = loop {
        match machine.next_event().map(|event| event.kind) {
            Ok(EventKind::Say(page)) => {
                said.push(format!("{}{}", page.speaker.unwrap_or_default(), page.text))
            }
            Ok(EventKind::Effect(_)) => {}
            Ok(_) => match route.next().map(|decision| machine.answer(decision)) {
                Some(Ok(())) => {}
                stop => break stop.and_then(Result::err),
            },
            Err(error) => break Some(error),
        }
    };
    said.extend(error.map(|error| error.to_string()));
    said.join("|")
}

fn play(program: &Program, route: &str) -> String {
    read(Machine::new(program, 0), route)
}

const JOURNEY: [&str; 2] = [
    "□STS 港;□BMP sea;□BMP girl L;□UPD 円1;□MUS m;□PARTY IN 楓;□MAP ON;□top;楓「one￥（V1）two」;□SLT;「go」 go;「wait」 top;□go;□INC 1 2;□BMP CG1;□LOD B",
    "□RND 2 9;□EQUF 3 2;□BATTLE x y;□UPD 上下;□IFT 3 < 5 END;□FCK 1 & 20 won;lost;□END;□won;won",
];

const SUMMER: &str = "scene 'Start'; title 't'; begin; speaker 'N'; text 'a'; meta '<rb \\'r\\'>'; text 'b'; voice 'v'; meta '</RB>';
    return; text 'c'; choose '\\x2'; meta 'x'; select 'x'; meta 'y'; select 'y';
    scene 'x'; set 'g_n = g_n + 1'; set 'n = n + 1'; call 'sub'; if 'g_n == 2 && n == 1'; text 'again'; return;
    scene 'y'; exit; scene 'sub'; begin; text 'sub'; return; exit";

#[test]
fn flags_last_across_scripts() {
    let program = mitama(&JOURNEY);
    assert_eq!(play(&program, "2,1,r5,win"), "楓one|楓two|楓one|楓two|won");
    assert_eq!(play(&program, "1,r5,lose"), "楓one|楓two|lost");
    assert_eq!(play(&program, "1,r4,win"), "楓one|楓two");
}

#[test]
fn only_globals_outlive_a_play_through() {
    assert_eq!(play(&tropical(SUMMER), "1,new,1"), "Nab|Nc|sub|Nab|Nc|sub|again");
}

#[test]
fn pages_carry_their_first_line_and_their_ruby() {
    let program = tropical(SUMMER);
    let mut machine = Machine::new(&program, 0);
    loop {
        let event = machine.next_event().unwrap();
        if let EventKind::Say(page) = event.kind {
            assert_eq!(event.place.to_string(), "start:5");
            break assert_eq!(
                (page.ruby[0].base.clone(), page.ruby[0].reading.as_str()),
                (1..2, "r")
            );
        }
    }
}

#[test]
fn every_presentation_command_is_an_event() {
    let program = mitama(&[
        "□BMP a;□BMP a 消去;□BMP ALL 消去;□UPD 円1;□MUS STOP;□SEV se1;（V1）;□WAIT 1;□FADE 1;□SHA;□STS a;□PARTY IN a;□MAP ON;□LEVEL a b 1;□SAV;□GSB 1",
    ]);
    let (mut machine, mut names) = (Machine::new(&program, 0), Vec::new());
    while let EventKind::Effect(effect) = machine.next_event().unwrap().kind {
        names.push(effect.name());
    }
    assert_eq!(
        names.join(" "),
        "image erase erase-all transition music sound voice wait fade shake title party map level save-point raw"
    );
    assert_eq!(
        (machine.party(), machine.map_mode(), machine.title()),
        (&["a"][..], true, Some("a"))
    );
}

#[test]
fn nobody_joins_a_full_party() {
    let program = mitama(&[&(1..=1025).map(|n| format!("□PARTY IN {n};")).collect::<String>()]);
    let mut machine = Machine::new(&program, 0);
    while !machine.is_at_end() {
        machine.step().unwrap();
    }
    assert_eq!(machine.party()[1022..], ["1023", "1024"]);
    assert_eq!(machine.take_limit_met(), Some(mitama_vm::Limit::Party));
}

#[test]
fn faults_name_their_place() {
    assert_eq!(
        play(&mitama(&["□SLT;「x」 no"]), "1"),
        "a:2: the label `no` is not defined in this script"
    );
    assert_eq!(play(&mitama(&["□LOD no"]), ""), "a:1: the game has no script or scene `no`");
    assert_eq!(
        play(&mitama(&["□RND 1 3"]), "r3"),
        "a:1: `r3` does not fit here: expected a roll from r0 to r2"
    );
    assert_eq!(play(&tropical("scene 'a'; set 'x = 1 / x'"), ""), "a:2: division by zero");
    assert!(play(&tropical("scene 'a'; call 'a'"), "").starts_with("a:2: runaway recursion"));

    let program = mitama(&["□a;□JMP a"]);
    let mut machine = Machine::new(&program, 0);
    assert_eq!(
        machine.answer(Decision::Win).unwrap_err().kind,
        ErrorKind::NothingAsked(Decision::Win)
    );
    assert_eq!(machine.next_event().unwrap_err().kind, ErrorKind::OutOfSteps);
}

#[test]
fn a_running_machine_does_not_allocate() {
    let scripts = mitama(&[
        "□a;□BMP sea;□BMP girl L;□BMP CG1;□UPD 円1;□BMP ALL 消去;□MUS m;□PARTY IN 楓;楓「one￥（V1）two」;□INC 1;□FCK 1 a",
    ]);
    let scenario = tropical(
        "scene 'a'; begin; speaker 'N'; meta '<rb \\'r\\'>'; text 'b'; return; call 'b'; jump 'a'; scene 'b'; set 'x = x + 1'; exit",
    );
    for program in [scripts, scenario] {
        let mut machine = Machine::new(&program, 0);
        let mut run = || assert!((0..100).all(|_| machine.next_event().is_ok()));
        run();
        assert_eq!(allocation_counter::measure(run).count_total, 0);
    }
}

/// Version 1 as released. This file never changes.
const STORED: &str = include_str!("snapshot-1.json");

#[test]
fn a_stored_snapshot_resumes_after_translation_but_not_after_other_changes() {
    let snapshot = Snapshot::from_json(STORED).unwrap();
    let resume = |from, to| {
        let program = mitama(&[&JOURNEY[0].replace(from, to), JOURNEY[1]]);
        let machine = Machine::resume(&program, &snapshot)?;
        assert_eq!((machine.music(), machine.stage().backgrounds()), (Some("m"), &["sea"][..]));
        Ok(read(machine, "1,r5,win"))
    };
    assert_eq!(resume("楓「one￥（V1）two」", "//note;K「1;1￥（V1）2」"), Ok("K2|won".into()));
    assert_eq!(resume("INC 1 2", "INC 1 3"), Err(SnapshotError::LogicChanged("a".into())));
    assert_eq!(resume("□top;", "□top;more;"), Err(SnapshotError::LogicChanged("a".into())));
    assert_eq!(Snapshot::from_json(r#"{"version": 2}"#), Err(SnapshotError::NewerVersion(2)));
}

proptest! {
    #[test]
    fn resuming_anywhere_gives_the_events_of_an_unbroken_run(
        tropical_kiss: bool,
        turns in prop::collection::vec((0..9_i32, any::<bool>()), 0..60),
    ) {
        let program = if tropical_kiss { tropical(SUMMER) } else { mitama(&JOURNEY) };
        let (mut unbroken, mut broken) = (Machine::new(&program, 0), Machine::new(&program, 0));
        for (luck, save) in turns {
            if save {
                broken =
                    Machine::resume(&program, &Snapshot::from_json(&broken.snapshot().to_json())?)?;
            }
            let event = unbroken.next_event()?;
            prop_assert_eq!(broken.next_event()?, event);
            let decision = match event.kind {
                EventKind::Ask(Question::Menu(_)) => Decision::Choose(luck as usize % 2),
                EventKind::Ask(Question::Roll { .. }) => Decision::Roll(luck),
                EventKind::Ask(_) => Decision::Win,
                EventKind::End => Decision::New,
                _ => continue,
            };
            unbroken.answer(decision)?;
            broken.answer(decision)?;
        }
        prop_assert_eq!(broken.snapshot(), unbroken.snapshot());
    }
}
