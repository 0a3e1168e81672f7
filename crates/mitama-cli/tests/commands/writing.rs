//! What commands do when they must not write, or cannot.

use crate::Desk;

#[test]
fn the_scenario_that_gives_type_numbers_is_an_input() {
    let (desk, scenario) = (Desk::new(), "docs/sample/tropical/Scenario.dat");
    let before = desk.read(scenario);
    desk.write("a.tsa", "scene \"a\"\nexit");
    for command in ["scrasm a.tsa", "mitama expr encode x=1"] {
        let line = format!("{command} -o {scenario} --types-from {scenario}");
        desk.refuses(&line, &["never overwritten"]);
    }
    assert_eq!(desk.read(scenario), before);
}

#[test]
fn a_file_where_a_folder_belongs_is_named() {
    let desk = Desk::new();
    desk.write("mine", "");
    for line in [
        "arc-extract @/game/bgm.arc mine",
        "mitama play @/game --frames mine/frames",
        "mitama graph @/game -o mine/story.svg",
    ] {
        desk.refuses(line, &["mine: expected a folder"]);
    }
}

#[cfg(target_os = "linux")]
mod on_a_full_disk {
    use super::Desk;
    use std::process::Command;

    /// The messages of a command that cannot write a byte to any file, standard output included.
    fn fails(desk: &Desk, line: &str) -> String {
        let command = desk.command(line);
        let output = Command::new("sh")
            .args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" \"$@\" >printed"])
            .arg(command.get_program())
            .args(command.get_args())
            .current_dir(desk.path(""))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }

    #[test]
    fn the_output_is_named_and_old_files_are_spared() {
        let desk = Desk::new();
        desk.run("arc-extract @/game/bgm.arc in");
        desk.run("xa2wav in/S001.xa");
        let old = ["S001.wav", "S001.xa", "a.arc"];
        old.iter().for_each(|name| desk.write(&format!("out/{name}"), "old"));
        for (line, named) in [
            ("arc-extract @/game/bgm.arc out", "out/S001.xa"),
            ("arc-extract @/game/bgm.arc out --convert", "out/S001.wav"),
            ("arc-pack in out/a.arc", "out/a.arc"),
            ("xa2wav in -o out", "out/S001.wav"),
            ("wav2xa in -o out", "out/S001.xa"),
            ("xa2wav in/S001.xa -o -", "standard output"),
            ("arc-extract @/game/bgm.arc --list", "standard output"),
            ("mitama check @/game", "standard output"),
            ("mitama play @/game", "standard output"),
            ("mitama play @/game --json", "standard output"),
        ] {
            let said = fails(&desk, line);
            assert!(said.contains(&format!("{named}: File too large")), "{line}\n{said}");
            assert!(!said.contains("unconverted") && !said.contains("replacing"), "{said}");
        }
        assert_eq!(desk.list("out"), old);
        assert!(old.iter().all(|name| desk.read(&format!("out/{name}")) == b"old"));
    }
}
