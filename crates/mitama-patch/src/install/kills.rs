//! Cuts runs off before each of their renames, and checks what the next run makes of that.

use crate::{Change, Package, undo};
use mitama_cp932::{CharacterTable, Scheme};
use mitama_files::File;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;

thread_local!(static RENAMES_LEFT: Cell<usize> = const { Cell::new(usize::MAX) });

pub(super) fn maybe_die() {
    match RENAMES_LEFT.get() {
        0 => resume_unwind(Box::new("killed")),
        left => RENAMES_LEFT.set(left - 1),
    }
}

const GAME: [(&str, &str); 4] =
    [("a.txt", "a"), ("b.txt", "b"), ("c.txt", "c"), ("uif_config.json", r#"{"font": 1}"#)];

/// The version of the patch that a run leaves, with 0 for none.
fn run(version: usize, game: &Path) {
    let (names, scheme) = match version {
        0 => return drop(undo(game).unwrap()),
        1 => (["a", "b"], Scheme::Substitute),
        _ => (["b", "c"], Scheme::Tunnel),
    };
    let mut package = Package::default();
    for name in names {
        let change = Change::Bytes(format!("{name}{version}").into());
        package.add(&File::in_memory(format!("{name}.txt"), name), &change).unwrap();
    }
    package.set_table(scheme, &CharacterTable::new([('ｱ', 'é')], b"\xE9\0"));
    package.apply(game).unwrap();
}

fn game_with(version: usize) -> tempfile::TempDir {
    let game = tempfile::tempdir().unwrap();
    GAME.iter().for_each(|(name, text)| fs::write(game.path().join(name), text).unwrap());
    run(version, game.path());
    game
}

fn contents(folder: &Path) -> BTreeMap<String, String> {
    let describe = |child: fs::DirEntry| {
        let content = match fs::read(child.path()) {
            Ok(bytes) => format!("{bytes:?}"),
            Err(_) => format!("{:?}", contents(&child.path())),
        };
        (child.file_name().into_string().unwrap(), content)
    };
    fs::read_dir(folder).unwrap().map(Result::unwrap).map(describe).collect()
}

#[test]
fn the_next_run_ends_as_if_none_had_been_killed() {
    let expected = [0, 1, 2].map(|version| contents(game_with(version).path()));
    let mut kills = 0;
    for (before, killed) in [(0, 1), (0, 2), (1, 2), (2, 1), (1, 0), (2, 0)] {
        for (next, expected) in expected.iter().enumerate() {
            for renames in 0.. {
                let game = game_with(before);
                RENAMES_LEFT.set(renames);
                let died = catch_unwind(AssertUnwindSafe(|| run(killed, game.path()))).is_err();
                RENAMES_LEFT.set(usize::MAX);
                run(next, game.path());
                assert_eq!(&contents(game.path()), expected, "{before} {killed} {renames} {next}");
                if !died {
                    break;
                }
                kills += 1;
            }
        }
    }
    assert!(kills > 90, "{kills}");
}
