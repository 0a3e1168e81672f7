//! Edits, and the bytes that they must leave alone.

use mitama_script::{EditError, Encoding, Script, Span, StatementKind};
use proptest::collection::vec;
use proptest::prelude::*;

fn with_pages(text: &str, pages: &[&str]) -> Script {
    let script = Script::parse_as(text, Encoding::UTF_8);
    let mut edit = script.edit();
    edit.set_pages(&script.statements()[0], pages).unwrap();
    edit.finish().unwrap()
}

#[test]
fn bytes_that_would_not_survive_encoding_are_untouched() {
    let odd: &[u8] = b"\x87\x90\xEE\xE0\xF0\x40\x81 \xFF\r\n";
    let script = Script::parse([odd, b"old\r\ngone\r\n", odd].concat());
    let mut edit = script.edit();
    edit.remove(&script.statements()[2]).unwrap();
    edit.replace(script.statements()[1].span, "表").unwrap();
    edit.insert_before(&script.statements()[1], "//a\n//b").unwrap();
    assert_eq!(edit.finish().unwrap().as_bytes(), [odd, b"//a\r\n//b\r\n\x95\\\r\n", odd].concat());
    assert_eq!(script.byte_range(script.statements()[1].span), 11..14);
}

#[test]
fn edits_that_cannot_be_made_are_named() {
    let script = Script::parse(*b"abc\x81");
    let mut edit = script.edit();
    assert!(matches!(
        edit.replace(Span::at(0), "é"),
        Err(EditError::Unencodable { character: 'é', .. })
    ));
    assert_eq!(edit.replace(Span::at(99), "x"), Err(EditError::BadSpan(Span::at(99))));
    edit.replace(Span::at(6), "A").unwrap();
    assert_eq!(edit.clone().finish().unwrap_err(), EditError::Misread);
    edit.replace(Span { start: 0, end: 2 }, "").unwrap();
    edit.replace(Span { start: 1, end: 3 }, "").unwrap();
    assert!(matches!(edit.finish(), Err(EditError::Overlap(_))));
}

#[test]
fn pages_change_around_cues_and_comments() {
    for (text, pages, expected) in [
        ("楓「あ（A1）い\n//c\nう」", &["x\ny"][..], "楓「x\ny（A1）\n//c\n」"),
        ("「あ（A1）」", &["x", "y"], "「x（A1）￥y」"),
        ("「あ￥\nい」", &["x"], "「x」"),
        ("語り", &["x"], "x"),
        ("語り", &["□x"], "説「□x」"),
        ("「あ」い", &["x"], "「x」"),
    ] {
        assert_eq!(with_pages(text, pages).text(), expected);
    }
}

proptest! {
    #[test]
    fn new_pages_read_back_with_every_cue(
        body in "([あ￥]|\n|（A1）|\n//c\n|「い」){0,12}",
        pages in vec("[xy](\n?[xy])?", 1..4),
    ) {
        let pages: Vec<&str> = pages.iter().map(String::as_str).collect();
        let edited = with_pages(&format!("楓「{body}」"), &pages);
        let [statement] = edited.statements() else { panic!("{}", edited.text()) };
        let StatementKind::Message(message) = &statement.kind else { panic!("{}", edited.text()) };
        prop_assert_eq!(
            message.pages.iter().map(|page| page.text.as_str()).collect::<Vec<_>>(),
            pages
        );
        prop_assert_eq!(
            message.pages.iter().flat_map(|page| &page.cues).count(),
            body.matches("A1").count()
        );
        prop_assert_eq!(edited.text().matches("\n//c\n").count(), body.matches("//c").count());
    }
}
