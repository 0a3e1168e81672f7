//! Every text that is replaced or vanishes can be got back.

use crate::{FORMATS, Team, main_file};
use mitama_project::{Act, Column, Format};
use std::fs;
use std::path::PathBuf;

fn history_files(team: &Team) -> Vec<PathBuf> {
    let files = fs::read_dir(team.folder.join("mitama-history")).unwrap();
    files.map(|file| file.unwrap().path()).collect()
}

fn story(team: &Team, line: usize) -> Vec<(Act, String)> {
    let events = team.project.history(&team.id(line));
    events.into_iter().map(|event| (event.what, event.text.unwrap_or_default())).collect()
}

#[test]
fn a_replaced_text_has_who_when_line_and_column_after_a_restart_and_a_merge() {
    let mut team = Team::new("あ;い", Format::Json);
    team.edit("a.json", |json| json.replacen("\"い\"", "\"Typed elsewhere\"", 1));
    team.translate(1, "Better");
    team.translate(1, "");
    team.change_script("新;あ;い");
    team.merge(Format::Po);
    let expected = [(Act::Replaced, "Typed elsewhere"), (Act::Saved, "Better"), (Act::Saved, "")];
    assert_eq!(story(&team, 2), expected.map(|(act, text)| (act, text.into())));
    let event = team.project.history(&team.id(2)).remove(0);
    assert_eq!((&*event.who, &*event.position, event.column), ("tester", "a:2", Column::Tl));
    assert!(humantime::parse_rfc3339(&event.when).unwrap().elapsed().unwrap().as_secs() < 600);
    assert_eq!(team.findings(), [""; 0]);
}

#[test]
fn an_older_copy_is_named_and_its_losses_are_offered_back() {
    for (format, is_running) in
        FORMATS.into_iter().flat_map(|format| [(format, true), (format, false)])
    {
        let mut team = Team::new("あ;い;う", format);
        team.translate(2, "Rough");
        let older = team.read(&main_file(format));
        for (line, text) in ["A", "I", "U"].into_iter().enumerate() {
            team.translate(line, text);
        }
        team.write(&main_file(format), older);
        match is_running {
            true => _ = team.project.refresh().unwrap(),
            false => team.restart(),
        }
        team.assert_finds(&["vanished", "a:2", "`I`", "tester"]);
        let missing = team.project.missing().to_vec();
        assert_eq!(missing.len(), 3);
        team.project.dismiss(&missing[..1]).unwrap();
        team.project.restore(&missing[1..]).unwrap();
        team.restart();
        assert_eq!((team.patched(), team.findings()), ("あ;I;U".into(), vec![]), "{format:?}");
    }
}

#[test]
fn a_cleared_text_that_an_older_copy_brings_back_is_named() {
    for format in FORMATS {
        let mut team = Team::new("澪「あ」;い;う", format);
        team.rename("澪", "Mio");
        team.type_in(0, Column::Name, "Girl");
        team.translate(1, "Wrong");
        team.translate(2, "Right after all");
        let older = team.read(&main_file(format));
        team.type_in(0, Column::Name, "");
        [1, 2].into_iter().for_each(|line| team.translate(line, ""));
        assert_eq!(team.project.missing(), []);
        team.write(&main_file(format), older);
        team.restart();
        team.assert_finds(&["vanished", "a:2", "`Wrong` again, which tester took out"]);
        let missing = team.project.missing().to_vec();
        team.project.restore(&missing[..2]).unwrap();
        team.project.dismiss(&missing[2..]).unwrap();
        assert_eq!(team.patched(), "Mio「あ」;い;Right after all", "{format:?}");
        assert_eq!(team.project.missing(), []);
    }
}

#[test]
fn a_cleared_column_may_be_filled_anew_in_another_editor() {
    let mut team = Team::new("あ;い", Format::Json);
    team.translate(0, "Wrong");
    team.translate(1, "Two");
    team.type_in(1, Column::Tlc, ".");
    let approved = team.text("a.json");
    team.translate(0, "");
    team.type_in(1, Column::Tlc, "");
    team.edit("a.json", |_| approved.replace("Wrong", "Right"));
    assert_eq!((team.patched(), team.project.missing()), ("Right;Two".into(), &[][..]));
}

