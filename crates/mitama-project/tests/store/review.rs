//! Approvals, progress by stage, and proofreading.

use crate::{FORMATS, Team};
use mitama_project::{Beat, Column, Error, Format, Progress, Replace};

fn stages(team: &Team) -> [usize; 3] {
    let Progress { translated, checked, edited, .. } = team.project.status().unwrap().total;
    [translated, checked, edited]
}

fn approve(team: &mut Team, line: usize, stage: Column) {
    team.project.approve(&team.id(line), &team.work(line), stage).unwrap();
}

#[test]
fn a_line_comes_back_when_an_earlier_column_changes() {
    for format in FORMATS {
        let mut team = Team::new("あ;い;う", format);
        team.translate(0, "A");
        team.translate(1, "B");
        approve(&mut team, 0, Column::Tlc);
        approve(&mut team, 0, Column::Edit);
        team.type_in(1, Column::Edit, "B, edited");
        team.type_in(2, Column::Tlc, ".");
        assert_eq!((stages(&team), team.work(0).edit), ([2, 1, 2], Some(".".into())));

        team.translate(0, "A again");
        team.translate(1, "B again");
        team.restart();
        assert_eq!((stages(&team), team.patched()), ([2, 0, 0], "A again;B, edited;う".into()));
        assert_eq!((team.work(0).tlc, team.found("review-again").len()), (None, 1));
        assert_eq!(team.project.missing(), []);
        approve(&mut team, 1, Column::Edit);
        team.merge(format);
        assert_eq!(stages(&team), [2, 0, 1]);
    }
}

#[test]
fn a_change_is_noticed_whichever_side_was_typed_in_another_program() {
    let mut team = Team::new("あ;い", Format::Po);
    team.translate(1, "B");
    team.type_in(1, Column::Tlc, "B, checked");
    team.forget_history();
    team.translate(0, "Old");
    approve(&mut team, 0, Column::Tlc);
    assert_eq!(stages(&team), [2, 2, 0]);
    team.edit("a.po", |po| po.replace("Old", "New"));
    team.translate(1, "B again");
    assert_eq!(stages(&team), [2, 0, 0]);
}

#[test]
fn a_review_and_a_change_may_both_be_typed_in_another_program() {
    let mut team = Team::new("澪「あ」;楓「い」;う", Format::Xlsx);
    let mut save_elsewhere = |tl: &str, tlc: &str| {
        let mut other = Team::new("澪「あ」;楓「い」;う", Format::Xlsx);
        other.translate(0, tl);
        other.type_in(0, Column::Tlc, tlc);
        team.write("translation.xlsx", other.read("translation.xlsx"));
        team.restart();
        team.project.note_reviews().unwrap();
        assert_eq!(team.project.missing(), []);
        (stages(&team)[1], team.found("review-again").len())
    };
    assert_eq!(save_elsewhere("Old", "."), (1, 0));
    assert_eq!(save_elsewhere("New", "."), (0, 1));
    assert_eq!(save_elsewhere("New", ""), (0, 0));
    assert_eq!(save_elsewhere("New", "."), (1, 0));
}

#[test]
fn no_replacement_and_no_undo_passes_for_a_review() {
    for format in FORMATS {
        let mut team = Team::new("あ;い", format);
        for line in 0..2 {
            team.translate(line, "Old");
            team.type_in(line, Column::Tlc, "Checked oil");
        }
        team.translate(0, "New");
        let saves = team.project.replacements(&Replace::new("oil", "fuel"));
        let undo = team.project.save_lines(&saves).unwrap().undo;
        assert_eq!((stages(&team), &*team.patched()), ([2, 1, 0], "Checked fuel;Checked fuel"));
        team.project.save_lines(&undo).unwrap();
        assert_eq!(stages(&team), [2, 1, 0]);

        team.type_in(0, Column::Tlc, "Checked oil!");
        assert_eq!(stages(&team), [2, 2, 0]);
        team.type_in(0, Column::Tlc, "Checked oil");
        assert_eq!(stages(&team), [2, 1, 0]);
        approve(&mut team, 0, Column::Tlc);
        assert_eq!(stages(&team), [2, 2, 0]);
        team.project.unapprove(&team.id(0), Column::Tlc).unwrap();
        team.restart();
        assert_eq!((stages(&team), team.project.missing()), ([2, 1, 0], &[][..]));
    }
}

