//! Files of text as gettext, git and sync tools leave them.

use crate::Team;
use mitama_project::{Column, Format, Settings, Source};

#[test]
fn work_outlasts_the_comments_that_msgmerge_replaces() {
    let mut team = Team::new("澪「あ」;澪「い」", Format::Po);
    let long =
        "A first draft, \"quoted\", that is far too long for one comment.\nIt has a second line.";
    team.translate(0, long);
    team.type_in(0, Column::Edit, "Final");
    team.type_in(0, Column::Name, "Girl");
    team.translate(1, "(empty)");
    assert!(
        team.text("a.po").lines().all(|line| !line.starts_with('#') || line.chars().count() <= 78)
    );
    team.edit("a.po", |po| {
        po.split_inclusive('\n').filter(|line| !line.starts_with("#.")).collect()
    });
    assert_eq!(team.patched(), "Girl「Final」;澪「」");
    assert_eq!(team.project.line(&team.id(0)).unwrap().work.tl.as_deref(), Some(long));
}

#[test]
fn an_emptied_msgstr_ships_no_earlier_column_and_keeps_it() {
    let mut team = Team::new("あ", Format::Po);
    team.translate(0, "Draft");
    team.type_in(0, Column::Edit, "Final");
    team.edit("a.po", |po| po.replace("\"Final\"", "\"\""));
    assert_eq!(team.patched(), "あ");
    assert_eq!(team.project.line(&team.id(0)).unwrap().work.tl.as_deref(), Some("Draft"));
}

#[test]
fn saving_a_line_that_is_obsolete_gives_no_id_twice() {
    let mut team = Team::new("あ;い", Format::Po);
    let id = team.id(1);
    team.edit("a.po", |po| {
        let live = &po[..po.rfind("\n\n").unwrap()];
        format!("{live}\n\n#~ msgctxt \"{id}\"\n#~ msgid \"い\"\n#~ msgstr \"Old\"\n")
    });
    team.translate(1, "New");
    let po = team.text("a.po");
    assert_eq!((po.matches(&*id).count(), po.matches("#~ msgstr \"Old\"").count()), (1, 1), "{po}");
    assert_eq!(team.patched(), "あ;New");
}

#[test]
fn every_valid_spelling_of_po_is_read_and_can_be_saved_into() {
    let spellings = [
        r#"msgstr "Mor" "ning""#,
        r#"msgstr "Morning" # after the text"#,
        r#"msgstr "M\x6Fr" "\156ing""#,
        r#"msgstr"Morning""#,
        "msgstr\n\t\"Morn\"\n\n  \"ing\"",
    ];
    for (spelling, newline) in
        spellings.into_iter().flat_map(|one| ["\n", "\r\n", "\r"].map(|newline| (one, newline)))
    {
        let mut team = Team::new("朝;夜", Format::Po);
        team.edit("a.po", |po| {
            po.replace("\"朝\"\nmsgstr \"\"", &format!("\"朝\" {spelling}")).replace('\n', newline)
        });
        assert_eq!((team.patched(), team.findings()), ("Morning;夜".into(), vec![]), "{spelling}");
        team.translate(1, "Night");
        team.type_in(0, Column::Edit, "Dawn");
        assert_eq!(team.patched(), "Dawn;Night", "{spelling}");
        let po = team.text("a.po");
        assert!(!po.replace(newline, "").contains(['\r', '\n']), "{po:?}");
        assert_eq!(po.contains("after the text"), spelling.contains("after the text"));
    }
}

#[test]
fn conflict_markers_are_named() {
    let conflict = |text: String, before: &str| {
        text.replacen(before, &format!("<<<<<<< HEAD\n=======\n>>>>>>> theirs\n{before}"), 1)
    };
    for (format, name, before) in
        [(Format::Json, "a.json", "    \"id\""), (Format::Po, "a.po", "msgctxt")]
    {
        let mut team = Team::new("あ", format);
        team.edit(name, |text| conflict(text, before));
        team.assert_finds(&["unreadable", name, "git's conflict markers"]);
    }
    let mut team = Team::new("あ", Format::Po);
    team.write("mitama.toml", conflict("version = 1\nwrap = 4".into(), "wrap"));
    let error = team
        .project
        .read_translation(&Source::folder(&team.folder), Settings::default())
        .unwrap_err();
    assert!(error.to_string().contains("line 2 has git's conflict markers"), "{error}");
}

