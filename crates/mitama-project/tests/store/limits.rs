//! Files that would take gigabytes are refused, with the limit.

use crate::Team;
use mitama_project::Format;

fn refusal(name: &str, bytes: String) -> Vec<String> {
    let mut team = Team::new("あ", Format::Json);
    team.write(name, bytes);
    team.restart();
    team.findings()
}

#[test]
fn too_many_entries_or_faults_are_one_error() {
    for (name, bytes, words) in [
        (
            "b.json",
            format!("[{}0]", r#"{"message":"a"},"#.repeat(600_001)),
            "limit of 600000 entries",
        ),
        (
            "b.json",
            format!("[{}0]", "{},".repeat(1000)),
            "after 100 faults; the first is in entry 1",
        ),
        ("b.po", "x\n".repeat(1000), "after 100 faults; the first is in line 1"),
        ("b.po", "msgid\n".repeat(1000), "after 100 faults; the first is in line 1"),
    ] {
        let findings = refusal(name, bytes);
        assert!(matches!(&findings[..], [only] if only.contains(words)), "{findings:?}");
    }
}

#[test]
fn the_limits_hold_for_all_files_together() {
    let mut team = Team::new("あ", Format::Json);
    let half = format!("[{}]", vec![r#"{"message":"a"}"#; 300_000].join(","));
    ["b.json", "c.json"].iter().for_each(|name| team.write(name, &half));
    team.restart();
    team.assert_finds(&["with the other files", "limit of 600000 entries"]);
}
