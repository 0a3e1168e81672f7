//! Two people's changes to the same files.

use crate::{FORMATS, Team, main_file};
use mitama_project::{Column, Format, Problem, merge};
use std::fs;
use std::path::{Path, PathBuf};

fn copy(from: &Path, name: &str) -> PathBuf {
    let to = from.with_file_name(name);
    fs::create_dir(&to).unwrap();
    for file in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|file| file.path().is_file())
    {
        fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
    to
}

/// Each works on a copy of the folder without its history. The team is left in ours.
pub fn apart(
    team: &mut Team,
    theirs: impl FnOnce(&mut Team),
    ours: impl FnOnce(&mut Team),
) -> Vec<Problem> {
    let [base, own, other] = ["base", "ours", "theirs"].map(|name| copy(&team.folder, name));
    let original = team.project.untranslated();
    team.folder.clone_from(&other);
    team.restart();
    theirs(team);
    let (other, theirs) =
        (std::mem::replace(&mut team.folder, own), std::mem::replace(&mut team.project, original));
    team.restart();
    ours(team);
    let conflicts = merge(&base, &team.folder, &other).unwrap();
    team.project = theirs;
    team.restart();
    conflicts
}

#[test]
fn each_sides_changes_count_field_by_field() {
    for format in FORMATS {
        let mut team = Team::new("澪「あ」;澪「い」;う;え;お", format);
        ["Teh", "B", "C", "D", "E"]
            .into_iter()
            .enumerate()
            .for_each(|(line, text)| team.translate(line, text));
        team.mark(1, true);
        let theirs = |team: &mut Team| {
            team.translate(0, "The");
            team.mark(1, false);
            team.rename("澪", "Mio");
            team.type_in(2, Column::Notes, "Theirs");
            team.translate(3, "D again");
            team.translate(4, "");
        };
        let ours = |team: &mut Team| {
            team.type_in(1, Column::Name, "Girl");
            team.type_in(2, Column::Notes, "Ours");
            team.type_in(2, Column::Edit, "C, edited");
            team.type_in(3, Column::Tlc, ".");
        };
        assert_eq!(apart(&mut team, theirs, ours), []);
        assert_eq!(team.patched(), "Mio「The」;Girl「B」;C, edited;D again;お", "{format:?}");
        assert_eq!((team.work(2).notes, team.work(3).tlc), (Some("Ours\nTheirs".into()), None));
        assert_eq!(team.project.missing(), []);
    }
}

#[test]
fn a_conflict_keeps_both_texts_until_somebody_settles_it() {
    for format in FORMATS {
        let mut team = Team::new("あ;い", format);
        team.translate(1, "Old");
        let theirs = |team: &mut Team| {
            ["Theirs,\n| in two lines", "Changed"]
                .into_iter()
                .enumerate()
                .for_each(|(line, text)| team.translate(line, text))
        };
        let ours = |team: &mut Team| {
            ["Ours", ""].into_iter().enumerate().for_each(|(line, text)| team.translate(line, text))
        };
        assert_eq!(apart(&mut team, theirs, ours).len(), 2);
        assert_eq!((team.patched(), team.found("disputed").len()), ("あ;い".into(), 2));
        assert_eq!(team.project.missing(), []);
        team.merge(Format::Po);
        let [first, second] = [0, 1].map(|line| team.work(line));
        assert_eq!(first.rivals(), [(Column::Tl, Some("Theirs,\n| in two lines".into()))]);
        assert_eq!(
            (second.tl.as_deref(), second.rivals()),
            (Some("Changed"), vec![(Column::Tl, None)])
        );
        team.project.save_line(&team.id(0), &first, &first.without(&first.rivals()[0])).unwrap();
        assert_eq!((team.patched(), team.work(0).notes), ("Ours;い".into(), None));
        assert_eq!(team.project.missing(), []);
    }
}

#[test]
fn both_sides_texts_are_offered_back_if_the_merged_file_loses_them() {
    let mut team = Team::new("あ;い", Format::Po);
    let blank = team.read("a.po");
    let theirs = |team: &mut Team| {
        team.type_in(0, Column::Notes, "Theirs");
        ["Typed", "Typed again", ""].into_iter().for_each(|text| team.translate(1, text));
    };
    let ours = |team: &mut Team| {
        team.translate(1, "Kept");
        team.type_in(0, Column::Notes, "Ours");
    };
    assert_eq!(apart(&mut team, theirs, ours), []);
    team.write("a.po", blank);
    team.restart();
    team.restore_all();
    assert_eq!(
        (team.patched(), team.work(0).notes),
        ("あ;Kept".into(), Some("Theirs\nOurs".into()))
    );
    assert_eq!(team.project.missing(), []);
}

