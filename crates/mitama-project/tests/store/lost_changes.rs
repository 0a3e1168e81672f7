//! An older copy undoes more than texts: a fuzzy mark, a deletion, or one side of a conflict.

use crate::three_way::{apart_with_history, typing};
use crate::{FORMATS, Team, main_file};
use mitama_project::{Column, Format};

/// Saves over the main file what it held before `change`.
fn undo_from_outside(team: &mut Team, format: Format, change: impl FnOnce(&mut Team)) {
    let older = team.read(&main_file(format));
    change(team);
    assert_eq!(team.project.missing(), []);
    team.write(&main_file(format), older);
    team.restart();
}

#[test]
fn a_mark_that_an_older_copy_undoes_is_restored_or_left_out() {
    for format in FORMATS {
        let mut team = Team::new("あ;い;う;え", format);
        (0..4).for_each(|line| team.translate(line, "Text"));
        [2, 3].into_iter().for_each(|line| team.mark(line, true));
        undo_from_outside(&mut team, format, |team| {
            (0..4).for_each(|line| team.mark(line, line < 2));
        });
        team.assert_finds(&["vanished", "a:1", "has lost the mark", "tester"]);
        team.assert_finds(&["vanished", "a:3", "needing work again"]);
        let missing = team.project.missing().to_vec();
        team.project.restore(&[missing[0].clone(), missing[2].clone()]).unwrap();
        team.dismiss_all();
        team.restart();
        assert_eq!((&*team.patched(), team.project.missing()), ("あ;Text;Text;え", &[][..]));
    }
}

#[test]
fn a_text_comes_back_with_the_mark_that_it_had() {
    for format in FORMATS {
        let mut team = Team::new("あ;い;う;え", format);
        team.translate(2, "Rough");
        team.mark(2, true);
        undo_from_outside(&mut team, format, |team| {
            ["Unsure", "Sure", "Better"].iter().zip(0..).for_each(|(text, line)| {
                team.translate(line, text);
                team.mark(line, line == 0);
            });
            team.translate(2, "Best");
            team.translate(3, "Unsure too");
            team.type_in(3, Column::Edit, "No better");
            team.mark(3, true);
            team.type_in(3, Column::Edit, "");
        });
        team.restore_all();
        assert_eq!((&*team.patched(), team.project.missing()), ("あ;Sure;Best;え", &[][..]));
        assert_eq!([0, 3].map(|line| team.work(line).tl.unwrap()), ["Unsure", "Unsure too"]);
    }
}

#[test]
fn another_editor_may_accept_a_repeat_or_correct_a_marked_text() {
    let mut team = Team::new("一;はい;二;はい;三", Format::Po);
    team.translate(1, "Yes");
    team.project.save_lines(&team.project.repeats(&[]).unwrap()).unwrap();
    team.translate(0, "Won");
    team.mark(0, true);
    assert_eq!(team.patched(), "一;Yes;二;はい;三");
    team.edit("a.po", |po| po.replace("#, fuzzy\n", "").replace("Won", "One"));
    assert_eq!((&*team.patched(), team.project.missing()), ("One;Yes;二;Yes;三", &[][..]));
}

#[test]
fn a_deleted_note_that_an_older_copy_brings_back_is_named() {
    for (format, left) in FORMATS.into_iter().zip(["", "Keep", ""]) {
        let mut team = Team::new("あ", format);
        team.type_in(0, Column::Notes, "Keep\nAnswered");
        undo_from_outside(&mut team, format, |team| team.type_in(0, Column::Notes, left));
        team.assert_finds(&["vanished", "the note"]);
        team.restore_all();
        assert_eq!(team.work(0).notes.unwrap_or_default(), left);
        assert_eq!(team.project.missing(), []);
    }
}

#[test]
fn a_copy_from_before_a_merge_does_not_settle_a_conflict_with_an_emptying() {
    for format in FORMATS {
        let (mut team, mut unmerged) = (Team::new("あ", format), Vec::new());
        team.translate(0, "Old");
        apart_with_history(&mut team, typing(&["Ol", ""]), |team| {
            team.project.sign_as(Some("ben".into()));
            typing(&["Ol", "", "N", "New"])(team);
            unmerged = team.read(&main_file(format));
        });
        for is_meant in [false, true] {
            team.write(&main_file(format), &unmerged);
            team.restart();
            team.assert_finds(&["vanished", "`New` with no conflict", "tester emptied"]);
            if is_meant {
                team.dismiss_all()
            } else {
                team.restore_all()
            }
            let rivals = Vec::from_iter((!is_meant).then_some((Column::Tl, None)));
            assert_eq!((team.work(0).rivals(), team.work(0).fuzzy), (rivals, !is_meant));
            assert_eq!(team.project.missing(), []);
        }
    }
}

