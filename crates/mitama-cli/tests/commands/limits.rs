//! Small files that expand hugely, and caps that play runs into.

use crate::Desk;
use mitama_arc::{Name, Payload, Writer};
use std::io::Cursor;

#[test]
fn an_archive_whose_entries_share_one_payload_is_refused() {
    const COUNT: usize = 3000;
    let mut writer = Writer::new(Cursor::new(Vec::new()), COUNT).unwrap();
    let payloads = std::iter::once(Payload::pack(vec![b'a'; 100_000]))
        .chain(std::iter::repeat(Payload::raw(Vec::new())));
    for (index, payload) in payloads.take(COUNT).enumerate() {
        writer.add(Name::new(&format!("{index}.txt")).unwrap(), &payload).unwrap();
    }
    // Every record gets the sizes and the offset of the first.
    let mut file = writer.finish().unwrap().into_inner();
    for index in 1..COUNT {
        file.copy_within(28..40, 28 + 36 * index);
    }
    let desk = Desk::new();
    desk.write("text.arc", file);
    desk.refuses("mitama check text.arc", &["286 MiB", "limit is 128 MiB"]);
    desk.refuses("arc-extract text.arc out", &["limit of 16 times"]);
    desk.run("arc-extract text.arc out --only 7.txt");
}

#[test]
fn a_long_name_that_every_page_repeats_is_refused() {
    let desk = Desk::new();
    desk.write_script("a.txt", &format!("{}「{}」", "n".repeat(40_000), "a￥".repeat(10_000)));
    desk.refuses("mitama play a.txt", &["limit is 4000000"]);
}

#[test]
fn a_workbook_whose_cells_share_one_long_string_is_refused() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let long = "a".repeat(32_000);
    let sheet = workbook.add_worksheet();
    for cell in 0..26_000 {
        sheet.write_string(cell / 100, cell as u16 % 100, &long).unwrap();
    }
    let desk = Desk::new();
    desk.write("t/translation.xlsx", workbook.save_to_buffer().unwrap());
    desk.refuses("mitama patch @/game t -o out", &["limit of 384 MiB"]);
}

#[test]
fn play_says_when_it_meets_a_cap() {
    let desk = Desk::new();
    let lines = |line: fn(usize) -> String| (0..1025).map(line).collect::<String>();
    desk.write_script("party.txt", &lines(|number| format!("□PARTY IN {number}\n")));
    desk.write_script("stage.txt", &lines(|_| "□BMP BLACK\n".into()));
    assert!(
        desk.exits(0, "mitama play party.txt")
            .err
            .contains("party:1025: the party is at its limit of 1024")
    );
    assert!(desk.exits(0, "mitama play stage.txt").err.contains("limit of 1024 backgrounds"));
}
