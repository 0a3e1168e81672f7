//! A text stays in the column that it was typed in, and all count it alike.

use crate::{FORMATS, Team};
use mitama_project::{Column, Format};

#[test]
fn typing_slowly_through_a_lone_dot_touches_no_other_column() {
    for format in FORMATS {
        let mut team = Team::new("ごめん", format);
        for (column, text) in Column::STAGES.into_iter().zip(["First", "Second", "Third"]) {
            team.type_in(0, column, text);
        }
        for _ in 0..2 {
            (0..="...Sorry.".len())
                .for_each(|typed| team.type_in(0, Column::Edit, &"...Sorry."[..typed]));
        }
        team.restart();
        let work = team.project.line(&team.id(0)).unwrap().work;
        assert_eq!(
            [work.tl, work.tlc, work.edit].map(Option::unwrap),
            ["First", "Second", "...Sorry."]
        );
    }
}

#[test]
fn a_lone_dot_approves_the_column_before_it_in_every_format() {
    let mut team = Team::new("ごめん", Format::Xlsx);
    team.translate(0, "Sorry");
    team.type_in(0, Column::Edit, ".");
    for format in FORMATS {
        team.merge(format);
        assert_eq!(team.patched(), "Sorry");
        assert_eq!(team.project.line(&team.id(0)).unwrap().work.edit.as_deref(), Some("."));
    }
}

#[test]
fn clearing_a_column_hides_no_later_text() {
    for format in FORMATS {
        let mut team = Team::new("ごめん", format);
        team.translate(0, "First");
        team.type_in(0, Column::Edit, "Third");
        team.type_in(0, Column::Edit, "");
        team.translate(0, "Again");
        assert_eq!(team.patched(), "Again", "{format:?}");
        team.translate(0, "");
        assert_eq!(team.patched(), "ごめん", "{format:?}");
    }
}

#[test]
fn japanese_that_hides_a_translation_is_named() {
    let mut team = Team::new("ごめん", Format::Xlsx);
    team.translate(0, "Sorry");
    team.type_in(0, Column::Edit, "ごめん");
    team.assert_finds(&["Edit repeats the Japanese", "TL"]);
}

#[test]
fn a_lines_own_name_outlasts_any_change_to_the_speakers() {
    for format in FORMATS {
        // The name that differs comes first, and is not marked, as a translator would leave it.
        let mut team = Team::new("澪「あ」;澪「い」;澪「う」;澪・楓「え」;楓「お」", Format::Json);
        team.edit("a.json", |json| {
            json.replacen("\"澪\"", "\"Girl\"", 1).replace("\"澪\"", "\"Mio\"")
        });
        if format != Format::Json {
            team.merge(format);
        }
        team.rename("楓", "Kaede");
        for name in ["", "G", "Girl", "Girls", "Myo"] {
            team.rename("澪", name);
        }
        assert_eq!(
            team.patched(),
            "Girl「あ」;Myo「い」;Myo「う」;Myo・Kaede「え」;Kaede「お」",
            "{format:?}"
        );
        team.merge(format);
        team.rename("澪", "");
        assert_eq!(
            team.patched(),
            "Girl「あ」;澪「い」;澪「う」;澪・楓「え」;Kaede「お」",
            "{format:?}"
        );
    }
}

#[test]
fn a_name_that_one_line_gave_stays_when_that_line_gets_its_own() {
    let mut team = Team::new("澪「あ」;澪「い」", Format::Json);
    team.edit("a.json", |json| json.replacen("\"澪\"", "\"Mio\"", 1));
    team.type_in(0, Column::Name, "Girl");
    assert_eq!(team.patched(), "Girl「あ」;Mio「い」");
}

#[test]
fn a_fuzzy_name_is_shown_kept_and_not_patched_in() {
    let mut team = Team::new("澪「あ」", Format::Po);
    team.edit("_speakers.po", |po| {
        po.replace("msgctxt", "#, fuzzy\nmsgctxt")
            .replace("\"澪\"\nmsgstr \"\"", "\"澪\"\nmsgstr \"Mio?\"")
    });
    for format in FORMATS {
        team.try_typing("v1-speaker:澪", Column::Notes, format.extension()).unwrap();
        team.merge(format);
        let work = team.project.line("v1-speaker:澪").unwrap().work;
        assert_eq!((work.tl.as_deref(), work.fuzzy), (Some("Mio?"), true));
        assert_eq!(team.patched(), "澪「あ」");
    }
}

#[test]
fn every_format_and_every_job_counts_alike() {
    let mut team = Team::new("……;あ;い;……", Format::Json);
    team.translate(0, "……");
    team.translate(1, "A");
    let base = team.project.line(&team.id(1)).unwrap().work;
    let mut fuzzy = base.clone();
    fuzzy.fuzzy = true;
    team.project.save_line(&team.id(1), &base, &fuzzy).unwrap();
    for format in [Format::Po, Format::Xlsx, Format::Json] {
        let status = team.project.status().unwrap();
        assert_eq!(
            (status.total.translated, status.total.fuzzy, status.total.untranslated),
            (1, 1, 2)
        );
        assert_eq!(team.project.patch().unwrap().progress, status.scripts);
        team.merge(format);
    }
}

#[test]
fn a_text_that_was_set_is_written_by_the_next_save_of_its_line() {
    for format in FORMATS {
        let mut team = Team::new("あ;い;う", format);
        let [first, second, third] = [0, 1, 2].map(|line| team.id(line));
        let before = team.project.line(&first).unwrap().work;
        for (id, text) in [(&first, "A"), (&second, "I"), (&third, "U")] {
            team.project.set_entry(id, Some(text)).unwrap();
        }
        let after = team.project.line(&first).unwrap().work;
        team.project.save_line(&first, &before, &after).unwrap();
        let shown = team.project.line(&second).unwrap().work;
        team.project.save_line(&second, &shown, &shown).unwrap();
        assert_eq!(team.patched(), "A;I;う", "{format:?}");
        assert_eq!(team.project.line(&third).unwrap().work.tl.as_deref(), Some("U"));
    }
}
