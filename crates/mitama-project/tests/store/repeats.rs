//! Repeats, similar lines, and replacing everywhere.

use crate::{FORMATS, Team};
use mitama_project::{Column, Format, Query, Replace};

fn draft(team: &mut Team) -> usize {
    let saves = team.project.repeats(&[]).unwrap();
    team.project.save_lines(&saves).unwrap().undo.len()
}

#[test]
fn a_repeat_is_firm_only_in_the_same_passage_and_replaces_nobodys_text() {
    let scene = "朝だ;澪「はい」;夜だ";
    for format in FORMATS {
        let mut team =
            Team::new(&format!("{scene};あ;{scene};楓「はい」;い;澪「はい」;う;{scene}"), format);
        team.translate(1, "Yes");
        team.type_in(12, Column::Edit, "Mine");
        team.type_in(12, Column::Edit, "");
        team.type_in(9, Column::Tlc, "Here");
        assert_eq!(team.project.unique().lines, 5);
        assert_eq!(draft(&mut team), 3);
        let filled = [5, 7, 9, 12].map(|line| (team.work(line).tl, team.work(line).fuzzy));
        let yes = || Some("Yes".to_owned());
        assert_eq!(filled, [(yes(), false), (yes(), true), (None, false), (yes(), false)]);
        assert_eq!(draft(&mut team), 0);
    }
}

#[test]
fn passages_that_disagree_give_only_a_fuzzy_text() {
    let mut team = Team::new(&["朝だ;はい;夜だ"; 3].join(";"), Format::Po);
    team.translate(1, "Yes");
    team.translate(4, "Here");
    draft(&mut team);
    assert!(team.work(7).fuzzy);
}

#[test]
fn similar_lines_are_suggested_and_a_correction_is_offered_to_the_copies() {
    let mut team = Team::new(
        "明日は川へ行こう;あ;明日は川へ行こう;明日は山へ行こう;明日は川へ行こう;全く別の文;明日は川へ行こう",
        Format::Json,
    );
    for (line, text) in
        [(2, "Teh river"), (3, "The hill"), (4, "Teh river"), (5, "Other"), (6, "My own")]
    {
        team.translate(line, text);
    }
    let found = team.project.suggestions(&team.id(0));
    let found = Vec::from_iter(found.iter().map(|one| (&*one.text, one.percent, one.lines)));
    assert_eq!(found, [("Teh river", 100, 2), ("My own", 100, 1), ("The hill", 87, 1)]);

    assert_eq!(team.project.corrections(&team.id(2)), []);
    team.translate(2, "The river");
    let saves = team.project.corrections(&team.id(2));
    team.project.save_lines(&saves).unwrap();
    assert_eq!(
        [0, 4, 6].map(|line| team.work(line).tl),
        [None, Some("The river".into()), Some("My own".into())]
    );
}

#[test]
fn a_replacement_is_undone_whole_but_for_what_has_changed_since() {
    for format in FORMATS {
        let mut team = Team::new("澪「あ」;楓「い」;楓「う」", format);
        team.rename("楓", "Kaede");
        ["KAEDE!", "Kaede", "Kaede and Kaedes"]
            .into_iter()
            .enumerate()
            .for_each(|(line, text)| team.translate(line, text));
        team.type_in(0, Column::Tlc, ".");
        team.type_in(1, Column::Edit, "I'm Kaede");
        let mut replace = Replace::new("Kaede", "Maple");
        let undo = team.project.save_lines(&team.project.replacements(&replace)).unwrap().undo;
        assert_eq!(team.patched(), "澪「MAPLE!」;Maple「I'm Maple」;Maple「Maple and Kaedes」");
        assert_eq!((team.work(0).tlc, team.work(1).tl), (None, Some("Kaede".into())));

        team.translate(2, "Later");
        assert_eq!(team.project.save_lines(&undo).unwrap().passed_over, [team.id(2)]);
        assert_eq!(team.patched(), "澪「KAEDE!」;Kaede「I'm Kaede」;Kaede「Later」");
        assert!(team.project.line(&team.id(0)).unwrap().reviewed.checked);
        replace.speaker = Some("澪".into());
        assert!(team.project.replacements(&replace).iter().map(|save| &save.id).eq([&team.id(0)]));
    }
}

#[test]
fn search_ignores_accents_but_not_voicing() {
    let mut team = Team::new("がき;かき", Format::Po);
    team.translate(0, "¿Dónde está");
    for (text, hits) in [("donde esta", 1), ("DO\u{301}NDE", 1), ("かき", 1)] {
        assert_eq!(
            team.project.find(Query::Text { text, speaker: None }).unwrap().hits.len(),
            hits,
            "{text}"
        );
    }
}