#[test]
fn an_older_copy_does_not_turn_a_speakers_earlier_name_into_each_lines_own() {
    for format in FORMATS {
        let mut team = Team::new("澪「あ」;澪「い」;澪「う」", format);
        team.rename("澪", "Mio");
        team.type_in(2, Column::Name, "Girl");
        let older = team.read(&main_file(format));
        team.rename("澪", "Miyo");
        team.write(&main_file(format), older);
        team.restart();
        team.restore_all();
        assert_eq!(team.patched(), "Miyo「あ」;Miyo「い」;Girl「う」", "{format:?}");
        assert_eq!(team.project.missing(), []);
    }
}

#[test]
fn a_speakers_earlier_name_in_an_older_copy_does_not_hide_the_loss_of_a_lines_own() {
    for format in FORMATS {
        let mut team = Team::new("澪「あ」", format);
        team.rename("澪", "Mio");
        let older = team.read(&main_file(format));
        team.rename("澪", "Myo");
        team.type_in(0, Column::Name, "Girl");
        team.write(&main_file(format), older);
        team.restart();
        team.assert_finds(&["vanished", "a:1", "`Girl`"]);
        team.restore_all();
        assert_eq!(team.patched(), "Girl「あ」", "{format:?}");
    }
}

#[test]
fn a_text_that_another_editor_takes_out_is_kept_but_a_new_one_raises_no_alarm() {
    let mut team = Team::new("あ;い", Format::Json);
    team.edit("a.json", |json| {
        json.replacen("\"あ\"", "\"One\"", 1).replacen("\"い\"", "\"Two\"", 1)
    });
    team.write("a.json", team.text("a.json").replace("One", "あ").replace("Two", "Two, better"));
    team.project.refresh().unwrap();
    team.restart();
    assert_eq!(
        [story(&team, 0), story(&team, 1)],
        ["One", "Two"].map(|text| vec![(Act::Vanished, text.into())])
    );
    let missing =
        Vec::from_iter(team.project.missing().iter().map(|lost| lost.event.text.as_deref()));
    assert_eq!(missing, [Some("One")]);
}

#[test]
fn files_are_only_added_to_and_no_two_copies_of_one_grow_apart() {
    let mut team = Team::new("あ", Format::Po);
    team.translate(0, "One");
    let first = history_files(&team).remove(0);
    let committed = fs::read_to_string(&first).unwrap();
    assert!(committed.starts_with("{\"version\":1}\n"));
    team.translate(0, "Two");
    assert!(fs::read_to_string(&first).unwrap().strip_prefix(&committed).unwrap().contains("Two"));

    // As when git checks out another branch.
    fs::write(&first, &committed).unwrap();
    team.translate(0, "Three");
    assert_eq!(fs::read_to_string(&first).unwrap(), committed);
    team.restart();
    team.translate(0, "Four");
    assert_eq!(history_files(&team).len(), 3);
}

#[test]
fn a_damaged_or_newer_history_is_named_and_the_rest_is_read() {
    let mut team = Team::new("あ", Format::Po);
    team.translate(0, "One");
    let file = history_files(&team).remove(0);
    let text = fs::read_to_string(&file).unwrap();
    fs::write(&file, format!("\u{FEFF}{}{{\"when\":\"20", text.replace('\n', "\r\n"))).unwrap();
    team.write("mitama-history/later.jsonl", "{\"version\":2}\n");
    team.restart();
    team.assert_finds(&["damaged", "line 4"]);
    team.assert_finds(&["later.jsonl", "version 2"]);
    assert_eq!(story(&team, 0), [(Act::Saved, "One".into())]);
}

#[test]
fn nothing_is_replaced_that_the_history_cannot_keep() {
    let mut team = Team::new("あ", Format::Json);
    team.edit("a.json", |json| json.replacen("\"あ\"", "\"Precious\"", 1));
    team.write("mitama-history", "a file in the way");
    let refusal = team.try_typing(&team.id(0), Column::Tl, "Other").unwrap_err().to_string();
    assert!(refusal.contains("mitama-history"), "{refusal}");
    assert_eq!(team.patched(), "Precious");
}
