//! Workbooks as people make them. Other libraries write them here, and read ours.

use crate::Team;
use calamine::{Data, Reader, Xlsx};
use mitama_project::{Column, Format, Source};
use rust_xlsxwriter::{ExcelDateTime, Format as Look, Formula, Workbook, Worksheet};
use std::io::Cursor;

const HEADINGS: [&str; 8] =
    ["Speaker", "Original", "Translated speaker", "TL", "TLC", "Edit", "Notes", "Id"];

/// A team whose script is `あ;い`, with a workbook that `fill` has worked on.
pub fn team(fill: impl FnOnce(&mut Workbook)) -> Team {
    let (mut team, mut workbook) = (Team::new("あ;い", Format::Xlsx), Workbook::new());
    let sheet = workbook.add_worksheet().set_name("a").unwrap();
    sheet.write_row(0, 0, HEADINGS).unwrap();
    for (row, entry) in (1..).zip(team.project.entries()) {
        sheet.write(row, 1, &entry.source).unwrap().write(row, 7, &*entry.id).unwrap();
    }
    fill(&mut workbook);
    team.write("translation.xlsx", workbook.save_to_buffer().unwrap());
    team.restart();
    team
}

pub fn entries(workbook: &mut Workbook) -> &mut Worksheet {
    workbook.worksheet_from_index(0).unwrap()
}

fn add_own_sheets(workbook: &mut Workbook, term: &str) {
    let date = ExcelDateTime::from_ymd(2026, 3, 9).unwrap();
    let progress = workbook.add_worksheet().set_name("Progress").unwrap();
    progress
        .write_row(0, 0, ["Script", "Who", "Lines", "Done"])
        .unwrap()
        .write_row(1, 0, ["a", "TL team"])
        .unwrap();
    progress.write_formula(1, 2, Formula::new("=COUNTA(a!D:D)").set_result("2")).unwrap();
    progress.write_with_format(1, 3, date, &Look::new().set_num_format("d mmm yy")).unwrap();
    let glossary = workbook.add_worksheet().set_name("Glossary").unwrap();
    glossary
        .write_row_matrix(
            0,
            0,
            [["Kind", "Original", "Reading", "TL"], ["place", "岬", "みさき", term]],
        )
        .unwrap();
    glossary.autofilter(0, 0, 1, 3).unwrap();
}

pub fn cells(bytes: &[u8], tab: &str) -> Vec<Data> {
    let range = Xlsx::new(Cursor::new(bytes)).unwrap().worksheet_range(tab).unwrap();
    range.cells().map(|(.., cell)| cell.clone()).collect()
}

#[test]
fn a_teams_own_sheets_are_not_scripts_and_are_carried_over_whole() {
    let mut team = team(|workbook| {
        entries(workbook).write(1, 3, "A").unwrap();
        add_own_sheets(workbook, "the Cape");
    });
    assert_eq!((team.patched(), team.findings().len()), ("A;い".into(), 1));
    team.assert_finds(&["sheet Glossary", "`Source` and `Translation`"]);
    let original = team.read("translation.xlsx");
    for (format, file) in [
        (Format::Xlsx, "translation.xlsx"),
        (Format::Po, "translation (own sheets).xlsx"),
        (Format::Xlsx, "translation (own sheets).xlsx"),
    ] {
        team.merge(format);
        assert_eq!((team.patched(), team.findings().len()), ("A;い".into(), 1));
        assert_eq!(cells(&team.read(file), "Glossary"), cells(&original, "Glossary"));
        let mut progress = cells(&original, "Progress");
        // The formula is left for the spreadsheet to work out again.
        progress[6] = Data::Empty;
        assert_eq!(cells(&team.read(file), "Progress"), progress);
        let formulas =
            Xlsx::new(Cursor::new(team.read(file))).unwrap().worksheet_formula("Progress").unwrap();
        assert_eq!(formulas.get_value((1, 2)).unwrap(), "COUNTA(a!D:D)");
    }
}

#[test]
fn own_sheets_that_differ_between_two_people_are_both_kept() {
    let teams = ["the Cape", "the Cape", "the Point"]
        .map(|term| team(|workbook| add_own_sheets(workbook, term)));
    let from = teams.each_ref().map(|team| Source::folder(&team.folder));
    let export = teams[0].project.untranslated().export(Format::Xlsx, &from).unwrap();
    let terms =
        Vec::from_iter(export.files.values().map(|bytes| cells(bytes, "Glossary")[7].to_string()));
    assert_eq!(terms, ["the Point", "the Cape"]);
}

#[test]
fn a_scripts_sheet_under_another_name_is_not_passed_over_in_silence() {
    let mut team = team(|workbook| {
        let sheet = workbook.add_worksheet().set_name("Chapter 1").unwrap();
        sheet.write_row(0, 0, HEADINGS[..4].iter().copied()).unwrap();
        sheet.write_row(1, 0, ["", "あ", "", "A"]).unwrap();
    });
    team.assert_finds(&["unknown-script", "Chapter 1"]);
    team.merge(Format::Xlsx);
    assert_eq!(cells(&team.read("translation.xlsx"), "Chapter 1")[7].to_string(), "A");
}

#[test]
fn a_second_column_with_one_of_our_headings_is_named_and_kept() {
    let mut team = team(|workbook| {
        _ = entries(workbook).write(0, 8, "tl").unwrap().write(2, 8, "Hidden").unwrap()
    });
    team.assert_finds(&["not-read", "row 3", "column I", "`TL`"]);
    team.merge(Format::Json);
    assert!(team.text("a.json").contains("Hidden"));
}