#[test]
fn a_text_is_not_replaced_by_a_colleague_who_typed_it_on_the_way_to_another() {
    let (mut team, mut unmerged) = (Team::new("あ", Format::Po), Vec::new());
    team.translate(0, "Old");
    apart_with_history(&mut team, typing(&["Yes"]), |team| {
        typing(&["Y", "Yes", "Yes, sir"])(team);
        unmerged = team.read("a.po");
    });
    team.write("a.po", unmerged);
    team.restart();
    team.restore_all();
    assert_eq!(team.work(0).rivals(), [(Column::Tl, Some("Yes".into()))]);
}

#[test]
fn two_people_may_leave_out_the_same_loss() {
    let mut team = Team::new("あ", Format::Po);
    team.translate(0, "Old");
    undo_from_outside(&mut team, Format::Po, typing(&["Lost"]));
    let ours = |team: &mut Team| {
        team.project.sign_as(Some("ben".into()));
        team.dismiss_all();
        team.translate(0, "New");
    };
    assert_eq!(apart_with_history(&mut team, Team::dismiss_all, ours), []);
    assert_eq!((&*team.patched(), team.project.missing()), ("New", &[][..]));
}

#[test]
fn an_export_makes_the_same_conflict_of_an_emptying_as_a_merge() {
    for ours_first in [false, true] {
        let mut team = Team::new("あ;い", Format::Po);
        team.translate(0, "Old");
        team.translate(1, "Two");
        team.type_in(1, Column::Tlc, ".");
        let common = [team.folder.clone()];
        let mut folders = [[""; 2], ["New", "Checked"]].map(|[tl, tlc]| {
            team.merge_from(Format::Json, &common);
            team.translate(0, "Ol");
            team.translate(0, tl);
            team.type_in(1, Column::Tlc, tlc);
            team.folder.clone()
        });
        folders.rotate_left(usize::from(ours_first));
        assert_eq!(team.merge_from(Format::Po, &folders), ["disputed"]);
        assert_eq!(team.work(0).rivals(), [(Column::Tl, None)]);
        assert_eq!((&*team.patched(), team.project.missing()), ("あ;Checked", &[][..]));
    }
}

#[test]
fn an_approval_comes_back_with_its_text() {
    for format in FORMATS {
        let mut team = Team::new("あ", format);
        team.translate(0, "Old");
        undo_from_outside(&mut team, format, |team| {
            team.translate(0, "New");
            team.type_in(0, Column::Tlc, ".");
        });
        team.restore_all();
        assert_eq!(
            (team.project.status().unwrap().total.checked, team.project.missing()),
            (1, &[][..])
        );
    }
}

#[test]
fn what_is_typed_in_an_older_copy_conflicts_with_the_saves_that_it_never_had() {
    for format in [Format::Json, Format::Po] {
        let mut team = Team::new("あ;い;う;え;お", format);
        for (line, text) in [(0, "Known"), (2, "Draft"), (4, "Gone"), (3, "Kept")] {
            team.translate(line, text);
        }
        undo_from_outside(&mut team, format, |team| {
            team.translate(2, "Rewritten");
            team.translate(1, "Lost");
            team.translate(4, "");
        });
        let shout = |text: String, word| text.replace(word, &format!("{word}!"));
        team.edit(&main_file(format), |text| {
            ["Known", "Draft", "Gone"].into_iter().fold(text, shout)
        });
        team.assert_finds(&["vanished", "a:3", "`Rewritten`", "`Draft!`"]);
        team.restore_all();
        assert_eq!((&*team.patched(), team.project.missing()), ("Known!;Lost;う;Kept;お", &[][..]));
        team.assert_finds(&["disputed", "a:5", "Gone!"]);
        team.assert_finds(&["disputed", "a:3", "Rewritten", "Draft!"]);
    }
}
