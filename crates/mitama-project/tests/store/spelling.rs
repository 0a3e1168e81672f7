//! Unknown words.

use crate::Team;
use mitama_project::Format;

fn with_dictionary(script: &str) -> Team {
    let mut team = Team::new(script, Format::Po);
    team.write("es.aff", b"SET ISO8859-1\nSFX S Y 1\nSFX S 0 s .\n");
    team.write("es.dic", b"3\nr\xEDo/S\nel\nde\n");
    team.write("mitama.toml", "dictionary = \"es.dic\"");
    team.write("glossary.csv", "Source,Translation\n神社,el jinja\n");
    team.restart();
    team
}

#[test]
fn each_unknown_word_is_listed_once_until_the_team_adds_it() {
    let mut team = with_dictionary("あ;楓「い」;う");
    team.rename("楓", "Kaede");
    team.translate(0, "El rio, RÍOS de Kaede’s jinja; ¿rio? 42nd");
    team.translate(2, "R-Rio de ri\u{301}o. Nya");
    let found = team.found("spelling");
    assert_eq!(
        found,
        [
            "a:1: `rio` is not in the dictionary: 3 times, at a:1, a:3",
            "a:3: `Nya` is not in the dictionary: once, at a:3"
        ]
    );
    assert_eq!(team.found("not-read"), [""; 0]);

    team.write("words.txt", "\u{FEFF}rio");
    team.project.add_word("Nya").unwrap();
    assert!(team.project.add_word("two words").is_err());
    assert_eq!((team.text("words.txt"), team.found("spelling")), ("rio\nNya\n".into(), vec![]));
    team.merge(Format::Json);
    assert_eq!(team.text("words.txt"), "rio\nNya\n");
}

#[test]
fn a_dictionary_that_cannot_be_used_is_named_and_stops_nothing() {
    let mut team = with_dictionary("あ");
    std::fs::remove_file(team.folder.join("es.aff")).unwrap();
    team.restart();
    team.assert_finds(&["spelling is not checked", "es.aff"]);
    assert_eq!(team.patched(), "あ");
}