#[test]
fn a_cell_that_is_merged_over_two_rows_is_named_and_not_saved_into() {
    let mut team = team(|workbook| {
        _ = entries(workbook).merge_range(1, 3, 2, 3, "Both", &Look::new()).unwrap()
    });
    team.assert_finds(&["merged-cells", "row 2", "row 3"]);
    assert_eq!(team.patched(), "Both;い");
    let refusal = team.try_typing(&team.id(1), Column::Tl, "I").unwrap_err().to_string();
    assert!(refusal.contains("D3") && refusal.contains("unmerge"), "{refusal}");
}

#[test]
fn words_that_are_struck_out_are_left_out_and_kept() {
    let (plain, struck) = (Look::new(), Look::new().set_font_strikethrough());
    let struck_team = || {
        team(|workbook| {
            let runs = [
                (&plain, "I am "),
                (&struck, "very"),
                (&plain, " glad "),
                (&struck, "indeed"),
                (&plain, "."),
            ];
            entries(workbook).write_rich_string(1, 3, &runs).unwrap();
            entries(workbook)
                .write(2, 3, "Plain")
                .unwrap()
                .write_with_format(2, 5, "Withdrawn", &struck)
                .unwrap();
        })
    };
    let mut team = struck_team();
    assert_eq!(team.patched(), "I am glad.;Plain");
    team.assert_finds(&["struck-out", "row 2"]);
    team.merge(Format::Po);
    assert!(
        ["I am very glad indeed.", "Withdrawn"].iter().all(|text| team.text("a.po").contains(text))
    );

    let mut team = struck_team();
    team.type_in(1, Column::Edit, "Anew");
    assert_eq!(team.patched(), "I am glad.;Anew");
    assert!(team.project.history(&team.id(1))[0].text.as_ref().unwrap().contains("Withdrawn"));
}

#[test]
fn a_formula_counts_only_if_it_gives_text() {
    let with = |result: &str| {
        team(|workbook| {
            let formula = Formula::new("=E2").set_result(result);
            entries(workbook).write(1, 3, "Good").unwrap().write_formula(1, 5, formula).unwrap();
        })
    };
    assert_eq!(with("Checked").patched(), "Checked;い");
    assert_eq!(with("0").patched(), "Good;い");
    with("0").assert_finds(&["cell-type", "gives 0"]);
    assert!(with("#VALUE!").project.patch().unwrap_err().to_string().contains("a formula's error"));
}

#[test]
fn a_text_that_was_typed_over_the_original_moves_to_its_column() {
    let mut team = team(|workbook| _ = entries(workbook).write(1, 1, "In place").unwrap());
    assert_eq!(team.patched(), "In place;い");
    team.type_in(0, Column::Edit, "Edited");
    assert_eq!(
        cells(&team.read("translation.xlsx"), "a")[9..14],
        ["あ", "", "In place", "", "Edited"].map(|text| match text {
            "" => Data::Empty,
            text => Data::String(text.into()),
        })
    );
}

#[test]
fn words_in_columns_that_are_not_for_them_outlast_a_merge() {
    let mut team = Team::new("澪「あ」;澪「い」", Format::Xlsx);
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet().set_name("a").unwrap();
    sheet
        .write_row(0, 0, HEADINGS)
        .unwrap()
        .write_row(0, 8, ["Reached by", "Fuzzy", "Own name"])
        .unwrap();
    sheet
        .write_row(
            1,
            0,
            ["Myo", "あ", "Mio", "A", "", "", "", &team.id(0), "the long way", "ask again"],
        )
        .unwrap();
    sheet
        .write_row(2, 0, ["澪", "い", "Mio", "I", "", "", "", &team.id(1), "", "", "Girl"])
        .unwrap();
    team.write("translation.xlsx", workbook.save_to_buffer().unwrap());
    team.merge(Format::Json);
    assert_eq!(team.patched(), "Mio「あ」;Girl「I」");
    assert!(
        ["Myo", "the long way", "ask again"]
            .iter()
            .all(|words| team.text("a.json").contains(words))
    );
}

#[test]
fn a_text_that_was_typed_over_the_original_outlasts_its_line() {
    let mut team = team(|workbook| _ = entries(workbook).write(1, 1, "In place").unwrap());
    team.change_script("う;え;お");
    team.merge(Format::Json);
    let aside = team.text("_aside.json");
    assert!(aside.contains("\"message\": \"In place\"") && !aside.contains('い'), "{aside}");
}

#[test]
fn anything_but_yes_under_own_name_is_a_name() {
    for (typed, name, note) in [
        ("???", "???", Some("other name: Stranger")),
        ("X", "X", Some("other name: Stranger")),
        ("Yes", "Stranger", None),
    ] {
        let (mut team, mut workbook) = (Team::new("澪「あ」", Format::Xlsx), Workbook::new());
        let sheet = workbook.add_worksheet().set_name("a").unwrap();
        sheet.write_row(0, 0, HEADINGS).unwrap().write(0, 8, "Own name").unwrap();
        sheet
            .write_row(1, 0, ["澪", "あ", "Stranger", "Hi", "", "", "", &team.id(0), typed])
            .unwrap();
        team.write("translation.xlsx", workbook.save_to_buffer().unwrap());
        team.merge(Format::Po);
        assert_eq!(team.patched(), format!("{name}「Hi」"));
        assert_eq!(team.project.line(&team.id(0)).unwrap().work.notes.as_deref(), note);
    }
}