#[test]
fn a_conflict_comes_back_whether_a_copy_has_one_of_its_texts_or_neither() {
    for copy in ["あ", "Ours", "Theirs"] {
        let mut team = Team::new("あ", Format::Json);
        let older = team.text("a.json").replace("\"あ\"", &format!("\"{copy}\""));
        apart(&mut team, |team| team.translate(0, "Theirs"), |team| team.translate(0, "Ours"));
        team.edit("a.json", |_| older.clone());
        team.assert_finds(&["vanished", "`Ours`", "`Theirs`"]);
        let missing = team.project.missing().to_vec();
        team.project.restore(&missing).unwrap();
        let work = team.work(0);
        let mut texts = [work.tl.clone().unwrap(), work.rivals()[0].1.clone().unwrap()];
        assert!(copy == "あ" || texts[0] == copy);
        texts.sort();
        assert_eq!((texts, work.fuzzy), (["Ours".into(), "Theirs".into()], true));
        assert_eq!((missing.len(), team.project.missing()), (1, &[][..]));

        // It may have been settled by hand, which somebody has only to confirm.
        team.edit("a.json", |_| older);
        team.assert_finds(&["vanished", "`Ours`", "`Theirs`"]);
        let missing = team.project.missing().to_vec();
        team.project.dismiss(&missing).unwrap();
        assert_eq!((team.patched(), team.project.missing()), (copy.into(), &[][..]));
    }
}

/// As [`apart`], but both copies have the history.
pub fn apart_with_history(
    team: &mut Team,
    theirs: impl FnOnce(&mut Team),
    ours: impl FnOnce(&mut Team),
) -> Vec<Problem> {
    let history = team.folder.join("mitama-history");
    let take_history = |team: &mut Team| {
        fs::rename(copy(&history, "copy"), team.folder.join("mitama-history")).unwrap();
        team.restart();
    };
    let theirs = |team: &mut Team| {
        take_history(team);
        theirs(team);
    };
    apart(team, theirs, |team| {
        take_history(team);
        ours(team);
    })
}

/// Types each text over the one before it, on the first line.
pub fn typing(texts: &[&str]) -> impl FnOnce(&mut Team) {
    move |team| texts.iter().for_each(|text| team.translate(0, text))
}

#[test]
fn a_change_that_was_taken_back_is_not_missed_after_a_merge() {
    let mut team = Team::new("あ", Format::Json);
    team.translate(0, "Old");
    assert_eq!(apart_with_history(&mut team, typing(&["Tried", "Old"]), typing(&["New"])), []);
    assert_eq!((team.patched(), team.project.missing()), ("New".into(), &[][..]));
}

#[test]
fn a_lost_conflict_with_an_emptied_column_or_an_earlier_text_comes_back_as_one() {
    for (other, copy) in [("", 0), ("", 1), ("", 2), ("First", 0), ("First", 2)] {
        let mut team = Team::new("あ", Format::Po);
        let copies = ["First", "Old", "Old"].map(|text| {
            let before = team.read("a.po");
            team.translate(0, text);
            before
        });
        assert_eq!(apart_with_history(&mut team, typing(&[other]), typing(&["New"])).len(), 1);
        assert_eq!(team.project.missing(), []);
        team.write("a.po", &copies[copy]);
        team.restart();
        team.restore_all();
        let work = team.work(0);
        let mut texts =
            [work.tl.clone(), work.rivals()[0].1.clone()].map(Option::unwrap_or_default);
        texts.sort();
        assert_eq!((texts, work.fuzzy), ([other.into(), "New".into()], true));

        // Once it is settled, only the text that was picked comes back.
        team.project.save_line(&team.id(0), &work, &work.without(&work.rivals()[0])).unwrap();
        team.write("a.po", &copies[0]);
        team.restart();
        let offered = team.project.missing().iter().map(|lost| &lost.event.text);
        assert_eq!(Vec::from_iter(offered), [&work.tl]);
    }
}

