//! `mitama merge` as a driver under real git, and `mitama draft`.

use crate::Desk;
use mitama_project::{Column, Options, Project, Settings, Source, Term};
use std::process::Command;

/// Says whether it succeeded.
fn git(desk: &Desk, words: &[&str]) -> bool {
    let driver = format!("merge.mitama.driver='{}' merge %O %A %B", env!("CARGO_BIN_EXE_mitama"));
    let settings =
        ["user.name=Tester", "user.email=tester@example.com", "core.autocrlf=false", &driver];
    let mut git = Command::new("git");
    git.args(settings.into_iter().flat_map(|setting| ["-c", setting])).args(words);
    git.env("GIT_CONFIG_GLOBAL", desk.path("none")).current_dir(desk.path("work"));
    git.output().unwrap().status.success()
}

fn open(desk: &Desk) -> Project {
    let mut project = Project::open(desk.path("docs/sample/game"), Options::default()).unwrap();
    project.read_translation(&Source::folder(desk.path("work")), Settings::default()).unwrap();
    project
}

/// Types on some lines, adds each text as a term and a word too, and commits.
fn commit(desk: &Desk, typed: &[(usize, &str)]) {
    let mut project = open(desk);
    for &(line, text) in typed {
        let line = project.line(&project.entries().nth(line).unwrap().id).unwrap();
        let (mut mine, mut term) = (line.work.clone(), Term::default());
        (mine[Column::Tl], term.source) = (Some(text.into()), text.into());
        project.save_line(&line.id, &line.work, &mine).unwrap();
        project.save_term(None, Some(&term)).unwrap();
        project.add_word(text).unwrap();
    }
    assert!(git(desk, &["add", "-A"]) && git(desk, &["commit", "-m", "Work"]));
}

fn texts(desk: &Desk) -> Vec<(String, bool)> {
    let project = open(desk);
    let works = project.entries().take(3).map(|entry| project.line(&entry.id).unwrap().work);
    works.map(|work| (work.tl.unwrap_or_default(), work.fuzzy)).collect()
}

#[test]
fn git_merges_every_format_with_the_manuals_attributes() {
    let manual = std::fs::read_to_string(crate::repository().join("docs/teams.md")).unwrap();
    let attributes =
        manual.split("```gitattributes\n").nth(1).unwrap().split("```").next().unwrap();
    for format in ["json", "po", "xlsx"] {
        let desk = Desk::new();
        desk.run(&format!("mitama export @/game work --format {format}"));
        desk.write("work/.gitattributes", attributes);
        assert!(git(&desk, &["init", "--initial-branch=ours"]));
        commit(&desk, &[(0, "Teh")]);
        assert!(git(&desk, &["branch", "theirs"]));
        let merges = |ours: &[(usize, &str)], theirs: &[(usize, &str)]| {
            assert!(git(&desk, &["checkout", "theirs"]));
            commit(&desk, theirs);
            assert!(git(&desk, &["checkout", "ours"]));
            commit(&desk, ours);
            git(&desk, &["merge", "--no-edit", "theirs"])
        };
        assert!(merges(&[(1, "Second")], &[(0, "The")]), "{format}");
        assert!(!merges(&[(2, "Ours")], &[(2, "Theirs")]), "{format}");
        let wanted = [("The", false), ("Second", false), ("Ours", true)];
        assert_eq!(texts(&desk), wanted.map(|(text, fuzzy)| (text.into(), fuzzy)));
        assert_eq!(
            (open(&desk).glossary().count(), desk.text("work/words.txt").lines().count()),
            (5, 5)
        );
        assert!(
            desk.exits(0, "mitama status @/game work").err.contains("to `Ours` and to `Theirs`")
        );
    }
}

#[test]
fn merge_names_what_it_refuses() {
    let desk = Desk::new();
    desk.refuses(
        "mitama merge @/english @/english/yr1_00.po @/english",
        &["three files or three folders"],
    );
    desk.refuses("mitama merge nowhere @/english @/english", &["nowhere", "nothing was merged"]);
}

#[test]
fn draft_counts_and_fills_the_repeats() {
    let desk = Desk::new();
    desk.write_script("game/a.txt", "はい\nあ\nはい\n");
    desk.write_script("game/b.txt", "はい\nい\n");
    desk.run("mitama export game work --format json");
    desk.write("work/a.json", desk.text("work/a.json").replacen("はい", "Yes", 1));
    let counts =
        |line| serde_json::from_str::<serde_json::Value>(&desk.run(line)).unwrap().to_string();
    assert!(counts("mitama draft game work --dry-run --json").contains(r#""repeated":2"#));
    assert!(counts("mitama draft game work --script B --json").contains(r#""repeated":1"#));
    assert!(
        desk.text("work/b.json").contains("Yes")
            && desk.text("work/a.json").matches("Yes").count() == 1
    );
    desk.refuses("mitama draft game work --script c", &["`c`"]);
    assert!(desk.run("mitama status game work").contains("left without repeats: 2 lines"));
}
