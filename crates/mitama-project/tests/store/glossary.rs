//! The glossary's files, and what lines are held to.

use crate::{FORMATS, Team};
use calamine::{Reader, Xlsx};
use mitama_project::{Format, Term};
use std::io::Cursor;

fn with_glossary(script: &str, csv: impl AsRef<[u8]>) -> Team {
    let mut team = Team::new(script, Format::Po);
    team.write("glossary.csv", csv);
    team.restart();
    team
}

fn term(source: &str, translation: &str) -> Term {
    let mut term = Term::default();
    (term.source, term.translation) = (source.into(), translation.into());
    term
}

fn sources_in(team: &Team, line: usize) -> Vec<&str> {
    team.project.terms_of(&team.id(line), "").into_iter().map(|(term, _)| &*term.source).collect()
}

#[test]
fn it_is_read_as_spreadsheets_save_it_and_other_rows_keep_their_bytes() {
    for (start, separator, newline) in [
        ("", ",", "\n"),
        ("\u{FEFF}", ";", "\r\n"),
        ("", "\t", "\r"),
        ("sep=;\r\n", ";", "\r\n"),
        ("Our terms,,\n,,\n\n", ",", "\n"),
    ] {
        let rows = [
            "NOTE| source |Translation|Who",
            "",
            "\"a, b; \"\"c\"\"\"|神社|shrine|me",
            "|||",
            "|川|river",
        ];
        let csv = start.to_owned() + &rows.join(newline).replace('|', separator);
        let mut team = with_glossary("あ", &csv);
        let terms = Vec::from_iter(team.project.glossary().cloned());
        assert_eq!(
            (&*terms[0].note, &terms[1], terms.len()),
            ("a, b; \"c\"", &term("川", "river"), 2),
            "{csv}"
        );
        assert_eq!(team.findings(), [""; 0], "{csv}");

        team.project.save_term(None, Some(&term("さん", "-san"))).unwrap();
        let added = format!("{newline}|さん|'-san|{newline}").replace('|', separator);
        assert_eq!(team.text("glossary.csv"), csv.clone() + &added);
        team.project.save_term(Some(&terms[0]), Some(&term("神社", "temple"))).unwrap();
        assert!(team.text("glossary.csv").contains(&"|神社|temple|me".replace('|', separator)));
        team.project.save_term(Some(&terms[1]), None).unwrap();
        assert!(team.project.glossary().eq(&[term("神社", "temple"), term("さん", "-san")]));
        assert!(team.project.save_term(Some(&terms[1]), None).is_err());
        assert!(team.project.save_term(None, Some(&term("神社", "again"))).is_err());
    }
}

#[test]
fn a_file_that_cannot_be_read_is_named_and_never_written_over() {
    let cp932 = mitama_project::Encoding::CP932.encode("Source,Translation\n川,river").unwrap();
    for (csv, cause) in [
        (&cp932[..], "CSV UTF-8"),
        (b"Japanese,English\n", "`Source` and `Translation`"),
        (b"Source,Translation,Version 2\n", "version 2"),
        (b"Source,Translation\na,\"b\nc,d\ne,f\n", "row 2: a `\"` is never closed"),
        (b"Source,Translation\n<<<<<<< HEAD\n", "git's conflict markers"),
    ] {
        let mut team = with_glossary("あ", csv);
        team.assert_finds(&["glossary.csv", cause]);
        assert!(team.project.save_term(None, Some(&term("川", "river"))).is_err());
        assert_eq!(team.read("glossary.csv"), csv);
    }
    let team = with_glossary("あ", "Source,Translation\n\n??,river\nさん,#NAME?\n,lost\n");
    for words in [["row 3", "CSV UTF-8"], ["row 4", "#NAME?"], ["row 5", "no source"]] {
        team.assert_finds(&words);
    }
}

#[test]
fn the_longest_term_wins_and_a_speakers_own_comes_first() {
    let csv = "Source,Translation,Speaker\n川,river,\n川上,Kawakami,\n兄,brother,\n兄,bro,Mio\n兄さん,Nii-san,楓\nリン,Rin,\n";
    let mut team = with_glossary(
        "川上と川;澪「兄さん」;楓「兄さん」;兄;リンゴと楓様と楓葉と八尋と八つ;八「あ」",
        csv,
    );
    [("澪", "Mio"), ("楓", "Kaede"), ("八", "Yahiro")]
        .into_iter()
        .for_each(|(own, name)| team.rename(own, name));
    assert_eq!(sources_in(&team, 0), ["川上", "川"]);
    assert_eq!(sources_in(&team, 4), ["楓", "八尋"]);
    for (line, text) in ["Kawakami's rivers", "Bro!", "Nii-san", "Brothers", "Kaede, Yahiro"]
        .into_iter()
        .enumerate()
    {
        team.translate(line, text);
    }
    assert_eq!(team.found("glossary"), [""; 0]);
    team.translate(2, "Brother");
    team.assert_finds(&["glossary", "a:3", "`兄さん` is `Nii-san`"]);
}

#[test]
fn a_dismissed_finding_stays_so_through_merges_and_edits_of_the_script() {
    let mut team = with_glossary(
        "神社と川;神社へ",
        "Source,Translation,Avoid\n神社,shrine,\"temple, church\"\n川,river,\n",
    );
    team.translate(0, "A church");
    team.translate(1, "There");
    team.assert_finds(&["a:1", "`church` is to be avoided"]);
    team.project.waive_term(&team.id(0), "神社").unwrap();
    team.change_script("新;神社と川;神社へ");
    for format in FORMATS {
        team.merge(format);
        let found = team.found("glossary");
        assert!(
            found.len() == 2 && found[0].contains("`川`") && found[1].contains("a:3"),
            "{found:?}"
        );
    }
}

#[test]
fn a_workbooks_sheet_is_a_glossary_too_and_takes_the_new_terms() {
    let mut team = Team::new("川へ", Format::Po);
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let sheet = workbook.add_worksheet().set_name("GLOSSARY").unwrap();
    sheet.write_row_matrix(1, 1, [["Source", "Translation"], ["川", "river"]]).unwrap();
    team.write("terms.xlsx", workbook.save_to_buffer().unwrap());
    team.restart();
    team.translate(0, "To the stream");
    team.assert_finds(&["`川` is `river`"]);

    let mut new = term("山", "=hill");
    new.note = "High".into();
    team.project.save_term(None, Some(&new)).unwrap();
    let cells = Xlsx::new(Cursor::new(team.read("terms.xlsx")))
        .unwrap()
        .worksheet_range("GLOSSARY")
        .unwrap();
    let rows = Vec::from_iter(
        cells.rows().map(|row| Vec::from_iter(row.iter().map(ToString::to_string)).join("|")),
    );
    assert_eq!(rows, ["Source|Translation|Note", "川|river|", "山|=hill|High"]);
}

#[test]
fn a_term_for_a_speaker_whom_the_game_lacks_is_named() {
    let mut team = Team::new("澪「爺」", Format::Po);
    team.rename("澪", "Mio");
    team.translate(0, "Grandpa");
    team.write(
        "glossary.csv",
        "Source,Translation,Forms to avoid,Character\n爺,Gramps,Grandpa,Ｍｉｏ\n",
    );
    team.restart();
    team.assert_finds(&["`Grandpa` is to be avoided"]);
    team.rename("澪", "Miyo");
    team.assert_finds(&["row 2", "no speaker is called `Ｍｉｏ`"]);
}