#[test]
fn texts_follow_their_lines_when_one_side_has_a_newer_script() {
    for format in FORMATS {
        let mut team = Team::new("一;はい;二;はい;消える;消えた", format);
        let theirs = |team: &mut Team| {
            team.change_script("はい;一;はい;二;はい");
            team.merge(format);
            team.translate(0, "New");
        };
        let ours = |team: &mut Team| {
            [(1, "First"), (3, "Second"), (4, "Gone")]
                .into_iter()
                .for_each(|(line, text)| team.translate(line, text))
        };
        assert_eq!(apart(&mut team, theirs, ours).len(), 1);
        assert_eq!(team.patched(), "New;一;First;二;Second", "{format:?}");
        assert_eq!(team.found("stale").len(), 1);
        team.merge(Format::Json);
        assert!(team.text("_aside.json").contains("Gone"));
    }
}

#[test]
fn what_we_do_not_understand_stays_and_their_own_keys_arrive() {
    let mut team = Team::new("あ;い", Format::Json);
    let theirs = |team: &mut Team| {
        team.edit("a.json", |json| json.replacen("\"id\"", "\"by\": \"Bo\", \"id\"", 1));
        team.translate(1, "B");
    };
    let odd = "\"tool\" :  [1,  2.50],\t\"id\"";
    assert_eq!(
        apart(&mut team, theirs, |team| team.edit("a.json", |json| json.replace("\"id\"", odd))),
        []
    );
    let json = team.text("a.json");
    assert_eq!(
        (json.matches(odd).count(), json.matches("\"Bo\"").count(), &*team.patched()),
        (2, 1, "あ;B")
    );
}

#[test]
fn glossaries_merge_by_term_and_lists_by_word() {
    let mut team = Team::new("あ", Format::Po);
    team.write("glossary.csv", "Source,Translation\n川,rivr\n山,hill\n海,sea\n空,sky\n");
    let theirs = |team: &mut Team| {
        team.write(
            "glossary.csv",
            "Translation,Source,Note\nriver,川,\nmount,山,\nsky,空,Blue\nwood,森,\n",
        );
        team.write("words.txt", "nya\n");
    };
    let ours = |team: &mut Team| {
        team.write(
            "glossary.csv",
            "Source;Translation\r\n島;isle\r\n川;rivr\r\n山;peak\r\n海;sea\r\n空;sky\r\n",
        );
        team.write("words.txt", "uguu\n");
    };
    assert_eq!(apart(&mut team, theirs, ours).len(), 1);
    let rows = "Source;Translation;Note|島;isle|川;river;|山;peak;conflict in Translation: mount|空;sky;Blue|森;wood;|";
    assert_eq!(team.text("glossary.csv"), rows.replace('|', "\r\n"));
    assert_eq!(team.text("words.txt"), "uguu\nnya\n");
    team.assert_finds(&["glossary", "two people changed `山`"]);
}

#[test]
fn a_teams_own_sheets_are_merged_or_copied() {
    let mut team = Team::new("あ", Format::Po);
    let write = |team: &mut Team, term: &str, plan: &str, log: &str| {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        let rows = [["Source", "Translation"], [term, "x"]];
        workbook
            .add_worksheet()
            .set_name("Glossary")
            .unwrap()
            .write_row_matrix(0, 0, rows)
            .unwrap();
        workbook.add_worksheet().set_name("Plan").unwrap().write(0, 0, plan).unwrap();
        workbook.add_worksheet().set_name("Log").unwrap().write(0, 0, log).unwrap();
        team.write("own.xlsx", workbook.save_to_buffer().unwrap());
    };
    write(&mut team, "川", "May", "Base");
    let conflicts = apart(
        &mut team,
        |team| write(team, "山", "June", "Theirs"),
        |team| write(team, "海", "May", "Ours"),
    );
    assert!(conflicts.len() == 1 && conflicts[0].message.contains("`Log (theirs 1)`"));
    assert!(team.project.glossary().map(|term| &term.source).eq(["海", "山"]));
    let mut workbook =
        calamine::open_workbook::<calamine::Xlsx<_>, _>(team.folder.join("own.xlsx")).unwrap();
    let firsts = calamine::Reader::worksheets(&mut workbook)
        .into_iter()
        .map(|(_, cells)| cells[(0, 0)].to_string());
    assert_eq!(Vec::from_iter(firsts), ["Source", "June", "Ours", "Theirs"]);
}

