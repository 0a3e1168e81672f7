//! Scenarios and their listings.

mod reference;

use proptest::collection::vec;
use proptest::prelude::*;
use tssystem::expr::{self, TypeNumbers};
use tssystem::listing::{self, Detail};
use tssystem::scenario::{Opcode, Scenario};

fn assemble(listing: &str) -> Scenario {
    listing::assemble(&listing.replace(';', "\n").replace('\'', "\""), &TypeNumbers::default())
        .unwrap()
}

fn table(scenario: &Scenario) -> Vec<(u32, &[u32])> {
    scenario.scene_table().iter().map(|entry| (entry.offset(), entry.frames())).collect()
}

#[test]
fn the_program_matches_another_decrypter() {
    let file = reference::generated(5000);
    let scenario = Scenario::parse(&file).unwrap();
    assert!(
        scenario
            .instructions()
            .map(|i| (i.opcode.0, i.argument.to_vec()))
            .eq(reference::instructions(&file))
    );
}

#[test]
fn frames_start_after_scenes_and_unguarded_returns() {
    let scenario = assemble("scene 'a'; return; if 'x'; jump 'b'; jump 'b'; scene 'b'");
    assert_eq!(table(&scenario), [(0, &[9, 17][..]), (63, &[72])]);
}

#[test]
fn offsets_follow_an_edit_even_where_they_break_the_rule() {
    let scenario = assemble("scene 'a'; text 'x'; return; #@ frame; scene 'b'; exit");
    assert_eq!(table(&scenario), [(0, &[9, 26][..]), (26, &[35])]);
    let mut edit = scenario.edit();
    edit.replace(1, Opcode::TEXT, b"xyz".to_vec());
    edit.insert(4, Opcode::SET, expr::encode("new = 1", &scenario.type_numbers()).unwrap());
    let edited = edit.finish().unwrap();
    assert_eq!(table(&edited), [(0, &[9, 28][..]), (28, &[37])]);
    assert!(edited.variables().eq(["new"]));
}

#[test]
fn a_decrypted_copy_opens_and_stays_decrypted() {
    let mut scenario = assemble("scene 'a'");
    scenario.set_encrypted(false);
    let file = scenario.to_bytes();
    assert!(file.ends_with(b"\x5A\0\0\0\x01\0\0\0a\0\0\0\0"));
    assert_eq!(Scenario::parse(&file).unwrap(), scenario);
}

#[test]
fn all_errors_come_with_their_lines() {
    let listing = "\u{FEFF}scene \"a\"\r\nscene \"a\"\njump \"b\"\nchoose \"\\x2\"\nmeta \"é\"\nselect \"a\"\n\
        if \"x = 1\"\nset \"x\"\nif \"x < 1\"\nselect \"a\"\nfoo\ntext \"open\ntext \"\\q\"\n#@ version 2\n(0000)";
    let errors = listing::assemble(listing, &TypeNumbers::default()).unwrap_err();
    assert_eq!(
        errors.iter().map(|error| error.line).collect::<Vec<_>>(),
        [2, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14]
    );
}

#[test]
fn an_exact_listing_can_be_edited() {
    let scenario = assemble(&format!("scene 'a'; if 'x' #@ 070000007800{}", "ab".repeat(14)));
    let exact = listing::print(&scenario, Detail::Exact);
    assert_eq!(assemble(&exact), scenario);
    assert_eq!(assemble(&exact.replace("\"x\"", "\"y\"")), assemble("scene 'a'; if 'y'"));
}

fn instructions() -> impl Strategy<Value = Vec<reference::Instruction>> {
    let record = ("[ab1=<]", any::<[u8; 20]>()).prop_map(|(text, mut record)| {
        record[4..6].copy_from_slice(&[text.as_bytes()[0], 0]);
        record
    });
    let instruction = prop_oneof![
        (
            prop::sample::select(&[0x5A, 0x72, 0x45, 0x04, 0x03, 0x73]),
            "[ab\x01]?".prop_map(String::into_bytes)
        ),
        (
            prop::sample::select(&[0x6E, 0x71]),
            vec(record, 1..4).prop_map(|records| records.concat())
        ),
        (1..0x110_u32, vec(any::<u8>(), 0..6)),
    ];
    vec(instruction, 0..12)
}

proptest! {
    #[test]
    fn any_file_survives_writing_and_an_exact_listing(
        instructions in instructions(),
        rows in vec((0..60_u32, 0..3_u32, "[ab]", vec(0..60_u32, 0..3)), 0..3),
        terminator in prop::sample::select(vec![&b""[..], b"\0\0\0\0", b"\0\0\0\0junk"]),
        trailer in vec(any::<u8>(), 0..2),
    ) {
        let mut tables =
            [&b"\x01\0\0\0\x01\0\0\0b"[..], &(rows.len() as u32).to_le_bytes()].concat();
        for (offset, count, name, frames) in rows {
            tables.extend([offset, count].map(u32::to_le_bytes).concat());
            tables.extend(reference::string(name.as_bytes()));
            tables
                .extend([frames.len() as u32].into_iter().chain(frames).flat_map(u32::to_le_bytes));
        }
        let file = [reference::file(&tables, &instructions, terminator), trailer].concat();
        let scenario = Scenario::parse(&file)?;
        let again = |detail| {
            listing::assemble(&listing::print(&scenario, detail), &TypeNumbers::default()).unwrap()
        };
        prop_assert_eq!(&scenario.edit().finish()?.to_bytes(), &file);
        prop_assert_eq!(&again(Detail::Exact).to_bytes(), &file);
        prop_assert!(
            again(Detail::Readable)
                .instructions()
                .map(|i| i.opcode)
                .eq(scenario.instructions().map(|i| i.opcode))
        );
    }

    #[test]
    fn an_edit_gives_the_table_that_assembling_would(
        before in instructions(),
        after in instructions(),
        removed in vec(0..12_usize, 0..4),
    ) {
        let by_rule = |scenario: &Scenario| {
            listing::assemble(&listing::print(scenario, Detail::Readable), &TypeNumbers::default())
                .unwrap()
        };
        let scenario = by_rule(&Scenario::parse(&reference::file(&[0; 8], &before, &[]))?);
        let mut edit = scenario.edit();
        for (index, (opcode, argument)) in after.into_iter().enumerate() {
            edit.insert(index * 5 % (before.len() + 1), Opcode(opcode), argument);
        }
        removed
            .into_iter()
            .filter(|&index| index < before.len())
            .for_each(|index| edit.remove(index));
        let edited = edit.finish()?;
        prop_assert_eq!(edited.scene_table().to_vec(), by_rule(&edited).scene_table().to_vec());
    }
}
