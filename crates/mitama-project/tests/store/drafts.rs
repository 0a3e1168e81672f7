//! The mark on a machine's draft.

use crate::three_way::apart;
use crate::{FORMATS, Team};
use mitama_project::{Column, Format, Replace, Standing};

fn draft(team: &mut Team, line: usize, text: &str) {
    let (base, mut mine) = (team.work(line), team.work(line));
    mine.draft(text.into());
    team.project.save_line(&team.id(line), &base, &mine).unwrap();
}

fn drafted(format: Format) -> Team {
    let mut team = Team::new("あ;い;う;……", format);
    ["A", "B", "C", "……"]
        .into_iter()
        .enumerate()
        .for_each(|(line, text)| draft(&mut team, line, text));
    team
}

fn marks(team: &Team) -> Vec<bool> {
    (0..team.project.entries().count()).map(|line| team.work(line).is_machine()).collect()
}

#[test]
fn a_draft_is_fuzzy_and_marked_in_every_format_until_a_person_reviews_it() {
    for format in FORMATS {
        let mut team = drafted(format);
        for next in FORMATS.into_iter().chain([format]) {
            assert!(team.merge(next).is_empty());
            assert_eq!((marks(&team), team.patched()), (vec![true; 4], "あ;い;う;……".into()));
        }
        let replaced = team.project.replacements(&Replace::new("C", "See"));
        team.project.save_lines(&replaced).unwrap();
        team.translate(0, "Edited");
        team.project.approve(&team.id(1), &team.work(1), Column::Tlc).unwrap();
        team.type_in(2, Column::Notes, "Odd");
        team.restart();
        assert_eq!(
            (marks(&team), team.patched()),
            (vec![false, false, true, true], "Edited;B;う;……".into())
        );
        assert_eq!((team.findings(), team.project.status().unwrap().total.machine), (vec![], 2));
        team.write("mitama.toml", "drafts = true");
        assert_eq!(team.patched(), "Edited;B;See;……");
    }
}

#[test]
fn an_edit_in_another_program_clears_the_mark() {
    let mut team = drafted(Format::Json);
    team.edit("a.json", |json| json.replace("\"A\"", "\"Mine\""));
    assert_eq!(
        (marks(&team), team.patched()),
        (vec![false, true, true, true], "Mine;い;う;……".into())
    );
    team.translate(0, "A");
    assert_eq!(team.patched(), "A;い;う;……");

    let mut team = drafted(Format::Po);
    assert_eq!(team.text("a.po").matches("#, fuzzy").count(), 4);
    team.edit("a.po", |po| po.replacen("#, fuzzy\n", "", 1).replace("\"B\"", "\"Unsure\""));
    team.write("mitama.toml", "drafts = true");
    assert_eq!(
        (marks(&team), team.patched()),
        (vec![false, false, true, true], "A;い;C;……".into())
    );
    assert_eq!(team.work(1).standing("い"), Standing::Fuzzy);
}

#[test]
fn a_draft_gives_way_to_a_person_without_a_conflict() {
    for format in FORMATS {
        let mut team = Team::new("あ;い;う;え", format);
        let theirs = |team: &mut Team| {
            team.translate(0, "Theirs");
            [1, 2, 3].into_iter().for_each(|line| draft(team, line, "Their draft"));
        };
        let ours = |team: &mut Team| {
            team.translate(1, "Ours");
            [0, 2].into_iter().for_each(|line| draft(team, line, "Our draft"));
        };
        assert_eq!(apart(&mut team, theirs, ours), []);
        let check = |team: &Team| {
            assert_eq!(
                (marks(team), team.patched()),
                (vec![false, false, true, true], "Theirs;Ours;う;え".into())
            );
            assert!((0..4).all(|line| team.work(line).notes.is_none()));
        };
        check(&team);
        let folders = [team.folder.with_file_name("theirs"), team.folder.clone()];
        assert!(team.merge_from(format, &folders).is_empty());
        check(&team);

        let typed_late = team.project.untranslated().line(&team.id(3)).unwrap().work;
        let mut mine = typed_late.clone();
        mine.tl = Some("Typed".into());
        team.project.save_line(&team.id(3), &typed_late, &mine).unwrap();
        assert_eq!(team.patched(), "Theirs;Ours;う;Typed");
    }
}

#[test]
fn drafts_that_vanish_are_not_offered_back_as_a_persons_text() {
    let mut team = Team::new("あ;い", Format::Po);
    let blank = team.read("a.po");
    draft(&mut team, 0, "Draft");
    team.translate(1, "Typed");
    team.write("a.po", blank);
    team.project.refresh().unwrap();
    assert_eq!(
        Vec::from_iter(team.project.missing().iter().map(|one| one.event.text.as_deref())),
        [Some("Typed")]
    );
}

#[test]
fn a_draft_of_an_earlier_wording_is_not_patched_in() {
    let mut team = Team::new("あしたは晴れるかな", Format::Po);
    draft(&mut team, 0, "Sunny?");
    team.change_script("あしたは晴れるかなあ");
    team.merge(Format::Po);
    team.write("mitama.toml", "drafts = true");
    assert_eq!(
        (team.work(0).tl, team.patched()),
        (Some("Sunny?".into()), "あしたは晴れるかなあ".into())
    );
}

#[test]
fn a_name_that_a_person_types_on_one_line_takes_the_place_of_a_draft() {
    let mut team = Team::new("澪「あ」;澪「い」", Format::Json);
    let name = team.project.name_rows()[0].entry.id.clone();
    let work = |team: &Team| team.project.line(&name).unwrap().work;
    let (base, mut mine) = (work(&team), work(&team));
    mine.draft("Waterway".into());
    team.project.save_line(&name, &base, &mine).unwrap();
    team.edit("a.json", |json| json.replacen("\"name\": \"澪\"", "\"name\": \"Mio\"", 1));
    assert_eq!(team.patched(), "Mio「あ」;Mio「い」");

    let (base, mut mine) = (work(&team), work(&team));
    assert_eq!((base.tl.as_deref(), base.fuzzy), (Some("Mio"), false));
    mine.tl = Some("Myo".into());
    team.project.save_line(&name, &base, &mine).unwrap();
    team.restart();
    assert_eq!(team.patched(), "Myo「あ」;Myo「い」");
}

#[test]
fn the_history_knows_a_draft_from_a_persons_text() {
    let mut team = drafted(Format::Po);
    team.translate(0, "Mine");
    let mine = team.read("a.po");
    draft(&mut team, 0, "A");
    let history = team.project.history(&team.id(0));
    let events = history.iter().filter(|event| event.what != mitama_project::Act::Unmarked);
    let events = events.map(|event| (event.text.as_deref().unwrap(), event.machine.is_some()));
    assert_eq!(Vec::from_iter(events), [("A", true), ("Mine", false), ("A", true)]);

    team.edit("a.po", |_| String::from_utf8(mine).unwrap());
    team.restore_all();
    assert_eq!((team.work(0).tl.as_deref(), marks(&team)[0]), (Some("A"), true));
}

#[test]
fn a_draft_is_the_work_of_whoever_accepts_it() {
    let mut team = drafted(Format::Json);
    let (base, mut mine) = (team.work(0), team.work(0));
    mine.fuzzy = false;
    team.project.save_line(&team.id(0), &base, &mine).unwrap();
    let people = team.project.progress_by_person();
    assert_eq!((people[0].who.as_deref(), people[0].translated), (Some("tester"), 1));
}