#[test]
fn a_file_that_is_damaged_or_of_another_format_changes_nothing() {
    for format in FORMATS {
        let mut team = Team::new("あ;い", format);
        let (name, base) = (main_file(format), team.read(&main_file(format)));
        team.translate(0, "Ours");
        team.write("base", &base);
        let before = team.read(&name);
        for theirs in [&b""[..], &base[..base.len() - 9], b"Source,Translation\n", b"\xFF\xFEx"] {
            team.write("theirs", theirs);
            let [base, ours, theirs] = ["base", &name, "theirs"].map(|name| team.folder.join(name));
            assert!(merge(&base, &ours, &theirs).unwrap_err().to_string().contains("theirs"));
            assert_eq!(team.read(&name), before);
        }
    }
}

#[test]
fn what_they_typed_over_the_speaker_is_kept() {
    let mut team = Team::new("澪「あ」;い", Format::Po);
    let theirs =
        |team: &mut Team| team.edit("a.po", |po| po.replace("speaker: 澪", "speaker: Typed"));
    assert_eq!(apart(&mut team, theirs, |team| team.translate(1, "B")), []);
    assert_eq!(team.work(0).notes.as_deref(), Some("typed over the speaker: Typed"));
}

#[test]
fn a_conflict_about_a_name_can_be_settled_like_any_other() {
    let mut team = Team::new("澪「あ」", Format::Json);
    let name = |name: &'static str| {
        move |team: &mut Team| team.edit("a.json", |json| json.replace("\"澪\"", name))
    };
    assert_eq!(apart(&mut team, name("\"Miyo\""), name("\"Meo\"")).len(), 1);
    assert_eq!(team.work(0).rivals(), [(Column::Name, Some("Miyo".into()))]);
    team.assert_finds(&["disputed", "`Meo`", "`Miyo`"]);
}

#[test]
fn choosing_a_speakers_name_settles_the_conflict_on_their_line_too() {
    for (format, was_fuzzy) in
        FORMATS.into_iter().flat_map(|format| [(format, false), (format, true)])
    {
        let mut team = Team::new("澪「あ」", format);
        team.translate(0, "A");
        team.mark(0, was_fuzzy);
        apart(&mut team, |team| team.rename("澪", "Miyo"), |team| team.rename("澪", "Meo"));
        let (id, base) = ("v1-speaker:澪", team.project.line("v1-speaker:澪").unwrap().work);
        let mut mine = base.rivals().iter().fold(base.clone(), |work, rival| work.without(rival));
        mine.tl = Some("Miyo".into());
        team.project.save_line(id, &base, &mine).unwrap();
        let expected = if was_fuzzy { "Miyo「あ」" } else { "Miyo「A」" };
        assert_eq!((&*team.patched(), team.work(0).notes), (expected, None), "{format:?}");
        assert_eq!((team.found("disputed"), team.project.missing()), (vec![], &[][..]));
    }
}

#[test]
fn a_speakers_name_that_one_cleared_and_the_other_changed_is_a_conflict() {
    for (format, [theirs, ours]) in
        FORMATS.into_iter().flat_map(|format| [(format, ["", "Myo"]), (format, ["Myo", ""])])
    {
        let mut team = Team::new("澪「あ」;澪「い」", format);
        team.rename("澪", "Mio");
        let rename = |name| move |team: &mut Team| team.rename("澪", name);
        let conflicts = apart_with_history(&mut team, rename(theirs), rename(ours));
        assert!(!conflicts.is_empty(), "{format:?}");
        team.assert_finds(&["disputed", "`Myo`", "nothing"]);
        assert_eq!(team.project.missing(), []);

        let (id, base) = ("v1-speaker:澪", team.project.line("v1-speaker:澪").unwrap().work);
        let mut mine = base.rivals().iter().fold(base.clone(), |work, rival| work.without(rival));
        mine.tl = None;
        team.project.save_line(id, &base, &mine).unwrap();
        assert_eq!(
            (&*team.patched(), team.findings()),
            ("澪「あ」;澪「い」", vec![]),
            "{format:?}"
        );
    }
}

#[test]
fn an_edit_that_hides_the_others_new_text_is_named() {
    let mut team = Team::new("あ", Format::Xlsx);
    team.translate(0, "Old");
    let theirs = |team: &mut Team| team.type_in(0, Column::Edit, "Old, edited");
    let warnings = apart(&mut team, theirs, |team| team.translate(0, "New"));
    assert_eq!(
        Vec::from_iter(warnings.iter().map(|warning| warning.code.name())),
        ["review-again"]
    );
}
