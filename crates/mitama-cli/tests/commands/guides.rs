use crate::{Desk, repository};

/// Runs the `sh` blocks of a page and makes the edits in its `diff` blocks. Gives what was printed.
pub fn follow(desk: &Desk, page: &str) -> String {
    let page = std::fs::read_to_string(repository().join(page)).unwrap();
    let mut printed = String::new();
    for (heading, body) in page.split("```").filter_map(|block| block.split_once('\n')) {
        if heading == "sh" {
            printed.extend(body.lines().map(|line| desk.run(line)));
        } else if let Some(script) = heading.strip_prefix("diff ") {
            let (old, new) = body[1..].trim_end().split_once("\n+").unwrap();
            let text = mitama_script::Script::parse(desk.read(script)).text().replace(old, new);
            desk.write_script(script, &text);
        }
    }
    printed
}

#[test]
fn the_modders_guide_ends_with_a_zip() {
    let printed = follow(&Desk::new(), "docs/modding.md");
    for words in [
        "yr1_03:10  壺は",
        "yr1_03:10 is unreachable",
        "coverage 100.0%",
        "0 errors, 0 warnings",
        "\n  壺は",
        "you see 3 endings",
        "猫の鳴き声",
    ] {
        assert!(printed.contains(words), "{words}\n{printed}");
    }
}

#[test]
fn the_readme_tour_works() {
    let desk = Desk::new();
    let printed = follow(&desk, "README.md");
    assert!(
        printed.contains("--start yr1_00 --route 1,win,r0") && printed.contains("g_berry = 0"),
        "{printed}"
    );
    assert_eq!(desk.read("out/text.arc"), desk.read("docs/sample/game/text.arc"));
    assert_eq!(desk.read("out/patched/text.arc"), desk.read("docs/sample/game/text.arc"));
    assert_eq!(desk.read("out/Scenario.dat"), desk.read("docs/sample/tropical/Scenario.dat"));
    assert_eq!(desk.list("out/frames"), ["0001.png", "0002.png", "0003.png", "0004.png"]);
    assert!(
        desk.read("out/story.svg")
            == std::fs::read(repository().join("docs/sample/story.svg")).unwrap(),
        "the sample's graph is stale"
    );
}

#[test]
fn the_teams_guide_ends_in_english() {
    let printed = follow(&Desk::new(), "docs/teams.md");
    assert!(
        printed
            .contains("Mio\n  Something has happened to the old man. We'll\n  light it ourselves!"),
        "{printed}"
    );
    assert!(printed.contains("choose 2: Run straight to the cape"), "{printed}");
}

#[test]
fn the_manual_has_pages_and_completions() {
    let desk = Desk::new();
    desk.run("mitama manual share");
    assert!(desk.read("share/man1/mitama-solve.1").windows(6).any(|text| text == b"TARGET"));
    assert!(desk.list("share/completions").contains(&"_arc-extract.ps1".into()));
}
