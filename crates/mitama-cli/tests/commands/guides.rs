use crate::{Desk, repository};

/// Runs the `sh` blocks of a page, and gives what they printed.
fn follow(desk: &Desk, page: &str) -> String {
    let page = std::fs::read_to_string(repository().join(page)).unwrap();
    let blocks = page.split("```").filter_map(|block| block.strip_prefix("sh\n"));
    blocks.flat_map(str::lines).map(|line| desk.run(line)).collect()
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
        "the README's picture is stale"
    );
}

#[test]
fn the_translators_guide_ends_in_english() {
    let printed = follow(&Desk::new(), "docs/translating.md");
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
