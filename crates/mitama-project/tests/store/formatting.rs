//! A three-way merge names the formatting that it leaves behind.

use crate::three_way::apart;
use crate::workbooks::{entries, team};
use rust_xlsxwriter::{
    ConditionalFormatBlank, DataValidation, Format, FormatBorder, Worksheet, XlsxError,
};

type Change = fn(&mut Worksheet) -> Result<&mut Worksheet, XlsxError>;

fn yellow() -> Format {
    Format::new().set_background_color("#FFFF00")
}

/// The warnings if they change a sheet, while we translate a line.
fn warnings(base: Change, theirs: Change) -> Vec<String> {
    let [mut own, other] =
        [base, theirs].map(|change| team(|workbook| _ = change(entries(workbook)).unwrap()));
    let theirs =
        |team: &mut crate::Team| team.write("translation.xlsx", other.read("translation.xlsx"));
    let warnings = apart(&mut own, theirs, |team| team.translate(0, "A"));
    warnings.iter().map(ToString::to_string).collect()
}

#[test]
fn each_kind_is_named_when_they_add_it_or_take_it_away() {
    let changes: [(Change, &str); 10] = [
        (|sheet| sheet.write_blank(2, 3, &yellow()), ": row 3"),
        (|sheet| sheet.write_blank(2, 3, &Format::new().set_italic()), ": row 3"),
        (|sheet| sheet.write_blank(2, 3, &Format::new().set_border(FormatBorder::Thin)), ": row 3"),
        (|sheet| sheet.set_row_format(2, &yellow()), ": row 3"),
        (
            |sheet| {
                let red = Format::new().set_font_color("#FF0000");
                sheet.write_rich_string(2, 3, &[(&Format::new(), "Is "), (&red, "this")])
            },
            ": row 3",
        ),
        (|sheet| sheet.set_column_format(3, &yellow()), "columns"),
        (|sheet| Ok(sheet.set_tab_color("#FF0000")), "tab"),
        (
            |sheet| {
                let rule = ConditionalFormatBlank::new().set_format(yellow());
                sheet.add_conditional_format(1, 3, 9, 3, &rule)
            },
            "rules",
        ),
        (
            |sheet| {
                let rule = DataValidation::new().allow_list_strings(&["Done"])?;
                sheet.add_data_validation(1, 9, 9, 9, &rule)
            },
            "rules",
        ),
        (|sheet| sheet.write_url(2, 9, "internal:A1"), "links"),
    ];
    for (change, place) in changes {
        for found in [warnings(|sheet| Ok(sheet), change), warnings(change, |sheet| Ok(sheet))] {
            assert!(matches!(&found[..], [one] if one.contains(place)), "{place}: {found:?}");
        }
    }
}

#[test]
fn a_change_within_a_link_a_rule_or_a_cell_with_coloured_words_is_named() {
    fn rule<'s>(sheet: &'s mut Worksheet, colour: &str) -> Result<&'s mut Worksheet, XlsxError> {
        let look = Format::new().set_background_color(colour);
        sheet.add_conditional_format(1, 3, 9, 3, &ConditionalFormatBlank::new().set_format(look))
    }
    fn words<'s>(sheet: &'s mut Worksheet, last: &str) -> Result<&'s mut Worksheet, XlsxError> {
        sheet.write_rich_string(2, 3, &[(&Format::new().set_bold(), "So"), (&Format::new(), last)])
    }
    fn link<'s>(sheet: &'s mut Worksheet, to: &str) -> Result<&'s mut Worksheet, XlsxError> {
        sheet.write_url_with_text(2, 6, to, "See")
    }
    let pairs: [(Change, Change); 4] = [
        (|sheet| rule(sheet, "#FF0000"), |sheet| rule(sheet, "#00FF00")),
        (|sheet| words(sheet, " long"), |sheet| words(sheet, " short")),
        (
            |sheet| link(sheet, "https://example.org/a"),
            |sheet| link(sheet, "https://example.org/b"),
        ),
        (
            |sheet| sheet.write(2, 6, "Ask"),
            |sheet| sheet.write_with_format(2, 6, "Ask", &Format::new().set_font_strikethrough()),
        ),
    ];
    for (index, (base, theirs)) in pairs.into_iter().enumerate() {
        assert_eq!(warnings(base, theirs).len(), 1, "{index}");
    }
}

#[test]
fn a_cell_that_a_program_splits_into_runs_of_its_own_look_has_not_changed() {
    let bold: Change = |sheet| sheet.write_with_format(2, 3, "A￥B", &Format::new().set_bold());
    let split: Change = |sheet| {
        let bold = Format::new().set_bold();
        let runs = [(&bold, "A"), (&bold.clone().set_font_name("Meiryo"), "￥B")];
        sheet.write_rich_string_with_format(2, 3, &runs, &bold)
    };
    assert_eq!(warnings(bold, split), [""; 0]);
}

#[test]
fn typing_into_a_coloured_column_changes_no_formatting() {
    let typed: Change =
        |sheet| sheet.set_column_format(3, &yellow())?.write_with_format(2, 3, "B", &yellow());
    assert_eq!(warnings(|sheet| sheet.set_column_format(3, &yellow()), typed), [""; 0]);
}

#[test]
fn a_teams_own_sheet_is_named_too() {
    let [mut own, other] = [Format::new(), yellow()].map(|look| {
        team(|workbook| {
            entries(workbook);
            let sheet = workbook.add_worksheet().set_name("Todo").unwrap();
            sheet.write_with_format(0, 0, "a", &look).unwrap();
        })
    });
    let theirs =
        |team: &mut crate::Team| team.write("translation.xlsx", other.read("translation.xlsx"));
    let found = apart(&mut own, theirs, |team| team.translate(0, "A"));
    assert!(matches!(&found[..], [one] if one.at.place.contains("Todo")), "{found:?}");
}