#[test]
fn a_sync_tools_copies_are_named() {
    let mut team = Team::new("あ", Format::Po);
    team.translate(0, "Mine");
    team.write("mitama (a laptop's conflicted copy).toml", "wrap = 4");
    team.write("a (a laptop's conflicted copy).po", team.text("a.po").replace("Mine", "Hers"));
    team.restart();
    team.assert_finds(&["not-read", "conflicted copy).toml"]);
    team.assert_finds(&["conflict:", "conflicted copy).po"]);
}

#[test]
fn a_spreadsheets_error_does_not_ship_from_any_format() {
    for format in crate::FORMATS {
        let mut team = Team::new("あ", format);
        team.translate(0, "Good");
        team.type_in(0, Column::Edit, "#VALUE!");
        assert_eq!(team.patched(), "Good");
        team.assert_finds(&["failed", "spreadsheet's error"]);
    }
}

#[test]
fn text_in_a_place_that_is_not_read_becomes_a_note() {
    let both_sides = r#""drafts": {"TLC": "Typed", "TLC": "."}, "message""#;
    for (format, old, new, note) in [
        (Format::Json, "八尋", "Typed", "typed over the full name: Typed"),
        (
            Format::Json,
            r#""original": "あ""#,
            r#""original": "Typed""#,
            "typed over the original: Typed",
        ),
        (Format::Json, r#""message""#, r#""reached_by": "Typed", "message""#, "Typed"),
        (Format::Json, r#""message""#, both_sides, "other TLC: Typed"),
        (
            Format::Json,
            "\"original\": \"あ\"",
            r#""original": "Typed", "drafts": {"Edit": "Other"}"#,
            "typed over the original: Typed",
        ),
        (Format::Po, "speaker: 八", "speaker: Typed", "typed over the speaker: Typed"),
        (Format::Po, "八尋", "Typed", "typed over the full name: Typed"),
        (Format::Po, "#: a:", "#. voice: Typed\n#: a:", "typed over the voice: Typed"),
        (Format::Po, "#: a:", "#. reached by: Typed\n#: a:", "reached by: Typed"),
        (Format::Po, "#: a:", "#. option: Typed\n#: a:", "option: Typed"),
        (Format::Po, "#: a:1", "#: Typed", "Typed"),
        (Format::Po, r#"msgid "あ""#, r#"msgid "Typed""#, "typed over the original: Typed"),
        (Format::Po, "あ\"\nmsgstr \"\"\n", "あ\"\nmsgstr \"\"\n\n# Typed\n", "Typed"),
    ] {
        let (mut team, name) = (Team::new("八「あ」", format), crate::main_file(format));
        team.edit(&name, |text| text.replacen(old, new, 1));
        if note.starts_with("typed over") {
            team.assert_finds(&["typed over the"]);
        }
        team.merge(Format::Json);
        let files = std::fs::read_dir(&team.folder).unwrap().map(|file| file.unwrap().path());
        let all = String::from_iter(files.filter_map(|file| std::fs::read_to_string(file).ok()));
        assert!(all.contains(&format!(r#""notes": "{note}""#)), "{new}: {all}");
    }
}

#[test]
fn a_sentence_typed_as_one_lines_name_names_no_other_line() {
    let mut team = Team::new("澪「あ」;澪「い」", Format::Json);
    team.edit("a.json", |json| json.replacen("澪", "Good morning.", 1));
    assert_eq!(team.patched(), "Good morning.「あ」;澪「い」");
    team.assert_finds(&["two-names", "reads like a sentence"]);
}