#[test]
fn a_restored_check_is_of_the_text_that_its_checker_saw() {
    let mut team = Team::new("あ", Format::Po);
    team.translate(0, "Run");
    let older = team.text("a.po");
    team.type_in(0, Column::Tlc, "Checked");
    team.edit("a.po", |_| older.replace("Run", "Run!"));
    team.restore_all();
    assert_eq!((stages(&team), team.found("review-again").len()), ([1, 0, 0], 1));
}

#[test]
fn an_outdated_check_that_another_program_brings_back_or_pads_still_awaits_review() {
    let mut team = Team::new("あ", Format::Po);
    team.translate(0, "Old");
    team.type_in(0, Column::Tlc, "Checked");
    team.translate(0, "New");
    let older = team.text("a.po");
    team.type_in(0, Column::Tlc, "Again");
    for (text, checked) in [("Checked", 0), ("Checked ", 0), ("Anew", 1)] {
        team.edit("a.po", |_| older.replace("Checked", text));
        team.project.note_reviews().unwrap();
        assert_eq!(stages(&team), [1, checked, 0], "{text}");
    }
}

#[test]
fn nobody_approves_a_text_that_they_have_not_seen() {
    let mut team = Team::new("あ", Format::Json);
    team.translate(0, "Seen");
    let seen = team.work(0);
    team.translate(0, "Unseen");
    assert!(matches!(
        team.project.approve(&team.id(0), &seen, Column::Tlc),
        Err(Error::Conflict { .. })
    ));
    assert_eq!(team.work(0).tlc, None);
}

#[test]
fn progress_is_told_by_person_and_by_ending() {
    let mut team =
        Team::new("始;□SLT;「左」 l;「右」 r;□l;左一;左二;□END;□r;右一;□END", Format::Po);
    team.translate(0, "Start");
    team.forget_history();
    team.project.sign_as(Some("Ana".into()));
    team.translate(3, "Left");
    team.project.sign_as(Some("Bo".into()));
    approve(&mut team, 3, Column::Tlc);
    let people = team.project.progress_by_person();
    let people =
        Vec::from_iter(people.iter().map(|one| (one.who.as_deref(), one.translated, one.checked)));
    assert_eq!(people, [(None, 1, 0), (Some("Ana"), 1, 0), (Some("Bo"), 0, 1)]);
    let endings = team.project.progress_by_ending().unwrap();
    let endings = endings
        .iter()
        .map(|one| (&*one.ending, one.progress.translated, one.progress.untranslated));
    assert_eq!(Vec::from_iter(endings), [("a:8", 2, 3), ("a:11", 1, 3)]);
}

#[test]
fn proofreading_shows_each_line_that_is_due_once_in_its_scene_with_a_lead_in() {
    let mut team = Team::new(
        "一;二;三;四;□SLT;「左」 l;「右」 r;□l;左一;□END;届かない;□r;右一;右二;□END",
        Format::Json,
    );
    (0..9).for_each(|line| team.translate(line, "Text"));
    [0, 1, 2].into_iter().for_each(|line| approve(&mut team, line, Column::Tlc));
    let proofs = team.project.proofreading(Column::Tlc).unwrap();
    let mut shown = String::new();
    for proof in &proofs {
        let source = team.project.entry(&proof.id).unwrap().source;
        let mark = if proof.is_lead_in { "~" } else { "" };
        shown += &format!("{}{mark}{source} ", if proof.follows_gap { "/ " } else { "" });
        match team.project.scene(&team.project.bookmark_of(proof).unwrap()).unwrap().beat {
            Beat::Page { text, .. } => assert_eq!(text.source, source),
            Beat::Menu { options, .. } => {
                assert!(options.iter().any(|option| option.source == source))
            }
            other => panic!("{other:?}"),
        }
    }
    assert_eq!(shown, "/ ~一 ~二 ~三 四 左 右 左一 / ~四 ~左 ~右 右一 ");
    let due = team.project.proofreading(Column::Edit).unwrap();
    assert_eq!(due.iter().filter(|proof| !proof.is_lead_in).count(), 8);
}

#[test]
fn a_near_miss_of_the_lone_dot_does_not_replace_the_text() {
    for typed in ["。", "．", ".."] {
        let mut team = Team::new("はい", Format::Xlsx);
        team.translate(0, "Yes");
        team.type_in(0, Column::Tlc, typed);
        assert_eq!(team.patched(), "Yes");
        team.assert_finds(&["half-width `.`"]);
    }
}
